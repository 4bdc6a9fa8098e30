`include "../common/playtest_macros.svh"

// A flip-flop with an enable, and an active-low asynchronous clear and preset.
module dffe (
    input wire d, clk, `PLAYTEST_HIGH(clrn), `PLAYTEST_HIGH(prn), `PLAYTEST_HIGH(ena),
    output logic q = 1'b0
);
  wire is_loaded = !clrn || !prn;
  always @(posedge clk or posedge is_loaded)
    if (is_loaded) q <= clrn;
    else if (ena) q <= d;
endmodule
