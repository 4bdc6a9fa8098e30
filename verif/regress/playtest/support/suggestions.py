"""Formats "nearest name" suggestions for error messages."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path


def format_suggestions(name: str, known: Iterable[str]) -> str:
    """Returns a suffix such as `; nearest: a, b` for an error message about the unknown `name`."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    close = difflib.get_close_matches(name.lower(), by_lower, n=3, cutoff=0.4)
    return f"; nearest: {', '.join(by_lower[match] for match in close)}" if close else ""


def format_file_suggestions(missing: Path) -> str:
    return format_suggestions(missing.name, os.listdir(missing.parent) if missing.parent.is_dir() else [])
