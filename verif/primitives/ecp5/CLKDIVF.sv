`include "../common/playtest_macros.svh"

// A clock divider (FPGA-TN-02200).
module CLKDIVF #(
    parameter GSR = "DISABLED", DIV = "2.0"
) (
    input wire CLKI, `PLAYTEST_LOW(RST), `PLAYTEST_LOW(ALIGNWD),
    output wire CDIVX
    `PLAYTEST_CELL
);
  localparam int DIVISOR = 2;
  `PLAYTEST_REQUIRE_TEXT(DIV, DIV == "2.0")
  `PLAYTEST_REJECT_PIN(ALIGNWD, CLKI, ALIGNWD && !RST)
  playtest_clock_divider #(DIVISOR) u_divider (.clock(CLKI), .enable(1'b1), .clear(RST), .divided(CDIVX));
endmodule
