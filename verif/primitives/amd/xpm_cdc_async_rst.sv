`include "../common/playtest_macros.svh"

// A reset synchronizer that asserts asynchronously and deasserts synchronously (UG953).
module xpm_cdc_async_rst #(
    parameter int DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, RST_ACTIVE_HIGH = 0, VERSION = 0
) (
    input wire src_arst, dest_clk,
    output wire dest_arst
    `PLAYTEST_MACRO
);
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  wire is_asserted = src_arst == 1'(RST_ACTIVE_HIGH);
  logic [DEST_SYNC_FF-1:0] stages = 0;
  always @(posedge dest_clk or posedge is_asserted)
    if (is_asserted) stages <= '1;
    else stages <= stages << 1;
  assign dest_arst = (is_asserted || stages[DEST_SYNC_FF-1]) == 1'(RST_ACTIVE_HIGH);
endmodule
