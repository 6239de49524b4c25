"""Reductions that skip NaN."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tblob._reductions import one_correction, reduce
from tblob._tblob import Variable
from tblob._typing import Axes, Operand, Output, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["nanmax", "nanmean", "nanmin", "nanstd", "nansum", "nanvar"]


@traceable
def nansum(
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
    """As `sum`, of the elements that are not NaN."""
    return reduce(
        "nansum", x, axis, (out, saturate, threads), keepdims, dtype, where=where, initial=initial
    )


@traceable
def nanmean(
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
    """As `mean`, of the elements that are not NaN. It is NaN if there are none."""
    return reduce("nanmean", x, axis, (out, saturate, threads), keepdims, dtype, where=where)


@traceable
def nanvar(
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
    """As `var`, of the elements that are not NaN."""
    correction = one_correction(correction, ddof)
    return reduce(
        "nanvar", x, axis, (out, saturate, threads), keepdims, dtype, correction, where=where
    )


@traceable
def nanstd(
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
    """As `std`, of the elements that are not NaN."""
    correction = one_correction(correction, ddof)
    return reduce(
        "nanstd", x, axis, (out, saturate, threads), keepdims, dtype, correction, where=where
    )


@traceable
def nanmin(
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
    """The least element that is not NaN; NaN if there is none."""
    return reduce(
        "nanmin", x, axis, (out, saturate, threads), keepdims, where=where, initial=initial
    )


@traceable
def nanmax(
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
    """The greatest element that is not NaN; NaN if there is none."""
    return reduce(
        "nanmax", x, axis, (out, saturate, threads), keepdims, where=where, initial=initial
    )
