"""The gate registry. To add a gate, write a module that defines `GATE`, and add a line to GATE_MODULES."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..gate import Gate

# In execution order. Modules are imported on demand, so that `signoff -h` and `--verify` start quickly.
GATE_MODULES = {
    "lint": ".lint",
    "cdc": ".cdc",
    "formal": ".formal",
    "regression": ".regression",
    "coverage": ".coverage",
    "mutation": ".mutation",
    "synthesis": ".synthesis",
    "netlist": ".netlist",
    "timing": ".timing",
}


def load_gates() -> list["Gate"]:
    """Imports and returns all registered gates, in execution order."""
    gates: list[Gate] = [import_module(module, __name__).GATE for module in GATE_MODULES.values()]
    for name, gate in zip(GATE_MODULES, gates, strict=True):
        if gate.name != name:
            raise ValueError(f"the gate '{gate.name}' is registered as '{name}'")
    return gates
