"""The class of dtypes."""

from __future__ import annotations

import functools

from tblob import _tblob

_KINDS = {"bool": "b", "int": "i", "uint": "u", "float": "f", "bfloat": "f", "complex": "c"}
# NumPy's are x87's format, and not the IEEE ones that have these names in DLPack.
_LONG_DOUBLES = ("float96", "float128", "complex192", "complex256")


class DType(str):
    """A dtype. It is its own name, such as "float32", and also equals the same dtype of NumPy,
    PyTorch or JAX. It is made from any of those, or from a type string such as "<f4"."""

    __slots__ = ()

    def __new__(cls, dtype: object) -> DType:
        return to_dtype(dtype)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return str.__eq__(self, other)
        if not isinstance(other, type) and "dtype" not in type(other).__name__.lower():
            return NotImplemented
        try:
            return str.__eq__(self, DType(other))
        except TypeError:
            return NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    @property
    def name(self) -> str:
        """The name, as a plain string."""
        return str(self)

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return _tblob.itemsize(self)

    @property
    def kind(self) -> str:
        """NumPy's letter: b, i, u, f or c, and V for any other."""
        return _kind_of(self)


@functools.lru_cache(256)
def named(name: str) -> DType:
    # PyTorch's print as "torch.float32".
    return str.__new__(DType, _tblob.dtype_name(name.rpartition(".")[2]))


def to_dtype(dtype: object) -> DType:
    """As DType(), in a third of the time, for calls that are often small."""
    if isinstance(dtype, str):
        return dtype if type(dtype) is DType else named(dtype)
    found = named(str(getattr(dtype, "__name__", dtype)))
    if str(found) in _LONG_DOUBLES and hasattr(dtype, "char"):
        raise TypeError(f"NumPy's {found} has no dtype in tblob: cast it to 64 bits first")
    return found


@functools.lru_cache(256)
def _kind_of(name: str) -> str:
    return next((kind for start, kind in _KINDS.items() if name.startswith(start)), "V")


def dtype_or(dtype: object, default: str) -> DType:
    return to_dtype(default if dtype is None else dtype)


# The array API standard's, all of which NumPy has.
STANDARD = tuple(
    map(
        named,
        "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 "
        "float32 float64 complex64 complex128".split(),
    )
)
OF_NUMPY = frozenset((*STANDARD, named("float16")))
