"""bincount, histogram and puts that combine, against NumPy."""

import ml_dtypes
import numpy as np
import pytest
import tblob
from layouts import REALS, assert_same, on_any_threads, scrambled, shared_bytes


@pytest.mark.parametrize("seed", range(4))
def test_bincount_is_numpys(seed):
    random = np.random.default_rng(seed)
    for _ in range(40):
        dtype = random.choice(REALS[:-3])
        shape = [(0,), (), (9,), (5, 40), (70_001,), (3, 211, 160), (9001, 17)][random.integers(7)]
        most = min(
            random.choice([1, 3, 200, 1500, 50_000]), 2 if dtype == "bool" else np.iinfo(dtype).max
        )
        x = np.asarray(random.integers(0, most, shape).astype(dtype))
        weights = (
            np.asarray(random.integers(-9, 9, shape) / 4, "f4") if random.random() < 0.5 else None
        )
        least = int(random.choice([0, 2, most, most + 5]))
        flat = None if weights is None else weights.ravel()
        expected = np.bincount(x.ravel().astype("i8"), flat, least).astype(
            "i8" if flat is None else "f8"
        )
        given = None if weights is None else scrambled(random, weights)
        assert_same(tblob.bincount(scrambled(random, x), given, least), expected)


def test_counts_fuse_and_read_their_inputs_once():
    random = np.random.default_rng(5)
    a, b = random.integers(0, 21, (2, 1201, 1003))
    text = "bincount(a * 21 + b, minlength=441)"
    assert_same(on_any_threads(text, a=a, b=b)[0], np.bincount((a * 21 + b).ravel()))
    size, plan = shared_bytes(text, a=a, b=b)
    assert size == 0 and "checked" not in plan
    for text in [
        "bincount(reshape(a[:, 1:] * 21 + b[:, :-1], -1), minlength=441)",
        "bincount(a[1:] - min(a + b) + b[1:], minlength=41)",
    ]:
        expected = eval(
            text.replace("a[1:] - min(a + b) + b[1:]", "ravel(a[1:] + b[1:])"),
            vars(np),
            {"a": a, "b": b},
        )
        assert_same(on_any_threads(text, a=a, b=b)[0], expected)
        assert shared_bytes(text, a=a, b=b)[0] == 0


@pytest.mark.parametrize("bins", [200, 300_000])
def test_weighted_sums_have_a_fixed_order_and_bounded_memory(bins):
    random = np.random.default_rng(bins)
    x, w = random.integers(0, bins, 1_000_003), random.normal(size=1_000_003)
    text = "bincount(x, w * w, n)"
    (sums,) = on_any_threads(text, x=x, w=w, n=bins)
    np.testing.assert_allclose(sums, np.bincount(x, w * w, bins), 1e-12)
    assert sums.tobytes() == tblob.bincount(x, w * w, bins).tobytes()
    assert shared_bytes(text, x=x, w=w, n=bins)[0] <= 3.01 * 8 * bins


def test_equal_bytes_do_not_overflow_a_small_counter():
    assert tblob.bincount(np.full(5_000_001, 3, "u1")).tolist() == [0, 0, 0, 5_000_001]


@pytest.mark.parametrize("size", [5, 300_001])
@pytest.mark.parametrize(("bad", "dtype"), [(-1, "i1"), (-7, "i8"), (10, "u1"), (2**40, "i8")])
@pytest.mark.parametrize("text", ["bincount(x, minlength=10)", "bincount(x, x * 0.5, 10)"])
def test_a_bad_bin_is_named_and_changes_nothing(size, bad, dtype, text):
    for place in (0, -1):
        x, out = np.zeros(size, dtype), (np.ones(10), np.ones(size))
        x[place] = bad
        for formula, outputs in [(text, out[0]), (f"{text}, x * 0", out)]:
            with pytest.raises(IndexError, match=f"bin {bad} is"):
                tblob.evaluate(formula, x=x, out=outputs)
        assert all(one.all() for one in out)


def test_bincount_names_what_it_cannot_count():
    with pytest.raises(ValueError, match="bin -2 is negative"):
        tblob.bincount([1, -2], minlength=4)
    with pytest.raises(MemoryError, match=f"bin {2**60}"):
        tblob.bincount([2**60])
    with pytest.raises(TypeError, match="integers, not float64"):
        tblob.bincount([1.0])
    with pytest.raises(ValueError, match="weights of shape"):
        tblob.bincount([1, 2], [1.0])
    with pytest.raises(ValueError, match="needs its length"):
        tblob.evaluate("bincount(x)", x=[1])


@pytest.mark.parametrize("seed", range(6))
def test_histogram_is_numpys_to_the_last_element_at_an_edge(seed):
    random = np.random.default_rng(seed)
    for _ in range(40):
        dtype = np.dtype(random.choice(["f4", "f4", "f8", "f2", "u1", "i1", "i4"]))
        bins = int(random.choice([1, 3, 10] if dtype == "f2" else [1, 7, 100, 1000]))
        low = float(random.choice([0, -1.3, 0.1, 17]))
        ends = (low, low + float(random.choice([1, 2.7, 100])))
        edges = np.linspace(*ends, bins + 1)
        x = np.concatenate([edges, random.uniform(low - 1, ends[1] + 1, random.choice([9, 5000]))])
        x = np.round(x).astype("i8").astype(dtype) if dtype.kind != "f" else x.astype(dtype)
        if dtype.kind == "f":
            x = np.concatenate([x, *(np.nextafter(x, dtype.type(to)) for to in (-np.inf, np.inf))])
        arguments = [(bins, None), (bins, ends), (np.sort(random.choice(x, 9)), None)][
            random.integers(3)
        ]
        if dtype.kind == "f" and (arguments[1] or np.ndim(arguments[0])):
            x[-3:] = np.nan, np.inf, -np.inf
        weights = [None, random.integers(0, 9, x.size), random.integers(0, 9, x.size).astype("f4")][
            random.integers(3)
        ]
        got = tblob.histogram(scrambled(random, x), *arguments, weights)
        for own, expected in zip(got, np.histogram(x, *arguments, weights=weights), strict=True):
            assert_same(own, expected)


def test_histogram_fuses_and_takes_odd_ranges():
    x = np.random.default_rng(3).normal(size=(700, 1001)).astype("f4")
    text = "histogram(x * 2, 1000, (-4, 4))"
    assert_same(on_any_threads(text, x=x)[0], np.histogram(x * 2, 1000, (-4, 4))[0])
    assert shared_bytes(text, x=x)[0] == 0
    edges, text = np.linspace(-2, 2, 50) ** 3, "histogram(x * 2, e, weights=take(e, uint8(x) & 31))"
    expected = np.histogram(x * 2, edges, weights=edges[x.clip(0).astype("u1")])[0]
    np.testing.assert_allclose(on_any_threads(text, x=x, e=edges)[0], expected, 1e-9)
    assert shared_bytes(text, x=x, e=edges)[0] == 0
    for given in (np.zeros(0), np.full(3, 7), np.full(3, 7, "f4")):
        for own, expected in zip(tblob.histogram(given, 4), np.histogram(given, 4), strict=True):
            assert_same(own, expected)
    np.testing.assert_allclose(
        tblob.histogram(x, 9, density=True)[0], np.histogram(x, 9, density=True)[0], 1e-12
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0,), "number of bins is 0"),
        (([1, 3, 2],), "out of order.* edge 1"),
        (([1],), "two real numbers or more"),
        ((3, (2, 1)), "from 2.* to 1.* is out of order"),
        ((3, (0, np.inf)), "not finite"),
        ((100, (1e8, 1e8 + 16)), "do not rise"),
    ],
)
def test_bad_bins_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        tblob.histogram(np.ones(3, "f4"), *arguments)


@pytest.mark.parametrize("combine", ["add", "multiply", "minimum", "maximum"])
def test_a_put_combines_in_the_order_of_ufunc_at(combine):
    random, ufunc = np.random.default_rng(len(combine)), getattr(np, combine)
    dtypes = [*REALS, ml_dtypes.bfloat16] + ["c8", "c16"] * (combine in ("add", "multiply"))
    for dtype in dtypes * 4:
        shape = tuple(random.choice([1, 3, 20, 41], random.integers(1, 4)))
        axis = int(random.integers(len(shape)))
        is_along = random.random() < 0.4
        taken = (*shape[:axis], 13, *shape[axis + 1 :])
        indices = random.integers(-shape[axis], shape[axis], taken if is_along else 13)
        table, values = (
            np.asarray(random.integers(1, 7, s) / (3 if np.dtype(dtype).kind == "f" else 1)).astype(
                dtype
            )
            for s in (shape, taken)
        )
        values = values.flat[0] if random.random() < 0.2 else values
        got = tblob.asarray(scrambled(random, table) if random.random() < 0.5 else table.copy())
        (tblob.put_along_axis if is_along else tblob.put)(
            got, indices, values, axis, combine=combine
        )
        key = list(np.indices(taken, sparse=True)) if is_along else [slice(None)] * len(shape)
        key[axis] = indices
        with np.errstate(over="ignore"):
            ufunc.at(table, tuple(key), values)
        if np.dtype(dtype).kind == "c":
            np.testing.assert_allclose(got, table, 1e-6)
        else:
            assert_same(got, table)


@pytest.mark.parametrize(
    ("shape", "count"), [((300_000,), 500_000), ((500, 200), 4000), ((9, 3), 200_000)]
)
def test_large_puts_keep_that_order_and_compute_their_values_by_slabs(shape, count):
    random = np.random.default_rng(count)
    table, i = random.random(shape, "f4"), random.integers(0, shape[0], count)
    v = random.random((count, *shape[1:]), "f4")
    text = "put(t, i, v * v, axis=0, combine='add')"
    (got,) = on_any_threads(text, t=table, i=i, v=v)
    assert shared_bytes(text, t=table, i=i, v=v)[0] == 0
    np.add.at(table, i, v * v)
    assert_same(got, table)


@pytest.mark.parametrize("dtype", ["u1", "i4", "f4", "f8", "c8"])
def test_many_values_are_summed_by_entry_before_they_are_added(dtype):
    random = np.random.default_rng(9)
    table, v = (
        random.integers(0, 9, 300).astype(dtype),
        random.integers(0, 9, 200_001).astype(dtype),
    )
    i = random.integers(-100, 100, v.size)
    expected, got = table.copy(), table.copy()
    np.add.at(expected, i, v)
    text = "put(t, i, v, combine='add')"
    assert_same(on_any_threads(text, t=table, i=i, v=v)[0], expected)
    assert "checked" not in shared_bytes(text, t=table, i=i, v=v)[1]
    tblob.put(got[::-1], ~i, v, combine="add")
    assert_same(got, expected)
    for i[-1] in (300, -301, 2**32):
        with pytest.raises(IndexError, match=f"index {i[-1]} is out of range"):
            tblob.put(got, i, v, combine="add")
        assert_same(got, expected)


def test_a_put_refuses_what_it_cannot_combine():
    table = np.ones(3, "i4")
    with pytest.raises(IndexError, match="index 3"):
        tblob.put(table, [0, 3], 1, combine="add")
    with pytest.raises(TypeError, match="would lose values"):
        tblob.put(table, [0], np.array([0.5]), combine="multiply")
    with pytest.raises(ValueError, match="combine is 'sum'"):
        tblob.put(table, [0], 1, combine="sum")
    with pytest.raises(TypeError, match="minimum is not defined for complex64"):
        tblob.put(np.ones(3, "c8"), [0], 1, combine="minimum")
    assert table.tolist() == [1, 1, 1]
