`include "../common/playtest_macros.svh"

// A clock buffer with an enable. Its output is high while disabled (UG472).
module BUFGCE_1 (
    output wire O,
    input wire CE, I
    `PLAYTEST_CELL
);
  playtest_clock_gate #(.IDLE_LEVEL(1)) u_gate (.clock(I), .enable(CE), .gated(O));
endmodule
