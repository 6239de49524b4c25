"""Operands other than Tensors, DLPack producers and Python's numbers, which the binding knows."""

from __future__ import annotations

import math
import numbers
import pickle
from collections.abc import Sequence
from typing import Any

from tblob import _tblob
from tblob._dtypes import DType, with_byte_order
from tblob._lists import from_lists, is_list, is_numpy_scalar
from tblob._tblob import Tensor


def convert(value: Any) -> Tensor | None:
    """The tensor that NumPy would see in a value; None if it would see only an object."""
    kind: Any = type(value)
    if is_list(kind):
        return from_lists(value)
    if isinstance(value, str | _tblob.Variable):
        return None
    if is_numpy_scalar(type(value)):
        is_plain = value.dtype.isbuiltin == 1 and value.dtype.kind in "biufc"
        return _tblob.from_buffer(value, False) if is_plain else _tblob.tensor(value.__array__())
    if isinstance(value, float | complex):
        return _tblob.tensor(float(value) if isinstance(value, float) else complex(value))
    if isinstance(value, numbers.Number):
        raise TypeError(f"no dtype holds a {type(value).__name__}: convert it with float() first")
    return _of_memory(value, may_copy=True)


def share(value: Any) -> Tensor:
    """A tensor over the value's own memory."""
    tensor = _tblob.from_dlpack(value, False, False)
    if tensor is None and not is_numpy_scalar(type(value)):
        tensor = _of_memory(value, may_copy=False)
    if tensor is None:
        raise TypeError(f"expected a tensor whose memory can be shared, not {type(value).__name__}")
    return tensor


def bytes_of(buffer: Any) -> Tensor:
    """The memory of a contiguous buffer, whatever its format."""
    return _tblob.from_buffer(pickle.PickleBuffer(buffer).raw(), False)


def over_bytes(
    memory: Tensor,
    offset: int,
    shape: Sequence[int],
    strides: Sequence[int],
    dtype: DType,
    is_big_endian: bool = False,
    may_copy: bool = True,
) -> Tensor:
    """The elements in those bytes, which must hold all of them. No strides mean row-major."""
    if memory.size == 0 and math.prod(shape) != 0:
        raise ValueError(f"an empty buffer does not hold a tensor of shape {tuple(shape)}")
    where, how = (memory.address, offset, memory.size), (memory.read_only, is_big_endian, may_copy)
    return _tblob.wrap_memory(memory, *where, shape, strides, dtype, *how)


def _of_memory(value: Any, may_copy: bool) -> Tensor | None:
    if hasattr(type(value), "__array_struct__"):
        # NumPy's interface does not name the dtypes of ml_dtypes.
        return _of_interface(value, value.__array_interface__, value.dtype, may_copy)
    try:
        memory = memoryview(value)
    except TypeError:
        if (interface := getattr(value, "__array_interface__", None)) is not None:
            return _of_interface(value, interface, interface["typestr"], may_copy)
        has_method = hasattr(type(value), "__array__")
        return _tblob.from_array_method(value, may_copy) if has_method else None
    return _tblob.from_buffer(memory, may_copy)


def _of_interface(owner: object, interface: dict[str, Any], kind: object, may_copy: bool) -> Tensor:
    if interface.get("mask") is not None:
        raise TypeError("a tensor has no mask: fill in the masked elements first")
    shape, strides, data = interface["shape"], interface.get("strides") or (), interface["data"]
    dtype, is_big_endian = with_byte_order(kind)
    if not isinstance(data, tuple):
        offset = interface.get("offset", 0)
        return over_bytes(bytes_of(data), offset, shape, strides, dtype, is_big_endian, may_copy)
    # The dictionary may hold the memory, and not its owner.
    return _tblob.wrap_memory(
        (owner, interface), data[0], 0, 0, shape, strides, dtype, data[1], is_big_endian, may_copy
    )
