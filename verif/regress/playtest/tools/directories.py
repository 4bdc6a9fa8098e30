"""The one directory that holds the tools. Any number of checkouts and processes may share it."""

import os
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

# The repository that this package runs from, or None once it is installed.
CHECKOUT = PACKAGE.parents[2] if PACKAGE.match("verif/regress/playtest") else None

# Holds pyproject.toml and the C++ library's sources, laid out as in the repository.
SOURCE = CHECKOUT or PACKAGE / "source"


def get_tools_directory() -> Path:
    if override := os.environ.get("PLAYTEST_TOOLS"):
        return Path(override).absolute()
    if CHECKOUT:
        return CHECKOUT / ".tools"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "playtest"


def print_setup_message(description: str) -> None:
    print(f"Setting up {description}", file=sys.stderr, flush=True)
