"""The elementwise functions that have parameters with defaults."""

from __future__ import annotations

import builtins
from typing import TYPE_CHECKING

from tblob import _tblob
from tblob._dtype_rules import iinfo
from tblob._tblob import Variable
from tblob._typing import Operand, Output, traceable

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["clip", "elu", "leaky_relu", "softplus"]

_CLIP, _MINIMUM, _MAXIMUM, _LEAKY_RELU, _ELU, _SOFTPLUS = map(
    _tblob.find_op, ("clip", "minimum", "maximum", "leaky_relu", "elu", "softplus")
)


@traceable
def clip(
    x: Operand | Variable,
    /,
    min: Operand | Variable | None = None,
    max: Operand | Variable | None = None,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """`x` raised to `min` and then lowered to `max`. Either may be None."""
    if min is not None and max is not None:
        return _tblob.apply(_CLIP, (x, min, max), out, saturate, threads)
    array = _tblob.array(x)
    bound: object = max if min is None else min
    # A bound that is looser than the dtype's own need not fit it.
    if isinstance(bound, int) and array.dtype.kind in "iu":
        ends = iinfo(array)
        bound = builtins.min(bound, ends.max) if min is None else builtins.max(bound, ends.min)
    inputs = (array, array if bound is None else bound)
    return _tblob.apply(_MINIMUM if min is None else _MAXIMUM, inputs, out, saturate, threads)


@traceable
def leaky_relu(
    x: Operand | Variable,
    /,
    slope: Operand | Variable = 0.01,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """`x` where it is positive, and `slope * x` elsewhere."""
    return _tblob.apply(_LEAKY_RELU, (x, slope), out, saturate, threads)


@traceable
def elu(
    x: Operand | Variable,
    /,
    alpha: Operand | Variable = 1.0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """`x` where it is positive, and `alpha * expm1(x)` elsewhere."""
    return _tblob.apply(_ELU, (x, alpha), out, saturate, threads)


@traceable
def softplus(
    x: Operand | Variable,
    /,
    beta: Operand | Variable = 1.0,
    threshold: Operand | Variable = 20.0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Array:
    """`log1p(exp(beta * x)) / beta`, or `x` where `beta * x` is above the threshold."""
    return _tblob.apply(_SOFTPLUS, (x, beta, threshold), out, saturate, threads)
