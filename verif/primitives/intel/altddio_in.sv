`include "../common/playtest_macros.svh"

// DDR input registers (Intel's ALTDDIO user guide).
module altddio_in #(
    parameter int width = 1,
    parameter power_up_high = "OFF", invert_input_clocks = "OFF", implement_input_in_lcell = "OFF",
    parameter intended_device_family = "", lpm_hint = "", lpm_type = "altddio_in"
) (
    input wire [width-1:0] datain,
    input wire inclock, `PLAYTEST_HIGH(inclocken),
    `PLAYTEST_LOW(aclr), `PLAYTEST_LOW(aset), `PLAYTEST_LOW(sclr), `PLAYTEST_LOW(sset),
    output wire [width-1:0] dataout_h, dataout_l
    `PLAYTEST_CELL
);
  wire input_clock = inclock ^ (invert_input_clocks == "ON");
  wire [width-1:0] received = datain;
  `include "playtest_ddio_input.svh"
endmodule
