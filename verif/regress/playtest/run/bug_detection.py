"""Searches for a run that passes on the RTL and fails with a known bug injected."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

import msgspec

from ..coverage.plan import check_test_patterns
from ..execution.local import LocalPool
from ..project.project import Project, Suite
from ..results.records import Run, RunOptions, Selection
from ..support.console import print_line
from ..support.errors import ToolError
from ..support.test_patterns import get_bench_name, match_pattern, select_candidate_benches
from ..variants.catalogue import Bug
from ..variants.injection import build_injected_models
from .launcher import Launcher
from .selection import PlannedRun, plan_runs

INJECTED_RUNS_DIRECTORY = "planted-runs"


class BugOutcome(msgspec.Struct):
    design: str
    number: int
    title: str
    caught: bool
    by: str | None  # The name of the test that detected the bug.
    run: Run | None


class BugDetectionSearch:
    """Searches for a run that detects `bug`.

    Builds a bench's injected models only when the search reaches it.
    """

    def __init__(
        self, project: Project, bug: Bug, output_directory: Path, suite: Suite, wall_seconds: float
    ) -> None:
        self.bug = bug
        self._project = project
        self._suite = suite
        self._benches = project.get_benches(bug.design)
        runs_directory = f"{INJECTED_RUNS_DIRECTORY}/{bug.design}-{bug.number}"
        run_options = RunOptions(injected_bugs=[bug.name], wall_seconds=wall_seconds)
        self.injected_launcher = Launcher(
            project, output_directory, run_options, runs_directory=runs_directory
        )
        self._baseline_launcher = Launcher(
            project, output_directory, RunOptions(wall_seconds=wall_seconds), {"waves": "off"}
        )
        check_test_patterns(bug.error_context, bug.tests, [], self._benches)
        matching_benches = (
            bench for pattern in bug.tests for bench in select_candidate_benches(pattern, self._benches)
        )
        self.likely_benches = list(dict.fromkeys(matching_benches))

    def make_missed_outcome(self) -> BugOutcome:
        return BugOutcome(self.bug.design, self.bug.number, self.bug.title, False, None, None)

    def run_search(self, pool: LocalPool) -> BugOutcome:
        """Returns the outcome of the first run that fails with the bug and passes without it, or a miss."""
        baseline_failures: set[str] = set()
        for bench, pending_runs in self._generate_candidate_runs():
            self.injected_launcher.build_benches([bench])
            while run := self._find_first_failure(
                pool, [run for run in pending_runs if run[0] not in baseline_failures]
            ):
                if pool.run_job(self._baseline_launcher.make_job(run.test, run.seed)).verdict == "pass":
                    return msgspec.structs.replace(
                        self.make_missed_outcome(), caught=True, by=run.test, run=run
                    )
                print_line(f"{run.test} does not pass with seed {run.seed} even without the bug", "yellow")
                baseline_failures.add(run.test)
        return self.make_missed_outcome()

    def _find_first_failure(self, pool: LocalPool, planned: list[PlannedRun]) -> Run | None:
        """Runs `planned` with the bug injected, and returns the first failure or timeout, if any."""
        with closing(pool.run_jobs(self.injected_launcher.make_job(*run) for run in planned)) as responses:
            for job, response in responses:
                if response.verdict in ("fail", "timeout"):
                    return self.injected_launcher.record_run(job, response)
                if response.verdict == "error":
                    raise ToolError(f"{self.bug.name}: {response.test}: {response.message}")
        return None

    def _generate_candidate_runs(self) -> Iterator[tuple[str, list[PlannedRun]]]:
        """Yields each bench with its runs: the bug's listed tests before the others, and smoke before
        nightly.
        """
        tried: set[PlannedRun] = set()
        for patterns, benches in [(self.bug.tests, self.likely_benches), (["*"], self._benches)]:
            tests = {test.name: test for test in self._project.build_and_list_tests(benches)}
            check_test_patterns(self.bug.error_context, patterns, list(tests), benches)
            selected_tests = [tests[name] for pattern in patterns for name in match_pattern(pattern, tests)]
            runs = plan_runs([test for test in selected_tests if test.suite == "smoke"], Selection())
            if self._suite == "nightly":
                runs += plan_runs(selected_tests, Selection(suite="nightly"))
            untried_runs = [run for run in dict.fromkeys(runs) if run not in tried]
            tried.update(untried_runs)
            for bench, members in groupby(untried_runs, key=lambda run: get_bench_name(run[0])):
                yield bench, list(members)


def build_likely_models(project: Project, searches: list[BugDetectionSearch]) -> None:
    """Builds the injected models of each search's first bench in parallel. Most bugs need no other bench."""
    first_benches = [(search.injected_launcher.injector, search.likely_benches[:1]) for search in searches]
    project.build_and_list_tests(sorted({bench for search in searches for bench in search.likely_benches}))
    build_injected_models(
        project,
        [
            pair
            for injector, bench in first_benches
            for pair in injector.list_affected_models(project.get_models(bench))
        ],
    )
