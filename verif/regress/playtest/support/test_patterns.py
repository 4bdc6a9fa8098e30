"""Patterns over dotted names. A pattern is a glob or a leading part of a name."""

import fnmatch
import re
from collections.abc import Iterable

_WILDCARD = re.compile(r"[*?\[]")


def match_pattern(pattern: str, names: Iterable[str]) -> list[str]:
    """Returns the names that `pattern` matches in whole parts. `a.b` matches `a.b.c`, but not `a.bc`."""
    match = re.compile(f"{fnmatch.translate(pattern)}|{fnmatch.translate(pattern + '.*')}").match
    return [name for name in names if match(name)]


def match_cli_pattern(pattern: str, names: Iterable[str]) -> list[str]:
    """As `match_pattern`, but falls back to a plain prefix match if no whole part matches."""
    names = list(names)
    return match_pattern(pattern, names) or [name for name in names if name.startswith(pattern)]


def select_candidate_benches(pattern: str, benches: Iterable[str]) -> list[str]:
    """Returns the `design.bench` names that may have a test that matches `pattern`."""
    parts = pattern.split(".")
    if not _WILDCARD.search(pattern):
        return match_cli_pattern(".".join(parts[:2]), benches)
    if len(parts) >= 3:
        return [bench for bench in benches if fnmatch.fnmatchcase(bench, ".".join(parts[:2]))]
    literal = _WILDCARD.split(pattern)[0]
    return [bench for bench in benches if f"{bench}.".startswith(literal) or literal.startswith(f"{bench}.")]


def get_design_name(name: str) -> str:
    return name.partition(".")[0]


def get_bench_name(test: str) -> str:
    return ".".join(test.split(".")[:2])
