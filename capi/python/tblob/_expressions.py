"""Formulas given as text."""

from __future__ import annotations

import functools
import re
import unicodedata
from typing import Any

from tblob import _tblob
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


def _expression(text: str, inputs: dict[str, Operand]) -> _tblob.Expr:
    if not isinstance(text, str):
        raise TypeError(f"an expression is a str, not {type(text).__name__}")
    return _parse(text, *inputs)


def evaluate(
    text: str,
    /,
    *,
    out: Output | tuple[Output, ...] | None = None,
    saturate: bool = False,
    threads: int = 0,
    **inputs: Operand,
) -> Any:
    """Computes an expression over the named inputs in one pass. Returns `out`, a Tensor, or a tuple
    of them for several outputs."""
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
