`include "../common/playtest_macros.svh"

// A reset synchronizer that asserts and deasserts synchronously (UG953).
module xpm_cdc_sync_rst #(
    parameter int DEST_SYNC_FF = 4, INIT = 1, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, VERSION = 0
) (
    input wire src_rst, dest_clk,
    output wire dest_rst
    `PLAYTEST_MACRO
);
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  playtest_delay_line #(1, DEST_SYNC_FF, INIT != 0) u_synchronizer (dest_clk, src_rst, dest_rst);
endmodule
