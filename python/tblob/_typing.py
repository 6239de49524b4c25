"""The types of arguments, for type checkers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import (
    TYPE_CHECKING,
    Any,
    Concatenate,
    ParamSpec,
    Protocol,
    SupportsIndex,
    TypeAlias,
    TypeVar,
    cast,
    overload,
)

if TYPE_CHECKING:
    from tblob._array import Array
    from tblob._tblob import Tensor


class Producer(Protocol):
    @property
    def __dlpack__(self) -> Callable[..., Any]: ...


class Buffer(Protocol):
    def __buffer__(self, flags: int, /) -> memoryview: ...


class HasInterface(Protocol):
    @property
    def __array_interface__(self) -> Any: ...


class HasArray(Protocol):
    @property
    def __array__(self) -> Callable[..., Any]: ...


class Scope(Protocol):
    def __contains__(self, name: str, /) -> bool: ...
    def __getitem__(self, name: str, /) -> Any: ...


Output: TypeAlias = Producer | Buffer | HasInterface
Operand: TypeAlias = Output | HasArray | complex | list[Any] | tuple[Any, ...] | range
Shape: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Axis: TypeAlias = SupportsIndex | str
Axes: TypeAlias = Axis | Sequence[Axis]

A = TypeVar("A", bound="Array")
P = ParamSpec("P")


class Traceable(Protocol[P]):
    """A function or method that gives a Variable for a Variable, and else a Tensor."""

    @overload
    def __call__(self, x: A, /, *args: P.args, **kwargs: P.kwargs) -> A: ...
    @overload
    def __call__(self, x: Operand, /, *args: P.args, **kwargs: P.kwargs) -> Tensor: ...
    @overload
    def __get__(self, instance: None, owner: object, /) -> Traceable[P]: ...
    @overload
    def __get__(self, instance: A, owner: object, /) -> Callable[P, A]: ...


def traceable(function: Callable[Concatenate[Any, P], Array]) -> Traceable[P]:
    return cast("Traceable[P]", function)
