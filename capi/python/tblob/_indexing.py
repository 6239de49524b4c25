"""Reading and writing through indices and masks, as functions and as NumPy's advanced indexing."""

from __future__ import annotations

import math
import operator
from typing import Any

from tblob import _tblob
from tblob._arguments import position
from tblob._lists import is_python
from tblob._names import aligned, names_of
from tblob._parametric import clip
from tblob._tblob import Tensor
from tblob._typing import Axis, Operand, Output

__all__ = ["nonzero", "put", "put_along_axis", "take", "take_along_axis"]

_ALONG_AXIS = 1
_MODES = {"raise": 0, "clip": 2, "wrap": 4}


def as_integers(value: Any) -> Tensor:
    """An empty list has no dtype of its own."""
    tensor = _tblob.tensor(value)
    return tensor.astype("int64") if is_python(value) and not tensor.size else tensor


def _flags(mode: str, is_along: bool) -> int:
    if mode not in _MODES:
        raise ValueError(f"the mode is {mode!r} and not 'raise', 'clip' or 'wrap'")
    return _MODES[mode] | (_ALONG_AXIS if is_along else 0)


def _take(x: Any, indices: Any, axis: Axis | None, flags: int, *options: Any) -> Tensor:
    table = _tblob.tensor(x)
    if axis is None:
        table, axis = table.reshape(table.size), 0
    return _tblob.take(table, as_integers(indices), position(table, axis), flags, *options)


def _put_merged(
    view: Tensor, axis: int, rank: int, indices: Tensor, values: Tensor, flags: int, *options: Any
) -> None:
    """Puts along `rank` axes from `axis` on, as if they were one."""
    shape, end = view.shape, axis + rank
    count = math.prod(shape[axis:end])
    try:
        merged = view.reshape((*shape[:axis], count, *shape[end:]), copy=False)
    except ValueError:
        pass
    else:
        return _tblob.put(merged, indices, values, axis, flags, *options)
    # Writing a whole copy back would undo what other threads write meanwhile. So each element goes
    # to its own place in the memory that the view spans. These two calls write nothing, and refuse
    # the indices and the views that a put would.
    _tblob.take(view[(0,) * view.ndim].broadcast_to(count), indices, 0, flags, None, False, 0)
    _tblob.put(view, indices.reshape(indices.size)[:0], view[(0,) * view.ndim], 0, 0, False, 0)
    if flags & _MODES["clip"]:
        merged_at = clip(indices.astype("int64", saturate=True), 0, count - 1)
    else:
        merged_at = (indices.astype(f"{indices.dtype.kind}8") % count).astype("int64")
    merged_at = merged_at.reshape((*indices.shape, *[1] * (view.ndim - end)))
    if indices.names and values.names:
        values = aligned(values, names_of(indices))
    reaches = [(extent - 1) * stride for extent, stride in zip(shape, view.strides, strict=True)]
    first = -sum(min(reach, 0) for reach in reaches)
    places = _tblob.tensor(first)
    for own in reversed(range(view.ndim)):
        if axis <= own < end:
            merged_at, at = divmod(merged_at, shape[own])
        else:
            later = view.ndim - 1 - own + (indices.ndim - rank if own < axis else 0)
            at = _tblob.arange_of_integers(0, shape[own], 1, "int64").reshape(-1, *[1] * later)
        places = places + at * view.strides[own]
    start, span = view.address - first * view.itemsize, (sum(map(abs, reaches)) + 1,)
    memory = _tblob.wrap_memory(view, start, 0, 0, span, (), view.dtype, False, False, False)
    _tblob.put(memory, places, values, 0, 0, *options)


def _put(
    x: Any, indices: Any, values: Any, axis: Axis | None, flags: int, saturate: bool, threads: int
) -> None:
    table = _tblob.output(x)
    operands = (as_integers(indices), _tblob.value_for(values, table.dtype, saturate))
    if axis is None:
        _put_merged(table, 0, table.ndim, *operands, flags, saturate, threads)
    else:
        _tblob.put(table, *operands, position(table, axis), flags, saturate, threads)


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
        if len(items) == 1 and tensor.names and names_of(items[0]) and items[0].dtype == "bool":
            tensor, items = self._at_its_axes(tensor, items[0])
        untouched = tensor.ndim - sum(map(self._axes_taken, items))
        basic: list[Any] = []
        self.arrays: list[Tensor] = []
        axes: list[int] = []
        # Integers count as arrays for where the result's axes go.
        places: list[int] = []
        axis = first = source = 0
        for place, item in enumerate(items):
            if isinstance(item, Tensor | int):
                first = first if places else axis
                places.append(place)
            if isinstance(item, Tensor):
                count = self._axes_taken(item)
                if item.dtype == "bool" and item.names and tensor.names:
                    item = self._lined_up(item, names_of(tensor)[source : source + count])
                # A mask with an extent of 0 fits any axis there.
                extents = item.shape if item.dtype == "bool" else (1,)
                basic += [slice(None if extent else 0) for extent in extents] or [None]
                self.arrays.append(item if item.ndim else item[None])
                axes += range(axis, axis + max(count, 1))
                axis += max(count, 1)
            else:
                basic.append(item)
                axis += untouched if item is ... else not isinstance(item, int)
            source += untouched if item is ... else self._axes_taken(item)
        view = tensor[tuple(basic)]
        self.axis = first if places[-1] - places[0] == len(places) - 1 else 0
        others = [other for other in range(view.ndim) if other not in axes]
        self.view = view.permute(others[: self.axis] + axes + others[self.axis :])
        self.extents = self.view.shape[self.axis : self.axis + len(axes)]

    @staticmethod
    def _at_its_axes(tensor: Tensor, mask: Tensor) -> tuple[Tensor, list[Any]]:
        """A view and a key, in which a lone named mask stands where the first of its axes is."""
        own = sorted(_tblob.find_axes(tensor, mask.names))
        others = [axis for axis in range(tensor.ndim) if axis not in own]
        view = tensor.permute(others[: own[0]] + own + others[own[0] :])
        return view, [*[slice(None)] * own[0], mask]

    @staticmethod
    def _lined_up(mask: Tensor, names: list[str]) -> Tensor:
        if set(names_of(mask)) != set(names):
            raise IndexError(f"a mask of the axes {mask.names} stands at {', '.join(names)}")
        return aligned(mask, names)

    @staticmethod
    def _read(item: Any) -> Any:
        if item is None or item is ... or isinstance(item, slice):
            return item
        if hasattr(item, "__len__") and not isinstance(item, str | bytes):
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

    def lined_up(self, values: Tensor, indices: Tensor) -> Tensor:
        """Named values in the order of the selected elements. The names that the view lacks are
        those of the arrays' axes."""
        names = names_of(self.view)
        if not values.names or not (names or indices.names):
            return values
        end = self.axis + len(self.extents)
        blank = [f"#{axis}" for axis in range(self.view.ndim + indices.ndim)]
        before, after = (names or blank)[: self.axis], (names or blank)[end : self.view.ndim]
        left = [name for name in names_of(values) if name not in before + after]
        middle = names_of(indices) or (blank[self.view.ndim :] + left)[-indices.ndim :]
        return aligned(values, before + middle + after)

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
                (indices,) = nonzero(array.reshape(array.size))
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
        table = table.reshape(chosen.merged_shape)
    return take(table, indices, chosen.axis)


def set_items(tensor: Tensor, key: Any, values: Tensor) -> None:
    chosen = _Selection(_tblob.output(tensor), key)
    indices = chosen.merged_indices()
    values = chosen.lined_up(values, indices)
    _put_merged(chosen.view, chosen.axis, len(chosen.extents), indices, values, 0, False, 0)
