"""How an operation of the library becomes a Python function. _elementwise.py lists them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, overload

from tblob import _tblob
from tblob._tblob import Tensor, Variable
from tblob._typing import Operand, Output

if TYPE_CHECKING:
    from tblob._array import Array

_OPTIONS = """

The result goes into `out`, or into a new tensor. `saturate` clamps it to the range of `out`, and
`threads` limits the threads."""


class Unary(Protocol):
    @overload
    def __call__(self, x: Variable, /) -> Variable: ...
    @overload
    def __call__(
        self, x: Operand, /, *, out: Output | None = None, saturate: bool = False, threads: int = 0
    ) -> Tensor: ...


class Binary(Protocol):
    @overload
    def __call__(self, x1: Variable, x2: Operand | Variable, /) -> Variable: ...
    @overload
    def __call__(self, x1: Operand, x2: Variable, /) -> Variable: ...
    @overload
    def __call__(
        self,
        x1: Operand,
        x2: Operand,
        /,
        *,
        out: Output | None = None,
        saturate: bool = False,
        threads: int = 0,
    ) -> Tensor: ...


class Select(Protocol):
    @overload
    def __call__(
        self, condition: Variable, x1: Operand | Variable, x2: Operand | Variable, /
    ) -> Variable: ...
    @overload
    def __call__(self, condition: Operand, x1: Variable, x2: Operand | Variable, /) -> Variable: ...
    @overload
    def __call__(self, condition: Operand, x1: Operand, x2: Variable, /) -> Variable: ...
    @overload
    def __call__(
        self,
        condition: Operand,
        x1: Operand,
        x2: Operand,
        /,
        *,
        out: Output | None = None,
        saturate: bool = False,
        threads: int = 0,
    ) -> Tensor: ...


def _define(name: str, parameters: str, doc: str) -> Any:
    op, count, apply = _tblob.find_op(name), parameters.count(",") + 1, _tblob.apply

    # An output in NumPy's place, after the inputs, gets a better answer than Python's own.
    def function(
        *inputs: object, out: object = None, saturate: bool = False, threads: int = 0
    ) -> Array:
        if len(inputs) != count:
            raise TypeError(
                f"{name}({parameters}) cannot take {len(inputs)} inputs; an output goes by out="
            )
        return apply(op, inputs, out, saturate, threads)

    function.__code__ = function.__code__.replace(co_name=name)
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc + _OPTIONS
    signature = f"({parameters}, /, *, out=None, saturate=False, threads=0)"
    vars(function)["__text_signature__"] = signature
    return function


def unary(name: str, doc: str) -> Unary:
    function: Unary = _define(name, "x", doc)
    return function


def binary(name: str, doc: str) -> Binary:
    function: Binary = _define(name, "x1, x2", doc)
    return function


def select(name: str, doc: str) -> Select:
    function: Select = _define(name, "condition, x1, x2", doc)
    return function
