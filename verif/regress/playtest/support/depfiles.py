"""Reads the dependency files that compilers and CMake write."""

import re
from pathlib import Path

_WORD = re.compile(r"(?:\\[ #]|[^\s\\])+")


def read_depfile(path: Path) -> tuple[str, list[str]]:
    """Returns the target and the prerequisites of the one rule in the Makefile `path`."""
    words = _WORD.findall(path.read_text(encoding="utf-8", errors="surrogateescape"))
    target, *prerequisites = [word.replace("\\", "").replace("$$", "$") for word in words] or [""]
    return target.removesuffix(":"), prerequisites
