"""What Tensor and Variable share. Their types are compiled, and get these methods at import."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeVar

from tblob import _compositions, _conversion, _parametric, _reductions, _tblob, _views
from tblob._arguments import integers, position
from tblob._dtypes import DType, numbered
from tblob._standard import VERSIONS, why_left_out
from tblob._typing import Axes, Axis, Operand, Shape

if TYPE_CHECKING:
    from typing import Self

_Class = TypeVar("_Class", bound=type)


def completes(compiled: Any) -> Callable[[_Class], _Class]:
    """Copies a class's members onto a compiled type, which takes the class's place. Type checkers
    go on reading the class. A method that is compiled too is kept as its fallback, `_name`."""

    def complete(model: _Class) -> _Class:
        own = {name for name in vars(compiled) if not name.startswith("_")}
        for name, member in (vars(Array) | vars(model)).items():
            if name not in ("__dict__", "__weakref__", "__module__"):
                setattr(compiled, f"_{name}" if name in own else name, member)
        return compiled  # type: ignore[no-any-return]

    return complete


class Array:
    """A Tensor or a Variable."""

    @property
    def shape(self) -> tuple[int, ...]:
        """The extent of each axis."""
        return _tblob.shape(self)

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return _tblob.ndim(self)

    @property
    def size(self) -> int:
        """The number of elements."""
        return _tblob.size(self)

    @property
    def dtype(self) -> DType:
        """The type of the elements."""
        return numbered(_tblob.dtype(self))

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes in all elements."""
        return self.size * self.itemsize

    @property
    def names(self) -> str:
        """The names of the axes, such as "NHWC"; empty if there are none."""
        return _tblob.names(self)

    @property
    def T(self) -> Self:
        """A view with the axes reversed."""
        return _tblob.transpose(self)

    @property
    def mT(self) -> Self:
        """A view with the last two axes swapped."""
        return _views.matrix_transpose(self)

    def reshape(
        self, shape: Shape, *extents: SupportsIndex, order: str = "C", copy: bool | None = None
    ) -> Self:
        """The elements under another shape, given as a tuple or as extents, of which one may be -1.
        It is a view where the strides allow. `copy` is as in the function `reshape`."""
        return _tblob.reshape(self, integers((shape, *extents) if extents else shape), order, copy)

    def ravel(self, order: str = "C") -> Self:
        """The elements along one axis, in row-major order or for "F" in column-major order: a view
        if they are contiguous, and else a copy."""
        if order == "K":
            raise ValueError("ravel() takes the order 'C', 'F' or 'A'")
        dense: Any = self.require(order=order) if isinstance(self, _tblob.Tensor) else self
        return _tblob.reshape(dense, (self.size,), order, None)  # type: ignore[no-any-return]

    def flatten(self, first: Axis = 0, last: Axis = -1, *, copy: bool | None = None) -> Self:
        """Merges the axes from `first` to `last`. `copy` is as in `reshape`."""
        return _tblob.flatten(self, position(self, first), position(self, last), copy)

    def permute(self, axes: Axes, *more: Axis) -> Self:
        """A view whose axes are in this order, by position or by name."""
        order: Any = (axes, *more) if more else axes
        return _views.permute_dims(self, order)

    def transpose(self, axes: Axes | None = None, *more: Axis) -> Self:
        """As `permute`; with no axes, a view with all of them reversed."""
        return self.T if axes is None else self.permute(axes, *more)

    def expand_dims(self, axis: Axis = 0, name: str | None = None) -> Self:
        """A view with a new axis of extent 1 at this position. Named axes need a name for it."""
        place = position(self, axis)
        if name is None:
            return _tblob.expand_dims(self, place)
        return _tblob.expand_dims_named(self, name, place)

    def with_names(self, names: str) -> Self:
        """A view whose axes have these names, such as "NHWC" or "batch,time"."""
        return _tblob.with_names(self, names)

    def axis(self, name: str) -> int:
        """The position of a named axis."""
        return _tblob.find_axis(self, name)

    def rearrange(self, names: str) -> Self:
        """The same values, contiguous in this order of named axes."""
        return _tblob.rearrange(self, names)

    def combine_axes(self, names: str, name: str, *, copy: bool | None = None) -> Self:
        """Merges adjacent named axes into one. `copy` is as in `reshape`."""
        return _tblob.combine_axes(self, names, name, copy)

    astype = _conversion.astype
    broadcast_to = _views.broadcast_to
    clip = _parametric.clip
    diagonal = _views.diagonal
    flip = _views.flip
    round = _compositions.round
    squeeze = _views.squeeze

    all = _reductions.all
    any = _reductions.any
    argmax = _reductions.argmax
    argmin = _reductions.argmin
    count_nonzero = _reductions.count_nonzero
    cumprod = _reductions.cumprod
    cumsum = _reductions.cumsum
    cumulative_prod = _reductions.cumulative_prod
    cumulative_sum = _reductions.cumulative_sum
    max = _reductions.max
    mean = _reductions.mean
    min = _reductions.min
    prod = _reductions.prod
    std = _reductions.std
    sum = _reductions.sum
    var = _reductions.var

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        """The package, which is a namespace of the array API standard."""
        if api_version is not None and api_version not in VERSIONS:
            raise ValueError(f"the array API version {api_version!r} is not one of {VERSIONS}")
        return sys.modules["tblob"]

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("a tensor of rank 0 has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Self]:
        if self.ndim == 0:
            raise TypeError("a tensor of rank 0 cannot be iterated")
        return map(self.__getitem__, range(len(self)))

    def __divmod__(self, other: Operand | Self, /) -> tuple[Self, Self]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand, /) -> tuple[Self, Self]:
        quotient = self.__rfloordiv__(other)
        return NotImplemented if quotient is NotImplemented else (quotient, self.__rmod__(other))

    def __matmul__(self, other: object, /) -> Any:
        if isinstance(other, _tblob.Tensor | _tblob.Variable):
            raise TypeError(why_left_out("matmul"))
        return NotImplemented  # NumPy's arrays have their own

    # These are compiled.
    if TYPE_CHECKING:
        __hash__: ClassVar[None]  # type: ignore[assignment]

        def __getitem__(self, key: object, /) -> Self: ...
        def __neg__(self) -> Self: ...
        def __add__(self, other: Operand | Self, /) -> Self: ...
        def __eq__(self, other: object, /) -> Self: ...  # type: ignore[override]
        def __ne__(self, other: object, /) -> Self: ...  # type: ignore[override]

        __pos__ = __abs__ = __invert__ = __neg__
        __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = __add__
        __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __add__
        __rpow__ = __and__ = __or__ = __xor__ = __rand__ = __ror__ = __rxor__ = __add__
        __lshift__ = __rshift__ = __rlshift__ = __rrshift__ = __add__
        __lt__ = __le__ = __gt__ = __ge__ = __add__
