"""A counterexample by the names of the design's signals, as it is stored and replayed."""

from pathlib import Path

import msgspec

from ..formal.aig import FALSE, Signal
from ..formal.circuit import Circuit
from ..formal.cone import Cone, Stimulus
from ..frontend.netlist import Bit
from ..support.json_store import read_json, write_json
from .checks import Check, Hole

Values = dict[str, str]  # By name. Binary digits, most significant first, with "-" for a bit that is not set.


class Step(msgspec.Struct):
    inputs: Values  # Those that differ from the previous step.
    clocks: Values  # Applied once the logic has settled.


class Trace(msgspec.Struct):
    design: str
    property: str
    first_checked_step: int
    registers: Values  # The first values of those that have no initial value.
    memories: dict[str, dict[int, str]]  # The same, by address.
    steps: list[Step]
    hole: Hole | None = None  # The coverage hole that the property covers.

    @staticmethod
    def load_file(path: Path) -> "Trace":
        return read_json(path, Trace)

    def save_file(self, path: Path) -> None:
        write_json(path, **msgspec.structs.asdict(self))


def _simulate_words(
    circuit: Circuit, words: dict[str, list[Signal | None]], stimulus: Stimulus
) -> list[Values]:
    signals = [signal for word in words.values() for signal in word if signal is not None]
    rows = []
    for values in Cone(circuit.graph, signals, is_sequential=len(stimulus) > 1).simulate(stimulus):
        digits = iter(values)
        rows.append(
            {
                name: "".join("-" if signal is None else str(next(digits)) for signal in word)[::-1]
                for name, word in words.items()
            }
        )
    return rows


def build_trace(
    circuit: Circuit, stimulus: Stimulus, design: str, check: Check, first_checked_step: int
) -> Trace:
    def select_nets(selected: set[Bit]) -> dict[str, list[Signal | None]]:
        return {
            net: [circuit.get_signal(bit) if bit in selected else None for bit in bits]
            for net, bits in circuit.nets.items()
            if not selected.isdisjoint(bits)
        }

    environment = circuit.environment
    input_bits = {bit for bits in circuit.input_ports.values() for bit in bits}
    inputs = _simulate_words(circuit, select_nets(input_bits | circuit.undriven_bits), stimulus)
    clock_words = {
        port: [environment.get_next_level(bit) if bit in circuit.clocks else None for bit in bits]
        for port, bits in circuit.input_ports.items()
        if any(bit in circuit.clocks for bit in bits)
    }
    steps, previous = [], Values()
    for values, clocks in zip(inputs, _simulate_words(circuit, clock_words, stimulus), strict=True):
        steps.append(
            Step({net: value for net, value in values.items() if previous.get(net) != value}, clocks)
        )
        previous = values | clocks
    memories: dict[str, dict[int, str]] = {}
    for memory_name, memory in circuit.memories.items():
        for address in {
            address for (address, _), signal in memory.initial_values.items() if signal in stimulus[0]
        }:
            signals = [memory.initial_values.get((address, index), FALSE) for index in range(memory.width)]
            digits = "".join("01"[signal in stimulus[0]] if signal else "-" for signal in reversed(signals))
            memories.setdefault(memory_name, {})[address] = digits
    [registers] = _simulate_words(circuit, select_nets(set(circuit.initial_values)), stimulus[:1])
    registers = {net: value for net, value in registers.items() if "1" in value}
    return Trace(design, check.name, first_checked_step, registers, memories, steps, check.hole)
