"""Optimization passes, and all that depends on the C++ that Verilator generates."""

from collections.abc import Collection
from importlib import import_module

from ...support.errors import UsageError
from ...support.suggestions import format_suggestions
from .generated_code import TESTED_VERSION
from .optimization_pass import ModelBuild, OptimizationPass, Stage

# In execution order. Each module defines `PASS`.
PASS_MODULES = [
    ".replication",
    ".assertion_queries",
    ".direct_evaluation",
]


def run_passes(stage: Stage, build: ModelBuild, verilator_version: str, disabled: Collection[str]) -> None:
    """Applies the passes of `stage` in order. Generated code is changed only for the tested version."""
    passes: list[OptimizationPass] = [import_module(module, __name__).PASS for module in PASS_MODULES]
    names = [optimization.name for optimization in passes]
    for name in set(disabled) - {*names, "all"}:
        raise UsageError(f"DISABLE_PASSES: no pass is called '{name}'{format_suggestions(name, names)}")
    if "all" in disabled or (stage == "code" and verilator_version != TESTED_VERSION):
        return
    for optimization in passes:
        if (
            optimization.stage == stage
            and optimization.name not in disabled
            and optimization.is_applicable(build)
        ):
            optimization.apply(build)
            build.applied_passes.append(optimization.name)
