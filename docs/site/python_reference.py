"""The reference of the installed Python package, as Markdown."""

import inspect
from collections.abc import Iterator
from typing import Any

import tblob


def public(owner: object) -> Iterator[tuple[str, Any]]:
    return (item for item in sorted(vars(owner).items()) if not item[0].startswith("_"))


def call_of(name: str, function: Any) -> str:
    """Without annotations, which name private types."""
    parameters = inspect.signature(function).parameters.values()
    plain = [p.replace(annotation=p.empty) for p in parameters if p.name not in ("self", "cls")]
    return f"{name}{inspect.Signature(plain)}"


def entry(level: int, name: str, member: Any) -> str:
    call = f"```text\n{call_of(name, member)}\n```\n\n" if inspect.isroutine(member) else ""
    if not (text := inspect.getdoc(member)):
        raise ValueError(f"{name} has no docstring")
    return f"{'#' * level} {name}\n\n{call}{text}\n"


def class_entries(name: str, kind: type) -> Iterator[str]:
    yield entry(2, name, kind)
    members = vars(kind)
    for special in ("__new__", "__init__", "__call__"):
        function = getattr(kind, special)
        if special in members and inspect.isfunction(function) and function.__doc__:
            called = name.lower() if special == "__call__" else name
            yield f"```text\n{call_of(called, function)}\n```\n\n{inspect.getdoc(function)}\n"
    # A compiled method has no signature, but its fallback has.
    for field, member in public(kind):
        is_compiled = inspect.ismethoddescriptor(member)
        yield entry(3, f"{name}.{field}", members[f"_{field}"] if is_compiled else member)


def python_reference() -> str:
    names = dict(public(tblob))
    classes = {name: kind for name, kind in names.items() if inspect.isclass(kind)}
    functions = {name: member for name, member in names.items() if inspect.isroutine(member)}
    constants = sorted(names.keys() - classes.keys() - functions.keys())
    parts = ["# Python reference\n", f"{inspect.getdoc(tblob)}\n"]
    parts += [", ".join(f"[{name}](#{name.lower()})" for name in [*classes, *functions]) + "\n"]
    parts += ["## Constants and dtypes\n", ", ".join(f"`{name}`" for name in constants) + "\n"]
    for name, kind in classes.items():
        parts += class_entries(name, kind)
    parts += ["## Functions\n", *(entry(3, name, member) for name, member in functions.items())]
    return "\n".join(parts)
