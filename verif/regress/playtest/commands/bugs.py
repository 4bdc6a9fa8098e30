"""The `bugs` command. A bug is caught when a run that passes without it fails or times out with it."""

import argparse
from pathlib import Path
from typing import get_args

from ..execution.local import LocalPool
from ..execution.protocol import DEFAULT_WALL_SECONDS
from ..project.project import Project, Suite
from ..results.output_directory import RUNS_DIRECTORY, lock_output_directory
from ..results.terminal import format_run_title
from ..run.bug_detection import INJECTED_RUNS_DIRECTORY, BugDetectionSearch, BugOutcome, build_likely_models
from ..support.console import print_line
from ..support.errors import ToolError, UsageError
from ..support.json_store import write_json
from ..support.manifest import remove_outputs
from ..support.text import format_count, format_path
from ..variants.bsv import refresh_patch
from ..variants.catalogue import Bug, find_bug, load_bugs
from . import options

_RESULTS_FILE = "bugs.json"
_OUTPUTS = (_RESULTS_FILE, f"{INJECTED_RUNS_DIRECTORY}/", f"{RUNS_DIRECTORY}/")
_MAX_MESSAGE_LINES = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="DESIGN[/N]", help="all the bugs of a design, or one (all)")
    add("--suite", choices=get_args(Suite), default="nightly", help="the runs that may catch a bug (nightly)")
    add("--check", action="store_true", help="build nothing; only check that each bug can still be injected")
    add("--refresh", action="store_true", help="only regenerate the patches of bugs in BSV; this needs bsc")
    add(
        "--timeout",
        type=options.parse_duration,
        default=DEFAULT_WALL_SECONDS,
        metavar="TIME",
        help="for each run",
    )
    options.add_project_options(parser)


def main(args: argparse.Namespace) -> int:
    project, output_directory = options.open_project(args), options.get_output_directory(args, "bugs")
    if args.refresh:
        changed = [bug.name for bug in _select_bugs(project, args.names) if refresh_patch(project, bug)]
        print_line(
            f"Rewrote the patches of {', '.join(changed)}" if changed else "The patches are up to date"
        )
        return 0
    with lock_output_directory(output_directory, _OUTPUTS), LocalPool(project.worker_count) as pool:
        try:
            searches = [
                BugDetectionSearch(project, bug, output_directory, args.suite, args.timeout)
                for bug in _select_bugs(project, args.names)
            ]
        except ToolError:
            _clear_bug_results(output_directory)
            raise
        if args.check:
            print_line(f"{format_count(len(searches), 'bug')} can be injected")
            return 0
        _clear_bug_results(output_directory)
        build_likely_models(project, searches)
        outcomes = []
        try:
            for search in searches:
                outcomes.append(search.run_search(pool))
                _print_outcome(outcomes[-1], output_directory)
        finally:
            write_json(
                output_directory / _RESULTS_FILE,
                bugs=outcomes + [search.make_missed_outcome() for search in searches[len(outcomes) :]],
            )
    caught_count = sum(outcome.caught for outcome in outcomes)
    print_line(
        f"\n{caught_count} of {format_count(len(searches), 'bug')} caught",
        "bold green" if caught_count == len(searches) else "bold red",
    )
    return 0 if caught_count == len(searches) else 1


def _clear_bug_results(output_directory: Path) -> None:
    remove_outputs(output_directory / _RESULTS_FILE)
    remove_outputs(output_directory / INJECTED_RUNS_DIRECTORY)


def _select_bugs(project: Project, names: list[str]) -> list[Bug]:
    bugs = {}
    for name in names or project.select_design_names():
        matches = (
            [find_bug(project, name)]
            if "/" in name
            else load_bugs(project, *project.select_design_names([name]))
        )
        if names and not matches:
            raise UsageError(f"{name} has no bugs to inject")
        bugs.update({bug.name: bug for bug in matches})
    if not bugs:
        raise UsageError("no design has bugs to inject")
    return list(bugs.values())


def _print_outcome(outcome: BugOutcome, output_directory: Path) -> None:
    label, style = ("CAUGHT", "green") if outcome.caught else ("MISSED", "bold red")
    print_line(f"{label} {outcome.design}/{outcome.number}  {outcome.title}", style)
    if run := outcome.run:
        print_line(f"  {format_run_title(run)}")
        for line in run.message.splitlines()[:_MAX_MESSAGE_LINES]:
            print_line(f"    {line}")
        if run.waveform:
            print_line(f"  {format_path(output_directory / run.waveform)}")
