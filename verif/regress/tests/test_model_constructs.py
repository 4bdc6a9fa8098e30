"""Which designs the optimization passes accept, elaboration-time reports, and the pulls of `inout` ports."""

import pytest

from playtest.design.design import load_design
from playtest.model.instrumentation import instrument_sources
from playtest.model.passes.known_constructs import list_unknown_constructs
from playtest.model.verilate import read_syntax_tree
from playtest.support.errors import ToolError
from playtest.tools import require_tool


def load_top(directory, body, ports="input logic clk, output int count", prefix=""):
    (directory / "top.sv").write_bytes(f"{prefix}module top ({ports});\n{body}\nendmodule\n".encode())
    (directory / "design.toml").write_text('top = "top"\nfiles = ["top.sv"]')
    return load_design(directory / "design.toml", directory).source_set


def read_tree(directory, body, **options):
    source_set = load_top(directory, body, **options)
    flags = instrument_sources(source_set, directory / "work", has_checks=True).verilator_flags
    return read_syntax_tree(require_tool("verilator"), source_set, directory / "work", flags)


@pytest.mark.parametrize(
    "body",
    [
        "event strobe; always @(posedge clk) -> strobe;",
        "always @(posedge clk) #1 count++;",
        "class box; int x; endclass box b = new; assign count = b.x;",
        'import "DPI-C" function int read_count(); assign count = read_count();',
        'always @(posedge clk) $strobe("%d", count);',
        'always @(posedge clk) $c("exit(0);");',
        "initial $assertoff;",
        "always @(posedge clk) force count = 1;",
    ],
)
def test_passes_reject_unknown_constructs(tmp_path, body):
    assert list_unknown_constructs(read_tree(tmp_path, body))


def test_instrumented_crlf_file_with_byte_order_mark_has_only_known_constructs(tmp_path):
    body = "// é\r\nalways @(posedge clk or posedge count[0]) if (count[0]) ; else count[count] <= 1;\r"
    assert list_unknown_constructs(read_tree(tmp_path, body, prefix="\ufeff")) == []


@pytest.mark.parametrize("call", ['$fatal(1, "too small");', '$error("too small");'])
def test_elaboration_error_fails_the_build(tmp_path, call):
    with pytest.raises(ToolError, match="too small"):
        read_tree(tmp_path, f"if (1) begin : g_check {call} end")


@pytest.mark.parametrize(
    ("ports", "body", "expected"),
    [
        ("inout tri0 [1:0] p", "", [(0, 0), (1, 0)]),
        ("inout wire [0:3] p", "pullup (p[0]); pulldown (p[3]);", [(0, 0), (3, 1)]),
        ("inout wire [7:4] p", "wire other; pad u_pad ({p[6], other});", [(2, 1)]),
        ("inout wire [3:0] p", "pad u_pads[1:0] (p);", [(1, 1), (3, 1)]),
        ("inout wire [3:0] p", "for (genvar i = 0; i < 2; i++) pullup (p[2*i]);", [(0, 1), (2, 1)]),
    ],
)
def test_pulls_are_traced_to_port_bits(tmp_path, ports, body, expected):
    prefix = "module pad (inout wire [1:0] q); pullup (q[1]); endmodule\n"
    pulls = instrument_sources(load_top(tmp_path, body, ports, prefix), tmp_path, has_checks=True).pulls
    assert [(pull.offset, pull.level) for pull in pulls] == expected
