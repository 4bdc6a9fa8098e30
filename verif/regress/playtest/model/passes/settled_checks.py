"""Finds the checks in combinational logic, which the scheduler repeats once a time step has settled.

A `unique`, `priority` or index violation in such logic counts only if it is still there then.
"""

import re
from collections.abc import Callable, Iterable

from ..syntax_tree import Node, walk_tree
from .generated_code import ROOT_CLASS, GeneratedCode

SETTLE_FUNCTION = f"{ROOT_CLASS}___eval_stl"  # It evaluates all combinational logic.
_FUNCTION = re.compile(r"^\w[^\n(]*?(\w+)\([^\n]*\{\n(.*?)^\}", re.MULTILINE | re.DOTALL)
_REPORT_LOCATION = re.compile(r"%%(?:Error|Warning): ([^:\n]+:\d+): ")


def list_combinational_checks(tree: Node, code: GeneratedCode) -> list[str]:
    """Returns the `file:line` of each report that only combinational logic makes."""
    bodies = dict(_FUNCTION.findall("\n".join((code.hot_sources | code.cold_sources).values())))
    functions = _find_reachable([SETTLE_FUNCTION], lambda name: re.findall(r"(\w+)\(", bodies.get(name, "")))
    locations = {
        location for name in functions for location in _REPORT_LOCATION.findall(bodies.get(name, ""))
    }
    return sorted(locations - _list_sequential_reports(tree)) if locations else []


def _list_sequential_reports(tree: Node) -> set[str]:
    nodes = {node["addr"]: node for node in walk_tree(tree)}
    processes = [address for address, node in nodes.items() if _is_sequential_process(node)]
    reachable = _find_reachable(
        processes,
        lambda address: (node["taskp"] for node in walk_tree(nodes[address]) if node.get("taskp") in nodes),
    )
    return {
        location
        for address in reachable
        for node in walk_tree(nodes[address])
        if node["type"] == "SFORMATF"
        for location in _REPORT_LOCATION.findall(node["name"])
    }


def _is_sequential_process(node: Node) -> bool:
    if node["type"] != "ALWAYS":
        return bool(node["type"].startswith(("INITIAL", "FINAL")) and node["type"] != "INITIALAUTOMATICSTMT")
    return any(item.get("edgeType") in ("POS", "NEG", "BOTH", "EVENT") for item in walk_tree(node))


def _find_reachable(roots: list[str], list_successors: Callable[[str], Iterable[str]]) -> set[str]:
    reachable, pending = set(roots), list(roots)
    while pending:
        successors = set(list_successors(pending.pop())) - reachable
        reachable |= successors
        pending += successors
    return reachable
