"""Calls that skip work, or keep a layout, give what NumPy gives."""

import itertools

import ml_dtypes
import numpy as np
import pytest
import tblob


def same(ours, theirs):
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name", ["any", "all", "min", "max", "argmin", "argmax"])
@pytest.mark.parametrize("shape", [(300_000,), (1, 3, 100_000), (600, 500), (40, 3, 4000)])
def test_a_search_for_a_truth_value_finds_it_anywhere(name, shape):
    random = np.random.default_rng(1)
    sought = name in ("any", "max", "argmax")
    for share, turned, axis in itertools.product((0, 1e-5, 1e-3, 0.5), (0, 1), (None, 0, -1)):
        x = (random.random(shape) < share) == sought
        x = x.T if turned else x
        same(getattr(tblob, name)(x, axis=axis), getattr(np, name)(x, axis=axis))
        out = np.empty_like(getattr(np, name)(x, axis=axis, keepdims=True))
        getattr(tblob, name)(x, axis=axis, keepdims=True, out=out)
        same(out, getattr(np, name)(x, axis=axis, keepdims=True))


def test_a_search_stops_at_its_answer():
    endless = np.broadcast_to(np.array([False, True]), (2**48, 2))
    assert tblob.any(endless) and not tblob.all(endless) and tblob.argmax(endless) == 1


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint8"])
def test_bytes_are_counted_in_any_layout(dtype):
    x = np.random.default_rng(2).integers(-1, 2, (7, 301, 99)).astype(dtype)
    for view in (x, x.T, x.transpose(1, 0, 2), x[::-1], x[:, ::2], x[:0], x[0, 0, 0, ...]):
        assert tblob.count_nonzero(view) == np.count_nonzero(view)
    named = tblob.count_nonzero(tblob.asarray(x).with_names("CHW"), keepdims=True)
    assert (named.names, named.shape, named.dtype) == ("CHW", (1, 1, 1), "int64")


@pytest.mark.parametrize("name", ["isnan", "isinf", "isfinite"])
def test_integers_are_classified_without_being_read(name):
    x = np.arange(6).reshape(2, 3)
    same(getattr(tblob, name)(x), getattr(np, name)(x))
    same(tblob.evaluate(f"sum({name}(x), axis=0)", x=x), getattr(np, name)(x).sum(axis=0))
    assert "input 0" not in tblob.explain(f"{name}(x)", x=x, out=x > 0).partition("for each")[2]


@pytest.mark.parametrize("name", ["logical_and", "logical_or", "logical_xor"])
def test_logic_with_a_number_follows_its_value(name):
    x = np.array([0, 1, 2], np.uint8)
    for number in (3, 0, -1, 0.0, 0.5, float("nan"), True, False, 3):
        same(getattr(tblob, name)(x, number), getattr(np, name)(x, float(number)))


@pytest.mark.parametrize("dtype", ["complex64", "complex128", "int16"])
def test_parts_are_read_only_views(dtype):
    x = (np.arange(24).reshape(4, 6) * (1 + 2j if dtype[0] == "c" else 1)).astype(dtype).T[::-2]
    for name in ("real", "imag") if dtype[0] == "c" else ("real",):
        part = getattr(tblob, name)(tblob.asarray(x).with_names("HW"))
        same(part, getattr(np, name)(x))
        assert part.names == "HW" and part.read_only and np.shares_memory(np.asarray(part), x)
        out = np.empty(x.shape, np.float64)
        getattr(tblob, name)(x, out=out)
        same(out, getattr(np, name)(x).astype(np.float64))
    part = tblob.real(x.copy())  # It keeps the array alive.
    np.ones_like(x)
    same(part, x.real)


def test_results_keep_the_memory_order_that_their_inputs_share():
    c = np.arange(120.0).reshape(4, 5, 6)
    for x in (c, np.asfortranarray(c), c.transpose(1, 2, 0), c.T[::-1, ::2]):
        t = tblob.asarray(x)
        pairs = [
            (t + 1, x + 1),
            (t * t[0, 0], x * x[0, 0]),
            (tblob.where(t > 3, t, t[:1]), np.where(x > 3, x, x[:1])),
            (t + x.copy(), x + x.copy()),
            (tblob.concat([t, t], axis=1), np.concatenate([x, x], axis=1)),
            (tblob.cumsum(t, axis=1), np.cumsum(x, axis=1)),
        ]
        for ours, theirs in pairs:
            same(ours, theirs)
            assert ours.byte_strides == theirs.strides
        assert tblob.evaluate("x + 1", x=x).contiguous


@pytest.mark.parametrize(
    "items",
    [
        list(np.arange(5, dtype=np.uint8)),
        [[np.float16(1.5)] * 2] * 3,
        list(np.array([1j, 2], np.complex64)),
        [np.True_, np.False_],
        [np.int8(-1), np.uint8(200), np.int8(3)],
        [np.float32(0.1), 2, np.int16(7), 0.25, True],
        list(np.arange(3).astype(ml_dtypes.bfloat16)),
        [-(2**63), 2**63 - 1],
        [2**63, 2**64 - 1],
    ],
)
def test_lists_of_scalars(items):
    result = tblob.asarray(items)
    same(result, np.asarray(items))
    assert not result.read_only
    same(tblob.asarray(items, "complex128"), np.asarray(items, "complex128"))


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16"])
def test_quantising_rounds_and_clamps(dtype):
    limits = np.iinfo(dtype)
    x = np.arange(-70_000, 70_000, 0.25, np.float32)
    x[:5] = np.nan, np.inf, -np.inf, 3e9, -3e9
    for low, high in ((limits.min, limits.max), (0, 255), (-1e6, 100.5), (1, 1e6), (-0.5, 126.5)):
        for text in ("round(clip(x, {}, {}))", "clip(round(x), {}, {})", "clip(x, {}, {})"):
            floats = eval(text.format(low, high), vars(np), {"x": x})
            expected = np.nan_to_num(floats).clip(limits.min, limits.max).astype(dtype)
            same(tblob.evaluate(f"{dtype}({text.format(low, high)})", x=x), expected)
    assert "round and cast" in tblob.explain(f"{dtype}(round(x))", x=x, out=expected)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("rows", [5, 8, 61, 700, 5000])
def test_products_along_a_slow_axis_stay_in_range(dtype, rows):
    random = np.random.default_rng(rows)
    limits = np.finfo(dtype)
    powers = random.integers(limits.minexp, limits.maxexp - 3, (rows, 70))
    powers[:, ::3] //= 100
    powers[1::2] = -powers[: rows // 2 * 2 : 2]
    powers[rows // 2 * 2 :] = 0
    x = np.ldexp(random.choice([1.0, -1.0], (rows, 70)), random.permuted(powers, axis=0))
    x[0] *= 0.75
    expected = np.sign(x).prod(axis=0) * 0.75
    x[2, 10:13] = 0, np.inf, np.nan
    expected[10:13] = np.sign(x[:, 10:13]).prod(axis=0) * [1, np.inf, 1]
    same(tblob.prod(x.astype(dtype), axis=0), expected.astype(dtype))
    same(tblob.evaluate("prod(-(-x), axis=0)", x=x.astype(dtype)), expected.astype(dtype))
