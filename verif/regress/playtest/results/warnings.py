"""Totals the RTL's calls of `$warning` over the runs of a regression."""

from collections.abc import Iterable
from dataclasses import dataclass

from .records import Run


@dataclass
class WarningSummary:
    location: str
    message: str
    first_run: Run
    call_count: int = 0
    run_count: int = 0


def summarize_warnings(runs: Iterable[Run]) -> list[WarningSummary]:
    """Returns one summary per design and location, the most frequent first."""
    summaries: dict[tuple[str, str], WarningSummary] = {}
    for run in runs:
        for warning in run.warnings:
            summary = summaries.setdefault(
                (run.design, warning.location), WarningSummary(warning.location, warning.message, run)
            )
            summary.call_count += warning.count
            summary.run_count += 1
    return sorted(summaries.values(), key=lambda summary: -summary.call_count)
