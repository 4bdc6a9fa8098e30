"""Measures the runner's overhead per run, and how its time and memory scale with the run count."""

from playtest.bench.overhead import measure_overhead
from playtest.bench.rows import BenchmarkRow, make_upper_limit_row
from playtest.project.project import Project

TEST = "transform.cordic.keeps_order_under_back_pressure"


def measure(project: Project, rounds: int) -> list[BenchmarkRow]:
    """Ignores `rounds`: each result is a mean over thousands of runs."""
    small, large = (measure_overhead(project, TEST, runs, ["--set", "items=1"]) for runs in (10_000, 100_000))
    growth = large.cpu_milliseconds_per_run / small.cpu_milliseconds_per_run
    return [
        make_upper_limit_row("runner overhead, 10,000 runs", small.milliseconds_per_run, 5, "ms a run"),
        make_upper_limit_row("runner overhead, 100,000 runs", large.milliseconds_per_run, 5, "ms a run"),
        make_upper_limit_row("runner CPU per run, 10x the runs", growth, 1.25, "times as much"),
        make_upper_limit_row("runner memory, 10,000 runs", small.peak_megabytes, 500, "MB"),
        make_upper_limit_row("runner memory, 100,000 runs", large.peak_megabytes, 500, "MB"),
        make_upper_limit_row("report's page, 100,000 runs", large.report_bytes / 2**20, 2, "MB"),
    ]
