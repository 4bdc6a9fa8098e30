"""Handshake bugs are found with no property written, and the correct design is proven."""

import pytest

from formal_harness import FormalDesign

# Bit N of Bugs injects a bug that violates the rule at index N of RULES.
RTL = """
module dut #(parameter int Bugs = 0) (
  input logic clk, rst, go, input logic [3:0] word,
  input logic s_axis_tvalid, output logic s_axis_tready, input logic [3:0] s_axis_tdata,
  output logic m_axis_tvalid, input logic m_axis_tready, output logic [3:0] m_axis_tdata,
  output logic lazy_tvalid, input logic lazy_tready,
  output logic out_valid, input logic out_ready, output logic [3:0] out_data,
  input logic awvalid, wvalid, bready, arvalid, rready, input logic [3:0] awaddr, wdata, araddr,
  output logic awready, wready, bvalid, arready, rvalid, output logic [3:0] rdata,
  output logic psel, penable, pwrite, output logic [3:0] paddr, input logic pready,
  input logic wb_cyc_i, wb_stb_i, wb_we_i, output logic wb_ack_o, wb_err_o,
  output logic wbm_cyc_o, wbm_stb_o, output logic [3:0] wbm_adr_o, input logic wbm_ack_i, wbm_stall_i
);
  assign s_axis_tready = !m_axis_tvalid || m_axis_tready;
  always_ff @(posedge clk) begin
    if (s_axis_tready || Bugs[0]) m_axis_tvalid <= s_axis_tvalid;
    if (s_axis_tready || Bugs[1]) m_axis_tdata <= s_axis_tdata;
    if (rst && !Bugs[2]) m_axis_tvalid <= 0;
  end
  always_ff @(posedge clk)
    lazy_tvalid <= !rst && (lazy_tvalid ? !lazy_tready : go && (lazy_tready || !Bugs[3]));

  always_ff @(posedge clk) begin
    out_valid <= !rst && (go || out_valid && !out_ready && !Bugs[4]);
    if (!out_valid || out_ready || Bugs[5] && word == 11) out_data <= word;
  end

  assign awready = awvalid && (wvalid || Bugs[6]) && !bvalid, wready = awready, arready = !rvalid;
  always_ff @(posedge clk) begin
    bvalid <= !rst && (awready || bvalid && !bready);
    rvalid <= !rst && (arvalid && arready || rvalid && !rready && !Bugs[7]);
    if (arready || Bugs[8]) rdata <= word;
  end

  assign pwrite = 0;
  always_ff @(posedge clk)
    if (rst) {psel, penable} <= 0;
    else if (!psel) {psel, penable, paddr} <= {go, go && Bugs[9], word};
    else if (!penable) {penable, paddr} <= {1'b1, Bugs[10] ? word : paddr};
    else if (pready || Bugs[11]) {psel, penable} <= 0;

  always_ff @(posedge clk) begin
    wb_ack_o <= !rst && wb_cyc_i && wb_stb_i && !wb_we_i && (!wb_ack_o && !wb_err_o || Bugs[12]);
    wb_err_o <= !rst && wb_cyc_i && wb_stb_i && (wb_we_i || Bugs[13]) && !wb_ack_o && !wb_err_o;
  end

  always_ff @(posedge clk)
    if (rst) {wbm_cyc_o, wbm_stb_o} <= 0;
    else if (!wbm_cyc_o) {wbm_cyc_o, wbm_stb_o, wbm_adr_o} <= {go, go, word};
    else {wbm_cyc_o, wbm_stb_o} <= {!wbm_ack_i, wbm_stb_o && wbm_stall_i && !Bugs[14]};
endmodule
"""
RULES = [
    "m_axis_tvalid_holds_until_ready",
    "m_axis_tvalid_payload_is_stable",
    "m_axis_tvalid_is_low_after_reset",
    "lazy_tvalid_does_not_wait_for_ready",
    "out_valid_holds_until_ready",
    "out_valid_payload_is_stable",
    "bvalid_follows_a_request",
    "rvalid_holds_until_ready",
    "rvalid_payload_is_stable",
    "psel_begins_with_setup",
    "psel_payload_is_stable",
    "psel_holds_until_ready",
    "wb_ack_o_follows_a_request",
    "wb_ack_o_is_the_only_response",
    "wbm_stb_o_holds_until_accepted",
]


def test_correct_handshakes_are_proven(tmp_path):
    verdicts = FormalDesign(tmp_path, RTL).prove(status=0)
    assert set(verdicts.values()) == {"proven"} and set(RULES) <= verdicts.keys()


@pytest.mark.nightly
@pytest.mark.parametrize("bugs", [(0, 3, 4, 6, 7, 9, 12, 14), (1, 5, 8, 10, 13), (2, 11)])
def test_each_bug_fails_its_own_rule(tmp_path, bugs):
    design = FormalDesign(tmp_path, RTL.replace("Bugs = 0", f"Bugs = {sum(1 << bug for bug in bugs)}"))
    verdicts = design.prove(status=1)
    assert {name for name, verdict in verdicts.items() if verdict != "proven"} == {RULES[bug] for bug in bugs}
    assert all(design.results[RULES[bug]]["waveform"] for bug in bugs)
