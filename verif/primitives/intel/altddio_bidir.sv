`include "../common/playtest_macros.svh"

// Bidirectional DDR registers (Intel's ALTDDIO user guide).
module altddio_bidir #(
    parameter int width = 1,
    parameter power_up_high = "OFF", oe_reg = "UNREGISTERED", extend_oe_disable = "OFF", invert_output = "OFF",
    parameter implement_input_in_lcell = "OFF", intended_device_family = "", lpm_hint = "", lpm_type = "altddio_bidir"
) (
    input wire [width-1:0] datain_h, datain_l,
    input wire inclock, outclock, `PLAYTEST_HIGH(inclocken), `PLAYTEST_HIGH(outclocken), `PLAYTEST_HIGH(oe),
    `PLAYTEST_LOW(aclr), `PLAYTEST_LOW(aset), `PLAYTEST_LOW(sclr), `PLAYTEST_LOW(sset),
    output wire [width-1:0] dataout_h, dataout_l, combout, oe_out, dqsundelayedout,
    inout wire [width-1:0] padio
    `PLAYTEST_CELL
);
  wire input_clock = inclock;
  wire [width-1:0] received = padio;
  `include "playtest_ddio_input.svh"
  `include "playtest_ddio_output.svh"
  assign padio = is_driven ? sent : 'z;
  assign {combout, dqsundelayedout} = {2{padio}};
endmodule
