"""Everyday functions of NumPy that are a few elementwise operations, fused."""

from __future__ import annotations

import operator
from typing import Any

from tblob import _tblob
from tblob._expressions import call
from tblob._tblob import Variable
from tblob._typing import Operand, Output, traceable

__all__ = ["fmod", "isclose", "nan_to_num", "round"]

_ROUND = _tblob.find_op("round")


@traceable
def round(
    x: Operand | Variable,
    /,
    decimals: int = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """Rounds to so many decimal places, which may be negative, and ties to the even digit."""
    if (places := operator.index(decimals)) == 0:
        return _tblob.apply(_ROUND, (x,), out, saturate, threads)
    return call("round", x, {"decimals": places}, {}, out, saturate, threads)


@traceable
def fmod(
    x1: Operand | Variable,
    x2: Operand | Variable,
    /,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """The remainder with the sign of `x1`, as in C."""
    return call("fmod", x1, {"x2": x2}, {}, out, saturate, threads)


@traceable
def nan_to_num(
    x: Operand | Variable,
    /,
    *,
    nan: Operand | Variable = 0.0,
    posinf: Operand | Variable | None = None,
    neginf: Operand | Variable | None = None,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """`x` with numbers for NaN and the infinities: by default 0 and the ends of the dtype."""
    numbers = {"nan": nan, "posinf": posinf, "neginf": neginf}
    return call("nan_to_num", x, numbers, {}, out, saturate, threads)


@traceable
def isclose(
    a: Operand | Variable,
    b: Operand | Variable,
    /,
    rtol: Operand | Variable = 1e-5,
    atol: Operand | Variable = 1e-8,
    equal_nan: bool = False,
    *,
    out: Output | None = None,
    threads: int = 0,
) -> Any:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    operands = {"b": b, "rtol": rtol, "atol": atol}
    return call("isclose", a, operands, {"equal_nan": bool(equal_nan)}, out, False, threads)
