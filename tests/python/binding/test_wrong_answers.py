"""Calls that could give a wrong answer in silence give the right one, or raise."""

import collections
import enum
import json

import dask.array as da
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pandas as pd
import pytest
import tblob
import xarray as xr

A = tblob.asarray
NAN = float("nan")
Pair = collections.namedtuple("Pair", "before after")


def test_reductions_at_the_ends_of_the_range():
    steps = np.diff(tblob.cumulative_sum(A([0.4, 0.9, 0.3, 0, 0.1, 0.7, 0.6, 0.4, 0.9], "f4")))
    assert steps[2] == 0 and (steps >= 0).all()
    factors = np.tile([1e5, 1e-5], 500)
    np.testing.assert_allclose(tblob.cumulative_prod(factors), np.cumprod(factors), rtol=1e-12)
    assert (round(tblob.prod(factors), 9), tblob.prod(tblob.arange(380.0))) == (1, 0)
    for scale in (1e19, 1e-30):
        x = (np.random.default_rng(26).normal(size=1000) * scale).astype("f4")
        np.testing.assert_allclose(tblob.std(x), x.std(dtype="f8"), rtol=2e-7)


@pytest.mark.parametrize(
    ("dtype", "size"), [("float16", 300), ("bfloat16", 255), ("float8_e4m3fn", 15)]
)
def test_the_products_of_vecdot_are_float32(dtype, size):
    a, b, variable = A([size, size], dtype), A([size, 1 - size], dtype), tblob.Variable(2, dtype)
    for result in (tblob.vecdot(a, b), tblob.Graph(variable, tblob.vecdot(variable, b))(a)):
        assert (result.dtype, result.item()) == (dtype, size)


def test_new_tensors_are_float64():
    assert {make(3).dtype for make in (tblob.zeros, tblob.empty, tblob.ones, tblob.eye)} == {
        "float64"
    }


@pytest.mark.parametrize("dtype", ["<i8", ">i8"])
def test_a_masked_array_is_refused(dtype):
    x, masked = tblob.arange(2), np.ma.array([1, 0], dtype, mask=[0, 1])
    for call in (
        lambda: x + masked,
        lambda: x[masked],
        lambda: x[masked > 0],
        lambda: x.__setitem__(0, np.ma.masked),
        lambda: A([masked] * 20),
        lambda: tblob.from_dlpack(masked),
        lambda: tblob.negative(x, out=masked),
    ):
        with pytest.raises(TypeError, match="filled"):
            call()


def test_an_unused_input_is_refused():
    for _ in range(2):
        with pytest.raises(TypeError, match="input output, sum;"):
            tblob.evaluate("sum(x, axis=0) + 1", x=[1], output=[1], sum=1)


STORES = [
    lambda x, v: x.__setitem__(0, v),
    lambda x, v: x.__setitem__([0], v),
    lambda x, v: x.__setitem__(slice(None), Pair(1, v)),
    lambda x, v: tblob.copy(x, v),
    lambda x, v: tblob.copy(x, [1, v]),
    lambda x, v: tblob.put(x, [0], v),
    lambda x, v: tblob.put_along_axis(x, [0, 1], (1, v)),
    lambda x, v: tblob.pad(x, 1, constant_values=v),
    lambda x, v: tblob.pad(x[:0], 1, constant_values=(v, 1), out=x),
    lambda x, v: tblob.full(2, v, x.dtype),
    lambda x, v: tblob.full_like(x, [v, 1]),
    lambda x, v: tblob.astype(v, x.dtype),
    lambda x, v: A(Pair(v, 1), x.dtype),
    lambda x, v: A([collections.deque([v, 1]), x], x.dtype),
    lambda x, v: tblob.linspace(0, v, 2, dtype=x.dtype),
    lambda x, v: tblob.arange(v, 2 * v, v, x.dtype),
]


@pytest.mark.parametrize(
    ("dtype", "value"),
    [
        ("int16", NAN),
        ("int16", np.float64("inf")),
        ("uint8", 300),
        ("uint8", -1.0),
        ("uint8", enum.IntEnum("Code", {"large": 300}).large),
        ("int64", 1e19),
        ("float16", 70000),
        ("float32", 1e39),
        ("complex64", -1e39),
        ("float8_e4m3fn", 500.0),
    ],
)
def test_a_number_that_the_dtype_cannot_hold_is_refused(dtype, value):
    x = tblob.ones(2, dtype)
    for store in STORES:
        with pytest.raises((OverflowError, ValueError)):
            store(x, value)
        assert x.tolist() == [1, 1]
    for store in STORES:
        store(x, 100)


def test_numbers_that_fit_or_may_saturate_are_stored():
    x = tblob.zeros(3, "float16")
    x[0], x[1:] = -np.inf, [65510, NAN]
    np.testing.assert_array_equal(x, [-np.inf, 65504, NAN])
    assert tblob.pad(A([7], "uint8"), 1, constant_values=(300, 1.9), saturate=True).tolist() == [
        255,
        7,
        1,
    ]


@pytest.mark.parametrize("name", ["float32", "bool", "complex64", "bfloat16"])
def test_a_dtype_is_a_type_of_its_own(name):
    dtype = tblob.zeros(1, name).dtype
    assert type(dtype) is tblob.DType and not isinstance(dtype, str)
    assert dtype == name == str(dtype) == f"{dtype}" == json.loads(json.dumps(dtype.name))
    assert np.dtype(dtype) == np.dtype(getattr(ml_dtypes, name, name)) == dtype


def test_other_libraries_take_a_dtype():
    dtype = tblob.float32
    assert np.isdtype(dtype, "real floating") and not np.isdtype(dtype, "integral")
    assert np.issubdtype(dtype, np.floating) and np.finfo(dtype).bits == 32
    for array in (
        jnp.zeros(1, dtype),
        jnp.ones(1, int).astype(dtype),
        pd.Series([1], dtype=dtype),
        pd.Series([1]).astype(dtype),
        da.zeros(1, dtype=dtype).compute(),
        np.ones(1).astype(dtype),
    ):
        assert array.dtype == np.float32


def test_xarray_skips_nan_in_a_chunked_tensor():
    assert xr.DataArray(A([1, NAN])).chunk(1).sum().compute().item() == 1


def test_dask_passes_the_dtype():
    x = da.from_array(np.full(4, 30000, "f2"), 2)
    assert da.reduction(x, tblob.sum, tblob.sum, axis=0, dtype="float32").compute() == 120000


def test_each_argument_has_one_name_and_one_default():
    x = tblob.zeros(2)
    assert x.expand_dims().shape == tblob.expand_dims(x).shape == (1, 2)
    for call in (lambda: tblob.full(2, value=1), lambda: x.squeeze(axes=())):
        with pytest.raises(TypeError, match="keyword"):
            call()
