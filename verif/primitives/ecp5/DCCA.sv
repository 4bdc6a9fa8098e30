`include "../common/playtest_macros.svh"

// A primary clock buffer with an enable (FPGA-TN-02200).
module DCCA (
    input wire CLKI, `PLAYTEST_HIGH(CE),
    output wire CLKO
    `PLAYTEST_CELL
);
  playtest_clock_gate u_gate (.clock(CLKI), .enable(CE), .gated(CLKO));
endmodule
