"""Tensors from other objects, and copies and casts of tensors."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

from tblob import _operands, _tblob
from tblob._arguments import check_device
from tblob._dtypes import DType, to_dtype, with_byte_order
from tblob._lists import from_lists, is_python
from tblob._tblob import Tensor, Variable
from tblob._typing import Buffer, Operand, Output, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["asarray", "astype", "copy", "from_dlpack", "frombuffer"]


def _shared(value: Any) -> Tensor:
    return value if isinstance(value, Tensor) else _operands.share(value)


def _from_producer(x: Any, device: object, copy: bool | None) -> Tensor | None:
    """Only the producer can move a tensor to the CPU."""
    if isinstance(x, Tensor):
        return x.copy("K") if copy else x
    return _tblob.from_dlpack(x, copy, device is not None and str(device) == "cpu")


def from_dlpack(x: Operand, *, device: object = None, copy: bool | None = None) -> Tensor:
    """A Tensor that shares the memory of any DLPack producer. With copy=True it is a copy, and
    with copy=False the producer may not make one. With device="cpu", it is asked to move it."""
    tensor = _from_producer(x, device, copy)
    if tensor is None:
        tensor = _tblob.tensor(x) if copy is None or copy else _shared(x)
        tensor = tensor.copy("K") if copy else tensor
    if device is not None and str(device) != tensor.device:
        raise BufferError(f"tblob cannot move a tensor from {tensor.device} to {device}")
    return tensor


def _imported(value: Any, dtype: DType | None, device: object, may_copy: bool) -> Tensor:
    if not may_copy:
        try:
            return _shared(value)
        except (TypeError, BufferError) as error:
            raise ValueError(f"asarray(): {error}; pass copy=None to allow a copy") from None
    if is_python(value):
        return from_lists(value, dtype)
    moved = None if device is None else _from_producer(value, device, None)
    return _tblob.tensor(value) if moved is None else moved


@traceable
def asarray(
    obj: Operand | Variable,
    /,
    dtype: object = None,
    *,
    device: object = None,
    copy: bool | None = None,
) -> Array:
    """A Tensor from a number, nested lists, a buffer or any library's array.

    It shares the memory where the dtype allows. With copy=True it never does, and with copy=False
    a ValueError is raised where it cannot. Where only the source needs a copy, as a big-endian
    array does, the result is read-only unless copy=True.
    """
    wanted = None if dtype is None else to_dtype(dtype)
    if isinstance(obj, Variable):
        return obj.astype(obj.dtype if wanted is None else wanted, copy=bool(copy))
    may_copy = copy is None or copy
    tensor = obj if isinstance(obj, Tensor) else _imported(obj, wanted, device, may_copy)
    check_device(device, tensor.device)
    if wanted is None or wanted == tensor.dtype:
        return tensor.copy("K") if copy and not is_python(obj) else tensor
    if not may_copy:
        raise ValueError(f"asarray(): a cast from {tensor.dtype} to {wanted} needs copy=None")
    return tensor.astype(wanted, order="K")


def frombuffer(
    buffer: Buffer, dtype: object = "float64", count: int = -1, offset: int = 0
) -> Tensor:
    """A view of `count` elements, or of all, that start `offset` bytes into a contiguous buffer,
    such as bytes or an mmap. It is read-only if the buffer is. A big-endian dtype, such as ">i2",
    gives a read-only copy."""
    memory, (wanted, is_big_endian) = _operands.bytes_of(buffer), with_byte_order(dtype)
    count, offset = operator.index(count), operator.index(offset)
    if not 0 <= offset <= memory.size:
        raise ValueError(f"frombuffer(): offset {offset} is outside the {memory.size} bytes")
    room, rest = divmod(memory.size - offset, wanted.itemsize)
    if count > room or (count < 0 and rest):
        raise ValueError(
            f"frombuffer(): the {memory.size - offset} bytes from the offset on hold {room} "
            f"elements of {wanted}, and {rest} bytes more: give a count of at most that"
        )
    shape = (room if count < 0 else count,)
    return _operands.over_bytes(memory, offset, shape, (), wanted, is_big_endian)


@traceable
def astype(
    x: Operand | Variable,
    /,
    dtype: object,
    *,
    copy: bool = True,
    device: object = None,
    order: str = "C",
    saturate: bool = False,
) -> Array:
    """A copy of `x` in another dtype. With copy=False, `x` itself if it has that dtype.

    `order` is "C", "F", NumPy's "A", or "K" for that of `x`. `saturate` clamps what does not fit.
    """
    wanted = to_dtype(dtype)
    array = x if isinstance(x, Tensor | Variable) else _tblob.value_for(x, wanted, saturate)
    if device is not None:
        check_device(device, array.device)
    if not copy and wanted == array.dtype:
        return array
    if wanted.kind == "b" and array.dtype.kind == "c":
        array = array != 0
    if not isinstance(array, Variable):
        return _tblob.like_number(_tblob.convert(array, wanted, order, saturate), x)
    if saturate:
        raise TypeError("a cast of a Variable takes no saturate: give that to the Graph")
    return _tblob.cast(array, wanted)


def copy(dst: Output, src: Operand, *, saturate: bool = False, threads: int = 0) -> None:
    """Copies `src` into `dst`, broadcasting and casting it."""
    output = _tblob.output(dst)
    _tblob.copy(output, _tblob.value_for(src, output.dtype, saturate), saturate, threads)
