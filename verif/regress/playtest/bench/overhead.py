"""Measures what the runner adds to a regression of many short runs."""

import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..project.project import Project
from ..results.output_directory import REPORT_FILE, load_regression
from ..support.process import run_tool
from ..support.test_patterns import get_bench_name
from ..tools import require_tool


@dataclass(frozen=True)
class RunnerOverhead:
    """The cost of a whole `run -j1` command, including its report, minus the time inside the runs."""

    runs: int
    milliseconds_per_run: float  # Wall-clock.
    cpu_milliseconds_per_run: float
    peak_megabytes: float  # Resident.
    report_bytes: int  # The size of the report's index page.
    directory_bytes: int


def measure_overhead(project: Project, test: str, runs: int, options: Sequence[str] = ()) -> RunnerOverhead:
    """Runs `test` with `runs` seeds. `options` can shorten it, as `["--set", "items=1"]` does."""
    project.build_and_list_tests([get_bench_name(test)])
    with tempfile.TemporaryDirectory() as temporary_directory:
        output_directory, usage_file = Path(temporary_directory, "out"), Path(temporary_directory, "usage")
        command = [sys.executable, "-P", "-m", "playtest", "run", test, f"--seeds={runs}", "-j1", *options]
        command += [f"--project={project.root}", f"--build={project.build_directory}"]
        command += [f"--out={output_directory}", f"--history={temporary_directory}/history.sqlite"]
        start_time = time.monotonic()
        run_tool(
            [require_tool("time"), "--format=%U %S %M", f"--output={usage_file}", *command],
            environment={"PYTHONPATH": str(Path(__file__).parents[2])},
            error_context="the measured regression failed",
        )
        seconds = time.monotonic() - start_time
        user_seconds, system_seconds, peak_kilobytes = map(float, usage_file.read_text().split())
        results = load_regression(output_directory).runs
        return RunnerOverhead(
            runs,
            1000 * (seconds - sum(run.seconds for run in results)) / runs,
            1000 * (user_seconds + system_seconds - sum(run.cpu_seconds for run in results)) / runs,
            peak_kilobytes / 1024,
            (output_directory / REPORT_FILE).stat().st_size,
            sum(file.stat().st_size for file in output_directory.rglob("*")),
        )
