"""Reductions and scans. Each is a method of Tensor and of Variable too."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tblob import _tblob
from tblob._arguments import positions
from tblob._dtypes import to_dtype
from tblob._tblob import Variable
from tblob._typing import Axes, Axis, Operand, Output, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["all", "any", "argmax", "argmin", "count_nonzero", "max", "mean", "min", "prod", "std"]
__all__ += ["cumulative_prod", "cumulative_sum", "sum", "var"]

# The numbers of tb_reduction.
_SUM, _PROD, _MEAN, _VAR, _STD, _MIN, _MAX, _ARGMIN, _ARGMAX, _ANY, _ALL = range(11)
_COUNT_NONZERO, _CUMULATIVE_SUM, _CUMULATIVE_PROD = range(11, 14)


def _reduce(
    kind: int,
    x: object,
    axis: Any,
    options: tuple[object, bool, int],
    keepdims: bool = False,
    dtype: object = None,
    correction: float = 0,
    include_initial: bool = False,
) -> Array:
    if isinstance(axis, bool):
        raise TypeError("an axis is an integer or a name, not bool; keepdims goes by its name")
    array = _tblob.array(x)
    axes = None if axis is None else positions(array, axis)
    wanted = None if dtype is None else to_dtype(dtype)
    return _tblob.reduce(array, kind, axes, wanted, keepdims, correction, include_initial, *options)


def _correction(correction: float, ddof: float) -> float:
    if correction and ddof:
        raise ValueError("ddof is another name for correction: give only one")
    return correction or ddof


@traceable
def sum(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The sum over some axes, or over all. Integers and bool are added in 64 bits."""
    return _reduce(_SUM, x, axis, (out, saturate, threads), keepdims, dtype)


@traceable
def prod(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The product over some axes, or over all. Integers and bool are multiplied in 64 bits."""
    return _reduce(_PROD, x, axis, (out, saturate, threads), keepdims, dtype)


@traceable
def mean(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The mean over some axes, or over all. It is float64 for integers and bool."""
    return _reduce(_MEAN, x, axis, (out, saturate, threads), keepdims, dtype)


@traceable
def var(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    correction: float = 0,
    ddof: float = 0,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The variance over some axes, or over all. With correction=1, that of a sample."""
    correction = _correction(correction, ddof)
    return _reduce(_VAR, x, axis, (out, saturate, threads), keepdims, dtype, correction)


@traceable
def std(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    correction: float = 0,
    ddof: float = 0,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The standard deviation over some axes, or over all. With correction=1, that of a sample."""
    correction = _correction(correction, ddof)
    return _reduce(_STD, x, axis, (out, saturate, threads), keepdims, dtype, correction)


@traceable
def min(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The least element over some axes, or over all; NaN if there is one."""
    return _reduce(_MIN, x, axis, (out, saturate, threads), keepdims)


@traceable
def max(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The greatest element over some axes, or over all; NaN if there is one."""
    return _reduce(_MAX, x, axis, (out, saturate, threads), keepdims)


@traceable
def argmin(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The index of the first NaN, or else of the first least element."""
    return _reduce(_ARGMIN, x, axis, (out, saturate, threads), keepdims)


@traceable
def argmax(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The index of the first NaN, or else of the first greatest element."""
    return _reduce(_ARGMAX, x, axis, (out, saturate, threads), keepdims)


@traceable
def any(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """Whether any element is not 0, over some axes or over all."""
    return _reduce(_ANY, x, axis, (out, saturate, threads), keepdims)


@traceable
def all(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """Whether no element is 0, over some axes or over all."""
    return _reduce(_ALL, x, axis, (out, saturate, threads), keepdims)


@traceable
def count_nonzero(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """How many elements are not 0, over some axes or over all."""
    return _reduce(_COUNT_NONZERO, x, axis, (out, saturate, threads), keepdims)


@traceable
def cumulative_sum(
    x: Operand | Variable,
    /,
    axis: Axis | None = None,
    dtype: object = None,
    *,
    include_initial: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The running sum along one axis. With `include_initial`, it starts with 0."""
    options = (out, saturate, threads)
    return _reduce(_CUMULATIVE_SUM, x, axis, options, False, dtype, 0, include_initial)


@traceable
def cumulative_prod(
    x: Operand | Variable,
    /,
    axis: Axis | None = None,
    dtype: object = None,
    *,
    include_initial: bool = False,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The running product along one axis. With `include_initial`, it starts with 1."""
    options = (out, saturate, threads)
    return _reduce(_CUMULATIVE_PROD, x, axis, options, False, dtype, 0, include_initial)
