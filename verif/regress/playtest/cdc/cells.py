"""Replaces vendor primitives, latches and black boxes by the sources and endpoints at their pins."""

from dataclasses import dataclass, replace

from ..design.clocks import NO_CLOCK
from ..frontend.netlist import ARITHMETIC, Bit, Flop, Netlist, OpaqueCell
from ..frontend.primitives import PrimitiveInstance
from ..support.findings import Finding, SourceLocation
from .clocks import ClockNetwork

_SYNCHRONIZER_MACROS = ("xpm_cdc_single", "xpm_cdc_array_single", "xpm_cdc_sync_rst", "xpm_cdc_async_rst")


@dataclass(frozen=True, eq=False)
class Endpoint:
    """Nets that one domain samples, other than at a flip-flop: a port, a memory write or a cell's pin."""

    name: str
    bits: list[Bit]
    domain: str
    location: SourceLocation
    outputs: tuple[Bit, ...] = ()  # The nets of the same domain that later depend on `bits`.
    rule: str = "unsynchronised"


class CellLowering:
    """In `netlist`, a cell's registered output is an input port, and a synchronizer macro is flip-flops."""

    def __init__(self, original: Netlist, clocks: ClockNetwork) -> None:
        self.netlist = replace(
            original, inputs=dict(original.inputs), logic=dict(original.logic), flops=dict(original.flops)
        )
        self.output_domains: dict[Bit, str] = {}
        self.endpoints: list[Endpoint] = []
        self.findings: list[Finding] = []
        self.multi_clock_cells: dict[OpaqueCell, list[str]] = {}  # Vendor primitives, to their domains.
        self.ambiguous_boxes: list[tuple[OpaqueCell, set[str]]] = []  # With the domains of their clocks.
        self._clocks = clocks
        self._added_net_count = 0
        for cell in dict.fromkeys(
            [*original.logic.values(), *original.primitive_cells, *original.black_boxes]
        ):
            if not isinstance(cell, OpaqueCell) or cell.memory or cell.kind in (*ARITHMETIC, "$_TBUF_"):
                continue
            if cell.instance and cell.kind in _SYNCHRONIZER_MACROS:
                self._expand_synchronizer(cell, cell.instance)
            elif cell.instance:
                self._lower_primitive(cell, cell.instance)
            elif cell.kind == "$dlatch" and clocks.tree.find_clock(cell.pins["EN"][0]):
                self._lower_latch(cell)
            else:
                self._lower_black_box(cell, cell in original.black_boxes)

    def _add_source(self, name: str, bits: list[Bit], domain: str) -> None:
        for bit in bits:
            self.netlist.logic.pop(bit, None)
            self.netlist.inputs[bit] = name, int(bit)  # The index is unique, though latches may share `name`.
            self.output_domains[bit] = domain

    def _lower_latch(self, cell: OpaqueCell) -> None:
        domain = self._clocks.resolve_domain(cell.pins["EN"][0], cell.location)
        name = self.netlist.signal_names.get(cell.outputs[0], cell.name)
        self._add_source(name, cell.outputs, domain)
        self.endpoints.append(Endpoint(name, cell.pins["D"], domain, cell.location, tuple(cell.outputs)))

    def _lower_primitive(self, cell: OpaqueCell, instance: PrimitiveInstance) -> None:
        clock_domains = {
            pin: self._clocks.resolve_domain(bits[0], cell.location)
            for pin, globs in instance.clocked_pins.items()
            if globs and (bits := cell.pins.get(pin)) and isinstance(bits[0], int)
        }
        if len(domains := sorted(set(clock_domains.values()))) > 1:
            self.multi_clock_cells[cell] = domains
        through = replace(cell, inputs=[], outputs=[])
        sampled, outputs = [], set(cell.outputs)
        for pin, bits in cell.pins.items():
            name = f"{instance.path}.{pin}"
            timing = [
                clock_domains[clock] for clock in instance.get_pin_clocks(pin) if clock in clock_domains
            ]
            # A pin whose clock is tied off, as on a DSP block without registers, is combinational.
            is_through = instance.is_combinational(pin) or bool(instance.get_pin_clocks(pin) and not timing)
            if outputs.isdisjoint(bits):
                through.inputs += bits * is_through
                sampled += [(name, bits, domain) for domain in timing]
            elif is_through and not timing:
                through.outputs += bits
            else:
                self._add_source(name, bits, timing[0] if timing else NO_CLOCK)
        self.netlist.logic |= dict.fromkeys(through.outputs, through)
        for name, bits, domain in sampled:
            dependents = tuple(bit for bit in cell.outputs if self.output_domains.get(bit) == domain)
            self.endpoints.append(Endpoint(name, bits, domain, cell.location, dependents))

    def _lower_black_box(self, cell: OpaqueCell, is_module: bool) -> None:
        kind, clocks = cell.kind.strip("$_"), self._clocks
        description = f"the black box {cell.name} ({kind})" if is_module else f"a {kind} cell"
        message = f"crossings through {description} cannot be analysed"
        self.findings.append(Finding.from_location(cell.location, "unanalysed", message, cell.kind))
        if not is_module:
            return
        domains = {clocks.resolve_domain(bit, cell.location) for bit in cell.inputs if clocks.is_clock(bit)}
        makes_clock = any(bit in clocks.domains for bit in cell.outputs)
        if len(domains) != 1 and not makes_clock:
            self.ambiguous_boxes.append((cell, domains))
            return
        domain = NO_CLOCK if makes_clock else min(domains)
        for pin, bits in cell.pins.items():
            name = f"{cell.name}.{pin}"
            if not set(cell.outputs).isdisjoint(bits):
                self._add_source(name, bits, domain)
            elif not makes_clock:
                outputs = tuple(cell.outputs)
                self.endpoints.append(Endpoint(name, bits, domain, cell.location, outputs, "black-box"))

    def _expand_synchronizer(self, cell: OpaqueCell, instance: PrimitiveInstance) -> None:
        inputs = next(cell.pins[pin] for pin in ("src_in", "src_rst", "src_arst") if pin in cell.pins)
        clocks = [cell.pins[pin][0] for pin in (*instance.get_pin_clocks("src_in"), "dest_clk", "dest_clk")]
        active_high = not instance.parameters.get("RST_ACTIVE_HIGH", "h0").endswith("h0")
        for index, (bit, output) in enumerate(zip(inputs, cell.outputs, strict=False)):
            reset: Bit = "0"
            if cell.kind == "xpm_cdc_async_rst":
                reset, bit = bit, str(int(not active_high))
            polarity = active_high or reset == "0"
            for stage, clock in enumerate(clocks, 3 - len(clocks)):
                self._added_net_count += 1
                q = output if stage == 2 else -self._added_net_count
                name = f"{instance.path}.{f'stage{stage}' if stage else 'src_in'}" + f"_{index}" * bool(
                    inputs[1:]
                )
                self.netlist.logic.pop(q, None)
                self.netlist.flops[q] = Flop(
                    name, 0, q, bit, clock, True, reset, polarity, str(int(active_high)), "x", cell.location
                )
                bit = q
