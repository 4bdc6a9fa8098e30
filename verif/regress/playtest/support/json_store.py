"""Reads and writes the JSON files that outlive a command. Each carries a format version."""

from pathlib import Path
from typing import TypeVar

import msgspec

from .errors import UsageError
from .manifest import claim_file

FORMAT = 1
T = TypeVar("T")


class _Versioned(msgspec.Struct):
    format: int


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise UsageError(f"{path}: format {version} is from a later Playtest; this one reads up to {FORMAT}")


def read_json(path: Path, schema: type[T]) -> T:
    try:
        text = path.read_text(encoding="utf-8-sig")
        check_format(path, msgspec.json.decode(text, type=_Versioned).format)
        return msgspec.json.decode(text, type=schema)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UsageError(f"{path}: {error}") from None


def write_json(path: Path, **fields: object) -> None:
    write_atomically(path, msgspec.json.encode({"format": FORMAT, **fields}) + b"\n")


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replaces `path` with all of `content`, or leaves it unchanged, even if the disk is full."""
    claim_file(path)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
