"""Formats values for messages and reports. Imports only the standard library."""

import re
from pathlib import Path

_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def replace_control_characters(text: str) -> str:
    """Replaces each character that controls a terminal, or that XML forbids, with U+FFFD."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def truncate_middle(text: str, limit: int) -> str:
    """Returns `text`, or only its head and tail if it is longer than `limit` characters."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[{len(text) - limit} characters left out]\n{text[-limit // 2 :]}"


def format_path(path: Path) -> str:
    """Returns `path` relative to the working directory if it is below it, and unchanged otherwise."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def format_count(count: int, noun: str) -> str:
    """Returns a phrase such as `1 run` or `1,200 runs`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
