"""Finds the local headers of C and C++ sources without running a compiler."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_INCLUDE = re.compile(rb'#\s*include\s*"([^"\n]+)"')


def list_cpp_files(sources: Iterable[Path], include_directories: Sequence[Path]) -> list[Path]:
    """Returns `sources`, then each header that they may include by a quoted name, transitively."""
    files = list(dict.fromkeys(sources))
    for file in files:
        for name in map(os.fsdecode, _INCLUDE.findall(file.read_bytes()) if file.is_file() else ()):
            for directory in (file.parent, *include_directories):
                if (header := Path(os.path.normpath(directory / name))).is_file() and header not in files:
                    files.append(header)
    return files
