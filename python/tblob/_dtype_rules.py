"""The ranges of dtypes, their kinds, and how they promote."""

from __future__ import annotations

import functools
import sys
from typing import TYPE_CHECKING, NamedTuple

from tblob import _tblob
from tblob._dtypes import DType
from tblob._expressions import evaluate

if TYPE_CHECKING:
    from tblob._array import Array

__all__ = ["can_cast", "finfo", "iinfo", "isdtype", "result_type"]

_PARTS = {"complex64": "float32", "complex128": "float64"}
_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}
_ADD = _tblob.find_op("add")


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(value: object) -> DType:
    """Of an array, or the value itself."""
    return DType(value if isinstance(value, type | DType) else getattr(value, "dtype", value))


@functools.cache
def _limits(dtype: DType) -> FloatInfo:
    """As the kernels find them."""
    text = f"nextafter({dtype}(1), 2) - 1, {dtype}({sys.float_info.max}, saturate=True)"
    text += f", nextafter({dtype}(0), 1)"
    eps, greatest, least = map(float, evaluate(text))
    return FloatInfo(8 * dtype.itemsize, eps, greatest, -greatest, least / eps, dtype)


def finfo(type: object, /) -> FloatInfo:
    """The limits of a float dtype or of an array's; for a complex one, those of its parts."""
    given = _dtype_of(type)
    dtype = DType(_PARTS.get(given.name, given))
    if dtype.kind != "f":
        raise TypeError(f"finfo() takes a float or complex dtype, not {dtype}")
    return _limits(dtype)


def iinfo(type: object, /) -> IntegerInfo:
    """The limits of an integer dtype, or of an array's."""
    dtype = _dtype_of(type)
    if dtype.kind not in "iu":
        raise TypeError(f"iinfo() takes an integer dtype, not {dtype}")
    bits = 8 * dtype.itemsize
    least = -(1 << bits - 1) if dtype.kind == "i" else 0
    return IntegerInfo(bits, least + (1 << bits) - 1, least, dtype)


def isdtype(dtype: object, kind: object) -> bool:
    """Whether a dtype is `kind`: a dtype, a tuple of kinds, or one of "bool", "signed integer",
    "unsigned integer", "integral", "real floating", "complex floating" and "numeric"."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    own = DType(dtype)
    if isinstance(kind, str) and kind in _KINDS:
        return own.kind in _KINDS[kind]
    try:
        return own == DType(kind)
    except TypeError:
        raise ValueError(f"the kind is {kind!r}, and no dtype or one of {list(_KINDS)}") from None


def result_type(*arrays_and_dtypes: object) -> DType:
    """The dtype to which arrays, dtypes and Python's numbers promote together."""
    if not arrays_and_dtypes:
        raise ValueError("result_type() needs at least one array, dtype or number")
    weak = (bool, int, float, complex)
    dtypes = {_dtype_of(value) for value in arrays_and_dtypes if type(value) not in weak}
    # Two integers may promote to one that is too wide for a float which holds each of them.
    ordered = sorted(dtypes, key=lambda dtype: (dtype.kind not in "fc", dtype.name)) or [
        DType(bool)
    ]
    operands: list[object] = [_tblob.empty((0,), dtype, "C") for dtype in ordered]
    operands += [type(value)() for value in arrays_and_dtypes if type(value) in weak]
    result: Array = _tblob.array(operands[0])
    for operand in operands[1:]:
        result = _tblob.apply(_ADD, (result, operand), None, False, 0)
    return result.dtype


def can_cast(from_: object, to: object, /) -> bool:
    """Whether a dtype, or an array's, promotes with `to` to `to`."""
    return result_type(_dtype_of(from_), DType(to)) == DType(to)
