`include "../common/playtest_macros.svh"

// An input delay with 32 taps (UG471). The tap counter is modelled, and the data passes with no delay.
module IDELAYE2 #(
    parameter CINVCTRL_SEL = "FALSE", DELAY_SRC = "IDATAIN", HIGH_PERFORMANCE_MODE = "FALSE",
    parameter IDELAY_TYPE = "FIXED", PIPE_SEL = "FALSE", SIGNAL_PATTERN = "DATA",
    parameter int IDELAY_VALUE = 0, SIM_DELAY_D = 0,
    parameter real REFCLK_FREQUENCY = 200.0,
    parameter bit IS_C_INVERTED = 0, IS_DATAIN_INVERTED = 0, IS_IDATAIN_INVERTED = 0
) (
    output wire [4:0] CNTVALUEOUT,
    output wire DATAOUT,
    input wire C, DATAIN, IDATAIN, INC,
    input wire [4:0] CNTVALUEIN,
    `PLAYTEST_LOW(CE), `PLAYTEST_LOW(CINVCTRL), `PLAYTEST_LOW(LD), `PLAYTEST_LOW(LDPIPEEN), `PLAYTEST_LOW(REGRST)
    `PLAYTEST_CELL
);
  localparam bit IS_LOADABLE = IDELAY_TYPE == "VAR_LOAD" || IDELAY_TYPE == "VAR_LOAD_PIPE";
  `PLAYTEST_REQUIRE_TEXT(IDELAY_TYPE, IS_LOADABLE || IDELAY_TYPE == "FIXED" || IDELAY_TYPE == "VARIABLE")
  `PLAYTEST_REQUIRE_TEXT(DELAY_SRC, DELAY_SRC == "IDATAIN" || DELAY_SRC == "DATAIN")
  `PLAYTEST_REQUIRE_NUMBER(IDELAY_VALUE, IDELAY_VALUE >= 0 && IDELAY_VALUE <= 31)
`ifdef VERILATOR
  wire clock = C ^ IS_C_INVERTED ^ (CINVCTRL_SEL == "TRUE" && CINVCTRL);
  logic [4:0] tap = IS_LOADABLE ? 0 : 5'(IDELAY_VALUE), pipeline = 0;
  assign CNTVALUEOUT = tap;
  assign DATAOUT = DELAY_SRC == "IDATAIN" ? IDATAIN ^ IS_IDATAIN_INVERTED : DATAIN ^ IS_DATAIN_INVERTED;

  if (IDELAY_TYPE != "FIXED")
    always @(posedge clock) begin
      if (REGRST) pipeline <= 0;
      else if (LDPIPEEN) pipeline <= CNTVALUEIN;
      if (LD) tap <= !IS_LOADABLE ? 5'(IDELAY_VALUE) : PIPE_SEL == "TRUE" ? pipeline : CNTVALUEIN;
      else if (CE) tap <= INC ? tap + 1 : tap - 1;
    end
`endif
endmodule
