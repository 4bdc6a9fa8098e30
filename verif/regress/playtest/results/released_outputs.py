"""Identifies Playtest's files in an output directory that has no manifest, as release 0.1.0 wrote them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

_RUN_FILES = [
    "run.log",
    "transactions.log",
    "waves.fst",
    "waves.vcd",
    "waves.gtkw",
    "waves.tcl",
    "waves.sucl",
]
_REPORT_PAGES = [
    "index",
    "causes",
    "plan",
    "coverage",
    "tests",
    "metrics",
    "trends",
    "coverage-*",
    "source-*-*-*",
]
_REPORT_PATTERNS = [
    *("lcov.info", "holes.txt", "ranking.json", "report/site.js", "report/style.css", "report/film-*.webp"),
    *(f"report/{page}.html" for page in _REPORT_PAGES),
]
_RUN_PATTERNS = [
    *(f"runs/*.*.*/[0-9]*/**/{name}" for name in _RUN_FILES),
    f"layouts/{'[0-9a-f]' * 16}.json",
    "slurm/array-????????/**/*",
]
_VENDOR_FILES = ["files.sha256", "clocks.xdc", "clocks.sdc", "vivado.tcl", "quartus.tcl"]


def _read_record(path: Path, *keys: str) -> dict[str, Any]:
    """Returns the first line of `path` if it is a JSON object with a format and `keys`, and otherwise {}."""
    with suppress(OSError, msgspec.DecodeError, UnicodeError), path.open("rb") as file:
        record = msgspec.json.decode(file.readline(), type=dict[str, Any])
        if record.keys() >= {"format", *keys}:
            return record
    return {}


def _list_run_files(run: dict[str, Any] | None) -> list[str]:
    return list((run or {}).get("files", []))


def list_released_files(directory: Path) -> Iterator[str]:
    """Yields the files that the records in `directory` account for, relative to it."""
    patterns = []
    if _read_record(directory / "coverage.json", "designs", "layouts"):
        patterns.append("coverage.json")
    if results := _read_record(directory / "results.json", "info", "runs"):
        patterns.append("results.json")
        if "coverage.json" in patterns:
            patterns += ["junit.xml", "summary.md", *_RUN_PATTERNS]
            # `debug` writes neither a ranking nor a report.
            patterns += _REPORT_PATTERNS if _read_record(directory / "ranking.json", "runs") else []
        for run in results["runs"]:
            yield from _list_run_files(run)
    if _read_record(directory / "journal.jsonl", "info", "retries"):
        patterns += ["journal.jsonl", *_RUN_PATTERNS]
        for line in (directory / "journal.jsonl").read_bytes().splitlines()[1:]:
            with suppress(msgspec.DecodeError, UnicodeError):
                yield from _list_run_files(msgspec.json.decode(line)[0])
    if bugs := _read_record(directory / "bugs.json", "bugs"):
        patterns += ["bugs.json", *(f"planted-runs/*/*.*.*/[0-9]*/{name}" for name in _RUN_FILES)]
        for bug in bugs["bugs"]:
            yield from _list_run_files(bug.get("run"))
    if _read_record(directory / "bench.json", "rows", "means"):
        patterns.append("bench.json")
    if signoff := _read_record(directory / "signoff.json", "designs"):
        patterns += ["signoff.json", "report/signoff.html"]
        for design in signoff["designs"]:
            yield from (f"{design}/vendor/{name}" for name in _VENDOR_FILES)
            yield f"{design}/survivors.txt"
        patterns.append("*/netlist-runs/*.*.*/[0-9]*/**/*")
    patterns += ["replays/*-*-*-[0-9]*.json"] if results else []
    for pattern in patterns:
        yield from (str(path.relative_to(directory)) for path in directory.glob(pattern))
