`include "../common/playtest_macros.svh"

// DDR output registers (Intel's ALTDDIO user guide).
module altddio_out #(
    parameter int width = 1,
    parameter power_up_high = "OFF", oe_reg = "UNREGISTERED", extend_oe_disable = "OFF", invert_output = "OFF",
    parameter intended_device_family = "", lpm_hint = "", lpm_type = "altddio_out"
) (
    input wire [width-1:0] datain_h, datain_l,
    input wire outclock, `PLAYTEST_HIGH(outclocken), `PLAYTEST_HIGH(oe),
    `PLAYTEST_LOW(aclr), `PLAYTEST_LOW(aset), `PLAYTEST_LOW(sclr), `PLAYTEST_LOW(sset),
    output wire [width-1:0] dataout, oe_out
    `PLAYTEST_CELL
);
  `include "playtest_ddio_output.svh"
  assign dataout = is_driven ? sent : 'z;
endmodule
