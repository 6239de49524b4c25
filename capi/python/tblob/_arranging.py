"""Padding, repeating, rolling and windows, with NumPy's ways of giving their arguments."""

from __future__ import annotations

from tblob import _tblob
from tblob._arguments import integers, position, positions
from tblob._indexing import as_integers
from tblob._tblob import Tensor
from tblob._typing import Axes, Axis, Operand, Output, Shape

__all__ = ["pad", "repeat", "roll", "sliding_window_view", "tile"]

_PAD_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def pad(
    x: Operand,
    pad_width: Operand,
    /,
    mode: str = "constant",
    *,
    constant_values: Operand | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Tensor:
    """`x` with borders. The widths, and the values of the constant mode, are one number, a pair
    for before and after, or a pair for each axis."""
    x, widths = _tblob.tensor(x), as_integers(pad_width)
    if mode not in _PAD_MODES:
        raise ValueError(f"the mode is {mode!r} and not one of {', '.join(_PAD_MODES)}")
    if widths.dtype.kind not in "iu":
        raise TypeError(f"pad widths must be integers, not {widths.dtype}")
    before, after = widths.broadcast_to((x.ndim, 2)).T.tolist()
    value: Tensor | None = None
    sides = None
    if constant_values is not None:
        dtype = x.dtype if out is None else _tblob.output(out).dtype
        value = _tblob.value_for(constant_values, dtype, saturate).astype(dtype, saturate=saturate)
        if value.ndim > 0:
            value, sides = _tblob.zeros((), dtype, "C"), value.broadcast_to((x.ndim, 2))
    result = _tblob.pad(x, before, after, _PAD_MODES.index(mode), value, out, saturate, threads)
    if sides is not None:
        ordered = result.permute(x.names) if x.names and result.names else result
        for axis, extent in enumerate(x.shape):
            others = (slice(None),) * axis
            ordered[(*others, slice(before[axis]))] = sides[axis, 0]
            ordered[(*others, slice(before[axis] + extent, None))] = sides[axis, 1]
    return result


def tile(x: Operand, repetitions: Shape, /, *, threads: int = 0) -> Tensor:
    """Copies of the whole of `x`, so many along each of the last axes."""
    return _tblob.tile(_tblob.tensor(x), integers(repetitions), threads)


def repeat(
    x: Operand, repeats: Operand, /, axis: Axis | None = None, *, threads: int = 0
) -> Tensor:
    """Each entry along an axis, or of the flattened `x`, so many times."""
    x = _tblob.tensor(x)
    if axis is None:
        x, axis = x.reshape(x.size), 0
    return _tblob.repeat(x, as_integers(repeats), position(x, axis), threads)


def roll(x: Operand, /, shift: Shape, axis: Axes | None = None, *, threads: int = 0) -> Tensor:
    """`x` with its elements moved on along some axes, or in row-major order, and wrapped around."""
    x, shifts = _tblob.tensor(x), integers(shift)
    if axis is None:
        return (
            roll(x.reshape(x.size), shifts, 0, threads=threads).reshape(x.shape).with_names(x.names)
        )
    axes = positions(x, axis)
    if len(shifts) == 1:
        shifts *= len(axes)
    elif len(axes) == 1:
        axes *= len(shifts)
    return _tblob.roll(x, axes, shifts, threads)


def sliding_window_view(x: Operand, window_shape: Shape, /, axis: Axes | None = None) -> Tensor:
    """A view of every window along some axes, or along all. New last axes run through a window."""
    x = _tblob.tensor(x)
    axes = range(x.ndim) if axis is None else positions(x, axis)
    return _tblob.sliding_windows(x, axes, integers(window_shape))
