`include "../common/playtest_macros.svh"

// Synchronizers for unrelated bits (UG953).
module xpm_cdc_array_single #(
    parameter int DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_INPUT_REG = 1, WIDTH = 2, VERSION = 0
) (
    input wire src_clk, dest_clk,
    input wire [WIDTH-1:0] src_in,
    output wire [WIDTH-1:0] dest_out
    `PLAYTEST_MACRO
);
  localparam SOURCE_CLOCK = SRC_INPUT_REG ? "src_clk" : "";
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  wire [WIDTH-1:0] source;
  playtest_delay_line #(WIDTH, SRC_INPUT_REG) u_source (src_clk, src_in, source);
  playtest_delay_line #(WIDTH, DEST_SYNC_FF) u_synchronizer (dest_clk, source, dest_out);
endmodule
