"""What fused functions have done."""

from __future__ import annotations

import collections
import contextvars
import os
import sys
from collections.abc import Callable
from typing import NamedTuple

REPORTER: contextvars.ContextVar[Callable[[str, str], None] | None] = contextvars.ContextVar(
    "tblob.fuse.report", default=None
)
_WIDTH = 160


class Entry(NamedTuple):
    file: str
    line: int
    text: str
    times: int


class FuseReport:
    """Notes what the fused functions that are called within its `with` block do. Print it."""

    def __init__(self) -> None:
        self._notes: collections.Counter[tuple[str, str, int, str]] = collections.Counter()

    def __enter__(self) -> FuseReport:
        self._token = REPORTER.set(self._add)
        return self

    def __exit__(self, *_error: object) -> None:
        REPORTER.reset(self._token)

    def _add(self, kind: str, text: str) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in (
            "tblob",
            "numpy",
        ):
            frame = frame.f_back
        self._notes[kind, frame.f_code.co_filename, frame.f_lineno, text] += 1

    def _entries(self, kind: str) -> list[Entry]:
        return [Entry(*key[1:], times) for key, times in self._notes.items() if key[0] == kind]

    @property
    def passes(self) -> list[Entry]:
        """Each formula that ran, with its shape: its `file`, `line` and `text`, and how many
        `times`. What a function returns is computed at the line that called it."""
        return self._entries("pass")

    @property
    def stops(self) -> list[Entry]:
        """Likewise, each line at which fusing stopped, and why."""
        return self._entries("stop")

    def __str__(self) -> str:
        lines = []
        for title, entries in (("passes", self.passes), ("stops", self.stops)):
            lines.append(f"{title}: {sum(entry.times for entry in entries)}")
            for file, line, text, times in entries:
                shown = text if len(text) <= _WIDTH else f"{text[:_WIDTH]} ..."
                lines.append(f"  {os.path.basename(file)}:{line}  {times}x  {shown}")
        return "\n".join(lines)
