"""The protocols of Tensor that only compose other calls."""

import math
from collections.abc import Iterator
from typing import Any

from tblob._tblob import Tensor


def _number(tensor: Tensor, use: str) -> Any:
    if tensor.ndim != 0:
        raise TypeError(f"only a tensor of rank 0 can be {use}, not one of shape {tensor.shape}")
    return tensor.item()


class _Protocols:
    """Holds the methods, which are copied to the compiled class below."""

    def __iter__(self: Any) -> Iterator[Tensor]:
        if self.ndim == 0:
            raise TypeError("a tensor of rank 0 cannot be iterated")
        return map(self.__getitem__, range(len(self)))

    def __contains__(self: Any, value: Any) -> bool:
        matches = self == value
        return matches if isinstance(matches, bool) else bool(matches.any())

    def __delitem__(self: Any, _key: Any) -> None:
        raise TypeError("the elements of a tensor cannot be deleted")

    def __bytes__(self: Any) -> bytes:
        return memoryview(self).tobytes()

    def __index__(self: Any) -> int:
        if "int" not in self.dtype:
            raise TypeError(f"a tensor of {self.dtype} cannot be an index")
        return int(_number(self, "an index"))

    def __complex__(self: Any) -> complex:
        return complex(self.item())

    def __round__(self: Any, ndigits: int | None = None) -> Any:
        return round(_number(self, "rounded by round()"), ndigits)

    def __trunc__(self: Any) -> Any:
        return math.trunc(self.item())

    def __floor__(self: Any) -> Any:
        return math.floor(self.item())

    def __ceil__(self: Any) -> Any:
        return math.ceil(self.item())

    def __format__(self: Any, spec: str) -> str:
        if not spec and (self.ndim != 0 or self.device != "cpu"):
            return str(self)
        return format(_number(self, "formatted as a number"), spec)

    def __divmod__(self: Any, other: Any) -> tuple[Tensor, Tensor]:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        quotient = self.__rfloordiv__(other)
        return quotient if quotient is NotImplemented else (quotient, self.__rmod__(other))


for _name, _method in vars(_Protocols).items():
    if callable(_method):
        setattr(Tensor, _name, _method)
