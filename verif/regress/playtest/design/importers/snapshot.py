"""A snapshot replaces an imported file in a copy of a design, so that the copy reads only its own files."""

import os
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import msgspec

from ..paths import normalize_path
from .importer import ImportResult

_HEADER = "# A snapshot of an import, written by Playtest.\n"


def format_snapshot(result: ImportResult) -> str:
    """Returns `result` as text, with its paths relative to the imported file."""
    directory = result.config_files[0].parent

    def encode_value(value: object) -> str:
        return os.fsencode(os.path.relpath(value, directory)).hex() if isinstance(value, Path) else str(value)

    return _HEADER + msgspec.json.encode(result, enc_hook=encode_value).decode()


def read_snapshot(path: Path) -> ImportResult | None:
    """Returns None if `path` is not a snapshot."""

    def decode_value(kind: type, text: str) -> object:
        return (
            normalize_path(path.parent / os.fsdecode(bytes.fromhex(text))) if kind is Path else Fraction(text)
        )

    content = path.read_bytes()
    if not content.startswith(_HEADER.encode()):
        return None
    result = msgspec.json.decode(content[len(_HEADER) :], type=ImportResult, dec_hook=decode_value)
    return replace(result, config_files=[path])
