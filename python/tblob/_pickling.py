"""A Tensor's pickle. It is stored data: docs/compatibility.md gives its format."""

from __future__ import annotations

import math
import pickle
from typing import Any, SupportsIndex

from tblob._dtypes import DType
from tblob._operands import bytes_of, over_bytes
from tblob._tblob import Tensor

_VERSION = 1


def reduce(self: Tensor, protocol: SupportsIndex, /) -> tuple[Any, ...]:
    """The elements are stored in the order of their memory, so a dense tensor is not copied."""
    strides = self.strides
    axes = tuple(sorted(range(self.ndim), key=lambda axis: -abs(strides[axis])))
    memory = self.permute(axes).ravel().view("uint8")
    is_shared = int(protocol) >= 5 and self.ndim > 0  # an element of another tensor is read-only
    data = pickle.PickleBuffer(memory) if is_shared else memory.tobytes()
    return _restore, (_VERSION, self.dtype.name, self.shape, axes, self.names, data, is_shared)


def _restore(version: int, *state: Any) -> Tensor:
    if version != _VERSION:
        raise pickle.UnpicklingError(
            f"this Tensor was pickled in format {version}, and this tblob reads only format "
            f"{_VERSION}: upgrade tblob"
        )
    dtype, shape, axes, names, data, is_shared = state
    memory = bytes_of(data)
    if memory.size != math.prod(shape) * DType(dtype).itemsize:
        raise pickle.UnpicklingError(
            f"{memory.size} bytes are not a tensor of {dtype} with shape {shape}"
        )
    stored = over_bytes(memory, 0, [shape[axis] for axis in axes], (), DType(dtype))
    tensor = stored.permute([axes.index(axis) for axis in range(len(axes))]).with_names(names)
    # Before protocol 5 the data come as bytes, which cannot be written.
    return tensor if is_shared else tensor.copy("K")


_restore.__module__ = "tblob"
