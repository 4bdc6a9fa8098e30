"""Keeps a build from overwriting the files in a directory that is not a build directory."""

import os
from pathlib import Path

from ..support.errors import UsageError

# The entries that CMake, Ninja and Playtest create, and later overwrite or delete.
_BUILD_OUTPUTS = (
    *("CMakeCache.txt", "CMakeFiles", "build.ninja", "cmake_install.cmake", "compile_commands.json"),
    *(
        "build.log",
        "playtest.json",
        "benches",
        "bsv",
        "models",
        "peers",
        "planted",
        "revisions",
        "snapshots",
        "signoff",
    ),
)


def check_build_directory(directory: Path) -> None:
    """Raises UsageError if no Playtest project was configured in `directory`, and it has a build's names."""
    cache = directory / "CMakeCache.txt"
    if (directory / "playtest-configured").exists() or (
        cache.is_file() and b"PLAYTEST_" in cache.read_bytes()
    ):
        return
    if (directory / ".playtest.lock").exists() and (directory / "CMakeFiles").exists():
        return  # Its first configuration is in progress, or was interrupted.
    for name in _BUILD_OUTPUTS:
        if os.path.lexists(directory / name):
            raise UsageError(
                f"{directory / name} is not part of a Playtest build, and would be replaced; "
                "move it away, or use another --build"
            )
