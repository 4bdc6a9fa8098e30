`include "../common/playtest_macros.svh"

// A one-bit synchronizer (UG953).
module xpm_cdc_single #(
    parameter int DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_INPUT_REG = 1, VERSION = 0
) (
    input wire src_clk, src_in, dest_clk,
    output wire dest_out
    `PLAYTEST_MACRO
);
  localparam SOURCE_CLOCK = SRC_INPUT_REG ? "src_clk" : "";
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  wire source;
  playtest_delay_line #(1, SRC_INPUT_REG) u_source (src_clk, src_in, source);
  playtest_delay_line #(1, DEST_SYNC_FF) u_synchronizer (dest_clk, source, dest_out);
endmodule
