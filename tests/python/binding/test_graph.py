"""A function that is written for tensors gives the same when it is recorded and fused."""

import numpy as np
import pytest
import tblob

RANDOM = np.random.default_rng(18)
X = tblob.asarray(RANDOM.normal(size=(4, 6, 8)).astype("f4")).with_names("NCW")
W = tblob.asarray(RANDOM.normal(size=8).astype("f4")).with_names("W")
CONSTANT = np.float32([1, 2, 3, 4, 5, 6, 7, 8])


def softmax(x, _w):
    xp = x.__array_namespace__()
    powers = xp.exp(x - xp.max(x, axis=-1, keepdims=True))
    return powers / xp.sum(powers, axis=-1, keepdims=True)


@pytest.mark.parametrize(
    "function",
    [
        softmax,
        lambda x, w: tblob.gelu(x * w + 1) ** 2 - abs(-w) / 3,
        lambda x, w: tblob.where((x > 0) & ~(w <= 0.5), 2 // x, x % w).astype("bfloat16"),
        lambda x, w: (x - x.mean("NW")) / x.std("NW", correction=1),
        lambda x, w: tblob.clip(tblob.leaky_relu(x, 0.5), max=w).argmax("C"),
        lambda x, w: x[1:, ::-2, 3].T.reshape(-1, copy=None)[None].squeeze() + w[0],
        lambda x, w: x.rearrange("WNC").combine_axes("NC", "row").flip().cumulative_sum("W"),
        lambda x, w: tblob.moveaxis(x, "N", "W").mT.transpose(1, 0, 2).flatten(1).ravel(),
        lambda x, w: x.with_names("").reshape(8, 24, order="F", copy=None).expand_dims(0),
        lambda x, w: [[1], [2]] + w.with_names("").broadcast_to((2, 8)) * CONSTANT,
        lambda x, w: tblob.triu(tblob.diff(x, 2), 1) + tblob.ones_like(x[..., 2:]),
        lambda x, w: tblob.diff(x, prepend=0.5, append=x),
        lambda x, w: tblob.vecdot(x, w) + sum(row.sum() for row in x),
        lambda x, w: x,
    ],
)
def test_a_recorded_function_gives_the_same(function):
    inputs = [tblob.Variable(t.shape, t.dtype, names=t.names) for t in (X, W)]
    recorded, eager = function(*inputs), function(X, W)
    fused = tblob.Graph(inputs, recorded)(X, W)
    for result in (recorded, fused):
        assert (result.shape, result.dtype, result.names) == (eager.shape, eager.dtype, eager.names)
    np.testing.assert_allclose(fused.astype("f8"), eager.astype("f8"), rtol=1e-5, atol=1e-6)


def test_outputs_and_listings():
    x = tblob.Variable(8, name="signal")
    y = np.full(8, 100, "f4") * x
    z = y + 1
    graph, out = tblob.Graph(x, [y, z]), (np.zeros(8, "i1"), tblob.zeros(8))
    assert graph(CONSTANT, out=out, saturate=True, threads=1) is out
    assert (out[0].tolist(), out[1][-1].item()) == ([100] + [127] * 7, 801)
    assert [len(tblob.Graph([x], outputs)(CONSTANT)) for outputs in ([y, z], [y], y)] == [2, 1, 8]
    assert "signal" in str(graph) and "digraph" in graph.to_dot() and "signal" in repr(x)


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (TypeError, "where", bool),
        (TypeError, "no values for NumPy", np.asarray),
        (TypeError, "no mask", lambda v: v[v > 0]),
        (TypeError, "no out", lambda v: tblob.concat([v, v], threads=2)),
        (TypeError, "no values", tblob.nonzero),
        (TypeError, "no values", lambda v: v.__setitem__(0, 1)),
        (TypeError, "to the Graph", lambda v: tblob.exp(v, out=CONSTANT)),
        (TypeError, "are Variables", lambda v: tblob.Graph([W], v)),
        (ValueError, "input", lambda v: tblob.Graph([], v + 1)),
        (ValueError, "shape", lambda v: tblob.Graph(v, v + 1)(CONSTANT[1:])),
        (TypeError, "float64", lambda v: tblob.Graph(v, v + 1)(np.zeros(8))),
        (ValueError, "broadcast", lambda v: v + CONSTANT[1:]),
    ],
)
def test_refusals(error, message, call):
    with pytest.raises(error, match=message):
        call(tblob.Variable(8))


def test_a_variable_is_copied_and_seen_as_other_bits():
    x = tblob.Variable(2)
    y = x.copy()
    y += 1
    bits = tblob.Graph(x, y.view("int32"))(np.array([0, 1], np.float32))
    assert bits.tolist() == [0x3F800000, 0x40000000]
