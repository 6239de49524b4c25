"""What Python knows of an expression's names, and the library does not."""

import re
import unicodedata

_WORD = re.compile(r"(?:\w|[^\x00-\x7f])+")
_STRING = re.compile(r"'[^']*'|\"[^\"]*\"")
# A word before a parenthesis is a function, and one before "=" is a keyword or is being assigned.
_VALUE = re.compile(rf"({_WORD.pattern})(\s*=(?!=)|[ \t]*\()?")


def _as_python_reads(word: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", word[0]) if word[0].isidentifier() else word[0]


def read(text_and_names: list[str]) -> tuple[list[str], str]:
    """The same with identifiers in the normal form that Python gives to keyword arguments, and a
    warning if some names are not used."""
    text, *names = (_WORD.sub(_as_python_reads, part) for part in text_and_names)
    used = {word for word, after in _VALUE.findall(_STRING.sub("", text)) if not after}
    unused = ", ".join(name for name in names if name not in used)
    warning = f"the expression does not use the input {unused}; an output goes by out="
    return [text, *names], warning if unused else ""
