"""The `formal` command."""

import argparse
from contextlib import AbstractContextManager
from pathlib import Path

from ..project.project import Project
from ..proofs.record import RECORD_FILE, DesignResult, PropertyResult
from ..proofs.session import FormalSession, get_work_directory
from ..proofs.traces import Trace
from ..support.console import print_line
from ..support.errors import UsageError
from ..support.json_store import write_json
from ..support.locking import lock_directory
from ..support.manifest import open_manifest, remove_outputs
from ..support.text import format_count, format_path
from . import options

_STYLES = {"proven": "green", "reached": "green"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("designs", nargs="*", metavar="DESIGN", help="(all)")
    add(
        "--budget",
        type=options.parse_duration,
        metavar="TIME",
        help="the engines' CPU time for each design (60s)",
    )
    add("--fresh", action="store_true", help="prove again what an earlier run has decided")
    add("--replay", type=options.parse_absolute_path, metavar="FILE", help="only simulate this trace")
    options.add_project_options(parser)


def main(args: argparse.Namespace) -> int:
    project, output_directory = options.open_project(args), options.get_output_directory(args, "formal")
    if args.replay:
        if args.designs or args.budget or args.fresh:
            raise UsageError("--replay proves nothing, so it takes no DESIGN, --budget or --fresh")
        return _replay_file(project, args.replay, output_directory)
    names, results = project.select_design_names(args.designs), {}
    with _lock_formal_directory(project, output_directory):
        for output in (RECORD_FILE, *names):
            remove_outputs(output_directory / output)
        for name in names:
            with lock_directory(get_work_directory(project, name)):
                session = FormalSession(project, name, output_directory / name)
                results[name] = session.verify_design(args.budget, args.fresh)
            _print_design(name, results[name])
        write_json(
            output_directory / RECORD_FILE,
            properties=[item for result in results.values() for item in result.properties],
            assumptions=[item for result in results.values() for item in result.assumptions],
            notes=[f"{name}: {note}" for name, result in results.items() for note in result.notes],
            errors=[f"{name}: {error}" for name, result in results.items() for error in result.errors],
        )
    print_line(f"results  {format_path(output_directory / RECORD_FILE)}")
    return max((result.exit_status for result in results.values()), default=0)


def _lock_formal_directory(project: Project, output_directory: Path) -> AbstractContextManager[None]:
    outputs = [RECORD_FILE, *(f"{name}/" for name in project.select_design_names())]
    return open_manifest(output_directory, outputs, lambda _: [])


def _replay_file(project: Project, file: Path, output_directory: Path) -> int:
    """Returns 1 if an assertion fails, or if a cover is not reached."""
    trace = Trace.load_file(file)
    [name] = project.select_design_names([trace.design])
    with _lock_formal_directory(project, output_directory), lock_directory(get_work_directory(project, name)):
        session = FormalSession(project, name, output_directory / name, [trace.hole] if trace.hole else [])
        step, check, waveform = session.replay_trace(trace)
    is_cover = check.role == "cover"
    has_passed = (step is not None) == is_cover
    event = (
        "is covered" if is_cover else "shows the condition that fails" if check.role == "escape" else "fails"
    )
    outcome = f"{event} by step {step}" if step is not None else "is not covered" if is_cover else "holds"
    verdict = "PASS" if has_passed else "FAIL"
    print_line(
        f"{verdict} {check.name}  {check.location}: {outcome} in the Verilated model",
        "green" if has_passed else "bold red",
    )
    print_line(f"  waveform  {format_path(waveform)}")
    return int(not has_passed)


def _print_property(result: PropertyResult) -> None:
    remarks = [
        *([format_count(result.depth, "step")] if result.depth is not None else []),
        *(["advisory"] if result.advisory else []),
    ]
    line = f"{result.verdict:11} {result.name}  {result.file}:{result.line}  {', '.join(remarks)}"
    print_line(line.rstrip(), "bold red" if result.is_failure else _STYLES.get(result.verdict, "yellow"))
    if result.message:
        print_line(f"  {result.message}")
    if result.waveform:
        print_line(f"  waveform  {format_path(Path(result.waveform))}\n  replay    {result.replay}")


def _print_design(name: str, result: DesignResult) -> None:
    for item in result.properties:
        _print_property(item)
    for assumption in result.assumptions:
        print_line(f"{'assumed':11} {assumption.name}  {assumption.file}:{assumption.line}")
    for note in result.notes:
        print_line(f"note: {note}", "yellow")
    for error in result.errors:
        print_line(f"error: {error}", "bold red")
    print_line(f"{name}: {result.summary}", "bold red" if result.exit_status else "bold")
