"""How an operation of the library becomes a Python function. _elementwise.py lists them."""

from __future__ import annotations

from typing import Any, Protocol, overload

from tblob import _tblob
from tblob._tblob import Tensor, Variable
from tblob._typing import Operand, Output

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
    signature = f"{name}({parameters}, /, *, out=None, saturate=False, threads=0)"
    return _tblob.make_operation(name, f"{signature}\n--\n\n{doc}{_OPTIONS}")


def unary(name: str, doc: str) -> Unary:
    function: Unary = _define(name, "x", doc)
    return function


def binary(name: str, doc: str) -> Binary:
    function: Binary = _define(name, "x1, x2", doc)
    return function


def select(name: str, doc: str) -> Select:
    function: Select = _define(name, "condition, x1, x2", doc)
    return function
