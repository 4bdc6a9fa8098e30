"""Measures constrained-random throughput, for four fields and three constraints."""

from statistics import median

from playtest.bench.compare import run_with_nightly_options
from playtest.bench.rows import BenchmarkRow, make_lower_limit_row
from playtest.project.project import Project

BENCH = "benchmark.draws"
DRAWS = 3_000_000


def measure(project: Project, rounds: int) -> list[BenchmarkRow]:
    project.build_targets([BENCH])
    executable = str(project.build_directory / "benches" / BENCH)
    runs = [
        run_with_nightly_options(project, f"{BENCH}.bursts", seed, {"draws": str(DRAWS)}, executable)
        for seed in range(rounds)
    ]
    return [
        make_lower_limit_row(
            "constrained draws", DRAWS / median(run.cpu_seconds for run in runs) / 1e6, 1, "million/s"
        )
    ]
