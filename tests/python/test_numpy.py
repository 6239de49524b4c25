"""Exchange with NumPy, and a differential run against it."""

import itertools
import sys

import abi
import ml_dtypes
import numpy as np
import pytest
from abi import Tensor

DTYPES = [np.dtype(code) for code in "?bBhHiIlLefdFD"]
SCALARS = [True, 3, -2, 300, 2.5, 1 + 2j]
SHARED = [name for name in abi.operations() if hasattr(np, name)]
# What NumPy has for complex numbers and tblob promises too.
ON_COMPLEX = (
    "add subtract multiply divide negative positive square reciprocal abs conj real imag "
    "equal not_equal isfinite isinf isnan where pow sign round sqrt exp expm1 log log1p log2 log10 "
    "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
).split()

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def test_both_ways_without_a_copy():
    array = np.arange(24, dtype=np.float32).reshape(2, 3, 4)[::-1, :, 1::2]
    references = sys.getrefcount(array)
    back = np.from_dlpack(Tensor.of(array).transpose())
    assert (back.ctypes.data, back.strides) == (array.ctypes.data, array.T.strides)
    abi.copy(back, -1.0)
    assert (array == -1).all()
    assert sys.getrefcount(array) == references + 1
    del back
    assert sys.getrefcount(array) == references


def test_read_only_is_kept():
    array = np.arange(4)
    array.flags.writeable = False
    assert not np.from_dlpack(Tensor.of(array).reshape(2, 2)).flags.writeable
    with pytest.raises(abi.Refused, match="READ_ONLY"):
        abi.copy(array, 1)


def test_slices_are_pythons():
    array = np.arange(5)
    for start, stop, step in itertools.product(range(-7, 8), range(-7, 8), (-3, -1, 1, 2)):
        view = np.from_dlpack(Tensor.of(array).slice(0, start, stop, step))
        assert view.tolist() == array[start:stop:step].tolist()


def sample(random, dtype):
    if not isinstance(dtype, np.dtype):
        return dtype
    values = random.uniform(0 if dtype.kind in "ub" else -9, 9, (7, 5))
    if dtype.kind == "c":
        values = values + 1j * values[::-1]
    return (values > 4 if dtype.kind == "b" else values).astype(dtype).T


def differs_by_design(name, values):
    kinds = [np.asarray(value).dtype.kind for value in values]
    if "c" in kinds and (name not in ON_COMPLEX or (name == "where" and kinds[0] == "c")):
        return True
    if name == "where":  # NumPy wraps a scalar that does not fit
        return any(isinstance(value, int) and value in (-2, 300) for value in values[1:])
    if name == "pow":  # NumPy refuses negative powers of integers
        return set(kinds) <= set("biu") and np.min(values[1]) < 0
    if name == "clip":  # NumPy clips bool by a path of its own
        return kinds[0] == "b"
    return name == "round" and kinds == ["b"]  # NumPy gives float16


@pytest.mark.parametrize("name", SHARED)
def test_operations_agree_on_every_mix_of_dtypes(name):
    random = np.random.default_rng(0)
    mixes = list(itertools.product(DTYPES + SCALARS, repeat=abi.arity(name)))
    compared = 0
    for mix in mixes[:: 7 if len(mixes) > 1000 else 1]:
        values = [sample(random, dtype) for dtype in mix]
        if not isinstance(mix[0], np.dtype) and name == "clip":
            continue
        if not any(isinstance(dtype, np.dtype) for dtype in mix) or differs_by_design(name, values):
            continue
        try:
            expected = getattr(np, name)(*values)
        except (TypeError, OverflowError):
            with pytest.raises(abi.Refused):
                abi.apply(name, *values)
            continue
        result = np.from_dlpack(abi.apply(name, *values))
        assert result.dtype == expected.dtype, mix
        if result.dtype.kind in "fc":
            tolerance = 8 * np.finfo(result.dtype).eps
            if name == "pow" and result.dtype.kind == "c":
                # The bound grows with w log z. Past the range, the parts are not compared.
                growth = np.abs(values[1] * np.log(np.asarray(values[0], complex)))
                tolerance *= growth.max(initial=1, where=np.isfinite(growth))
                result, expected = (np.where(np.isfinite(x), x, np.inf) for x in (result, expected))
            np.testing.assert_allclose(result, expected, tolerance, tolerance, err_msg=str(mix))
        else:
            defined = values[0] != 0 if name == "reciprocal" else ...
            np.testing.assert_array_equal(result[defined], expected[defined], str(mix))
        compared += 1
    assert compared >= 8


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_narrow_floats_round_as_ml_dtypes_does(name):
    dtype = np.float16 if name == "float16" else getattr(ml_dtypes, name)
    values = np.arange(0, 2**32, 2**12, dtype=np.uint64).astype(np.uint32).view(np.float32)
    result = np.from_dlpack(Tensor.of(values).cast(name).cast("float32"))
    np.testing.assert_array_equal(result, values.astype(dtype).astype(np.float32))
