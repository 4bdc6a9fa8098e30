"""Checks that a memory used across clocks is controlled by a signal synchronised between those clocks."""

from ..design.clocks import NO_CLOCK
from ..frontend.netlist import Bit, LogicGate, OpaqueCell
from ..support.findings import Finding
from .domains import ClockDomains
from .report import Crossing, CrossingReport, format_names
from .words import SynchronizedWord


class MemoryChecker:
    def __init__(
        self,
        domains: ClockDomains,
        words: list[SynchronizedWord],
        fifo_pointers: list[tuple[SynchronizedWord, SynchronizedWord]],
        report: CrossingReport,
    ) -> None:
        self._domains = domains
        self._netlist = domains.netlist
        self._words = [word for word in words if not word.carries_reset]
        self._fifo_pointers = fifo_pointers
        self._report = report
        self._reported: set[str] = set()

    def is_fifo_storage(self, sources: list[Bit], bits: list[Bit], domain: str) -> bool:
        """Returns whether `sources` are the words of a FIFO in flip-flops, which `bits` in `domain` read.

        The read pointer must control their writes, and the write pointer every mux from them to `bits`.
        """
        netlist = self._netlist
        for write_pointer, read_pointer in self._fifo_pointers:
            if write_pointer.domain != domain or not all(
                bit in netlist.flops and netlist.flops[bit].d in read_pointer.fanout for bit in sources
            ):
                continue
            cone = netlist.get_fanout_cone(sources)
            foreign = self._domains.cross_domain_nets[domain]
            read_muxes = {
                bit
                for bit in cone
                if isinstance(gate := netlist.logic.get(bit), LogicGate) and gate.kind == "MUX"
                if cone.issuperset(gate.inputs[:2])
                and gate.inputs[2] in write_pointer.fanout
                and gate.inputs[2] not in foreign
            }
            is_pointer = any(
                netlist.flops[bit].d in cone for bit in write_pointer.sources if bit in netlist.flops
            )
            if not is_pointer and not netlist.get_fanin_sources(bits, cone - read_muxes):
                return True
        return False

    def check_inferred_memories(self) -> None:
        domains = self._domains
        for read in domains.read_ports:
            writes = {
                w: domain for w, domain in domains.write_port_domains.items() if w.memory == read.memory
            }
            if not writes:
                continue
            reached = self._netlist.get_fanout_cone(read.outputs)
            readers: dict[str, set[str]] = {}
            for flop in (flop for bit in reached for flop in domains.samplers.get(bit, ())):
                readers.setdefault(domains.flop_domains[flop], set()).add(flop.register)
            for endpoint in domains.endpoints:
                if not reached.isdisjoint(endpoint.bits):
                    readers.setdefault(endpoint.domain, set()).add(endpoint.name)
            for write, writer in writes.items():
                for reader in sorted(readers.keys() - {writer, NO_CLOCK}):
                    controls = [*read.inputs, *write.enable, *write.address]
                    self._check_control(read, controls, (writer, reader), format_names(readers[reader]))

    def check_vendor_cells(self) -> None:
        for cell, (first, second, *_) in self._domains.cells.multi_clock_cells.items():
            pins = {pin.lower(): bits for pin, bits in cell.pins.items()}
            addresses = [
                bit for pin, bits in pins.items() if "addr" in pin or pin[:2] == "ad" for bit in bits
            ]
            enables = [bit for pin, bits in pins.items() if pin.startswith(("we", "wren")) for bit in bits]
            if addresses and any(bit not in ("0", "x", "z") for bit in enables):
                self._check_control(cell, [*addresses, *enables], (first, second), "its other port")
            else:
                self._report.safe_crossings.add(
                    Crossing("vendor macro", cell.name, first, cell.name, second, cell.location)
                )

    def _check_control(
        self, cell: OpaqueCell, controls: list[Bit], clocks: tuple[str, str], readers: str
    ) -> None:
        name, (writer, reader) = cell.memory or cell.name, clocks
        reached = self._netlist.get_fanout_cone(cell.outputs)
        selects = [
            gate.inputs[2]
            for bit in reached
            if isinstance(gate := self._netlist.logic.get(bit), LogicGate) and gate.kind == "MUX"
            if gate.inputs[2] not in reached
        ]
        if any(
            {word.source_domain, word.domain} == set(clocks)
            and any(bit in word.fanout for bit in controls + selects)
            for word in self._words
        ):
            self._report.safe_crossings.add(
                Crossing("dual-clock RAM", name, writer, name, reader, cell.location)
            )
        elif (signal := f"{name} -> {reader}") not in self._reported:
            self._reported.add(signal)
            message = (
                f"{name} is used on both {writer} and {reader}, and no synchronised signal controls "
                f"its reads or writes; path: {name} -> {readers}"
            )
            finding = Finding.from_location(cell.location, "memory", message, signal)
            finding.parts = [Finding.from_location(cell.location, "unsynchronised", "", name)]
            self._report.findings.append(finding)
