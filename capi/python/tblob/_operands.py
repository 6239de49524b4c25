"""Operands other than Tensors, DLPack producers and Python's numbers, which the binding knows."""

import array
import numbers
from collections.abc import Sequence
from typing import Any

from tblob import _tblob
from tblob._tblob import Tensor


def convert(value: Any) -> Tensor | None:
    """The tensor that NumPy would see in a value. None leaves an operator to the value's own."""
    if isinstance(value, str | bytes):
        return None
    if hasattr(value, "__array_struct__") and hasattr(value, "dtype"):
        return _of_numpy(value.__array__())
    if isinstance(value, numbers.Number):
        raise TypeError(f"no dtype holds a {type(value).__name__}: convert it with float() first")
    if (memory := _memory_of(value)) is not None:
        return _tblob._from_buffer(memory)
    if hasattr(value, "__array_ufunc__") or hasattr(value, "__array_priority__"):
        return None
    if hasattr(value, "__array__"):
        return _of_numpy(value.__array__())
    return _of_sequence(value) if isinstance(value, Sequence) else None


def share(value: Any) -> Tensor:
    """A tensor over the value's own memory."""
    if hasattr(value, "__array_struct__") and hasattr(value, "__dlpack__"):
        return _of_numpy(value, may_copy=False)
    if hasattr(value, "__array_struct__") or (memory := _memory_of(value)) is None:
        raise TypeError(f"expected a tensor whose memory can be shared, not {type(value).__name__}")
    return _tblob._from_buffer(memory)


def check_range(values: Tensor, dtype: str) -> None:
    """Python's integers in a list are refused where they do not fit, as they are alone."""
    if "int" in values.dtype and values.size:
        for end in (values.min(), values.max()):
            _tblob.full((), end.item(), dtype)


def _memory_of(value: Any) -> memoryview | None:
    try:
        return memoryview(value)
    except TypeError:
        return None


def _of_numpy(values: Any, may_copy: bool = True) -> Tensor:
    """Through unsigned integers of the same size, for the sake of ml_dtypes' arrays."""
    is_aligned = all(stride % max(values.itemsize, 1) == 0 for stride in values.strides)
    if may_copy and not (values.dtype.isnative and is_aligned):
        values = values.astype(values.dtype.newbyteorder("="))
    dtype = _tblob._dtype_name(values.dtype)
    if "complex" not in dtype:
        values = values.view(f"u{values.itemsize}")
    return _tblob.from_dlpack(values, copy=False).view(dtype)


def _of_sequence(items: Sequence[Any]) -> Tensor:
    kinds = set(map(type, items))
    if kinds <= {float}:
        return _tblob._from_buffer(array.array("d", items))
    if kinds == {int} and max(items) < 2**63:
        return _tblob._from_buffer(array.array("q", items))
    if any(isinstance(item, Tensor) and item.names for item in items):
        raise TypeError("a list of tensors would lose their axis names: use stack() or concat()")
    if any(isinstance(item, int) and not -(2**63) <= item < 2**64 for item in items):
        raise OverflowError("an integer in a list does not fit 64 bits")
    return _tblob.stack(items)
