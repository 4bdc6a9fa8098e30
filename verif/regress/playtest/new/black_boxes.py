"""Generates a stub module for a cell that has no source, from its instantiations."""

import re
from collections import Counter
from typing import Any

from pyslang import ast, syntax

from ..design.source_set import SourceSet
from ..frontend.slang import Elaboration, iterate_members
from ..support.errors import UsageError
from ..support.suggestions import format_suggestions

_NAMED_AS_OUTPUT = re.compile(r"(?i).*out.*|(.*_)?[oq]\d*")
_HEADER = """// Stubs of cells that have no source. Their ports are inferred: check the directions.
// An output that nothing drives holds a random value. Fill a module in if tests need its behaviour.
"""


def generate_black_boxes(source: SourceSet, names: list[str]) -> str:
    """Returns the SystemVerilog text of a stub for each undefined module in `names`."""
    elaboration = Elaboration(source, "--ignore-unknown-modules")
    cells = [
        member
        for instance in elaboration.instances
        for member in iterate_members(instance.body)
        if member.kind == ast.SymbolKind.UninstantiatedDef
    ]
    missing = {cell.definitionName for cell in cells}
    for name in set(names) - missing:
        raise UsageError(
            f"--black-box: the design lacks no module called '{name}'{format_suggestions(name, missing)}"
        )
    driven = _find_driven_nets(elaboration)
    connection_counts = Counter(
        net for cell in cells for _, wire in _list_connections(cell) for net in _list_assignable_nets(wire)
    )
    text = _HEADER
    for name in dict.fromkeys(names):
        parameters, ports = dict[str, None](), dict[str, tuple[bool, int]]()
        for cell in (cell for cell in cells if cell.definitionName == name):
            parameters |= dict.fromkeys(_list_parameter_names(cell))
            for port, wire in _list_connections(cell):
                nets = _list_assignable_nets(wire)
                # Of two cells that share a net, one drives it.
                is_sole_driver = all(connection_counts[net] == 1 for net in nets) or bool(
                    _NAMED_AS_OUTPUT.fullmatch(port)
                )
                is_output = wire is None or (bool(nets) and driven.isdisjoint(nets) and is_sole_driver)
                was_output, width = ports.get(port, (True, 1))
                ports[port] = was_output and is_output, max(width, wire.type.bitWidth if wire else 1)
        text += _format_module(name, list(parameters), ports)
    return text


def _format_module(name: str, parameters: list[str], ports: dict[str, tuple[bool, int]]) -> str:
    parameter_list = ",\n".join(f"    parameter {parameter} = 0" for parameter in parameters)
    lines = ",\n".join(
        f"    {'output' if is_output else 'input'} wire {f'[{width - 1}:0] ' * (width > 1)}{port}"
        for port, (is_output, width) in ports.items()
    )
    return (
        f"\nmodule {name} " + f"#(\n{parameter_list}\n) " * bool(parameters) + f"(\n{lines}\n);\nendmodule\n"
    )


def _list_parameter_names(cell: Any) -> list[str]:
    """Returns the parameters that the instantiation of `cell` assigns by name."""
    assignments = cell.syntax.parent.parameters
    return [
        assignment.name.rawText
        for assignment in (assignments.parameters if assignments else [])
        if assignment.kind == syntax.SyntaxKind.NamedParamAssignment
    ]


def _list_connections(cell: Any) -> list[tuple[str, Any]]:
    """Returns each port name of `cell` with its expression, or None if it is unconnected."""
    if not all(cell.portNames):
        raise UsageError(
            f"--black-box: {cell.name} is connected by position, so give {cell.definitionName} a --stand-in"
        )
    wires = (getattr(connection, "expr", None) for connection in cell.portConnections)
    connected = (None if wire is None or wire.type.bitWidth == 0 else wire for wire in wires)
    return list(zip(cell.portNames, connected, strict=True))


def _list_assignable_nets(expression: Any) -> list[str]:
    """Returns the hierarchical paths of the nets in `expression`, or [] if it is not assignable."""
    if expression is None:
        return []
    if expression.kind == ast.ExpressionKind.Concatenation:
        parts = [_list_assignable_nets(operand) for operand in expression.operands]
        return [net for part in parts for net in part] if all(parts) else []
    symbol = expression.getSymbolReference()
    is_signal = symbol is not None and symbol.kind in (ast.SymbolKind.Net, ast.SymbolKind.Variable)
    return [symbol.hierarchicalPath] if is_signal and symbol.initializer is None else []


def _find_driven_nets(elaboration: Elaboration) -> set[str]:
    driven = {
        port.internalSymbol.hierarchicalPath
        for instance in elaboration.instances
        for port in instance.body.portList
        if port.kind == ast.SymbolKind.Port and port.direction.name == "In"
    }

    def record_assignment(node: Any) -> None:
        if node.kind == ast.ExpressionKind.Assignment:
            driven.update(_list_assignable_nets(node.left))

    elaboration.compilation.getRoot().visit(record_assignment)
    return driven
