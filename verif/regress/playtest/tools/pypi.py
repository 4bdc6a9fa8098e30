"""PyPI packages, in the virtual environment `<tools>/venv`."""

import importlib.util
import re
import sys
import tomllib
from pathlib import Path

from ..support.locking import lock_directory
from ..support.process import run_tool
from . import apt
from .directories import SOURCE, get_tools_directory, print_setup_message


def get_requirements(*extras: str) -> list[str]:
    """Returns the pinned dependencies, with those of the optional groups `extras`."""
    project = tomllib.loads((SOURCE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    optional = project["optional-dependencies"]
    return [*project["dependencies"], *(pin for extra in extras for pin in optional[extra])]


def install_packages(pins: list[str]) -> Path:
    """Returns the environment's Python."""
    venv = get_tools_directory() / "venv"
    python = venv / "bin/python"
    if python.exists() and not _find_missing_packages(venv, pins):
        return python
    if not importlib.util.find_spec("ensurepip"):
        apt.install_packages(["python3-venv"])
    with lock_directory(get_tools_directory()):
        if not (python.exists() and (venv / "pins").exists()):
            print_setup_message(f"Python in {venv}")
            run_tool([sys.executable, "-m", "venv", "--clear", venv])
            (venv / "pins").mkdir()
        if missing := _find_missing_packages(venv, pins):
            print_setup_message(f"Python packages: {' '.join(missing)}")
            run_tool([python, "-m", "pip", "install", *missing])
            for pin in missing:
                _get_stamp_path(venv, pin).write_text(pin)
    return python


def _get_stamp_path(venv: Path, pin: str) -> Path:
    return venv / "pins" / re.split(r"[^\w.-]", pin)[0]


def _find_missing_packages(venv: Path, pins: list[str]) -> list[str]:
    return [
        pin
        for pin in pins
        if not _get_stamp_path(venv, pin).exists() or _get_stamp_path(venv, pin).read_text() != pin
    ]
