"""The methods that a Tensor has and a Variable lacks: those of its memory and its values."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from tblob import _arrow, _dispatch, _numpy, _pickling, _tblob
from tblob._arguments import check_device, constant
from tblob._array import Array, completes
from tblob._dtypes import DType, dtype_or
from tblob._typing import Operand

_CPU, _ROCM = _tblob.constants["kDLCPU"], _tblob.constants["kDLROCM"]


def _number(tensor: Tensor, use: str) -> Any:
    if tensor.ndim != 0:
        raise TypeError(f"only a tensor of rank 0 can be {use}, not one of shape {tensor.shape}")
    return tensor.item()


@completes(_tblob.Tensor)
class Tensor(Array):
    """A strided view of memory, with a dtype, a shape and perhaps names for its axes.

    Make one with asarray(), from_dlpack(), frombuffer() or zeros(). It is indexed and computed with
    as a NumPy array is, and goes to other libraries without a copy.
    """

    def __new__(cls, *_args: object, **_kwargs: object) -> Tensor:
        raise TypeError("make a Tensor with tblob.asarray(), or with zeros() and the like")

    @property
    def strides(self) -> tuple[int, ...]:
        """The step along each axis, in elements."""
        return _tblob.strides(self)

    @property
    def byte_strides(self) -> tuple[int, ...]:
        """The step along each axis in bytes, as NumPy counts it."""
        return _tblob.byte_strides(self)

    @property
    def device(self) -> str:
        """Where the memory is, such as "cpu"."""
        return _tblob.device(self)

    @property
    def address(self) -> int:
        """The address of the first element."""
        return _tblob.address(self)

    @property
    def read_only(self) -> bool:
        """Whether writing is refused."""
        return _tblob.is_read_only(self)

    @property
    def contiguous(self) -> bool:
        """Whether the elements follow each other in row-major order."""
        return _tblob.is_contiguous(self)

    def describe(self) -> str:
        """Explains the layout in words."""
        return _tblob.describe(self)

    def item(self) -> Any:
        """The only element, as a Python number."""
        return _tblob.item(self)

    def tolist(self) -> Any:
        """The elements, as nested lists."""
        return _tblob.tolist(self)

    def tobytes(self, order: str = "C") -> bytes:
        """The bytes of the elements, in row-major order, or in column-major order for "F"."""
        return memoryview(self.ravel(order).view("uint8")).tobytes()

    def view(self, dtype: object) -> Tensor:
        """The same bytes as another dtype. If its size differs, so does the last extent."""
        return _tblob.view(self, DType(dtype))

    def copy(self, order: str = "C") -> Tensor:
        """A copy, whose order is "C", "F", NumPy's "A", or "K" for that of this tensor."""
        return _tblob.convert(self, self.dtype, order, False)

    def require(
        self,
        *,
        dtype: object = None,
        order: str = "K",
        alignment: int = 0,
        writable: bool = False,
        no_negative_strides: bool = False,
        dense: bool = False,
    ) -> Tensor:
        """The same memory if it meets these needs, and else a copy that does."""
        asked = {"writable": writable, "no_negative_strides": no_negative_strides, "dense": dense}
        needs = sum(constant("NEED", need) for need, is_asked in asked.items() if is_asked)
        return _tblob.require(self, dtype_or(dtype, self.dtype), order, alignment, needs)

    def to_device(self, device: object, /, *, stream: object = None) -> Tensor:
        """The tensor itself, if it is on that device. tblob moves none."""
        if stream is not None:
            raise ValueError("to_device() takes no stream")
        check_device(device, self.device)
        return self

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: Sequence[int] | None = None,
        dl_device: Sequence[int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A DLPack capsule, as the array API standard describes."""
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError("tblob cannot move a tensor to another device")
        if stream is not None and stream != -1:
            # A device tensor is ready on the default stream, on which it was asked for.
            kind = self.__dlpack_device__()[0]
            if kind == _CPU or stream != (0 if kind == _ROCM else 1):
                raise BufferError("tblob cannot order a tensor on that stream")
        return _tblob.to_dlpack(self, bool(max_version and max_version[0] >= 1), bool(copy))

    def __dlpack_device__(self) -> tuple[int, int]:
        """DLPack's type and number of the device."""
        return _tblob.dlpack_device(self)

    __array__ = _numpy.array
    __array_ufunc__ = _dispatch.array_ufunc
    __array_function__ = _dispatch.array_function
    __array_interface__ = property(_numpy.array_interface)
    __pandas_priority__ = 5000  # above a DataFrame's, which would take a Tensor for a list
    __arrow_c_array__ = _arrow.c_array
    __reduce_ex__ = _pickling.reduce

    def __copy__(self) -> Tensor:
        return self.copy("K")

    def __deepcopy__(self, _memo: object) -> Tensor:
        return self.copy("K")

    def __sizeof__(self) -> int:
        """Dask goes by this when it places data and spills it."""
        return object.__sizeof__(self) + self.nbytes

    def __repr__(self) -> str:
        values = _tblob.format(self) if _tblob.is_on_host(self) else "..."
        text = values.replace("\n", "\n       ") + f", shape={self.shape}, dtype='{self.dtype}'"
        text += f", names='{self.names}'" if self.names else ""
        text += f", device='{self.device}'" if self.device != "cpu" else ""
        return f"Tensor({text})"

    def __format__(self, spec: str) -> str:
        if not spec and (self.ndim != 0 or self.device != "cpu"):
            return str(self)
        return format(_number(self, "formatted as a number"), spec)

    def __contains__(self, value: object) -> bool:
        matches: Tensor | bool = self == value
        return matches if isinstance(matches, bool) else bool(matches.any())

    def __bytes__(self) -> bytes:
        return self.tobytes()

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(
                f"a tensor of {self.size} elements is neither true nor false: use any() or all()"
            )
        return bool(_tblob.item(self))

    def __int__(self) -> int:
        return int(_tblob.item(self))

    def __float__(self) -> float:
        return float(_tblob.item(self))

    def __complex__(self) -> complex:
        return complex(_tblob.item(self))

    def __index__(self) -> int:
        if self.dtype.kind not in "iu":
            raise TypeError(f"a tensor of {self.dtype} cannot be an index")
        return int(_number(self, "an index"))

    def __round__(self, ndigits: int | None = None) -> Any:
        return round(_number(self, "rounded by round()"), ndigits)

    def __trunc__(self) -> Any:
        return math.trunc(_tblob.item(self))

    def __floor__(self) -> Any:
        return math.floor(_tblob.item(self))

    def __ceil__(self) -> Any:
        return math.ceil(_tblob.item(self))

    # These are compiled.
    if TYPE_CHECKING:

        def __setitem__(self, key: object, value: Operand, /) -> None: ...
        def __buffer__(self, flags: int, /) -> memoryview: ...
