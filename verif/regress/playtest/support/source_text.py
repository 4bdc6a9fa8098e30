"""Selects source code by its text, so that waivers and injected bugs survive edits elsewhere in a file."""

import re
from pathlib import Path

from .errors import UsageError
from .suggestions import format_suggestions
from .toml_config import StrictTomlModel


class SourceSelector(StrictTomlModel):
    """The TOML keys that narrow a search. Each subclass adds the key for the text to find."""

    file: str = ""  # Relative to the project.
    after: str = ""  # Takes the first match after this text.
    every: bool = False  # Takes all matches.

    def find_spans(self, text: str, source: str, error_context: str) -> list[tuple[int, int]]:
        """Returns the spans of `text`, ignoring white space. Errors start with `error_context`."""
        start = (
            self._require_unique_span(
                self._find_all_spans(self.after, source, 0, error_context), source, error_context
            )[1]
            if self.after
            else 0
        )
        spans = self._find_all_spans(text, source, start, error_context)
        if self.every:
            return spans
        return spans[:1] if self.after else [self._require_unique_span(spans, source, error_context)]

    def _find_all_spans(
        self, text: str, source: str, start: int, error_context: str
    ) -> list[tuple[int, int]]:
        pattern = re.compile(r"\s+".join(map(re.escape, text.split())))
        if text.strip() and (spans := [match.span() for match in pattern.finditer(source, start)]):
            return spans
        hint = format_suggestions(text, (line.strip() for line in source[start:].split("\n")))
        raise UsageError(f"{error_context}: {self.file} has no '{text.strip()}'{hint}")

    def _require_unique_span(
        self, spans: list[tuple[int, int]], source: str, error_context: str
    ) -> tuple[int, int]:
        if len(spans) > 1:
            text = source[slice(*spans[0])]
            lines = ", ".join(str(get_line_number(source, start)) for start, _ in spans[:8])
            advice = "quote more of it, or add `after` or `every`"
            raise UsageError(f"{error_context}: '{text}' is in {self.file} at lines {lines}; {advice}")
        return spans[0]


def get_line_number(source: str, offset: int) -> int:
    return source.count("\n", 0, offset) + 1


def read_source(path: Path) -> str:
    """Reads a text file. `encode_source` restores any bytes that are not UTF-8."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def encode_source(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
