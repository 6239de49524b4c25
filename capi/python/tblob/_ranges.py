"""arange, for integers of any size."""

import math
import operator
from typing import Any, SupportsFloat

from tblob import _tblob
from tblob._tblob import Tensor

_INT64 = range(-(2**63), 2**63)


def arange(
    start: SupportsFloat,
    stop: SupportsFloat | None = None,
    step: SupportsFloat = 1,
    dtype: object = None,
) -> Tensor:
    """The numbers from `start`, or 0, up to but not including `stop`, `step` apart."""
    bounds: tuple[Any, ...] = (0, start, step) if stop is None else (start, stop, step)
    name = None if dtype is None else _tblob._dtype_name(dtype)
    try:
        first, end, gap = map(operator.index, bounds)
    except TypeError:
        low, high, by = (math.ldexp(bound, 0) for bound in bounds)  # float() would take text
        return _tblob._arange_of_floats(low, high, by, name or "float64")
    if gap == 0 or all(bound in _INT64 for bound in (first, end, gap)):
        return _tblob._arange_of_integers(first, end, gap, name or "int64")
    return _beyond_int64(range(first, end, gap), name)


def _beyond_int64(terms: range, dtype: str | None) -> Tensor:
    places = _tblob._arange_of_integers(0, len(terms), 1, "uint64")
    ends = (terms[0], terms[-1]) if terms else ()
    dtype = dtype or ("int64" if all(end in _INT64 for end in ends) else "uint64")
    if "int" not in dtype:
        return (places.astype("float64") * terms.step + terms.start).astype(dtype)
    for end in ends:
        _tblob.full((), end, dtype)  # raises unless it fits
    return (places * (terms.step % 2**64) + terms.start % 2**64).astype(dtype)
