"""Equivalence proofs. A proven mutant is excluded from the score, so a false proof would be a false pass."""

import pytest

from playtest.design.design import load_design
from playtest.formal.equivalence import is_equivalent
from playtest.frontend.netlist import read_netlist
from playtest.frontend.yosys import YosysDesign
from signoff_harness import SmallDesign

RTL = """module dut (input logic a, b, rst, go, input logic [7:0] in,
    output logic [7:0] out, word, product, output logic top, far);
  logic [3:0] count; logic [7:0] taken, words[4]; logic valid; logic [19:0] slow;
  always_ff @(posedge a or posedge rst)
    if (rst) begin count <= 0; valid <= 0; slow <= 0; end
    else begin count <= count == 9 ? 0 : count + 1; valid <= go; slow <= slow + 1; end
  always_ff @(posedge a) if (go) taken <= in;
  always_ff @(posedge b) if (go) words[in[1:0]] <= in;
  assign out = valid ? taken : 0;
  assign word = words[count[1:0]];
  assign product = go ? in * count : 0;
  assign top = count == 9;
  assign far = slow == 1000000;
endmodule"""


def build_netlist(directory, rtl):
    directory.mkdir(exist_ok=True)
    root = SmallDesign(directory, rtl).root
    return read_netlist(
        YosysDesign.read_sources(load_design(root / "design.toml", root).source_set, root / "work")
    )


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return build_netlist(tmp_path_factory.mktemp("original"), RTL)


@pytest.mark.parametrize(
    ("old", "new", "equivalent"),
    [
        ("top = count == 9", "top = count >= 9", True),  # No count above 9 is reached.
        ("if (go) taken", "taken", True),  # The register differs only while it is unobservable.
        ("in * count", "(go ? in : 8'd3) * count", True),
        ("top = count == 9", "top = count >= 8", False),
        ("count <= 0;", "", False),  # Only the initial state and a second reset show it.
        ("posedge b", "posedge a", False),
        ("posedge b", "negedge b", False),
        ("words[in[1:0]]", "words[in[2:1]]", False),
        ("words[count[1:0]]", "words[count[2:1]]", False),
        ("in * count", "in * ~count", False),
        ("slow == 1000000", "slow == 1000001", False),  # Too deep to find, which is no proof.
    ],
)
def test_proof_accepts_only_equivalent_changes(tmp_path, original, old, new, equivalent):
    assert old in RTL
    changed = build_netlist(tmp_path, RTL.replace(old, new))
    assert is_equivalent(original, changed, {"rst": "high"}, 20 if equivalent else 1) == equivalent
