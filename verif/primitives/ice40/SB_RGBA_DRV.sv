`include "../common/playtest_macros.svh"

// The RGB LED driver (FPGA-TN-02021). An output is 0 while it sinks current, and otherwise 1.
module SB_RGBA_DRV #(
    parameter CURRENT_MODE = "0b0", RGB0_CURRENT = "0b000000", RGB1_CURRENT = "0b000000", RGB2_CURRENT = "0b000000"
) (
    input wire CURREN, RGBLEDEN, RGB0PWM, RGB1PWM, RGB2PWM,
    output wire RGB0, RGB1, RGB2
    `PLAYTEST_CELL
);
  assign {RGB2, RGB1, RGB0} = ~({RGB2PWM, RGB1PWM, RGB0PWM} & {3{CURREN && RGBLEDEN}});
endmodule
