"""No write is lost, and none reaches memory that it should not."""

import collections
import operator
import random
import threading

import jax.numpy as jnp
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import tblob
import xarray as xr

A = tblob.asarray


def test_an_element_is_a_value_of_its_own():
    t = tblob.arange(6)
    t[0], t[1] = t[1], t[0]
    random.Random(1).shuffle(t)
    assert sorted(t.tolist()) == [0, 1, 2, 3, 4, 5]
    before, grid = t.tolist(), t.reshape(2, 3)
    for element in (
        t[0],
        grid[0, -3],
        next(iter(t)),
        t[0, ...][()],
        t[np.int8(0)],
        t[t.argmin() * 0],
    ):
        same = element
        element += 10.5
        assert (same, element) == (before[0], before[0] + 10.5)
        for write in (lambda x: x.__setitem__(..., 9), lambda x: tblob.add(1, 1, out=x)):
            with pytest.raises(ValueError, match="read-only"):
                write(same)
    assert t.tolist() == before
    t[0] += 10
    view = t[1, ...]
    view += 10
    tblob.unstack(t)[2][...] = -1
    assert t.tolist() == [before[0] + 10, before[1] + 10, -1, *before[3:]]


def test_a_result_of_rank_0_is_a_number():
    t = tblob.arange(3)
    for total in (t.sum(), t[1] + 2, tblob.evaluate("sum(x)", x=t), t.sum().astype("uint8")):
        best = total
        total += 1
        assert (best, total) == (3, 4)
        assert [0] * best == best * [0] == [0, 0, 0] and "a" * best == "aaa"
    assert ([1] * A(3)).tolist() == ([1] * t.mean() * 3).tolist() == [3]


WRITES = {
    "in place": lambda x, out: operator.itruediv(out, 255.0),
    "function": lambda x, out, **how: tblob.divide(x, 255, out=out, **how),
    "text": lambda x, out, **how: tblob.evaluate("x / 255", x=x, out=out, **how),
    "reduction": lambda x, out, **how: tblob.mean(x[None] / 255, 0, out=out, **how),
    "take": lambda x, out, **how: tblob.take(x / 255, [0, 1], out=out, **how),
    "join": lambda x, out, **how: tblob.concat([x[:1] // 255, x[1:] / 255], out=out, **how),
    "pad": lambda x, out, **how: tblob.pad(x[:1] / 255, (0, 1), out=out, **how),
    "graph": lambda x, out, **how: tblob.Graph(v := tblob.Variable(2, "uint8"), v / 255)(
        x, out=out, **how
    ),
    "ufunc": lambda x, out: np.divide(x.astype("bfloat16"), 255, out=out),
}


@pytest.mark.parametrize("name", WRITES)
def test_a_result_goes_to_a_lower_kind_only_if_asked(name):
    x = A([200, 100], "uint8")
    for out in (x.copy(), x.astype("int64"), x.astype("bool")):
        before = out.tolist()
        with pytest.raises(TypeError, match="would lose values"):
            WRITES[name](x, out)
        assert out.tolist() == before
    if name not in ("in place", "ufunc"):
        assert WRITES[name](x, x.copy(), saturate=True).tolist() == [0, 0]


def test_the_ways_to_ask_for_a_lower_kind():
    x, out = A([2.5, 300]), tblob.zeros(2, "uint8")
    assert (
        tblob.evaluate("uint8(x)", x=x, out=out).tolist() == x.astype("uint8").tolist() == [2, 255]
    )
    tblob.copy(out, x[::-1])
    out[1:] = x[:1] * 2
    assert out.tolist() == [255, 5]
    with pytest.raises(TypeError, match="int64 result"):
        out += A([-1, 1])


@pytest.mark.parametrize("make", [jnp.zeros, lambda n: pa.array([0.0] * n)])
def test_immutable_arrays_stay_so(make):
    array = make(3)
    tensor = tblob.from_dlpack(array)
    for write in (
        lambda: tblob.add(tensor, 1, out=array),
        lambda: tblob.copy(array, 1),
        lambda: tensor[::2].__setitem__(0, 1),
        lambda: tensor.__setitem__([0], 1),
        lambda: tensor.__iadd__(1),
    ):
        with pytest.raises(ValueError, match="read-only"):
            write()
    for own in (tensor.require(writable=True), tblob.from_dlpack(array, copy=True)):
        own += 1
    assert tensor.tolist() == [0, 0, 0]


class Converts:
    def __array__(self, dtype=None, copy=None):
        return np.array([[0.0, 1, 2]])[0]


class Copies:
    def __dlpack__(self, **keywords):
        return tblob.arange(3).__dlpack__(**keywords | {"copy": True})


@pytest.mark.parametrize(
    "source",
    [
        np.arange(3, dtype=">i4"),
        memoryview(np.arange(3, dtype=">c8")),
        np.array([(9, 0), (9, 1), (9, 2)], "i1,f4")["f1"],
        xr.DataArray(np.arange(3)).chunk(1),
        Converts(),
        Copies(),
    ],
    ids=lambda source: type(source).__name__,
)
def test_a_copy_that_was_not_asked_for_is_read_only(source):
    assert A(source).tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="read-only"):
        A(source)[0] = 5
    with pytest.raises(ValueError, match="copy=None"):
        A(source, copy=False)
    assert not A(source, copy=True).read_only and not A(source, "complex128").read_only


def test_an_array_that_lends_its_memory_is_written():
    labelled = xr.DataArray(np.zeros(3))
    A(labelled)[0] = 5
    tblob.add(labelled, 1, out=labelled)
    assert labelled.values.tolist() == [6, 1, 1]


def test_an_operator_in_place_writes_whatever_its_operand():
    t = same = tblob.zeros(2)
    t += pd.Series([1, 2])
    t += xr.DataArray([1, 2])
    assert t is same and t.tolist() == [2, 4]
    with pytest.raises(TypeError, match="Variable"):
        t += tblob.Variable(2)


def aliased(x):
    y = z = x * 2
    y[...].__iadd__(1)
    y -= x.astype("float32") / 3
    total = first = z.sum()
    total += 1
    return z + first + total.astype("float16")


def through_a_view(x):
    y = x * 2
    h = y[:2]
    h += 1
    return y


def under_a_view(x):
    y = x * 2
    h = y.reshape(2, 2)
    y += 1
    return h


def test_an_operator_in_place_on_a_variable_does_what_a_tensor_does_or_raises():
    x, variable = tblob.arange(4, dtype="float16"), tblob.Variable(4, "float16")
    fused, eager = tblob.Graph(variable, aliased(variable))(x), aliased(x)
    assert (fused.dtype, fused.tolist()) == (eager.dtype, eager.tolist())
    for function in (through_a_view, under_a_view, lambda x: x.__iadd__(1)):
        with pytest.raises(TypeError, match="in place"):
            function(variable)
    with pytest.raises(TypeError, match="would lose values"):
        variable.astype("int8").__itruediv__(2)
    with pytest.raises(ValueError, match="does not fit"):
        (-variable).__iadd__(np.ones((2, 4), "f2"))


VIEWS = """y.T; y[1:]; y[0]; y[None]; y.ravel(); y.flip(); y.diagonal(); y.view("i8"); real(y)
    imag(y); y.with_names("AB"); split(y, 3)[1]; unstack(y)[0]; sliding_window_view(y, 1, 0)
    y.broadcast_to((3, 3)); y.flatten(); moveaxis(y, 0, 1); y.squeeze(); expand_dims(y)"""


@pytest.mark.parametrize("text", VIEWS.replace("\n    ", "; ").split("; "))
def test_no_view_of_a_variable_misses_an_operator_in_place(text):
    y = tblob.Variable((3, 3), "float64") * 2
    view = eval(text, vars(tblob), {"y": y})
    for changed in (y, view):
        with pytest.raises(TypeError, match="in place"):
            changed += 1


@pytest.mark.parametrize("copy", [None, False, True])
@pytest.mark.parametrize("dtype", [None, "float64"])
def test_asarray_shares_a_variable_as_it_does_a_tensor(dtype, copy):
    def function(x):
        y = x * 2
        other = A(y, dtype, copy=copy)
        other += 1
        return y

    variable = tblob.Variable(2, "float64")
    got = tblob.Graph(variable, function(variable))(A([1.0, 2.0]))
    assert got.tolist() == ([2, 4] if copy else [3, 5]) == function(A([1.0, 2.0])).tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_write_through_indices_touches_only_its_elements(seed):
    rng = np.random.default_rng(seed)
    whole = rng.integers(0, 99, (4, 5, 6, 7))
    expected, order = whole.copy(), rng.permutation(4)
    views = [x[::-1, 1:, ::2, :5].transpose(order) for x in (whole, expected)]
    i, j = rng.integers(-3, 3, (2, 3, 2))
    for key in (np.s_[i, j], np.s_[:, i, j], np.s_[i, :, :, j[0]], views[0][..., 0] > 50):
        A(views[0])[key] = views[1][key] = rng.integers(0, 99, views[1][key].shape[-1:])
    for mode in ("raise", "clip", "wrap"):
        indices = i * (50 if mode == "raise" else 500)
        tblob.put(views[0], indices, j, mode=mode)
        np.put(views[1], indices, j, mode)
    with pytest.raises(IndexError, match="999"):
        tblob.put(views[0], [0, 999], -1)
    np.testing.assert_array_equal(whole, expected)


def test_threads_that_write_different_rows_lose_nothing():
    x = tblob.zeros((200, 501))[:, :500]

    def fill(rows):
        for row in rows:
            x[[row], [row]] = 1

    threads = [threading.Thread(target=fill, args=[range(first, 200, 2)]) for first in (0, 1)]
    collections.deque(map(threading.Thread.start, threads))
    collections.deque(map(threading.Thread.join, threads))
    assert x.sum() == 200
