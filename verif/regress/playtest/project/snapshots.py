"""Immutable copies of built programs, so that a later build cannot change what a running command executes.

A snapshot is a directory under `<build>/snapshots/`, named by a hash of its content. Its files are hard links
to one copy of each content. It is deleted once it is superseded and no process holds its lock.
"""

import fcntl
import os
import re
import shutil
import weakref
from collections.abc import Mapping
from pathlib import Path

from ..support.hashing import hash_file, hash_values
from ..support.locking import LOCK_FILE, lock_directory
from ..support.process import run_tool

SNAPSHOTS_DIRECTORY = "snapshots"
# `playtest_use_models` puts this directory first in the run-time search path of a testbench.
LIBRARY_DIRECTORY = "snapshot-libraries"
_SYSTEM_DIRECTORIES = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")


class SnapshotStore:
    """The snapshots that it creates last at least as long as it does."""

    def __init__(self, build_directory: Path) -> None:
        self._directory = build_directory / SNAPSHOTS_DIRECTORY
        self._contents = self._directory / ".contents"
        self._locked: set[Path] = set()

    def create_snapshot(self, name: str, files: Mapping[str, Path], links: Mapping[str, Path]) -> Path:
        """Returns a directory with copies of `files` and the symbolic `links`, each by its relative path."""
        with lock_directory(self._directory):
            self._contents.mkdir(exist_ok=True)
            hashes = {path: self._store_content(file) for path, file in files.items()}
            snapshot = self._directory / name / hash_values(hashes, dict(links))[:16]
            if not (snapshot / LOCK_FILE).exists():  # The lock file is written last.
                shutil.rmtree(snapshot, ignore_errors=True)
                for path in [*hashes, *links]:
                    (snapshot / path).parent.mkdir(parents=True, exist_ok=True)
                for path, digest in hashes.items():
                    os.link(self._contents / digest, snapshot / path)
                for path, target in links.items():
                    (snapshot / path).symlink_to(target)
            if snapshot not in self._locked:
                descriptor = os.open(snapshot / LOCK_FILE, os.O_RDWR | os.O_CREAT, 0o666)
                weakref.finalize(self, os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_SH)
                self._locked.add(snapshot)
            self._remove_superseded(snapshot)
        return snapshot

    def _store_content(self, file: Path) -> str:
        digest = hash_file(file)
        if not (self._contents / digest).exists():
            copy = Path(shutil.copy(file, self._contents / "partial"))
            digest = hash_file(copy)  # `file` may have changed since it was hashed.
            copy.replace(self._contents / digest)
        return digest

    def _remove_superseded(self, current: Path) -> None:
        superseded = set(current.parent.iterdir()) - self._locked
        for snapshot in superseded:
            with (snapshot / LOCK_FILE).open("a") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                (snapshot / LOCK_FILE).unlink()
            shutil.rmtree(snapshot, ignore_errors=True)
        for content in self._contents.iterdir() if superseded else ():
            if content.stat().st_nlink == 1:
                content.unlink()


def list_linked_libraries(executable: Path) -> dict[str, Path]:
    """Returns the shared libraries of `executable`, other than the system's, by their path in a snapshot."""
    output = run_tool(["ldd", executable], check=False, decode_errors="surrogateescape").stdout
    return {
        f"{LIBRARY_DIRECTORY}/{name}": Path(file)
        for name, file in re.findall(r"(\S+) => (.*) \(0x", output)
        if not file.startswith(_SYSTEM_DIRECTORIES)
    }
