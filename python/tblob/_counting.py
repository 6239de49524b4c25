"""bincount and histogram. On tensors they first find what NumPy takes from the data."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

from tblob import _tblob
from tblob._expressions import Several, call, evaluate, has_variable
from tblob._indexing import as_integers
from tblob._tblob import Tensor, Variable
from tblob._typing import Operand, Output

__all__ = ["bincount", "histogram"]

_BYTE_VALUES = 256


def _count_all(x: Tensor, weights: object, least: int, threads: int) -> Any:
    """With as many bins as the greatest element needs."""

    def count(length: int) -> Any:
        return call("bincount", x, {"weights": weights, "minlength": length}, {}, threads=threads)

    if x.size == 0 or x.dtype.kind not in "biu" or least < 0:
        return count(least)
    if least == 0 and x.dtype == "uint8" and weights is None:
        counts = count(_BYTE_VALUES)
        return counts[: _BYTE_VALUES - int((counts[::-1] > 0).argmax())]
    if least > 0:
        try:
            return count(least)
        except IndexError:
            pass  # it is longer, or has a negative bin
    lowest, highest = map(int, evaluate("min(x), max(x)", x=x, threads=threads))
    if lowest < 0:
        raise ValueError(f"bincount(): bin {lowest} is negative")
    try:
        return count(max(least, highest + 1))
    except (MemoryError, OverflowError) as error:
        raise MemoryError(f"bincount(): no memory holds the bins up to bin {highest}") from error


def bincount(
    x: Operand | Variable,
    /,
    weights: Operand | Variable | None = None,
    minlength: int = 0,
    *,
    out: Output | None = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """How often each of 0, 1, 2 and so on is in `x`, or the float64 sum of its weights. For a
    Variable, `minlength` is the length, and with `out`, the length is that of `out`."""
    x, least = as_integers(x), operator.index(minlength)
    if out is None and not has_variable((x, weights)):
        return _count_all(_tblob.tensor(x), weights, least, threads)
    length = least if out is None else max(least, _tblob.output(out).size)
    return call(
        "bincount", x, {"weights": weights, "minlength": length}, {}, out, saturate, threads
    )


def _range_of(x: Tensor, threads: int) -> Several:
    if x.size == 0:
        return Several((0, 1))
    ends = evaluate("min(x), max(x)", x=x, threads=threads)
    if not all(map(math.isfinite, ends)):
        raise ValueError(f"histogram(): the range from {ends[0]} to {ends[1]} is not finite")
    return Several(ends)


def histogram(
    x: Operand | Variable,
    /,
    bins: Operand | Variable = 10,
    range: Sequence[Operand | Variable] | None = None,
    weights: Operand | Variable | None = None,
    *,
    density: bool = False,
    threads: int = 0,
) -> Any:
    """The counts of the elements in some bins, and the edges of those. `bins` is their number
    within `range`, or their edges. Only the last bin includes its upper edge."""
    if isinstance(bins, str):
        raise TypeError(f"histogram() takes a number of bins or their edges, not {bins!r}")
    x, given = _tblob.array(x), _tblob.array(bins)
    ends = None if range is None else Several(range)
    if given.ndim == 0:
        bins = operator.index(_tblob.tensor(given))
        if ends is None and isinstance(x, Tensor):
            ends = _range_of(x, threads)
    operands = {"bins": bins, "range": ends, "weights": weights}
    return call("histogram", x, operands, {"density": bool(density)}, threads=threads)
