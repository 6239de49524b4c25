"""Indices, masks and padding, against NumPy."""

import itertools

import numpy as np
import pytest
import tblob

DTYPES = ["u1", "i2", "f4", "f8", "c16", "?"]
INDEX_DTYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"]


def scrambled(random, values):
    """The same values in memory that is permuted, and stepped or reversed along some axes."""
    order = random.permutation(values.ndim)
    steps = random.choice([1, 1, 1, 2, -1], values.ndim)
    shape = [values.shape[axis] * abs(steps[axis]) for axis in order]
    view = np.zeros(shape, values.dtype).transpose(np.argsort(order))
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    view[...] = values
    return view


def some_shape(random, least_rank=0, most_rank=3):
    rank = random.integers(least_rank, most_rank + 1)
    return tuple(random.choice([1, 2, 3, 5, 17, 40], rank).tolist())


def some_array(random, shape, dtype=None):
    values = random.integers(0, 100, shape).astype(dtype or random.choice(DTYPES))
    return scrambled(random, np.asarray(values))


def some_indices(random, shape, extent, mode="raise"):
    dtype = np.dtype(random.choice(INDEX_DTYPES))
    reach = extent if mode == "raise" else 3 * extent
    values = random.integers(-reach if dtype.kind == "i" else 0, reach, shape)
    return scrambled(random, np.asarray(values).astype(dtype))


def in_range(indices, extent, mode):
    indices = indices.astype(np.int64)
    return np.clip(indices, 0, extent - 1) if mode == "clip" else indices % extent


def assert_same(result, expected):
    np.testing.assert_array_equal(np.asarray(result), expected, strict=True)


def test_take_and_put_on_any_axis_layout_and_dtype():
    random = np.random.default_rng(1)
    for mode in ["raise", "clip", "wrap"] * 60:
        x = some_array(random, some_shape(random, 1))
        axis = random.choice([None, *range(-x.ndim, x.ndim)])
        extent = x.size if axis is None else x.shape[axis]
        indices = some_indices(random, some_shape(random, 0, 2), min(extent, 40), mode)
        places = in_range(indices, extent, mode)
        expected = np.asarray(np.take(x, places, axis))
        assert_same(tblob.take(x, indices, axis, mode=mode), expected)
        out = some_array(random, expected.shape, x.dtype)
        tblob.evaluate(f"take(x, i, {axis}, mode='{mode}')", x=x, i=indices, out=out)
        assert_same(out, expected)

        values, written = some_array(random, expected.shape, x.dtype), x.copy()
        table = written.reshape(-1) if axis is None else np.moveaxis(written, axis, 0)
        first = (axis or 0) % x.ndim
        for at in np.ndindex(places.shape):
            table[places[at]] = values[(slice(None),) * first + at]
        tblob.put(x, indices, values, axis, mode=mode)
        assert_same(x, written)


def test_along_an_axis():
    random = np.random.default_rng(2)
    for _ in range(150):
        x = some_array(random, some_shape(random, 1))
        axis = int(random.integers(x.ndim))
        shape = [random.choice([extent, extent, 1]) for extent in x.shape]
        shape[axis] = random.choice([1, 4, 30])
        indices = some_indices(random, shape, x.shape[axis])
        places = indices.astype(np.int64)
        expected = np.take_along_axis(x, places, axis)
        assert_same(tblob.take_along_axis(x, indices, axis), expected)

        values, written = some_array(random, expected.shape, x.dtype), x.copy()
        for i in range(shape[axis]):
            np.put_along_axis(written, places.take([i], axis), values.take([i], axis), axis)
        tblob.put_along_axis(x, indices, values, axis)
        assert_same(x, written)


MASK = np.arange(20).reshape(4, 5) % 3 == 0
KEYS = [
    [2, 0, -1],
    [],
    (slice(None), [[0, 1], [3, 2]]),
    (..., np.array([4, 0], np.uint8)),
    ([0, 1], [2, -3]),
    ([[0], [2]], slice(None, None, -1), [1, 3]),
    (1, slice(None), [0, 2]),
    (slice(None), 1, [0, 2]),
    (None, [1], None, ..., 2),
    (slice(1, None), MASK),
    (..., MASK[0]),
    (np.array([True, False, True]), slice(None), [0, 4]),
    (2, MASK),
    np.arange(60).reshape(3, 4, 5) % 7 < 3,
    np.zeros(3, bool),
    np.array(True),
    np.array(False),
]


@pytest.mark.parametrize("key", KEYS, ids=str)
def test_advanced_indexing(key):
    random = np.random.default_rng(3)
    for _ in range(4):
        x = some_array(random, (3, 4, 5), "i2")
        tensor, expected = tblob.from_dlpack(x), x.copy()
        assert_same(tensor[key], expected[key])
        for values in (-7, some_array(random, expected[key].shape, "i2")):
            tensor[key] = expected[key] = values
            assert_same(x, expected)


def test_masks_and_nonzero():
    random = np.random.default_rng(4)
    for share, _ in itertools.product([0, 0.02, 0.5, 1], range(15)):
        x = some_array(random, some_shape(random, 1))
        mask = scrambled(random, random.random(x.shape[: random.integers(1, 4)]) < share)
        assert_same(tblob.from_dlpack(x)[mask], x[mask])
        x[~mask] = 0
        assert_same(tblob.stack(tblob.nonzero(x)), np.stack(np.nonzero(x)))


@pytest.mark.parametrize("mode", ["constant", "edge", "reflect", "symmetric", "wrap"])
def test_pad(mode):
    random = np.random.default_rng(5)
    for _ in range(40):
        x = some_array(random, some_shape(random, 1))
        widths = [random.integers(0, n * random.choice([1, 1, 4]) + 1, 2).tolist() for n in x.shape]
        values = [None, True, (1, 0), random.integers(0, 9, (x.ndim, 2))][random.integers(4)]
        how = {"constant_values": values} if mode == "constant" and values is not None else {}
        expected = np.pad(x, widths, mode, **how)
        assert_same(tblob.pad(x, widths, mode, **how), expected)
        out = some_array(random, expected.shape, x.dtype)
        middle = out[tuple(slice(w[0], w[0] + n) for w, n in zip(widths, x.shape, strict=True))]
        for source in (middle, out[tuple(map(slice, x.shape))], x):
            source[...] = x
            tblob.pad(source, widths, mode, out=out, **how)
            assert_same(out, expected)


def test_tile_repeat_roll_and_windows():
    random = np.random.default_rng(6)
    for _ in range(60):
        x = some_array(random, some_shape(random, 1))
        axis = random.choice([None, *range(-x.ndim, x.ndim)])
        counts = random.integers(0, 4, random.integers(0, 5)).tolist()
        assert_same(tblob.tile(x, counts), np.tile(x, counts))
        for repeats in (3, random.integers(0, 4, x.size if axis is None else x.shape[axis])):
            assert_same(tblob.repeat(x, repeats, axis), np.repeat(x, repeats, axis))
        assert_same(tblob.roll(x, -44, axis), np.roll(x, -44, axis))
        axes = random.integers(x.ndim, size=3).tolist()
        assert_same(tblob.roll(x, (1, -7, 90), axes), np.roll(x, (1, -7, 90), axes))
        window = [int(random.integers(1, min(n, 4) + 1)) for n in x.shape]
        windows = tblob.sliding_window_view(x, window)
        assert_same(windows, np.lib.stride_tricks.sliding_window_view(x, window))
        assert windows.address == x.ctypes.data


def test_joining_into_an_output():
    x = np.arange(24, dtype=np.int16).reshape(4, 6)
    out = np.empty((6, 8), np.float32).T
    tblob.concat([x, x[::-1] / 2], out=out)
    assert_same(out, np.concat([x, x[::-1] / 2]).astype(np.float32))
    expected = np.stack([x[1], x[0], x[3], x[2]])
    tblob.stack([x[1], x[0], x[3], x[2]], out=x)
    assert_same(x, expected)


def test_names_follow_their_axes():
    x = tblob.arange(24).reshape((2, 3, 4)).with_names("NCW")
    assert tblob.take(x, [2, 0], "C").names == "NCW"
    assert tblob.take(x, 1, "C").names == "NW"
    assert tblob.take(x, tblob.zeros((5, 6), "int8").with_names("YX"), "C").names == "NYXW"
    best = tblob.argmax(x, "C", keepdims=True).permute("WNC")
    assert tblob.take_along_axis(x, best, "C").tolist() == x.max("C", keepdims=True).tolist()
    tblob.put_along_axis(x, best, -1, "C")
    assert (x[:, 2] == -1).all() and (x[:, :2] >= 0).all()
    for result in (tblob.pad(x, 1), tblob.roll(x, 1, "W"), tblob.repeat(x, 2, "N"), x[:, [0]]):
        assert result.names == "NCW"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: x[[0, 6]], IndexError, "index 6 is out of range for axis 0 of extent 6"),
        (lambda x: x.__setitem__([0, -7], 0), IndexError, "index -7"),
        (lambda x: x.reshape((2, 3)).__setitem__(([0], [3]), 0), IndexError, "index 3"),
        (lambda x: x.reshape((2, 3))[[0, 1], [0, 1, 2]], IndexError, "do not broadcast"),
        (lambda x: x[np.ones(5, bool)], IndexError, "a mask of shape"),
        (lambda x: x.__setitem__(np.ones(5, bool), 0), IndexError, "a mask of shape"),
        (lambda x: x[[0.5]], TypeError, "must be integers"),
        (lambda x: tblob.take(x, [0], mode="fill"), ValueError, "'fill'"),
        (lambda x: tblob.pad(x, 0.5), TypeError, "must be integers"),
        (lambda x: tblob.pad(x[:0], 3, "reflect", out=x), ValueError, "nothing to repeat"),
        (lambda x: tblob.pad(x, 1, "mean"), ValueError, "'mean'"),
        (lambda x: tblob.roll(x, (1, 2), (0, 0, 0)), ValueError, "differ in number"),
    ],
)
def test_refusals_change_nothing(call, error, message):
    x = tblob.arange(6)
    with pytest.raises(error, match=message):
        call(x)
    assert x.tolist() == [0, 1, 2, 3, 4, 5]
