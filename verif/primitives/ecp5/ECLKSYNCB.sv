`include "../common/playtest_macros.svh"

// Stops an edge clock without a glitch (FPGA-TN-02200). The latency of STOP is not modelled.
module ECLKSYNCB (
    input wire ECLKI, `PLAYTEST_LOW(STOP),
    output wire ECLKO
    `PLAYTEST_CELL
);
  playtest_clock_gate u_gate (.clock(ECLKI), .enable(!STOP), .gated(ECLKO));
endmodule
