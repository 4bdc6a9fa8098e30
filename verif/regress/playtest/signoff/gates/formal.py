"""The formal gate: no property fails, is vacuous or is unsupported. It needs a `[formal]` table."""

from ...proofs.session import FormalSession, get_work_directory
from ...results.signoff_record import GateResult, ReportTable
from ...support.findings import Finding
from ...support.locking import lock_directory
from ...support.manifest import remove_outputs
from ..context import SignoffContext
from ..gate import Gate
from ..hole_proofs import hash_proof_inputs


def check_properties(context: SignoffContext) -> GateResult:
    output_directory = context.output_directory / "formal"
    remove_outputs(output_directory)
    with lock_directory(get_work_directory(context.project, context.name)):
        session = FormalSession(context.project, context.name, output_directory)
        result = session.verify_design(fresh=context.fresh)
    findings = [
        Finding(
            item.file,
            item.line,
            item.verdict,
            "\n".join(filter(None, [item.name, item.message, item.replay])),
        )
        for item in result.properties
        if item.is_failure
    ]
    location = context.find_text_location("formal")
    findings += [Finding.from_location(location, "error", error) for error in result.errors]
    if not findings and not any(item.verdict == "proven" for item in result.properties):
        findings.append(Finding.from_location(location, "no-data", "no property is proven"))
    rows = [
        [
            item.name,
            item.kind,
            f"bounded to {item.depth} steps" if item.verdict == "bounded" else item.verdict,
            f"{item.file}:{item.line}",
            item.message,
        ]
        for item in result.properties
    ]
    assumptions = [[item.name, f"{item.file}:{item.line}"] for item in result.assumptions]
    return GateResult(
        not findings,
        findings,
        result.summary,
        tables=[
            ReportTable("Properties", ["Property", "Kind", "Verdict", "Source", "Remark"], rows),
            ReportTable("Assumptions", ["Assumption", "Source"], assumptions),
        ],
        notes=result.notes,
        error_status=result.error_status if result.error_status > 1 else 0,
    )


GATE = Gate(
    name="formal",
    tools=("yosys", "verilator"),
    get_cache_inputs=hash_proof_inputs,
    simulates=False,
    check=check_properties,
    is_required=lambda context: context.design.formal is not None,
)
