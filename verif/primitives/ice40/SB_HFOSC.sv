`include "../common/playtest_macros.svh"

// The 48 MHz oscillator, divided by 1, 2, 4 or 8 (FPGA-TN-02008). Its start-up time is not modelled.
module SB_HFOSC #(
    parameter CLKHF_DIV = "0b00", TRIM_EN = "0b0"
) (
    input wire CLKHFPU, CLKHFEN, TRIM0, TRIM1, TRIM2, TRIM3, TRIM4, TRIM5, TRIM6, TRIM7, TRIM8, TRIM9,
    output wire CLKHF
    `PLAYTEST_CELL
);
  localparam int DIVIDE = CLKHF_DIV == "0b00" ? 1 : CLKHF_DIV == "0b01" ? 2 : CLKHF_DIV == "0b10" ? 4 : 8;
  `PLAYTEST_REQUIRE_TEXT(CLKHF_DIV, DIVIDE < 8 || CLKHF_DIV == "0b11")
  `PLAYTEST_REQUIRE_TEXT(TRIM_EN, TRIM_EN == "0b0")
  playtest_clock_output #(.PIN("CLKHF"), .MULTIPLY(48_000_000), .DIVIDE(DIVIDE), .IS_OSCILLATOR(1)) u_output (
      .reference_period_ps(64'd0), .running(CLKHFPU && CLKHFEN), .clock(CLKHF));
endmodule
