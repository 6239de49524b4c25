"""The ways in and out that are not DLPack: lists, buffers and NumPy's array interface."""

import array
import gc
import mmap
import types
import weakref

import ml_dtypes
import numpy as np
import pytest
import tblob


def assert_same(tensor, expected):
    np.testing.assert_array_equal(np.asarray(tensor), expected, strict=True)


@pytest.mark.parametrize(
    "value",
    [
        7,
        2**63,
        [[1.5, 2], (3, True)],
        [1, 2**63],
        [True, 2**63],
        [-1, 2**63],
        [range(3), range(1, 4)],
        [[[]], [[]]],
        [np.float32(1), 2],
        [np.int8([1, 2]), [3, 4]],
        [tblob.ones(2, "uint8"), np.float16([3, 4])],
        np.float16(3),
        array.array("h", [1, 2]),
    ],
    ids=repr,
)
@pytest.mark.parametrize("dtype", [None, "float32", "complex64", "bool"])
def test_lists_and_numbers(value, dtype):
    assert_same(tblob.asarray(value, dtype), np.asarray(value, dtype))


def test_a_number_made_a_tensor_is_not_weak():
    assert (tblob.asarray(1.0) + tblob.zeros(1, "float16")).dtype == "float64"


def test_bad_lists_are_refused():
    endless = []
    endless += [endless, endless]
    for error, message, value, dtype in [
        (ValueError, "lengths from 1 to 2", [[1], [2, 3]], None),
        (ValueError, "shape|rank", [1, [2]], None),
        (ValueError, "nested", endless, None),
        (TypeError, "not str", [1, "2"], None),
        (TypeError, "not NoneType", [None], "float32"),
        (TypeError, "real part", [1j], "float32"),
        (OverflowError, "0 to 255", [1, 256], "uint8"),
        (OverflowError, "does not fit", [2**64], None),
        (ValueError, "NaN", [float("nan")], "int32"),
    ]:
        with pytest.raises(error, match=message):
            tblob.asarray(value, dtype)


def test_asarray_copies_only_where_it_must():
    values = np.arange(6.0).reshape(2, 3).T
    for source in (values, memoryview(values), tblob.asarray(values), described(values)):
        for copy in (None, False, True):
            shares = tblob.asarray(source, copy=copy).address == values.ctypes.data
            assert shares == (not copy)
    for source, dtype in [([1], None), (1, None), (values, "int8"), (values.astype(">f8"), None)]:
        with pytest.raises(ValueError, match="copy=None"):
            tblob.asarray(source, dtype, copy=False)
    assert tblob.asarray(b"\1\2").tolist() == [1, 2]


def test_frombuffer(tmp_path):
    data = bytes(range(64))
    for dtype, count, offset in [("<u2", -1, 0), ("f4", 3, 5), ("i8", -1, 64), ("u1", 0, 1)]:
        tensor = tblob.frombuffer(data, dtype, count, offset)
        assert_same(tensor, np.frombuffer(data, dtype, count, offset))
        assert tensor.read_only
    for count, offset in [(17, 0), (-1, 1), (0, 65), (1, -1), (2**70, 0)]:
        with pytest.raises(ValueError, match="frombuffer"):
            tblob.frombuffer(data, "f4", count, offset)
    with pytest.raises(BufferError, match="contiguous"):
        tblob.frombuffer(memoryview(data)[::2], "u1")
    assert tblob.frombuffer(b"").shape == (0,)

    (tmp_path / "data").write_bytes(data)
    with open(tmp_path / "data", "r+b") as file:
        mapped = mmap.mmap(file.fileno(), 0)
    tensor = tblob.frombuffer(mapped, "bfloat16", offset=60)
    tensor[:] = 1
    with pytest.raises(BufferError):
        mapped.close()
    del tensor
    mapped.close()
    assert (tmp_path / "data").read_bytes() == data[:60] + b"\x80\x3f" * 2


def described(values, **changes):
    return types.SimpleNamespace(
        __array_interface__=values.__array_interface__ | changes, own=values
    )


@pytest.mark.parametrize("dtype", ["?", "u1", "<i2", ">u2", "f2", ">f8", "c8", ">c16"])
def test_the_array_interface_both_ways(dtype):
    values = np.arange(12).astype(dtype).reshape(3, 4)[::-1, ::2]
    tensor = tblob.asarray(described(values))
    native = values.astype(values.dtype.newbyteorder("="))
    assert_same(tensor, native)
    assert_same(described(tensor), native)
    assert (np.asarray(described(tensor)).ctypes.data == values.ctypes.data) == (dtype[0] != ">")


def test_the_array_interface_keeps_its_owner_and_its_bounds():
    values = np.arange(4.0)
    alive, tensor = weakref.ref(values), tblob.asarray(described(values))[1:]
    tblob.add(1, 1, out=described(values))
    assert tensor.tolist() == [2, 2, 2]
    assert tblob.asarray(described(values, data=bytes(40), offset=8)).read_only
    for changes in [{"data": bytes(31)}, {"data": b""}, {"data": bytes(32), "strides": (-8,)}]:
        with pytest.raises(ValueError, match="buffer"):
            tblob.asarray(described(values, **changes))
    with pytest.raises(TypeError, match="mask"):
        tblob.asarray(described(values, mask=values))
    del values
    gc.collect()
    assert alive() is not None
    del tensor
    assert alive() is None
    assert not hasattr(tblob.zeros(1, "bfloat16"), "__array_interface__")


@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_the_arrays_of_ml_dtypes(name):
    values = np.arange(6).astype(getattr(ml_dtypes, name))[::-2]
    for tensor in (tblob.asarray(values, copy=False), tblob.from_dlpack(values)):
        assert (tensor.dtype, tensor.address) == (values.dtype, values.ctypes.data)
        assert tensor.tobytes() == values.tobytes()
    ours, theirs = tblob.finfo(name), ml_dtypes.finfo(values.dtype)
    for field in ("bits", "eps", "max", "min", "smallest_normal"):
        assert getattr(ours, field) == float(getattr(theirs, field))


def test_tobytes():
    values = np.arange(24, dtype="i2").reshape(2, 3, 4)
    for view in (values, values.T, values[::-1, :, 1], values[:0], values[0, 0, ...][2, ...]):
        for order in "CF":
            assert tblob.asarray(view).tobytes(order) == view.tobytes(order)
