"""A netlist as a transition system. Any clock may tick in each step, so proofs hold at any frequencies.

At power-up, registers without an initial value are unconstrained, and the declared resets are asserted
for a few steps.
"""

import sys
from collections import Counter
from collections.abc import Mapping
from functools import partial

from ..frontend.netlist import ARITHMETIC, Bit, Flop, LogicGate, Netlist, OpaqueCell
from .aig import FALSE, TRUE, AndInverterGraph, Signal

_POWER_UP_STEPS = 6
_MAX_LOGIC_DEPTH = 200_000


class UnsupportedLogicError(Exception):
    """The netlist has a latch, a combinational loop or a three-state net, which proofs do not model."""


class TransitionSystem:
    def __init__(
        self, graph: AndInverterGraph, netlist: Netlist, resets: Mapping[str, str], resets_recur: bool
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _MAX_LOGIC_DEPTH))
        self.graph = graph
        self.netlist = netlist
        self._widths = Counter(flop.register for flop in netlist.flops.values())
        self._resets = resets
        self._resets_recur = resets_recur
        self._values: dict[Bit, Signal | None] = {"0": FALSE, "1": TRUE}
        self._started = self.running = graph.add_latch("started", lambda: TRUE)
        for step in range(1, _POWER_UP_STEPS):
            self.running = graph.add_latch(("power-up", step), partial(int, self.running))

    def get_signal(self, bit: Bit) -> Signal:
        if bit not in self._values:
            self._values[bit] = None
            self._values[bit] = self._evaluate_net(bit)
        if (signal := self._values[bit]) is None:
            raise UnsupportedLogicError
        return signal

    def get_signals(self, bits: list[Bit]) -> list[Signal]:
        return [self.get_signal(bit) for bit in bits]

    def get_clock_edge(self, clock: Bit, rising: bool) -> Signal:
        return self.graph.add_or(
            self.running ^ 1, self.graph.add_input("tick", self.get_signal(clock) ^ rising)
        )

    def get_reset_active(self, flop: Flop) -> Signal:
        return self.get_signal(flop.async_reset) ^ (not flop.async_reset_active_high)

    def get_state(self, flop: Flop) -> Signal:
        inverted = flop.initial == "1"
        state = (
            self.graph.add_latch(
                (self, flop.key), lambda: self.get_next_state(flop) ^ inverted, self._widths[flop.register]
            )
            ^ inverted
        )
        if flop.initial != "x":
            return state
        return self.graph.add_mux(self._started, state, self.graph.add_input("initial", flop.key))

    def get_next_state(self, flop: Flop) -> Signal:
        """Returns the value that `flop` stores in the next step."""
        add_mux = self.graph.add_mux
        clocked = add_mux(
            self.get_clock_edge(flop.clock, flop.rising), self.get_signal(flop.d), self.get_state(flop)
        )
        return add_mux(self.get_reset_active(flop), self.get_signal(flop.reset_value), clocked)

    def get_opaque_output(self, cell: OpaqueCell, index: int) -> Signal:
        return self.graph.add_input(self, cell.key, index)

    def _evaluate_net(self, bit: Bit) -> Signal:
        graph, netlist = self.graph, self.netlist
        if bit in netlist.inputs:
            if bit in netlist.logic or bit in netlist.flops:
                raise UnsupportedLogicError
            return self._build_input(*netlist.inputs[bit])
        if flop := netlist.flops.get(bit):
            return graph.add_mux(
                self.get_reset_active(flop), self.get_signal(flop.reset_value), self.get_state(flop)
            )
        cell = netlist.logic.get(bit)
        if isinstance(cell, LogicGate):
            return self._build_gate(cell.kind, self.get_signals(cell.inputs))
        if cell and (cell.memory or cell.kind in ARITHMETIC):
            return self.get_opaque_output(cell, cell.outputs.index(bit))
        if cell or bit == "z":
            raise UnsupportedLogicError
        return graph.add_input("undefined")

    def _build_input(self, port: str, index: int) -> Signal:
        free = self.graph.add_input("input", port, index)
        if port not in self._resets:
            return free
        asserted = self.graph.add_or(self.running ^ 1, free if self._resets_recur else FALSE)
        return asserted ^ (self._resets[port] == "low")

    def _build_gate(self, kind: str, inputs: list[Signal]) -> Signal:
        match kind:
            case "NOT":
                return inputs[0] ^ 1
            case "AND":
                return self.graph.add_and(*inputs)
            case "OR":
                return self.graph.add_or(*inputs)
            case "MUX":
                return self.graph.add_mux(inputs[2], inputs[1], inputs[0])
            case _:
                return self.graph.add_xor(*inputs) ^ (kind == "XNOR")
