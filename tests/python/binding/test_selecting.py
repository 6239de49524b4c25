"""top_k and searchsorted, against NumPy's stable sort and PyTorch."""

import numpy as np
import pytest
import tblob
import torch
from layouts import REALS, assert_same, on_any_threads, scrambled, shared_bytes, with_ties


def sorted_top(x, k, axis, mode):
    ranks = np.unique(x, return_inverse=True)[1].reshape(x.shape)  # all NaN are one, and last
    order = np.argsort(-ranks if mode == "largest" else ranks, axis, kind="stable")
    indices = order.take(range(k), axis)
    return np.take_along_axis(x, indices, axis), indices


@pytest.mark.parametrize("seed", range(8))
def test_top_k_is_the_start_of_a_stable_sort(seed):
    random = np.random.default_rng(seed)
    for _ in range(60):
        shape = list(random.integers(1, 6, random.integers(1, 4)))
        axis = int(random.integers(len(shape)))
        n = shape[axis] = int(random.choice([1, 2, 7, 33, 128, 300, 2000]))
        k = int(min(n, random.choice([0, 1, 3, 8, 50, 128, 129, 700, n])))
        x = with_ties(random, shape, random.choice([*REALS, "float32", "float32"]))
        if random.random() < 0.3:
            x = np.flip(np.sort(x, axis), axis) if random.random() < 0.5 else np.sort(x, axis)
        mode = str(random.choice(["largest", "smallest"]))
        got = tblob.top_k(scrambled(random, x), k, axis, mode)
        values, indices = sorted_top(x, k, axis, mode)
        assert_same(got.indices, indices)
        assert_same(got.values, values)
        assert x.dtype == "float16" or got.values.tobytes() == values.tobytes()


@pytest.mark.parametrize("shape", [(200_003,), (3, 128_256), (70_001, 2)])
@pytest.mark.parametrize("k", [1, 50, 300])
def test_long_rows_are_chosen_from_in_pieces(shape, k):
    random = np.random.default_rng(k)
    axis = int(np.argmax(shape))
    for dtype, mode in [("float32", "largest"), ("int64", "smallest"), ("float64", "smallest")]:
        x = with_ties(random, shape, dtype)
        x = np.sort(x, axis) if dtype == "int64" else x
        got = on_any_threads(f"top_k(x, k, {axis}, {mode!r})", x=x, k=k)
        for own, expected in zip(got, sorted_top(x, k, axis, mode), strict=True):
            assert_same(own, expected)


def test_top_k_fuses_with_its_formula_and_agrees_with_pytorch():
    x = np.random.default_rng(1).permutation(16 * 128_256).reshape(16, -1).astype("f4")
    text = "v, i = top_k(x / t, 50); softmax(v), i"
    weights, indices = on_any_threads(text, x=x, t=2.0**18)
    theirs = torch.topk(torch.from_numpy(x) / 2.0**18, 50)
    assert_same(indices, theirs.indices.numpy())
    np.testing.assert_allclose(weights, theirs.values.softmax(-1), 1e-6)
    size, plan = shared_bytes(text, x=x, t=2.0)
    assert size == 0 and plan.count("divide float32 scalar") == 1
    assert shared_bytes("top_k(softmax(x), 50)", x=x)[0] == 0


def test_a_tuple_is_unpacked_or_chosen_from():
    x = np.array([[3, 9, 4], [8, 1, 8]])
    for text in ["top_k(x, 2)[1]", "top_k(x, k=2).indices", "t = top_k(x, 2)\nt[-1]"]:
        assert tblob.evaluate(text, x=x).tolist() == [[1, 2], [0, 2]]
    assert tblob.evaluate("a, b = x, 2 * x; b - a", x=x).tolist() == x.tolist()
    for text in ["top_k(x, 2) + 1", "-top_k(x, 2)", "top_k(x, 2)[2]", "a, b, c = top_k(x, 2); a"]:
        with pytest.raises(SyntaxError, match=r"2 results|3 values, found 2"):
            tblob.evaluate(text, x=x)


def test_top_k_keeps_names_and_takes_empty_axes():
    x = tblob.arange(6).reshape(2, 3).with_names("NC")
    best = tblob.top_k(x, 1, "N")
    assert (best.values.tolist(), best.indices.names) == ([[3, 4, 5]], "NC")
    assert tblob.top_k(np.zeros((0, 5)), 2).indices.shape == (0, 2)
    assert tblob.top_k(np.zeros((5, 0)), 0).values.shape == (5, 0)


@pytest.mark.parametrize("k", [-1, 4, 2**70])
def test_a_bad_k_is_named_and_changes_nothing(k):
    out = (np.ones(2), np.ones(2, "i8"))
    with pytest.raises(ValueError, match=r"k is .* extent 3"):
        tblob.top_k(np.zeros(3), k, out=out)
    assert np.all(out)


@pytest.mark.parametrize("seed", range(4))
def test_searchsorted_is_numpys(seed):
    random = np.random.default_rng(seed)
    for _ in range(80):
        kinds = random.choice(REALS, 2) if random.random() < 0.3 else [random.choice(REALS)] * 2
        table = with_ties(random, random.choice([0, 1, 2, 15, 16, 33, 1000]), kinds[0])
        x = with_ties(random, random.integers(0, 12, random.integers(0, 4)), kinds[1])
        side = str(random.choice(["left", "right"]))
        expected = np.asarray(np.searchsorted(np.sort(table), x, side))
        views = (scrambled(random, a) for a in (np.sort(table), np.asarray(x)))
        assert_same(tblob.searchsorted(*views, side=side), expected)
        assert_same(tblob.searchsorted(table, x, side=side, sorter=np.argsort(table)), expected)


def test_a_search_fuses_and_refuses_edges_out_of_order():
    edges, x = np.linspace(0, 1, 1000), np.random.default_rng(2).random(500_000)
    text = "take(e, searchsorted(e, x * x), mode='clip')"
    assert_same(on_any_threads(text, e=edges, x=x)[0], edges[np.searchsorted(edges, x * x)])
    assert shared_bytes(text, e=edges, x=x)[0] == 0
    for bad in ([1, 3, 2], [1, np.nan, 2]):
        with pytest.raises(ValueError, match="out of order: entry 1"):
            tblob.searchsorted(bad, 2)
