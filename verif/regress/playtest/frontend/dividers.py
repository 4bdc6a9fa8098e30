"""Finds the divisor of a clock divider in RTL, by simulating its registers."""

from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from .netlist import Bit, Flop, LogicGate, Netlist, OpaqueCell

_MAX_GATE_EVALUATIONS = 2_000_000
_MAX_FLOPS = 64
_OPERATORS: dict[str, Callable[..., int]] = {
    "NOT": lambda a: 1 - a,
    "AND": lambda a, b: a & b,
    "OR": lambda a, b: a | b,
    "XOR": lambda a, b: a ^ b,
    "XNOR": lambda a, b: 1 - (a ^ b),
    "MUX": lambda a, b, select: b if select else a,
}


def measure_divisor(netlist: Netlist, output: Flop, resets: Mapping[str, str]) -> int | None:
    """Returns the fewest cycles between rising edges of `output`, once its registers repeat their state.

    The `resets` are inactive, and PLLs are locked. Returns None if `output` depends on any other input or
    clock, if it does not toggle, or if the state does not repeat within the evaluation limit.
    """
    values: dict[Bit, int] = {"0": 0, "1": 1, "x": 0, "z": 0}
    flops: list[Flop] = []
    gates: dict[Bit, LogicGate] = {}
    pending, seen = [output.q], set(values)
    while pending:
        if (bit := pending.pop()) in seen:
            continue
        seen.add(bit)
        cell, flop = netlist.logic.get(bit), netlist.flops.get(bit)
        if isinstance(cell, LogicGate):
            gates[bit] = cell
            pending += cell.inputs
        elif flop and (flop.clock, flop.rising) == (output.clock, output.rising) and len(flops) < _MAX_FLOPS:
            flops.append(flop)
            pending.append(flop.d)
        elif bit in netlist.inputs and (level := resets.get(netlist.inputs[bit][0])):
            values[bit] = int(level == "low")
        elif isinstance(cell, OpaqueCell) and _is_lock_output(cell, bit):
            values[bit] = 1
        else:
            return None
    try:
        order = TopologicalSorter({bit: gate.inputs for bit, gate in gates.items()}).static_order()
        steps = [(bit, _OPERATORS[gates[bit].kind], gates[bit].inputs) for bit in order if bit in gates]
    except CycleError:
        return None

    state = tuple(int((flop.reset_value if flop.has_reset else flop.initial) == "1") for flop in flops)
    cycles_by_state: dict[tuple[int, ...], int] = {}
    while state not in cycles_by_state:
        if len(cycles_by_state) * (len(steps) + len(flops)) > _MAX_GATE_EVALUATIONS:
            return None
        cycles_by_state[state] = len(cycles_by_state)
        values.update(zip((flop.q for flop in flops), state, strict=True))
        for bit, operator, inputs in steps:
            values[bit] = operator(*(values[operand] for operand in inputs))
        state = tuple(values[flop.d] for flop in flops)
    levels = [earlier[0] for earlier in list(cycles_by_state)[cycles_by_state[state] :]] * 3
    rises = [cycle for cycle, pair in enumerate(pairwise(levels)) if pair == (0, 1)]
    return min((later - earlier for earlier, later in pairwise(rises)), default=None)


def _is_lock_output(cell: OpaqueCell, bit: Bit) -> bool:
    return any(bit in bits for pin, bits in cell.pins.items() if pin.lower() in ("lock", "locked"))
