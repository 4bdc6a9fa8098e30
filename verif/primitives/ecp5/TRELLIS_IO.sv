`include "../common/playtest_macros.svh"

// The I/O buffer of the open-source ECP5 tools.
module TRELLIS_IO #(
    parameter DIR = "INPUT"
) (
    inout wire B,
    input wire I, `PLAYTEST_LOW(T),
    output wire O
);
  `PLAYTEST_REQUIRE_TEXT(DIR, DIR == "INPUT" || DIR == "OUTPUT" || DIR == "BIDIR")
  if (DIR != "INPUT") assign B = T ? 1'bz : I;
  assign O = B;
endmodule
