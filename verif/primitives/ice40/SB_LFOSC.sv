`include "../common/playtest_macros.svh"

// The 10 kHz oscillator (FPGA-TN-02008). Its start-up time is not modelled.
module SB_LFOSC (
    input wire CLKLFPU, CLKLFEN,
    output wire CLKLF
    `PLAYTEST_CELL
);
  playtest_clock_output #(.PIN("CLKLF"), .MULTIPLY(10_000), .IS_OSCILLATOR(1)) u_output (
      .reference_period_ps(64'd0), .running(CLKLFPU && CLKLFEN), .clock(CLKLF));
endmodule
