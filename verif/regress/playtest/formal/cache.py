"""Stores what the engines have found out about a cone of influence, by the hash of the cone."""

import threading
from pathlib import Path

import msgspec

from ..support.hashing import hash_file, hash_values
from ..support.json_store import read_json, write_json
from .aig import require_abc


class CacheEntry(msgspec.Struct):
    is_unreachable: bool
    counterexample: list[str] | None
    depth: int
    engine: str


class ResultCache:
    def __init__(self, directory: Path, fresh: bool) -> None:
        """If `fresh`, entries are written but not read."""
        directory.mkdir(parents=True, exist_ok=True)
        self._directory = directory
        self._fresh = fresh
        self._tool_hash = hash_file(require_abc())
        self._lock = threading.Lock()  # Goals with equal cones share a file.

    def _get_file(self, key: str) -> Path:
        return self._directory / f"{hash_values(key, self._tool_hash)}.json"

    def load_entry(self, key: str) -> CacheEntry | None:
        file = self._get_file(key)
        return read_json(file, CacheEntry) if file.exists() and not self._fresh else None

    def store_entry(self, key: str, entry: CacheEntry) -> None:
        with self._lock:
            write_json(self._get_file(key), **msgspec.structs.asdict(entry))
