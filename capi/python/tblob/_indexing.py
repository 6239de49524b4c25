"""Reading and writing through indices and masks, as functions and as NumPy's advanced indexing."""

from __future__ import annotations

import math
import operator
from typing import Any

from tblob import _tblob
from tblob._arguments import position
from tblob._tblob import Tensor
from tblob._typing import Axis, Operand, Output

__all__ = ["nonzero", "put", "put_along_axis", "take", "take_along_axis"]

_ALONG_AXIS = 1
_MODES = {"raise": 0, "clip": 2, "wrap": 4}


def flattened(x: Tensor) -> Tensor:
    return x.reshape(-1, copy=None)


def as_integers(value: Any) -> Tensor:
    """An empty list has no dtype of its own."""
    tensor = _tblob.tensor(value)
    return tensor.astype("int64") if isinstance(value, list | tuple) and not tensor.size else tensor


def _flags(mode: str, is_along: bool) -> int:
    if mode not in _MODES:
        raise ValueError(f"the mode is {mode!r} and not 'raise', 'clip' or 'wrap'")
    return _MODES[mode] | (_ALONG_AXIS if is_along else 0)


def _take(x: Any, indices: Any, axis: Axis | None, flags: int, *options: Any) -> Tensor:
    table = _tblob.tensor(x)
    if axis is None:
        table, axis = flattened(table), 0
    return _tblob.take(table, as_integers(indices), position(table, axis), flags, *options)


def _put_merged(
    view: Tensor, shape: Any, indices: Tensor, values: Tensor, axis: int, *how: Any
) -> None:
    """Puts into the view under another shape, and through a copy if its strides allow no other."""
    merged = view.reshape(shape, copy=None)
    _tblob.put(merged, indices, values, axis, *how)
    if merged.address != view.address:
        _tblob.copy(view, merged.reshape(view.shape), False, 0)


def _put(x: Any, indices: Any, values: Any, axis: Axis | None, *how: Any) -> None:
    table, operands = _tblob.output(x), (as_integers(indices), _tblob.tensor(values))
    if axis is None:
        _put_merged(table, -1, *operands, 0, *how)
    else:
        _tblob.put(table, *operands, position(table, axis), *how)


def take(
    x: Operand,
    indices: Operand,
    /,
    axis: Axis | None = None,
    *,
    mode: str = "raise",
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor:
    """The entries of `x` at `indices` along an axis, or of the flattened `x` without one."""
    return _take(x, indices, axis, _flags(mode, False), out, saturate, threads)


def take_along_axis(
    x: Operand,
    indices: Operand,
    /,
    axis: Axis | None = -1,
    *,
    mode: str = "raise",
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor:
    """As `take`, with indices of their own for each line of `x` along the axis."""
    return _take(x, indices, axis, _flags(mode, True), out, saturate, threads)


def put(
    x: Output,
    indices: Operand,
    values: Operand,
    /,
    axis: Axis | None = None,
    *,
    mode: str = "raise",
    saturate: bool = False,
    threads: int = 0,
) -> None:
    """Writes `values` where `take` would read. Of several writes to one element, the last wins."""
    _put(x, indices, values, axis, _flags(mode, False), saturate, threads)


def put_along_axis(
    x: Output,
    indices: Operand,
    values: Operand,
    /,
    axis: Axis | None = -1,
    *,
    mode: str = "raise",
    saturate: bool = False,
    threads: int = 0,
) -> None:
    """Writes `values` where `take_along_axis` would read."""
    _put(x, indices, values, axis, _flags(mode, True), saturate, threads)


def nonzero(x: Operand, /, *, threads: int = 0) -> tuple[Tensor, ...]:
    """For each axis, the indices of the elements that are not 0, in row-major order."""
    return tuple(_tblob.nonzero(_tblob.tensor(x), threads))


class _Selection:
    """A key with arrays, as a view whose axes from `axis` on those arrays index together."""

    def __init__(self, tensor: Tensor, key: Any) -> None:
        items = [self._read(item) for item in (key if isinstance(key, tuple) else (key,))]
        untouched = tensor.ndim - sum(map(self._axes_taken, items))
        basic: list[Any] = []
        self.arrays: list[Tensor] = []
        axes: list[int] = []
        # Integers count as arrays for where the result's axes go.
        places: list[int] = []
        axis = first = 0
        for place, item in enumerate(items):
            if isinstance(item, Tensor | int):
                first = first if places else axis
                places.append(place)
            if isinstance(item, Tensor):
                count = self._axes_taken(item)
                # A mask with an extent of 0 fits any axis there.
                extents = item.shape if item.dtype == "bool" else (1,)
                basic += [slice(None if extent else 0) for extent in extents] or [None]
                self.arrays.append(item if item.ndim else item[None])
                axes += range(axis, axis + max(count, 1))
                axis += max(count, 1)
            else:
                basic.append(item)
                axis += untouched if item is ... else not isinstance(item, int)
        view = tensor[tuple(basic)]
        self.axis = first if places[-1] - places[0] == len(places) - 1 else 0
        others = [other for other in range(view.ndim) if other not in axes]
        self.view = view.permute(others[: self.axis] + axes + others[self.axis :])
        self.extents = self.view.shape[self.axis : self.axis + len(axes)]

    @staticmethod
    def _read(item: Any) -> Any:
        if item is None or item is ... or isinstance(item, slice):
            return item
        if isinstance(item, list) or hasattr(item, "__dlpack__"):
            array = as_integers(item)
            if array.ndim > 0 or array.dtype == "bool":
                return array
        if isinstance(item, bool):
            raise TypeError("an index is an integer, a slice, an array, None or ..., not bool")
        return operator.index(item)

    @staticmethod
    def _axes_taken(item: Any) -> int:
        if isinstance(item, Tensor):
            return item.ndim if item.dtype == "bool" else 1
        return 0 if item is None or item is ... else 1

    @property
    def is_one_mask(self) -> bool:
        return len(self.arrays) == 1 and self.arrays[0].dtype == "bool"

    @property
    def merged_shape(self) -> tuple[int, ...]:
        shape, end = self.view.shape, self.axis + len(self.extents)
        return (*shape[: self.axis], math.prod(self.extents), *shape[end:])

    def merged_indices(self) -> Tensor:
        """Into the one axis that the arrays' axes are in `merged_shape`."""
        if len(self.extents) == 1 and not self.is_one_mask:
            return self.arrays[0]
        merged, axis = _tblob.tensor(0), 0
        for array in self.arrays:
            extents = self.extents[axis : axis + self._axes_taken(array)]
            if array.dtype != "bool":
                # This checks the indices, and counts negative ones from the end.
                indices = take(_tblob.arange_of_integers(0, extents[0], 1, "int64"), array)
            elif array.shape == extents:
                (indices,) = nonzero(flattened(array))
            else:
                raise IndexError(f"a mask of shape {array.shape} does not fit extents {extents}")
            try:
                merged = merged * math.prod(extents) + indices if axis else indices
            except ValueError as error:
                raise IndexError(f"the arrays of an index do not broadcast: {error}") from None
            axis += len(extents)
        return merged


def get_items(tensor: Tensor, key: Any) -> Tensor:
    chosen = _Selection(tensor, key)
    if chosen.is_one_mask:
        return _tblob.compress(chosen.view, chosen.arrays[0], chosen.axis, 0)
    indices, table = chosen.merged_indices(), chosen.view
    if len(chosen.extents) > 1:
        table = table.reshape(chosen.merged_shape, copy=None)
    return take(table, indices, chosen.axis)


def set_items(tensor: Tensor, key: Any, values: Tensor) -> None:
    chosen = _Selection(_tblob.output(tensor), key)
    indices, how = chosen.merged_indices(), (chosen.axis, 0, False, 0)
    if len(chosen.extents) > 1:
        _put_merged(chosen.view, chosen.merged_shape, indices, values, *how)
    else:
        _tblob.put(chosen.view, indices, values, *how)
