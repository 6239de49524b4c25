"""Reductions and scans. Each is a method of Tensor and of Variable too."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tblob import _tblob
from tblob._arguments import constant, positions
from tblob._dtypes import to_dtype
from tblob._expressions import call
from tblob._tblob import Variable
from tblob._typing import Axes, Axis, Operand, Output, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["all", "any", "argmax", "argmin", "count_nonzero", "max", "mean", "min", "prod", "std"]
__all__ += ["cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "sum", "var"]


def reduce(
    name: str,
    x: object,
    axis: Any,
    options: tuple[object, bool, int],
    keepdims: bool = False,
    dtype: object = None,
    correction: float = 0,
    include_initial: bool = False,
    where: object = None,
    initial: object = None,
) -> Array:
    if isinstance(axis, bool):
        raise TypeError("an axis is an integer or a name, not bool; keepdims goes by its name")
    array = _tblob.array(x)
    axes = None if axis is None else positions(array, axis)
    wanted = None if dtype is None else to_dtype(dtype)
    if where is not None or initial is not None:
        literals = {
            "axis": axes,
            "dtype": wanted and wanted.name,
            "keepdims": keepdims or None,
            "correction": float(correction) or None,
        }
        result: Array = call(name, array, {"where": where, "initial": initial}, literals, *options)
        return result
    kind = constant("REDUCE", name)
    return _tblob.reduce(array, kind, axes, wanted, keepdims, correction, include_initial, *options)


def one_correction(correction: float, ddof: float) -> float:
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
    where: Operand | Variable | None = None,
    initial: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The sum over some axes, or over all. Integers and bool are added in 64 bits."""
    return reduce(
        "sum", x, axis, (out, saturate, threads), keepdims, dtype, where=where, initial=initial
    )


@traceable
def prod(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    initial: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The product over some axes, or over all. Integers and bool are multiplied in 64 bits."""
    return reduce(
        "prod", x, axis, (out, saturate, threads), keepdims, dtype, where=where, initial=initial
    )


@traceable
def mean(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    dtype: object = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The mean over some axes, or over all. It is float64 for integers and bool."""
    return reduce("mean", x, axis, (out, saturate, threads), keepdims, dtype, where=where)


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
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The variance over some axes, or over all. With correction=1, that of a sample."""
    correction = one_correction(correction, ddof)
    return reduce(
        "var", x, axis, (out, saturate, threads), keepdims, dtype, correction, where=where
    )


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
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The standard deviation over some axes, or over all. With correction=1, that of a sample."""
    correction = one_correction(correction, ddof)
    return reduce(
        "std", x, axis, (out, saturate, threads), keepdims, dtype, correction, where=where
    )


@traceable
def min(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    initial: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The least element over some axes, or over all; NaN if there is one."""
    return reduce("min", x, axis, (out, saturate, threads), keepdims, where=where, initial=initial)


@traceable
def max(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    initial: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The greatest element over some axes, or over all; NaN if there is one."""
    return reduce("max", x, axis, (out, saturate, threads), keepdims, where=where, initial=initial)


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
    return reduce("argmin", x, axis, (out, saturate, threads), keepdims)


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
    return reduce("argmax", x, axis, (out, saturate, threads), keepdims)


@traceable
def any(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """Whether any element is not 0, over some axes or over all."""
    return reduce("any", x, axis, (out, saturate, threads), keepdims, where=where)


@traceable
def all(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """Whether no element is 0, over some axes or over all."""
    return reduce("all", x, axis, (out, saturate, threads), keepdims, where=where)


@traceable
def count_nonzero(
    x: Operand | Variable,
    /,
    axis: Axes | None = None,
    *,
    keepdims: bool = False,
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """How many elements are not 0, over some axes or over all."""
    return reduce("count_nonzero", x, axis, (out, saturate, threads), keepdims, where=where)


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
    return reduce("cumulative_sum", x, axis, options, False, dtype, 0, include_initial)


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
    return reduce("cumulative_prod", x, axis, options, False, dtype, 0, include_initial)


@traceable
def cumsum(
    x: Operand | Variable,
    /,
    axis: Axis | None = None,
    dtype: object = None,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The running sum along one axis, or of the flattened `x`."""
    array = _tblob.array(x).reshape(-1) if axis is None else x
    return reduce("cumulative_sum", array, axis, (out, saturate, threads), False, dtype)


@traceable
def cumprod(
    x: Operand | Variable,
    /,
    axis: Axis | None = None,
    dtype: object = None,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The running product along one axis, or of the flattened `x`."""
    array = _tblob.array(x).reshape(-1) if axis is None else x
    return reduce("cumulative_prod", array, axis, (out, saturate, threads), False, dtype)
