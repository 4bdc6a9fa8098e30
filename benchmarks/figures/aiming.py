"""Measures the cycles to coverage closure in Tetris, with and without coverage-driven stimulus."""

from statistics import median

from playtest.bench.compare import run_with_nightly_options
from playtest.bench.rows import BenchmarkRow
from playtest.project.project import Project

TEST = "tetris.game.closes_coverage"
SEEDS = range(1, 11)
MAX_KEY_PRESSES = 1_000_000  # The stimulus limit of a run.


def measure(project: Project, rounds: int) -> list[BenchmarkRow]:
    """Ignores `rounds`, since cycle counts are deterministic. A run at the limit counts as closed."""
    project.build_targets(["tetris.game"])
    aimed, unaimed = (
        [
            run_with_nightly_options(
                project, TEST, seed, {"aim": aim, "require_closure": aim, "presses": str(MAX_KEY_PRESSES)}
            )
            for seed in SEEDS
        ]
        for aim in ("true", "false")
    )
    aimed_cycles, unaimed_cycles = (median(run.cycles for run in runs) for runs in (aimed, unaimed))
    note = f"{aimed_cycles:,.0f} and {unaimed_cycles:,.0f} cycles"
    if holes := [run.metrics["holes"] for run in unaimed if run.metrics["holes"]]:
        note += (
            f"; a lower bound: {len(holes)} unaimed runs hit the limit, "
            f"a median of {median(holes):g} bins short"
        )
    return [BenchmarkRow("tetris coverage closure", "unaimed", unaimed_cycles / aimed_cycles, 5, note)]
