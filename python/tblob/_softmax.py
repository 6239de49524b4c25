"""softmax and its relatives. Narrow floats compute in float32, and are rounded once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tblob import _tblob
from tblob._reductions import reduce
from tblob._tblob import Variable
from tblob._typing import Axes, Operand, Output, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["log_softmax", "logsumexp", "softmax"]


def _or_all(x: object, axis: Axes | None) -> Axes:
    return range(_tblob.array(x).ndim) if axis is None else axis


@traceable
def softmax(
    x: Operand | Variable,
    /,
    axis: Axes | None = -1,
    *,
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """`exp(x) / sum(exp(x))` over some axes, without overflow. It is 0 where `where` is not."""
    return reduce("softmax", x, _or_all(x, axis), (out, saturate, threads), where=where)


@traceable
def log_softmax(
    x: Operand | Variable,
    /,
    axis: Axes | None = -1,
    *,
    where: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """The logarithm of `softmax`, which stays accurate where that is tiny."""
    return reduce("log_softmax", x, _or_all(x, axis), (out, saturate, threads), where=where)


@traceable
def logsumexp(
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
    """`log(sum(exp(x)))` over some axes, or over all, without overflow."""
    return reduce("logsumexp", x, axis, (out, saturate, threads), keepdims, where=where)
