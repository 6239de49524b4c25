"""Reading and writing through indices and masks, as functions and as NumPy's advanced indexing."""

from __future__ import annotations

import operator
from typing import Any

from tblob import _tblob
from tblob._arguments import constant, one_of, position
from tblob._expressions import has_variable, record
from tblob._lists import is_python
from tblob._names import aligned, names_of
from tblob._tblob import Tensor, Variable
from tblob._typing import Axis, Operand, Output, traceable

__all__ = ["nonzero", "put", "put_along_axis", "take", "take_along_axis"]

_ALONG_AXIS, _FLAT = constant("INDEX", "along_axis"), constant("INDEX", "flat")
_MODES = {"raise": 0} | {mode: constant("INDEX", mode) for mode in ("clip", "wrap")}
_COMBINERS = {how: constant("INDEX", how) for how in ("add", "multiply", "minimum", "maximum")}


def as_integers(value: Any) -> Any:
    """An empty list has no dtype of its own."""
    tensor = _tblob.array(value)
    return tensor.astype("int64") if is_python(value) and not tensor.size else tensor


def _flags(mode: str, is_along: bool, axis: Axis | None, combine: str | None = None) -> int:
    if mode not in _MODES:
        raise ValueError(f"the mode is {mode!r} and not 'raise', 'clip' or 'wrap'")
    combiner = 0 if combine is None else _COMBINERS[one_of("combine", combine, *_COMBINERS)]
    return _MODES[mode] | combiner | (_FLAT if axis is None else _ALONG_AXIS if is_along else 0)


def _take(x: Any, indices: Any, axis: Axis | None, mode: str, is_along: bool, *options: Any) -> Any:
    flags = _flags(mode, is_along, axis)
    if has_variable((x, indices)):
        place = None if axis is None else position(_tblob.array(x), axis)
        text = f"take{'_along_axis' * is_along}(x0, x1, axis={place}, mode={mode!r})"
        return record(text, (x, as_integers(indices)), *options)
    table = _tblob.tensor(x)
    place = 0 if axis is None else position(table, axis)
    return _tblob.take(table, as_integers(indices), place, flags, *options)


def _put(
    x: Any, indices: Any, values: Any, axis: Axis | None, flags: int, saturate: bool, threads: int
) -> None:
    if has_variable((x, indices, values)):
        raise TypeError("put() changes a tensor: on Variables, use evaluate('put(x, i, v)', ...)")
    table = _tblob.output(x)
    operands = (as_integers(indices), _tblob.value_for(values, table.dtype, saturate))
    _tblob.put(
        table, *operands, 0 if axis is None else position(table, axis), flags, saturate, threads
    )


@traceable
def take(
    x: Operand | Variable,
    indices: Operand | Variable,
    /,
    axis: Axis | None = None,
    *,
    mode: str = "raise",
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """The entries of `x` at `indices` along an axis, or of the flattened `x` without one."""
    return _take(x, indices, axis, mode, False, out, saturate, threads)


@traceable
def take_along_axis(
    x: Operand | Variable,
    indices: Operand | Variable,
    /,
    axis: Axis | None = -1,
    *,
    mode: str = "raise",
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """As `take`, with indices of their own for each line of `x` along the axis."""
    return _take(x, indices, axis, mode, True, out, saturate, threads)


def put(
    x: Output,
    indices: Operand,
    values: Operand,
    /,
    axis: Axis | None = None,
    *,
    mode: str = "raise",
    combine: str | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> None:
    """Writes `values` where `take` would read. Of several writes to one element, the last wins.
    With `combine` as "add", "multiply", "minimum" or "maximum", each goes into what is there."""
    _put(x, indices, values, axis, _flags(mode, False, axis, combine), saturate, threads)


def put_along_axis(
    x: Output,
    indices: Operand,
    values: Operand,
    /,
    axis: Axis | None = -1,
    *,
    mode: str = "raise",
    combine: str | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> None:
    """Writes `values` where `take_along_axis` would read."""
    _put(x, indices, values, axis, _flags(mode, True, axis, combine), saturate, threads)


def nonzero(x: Operand, /, *, threads: int = 0) -> tuple[Tensor, ...]:
    """For each axis, the indices of the elements that are not 0, in row-major order."""
    return tuple(_tblob.nonzero(_tblob.tensor(x), threads))


class _Selection:
    """A key with arrays, as a view whose axes from `axis` on those arrays index together."""

    def __init__(self, tensor: Tensor, key: Any) -> None:
        items = [self.read(item) for item in (key if isinstance(key, tuple) else (key,))]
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
        self.end = self.axis + len(axes)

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
    def read(item: Any) -> Any:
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

    def lined_up(self, values: Tensor) -> Tensor:
        """Named values in the order of the selected elements. The names that the view lacks are
        those of the arrays' axes."""
        names = names_of(self.view)
        widest = max(self.arrays, key=lambda array: 1 if array.dtype == "bool" else array.ndim)
        rank, own = (1, []) if widest.dtype == "bool" else (widest.ndim, names_of(widest))
        if not values.names or not (names or own):
            return values
        blank = [f"#{axis}" for axis in range(self.view.ndim + rank)]
        before, after = (names or blank)[: self.axis], (names or blank)[self.end : self.view.ndim]
        left = [name for name in names_of(values) if name not in before + after]
        return aligned(values, before + (own or (blank[self.view.ndim :] + left)[-rank:]) + after)


def _record_items(x: Tensor | Variable, key: tuple[Any, ...]) -> Any:
    operands, items = [x], []
    for item in key:
        if isinstance(item, slice):
            bounds = (item.start, item.stop, item.step)
            items.append(":".join("" if n is None else str(operator.index(n)) for n in bounds))
        elif isinstance(
            read := item if isinstance(item, Variable) else _Selection.read(item), Tensor | Variable
        ):
            if read.dtype == "bool":
                raise TypeError(
                    "a Graph takes no mask, since shapes would depend on it: use where()"
                )
            items.append(f"x{len(operands)}")
            operands.append(read)
        else:
            items.append("..." if read is ... else str(read))
    return record(f"x0[{', '.join(items)}]", operands)


def get_items(x: Any, key: Any) -> Any:
    items = key if isinstance(key, tuple) else (key,)
    if has_variable((x, *items)):
        return _record_items(x, items)
    chosen = _Selection(x, key)
    return _tblob.take_at(chosen.view, chosen.arrays, chosen.axis)


def set_items(tensor: Tensor, key: Any, values: Tensor) -> None:
    chosen = _Selection(_tblob.output(tensor), key)
    _tblob.put_at(chosen.view, chosen.arrays, chosen.lined_up(values), chosen.axis)
