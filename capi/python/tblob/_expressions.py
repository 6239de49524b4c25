"""Formulas given as text."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tblob import _tblob
from tblob._tblob import Variable
from tblob._typing import Operand, Output

__all__ = ["evaluate", "explain"]

_WORD = re.compile(r"(?:\w|[^\x00-\x7f])+")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
# A word before a parenthesis is a function, and one before "=" is a keyword or is being assigned.
_VALUE = re.compile(rf"({_WORD.pattern})(\s*=(?!=)|[ \t]*\()?")


def _as_python_reads(word: re.Match[str]) -> str:
    """Python gives keyword arguments in this normal form."""
    return unicodedata.normalize("NFKC", word[0]) if word[0].isidentifier() else word[0]


@functools.lru_cache(256)
def _parse(*text_and_names: str) -> _tblob.Expr:
    """Parsing takes longer than a small run."""
    text, *names = (_WORD.sub(_as_python_reads, part) for part in text_and_names)
    expression = _tblob.parse(text, names)
    used = {word for word, after in _VALUE.findall(_STRING.sub("", text)) if not after}
    if unused := ", ".join(name for name in names if name not in used):
        raise TypeError(f"the expression does not use the input {unused}; an output goes by out=")
    return expression


def _expression(text: str, inputs: Iterable[str]) -> _tblob.Expr:
    if not isinstance(text, str):
        raise TypeError(f"an expression is a str, not {type(text).__name__}")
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
    /,
    *,
    out: Output | tuple[Output, ...] | None = None,
    saturate: bool = False,
    threads: int = 0,
    **inputs: Operand | Variable,
) -> Any:
    """Computes an expression over the named inputs in one pass. Returns `out`, a Tensor, or a tuple
    of them for several outputs. With a Variable among the inputs, it records Variables."""
    if has_variable(inputs.values()):
        _refuse_options(out, saturate, threads)
        first, *rest = _tblob.record(_expression(text, inputs), inputs.values())
        return (first, *rest) if rest else first
    return _tblob.run(_expression(text, inputs), inputs.values(), 0, out, saturate, threads)


def explain(
    text: str,
    /,
    *,
    out: Output | tuple[Output, ...],
    saturate: bool = False,
    threads: int = 0,
    **inputs: Operand,
) -> str:
    """The plan that `evaluate` would follow."""
    return _tblob.explain(_expression(text, inputs), inputs.values(), out, saturate, threads)
