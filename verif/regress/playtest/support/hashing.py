"""SHA-256 content hashes of files and values."""

import hashlib
import os
import stat
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec

ABSENT = "absent"
# A second write within the timestamp resolution of a file system may leave the signature unchanged.
_TIMESTAMP_RESOLUTION_NS = 2 * 10**9

FileSignature = tuple[int, int, int, int]  # The inode, size, mtime and ctime.
_hashes: dict[tuple[str, FileSignature], str] = {}


def get_file_signature(path: Path | str) -> FileSignature | None:
    """Returns a value that every write or replacement of the file changes, or None if it is not a file.

    Unlike the mtime, the ctime cannot be set back.
    """
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    signature = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return signature if stat.S_ISREG(status.st_mode) else None


def hash_file(path: Path | str) -> str:
    """Returns the SHA-256 of the file's content in hexadecimal, or ABSENT if there is no such file."""
    if not (signature := get_file_signature(path)):
        return ABSENT
    key = str(path), signature
    if key in _hashes:
        return _hashes[key]
    is_stable = signature[3] < time.time_ns() - _TIMESTAMP_RESOLUTION_NS
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(min(signature[1] + 1, 1 << 20)):
            digest.update(chunk)
    if is_stable:
        _hashes[key] = digest.hexdigest()
    return digest.hexdigest()


def hash_files(paths: Iterable[Path | str]) -> str:
    """Returns one hash of the files' contents, in order. It does not depend on their paths."""
    digest = hashlib.sha256()
    for file_hash in map(hash_file, paths):
        digest.update(ABSENT.encode() if file_hash == ABSENT else bytes.fromhex(file_hash))
    return digest.hexdigest()[:32]


def hash_values(*values: object) -> str:
    """Returns the SHA-256 of the canonical JSON encoding of `values`."""
    return hashlib.sha256(msgspec.json.encode(values, enc_hook=str, order="deterministic")).hexdigest()


def read_file_system_time_ns(directory: Path) -> int:
    """Returns the ctime of a file written now in `directory`, whose clock may differ from this machine's."""
    with tempfile.TemporaryFile(dir=directory) as file:
        return os.fstat(file.fileno()).st_ctime_ns


def is_written_after(path: Path | str, time_ns: int) -> bool:
    """Returns whether the file was written or replaced after `time_ns`, whatever its mtime is."""
    signature = get_file_signature(path)
    return signature is not None and time_ns < signature[3] <= time.time_ns() + _TIMESTAMP_RESOLUTION_NS
