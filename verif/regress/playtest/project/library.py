"""Compiles the C++ library once, for all the projects that call `find_package(Playtest)`."""

import re
import shutil
from pathlib import Path

from ..support.hashing import hash_files, hash_values
from ..support.locking import lock_directory
from ..tools import require_tool
from ..tools.directories import CHECKOUT, PACKAGE, SOURCE, get_tools_directory
from . import cmake

_FINDS_PLAYTEST = re.compile(rb"(?im)^[^#\n]*find_package\s*\(\s*Playtest\b")


def prepare_library(root: Path, worker_count: int) -> list[str]:
    """Brings the library up to date, and returns the CMake options with which the project finds it."""
    if not _FINDS_PLAYTEST.search((root / "CMakeLists.txt").read_bytes()):
        return []
    source = CHECKOUT or _copy_library_source()
    build = source / "build"
    cmake.configure_project(source, build, *([] if CHECKOUT else ["-DPLAYTEST_BUILD_TESTS=OFF"]))
    cmake.build_targets(source, build, ["playtest", "playtest_main"], worker_count, "Building the library")
    return [f"-DPlaytest_DIR={build}"]


def _copy_library_source() -> Path:
    """Copies the sources to the tools directory, in the repository's layout, once for each version."""
    source_files = sorted(file for file in SOURCE.rglob("*") if file.is_file())
    digest = hash_values(PACKAGE, require_tool("verilator"), hash_files(source_files))
    directory = get_tools_directory() / f"library-{digest[:12]}"
    package = directory / "verif/regress/playtest"
    with lock_directory(directory):
        if not package.is_symlink():
            shutil.copytree(SOURCE, directory, dirs_exist_ok=True)
            package.parent.mkdir(exist_ok=True)
            package.symlink_to(PACKAGE)
    return directory
