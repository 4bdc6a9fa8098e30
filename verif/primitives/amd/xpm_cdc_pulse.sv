`include "../common/playtest_macros.svh"

// Makes a one-cycle pulse of each rising edge of src_pulse (UG953).
module xpm_cdc_pulse #(
    parameter int DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, REG_OUTPUT = 0, RST_USED = 1, SIM_ASSERT_CHK = 0, VERSION = 0
) (
    input wire src_clk, src_pulse, dest_clk, `PLAYTEST_LOW(src_rst), `PLAYTEST_LOW(dest_rst),
    output wire dest_pulse
    `PLAYTEST_MACRO
);
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  wire source_reset = RST_USED && src_rst, destination_reset = RST_USED && dest_rst, synchronized;
  logic previous_input = 0, toggle = 0, previous_toggle = 0;
  always @(posedge src_clk)
    {previous_input, toggle} <= source_reset ? 2'b0 : {src_pulse, toggle ^ (src_pulse && !previous_input)};
  playtest_delay_line #(1, DEST_SYNC_FF) u_synchronizer (dest_clk, toggle, synchronized);
  always @(posedge dest_clk) previous_toggle <= !destination_reset && synchronized;
  playtest_delay_line #(1, REG_OUTPUT) u_output (
      dest_clk, !destination_reset && synchronized != previous_toggle, dest_pulse);
endmodule
