"""Applies coverage closure by proof to the coverage of a design that has a `[formal]` table."""

from ..coverage.points import DesignCoverage
from ..proofs.closure import decide_holes, get_hole
from ..proofs.instrumentation import hash_formal_sources
from ..support.manifest import remove_outputs
from .context import SignoffContext
from .inputs import get_tool_version


def hash_proof_inputs(context: SignoffContext) -> list[str]:
    """Returns what a formal result depends on, apart from the RTL files. Findings hold replay commands."""
    command = context.project.format_command(context.output_directory)
    return [hash_formal_sources(context.design), get_tool_version("yosys"), command]


def close_holes(
    context: SignoffContext, coverage: DesignCoverage
) -> tuple[list[list[str]], dict[object, str]]:
    """Removes from `coverage` the unhit points that are proven unreachable, whether waived or not.

    Returns a table row for each, and a remark with the replay command of each reachable point, by its key.
    """
    if context.design.formal is None:
        return [], {}
    unhit = [point for point in coverage.points if not point.count and not point.ignored]
    output_directory = context.output_directory / "holes"
    remove_outputs(output_directory)
    results = decide_holes(context.project, context.name, unhit, output_directory, context.fresh)
    rows, replays, proven = [], dict[object, str](), set()
    for point in unhit:
        if not (hole := get_hole(point)) or not (result := results.get(hole)):
            continue
        if result.verdict == "reached":
            replays[point.key] = f"\nit is reachable: {result.replay}"
        else:
            proof = f"{result.engine}, cone {result.cone}{'; its waiver is not needed' * bool(point.waived)}"
            rows.append([point.comment, str(hole.location), proof])
            proven.add(point.key)
    coverage.points = [point for point in coverage.points if point.key not in proven]
    return rows, replays
