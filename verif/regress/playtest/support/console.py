"""Console output. Progress is a live bar on a terminal, and periodic lines elsewhere."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import rich.progress
from rich.console import Console
from rich.text import Text

from .text import replace_control_characters

_SECONDS_BETWEEN_LINES = 10


@cache
def _get_console() -> Console:
    return Console(soft_wrap=True, highlight=False, force_interactive=False if os.environ.get("CI") else None)


def print_line(text: str = "", style: str = "") -> None:
    _get_console().print(Text(replace_control_characters(text), style))


class Progress:
    def __init__(self, title: str, bar: rich.progress.Progress | None) -> None:
        self._title = title
        self._bar = bar
        self._task = bar.add_task(title, total=None, note="") if bar else rich.progress.TaskID(0)
        self._next_line_time = time.monotonic() + 2

    def update(self, completed: int, total: int, note: str = "") -> None:
        if self._bar:
            self._bar.update(
                self._task, completed=completed, total=total, note=replace_control_characters(note)
            )
        elif time.monotonic() >= self._next_line_time:
            self._next_line_time = time.monotonic() + _SECONDS_BETWEEN_LINES
            print_line(f"{self._title} {completed}/{total}  {note}".rstrip())


@contextmanager
def show_progress(title: str) -> Iterator[Progress]:
    if not _get_console().is_interactive:
        yield Progress(title, None)
        return
    with rich.progress.Progress(
        rich.progress.TextColumn(title, markup=False),
        rich.progress.BarColumn(24),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TimeElapsedColumn(),
        rich.progress.TextColumn("{task.fields[note]:.60}", markup=False),
        console=_get_console(),
        transient=True,
        refresh_per_second=4,
    ) as bar:
        yield Progress(title, bar)
