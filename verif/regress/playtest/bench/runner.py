"""Selects the benchmarks of a project, runs them, and saves their results."""

import runpy
from collections.abc import Iterator
from pathlib import Path

from ..project.project import Project
from ..support.errors import UsageError
from ..support.json_store import write_json
from ..support.suggestions import format_suggestions
from .baselines import BASELINES
from .compare import compare_with_baselines, select_baselines, verify_baselines_detect_bug
from .rows import BenchmarkRow, compute_means
from .workloads import find_workloads

RESULTS_FILE = "bench.json"


class BenchmarkRunner:
    def __init__(
        self,
        project: Project,
        names: list[str],
        baseline_names: list[str],
        rounds: int,
        verify_baselines: bool,
    ) -> None:
        """Empty `names` or `baseline_names` selects all. Raises UsageError for an unknown benchmark."""
        self._project = project
        self._baseline_names = baseline_names
        self._rounds = rounds
        self._verify_baselines = verify_baselines
        directory = project.root / "benchmarks"
        self._workloads = {workload.name: workload for workload in find_workloads(directory)}
        # Each script defines `measure(project, rounds) -> list[BenchmarkRow]`.
        self._scripts = {file.stem: file for file in sorted(directory.glob("figures/*.py"))}
        known_names = [*self._workloads, *self._scripts]
        self._names = names or known_names
        if not self._names:
            raise UsageError(f"{directory} has no benchmarks")
        for name in self._names:
            if name not in known_names:
                raise UsageError(f"no benchmark is called '{name}'{format_suggestions(name, known_names)}")

    def run_benchmarks(self, output_directory: Path) -> Iterator[BenchmarkRow]:
        """Yields each benchmark's rows, then the means. RESULTS_FILE is rewritten after each benchmark."""
        output_directory.mkdir(parents=True, exist_ok=True)
        averaged_names = {name for name, workload in self._workloads.items() if workload.config.in_mean}
        goals = {baseline.name: baseline.goal for baseline in BASELINES}
        rows: list[BenchmarkRow] = []
        means: list[BenchmarkRow] = []
        for name in self._names:
            new_rows = self._run_benchmark(name)
            rows += new_rows
            means = compute_means([row for row in rows if row.workload in averaged_names], goals)
            write_json(output_directory / RESULTS_FILE, rows=rows, means=means)
            yield from new_rows
        yield from means

    def _run_benchmark(self, name: str) -> list[BenchmarkRow]:
        if not (workload := self._workloads.get(name)):
            return list(runpy.run_path(str(self._scripts[name]))["measure"](self._project, self._rounds))
        baselines = select_baselines(workload, self._baseline_names)
        if self._verify_baselines:
            verify_baselines_detect_bug(self._project, workload, baselines)
        return compare_with_baselines(self._project, workload, baselines, self._rounds) if baselines else []
