`include "../common/playtest_macros.svh"

// The internal oscillator, at its nominal 310 MHz divided by DIV (FPGA-TN-02200).
module OSCG #(
    parameter int DIV = 128
) (
    output wire OSC
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_NUMBER(DIV, DIV >= 2 && DIV <= 128)
  playtest_clock_output #(.PIN("OSC"), .MULTIPLY(310_000_000), .DIVIDE(DIV), .IS_OSCILLATOR(1)) u_output (
      .reference_period_ps(64'd0), .running(1'b1), .clock(OSC));
endmodule
