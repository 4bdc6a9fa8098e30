"""Tracks the files that runs read, such as memory images, so that all runs of a regression read the same."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..support.hashing import (
    FileSignature,
    get_file_signature,
    hash_file,
    is_written_after,
    read_file_system_time_ns,
)


class DataFileMonitor:
    def __init__(self, output_directory: Path) -> None:
        self.hashes: dict[str, str] = {}  # By absolute path.
        self._signatures: dict[str, FileSignature | None] = {}
        self._reported_count = 0
        self._start_ns = read_file_system_time_ns(output_directory)

    def get_new_hashes(self) -> dict[str, str]:
        """Returns the entries that `hashes` has gained since the last call."""
        new_hashes = dict(islice(self.hashes.items(), self._reported_count, None))
        self._reported_count = len(self.hashes)
        return new_hashes

    def find_changed_file(self, files_read: Iterable[str]) -> str | None:
        """Records `files_read`, and returns one that was written after this monitor was created, if any."""
        for file in files_read:
            if file not in self._signatures:
                self._signatures[file] = get_file_signature(file)
                digest = hash_file(file)
                is_changed = (
                    is_written_after(file, self._start_ns) or self.hashes.setdefault(file, digest) != digest
                )
                if is_changed:
                    self._signatures[file] = None
            if not self._signatures[file] or self._signatures[file] != get_file_signature(file):
                return file
        return None
