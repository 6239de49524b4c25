"""Reductions and scans, against NumPy."""

import itertools

import numpy as np
import pytest
import tblob

REDUCTIONS = "sum prod mean var std min max argmin argmax any all count_nonzero".split()
DTYPES = "bool int8 uint8 int32 uint64 float16 float32 float64 complex64".split()


def random_view(random, dtype):
    shape = random.integers(1, 6, random.integers(1, 5))
    values = random.integers(0 if dtype[0] in "bu" else -2, 3, 2 * shape).astype(dtype)
    steps = random.choice([-2, 2, 1], len(shape))
    return values[tuple(slice(None, None, step) for step in steps)].transpose(
        random.permutation(len(shape))
    )


def assert_close(tensor, expected):
    result, expected = np.from_dlpack(tensor), np.asarray(expected)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    tolerance = 16 * np.finfo(result.dtype).eps if result.dtype.kind in "fc" else 0
    if tolerance:
        np.testing.assert_allclose(result, expected, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(result, expected)


@pytest.mark.parametrize("name", REDUCTIONS)
def test_reductions_match_numpy(name):
    random = np.random.default_rng(15)
    for dtype, keepdims, _ in itertools.product(DTYPES, [False, True], range(6)):
        x = random_view(random, dtype)
        if dtype == "complex64" and name.endswith(("min", "max")):
            with pytest.raises(TypeError, match="not defined for complex64"):
                getattr(tblob, name)(x)
            continue
        axes = [int(axis) for axis in random.permutation(x.ndim)[: random.integers(1, 3)]]
        axis = axes[0] - x.ndim if name.startswith("arg") or name == "prod" else tuple(axes)
        expected = getattr(np, name)(x, axis=axis, keepdims=keepdims)
        assert_close(getattr(tblob, name)(x, axis=axis, keepdims=keepdims), expected)
        assert_close(getattr(tblob.from_dlpack(x), name)(axis, keepdims=keepdims), expected)
        assert_close(tblob.evaluate(f"{name}(x, {axis=}, {keepdims=})", x=x), expected)
        if name != "prod":
            assert_close(getattr(tblob, name)(x), getattr(np, name)(x))


@pytest.mark.parametrize("name", ["cumulative_sum", "cumulative_prod"])
def test_scans_match_numpy(name):
    random = np.random.default_rng(16)
    for dtype, initial, _ in itertools.product(DTYPES, [False, True], range(6)):
        x = random_view(random, dtype)
        keywords = {"axis": int(random.integers(x.ndim)), "include_initial": initial}
        assert_close(getattr(tblob, name)(x, **keywords), getattr(np, name)(x, **keywords))


def test_keywords_names_and_out():
    x = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    named = tblob.from_dlpack(x).with_names("NCW")
    assert named.mean("NW").names == "C"
    assert_close(named.max(axis=("W", 0)), x.max(axis=(0, 2)))
    assert_close(named.var(np.int64(1), correction=1), x.var(1, ddof=1))
    assert_close(named.std(ddof=1), x.std(ddof=1))
    assert_close(named.sum(dtype=np.float64), x.sum(dtype=np.float64))
    assert (named == named).all()
    out = np.zeros((4, 2), np.float16)
    tblob.sum(x, 1, out=out.T)
    np.testing.assert_array_equal(out.T, x.sum(1))


def test_numpys_functions_of_a_tensor_give_arrays():
    x = np.arange(6.0).reshape(2, 3)
    for name in REDUCTIONS:
        function = getattr(np, name)
        result = function(tblob.from_dlpack(x), axis=1)
        assert type(result) is np.ndarray
        np.testing.assert_array_equal(result, function(x, axis=1))
    assert np.amax(tblob.from_dlpack(x), initial=9) == 9
    np.testing.assert_array_equal(np.concatenate([x, tblob.from_dlpack(x)]), np.vstack([x, x]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: x.sum(2), IndexError, "axis 2 is out of range"),
        (lambda x: x.sum(2**40), IndexError, "out of range"),
        (lambda x: x.sum((0, -2)), IndexError, "repeated"),
        (lambda x: x.sum("C"), ValueError, "C"),
        (lambda x: x.sum(1.0), TypeError, "not float"),
        (lambda x: x[:0].max(), ValueError, "no elements"),
        (lambda x: x.sum(0, out=np.zeros(2)), ValueError, "shape"),
        (lambda x: x.var(ddof=1, correction=1), ValueError, "only one"),
        (lambda x: x.cumulative_sum(), IndexError, "exactly one axis"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call(tblob.zeros((2, 3)))


def test_a_star_import_leaves_pythons_functions_alone():
    scope = {}
    exec("from tblob import *", scope)
    assert {"mean", "evaluate", "Tensor"} <= scope.keys()
    assert eval("max(1, 2) + sum([3])", scope) == 5
