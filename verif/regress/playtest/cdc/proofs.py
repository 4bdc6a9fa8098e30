"""Proves that a crossing is Gray-coded, stable when sampled, or held for long enough to be sampled."""

from collections.abc import Callable
from functools import cache, partial, reduce
from typing import Literal

from ..formal.aig import FALSE, TRUE, AndInverterGraph, ProofResult, Signal
from ..formal.transition_system import TransitionSystem, UnsupportedLogicError
from ..frontend.netlist import Bit, Flop, LogicGate
from .domains import ClockDomains

CrossingProof = ProofResult | Literal["unsupported"]
# The end of a finding's message, for each result.
PROOF_NOTES: dict[CrossingProof, str] = {
    "refuted": "",
    "undecided": " (the proof ran out of time)",
    "unsupported": " (no proof is possible through a latch, loop, three-state net or black box)",
}


class CrossingProver:
    def __init__(self, domains: ClockDomains, cpu_seconds: int) -> None:
        self._domains = domains
        self._netlist = domains.netlist
        self._cpu_seconds = cpu_seconds
        self._reset_system()

    def prove_exclusive_changes(self, groups: list[list[Bit]], receiver: Flop) -> CrossingProof:
        """Proves that at most one of `groups` changes in any step, unless `receiver` is in reset."""

        def build_violation() -> Signal:
            graph, any_changed, multiple_changed = self._graph, FALSE, FALSE
            for group in groups:
                changes = graph.add_or_reduction(
                    self._build_net_change_signal(bit, receiver) for bit in group
                )
                multiple_changed = graph.add_or(multiple_changed, graph.add_and(any_changed, changes))
                any_changed = graph.add_or(any_changed, changes)
            return graph.add_and(multiple_changed, self._system.get_reset_active(receiver) ^ 1)

        return self._prove_unreachable(build_violation)

    def prove_stable_when_sampled(self, bits: list[Bit], nets: set[Bit]) -> CrossingProof:
        """Proves that no change of a source in `nets` propagates through `nets` to any of `bits`."""
        signals: dict[Bit, Signal] = {}
        return self._prove_unreachable(
            lambda: self._graph.add_or_reduction(
                [self._build_unstable_signal(bit, nets, signals) for bit in bits]
            )
        )

    def prove_held_until_sampled(
        self, net: Bit, source: Flop, receiver: Flop, cycle_count: int
    ) -> CrossingProof:
        """Proves that each value of `net` lasts `cycle_count` cycles of `source`, or is sampled."""
        return self._prove_unreachable(
            partial(self._build_short_pulse_signal, net, source, receiver, cycle_count)
        )

    def _reset_system(self) -> None:
        self._graph = AndInverterGraph()
        self._system = TransitionSystem(
            self._graph, self._netlist, self._domains.design.resets, resets_recur=False
        )

    def _prove_unreachable(self, build_signal: Callable[[], Signal]) -> CrossingProof:
        try:
            signal = self._graph.add_and(self._system.running, build_signal())
            return self._graph.prove_unreachable(signal, self._cpu_seconds)
        except UnsupportedLogicError:
            self._reset_system()  # The nets that were being evaluated are left incomplete.
            return "unsupported"

    def _build_short_pulse_signal(self, net: Bit, source: Flop, receiver: Flop, cycle_count: int) -> Signal:
        graph, system = self._graph, self._system
        active = graph.add_and(system.get_reset_active(source) ^ 1, system.get_reset_active(receiver) ^ 1)
        active = graph.add_and(active, system.running)
        changes = graph.add_and(self._build_net_change_signal(net, receiver), active)
        tick = system.get_clock_edge(source.clock, source.rising)
        sampled = system.get_clock_edge(receiver.clock, receiver.rising)
        # Latch 0 is set while a new value is unsampled. The others count source cycles since the change.
        next_states: dict[int, Signal] = {}
        pending, *age = (
            graph.add_latch(("pulse", receiver, index), partial(next_states.__getitem__, index))
            for index in range(1 + (cycle_count - 2).bit_length())
        )
        carry, expires = tick, tick
        for index, bit in enumerate(age):
            next_states[index + 1] = graph.add_and(graph.add_xor(bit, carry), changes ^ 1)
            carry = graph.add_and(carry, bit)
            expires = graph.add_and(expires, bit ^ (~(cycle_count - 2) >> index & 1))
        stays_pending = graph.add_and(graph.add_and(pending, active), graph.add_or(sampled, expires) ^ 1)
        next_states[0] = graph.add_or(changes, stays_pending)
        return graph.add_and(pending, changes)

    def _build_net_change_signal(self, net: Bit, receiver: Flop) -> Signal:
        """Returns a signal that is true when a domain other than that of `receiver` changes `net`."""
        graph, domains = self._graph, self._domains
        foreign = domains.cross_domain_nets[domains.flop_domains[receiver]]

        @cache
        def build_change(bit: Bit) -> Signal:
            if bit not in foreign:
                return FALSE
            if not isinstance(gate := self._netlist.logic.get(bit), LogicGate):
                return (
                    self._build_change_signal(bit)
                    if bit in self._netlist.flops
                    else graph.add_input("change", bit)
                )
            value = self._system.get_signal(bit)  # First, because it rejects a loop.
            changes = [build_change(source) for source in gate.inputs]
            if gate.kind in ("NOT", "XOR", "XNOR"):
                return reduce(graph.add_xor, changes)
            a, b, *select = map(graph.add_xor, self._system.get_signals(gate.inputs), changes)
            if select:
                return graph.add_xor(value, graph.add_mux(select[0], b, a))
            return graph.add_xor(value, graph.add_and(a, b) if gate.kind == "AND" else graph.add_or(a, b))

        return build_change(net)

    def _build_change_signal(self, source: Bit) -> Signal:
        if not (flop := self._netlist.flops.get(source)):
            return TRUE
        return self._graph.add_xor(self._system.get_state(flop), self._system.get_next_state(flop))

    def _build_unstable_signal(self, bit: Bit, nets: set[Bit], signals: dict[Bit, Signal]) -> Signal:
        """Returns a signal that is true when another domain may change or glitch `bit` in this step."""
        if bit not in nets:
            return FALSE
        if bit in self._domains.source_domains:
            return self._build_change_signal(bit)
        if bit not in signals:
            signals[bit] = TRUE  # Conservative value for a combinational loop.
            graph, cell = self._graph, self._netlist.logic[bit]
            unstable = [self._build_unstable_signal(source, nets, signals) for source in cell.inputs]
            signals[bit] = (
                self._propagate_instability(cell, unstable)
                if isinstance(cell, LogicGate)
                else graph.add_or_reduction(unstable)
            )
        return signals[bit]

    def _propagate_instability(self, gate: LogicGate, unstable: list[Signal]) -> Signal:
        graph = self._graph
        if gate.kind == "MUX":
            chosen = graph.add_mux(self._system.get_signal(gate.inputs[2]), unstable[1], unstable[0])
            return graph.add_or(unstable[2], chosen)
        if gate.kind not in ("AND", "OR"):
            return graph.add_or_reduction(unstable)
        a_non_controlling, b_non_controlling = (
            value ^ (gate.kind == "OR") for value in self._system.get_signals(gate.inputs)
        )
        return graph.add_or_reduction(
            [
                graph.add_and(*unstable),
                graph.add_and(unstable[0], b_non_controlling),
                graph.add_and(unstable[1], a_non_controlling),
            ]
        )
