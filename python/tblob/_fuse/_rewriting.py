"""Lets tblob see the calls that a fused function and its helpers make.

Stand-ins alone cannot tell that `np.zeros(n)` has made an array, on which a solver then does all
its work; and a compiled library that insists on real arrays would refuse them. So the source is
compiled again, with `callee(f)(x)` for each `f(x)` and `target(a)[i] = x` for each `a[i] = x`. Its
lines, globals and closure are the same. A function whose source is gone or has changed runs as it
is.
"""

from __future__ import annotations
import __future__

import ast
import collections
import functools
import linecache
import operator
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from tblob import _tblob

# The constants that stand for the hooks until the code has been compiled.
_CALLEE, _TARGET = "<tblob.fuse: callee>", "<tblob.fuse: target>"
_HOOKS = {_CALLEE: _tblob.callee, _TARGET: _tblob.target}
_FUTURES = functools.reduce(
    operator.or_,
    (getattr(__future__, name).compiler_flag for name in ("annotations", "barry_as_FLUFL")),
)
_own_packages: set[str] = set()


def count_as_own(module: str | None) -> None:
    """The package of a fused function holds its helpers, even if it is installed."""
    _own_packages.add((module or "").partition(".")[0])


def _is_neutral(module: str | None) -> bool:
    """Python's own library reaches an array only through its protocols."""
    package = (module or "").partition(".")[0]
    return package == "tblob" or (
        package in sys.stdlib_module_names and package not in _own_packages
    )


def _is_own(module: str | None, file: str) -> bool:
    package = (module or "").partition(".")[0]
    is_installed = "site-packages" in file or "dist-packages" in file
    return package != "numpy" and (package in _own_packages or not is_installed)


def _takes_stand_ins(kind: type) -> bool:
    """Whether it is written in Python by the user, on bases that are too, or neutral."""

    def is_plain(base: type) -> bool:
        file = getattr(sys.modules.get(base.__module__), "__file__", None) or ""
        is_python = file.endswith(".py") or base.__module__ == "__main__"
        return _is_neutral(base.__module__) or (is_python and _is_own(base.__module__, file))

    return all(map(is_plain, kind.__mro__))


def classify(function: Any) -> CodeType | bool:
    """A helper's code; or whether the function gets stand-ins, and not real arrays."""
    if isinstance(function, FunctionType):
        module, code = function.__globals__.get("__name__"), function.__code__
        if _is_neutral(module) or any(hook in code.co_consts for hook in _HOOKS.values()):
            return True
        return _is_own(module, code.co_filename) and (_rewritten(function) or True)
    if isinstance(function, BuiltinFunctionType):
        owner = function.__self__
        if isinstance(owner, ModuleType):
            return _is_neutral(owner.__name__.removeprefix("_"))
        is_ufunc = type(owner).__name__ == "ufunc"
        return is_ufunc or isinstance(owner, list | dict | set | str | collections.deque)
    if isinstance(function, type):
        return function is not type and _takes_stand_ins(function)
    kind = type(function)
    return kind is MethodType or (not _is_neutral(kind.__module__) and _takes_stand_ins(kind))


def _hooked(hook: str, node: ast.expr) -> ast.expr:
    # The compiler would warn of a call on a bare constant.
    name = ast.IfExp(ast.Constant(True), ast.Constant(hook), ast.Constant(None))
    call = ast.Call(name, [node], [])
    for part in (call, name, name.test, name.body, name.orelse):
        ast.copy_location(part, node)
    return call


def _add_hooks(statements: list[ast.stmt]) -> None:
    for node in [node for statement in statements for node in ast.walk(statement)]:
        if isinstance(node, ast.Call):
            node.func = _hooked(_CALLEE, node.func)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            node.value = _hooked(_TARGET, node.value)


def _bound(code: CodeType) -> CodeType:
    def bind(constant: object) -> object:
        if isinstance(constant, CodeType):
            return _bound(constant)
        return _HOOKS.get(constant, constant) if isinstance(constant, str) else constant

    return code.replace(co_consts=tuple(map(bind, code.co_consts)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _lines_of(statement: ast.stmt) -> range:
    first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    return range(first, (statement.end_lineno or first) + 1)


def _parsed(source: str, file: str) -> ast.Module:
    try:
        return ast.parse(source, file)
    except SystemError:
        # Python 3.11.5 to 3.12.0 fail if a garbage collection lets another parse begin meanwhile.
        return _parsed(source, file)


def _compiled(source: ast.Module | str, file: str, flags: int) -> list[CodeType]:
    return list(_nested(compile(source, file, "exec", flags, dont_inherit=True)))


@functools.lru_cache(4)
def _outline(source: str, file: str, flags: int) -> tuple[list[range], list[CodeType]]:
    """The lines of each statement of a module, and the code of its functions."""
    module = _parsed(source, file)
    return [*map(_lines_of, module.body)], _compiled(module, file, flags)


def _rewritten(function: FunctionType) -> CodeType | None:
    code = function.__code__
    file, flags = code.co_filename, code.co_flags & _FUTURES
    linecache.checkcache(file)
    lines = linecache.getlines(file, function.__globals__)
    try:
        statements, in_module = _outline("".join(lines), file, flags)
        own = next(span for span in statements if code.co_firstlineno in span)
        module = _parsed(
            "\n" * (own.start - 1) + "".join(lines[own.start - 1 : own.stop - 1]), file
        )
        alone = _compiled(module, file, flags)
        # A notebook compiles each statement alone, which can give other code than a module has.
        candidates = (
            alone
            if code in alone
            else [other for other in in_module if other.co_firstlineno in own]
        )
        _add_hooks(module.body)
        hooked = dict(zip(candidates, _compiled(module, file, flags), strict=True))[code]
    except (StopIteration, KeyError, SyntaxError, ValueError, RecursionError):
        return None
    return _bound(hooked) if hooked.co_freevars == code.co_freevars else None
