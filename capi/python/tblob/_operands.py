"""Operands other than Tensors, DLPack producers and Python's numbers, which the binding knows."""

from __future__ import annotations

import math
import numbers
import pickle
from collections.abc import Sequence
from typing import Any

from tblob import _tblob
from tblob._dtypes import DType
from tblob._lists import from_lists
from tblob._tblob import Tensor


def convert(value: Any) -> Tensor | None:
    """The tensor that NumPy would see in a value. None leaves an operator to the value's own."""
    if isinstance(value, list | tuple):
        return from_lists(list(value))
    if isinstance(value, str | bytes | _tblob.Variable):
        return None
    if hasattr(value, "__array_struct__") and hasattr(value, "dtype"):
        is_plain_scalar = value.ndim == 0 and value.dtype.isbuiltin == 1
        if is_plain_scalar and value.dtype.kind in "biufc":
            return _tblob.from_buffer(value)
        return of_numpy(value.__array__())
    if isinstance(value, float | complex):
        return _tblob.tensor(float(value) if isinstance(value, float) else complex(value))
    if isinstance(value, numbers.Number):
        raise TypeError(f"no dtype holds a {type(value).__name__}: convert it with float() first")
    if (tensor := _of_memory(value, may_copy=True)) is not None:
        return tensor
    if hasattr(value, "__array_ufunc__") or hasattr(value, "__array_priority__"):
        return None
    if hasattr(value, "__array__"):
        return of_numpy(value.__array__())
    return from_lists(list(value)) if isinstance(value, Sequence) else None


def share(value: Any) -> Tensor:
    """A tensor over the value's own memory."""
    is_numpy = hasattr(value, "__array_struct__")
    if hasattr(value, "__dlpack__"):
        return of_numpy(value, may_copy=False) if is_numpy else _tblob.from_dlpack(value, False)
    if is_numpy or (tensor := _of_memory(value, may_copy=False)) is None:
        raise TypeError(f"expected a tensor whose memory can be shared, not {type(value).__name__}")
    return tensor


def of_numpy(values: Any, may_copy: bool = True) -> Tensor:
    """Through unsigned integers of the same size, for the sake of ml_dtypes' arrays."""
    is_aligned = all(stride % max(values.itemsize, 1) == 0 for stride in values.strides)
    if not (values.dtype.isnative and is_aligned):
        if not may_copy:
            raise BufferError("an array with swapped bytes or with packed fields needs a copy")
        values = values.astype(values.dtype.newbyteorder("="))
    dtype = DType(values.dtype)
    if dtype.kind != "c":
        values = values.view(f"u{values.itemsize}")
    return _tblob.from_dlpack(values, False).view(dtype)


def bytes_of(buffer: Any) -> Tensor:
    """The memory of a contiguous buffer, whatever its format."""
    return _tblob.from_buffer(pickle.PickleBuffer(buffer).raw())


def over_bytes(
    memory: Tensor, offset: int, shape: Sequence[int], strides: Sequence[int], dtype: str
) -> Tensor:
    """A view of those bytes, which must hold all of it. No strides mean row-major."""
    if memory.size == 0 and math.prod(shape) != 0:
        raise ValueError(f"an empty buffer does not hold a tensor of shape {tuple(shape)}")
    where = (memory.address, offset, memory.size)
    return _tblob.wrap_memory(memory, *where, shape, strides, dtype, memory.read_only)


def _of_memory(value: Any, may_copy: bool) -> Tensor | None:
    try:
        memory = memoryview(value)
    except TypeError:
        interface = getattr(value, "__array_interface__", None)
        return None if interface is None else _of_interface(value, interface, may_copy)
    return _tblob.from_buffer(memory)


def _of_interface(owner: object, interface: dict[str, Any], may_copy: bool) -> Tensor:
    if interface.get("mask") is not None:
        raise TypeError("a tensor has no mask: fill in the masked elements first")
    shape, strides, data = interface["shape"], interface.get("strides") or (), interface["data"]
    dtype = DType(interface["typestr"].lstrip("<>|="))
    if isinstance(data, tuple):
        # The dictionary may hold the memory, and not its owner.
        tensor = _tblob.wrap_memory(
            (owner, interface), data[0], 0, 0, shape, strides, dtype, data[1]
        )
    else:
        tensor = over_bytes(bytes_of(data), interface.get("offset", 0), shape, strides, dtype)
    if interface["typestr"][0] != ">" or dtype.itemsize == 1:
        return tensor
    if not may_copy:
        raise BufferError("an array with swapped bytes needs a copy")
    width = dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize
    numbers = tensor.ravel().view("uint8").reshape(tensor.nbytes // width, width)
    return numbers.flip(1).ravel().view(dtype).reshape(tensor.shape)
