"""Measures the waveform latency of a late failure, checkpoint overhead, and a long run's resource use."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import psutil

from playtest.bench.rows import BenchmarkRow, make_upper_limit_row
from playtest.execution.local import LocalPool
from playtest.execution.protocol import Job, RunRequest, RunResponse
from playtest.project.project import Project
from playtest.support.errors import ToolError
from playtest.support.test_patterns import get_bench_name


class ScalableTest(NamedTuple):
    """A test whose length is set by `size_setting`."""

    test: str
    size_setting: str
    frequency_hz: float


CORDIC = ScalableTest("transform.cordic.keeps_order_under_back_pressure", "items", 50e6)
SENSOR = ScalableTest(
    "dino.sensor.recovers_from_every_fault", "packets", 460.8e3
)  # The fastest, for the longest run.
LATE_CYCLES = 100_000_000
TRACED_CYCLES = 1_000_000  # Tracing all of them would take gigabytes, so its time is scaled from this many.
LONG_CYCLES = 1_000_000_000
PASSING_ITEMS = 10_000_000


def measure(project: Project, rounds: int) -> list[BenchmarkRow]:
    project.build_targets([get_bench_name(CORDIC.test), get_bench_name(SENSOR.test)])
    return [
        *measure_late_failure(project),
        measure_checkpoint_cost(project, rounds),
        *measure_long_run(project),
    ]


def run_workload(
    project: Project, workload: ScalableTest, directory: str, size: int, cycles: int, **fields: Any
) -> RunResponse:
    settings = {
        workload.size_setting: str(size),
        "time_limit": f"{round(cycles / workload.frequency_hz * 1e9)}ns",
    }
    request = RunRequest(workload.test, 1, directory, settings, wall_seconds=7200, **fields)
    with LocalPool(1) as pool:
        return pool.run_job(Job(project.manifest.benches[get_bench_name(workload.test)].executable, request))


def fail_at_cycle(
    project: Project, workload: ScalableTest, directory: str, cycles: int, **fields: Any
) -> RunResponse:
    """Runs `workload` with a simulation time limit that makes it fail after `cycles` cycles."""
    response = run_workload(project, workload, directory, 2_000_000_000, cycles, **fields)
    if abs(response.cycles - cycles) > 1 or not response.waveform or response.replay_differs:
        raise ToolError(f"{workload.test} did not fail with a waveform at cycle {cycles}: {response.message}")
    return response


def measure_late_failure(project: Project) -> list[BenchmarkRow]:
    with tempfile.TemporaryDirectory() as directory:
        waveform_seconds = fail_at_cycle(project, CORDIC, directory, LATE_CYCLES).waveform_seconds
        traced = fail_at_cycle(project, CORDIC, directory, TRACED_CYCLES, waves="all")
    rerun_seconds = traced.seconds * LATE_CYCLES / TRACED_CYCLES
    row_name = "waveform at cycle 100 million"
    note = f"{waveform_seconds:.2f} s and {rerun_seconds:.0f} s, scaled from {TRACED_CYCLES:,} cycles"
    return [
        make_upper_limit_row(row_name, waveform_seconds, 2, "s"),
        BenchmarkRow(row_name, "traced rerun", rerun_seconds / waveform_seconds, 50, note),
    ]


def measure_checkpoint_cost(project: Project, rounds: int) -> BenchmarkRow:
    def measure_cpu_seconds(waves: str) -> float:
        with tempfile.TemporaryDirectory() as directory:
            response = run_workload(project, CORDIC, directory, PASSING_ITEMS, LONG_CYCLES, waves=waves)
        if response.verdict != "pass":
            raise ToolError(f"{CORDIC.test} did not pass: {response.message}")
        return response.cpu_seconds

    ratios = [measure_cpu_seconds("failure") / measure_cpu_seconds("off") for _ in range(rounds)]
    percents = sorted(100 * (ratio - 1) for ratio in ratios)
    note = (
        f"{median(percents):+.1f}% of processor time; rounds from {percents[0]:+.1f}% to {percents[-1]:+.1f}%"
    )
    return BenchmarkRow(
        "a passing run with checkpoints", "without", 1 / median(ratios), round(1 / 1.03, 3), note
    )


def measure_long_run(project: Project) -> list[BenchmarkRow]:
    megabytes = []
    with tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(1) as thread:
        fail_at_cycle(project, SENSOR, directory, 10_000)
        early_bytes = get_directory_size(Path(directory))
        future = thread.submit(fail_at_cycle, project, SENSOR, directory, LONG_CYCLES)
        while not future.done():
            time.sleep(0.25)
            with suppress(psutil.Error):
                processes = psutil.Process().children(recursive=True)
                megabytes.append(sum(get_resident_megabytes(process) for process in processes))
        future.result()
        late_bytes = get_directory_size(Path(directory))
    tenth = len(megabytes) // 10
    first, last = median(megabytes[tenth : 2 * tenth]), median(megabytes[-tenth:])
    return [
        make_upper_limit_row(
            "memory over a billion cycles", last / first, 1.1, f"times the early {first:.1f} MB"
        ),
        make_upper_limit_row(
            "disk after a billion cycles", late_bytes / early_bytes, 1.1, f"times the early {early_bytes:,} B"
        ),
    ]


def get_resident_megabytes(process: psutil.Process) -> float:
    """Returns the RSS of `process`. Shared pages count in every process, so a sum is an upper bound."""
    return float(process.memory_info().rss / 2**20)


def get_directory_size(directory: Path) -> int:
    return sum(file.stat().st_size for file in directory.rglob("*"))
