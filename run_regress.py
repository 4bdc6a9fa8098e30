#!/usr/bin/env python3
"""Playtest's command. With no arguments it sets up what is missing, builds, and runs the smoke suite."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Playtest needs Python 3.11 or later.")
    root = Path(__file__).resolve().parent
    sys.path.insert(0, str(root / "verif/regress"))
    from playtest.tools import enter_venv

    enter_venv()
    from playtest.cli import main

    sys.exit(main(default_project=root))
