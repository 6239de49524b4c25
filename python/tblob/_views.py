"""The functions that change a shape or an order of axes, and give views."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from tblob import _tblob
from tblob._arguments import integers, is_one, position, positions, resolved
from tblob._tblob import Variable
from tblob._typing import Axes, Axis, Operand, Shape, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["broadcast_arrays", "broadcast_shapes", "broadcast_to", "expand_dims", "flip", "unstack"]
__all__ += [
    "diagonal",
    "matrix_transpose",
    "moveaxis",
    "permute_dims",
    "reshape",
    "split",
    "squeeze",
]


@traceable
def reshape(
    x: Operand | Variable, /, shape: Shape, *, order: str = "C", copy: bool | None = None
) -> Array:
    """The elements of `x` under another shape, in which one extent may be -1. It is a view where
    the strides allow, unless `copy` is True; with copy=False, it is a view or a ValueError."""
    return _tblob.reshape(_tblob.array(x), integers(shape), order, copy)


@traceable
def permute_dims(x: Operand | Variable, /, axes: Axes) -> Array:
    """A view whose axes are those of `x` in this order, by position or by name."""
    array = _tblob.array(x)
    return _tblob.permute(array, positions(array, axes))


@traceable
def matrix_transpose(x: Operand | Variable, /) -> Array:
    """A view with the last two axes swapped."""
    array = _tblob.array(x)
    if array.ndim < 2:
        raise ValueError(f"a matrix has two axes or more, and the shape is {array.shape}")
    return _tblob.permute(array, (*range(array.ndim - 2), -1, -2))


@traceable
def moveaxis(x: Operand | Variable, source: Axes, destination: Axes, /) -> Array:
    """A view with some axes at new positions, and the others in their old order."""
    array = _tblob.array(x)
    moved, places = (resolved(positions(array, axes), array.ndim) for axes in (source, destination))
    if len(moved) != len(places):
        raise ValueError(f"moveaxis() has {len(moved)} sources for {len(places)} destinations")
    order = [axis for axis in range(array.ndim) if axis not in moved]
    for place, axis in sorted(zip(places, moved, strict=True)):
        order.insert(place, axis)
    return _tblob.permute(array, order)


@traceable
def flip(x: Operand | Variable, /, axis: Axes | None = None) -> Array:
    """A view that is reversed along some axes, or along all."""
    array = _tblob.array(x)
    rank = array.ndim
    for one in range(rank) if axis is None else resolved(positions(array, axis), rank):
        array = _tblob.flip(array, one)
    return array


@traceable
def squeeze(x: Operand | Variable, /, axis: Axes | None = None) -> Array:
    """A view without these axes, whose extents are 1, or without all such axes."""
    array = _tblob.array(x)
    if axis is None:
        axis = [one for one, extent in enumerate(array.shape) if extent == 1]
    return _tblob.squeeze(array, positions(array, axis))


@traceable
def expand_dims(
    x: Operand | Variable, /, axis: SupportsIndex | Sequence[SupportsIndex] = 0
) -> Array:
    """A view with new axes of extent 1, at these positions of the result."""
    array, added = _tblob.array(x), integers(axis)
    for place in sorted(resolved(added, array.ndim + len(added))):
        array = _tblob.expand_dims(array, place)
    return array


@traceable
def broadcast_to(x: Operand | Variable, /, shape: Shape) -> Array:
    """A view that repeats `x` along new first axes, and along those of extent 1."""
    return _tblob.broadcast_to(_tblob.array(x), integers(shape))


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape to which all of these broadcast."""
    return functools.reduce(_tblob.broadcast_shapes, map(integers, shapes), ())


def broadcast_arrays(*arrays: Operand | Variable) -> tuple[Any, ...]:
    """A view of each array with the shape to which all broadcast."""
    given = [_tblob.array(array) for array in arrays]
    if len({array.names for array in given if array.ndim > 0}) > 1:
        raise ValueError("broadcast_arrays() goes by position: give all the same names, or none")
    shape = broadcast_shapes(*(array.shape for array in given))
    return tuple(_tblob.broadcast_to(array, shape) for array in given)


def unstack(x: Operand | Variable, /, *, axis: Axis = 0) -> tuple[Any, ...]:
    """A view of each entry along an axis."""
    array = _tblob.array(x)
    entries = moveaxis(array, position(array, axis), 0)
    return tuple(entries[index, ...] for index in range(len(entries)))


def split(x: Operand | Variable, indices_or_sections: Shape, /, axis: Axis = 0) -> list[Any]:
    """Views of so many equal parts along an axis, or of the parts between these indices."""
    array, given = _tblob.array(x), integers(indices_or_sections)
    (along,) = resolved([position(array, axis)], array.ndim)
    extent, ends = array.shape[along], [0, *given, None]
    if is_one(indices_or_sections):
        if given[0] < 1 or extent % given[0]:
            raise ValueError(f"extent {extent} does not split into {given[0]} equal parts")
        ends = [part * extent // given[0] for part in range(given[0] + 1)]
    others = (slice(None),) * along
    return [array[(*others, slice(*pair))] for pair in itertools.pairwise(ends)]


@traceable
def diagonal(x: Operand | Variable, /, offset: int = 0, axis1: Axis = 0, axis2: Axis = 1) -> Any:
    """A view of the elements whose index on `axis2` is that on `axis1` plus `offset`, along a new
    last axis."""
    array, offset = _tblob.array(x), operator.index(offset)
    first, second = resolved([position(array, axis1), position(array, axis2)], array.ndim)
    return _tblob.diagonal(array, offset, first, second)
