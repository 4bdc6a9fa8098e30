// Measures a PLL's reference clock. The outputs run once a period is known, and the PLL locks after
// LOCK_CYCLES equal periods. A reset, or a period that differs by more than 2 ps, stops and unlocks it.
module playtest_pll_lock (
    input wire reference,
    input wire reset,
    output longint period_ps,
    output logic running,
    output logic locked
);
  timeunit 1ps; timeprecision 1ps;
`ifdef VERILATOR
  localparam int LOCK_CYCLES = 16;
  longint last_edge_ps = 0;
  int edge_count = 0;

  initial {period_ps, running, locked} = '0;

  always @(posedge reference or posedge reset) begin
    automatic longint now_ps = $time;
    if (reset) begin
      {running, locked} <= '0;
      edge_count <= 0;
    end else if (running && $unsigned(now_ps - last_edge_ps - period_ps + 2) > 4) begin
      {running, locked} <= '0;
      edge_count <= 1;
    end else if (!locked) begin
      if (edge_count == 1) {period_ps, running} <= {now_ps - last_edge_ps, 1'b1};
      locked <= edge_count == LOCK_CYCLES;
      edge_count <= edge_count + 1;
    end
    last_edge_ps <= now_ps;
  end
`endif
endmodule
