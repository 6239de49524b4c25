"""The library's failures, worded for the Python call that met them."""

import re
import sys
from typing import NoReturn

import tblob

_EXCEPTIONS: dict[str, type[Exception]] = {
    "TB_ERROR_MEMORY": MemoryError,
    "TB_ERROR_INDEX": IndexError,
    "TB_ERROR_DTYPE": TypeError,
    "TB_ERROR_OVERFLOW": OverflowError,
    "TB_ERROR_SYNTAX": SyntaxError,
    "TB_ERROR_VERSION": BufferError,
    "TB_ERROR_INTERNAL": RuntimeError,
}
_ADVICE = {
    "TB_ERROR_NEEDS_COPY": "pass copy=None to allow one",
    "TB_ERROR_READ_ONLY": "write to a copy() instead",
    "TB_ERROR_OVERLAP": "write to a copy() instead",
    "TB_ERROR_DEVICE": "move it to the CPU with the library that made it",
}
# A message starts with the C function, and perhaps its operation: "tb_apply(add): ".
_C_FUNCTION = re.compile(r"^tb_\w+(\(\w+\))?: ")


def _called() -> str:
    """The name of the outermost of the package's functions that are running."""
    frame = sys._getframe()
    while frame.f_back is not None and frame.f_back.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code.co_name


def fail(status: str, message: bytes) -> NoReturn:
    """The message may quote bytes of the caller's that are not UTF-8."""
    text, called = _C_FUNCTION.sub("", message.decode(errors="replace")), _called()
    if status == "TB_ERROR_NEEDS_COPY" and called == "view":
        text += "; call it on a copy()"
    elif status in _ADVICE:
        text += f"; {_ADVICE[status]}"
    # An operator has no Python function, and its line in the traceback says enough.
    is_public = hasattr(tblob, called) or hasattr(tblob.Tensor, called)
    if is_public and not called.startswith("_") and not text.startswith(called):
        text = f"{called}(): {text}"
    raise _EXCEPTIONS.get(status, ValueError)(text)
