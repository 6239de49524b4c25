"""Formulas given as text."""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tblob import _tblob
from tblob._tblob import Variable
from tblob._typing import Operand, Output, Scope

__all__ = ["evaluate", "explain"]


@functools.lru_cache(256)
def _read_by(text: str) -> dict[str, str]:
    """The names that a text reads, each with the normal form that Python gives it in a call."""
    names = filter(None, _tblob.find_inputs(text).split(","))
    return {
        name: unicodedata.normalize("NFKC", name) if name.isidentifier() else name for name in names
    }


@functools.lru_cache(256)
def _parse(text: str, *keywords: str) -> _tblob.Expr:
    """Parsing takes longer than a small run."""
    read = _read_by(text)
    spelled = {normal: name for name, normal in read.items()}
    names = [keyword if keyword in read else spelled.get(keyword, keyword) for keyword in keywords]
    expression = _tblob.parse(text, names)
    if unused := ", ".join(name for name in names if name not in read):
        raise TypeError(f"the expression does not use the input {unused}; an output goes by out=")
    return expression


def _expression(text: str, scope: Scope | None, inputs: dict[str, Any]) -> _tblob.Expr:
    """Adds to `inputs` what the text reads from the scope."""
    if not isinstance(text, str):
        raise TypeError(f"an expression is a str, not {type(text).__name__}")
    if scope is not None:
        if isinstance(scope, Sequence) or hasattr(scope, "__dlpack__"):
            raise TypeError(
                f"the inputs go by keyword or in a mapping, not in a {type(scope).__name__}"
            )
        for name, normal in _read_by(text).items():
            key = name if name in scope else normal
            if key in scope and name not in inputs and normal not in inputs:
                inputs[name] = scope[key]
    return _parse(text, *inputs)


class Several(tuple[object, ...]):
    """Operands that stand in text as a tuple. A plain tuple is one operand."""


def has_variable(operands: Iterable[object]) -> bool:
    return Variable in map(type, operands)


def record(text: str, operands: Sequence[object], *options: object) -> Any:
    """The Variable for some text, whose inputs are called x0, x1 and so on."""
    _refuse_options(*options)
    names = (f"x{i}" for i in range(len(operands)))
    return _tblob.record(_parse(text, *names), operands)[0]


def call(
    function: str,
    first: object,
    operands: Mapping[str, object],
    literals: Mapping[str, object],
    out: object = None,
    saturate: bool = False,
    threads: int = 0,
) -> Any:
    """Evaluates or records one function of text. Its keywords are given operands or tuples of
    them, and literals. Those that are None are left out."""
    inputs: dict[str, Any] = {"x": first}
    arguments = [f"{key}={value!r}" for key, value in literals.items() if value is not None]
    for key, value in operands.items():
        if isinstance(value, Several):
            inputs |= {f"{key}{i}": item for i, item in enumerate(value)}
            arguments.append(f"{key}=({''.join(f'{key}{i}, ' for i in range(len(value)))})")
        elif value is not None:
            inputs[key] = value
            arguments.append(f"{key}={key}")
    options: dict[str, Any] = {"out": out, "saturate": saturate, "threads": threads}
    return evaluate(f"{function}(x, {', '.join(arguments)})", **options, **inputs)


def _refuse_options(*options: object) -> None:
    if any(
        option is not None and not (isinstance(option, int) and not option) for option in options
    ):
        raise TypeError(
            "an operation on a Variable takes no out, saturate or threads: give them to the Graph"
        )


def evaluate(
    text: str,
    scope: Scope | None = None,
    /,
    *,
    out: Output | tuple[Output, ...] | None = None,
    saturate: bool = False,
    threads: int = 0,
    **inputs: Operand | Variable,
) -> Any:
    """Computes an expression over the named inputs in one pass. Returns `out`, a Tensor, or a tuple
    of them for several outputs. With a Variable among the inputs, it records Variables.

    A name that is no keyword is looked up in `scope`: a mapping, a DataFrame or `locals()`."""
    expression = _expression(text, scope, inputs)
    if has_variable(inputs.values()):
        _refuse_options(out, saturate, threads)
        first, *rest = _tblob.record(expression, inputs.values())
        return (first, *rest) if rest else first
    return _tblob.run(expression, inputs.values(), 0, out, saturate, threads)


def explain(
    text: str,
    scope: Scope | None = None,
    /,
    *,
    out: Output | tuple[Output, ...],
    saturate: bool = False,
    threads: int = 0,
    **inputs: Operand,
) -> str:
    """The plan that `evaluate` would follow."""
    return _tblob.explain(_expression(text, scope, inputs), inputs.values(), out, saturate, threads)
