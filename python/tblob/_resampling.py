"""Resizing along some axes."""

from __future__ import annotations

from typing import Any

from tblob import _tblob
from tblob._arguments import integers, one_of, positions
from tblob._expressions import Several, call
from tblob._tblob import Variable
from tblob._typing import Axes, Operand, Output, Shape, traceable

__all__ = ["resample"]


@traceable
def resample(
    x: Operand | Variable,
    /,
    size: Shape,
    axis: Axes,
    method: str = "linear",
    antialias: bool = True,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """`x` resized along some axes by "nearest", "linear" or "cubic" interpolation, as unrounded
    float32, or as float64 from float64. With `antialias` it is Pillow's filter, and "linear"
    without it is OpenCV's."""
    array = _tblob.array(x)
    literals = {
        "axis": positions(array, axis),
        "method": one_of("method", method, "nearest", "linear", "cubic"),
        "antialias": bool(antialias),
    }
    sizes = {"size": Several(integers(size))}
    return call("resample", array, sizes, literals, out, saturate, threads)
