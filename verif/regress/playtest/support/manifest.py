"""The manifest of an output directory, which lists the only files that a command may overwrite or delete.

A file is listed before it is written, so a crash leaves no unlisted output. The functions at the end of this
module find the open manifest that covers a path, and `write_atomically` calls `claim_file`.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

import msgspec

from .errors import UsageError
from .locking import lock_directory

MANIFEST_FILE = ".playtest-manifest"


class _Entry(msgspec.Struct, array_like=True, omit_defaults=True):
    """One line of the manifest. A later line for the same name replaces an earlier one."""

    # "open" is a directory that a child process is writing to, and "unconfirmed" a file that appeared in one
    # before a crash. Such a file may be overwritten by a repeat of that process, but is never deleted.
    state: Literal["owned", "unconfirmed", "open", "released"]
    name: str  # Relative to the output directory.
    patterns: tuple[str, ...] = ()  # For "open": the file names that only the child process writes.
    foreign_files: tuple[str, ...] = ()  # For "open": the unlisted files that it held beforehand.


@dataclass
class _OpenDirectory:
    entry: _Entry
    unconfirmed_times: dict[str, int]  # The modification times of its unconfirmed files.


_DECODER = msgspec.json.Decoder(_Entry)
_open_manifests: list["Manifest"] = []


def _make_conflict_error(path: Path) -> UsageError:
    cause = "is a symbolic link" if path.is_symlink() else "was not written by Playtest"
    return UsageError(f"{path} {cause}, and would be replaced; move it away, or use another --out")


class Manifest:
    """Covers the files and directories `roots` of `directory`. Symbolic links are never followed."""

    def __init__(self, directory: Path, roots: Collection[str]) -> None:
        self.directory = directory
        self._roots = roots
        self._prefix = os.path.join(directory, "")
        self._owned: set[str] = set()
        self._unconfirmed: set[str] = set()
        self._open_directories: dict[str, _OpenDirectory] = {}
        self._created_parents: set[str] = set()

    def get_covered_name(self, path: Path | str) -> str:
        """Returns `path` relative to the directory, or "" if it is not under one of the roots."""
        text = os.path.normpath(path)
        name = text[len(self._prefix) :] if text.startswith(self._prefix) else ""
        return name if name.partition("/")[0] in self._roots else ""

    def load_entries(self, list_released_files: Callable[[Path], Iterable[str]]) -> None:
        entries: dict[str, _Entry] = {}
        if (path := self.directory / MANIFEST_FILE).exists():
            for line in path.read_bytes().splitlines():
                with suppress(msgspec.DecodeError, UnicodeError):  # A crash may truncate the last line.
                    entry = _DECODER.decode(line)
                    entries[entry.name] = entry
        else:
            entries = {name: _Entry("owned", name) for name in list_released_files(self.directory)}
        root = self.directory.resolve()
        for name, entry in entries.items():
            if entry.state == "released" or not os.path.lexists(self._prefix + name):
                continue
            parent, base_name = os.path.split(root / name)
            if (
                base_name == ".."
                or os.path.join(os.path.realpath(parent), base_name) != os.path.join(root, "") + name
            ):
                continue  # It leads through a symbolic link, or out of the directory.
            if entry.state == "open":
                for file in set(self._list_files(name)).difference(entry.foreign_files):
                    is_owned = any(fnmatchcase(os.path.basename(file), text) for text in entry.patterns)
                    (self._owned if is_owned else self._unconfirmed).add(file)
            elif not (root / name).is_dir():
                (self._owned if entry.state == "owned" else self._unconfirmed).add(name)
        self._unconfirmed -= self._owned
        self._rewrite_entries()

    def check_writable(self, name: str) -> None:
        """Raises UsageError if writing the file `name` would replace something that is not listed.

        A `name` with a trailing slash is a directory.
        """
        self._check_directory(os.path.dirname(name))
        if name.endswith("/"):
            return
        path = self.directory / name
        if path.is_symlink() or (path.exists() and not (name in self._owned or name in self._unconfirmed)):
            raise _make_conflict_error(path)

    def claim_file(self, name: str) -> None:
        self.check_writable(name)
        self._add_files([name])

    def claim_directory(self, name: str, patterns: tuple[str, ...]) -> list[str]:
        if name not in self._open_directories:
            self._check_directory(name)
            if (parent := os.path.dirname(name)) not in self._created_parents:
                # Concurrent child processes would race to create and remove a shared parent.
                os.makedirs(self._prefix + parent, exist_ok=True)
                self._created_parents.add(parent)
            unlisted = [file for file in self._list_files(name) if file not in self._owned]
            foreign = tuple(file for file in unlisted if file not in self._unconfirmed)
            for file in foreign:
                if any(fnmatchcase(os.path.relpath(file, name), pattern) for pattern in patterns):
                    raise _make_conflict_error(self.directory / file)
            times = {file: self._get_write_time(file) for file in unlisted if file in self._unconfirmed}
            self._open_directories[name] = _OpenDirectory(_Entry("open", name, patterns, foreign), times)
            self._append_entries([self._open_directories[name].entry])
        return [os.path.relpath(file, name) for file in self._open_directories[name].entry.foreign_files]

    def close_directory(self, name: str) -> None:
        if state := self._open_directories.pop(name, None):
            self._add_files(
                file
                for file in self._list_files(name)
                if file not in state.entry.foreign_files
                and state.unconfirmed_times.get(file) != self._get_write_time(file)
            )
            self._append_entries([_Entry("released", name)])
            with suppress(OSError):
                os.rmdir(self._prefix + name)

    def remove_files(self, name: str) -> None:
        self._check_directory(os.path.dirname(name))
        self.close_directory(name)
        files = [file for file in self._list_files(name) if file in self._owned]
        for file in files:
            os.unlink(self._prefix + file)
        self._owned.difference_update(files)
        self._append_entries([_Entry("released", file) for file in files])
        self._remove_empty_directories(map(os.path.dirname, files), name)

    def close_manifest(self) -> None:
        for name in list(self._open_directories):
            self.close_directory(name)
        self._remove_empty_directories(self._created_parents, "")
        self._rewrite_entries()

    def _remove_empty_directories(self, names: Iterable[str], top: str) -> None:
        """Removes each of `names` and its parents up to `top`, as long as they are empty."""
        for start in sorted(set(names), reverse=True):
            name = start
            with suppress(OSError):
                while name and len(name) >= len(top):
                    os.rmdir(self._prefix + name)
                    if top:
                        self._created_parents.discard(name)
                    name = os.path.dirname(name)

    def _check_directory(self, name: str) -> None:
        while name:
            path = self._prefix + name
            if os.path.lexists(path) and (os.path.islink(path) or not os.path.isdir(path)):
                raise _make_conflict_error(Path(path))
            name = os.path.dirname(name)

    def _list_files(self, name: str) -> Iterator[str]:
        """Yields the file or link `name`, or those under the directory `name`."""
        path = self._prefix + name
        if os.path.islink(path):
            yield name
        elif os.path.isdir(path):
            for child in os.listdir(path):
                # JSON cannot hold a name that is not valid UTF-8, so such a file stays unlisted.
                if child == child.encode(errors="replace").decode():
                    yield from self._list_files(f"{name}/{child}")
        elif os.path.exists(path):
            yield name

    def _get_write_time(self, name: str) -> int:
        return os.lstat(self._prefix + name).st_mtime_ns

    def _add_files(self, names: Iterable[str]) -> None:
        new_names = [name for name in names if name not in self._owned]
        self._append_entries([_Entry("owned", name) for name in new_names])
        self._owned.update(new_names)
        self._unconfirmed.difference_update(new_names)

    def _append_entries(self, entries: list[_Entry]) -> None:
        if entries:
            with open(self._prefix + MANIFEST_FILE, "ab", buffering=0) as file:
                file.write(msgspec.json.Encoder().encode_lines(entries))

    def _rewrite_entries(self) -> None:
        entries = [_Entry("owned", name) for name in sorted(self._owned)]
        entries += [_Entry("unconfirmed", name) for name in sorted(self._unconfirmed)]
        partial = self.directory / f"{MANIFEST_FILE}.partial"
        partial.write_bytes(msgspec.json.Encoder().encode_lines(entries))
        partial.replace(self.directory / MANIFEST_FILE)


@contextmanager
def open_manifest(
    directory: Path, outputs: Collection[str], list_released_files: Callable[[Path], Iterable[str]]
) -> Iterator[None]:
    """Locks `directory`, and applies its manifest to the first path component of each of `outputs`.

    `outputs` are files, and directories with a trailing slash. Raises UsageError if one cannot be written.
    `list_released_files` returns the outputs in a directory that has no manifest.
    """
    with lock_directory(directory, wait=False):
        manifest = Manifest(directory.absolute(), {name.partition("/")[0] for name in outputs})
        manifest.load_entries(list_released_files)
        for name in outputs:
            manifest.check_writable(name)
        _open_manifests.append(manifest)
        try:
            yield
        finally:
            _open_manifests.remove(manifest)
            with suppress(OSError):  # The appended entries suffice if the disk is full.
                manifest.close_manifest()


def _find_manifest(path: Path | str) -> tuple[Manifest | None, str]:
    for manifest in reversed(_open_manifests):
        if name := manifest.get_covered_name(path):
            return manifest, name
    return None, ""


def claim_file(path: Path) -> None:
    """Lists `path`, which is about to be written. Raises UsageError if it exists and is not listed."""
    manifest, name = _find_manifest(path)
    if manifest:
        manifest.claim_file(name)


def claim_directory(path: Path | str, patterns: tuple[str, ...]) -> list[str]:
    """Announces that a child process will write to `path`, and returns the files that it must not modify.

    `patterns` match the file names that it is known to write. Raises UsageError if an unlisted file has one.
    """
    manifest, name = _find_manifest(path)
    return manifest.claim_directory(name, patterns) if manifest else []


def close_directory(path: Path | str) -> None:
    """Lists the files that have appeared in `path` since `claim_directory`."""
    manifest, name = _find_manifest(path)
    if manifest:
        manifest.close_directory(name)


def remove_outputs(path: Path | str) -> None:
    """Deletes the listed files at or under `path`, and the directories there that this leaves empty."""
    manifest, name = _find_manifest(path)
    if manifest:
        manifest.remove_files(name)
