"""Evenly spaced numbers, and grids of them."""

from __future__ import annotations

import cmath
import math
import operator
from typing import Any, SupportsComplex, SupportsFloat

from tblob import _tblob
from tblob._arguments import check_device
from tblob._dtypes import DType
from tblob._elementwise import floor
from tblob._lists import from_lists
from tblob._tblob import Tensor
from tblob._typing import Operand

__all__ = ["arange", "linspace", "meshgrid"]

_INT64 = range(-(2**63), 2**63)


def arange(
    start: SupportsFloat,
    stop: SupportsFloat | None = None,
    step: SupportsFloat = 1,
    dtype: object = None,
    *,
    device: object = None,
) -> Tensor:
    """The numbers from `start`, or 0, up to but not including `stop`, `step` apart."""
    check_device(device)
    bounds: tuple[Any, ...] = (0, start, step) if stop is None else (start, stop, step)
    wanted = None if dtype is None else DType(dtype)
    try:
        first, end, gap = map(operator.index, bounds)
    except TypeError:
        low, high, by = (math.ldexp(bound, 0) for bound in bounds)  # float() would take text
        if wanted is not None and by and math.isfinite(count := (high - low) / by) and count > 0:
            from_lists([low, low + (math.ceil(count) - 1) * by], wanted)  # raises unless they fit
        return _tblob.arange_of_floats(low, high, by, wanted or "float64")
    if wanted is not None and gap and (terms := range(first, end, gap)):
        from_lists([terms[0], terms[-1]], wanted)
    if gap == 0 or all(bound in _INT64 for bound in (first, end, gap)):
        return _tblob.arange_of_integers(first, end, gap, wanted or "int64")
    return _beyond_int64(range(first, end, gap), wanted)


def _beyond_int64(terms: range, dtype: DType | None) -> Tensor:
    places = _tblob.arange_of_integers(0, len(terms), 1, "uint64")
    ends = (terms[0], terms[-1]) if terms else ()
    dtype = dtype or DType("int64" if all(end in _INT64 for end in ends) else "uint64")
    if dtype.kind not in "iu":
        return (places.astype("float64") * terms.step + terms.start).astype(dtype)
    from_lists(ends, dtype)  # raises unless they fit
    return (places * (terms.step % 2**64) + terms.start % 2**64).astype(dtype)


def linspace(
    start: SupportsFloat | SupportsComplex | complex,
    stop: SupportsFloat | SupportsComplex | complex,
    /,
    num: int = 50,
    *,
    dtype: object = None,
    device: object = None,
    endpoint: bool = True,
) -> Tensor:
    """`num` evenly spaced numbers from `start` to `stop`, which is left out unless `endpoint`."""
    check_device(device)
    if operator.index(num) < 0:
        raise ValueError(f"linspace() cannot give {num} numbers")
    is_complex = any(_tblob.tensor(end).dtype.kind == "c" for end in (start, stop))
    ends: tuple[Any, Any] = (start, stop)
    first, last = map(complex, ends) if is_complex else map(float, ends)
    places = _tblob.arange_of_integers(0, num, 1, "float64")
    gaps = max(num - 1 if endpoint else num, 1)
    if cmath.isfinite(last - first):
        numbers = places * ((last - first) / gaps) + first
    else:
        numbers = places / gaps * last + (1 - places / gaps) * first
    numbers[:1] = first
    if endpoint and num > 1:
        numbers[-1] = last
    if dtype is None:
        return numbers
    wanted = DType(dtype)
    numbers = floor(numbers) if wanted.kind in "iu" else numbers
    from_lists(numbers[:: max(num - 1, 1)].tolist(), wanted)  # raises unless the ends fit
    return numbers.astype(wanted, copy=False)


def meshgrid(*arrays: Operand, indexing: str = "xy") -> tuple[Tensor, ...]:
    """The coordinates of every point of a grid. Vector i runs along axis i, except that "xy"
    indexing, unlike "ij", swaps the first two."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"the indexing is {indexing!r} and not 'xy' or 'ij'")
    vectors = [_tblob.tensor(array).ravel() for array in arrays]
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    shape = [vectors[axis].size for axis in axes]
    return tuple(
        vector.reshape(vector.size, *[1] * (len(axes) - 1 - axis)).broadcast_to(shape).copy()
        for vector, axis in zip(vectors, axes, strict=True)
    )
