"""DLPack's C exchange table: the one that Tensor offers, and PyTorch's."""

import ctypes
from ctypes import CFUNCTYPE, POINTER, PYFUNCTYPE, byref, c_char_p, c_int, c_void_p, py_object

import pytest
import tblob
import torch
import tvm_ffi


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint8 * 4),
        ("shape", POINTER(ctypes.c_int64)),
        ("strides", POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


SetError = CFUNCTYPE(None, c_void_p, c_char_p, c_char_p)


class Table(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("previous", c_void_p),
        ("allocate", CFUNCTYPE(c_int, POINTER(DLTensor), POINTER(c_void_p), c_void_p, SetError)),
        ("give", PYFUNCTYPE(c_int, py_object, POINTER(c_void_p))),
        ("take", PYFUNCTYPE(c_int, c_void_p, POINTER(py_object))),
        ("lend", PYFUNCTYPE(c_int, py_object, POINTER(DLTensor))),
        ("stream", PYFUNCTYPE(c_int, c_int, c_int, POINTER(c_void_p))),
    )


def table_of(kind):
    pointer = PYFUNCTYPE(c_void_p, py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
    return Table.from_address(pointer(kind.__dlpack_c_exchange_api__, b"dlpack_exchange_api"))


OURS, THEIRS = table_of(tblob.Tensor), table_of(torch.Tensor)


def take(table, managed):
    made = py_object()
    assert table.take(managed, byref(made)) == 0
    return made.value


def test_a_tensor_goes_through_both_tables_and_back():
    tensor, managed = tblob.arange(6.0).reshape(2, 3).T, c_void_p()
    assert OURS.version[0] == 1 and OURS.give(tensor, byref(managed)) == 0
    there = take(THEIRS, managed)
    assert THEIRS.give(there, byref(managed)) == 0
    back = take(OURS, managed)
    assert (there.data_ptr(), back.address, back.strides) == (*[tensor.address] * 2, (1, 3))
    with pytest.raises(TypeError, match="only a tblob"):
        OURS.give(there, byref(managed))


def test_lending_and_allocating():
    tensor, lent, managed = tblob.zeros((2, 3), "int16")[:, 1:], DLTensor(), c_void_p()
    assert OURS.lend(tensor, byref(lent)) == 0
    assert (lent.data + lent.byte_offset, lent.strides[:2]) == (tensor.address, [3, 1])
    with pytest.raises(BufferError, match="read-only"):
        OURS.lend(tblob.asarray(b"a"), byref(DLTensor()))
    errors = []
    report = SetError(lambda _context, kind, _message: errors.append(kind))
    assert OURS.allocate(byref(lent), byref(managed), None, report) == 0
    made = take(OURS, managed)
    assert (made.shape, made.dtype, made.contiguous) == ((2, 2), "int16", True)
    lent.device[0] = 2
    assert (OURS.allocate(byref(lent), byref(managed), None, report), errors) == (
        -1,
        [b"ValueError"],
    )
    assert OURS.stream(1, 0, byref(managed)) == 0 and managed.value is None


def test_neither_side_calls_python(monkeypatch):
    for kind in (tblob.Tensor, torch.Tensor):
        monkeypatch.setattr(kind, "__dlpack__", None)
    source, seen = torch.arange(3.0), []
    assert tblob.add(source, source, out=source).address == source.data_ptr()
    tvm_ffi.convert(seen.append)(tblob.asarray(source))
    assert (source.tolist(), seen[0].data_ptr()) == ([0, 2, 4], source.data_ptr())


def test_what_pytorch_refuses_stays_refused():
    for tensor in (torch.ones(2, requires_grad=True), torch.nn.Parameter(torch.ones(2))):
        with pytest.raises((BufferError, RuntimeError), match="detach"):
            tblob.negative(tensor)
    with pytest.raises((BufferError, RuntimeError)):
        tblob.negative(torch.ones(2).to_sparse())
