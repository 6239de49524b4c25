"""Padding, repeating, rolling and windows, with NumPy's ways of giving their arguments."""

from __future__ import annotations

from typing import Any

from tblob import _tblob
from tblob._arguments import constant, integers, one_of, position, positions
from tblob._expressions import record
from tblob._indexing import as_integers
from tblob._tblob import Tensor, Variable
from tblob._typing import Axes, Axis, Operand, Output, Shape, traceable

__all__ = ["pad", "repeat", "roll", "sliding_window_view", "tile"]

_PAD_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def _record_pad(
    x: Any, widths: list[tuple[int, int]], mode: str, values: Operand | None, *options: object
) -> Any:
    if values is None:
        return record(f"pad(x0, {widths}, {mode!r})", [x], *options)
    value = _tblob.value_for(values, x.dtype, False).astype(x.dtype)
    if value.ndim == 0:
        return record(f"pad(x0, {widths}, {mode!r}, x1)", [x, value], *options)
    sides = value.broadcast_to((x.ndim, 2))
    for axis, (before, after) in enumerate(widths):
        for side, pair in enumerate([(before, 0), (0, after)]):
            own = [pair if other == axis else (0, 0) for other in range(x.ndim)]
            x = _record_pad(x, own, mode, sides[axis, side], *options)
    return x


@traceable
def pad(
    x: Operand | Variable,
    pad_width: Operand,
    /,
    mode: str = "constant",
    *,
    constant_values: Operand | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """`x` with borders. The widths, and the values of the constant mode, are one number, a pair
    for before and after, or a pair for each axis."""
    x, widths = _tblob.array(x), as_integers(pad_width)
    one_of("mode", mode, *_PAD_MODES)
    if widths.dtype.kind not in "iu":
        raise TypeError(f"pad widths must be integers, not {widths.dtype}")
    before, after = widths.broadcast_to((x.ndim, 2)).T.tolist()
    if isinstance(x, Variable):
        pairs = list(zip(before, after, strict=True))
        return _record_pad(x, pairs, mode, constant_values, out, saturate, threads)
    value: Tensor | None = None
    sides = None
    if constant_values is not None:
        dtype = x.dtype if out is None else _tblob.output(out).dtype
        value = _tblob.value_for(constant_values, dtype, saturate).astype(dtype, saturate=saturate)
        if value.ndim > 0:
            value, sides = _tblob.zeros((), dtype, "C"), value.broadcast_to((x.ndim, 2))
    result = _tblob.pad(x, before, after, constant("PAD", mode), value, out, saturate, threads)
    if sides is not None:
        ordered = result.permute(x.names) if x.names and result.names else result
        for axis, extent in enumerate(x.shape):
            others = (slice(None),) * axis
            ordered[(*others, slice(before[axis]))] = sides[axis, 0]
            ordered[(*others, slice(before[axis] + extent, None))] = sides[axis, 1]
    return result


@traceable
def tile(x: Operand | Variable, repetitions: Shape, /, *, threads: int = 0) -> Any:
    """Copies of the whole of `x`, so many along each of the last axes."""
    if isinstance(x, Variable):
        return record(f"tile(x0, {list(integers(repetitions))})", [x], threads)
    return _tblob.tile(_tblob.tensor(x), integers(repetitions), threads)


@traceable
def repeat(
    x: Operand | Variable, repeats: Operand, /, axis: Axis | None = None, *, threads: int = 0
) -> Any:
    """Each entry along an axis, or of the flattened `x`, so many times."""
    x = _tblob.array(x)
    if axis is None:
        x, axis = x.reshape(x.size), 0
    if isinstance(x, Variable):
        places = _tblob.arange_of_integers(0, x.shape[position(x, axis)], 1, "int64")
        if (counts := as_integers(repeats)).size != 1:
            return record(
                f"take(x0, x1, axis={position(x, axis)})", [x, repeat(places, counts)], threads
            )
        return record(f"repeat(x0, {counts.item()}, {position(x, axis)})", [x], threads)
    return _tblob.repeat(x, as_integers(repeats), position(x, axis), threads)


@traceable
def roll(
    x: Operand | Variable, /, shift: Shape, axis: Axes | None = None, *, threads: int = 0
) -> Any:
    """`x` with its elements moved on along some axes, or in row-major order, and wrapped around."""
    x, shifts = _tblob.array(x), integers(shift)
    if isinstance(x, Variable):
        places = None if axis is None else list(positions(x, axis))
        return record(f"roll(x0, {list(shifts)}, {places})", [x], threads)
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


@traceable
def sliding_window_view(
    x: Operand | Variable, window_shape: Shape, /, axis: Axes | None = None
) -> Any:
    """A view of every window along some axes, or along all. New last axes run through a window."""
    x = _tblob.array(x)
    axes = range(x.ndim) if axis is None else positions(x, axis)
    if isinstance(x, Variable):
        return record(f"sliding_window_view(x0, {list(integers(window_shape))}, {list(axes)})", [x])
    return _tblob.sliding_windows(x, axes, integers(window_shape))
