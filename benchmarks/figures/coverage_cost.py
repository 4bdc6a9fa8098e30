"""Measures the CPU time that line, branch, FSM and assertion coverage add to the nightly suite."""

import tempfile
from pathlib import Path

from playtest.bench.rows import BenchmarkRow, make_upper_limit_row
from playtest.execution.local import LocalPool
from playtest.execution.protocol import Job
from playtest.model import build_model
from playtest.project.project import Project
from playtest.results.records import Selection
from playtest.run.launcher import Launcher
from playtest.run.selection import plan_runs
from playtest.support.errors import ToolError


def measure(project: Project, rounds: int) -> list[BenchmarkRow]:
    """Ignores `rounds`: the result is a sum over one run of every test."""
    tests = project.build_and_list_tests(list(project.manifest.benches))
    planned = [test for test, _ in plan_runs(tests, Selection(suite="nightly"))]
    uncovered_models = {
        name: str(
            build_model(
                model.load_spec().model_copy(update={"coverage": []}),
                project.build_directory / "uncovered" / name,
            )
        )
        for name, model in project.manifest.models.items()
    }
    with tempfile.TemporaryDirectory() as temporary_directory, LocalPool(1) as pool:
        launchers = [
            Launcher(
                project,
                Path(temporary_directory),
                request_fields={"layouts": temporary_directory},
                models=models,
            )
            for models in ({}, uncovered_models)
        ]
        # Each test is weighted by its seed count in the nightly suite.
        seconds = [
            [
                planned.count(test.name) * measure_cpu_seconds(pool, launcher.make_job(test.name, 1))
                for launcher in launchers
            ]
            for test in tests
        ]
    covered_seconds, uncovered_seconds = map(sum, zip(*seconds, strict=True))
    return [
        make_upper_limit_row(
            "code coverage's cost",
            100 * (covered_seconds / uncovered_seconds - 1),
            30,
            f"% of {uncovered_seconds:.0f} s",
        )
    ]


def measure_cpu_seconds(pool: LocalPool, job: Job) -> float:
    response = pool.run_job(job)
    if response.verdict != "pass":
        raise ToolError(f"{response.test} did not pass: {response.message}")
    return response.cpu_seconds
