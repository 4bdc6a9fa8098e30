"""Internal clocks are derived from primitives and from RTL, and checked against their declarations."""

from fractions import Fraction

import pytest

from playtest.design.design import load_design
from playtest.frontend.clock_tree import ClockTree
from playtest.frontend.netlist import read_netlist
from playtest.frontend.yosys import YosysDesign
from playtest.signoff.constraints import generate_clock_constraints
from playtest.support.errors import UsageError

RTL = """
module counter (input clk, output logic [1:0] q);
  always @(posedge clk) q <= q + 1;
endmodule
module top (input clk, other, rst, enable, output [23:0] q, output [15:0] data, output flop_q);
  wire buffered, feedback, fast, fast_global, pixel, locked, fifth, gated, selected, oscillator;
  IBUFDS u_input (.I(clk), .IB(!clk), .O(buffered));
  MMCME2_BASE #(.CLKFBOUT_MULT_F(10.125), .CLKOUT0_DIVIDE_F(2.5), .CLKOUT1_DIVIDE(40)) u_pll (
      .CLKIN1(buffered), .CLKFBIN(feedback), .CLKFBOUT(feedback), .CLKOUT0(fast), .CLKOUT1(pixel),
      .LOCKED(locked));
  BUFG u_buffer (.I(fast), .O(fast_global));
  BUFR #(.BUFR_DIVIDE("5")) u_fifth (.I(fast), .O(fifth));
  BUFGCE u_gate (.I(pixel), .CE(enable), .O(gated));
  BUFGMUX u_mux (.I0(clk), .I1(other), .S(enable), .O(selected));
  SB_HFOSC #(.CLKHF_DIV("0b10")) u_oscillator (.CLKHFPU(1), .CLKHFEN(1), .CLKHF(oscillator));
  RAMB18E1 #(.RAM_MODE("SDP"), .READ_WIDTH_A(36), .WRITE_WIDTH_B(36)) u_ram (
      .CLKARDCLK(pixel), .CLKBWRCLK(other), .DOBDO(data));
  FDRE u_flop (.C(clk), .CE(1'b1), .R(1'b0), .D(enable), .Q(flop_q));
  logic [2:0] count;
  logic sixth, irregular, enable_q;
  always @(posedge clk) count <= rst || !locked || count == 2 ? 0 : count + 1;
  always @(posedge clk) if (count == 2) sixth <= !sixth;
  always @(posedge clk) if (enable) irregular <= !irregular;
  always @(negedge other) enable_q <= !enable_q;
  wire and_gated = other & enable_q, rtl_mux = enable ? sixth : pixel;
  wire [11:0] clocks = {fast_global, fifth, gated, selected, oscillator, sixth, and_gated, rtl_mux, irregular,
                        !pixel, clk, other};
  for (genvar i = 0; i < 12; i++) counter u_counter (clocks[i], q[2*i+:2]);
endmodule
"""
CONFIG = """top = "top"
files = ["top.sv"]
clocks = { clk = "100MHz", other = "30MHz" }
resets = { rst = "high" }
"""


@pytest.fixture(scope="module")
def derive_clocks(tmp_path_factory):
    root = tmp_path_factory.mktemp("clocks")
    (root / "top.sv").write_text(RTL)

    def load_declarations(declarations):
        (root / "design.toml").write_text(f"{CONFIG}[internal_clocks]\n{declarations}")
        return load_design(root / "design.toml", root)

    netlist = read_netlist(YosysDesign.read_sources(load_declarations("").source_set, root / "work"))
    return lambda declarations="": (ClockTree(load_declarations(declarations), netlist), netlist)


def test_frequencies_and_parents_are_derived(derive_clocks):
    tree, _ = derive_clocks()
    assert {name: (c.kind, c.frequency / 10**6, c.parent) for name, c in tree.clocks.items()} == {
        "clk": ("port", 100, ""),
        "other": ("port", 30, ""),
        "u_pll.CLKOUT0": ("pll", 405, "clk"),
        "u_pll.CLKOUT1": ("pll", Fraction("25.3125"), "clk"),
        "u_fifth.O": ("divider", 81, "u_pll.CLKOUT0"),
        "u_gate.O": ("gate", Fraction("25.3125"), "u_pll.CLKOUT1"),
        "u_mux.O": ("mux", 100, ""),
        "u_oscillator.CLKHF": ("oscillator", 12, ""),
        "sixth": ("divider", Fraction(100, 6), "clk"),
        "and_gated": ("gate", 30, "other"),
        "rtl_mux": ("mux", Fraction("25.3125"), "u_pll.CLKOUT1"),
    }
    assert tree.are_related("sixth", "u_fifth.O")
    assert not any(tree.are_related("clk", name) for name in ("other", "u_mux.O", "u_oscillator.CLKHF"))


def test_declarations_name_clocks_and_supply_what_cannot_be_derived(derive_clocks):
    tree, _ = derive_clocks(
        'core = { pin = "fast_global", frequency = "405MHz" }\n'
        'slow = { pin = "irregular", frequency = "50MHz", parent = "clk" }'
    )
    assert (tree.clocks["core"].pin, tree.clocks["u_fifth.O"].parent) == ("u_pll.CLKOUT0", "core")
    assert (tree.clocks["slow"].frequency, tree.get_root("slow")) == (50 * 10**6, "clk")


@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ('a = { pin = "u_pll.CLKOUT0", frequency = "400MHz" }', "400 MHz, but the design makes 405 MHz"),
        ('a = { pin = "irregular" }', "cannot be derived"),
        ('a = { pin = "sixht" }', "no net or pin 'sixht'"),
        ('a = { pin = "sixth", parent = "other" }', "not derived from the parent other"),
        ('a = { pin = "irregular", frequency = "1MHz", parent = "a" }', "derived from this clock"),
        ('a = { pin = "sixth", parent = "clock" }', "'clock' is not a declared clock"),
        ('clk = { pin = "sixth" }', "already in use"),
    ],
)
def test_wrong_declaration_is_an_error(derive_clocks, declarations, message):
    with pytest.raises(UsageError, match=message):
        derive_clocks(declarations)


def test_flattened_primitive_is_located_at_its_instance(derive_clocks):
    [flop] = [flop for flop in derive_clocks()[1].flops.values() if flop.register.startswith("u_flop.")]
    assert "FDRE u_flop" in RTL.split("\n")[flop.location.line - 1]


def test_pin_clocks_follow_the_parameters(derive_clocks):
    tree, netlist = derive_clocks()
    [ram] = [cell for cell in netlist.primitive_cells if cell.kind == "RAMB18E1"]
    clocks = {pin: ram.instance.get_pin_clocks(pin) for pin in ("DIADI", "DOBDO")}
    assert clocks == {"DIADI": ["CLKBWRCLK"], "DOBDO": ["CLKARDCLK"]}
    assert tree.find_clock(ram.pins["CLKARDCLK"][0]).name == "u_pll.CLKOUT1"


def test_constraints_define_internal_clocks_and_relate_them(derive_clocks):
    tree, netlist = derive_clocks('core = { pin = "u_pll.CLKOUT0" }')
    primitives = [cell.instance.path for cell in netlist.primitive_cells]
    xdc, sdc = ("\n".join(generate_clock_constraints(tree, primitives, quartus)) for quartus in (False, True))
    xdc, sdc = xdc.replace("\\", ""), sdc.replace("\\", "")
    assert "create_generated_clock -name core [get_pins -hierarchical -filter NAME =~ u_pll?CLKOUT0]" in xdc
    assert "sixth_reg?C] -divide_by 6 " in xdc
    assert "-from [get_clocks other] -to [get_clocks core] 2.469" in xdc
    assert "-from [get_clocks clk] -to [get_clocks core]" not in xdc
    assert sdc.count("derive_pll_clocks") == 1
    assert "-from [get_clocks other] -to [get_clocks *u_pll|*] 2.469" in sdc
