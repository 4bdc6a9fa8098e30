`include "../common/playtest_macros.svh"

// A serializer (UG471). D1 is sent first. For a width of 10 or 14, the slave's D3 to D8 are bits 9 to 14, and
// its SHIFTOUT1 and SHIFTOUT2 carry the next two of them to the master.
module OSERDESE2 #(
    parameter DATA_RATE_OQ = "DDR", DATA_RATE_TQ = "DDR", SERDES_MODE = "MASTER",
    parameter TBYTE_CTL = "FALSE", TBYTE_SRC = "FALSE",
    parameter int DATA_WIDTH = 4, TRISTATE_WIDTH = 4,
    parameter bit INIT_OQ = 0, INIT_TQ = 0, SRVAL_OQ = 0, SRVAL_TQ = 0, IS_CLKDIV_INVERTED = 0, IS_CLK_INVERTED = 0,
    parameter bit IS_D1_INVERTED = 0, IS_D2_INVERTED = 0, IS_D3_INVERTED = 0, IS_D4_INVERTED = 0, IS_D5_INVERTED = 0,
        IS_D6_INVERTED = 0, IS_D7_INVERTED = 0, IS_D8_INVERTED = 0, IS_T1_INVERTED = 0, IS_T2_INVERTED = 0,
        IS_T3_INVERTED = 0, IS_T4_INVERTED = 0
) (
    output wire OFB, OQ, SHIFTOUT1, SHIFTOUT2, TBYTEOUT, TFB, TQ,
    input wire CLK, CLKDIV, D1, D2, D3, D4, D5, D6, D7, D8, SHIFTIN1, SHIFTIN2, T1, T2, T3, T4, TBYTEIN,
    `PLAYTEST_HIGH(OCE), `PLAYTEST_HIGH(TCE), `PLAYTEST_LOW(RST)
    `PLAYTEST_CELL
);
  localparam bit IS_DDR = DATA_RATE_OQ == "DDR";
  `PLAYTEST_REQUIRE_TEXT(DATA_RATE_OQ, IS_DDR || DATA_RATE_OQ == "SDR")
  `PLAYTEST_REQUIRE_TEXT(DATA_RATE_TQ, DATA_RATE_TQ == "BUF" || DATA_RATE_TQ == "SDR" || DATA_RATE_TQ == "DDR")
  `PLAYTEST_REQUIRE_NUMBER(DATA_WIDTH, IS_DDR ? DATA_WIDTH inside {2, 4, 6, 8, 10, 14} : DATA_WIDTH inside {[2 : 8]})
  `PLAYTEST_REQUIRE_NUMBER(TRISTATE_WIDTH, TRISTATE_WIDTH == 1 || TRISTATE_WIDTH == 4)
  `PLAYTEST_REQUIRE_TEXT(TBYTE_CTL, TBYTE_CTL == "FALSE")
`ifdef VERILATOR
  localparam int STEP = IS_DDR ? 2 : 1;
  // In CLK cycles, from the CLKDIV edge that samples a word to its first bit.
  localparam int LATENCY = DATA_WIDTH == 2 ? 1 : DATA_WIDTH == 14 ? 5 : DATA_WIDTH / STEP;
  wire clock = CLK ^ IS_CLK_INVERTED, divided_clock = CLKDIV ^ IS_CLKDIV_INVERTED;
  wire [7:0] data = {D8, D7, D6, D5, D4, D3, D2, D1} ^ {IS_D8_INVERTED, IS_D7_INVERTED, IS_D6_INVERTED,
      IS_D5_INVERTED, IS_D4_INVERTED, IS_D3_INVERTED, IS_D2_INVERTED, IS_D1_INVERTED};
  wire [3:0] tristate = {T4, T3, T2, T1} ^ {IS_T4_INVERTED, IS_T3_INVERTED, IS_T2_INVERTED, IS_T1_INVERTED};
  logic [15:0] word = {16{INIT_OQ}};
  logic [3:0] tristate_word = {4{INIT_TQ}}, next_index = 0;
  logic word_toggle = 0, seen_toggle = 0;

  always @(posedge divided_clock or posedge RST)
    if (RST) {word, tristate_word, word_toggle} <= {{16{SRVAL_OQ}}, {4{SRVAL_TQ}}, 1'b0};
    else begin
      word <= SERDES_MODE == "SLAVE" ? {2'b0, data[7:2], 8'b0} : {8'b0, data};
      tristate_word <= TRISTATE_WIDTH == 4 ? tristate : {4{tristate[0]}};
      word_toggle <= !word_toggle;
    end

  // Each stage holds {TQ, OQ} for the low and the high half of one CLK cycle.
  wire [3:0] index = word_toggle != seen_toggle ? 4'd0 : next_index;
  wire [1:0] bits = index >= 8 ? {SHIFTIN2, SHIFTIN1} : {word[index+STEP-1], word[index]};
  wire [3:0] next_stage = {tristate_word[2'(index+STEP-1)], bits[1], tristate_word[2'(index)], bits[0]};
  logic [LATENCY:1][3:0] stages = {2 * LATENCY{INIT_TQ, INIT_OQ}};
  wire [LATENCY:0][3:0] taps = {stages, next_stage};
  wire [1:0] next_levels = clock ? taps[LATENCY-1][1:0] : taps[LATENCY][3:2];
  logic data_level = INIT_OQ, tristate_level = INIT_TQ;

  always @(posedge clock or posedge RST)
    if (RST) {stages, seen_toggle, next_index} <= {{2 * LATENCY{SRVAL_TQ, SRVAL_OQ}}, 5'b0};
    else {stages, seen_toggle, next_index} <= {taps[LATENCY-1:0], word_toggle, 4'((index + STEP) % DATA_WIDTH)};
  always @(posedge clock or negedge clock or posedge RST) begin
    if (RST || OCE) data_level <= RST ? SRVAL_OQ : next_levels[0];
    if (RST || TCE) tristate_level <= RST ? SRVAL_TQ : next_levels[1];
  end

  assign {OQ, OFB} = {2{data_level}};
  assign {TQ, TFB, TBYTEOUT} = {3{DATA_RATE_TQ == "BUF" ? tristate[0] : tristate_level}};
  assign {SHIFTOUT2, SHIFTOUT1} = word[index+:2];
`endif
endmodule
