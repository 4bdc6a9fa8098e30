`include "../common/playtest_macros.svh"

// A synchronizer for a counter, which must change by at most one in a cycle (UG953).
module xpm_cdc_gray #(
    parameter int DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, REG_OUTPUT = 0, SIM_ASSERT_CHK = 0,
    parameter int SIM_LOSSLESS_GRAY_CHK = 0, WIDTH = 2, VERSION = 0
) (
    input wire src_clk, dest_clk,
    input wire [WIDTH-1:0] src_in_bin,
    output wire [WIDTH-1:0] dest_out_bin
    `PLAYTEST_MACRO
);
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  wire [WIDTH-1:0] source;
  playtest_delay_line #(WIDTH, 1) u_source (src_clk, src_in_bin, source);
  playtest_delay_line #(WIDTH, DEST_SYNC_FF + REG_OUTPUT) u_synchronizer (dest_clk, source, dest_out_bin);
`ifdef VERILATOR
  // The first value is arbitrary, and a reset may return the counter to 0.
  logic [1:0] has_started = 0;
  wire [WIDTH-1:0] step = src_in_bin - source;
  always @(posedge src_clk) begin
    has_started <= {has_started[0], 1'b1};
    if (SIM_ASSERT_CHK && has_started[1] && src_in_bin != 0 && step > 1 && !(&step))
      $error("%m: src_in_bin changed from %0d to %0d, which is more than one step", source, src_in_bin);
  end
`endif
endmodule
