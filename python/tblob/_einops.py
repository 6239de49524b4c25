"""Lets einops' own functions take tensors and variables, whichever package is imported first.

einops knows a library by a subclass of its AbstractBackend. tblob never imports einops for that:
it adds the class if einops is there already, and else when the program imports it.
"""

from __future__ import annotations

import functools
import importlib
import sys
from typing import Any

from tblob import _joining, _views
from tblob._array import Array
from tblob._tblob import Tensor, Variable


class _Backend:
    framework_name = "tblob"

    def is_appropriate_type(self, tensor: object) -> bool:
        return isinstance(tensor, Tensor | Variable)

    def is_float_type(self, x: Array) -> bool:
        return x.dtype.kind in "fc"

    def reshape(self, x: Array, shape: Any) -> Array:
        return x.reshape(shape)

    def add_axis(self, x: Array, new_position: int) -> Array:
        return x.with_names("").expand_dims(new_position)

    def add_axes(self, x: Any, n_axes: int, pos2len: dict[int, int]) -> Any:
        x = _views.expand_dims(x.with_names(""), list(pos2len))
        return x.broadcast_to([pos2len.get(axis, x.shape[axis]) for axis in range(n_axes)])

    def stack_on_zeroth_dimension(self, tensors: list[Tensor]) -> Tensor:
        return _joining.stack(tensors)

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return _joining.concat(tensors, axis)


# The cache keeps the class alive, to which its base has only a weak reference.
@functools.cache
def _add_backend() -> type:
    base = importlib.import_module("einops._backends").AbstractBackend
    return type("TblobBackend", (_Backend, base), {})


class _ImportWatcher:
    """A finder that finds nothing."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "einops.einops":
            _add_backend()


if "einops._backends" in sys.modules:
    _add_backend()
else:
    sys.meta_path.insert(0, _ImportWatcher)
