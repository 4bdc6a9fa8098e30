"""The journal that `--resume` reads: one line per finished run.

It is deleted when the regression completes.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ..execution.protocol import CoverageCounts
from ..results.records import RegressionMetadata, Run
from ..support.errors import UsageError
from ..support.json_store import FORMAT, check_format, write_atomically
from .selection import PlannedRun


class JournalHeader(msgspec.Struct):
    metadata: RegressionMetadata = msgspec.field(name="info")
    retries: list[PlannedRun]
    format: int = FORMAT


class JournalEntry(msgspec.Struct, array_like=True):
    run: Run
    elapsed: float  # Seconds since the regression started.
    settings_read: list[str]
    packed_coverage: bytes
    data_files: dict[str, str] = {}  # The hash of each file that this run was the first to read.

    @property
    def coverage(self) -> CoverageCounts | None:
        return _COUNTS_DECODER.decode(zlib.decompress(self.packed_coverage))


_COUNTS_DECODER = msgspec.msgpack.Decoder(CoverageCounts | None)
_ENTRY_DECODER = msgspec.json.Decoder(JournalEntry)


def pack_coverage(coverage: CoverageCounts | None) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(coverage), 1)


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def write_header(self, header: JournalHeader) -> None:
        write_atomically(self.path, msgspec.json.encode(header) + b"\n")

    def append_entry(self, entry: JournalEntry) -> None:
        with self.path.open("ab") as file:
            file.write(msgspec.json.encode(entry) + b"\n")

    def read_header(self) -> JournalHeader:
        with self.path.open("rb") as file:
            try:
                header = msgspec.json.decode(file.readline(), type=JournalHeader)
            except msgspec.DecodeError as error:
                raise UsageError(f"{self.path}: {error}; run again without --resume") from None
        check_format(self.path, header.format)
        return header

    def read_entries(self) -> Iterator[JournalEntry]:
        """Yields the entries.

        Skips lines truncated by a full disk or power loss, so that their runs repeat.
        """
        with self.path.open("r+b") as file:
            line = file.readline()
            for line in file:
                try:
                    yield _ENTRY_DECODER.decode(line)
                except msgspec.DecodeError:
                    continue
            if not line.endswith(b"\n"):
                file.write(b"\n")
