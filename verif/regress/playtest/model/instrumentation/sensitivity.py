"""Turns a complete sensitivity list into `@*`, in each process that can report a violation.

Verilator does not treat such a process as combinational otherwise, so its glitches would fail the run.
"""

from typing import Any

from pyslang.ast import ExpressionKind, StatementKind, SymbolKind, TimingControlKind

from .checks import CONSTANT_KINDS, is_pure_call, list_descendants
from .source_editor import SourceEditor

_SELECT_KINDS = (ExpressionKind.ElementSelect, ExpressionKind.RangeSelect)
_SEQUENTIAL_KINDS = (StatementKind.Timed, StatementKind.Wait, StatementKind.EventTrigger)


def replace_complete_sensitivity_lists(root: Any, editor: SourceEditor) -> None:
    spans: dict[tuple[int, int], Any] = {}
    rejected = set()  # One instance is enough to keep a list.

    def visit_process(process: Any) -> None:
        statement = process.body
        if process.procedureKind.name != "Always" or statement.kind != StatementKind.Timed:
            return
        timing = statement.timing
        events = timing.events if timing.kind == TimingControlKind.EventList else [timing]
        if all(map(_is_level_event, events)):
            span = statement.syntax.timingControl.sourceRange
            key = span.start.buffer.id, span.start.offset
            nodes = list_descendants(statement.stmt)
            if not _is_combinational(nodes, {event.expr.getSymbolReference() for event in events}):
                rejected.add(key)
            elif any(map(_can_report_violation, nodes)):
                spans[key] = span

    root.visit(lookup_table={SymbolKind.ProceduralBlock: visit_process})
    for key in spans.keys() - rejected:
        editor.replace_text(spans[key], "@*")


def _is_level_event(event: Any) -> bool:
    return (
        event.kind == TimingControlKind.SignalEvent and event.edge.name == "None_" and not event.iffCondition
    )


def _can_report_violation(node: Any) -> bool:
    if node.kind == ExpressionKind.Assignment:
        return any(inner.kind in _SELECT_KINDS for inner in list_descendants(node.left))
    return bool(node.kind == StatementKind.Case) or (
        node.kind == StatementKind.Conditional and node.check.name != "None_"
    )


def _is_combinational(nodes: list[Any], listed: set[Any]) -> bool:
    """True if `nodes` have no side effect, and read only `listed` signals and what they first assign."""
    known = set(listed)
    for node in nodes:
        if node.kind == ExpressionKind.Assignment:
            target = node.left.getSymbolReference()
            sources = {getattr(inner, "symbol", None) for inner in list_descendants(node.right)}
            if (
                node.isNonBlocking
                or node.timingControl
                or (target not in known and (node.isCompound or target in sources))
            ):
                return False
            known |= {getattr(inner, "symbol", None) for inner in _list_targets(node.left)}
        elif node.kind == StatementKind.VariableDeclaration:
            known.add(node.symbol)
        elif node.kind in (ExpressionKind.NamedValue, ExpressionKind.HierarchicalValue):
            if node.symbol not in known and node.symbol.kind not in CONSTANT_KINDS:
                return False
        elif node.kind in _SEQUENTIAL_KINDS or (node.kind == ExpressionKind.Call and not is_pure_call(node)):
            return False
    return True


def _list_targets(target: Any) -> list[Any]:
    if target.kind == ExpressionKind.Concatenation:
        return [inner for operand in target.operands for inner in _list_targets(operand)]
    return (
        _list_targets(target.value)
        if target.kind in (*_SELECT_KINDS, ExpressionKind.MemberAccess)
        else [target]
    )
