"""Proves that a changed netlist gives the same outputs as the original, for any inputs and clock edges."""

from collections.abc import Mapping

from ..frontend.netlist import Bit, Flop, Netlist, OpaqueCell
from .aig import FALSE, TRUE, AndInverterGraph, Signal
from .transition_system import TransitionSystem, UnsupportedLogicError


class _Miter(TransitionSystem):
    """The changed netlist. It has its own state in `independent_registers`, and shares the rest.

    Sharing is sound as long as each shared register has the same next state in both netlists.
    """

    def __init__(
        self,
        original: TransitionSystem,
        netlist: Netlist,
        resets: Mapping[str, str],
        independent_registers: set[str],
    ) -> None:
        super().__init__(original.graph, netlist, resets, resets_recur=True)
        self._original = original
        original_flops = {flop.key: flop for flop in original.netlist.flops.values()}
        self._shared_flops = {
            flop: counterpart
            for flop in netlist.flops.values()
            if flop.register not in independent_registers
            and (counterpart := original_flops.get(flop.key))
            and counterpart.initial == flop.initial
        }
        self._opaque_cells = {
            cell.key: cell for cell in original.netlist.logic.values() if isinstance(cell, OpaqueCell)
        }

    def get_state(self, flop: Flop) -> Signal:
        counterpart = self._shared_flops.get(flop)
        return self._original.get_state(counterpart) if counterpart else super().get_state(flop)

    def get_opaque_output(self, opaque_cell: OpaqueCell, index: int) -> Signal:
        """Returns the original cell's output if function and inputs are equal, and else a free input."""
        unknown = super().get_opaque_output(opaque_cell, index)
        if not (counterpart := self._opaque_cells.get(opaque_cell.key)):
            return unknown
        same = self._compare_bits(opaque_cell.inputs, counterpart.inputs) ^ 1
        return self.graph.add_mux(same, self._original.get_opaque_output(counterpart, index), unknown)

    def _compare_bits(self, bits: list[Bit], original_bits: list[Bit]) -> Signal:
        if len(bits) != len(original_bits):
            return TRUE
        return self.graph.add_or_reduction(
            map(self.graph.add_xor, self.get_signals(bits), self._original.get_signals(original_bits))
        )

    def build_next_state_mismatches(self) -> dict[Flop, Signal]:
        return {
            flop: self.graph.add_xor(self.get_next_state(flop), self._original.get_next_state(counterpart))
            for flop, counterpart in self._shared_flops.items()
        }

    def build_mismatch_signal(self) -> Signal:
        graph, reference = self.graph, self._original.netlist
        outputs = graph.add_or_reduction(
            self._compare_bits(bits, reference.outputs[name]) for name, bits in self.netlist.outputs.items()
        )
        return graph.add_or_reduction(
            [
                graph.add_and(self.running, outputs),
                self._build_write_mismatch(),
                *self.build_next_state_mismatches().values(),
            ]
        )

    def _build_write_mismatch(self) -> Signal:
        graph, original = self.graph, self._original
        modified, reference = (
            sorted(side.netlist.writes, key=lambda write: write.memory) for side in (self, original)
        )
        if [(w.memory, len(w.data)) for w in modified] != [(w.memory, len(w.data)) for w in reference]:
            return TRUE
        mismatches = []
        for write, counterpart in zip(modified, reference, strict=True):
            address_mismatch = self._compare_bits(write.address, counterpart.address)
            for index in range(len(write.data)):
                writes = graph.add_and(
                    self.get_clock_edge(write.clock, write.rising), self.get_signal(write.enable[index])
                )
                expected_enable = graph.add_and(
                    original.get_clock_edge(counterpart.clock, counterpart.rising),
                    original.get_signal(counterpart.enable[index]),
                )
                write_mismatch = graph.add_or(
                    address_mismatch, self._compare_bits([write.data[index]], [counterpart.data[index]])
                )
                mismatches += [graph.add_xor(writes, expected_enable), graph.add_and(writes, write_mismatch)]
        return graph.add_or_reduction(mismatches)


def is_equivalent(original: Netlist, changed: Netlist, resets: Mapping[str, str], cpu_seconds: int) -> bool:
    """Returns True if `changed` is proven equivalent to `original`. False means that no proof was found."""
    graph = AndInverterGraph()
    system = TransitionSystem(graph, original, resets, resets_recur=True)
    try:
        differences = _Miter(system, changed, resets, set()).build_next_state_mismatches()
        affected_registers = {flop.register for flop, differs in differences.items() if differs != FALSE}
        all_registers = {flop.register for flop in changed.flops.values()}
        instances = tuple({name[: name.rfind(".") + 1] for name in affected_registers})
        same_instance_registers = {name for name in all_registers if name.startswith(instances)}
        # The fewer registers are duplicated, the faster the proof.
        for independent_registers in dict.fromkeys(
            map(frozenset, [affected_registers, same_instance_registers, all_registers])
        ):
            proof = graph.prove_unreachable(
                _Miter(system, changed, resets, set(independent_registers)).build_mismatch_signal(),
                cpu_seconds,
                merge_equivalent_latches=True,
            )
            if proof != "refuted":
                return proof == "proven"
    except UnsupportedLogicError:
        pass
    return False
