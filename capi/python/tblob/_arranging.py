"""Padding, repeating, rolling and windows, with NumPy's ways of giving their arguments."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tblob import _tblob
from tblob._indexing import as_integers, flattened, position
from tblob._tblob import Tensor

if TYPE_CHECKING:
    from tblob._tblob import _Operand

    _Axes = int | str | Sequence[int | str] | None

_PAD_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def _integers(value: Any) -> list[int]:
    try:
        return [operator.index(value)]
    except TypeError:
        return [operator.index(item) for item in value]


def _positions(x: Tensor, axes: Any) -> list[int]:
    many = isinstance(axes, Sequence) and not isinstance(axes, str)
    return [position(x, axis) for axis in (axes if many else [axes])]


def pad(
    x: _Operand,
    pad_width: _Operand,
    /,
    mode: str = "constant",
    *,
    constant_values: _Operand | None = None,
    out: _Operand | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor:
    """`x` with borders. The widths, and the values of the constant mode, are one number, a pair
    for before and after, or a pair for each axis."""
    x, widths = _tblob._operand(x), as_integers(pad_width)
    if mode not in _PAD_MODES:
        raise ValueError(f"the mode is {mode!r} and not one of {', '.join(_PAD_MODES)}")
    if "int" not in widths.dtype:
        raise TypeError(f"pad widths must be integers, not {widths.dtype}")
    before, after = widths.broadcast_to((x.ndim, 2)).T.tolist()
    value = None if constant_values is None else _tblob._operand(constant_values)
    sides = None
    if value is not None and value.ndim > 0:
        dtype = x.dtype if out is None else _tblob._operand(out).dtype
        sides = value.broadcast_to((x.ndim, 2)).astype(dtype, saturate=saturate)
        value = _tblob.zeros((), dtype)
    result: Tensor = _tblob._pad(
        x, before, after, _PAD_MODES.index(mode), value, out, saturate, threads
    )
    if sides is not None:
        ordered = result.permute(x.names) if x.names and result.names else result
        for axis, extent in enumerate(x.shape):
            others = (slice(None),) * axis
            ordered[(*others, slice(before[axis]))] = sides[axis, 0]
            ordered[(*others, slice(before[axis] + extent, None))] = sides[axis, 1]
    return result


def tile(x: _Operand, repetitions: int | Sequence[int], /, *, threads: int = 0) -> Tensor:
    """Copies of the whole of `x`, so many along each of the last axes."""
    return _tblob._tile(_tblob._operand(x), _integers(repetitions), threads)


def repeat(
    x: _Operand, repeats: _Operand, /, axis: int | str | None = None, *, threads: int = 0
) -> Tensor:
    """Each entry along an axis, or of the flattened `x`, so many times."""
    x = _tblob._operand(x)
    if axis is None:
        x, axis = flattened(x), 0
    return _tblob._repeat(x, as_integers(repeats), position(x, axis), threads)


def roll(
    x: _Operand, /, shift: int | Sequence[int], axis: _Axes = None, *, threads: int = 0
) -> Tensor:
    """`x` with its elements moved on along some axes, or in row-major order, and wrapped around."""
    x, shifts = _tblob._operand(x), _integers(shift)
    if axis is None:
        return roll(flattened(x), shifts, 0, threads=threads).reshape(x.shape).with_names(x.names)
    axes = _positions(x, axis)
    if len(shifts) == 1:
        shifts *= len(axes)
    elif len(axes) == 1:
        axes *= len(shifts)
    return _tblob._roll(x, axes, shifts, threads)


def sliding_window_view(
    x: _Operand, window_shape: int | Sequence[int], /, axis: _Axes = None
) -> Tensor:
    """A view of every window along some axes, or along all. New last axes run through a window."""
    x = _tblob._operand(x)
    axes = list(range(x.ndim)) if axis is None else _positions(x, axis)
    return _tblob._sliding_windows(x, axes, _integers(window_shape))
