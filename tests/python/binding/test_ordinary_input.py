"""Input as users have it, and the other libraries' ways of taking a Tensor."""

import collections
import ctypes

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import tblob
import xarray as xr
import zarr

A = tblob.asarray
VALUES = np.arange(6.0).reshape(2, 3)


@pytest.mark.parametrize(
    "column",
    [
        pd.DataFrame({"a": [2, 0], "b": "x"}).a,
        pd.Index([2, 0]),
        pd.Series([2, 0], dtype="Int64"),
        xr.DataArray([2, 0]),
        pl.Series([2, 0]),
        da.from_array(np.array([2, 0]), 1),
        collections.deque([2, 0]),
        range(2, -1, -2),
    ],
    ids=lambda column: type(column).__name__,
)
def test_whatever_asarray_takes_is_an_operand(column):
    assert (
        tblob.evaluate("a * 2", a=column).tolist() == tblob.add(column, column).tolist() == [4, 0]
    )
    assert tblob.sum(column) == 2 and tblob.concat([column, [1]]).tolist() == [2, 0, 1]
    x = A([5, 6, 7])
    assert x[column].tolist() == [7, 5]
    x[column] = column
    assert x.tolist() == [0, 6, 2]


class Tagged(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        return ufunc.__name__

    def __array_function__(self, function, types, args, kwargs):
        return function.__name__


def test_other_libraries_keep_their_operators():
    t = A(VALUES)
    for other in (da.from_array(VALUES), xr.DataArray(VALUES), pd.DataFrame(VALUES)):
        for result in (t - 2 * other, other - 2 * t):
            assert type(result) is type(other)
            np.testing.assert_array_equal(result, -VALUES)
    tagged = VALUES.view(Tagged)
    assert (t + tagged, np.add(t, tagged), np.stack([t, tagged])) == ("add", "add", "stack")
    assert isinstance(np.concatenate([t, da.from_array(VALUES)]), da.Array)


@pytest.mark.parametrize(
    "text",
    """np.result_type(t); np.result_type(t.dtype, "f4"); np.can_cast(t, "f4"); np.copyto(t, 1)
    np.put(t, [1], 9); np.putmask(t, t > 2, 0); np.cumsum(t + 1, 1, out=t) is t; np.shape(t)
    np.fill_diagonal(t, 7); np.add.at(t, 0, 1); np.ones(2, like=t); np.asarray([1], like=t)
    np.block([[t], [t]]); np.concatenate(deque([t, t])); np.modf(t / 2, out=(t, None))[0] is t
    np.linalg.norm(t); np.shares_memory(t, t.T)""".replace("\n    ", "; ").split("; "),
)
def test_numpys_functions_give_numpys_results(text):
    ours, theirs = VALUES.copy(), VALUES.copy()
    got, expected = (
        eval(text, {"np": np, "t": t, "deque": collections.deque}) for t in (A(ours), theirs)
    )
    assert type(got) is type(expected)
    np.testing.assert_array_equal(got, expected)
    np.testing.assert_array_equal(ours, theirs)


def test_zarr_stores_a_tensor():
    for chunks in ((2, 3), (1, 2)):
        for tensor in (A(VALUES), A(VALUES.astype("f4", order="F"))):
            stored = zarr.zeros((2, 3), chunks=chunks, dtype="f8")
            stored[:] = tensor
            np.testing.assert_array_equal(stored[:], VALUES)


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint64", "float32", "float64", "bfloat16"])
def test_arrow_and_polars_take_a_column(dtype):
    whole = (tblob.arange(22) % 3).astype(dtype)
    for tensor in (whole, whole[::-2], whole[:0], whole.reshape(11, 2).T):
        column = pa.array(tensor)
        column.validate(full=True)
        assert column.to_pylist() == pl.Series(tensor).to_list() == tensor.tolist()
    shares = pa.array(whole).buffers()[1].address == whole.address
    assert shares == (dtype not in ("bool", "bfloat16"))
    assert pl.DataFrame({"a": whole}).height == pa.table({"a": whole}).num_rows == 22


class OnDevice:
    def __dlpack__(self, **keywords):
        self.asked = keywords
        if keywords.get("dl_device") != (1, 0):
            raise BufferError("this is on a GPU")
        return A(VALUES).__dlpack__(**keywords)


def test_the_producer_moves_a_tensor_to_the_cpu():
    producer = OnDevice()
    tensor = tblob.from_dlpack(producer, device="cpu", copy=True)
    assert producer.asked["copy"] is True and tensor.tolist() == VALUES.tolist()
    assert not tensor.read_only and tensor.address != VALUES.ctypes.data
    assert A(producer, device="cpu").tolist() == VALUES.tolist()


@pytest.mark.parametrize("dtype", [">f4", ">i2", ">u8", ">c16", "<c8", ">f2", "<i4"])
def test_buffers_of_any_byte_order_and_strides(dtype):
    records = np.zeros((2, 3), [("pad", "u1"), ("value", dtype)])
    records["value"] = VALUES
    for array in (
        VALUES.astype(dtype),
        records["value"][:, ::-1],
        records["value"][:0],
        records["value"][1, 1, ...],
    ):
        for source in (array, memoryview(array)):
            assert (A(source) + 0).tolist() == array.tolist()
    data = VALUES.astype(dtype).tobytes()
    for spelling in (dtype, np.dtype(dtype)):
        tensor = tblob.frombuffer(bytearray(b"x" + data), spelling, offset=1)
        assert (tensor.tolist(), tensor.read_only) == (list(range(6)), dtype[0] == ">")


class Buffer(ctypes.Structure):
    _fields_ = (
        *[(name, ctypes.c_void_p) for name in ("buf", "obj")],
        *[(name, ctypes.c_ssize_t) for name in ("len", "itemsize")],
        *[(name, ctypes.c_int) for name in ("readonly", "ndim")],
        ("format", ctypes.c_char_p),
        *[(name, ctypes.c_void_p) for name in ("shape", "strides", "suboffsets", "internal")],
    )


@pytest.mark.parametrize(("letters", "dtype"), [(b"F", "c8"), (b"<D", "c16"), (b"!F", ">c8")])
def test_the_buffer_formats_of_complex_numbers(letters, dtype):
    """ctypes has these from Python 3.14 on."""
    values = np.array([1 + 2j, 3], dtype)
    buffer = Buffer(values.ctypes.data, None, values.nbytes, values.itemsize, 1, 1, letters)
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p)(
        ("PyMemoryView_FromBuffer", ctypes.pythonapi)
    )
    assert A(make(ctypes.addressof(buffer))).tolist() == [1 + 2j, 3]
