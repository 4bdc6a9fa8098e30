"""A flattened word-level netlist from Yosys as an AIG. Only the nets that are asked for are translated.

Whatever is not modelled exactly becomes an unconstrained input, so that a proof is always valid.
"""

import itertools
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..design.config import FormalConfig
from ..frontend.netlist import Bit
from .aig import FALSE, TRUE, AndInverterGraph, Signal
from .environment import Environment
from .memories import Memory, get_parameter
from .word_cells import Word, WordOperators

_MAX_LOGIC_DEPTH = 200_000
_REGISTERS = ("$dff", "$dffe", "$aldff", "$aldffe", "$dlatch")
_BITWISE = ("$buf", "$pos", "$not", "$and", "$or", "$xor", "$xnor", "$mux", "$bwmux", "$pmux")
_CLOCK_PINS = ("CLK", "TRG")
UNDEFINED = "an undefined value (x)"


@dataclass(frozen=True)
class Sample:
    """One execution of a `$display` statement."""

    tick: Signal  # The clock edge, or TRUE in a combinational process.
    enable: Signal
    values: Word  # In the order of the concatenation.
    is_clocked: bool


class Circuit:
    def __init__(
        self,
        module: dict[str, Any],
        resets: Mapping[str, str],
        config: FormalConfig,
        free_variables: Mapping[str, bool],
    ) -> None:
        """`module` is Yosys's JSON. `free_variables` maps `anyseq` to False and `anyconst` to True."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _MAX_LOGIC_DEPTH))
        self.graph = AndInverterGraph()
        self.approximations: dict[Signal, str] = {}  # Each input that replaces something, to what that is.
        self.initial_values: dict[Bit, Signal] = {}  # The input that gives a register bit's first value.
        self.initial_inputs: set[Signal] = set()  # Of registers and of memories.
        self.undriven_bits: set[Bit] = set()
        self.nets: dict[str, list[Bit]] = {
            name: net["bits"] for name, net in module["netnames"].items() if not net["hide_name"]
        }
        ports = module["ports"].items()
        self.input_ports = {name: port["bits"] for name, port in ports if port["direction"] == "input"}
        self.operators = WordOperators(self.graph, partial(self.add_approximation, UNDEFINED))
        self._resets = resets
        self._input_bits = {bit: name for name, bits in self.input_ports.items() for bit in bits}
        self._free_bits = {bit: value for name, value in free_variables.items() for bit in self.nets[name]}
        self._shared_bits = {bit for _, port in ports if port["direction"] == "inout" for bit in port["bits"]}
        self._initializers = {
            bit: digit
            for net in module["netnames"].values()
            for bit, digit in zip(net["bits"], reversed(net["attributes"].get("init", "")), strict=False)
        }
        self._counter = itertools.count()
        self._signals: dict[Bit, Signal | None] = {"0": FALSE, "1": TRUE}
        self._words: dict[int, Word | None] = {}
        self._derived_edges: dict[tuple[Bit, bool], Signal] = {}
        self._drivers: dict[Bit, tuple[Any, int]] = {}
        cells = list(module["cells"].values())
        for cell in cells:
            for index, bit in self._list_output_bits(cell):
                if bit in self._drivers or bit in self._input_bits:
                    self._shared_bits.add(bit)
                self._drivers[bit] = cell, index
        self._displays: dict[Bit, list[Any]] = {}
        for cell in cells:
            if cell["type"] == "$print" and cell["connections"]["ARGS"]:
                self._displays.setdefault(cell["parameters"]["FORMAT"].split()[0], []).append(cell)
        self.memories = {
            name: Memory(self, name, shape) for name, shape in module.get("memories", {}).items()
        }
        for cell in cells:
            if "MEMID" in cell["parameters"]:
                self._get_memory(cell).cells.append(cell)
        self.clocks, has_derived_clocks = self._find_clocks(cells)
        self.environment = Environment(
            self.graph, dict(self.clocks.items()), has_derived_clocks, resets, config
        )

    @staticmethod
    def _list_output_bits(cell: Any) -> Iterator[tuple[int, Bit]]:
        for pin, bits in cell["connections"].items():
            if cell.get("port_directions", {}).get(pin) != "input":
                yield from ((index, bit) for index, bit in enumerate(bits) if isinstance(bit, int))

    def _get_memory(self, cell: Any) -> Memory:
        return self.memories[cell["parameters"]["MEMID"].removeprefix("\\")]

    def _trace_buffers(self, bit: Bit) -> tuple[Bit, bool]:
        """Returns the net that drives `bit` through buffers and inverters, and whether it is inverted."""
        is_inverted, seen = False, set()
        while bit in self._drivers and bit not in seen and bit not in self._shared_bits:
            seen.add(bit)
            cell, index = self._drivers[bit]
            if not self._is_buffer(cell) or index >= len(cell["connections"]["A"]):
                break
            bit, is_inverted = cell["connections"]["A"][index], is_inverted ^ (cell["type"] != "$buf")
        return bit, is_inverted

    @staticmethod
    def _is_buffer(cell: Any) -> bool:
        kind = cell["type"]
        return kind in ("$buf", "$not") or (kind == "$logic_not" and len(cell["connections"]["A"]) == 1)

    def _find_clocks(self, cells: list[Any]) -> tuple[dict[Bit, bool], bool]:
        """Returns whether each clock input needs a level, and whether any clock is not an input."""
        clocks: dict[Bit, bool] = {}
        data_bits: set[Bit] = set()
        has_derived_clocks = False
        for cell in cells:
            for pin, bits in cell["connections"].items():
                for index, bit in enumerate(bits if pin in _CLOCK_PINS else ()):
                    source, is_inverted = self._trace_buffers(bit)
                    is_rising = bool(get_parameter(cell, f"{pin}_POLARITY") >> index & 1) != is_inverted
                    if source in self._input_bits and self._input_bits[source] not in self._resets:
                        clocks[source] = clocks.get(source, False) or not is_rising
                    else:
                        has_derived_clocks |= isinstance(source, int)
                if pin not in (*_CLOCK_PINS, "Y") and cell["type"][0] == "$" and not self._is_buffer(cell):
                    data_bits.update(bits)
        data_sources = {self._trace_buffers(bit)[0] for bit in data_bits}
        return {bit: falls or bit in data_sources for bit, falls in clocks.items()}, has_derived_clocks

    def add_approximation(self, description: str) -> Signal:
        signal = self.graph.add_input("approximation", next(self._counter))
        self.approximations[signal] = description
        return signal

    def get_edge(self, bit: Bit, is_rising: bool) -> Signal:
        source, is_inverted = self._trace_buffers(bit)
        key = source, is_rising != is_inverted
        if source in self.clocks:
            return self.environment.get_edge(*key)
        if key not in self._derived_edges:
            is_constant = source in ("0", "1")
            self._derived_edges[key] = FALSE if is_constant else self.add_approximation("a derived clock")
        return self._derived_edges[key]

    def get_samples(self, tag: str, marker: Bit | None) -> list[Sample]:
        """Returns the executions of `$display("TAG %b", {marker, values})`."""
        samples = []
        for cell in self._displays.get(tag, []):
            pins = cell["connections"]
            if marker is None or pins["ARGS"][-1] == marker:
                polarity = get_parameter(cell, "TRG_POLARITY")
                edges = [self.get_edge(bit, bool(polarity >> i & 1)) for i, bit in enumerate(pins["TRG"])]
                is_triggered = get_parameter(cell, "TRG_ENABLE")
                idle_tick = self.environment.is_first_step if is_triggered else TRUE
                tick = self.graph.add_or_reduction(edges) if edges else idle_tick
                values = self.get_word(pins["ARGS"][-2::-1])
                samples.append(Sample(tick, self.get_signal(pins["EN"][0]), values, bool(edges)))
        return samples

    def get_word(self, bits: Collection[Bit]) -> Word:
        return [self.get_signal(bit) for bit in bits]

    def get_signal(self, bit: Bit) -> Signal:
        if bit in ("x", "z"):
            return self.add_approximation(UNDEFINED)
        if bit not in self._signals:
            self._signals[bit] = None
            self._signals[bit] = self._evaluate_net(bit)
        signal = self._signals[bit]
        return self.add_approximation("a combinational loop") if signal is None else signal

    def _evaluate_net(self, bit: Bit) -> Signal:
        graph = self.graph
        if bit in self._shared_bits:
            return self.add_approximation("a net with several drivers")
        if bit in self.clocks:
            return self.environment.get_level(bit)
        if (port := self._input_bits.get(bit, "")) in self._resets:
            return self.environment.active_resets[port] ^ (self._resets[port] == "low")
        if port:
            return graph.add_input("input", bit)
        cell, index = self._drivers.get(bit, (None, 0))
        is_undriven = not cell or (cell["type"] == "$buf" and cell["connections"]["A"][index] in ("x", "z"))
        if is_undriven or bit in self._free_bits:
            self.undriven_bits.add(bit)
            if not self._free_bits.get(bit):
                return graph.add_input("undriven", bit)
            held = graph.add_latch(("constant", bit), partial(self.get_signal, bit))
            return graph.add_mux(self.environment.is_first_step, graph.add_input("constant", bit), held)
        if cell["type"] in _REGISTERS:
            return self._evaluate_register(bit, cell, index)
        if cell["type"] in _BITWISE:
            return self._evaluate_bitwise(cell, index)
        if id(cell) not in self._words:
            self._words[id(cell)] = None
            self._words[id(cell)] = self._evaluate_word(cell)
        if word := self._words[id(cell)]:
            return word[index]
        return self.add_approximation("a combinational loop" if word is None else f"the cell {cell['type']}")

    def _evaluate_word(self, cell: Any) -> Word:
        """Returns the output of `cell`, or no bits if it is a black box."""
        kind, pins = cell["type"], cell["connections"]
        if kind == "$memrd_v2" and not get_parameter(cell, "CLK_ENABLE"):
            return self._get_memory(cell).read_word(cell)
        if kind[0] != "$" or "Y" not in pins:
            return []
        flags = {name for name in ("A_SIGNED", "B_SIGNED") if get_parameter(cell, name)}
        operands = {pin: self.get_word(bits) for pin, bits in pins.items() if pin != "Y"}
        return self.operators.evaluate_cell(kind, flags, operands, len(pins["Y"])) or []

    def _evaluate_bitwise(self, cell: Any, index: int) -> Signal:
        graph, kind, pins = self.graph, str(cell["type"]), cell["connections"]
        is_signed = get_parameter(cell, "A_SIGNED") and ("B" not in pins or get_parameter(cell, "B_SIGNED"))

        def get_operand(pin: str) -> Signal:
            bits = pins[pin]
            return self.get_signal(bits[index] if index < len(bits) else bits[-1] if is_signed else "0")

        if kind == "$pmux":  # Its selects are the labels of a `case`, and are mutually exclusive.
            selects, choices = self.get_word(pins["S"]), self.get_word(pins["B"][index :: len(pins["A"])])
            chosen = graph.add_or_reduction(map(graph.add_and, selects, choices))
            return graph.add_mux(graph.add_or_reduction(selects), chosen, get_operand("A"))
        if "S" in pins:
            select = self.get_signal(pins["S"][index if kind == "$bwmux" else 0])
            if select in (FALSE, TRUE):
                return get_operand("AB"[select])
            return graph.add_mux(select, get_operand("B"), get_operand("A"))
        if "B" not in pins:
            return get_operand("A") ^ (kind == "$not")
        operator = {"$and": graph.add_and, "$or": graph.add_or}.get(kind, graph.add_xor)
        return operator(get_operand("A"), get_operand("B")) ^ (kind == "$xnor")

    def add_state(
        self, key: object, initializer: str, get_next_state: Callable[[], Signal], width: int
    ) -> tuple[Signal, Signal | None]:
        """Returns a state bit, and the input that gives its first value if `initializer` is not 0 or 1."""
        is_inverted = initializer == "1"
        state = (
            self.graph.add_latch(("state", key), lambda: get_next_state() ^ is_inverted, width) ^ is_inverted
        )
        if initializer in ("0", "1"):
            return state, None
        initial = self.graph.add_input("initial", key)
        self.initial_inputs.add(initial)
        return self.graph.add_mux(self.environment.is_first_step, initial, state), initial

    def _evaluate_register(self, bit: Bit, cell: Any, index: int) -> Signal:
        graph, pins = self.graph, cell["connections"]

        def get_control(pin: str) -> Signal:
            return self.get_signal(pins[pin][0]) ^ (not get_parameter(cell, f"{pin}_POLARITY"))

        def apply_load(value: Signal) -> Signal:
            control, data = ("EN", "D") if cell["type"] == "$dlatch" else ("ALOAD", "AD")
            if control not in pins:
                return value
            return graph.add_mux(get_control(control), self.get_signal(pins[data][index]), value)

        def get_next_state() -> Signal:
            if "CLK" not in pins:
                return self.get_signal(bit)
            edge = self.get_edge(pins["CLK"][0], bool(get_parameter(cell, "CLK_POLARITY")))
            captures = graph.add_and(edge, get_control("EN") if "EN" in pins else TRUE)
            return apply_load(graph.add_mux(captures, self.get_signal(pins["D"][index]), state))

        state, initial = self.add_state(bit, self._initializers.get(bit, "x"), get_next_state, len(pins["Q"]))
        if initial:
            self.initial_values[bit] = initial
        return apply_load(state)
