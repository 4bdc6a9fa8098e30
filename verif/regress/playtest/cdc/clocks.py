"""Assigns each clock net to a domain, and checks clock gates and clock muxes for glitches."""

from fractions import Fraction

from ..design.design import Design
from ..frontend.clock_tree import ClockTree
from ..frontend.netlist import Bit, LogicGate, Netlist, OpaqueCell
from ..support.findings import Finding, SourceLocation


def strip_inverters(netlist: Netlist, bit: Bit) -> tuple[Bit, bool]:
    """Returns the net that drives `bit` through inverters, and whether their count is odd."""
    visited: set[Bit] = set()
    while isinstance(gate := netlist.logic.get(bit), LogicGate) and gate.kind == "NOT" and bit not in visited:
        visited.add(bit)
        bit = gate.inputs[0]
    return bit, len(visited) % 2 == 1


class ClockNetwork:
    """A domain is named after its root clock. Gated, divided and PLL clocks are in their parent's domain."""

    def __init__(self, netlist: Netlist, design: Design) -> None:
        self.tree = ClockTree(design, netlist)
        self.findings: list[Finding] = []
        self.domains: dict[Bit, str] = {}  # Of each clock net in use.
        self.mux_enables: set[Bit] = set()  # The flip-flops that enable a clock in a glitch-free mux.
        self._netlist = netlist
        self._checked_gates: set[Bit] = set()

    def resolve_domain(self, bit: Bit, location: SourceLocation) -> str:
        """Returns the domain of the clock net `bit`. Its findings are reported at `location`."""
        netlist = self._netlist
        bit = strip_inverters(netlist, bit)[0]
        if bit in self.domains:
            return self.domains[bit]
        if clock := self.tree.find_clock(bit):
            self.domains[bit] = self.tree.get_root(clock.name)
            self._check_gate(bit, location)
        elif bit in netlist.inputs:
            port, index = netlist.inputs[bit]
            name = self.domains[bit] = port + (f"[{index}]" if index else "")
            message = f"{name} clocks flip-flops, but is not under [clocks]"
            self.findings.append(Finding.from_location(location, "undeclared-clock", message, name))
        elif flop := netlist.flops.get(bit):
            self.domains[bit] = flop.register  # Ends a loop.
            self.domains[bit] = self.resolve_domain(flop.clock, flop.location)
        else:
            self.domains[bit] = netlist.get_net_name(bit)
            problem = "has no known source, and counts as unrelated: declare it under [internal_clocks]"
            self._report_clock(bit, location, "derived-clock", problem)
        return self.domains[bit]

    def get_frequency_range(self, bit: Bit) -> tuple[Fraction, Fraction] | None:
        """Returns the lowest and highest frequency of the clock net `bit`, which differ for a mux."""
        if not (clock := self.tree.find_clock(bit)):
            return None
        inputs = [self.tree.clocks[name].frequency for name in clock.inputs if clock.kind == "mux"]
        return min([clock.frequency, *inputs]), clock.frequency

    def is_clock(self, bit: Bit) -> bool:
        """Returns whether a clock reaches `bit` through gates alone. A register counts as data."""
        bit = strip_inverters(self._netlist, bit)[0]
        return bit not in self._netlist.flops and self.tree.find_clock(bit) is not None

    def _report_clock(self, bit: Bit, location: SourceLocation, rule: str, problem: str) -> None:
        name = self._netlist.get_net_name(bit)
        finding = Finding.from_location(location, rule, f"the clock {name} {problem}", name)
        finding.parts = [Finding.from_location(location, "derived-clock", "", f"the clock at {location}")]
        self.findings.append(finding)

    def _check_gate(self, bit: Bit, location: SourceLocation) -> None:
        gate = self._netlist.logic.get(bit)
        if not isinstance(gate, LogicGate) or bit in self._checked_gates:
            return
        self._checked_gates.add(bit)
        data = gate.inputs[:2]
        clocks = list(filter(self.tree.find_clock if gate.kind == "MUX" else self.is_clock, data))
        for clock in clocks:
            self.resolve_domain(clock, location)
        if clocks[1:]:
            if not self._is_glitch_free_mux(gate):
                names = " and ".join(self._netlist.get_net_name(clock) for clock in clocks)
                self._report_clock(bit, location, "clock-mux", f"combines {names} in logic that may glitch")
        elif clocks:
            others = [other for other in gate.inputs if other != clocks[0]]
            idle_high = gate.kind == "OR" or (gate.kind == "MUX" and "1" in data)
            if sources := self._find_glitching_enables(others, clocks[0], idle_high, location):
                problem = f"may glitch, because its enable {sources[0]} can change during a clock pulse"
                self._report_clock(bit, location, "derived-clock", problem)

    def _find_glitching_enables(
        self, enables: list[Bit], clock: Bit, idle_high: bool, location: SourceLocation
    ) -> list[str]:
        """Returns the sources of `enables` that may change while `clock` is not at its idle level."""
        netlist, names = self._netlist, []
        domain = self.resolve_domain(clock, location)
        safe_level = idle_high ^ strip_inverters(netlist, clock)[1]
        pending, seen = list(enables), set(enables)
        while pending:
            bit = pending.pop()
            cell = netlist.logic.get(bit)
            if isinstance(cell, LogicGate):
                pending += set(cell.inputs) - seen
                seen.update(cell.inputs)
                continue
            if flop := netlist.flops.get(bit):
                trigger, level = flop.clock, flop.rising
            elif isinstance(cell, OpaqueCell) and cell.kind == "$dlatch":
                trigger, level = cell.pins["EN"][0], cell.enable_active_high
            else:
                names += [netlist.get_net_name(bit)] * isinstance(bit, int)
                continue
            if (
                not self.tree.find_clock(trigger)
                or self.resolve_domain(trigger, location) != domain
                or level ^ strip_inverters(netlist, trigger)[1] != safe_level
            ):
                names.append(netlist.get_net_name(bit))
        return sorted(names)

    def _is_glitch_free_mux(self, gate: LogicGate) -> bool:
        """Returns whether `gate` merges gated clocks whose enable registers each wait for the others."""
        netlist, enables = self._netlist, []
        pending = [gate]
        while pending:
            branch = pending.pop()
            drivers = [netlist.logic.get(bit) for bit in branch.inputs]
            if all(map(self.is_clock, branch.inputs)) and branch.kind == gate.kind != "MUX":
                pending += [driver for driver in drivers if isinstance(driver, LogicGate)]
                if not all(isinstance(driver, LogicGate) for driver in drivers):
                    return False
            elif {branch.kind, gate.kind} == {"AND", "OR"}:
                sources = netlist.get_fanin_sources(bit for bit in branch.inputs if not self.is_clock(bit))
                if len(sources) != 1 or sources[0] not in netlist.flops:
                    return False
                enables += sources
            else:
                return False
        if not all(self._list_predecessors(enable) >= set(enables) - {enable} for enable in enables):
            return False
        self.mux_enables.update(enables)
        return True

    def _list_predecessors(self, bit: Bit) -> set[Bit]:
        """Returns the flip-flops and inputs in the sequential fan-in of the flip-flop `bit`."""
        flops, found, frontier = self._netlist.flops, set[Bit](), {bit}
        while frontier:
            frontier = (
                set(self._netlist.get_fanin_sources(flops[q].d for q in frontier if q in flops)) - found
            )
            found |= frontier
        return found
