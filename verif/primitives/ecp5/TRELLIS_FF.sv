`include "../common/playtest_macros.svh"

// The flip-flop of the open-source ECP5 tools, on which Yosys builds Lattice's. The reset has priority.
module TRELLIS_FF #(
    parameter GSR = "ENABLED", CEMUX = "1", CLKMUX = "CLK", LSRMUX = "LSR", SRMODE = "LSR_OVER_CE",
    parameter REGSET = "RESET", LSRMODE = "LSR"
) (
    input wire CLK, `PLAYTEST_LOW(LSR), `PLAYTEST_HIGH(CE), input wire DI, `PLAYTEST_LOW(M),
    output logic Q = REGSET == "SET"
);
  `PLAYTEST_REQUIRE_TEXT(LSRMODE, LSRMODE == "LSR")
  wire clock = CLK ^ (CLKMUX == "INV"), reset = LSR ^ (LSRMUX == "INV");
  wire enable = CEMUX == "1" || CEMUX != "0" && CE != (CEMUX == "INV");
  if (SRMODE == "ASYNC") begin : g_asynchronous
    always @(posedge clock or posedge reset)
      if (reset) Q <= REGSET == "SET";
      else if (enable) Q <= DI;
  end else
    always @(posedge clock)
      if (reset) Q <= REGSET == "SET";
      else if (enable) Q <= DI;
endmodule
