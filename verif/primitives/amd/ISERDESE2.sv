`include "../common/playtest_macros.svh"

// A deserializer in NETWORKING mode (UG471). The first bit received is on the highest Q.
// For a width of 10 or 14, SHIFTOUT1 carries the serial data to the slave, whose Q3 to Q8 are bits 9 to 14.
module ISERDESE2 #(
    parameter DATA_RATE = "DDR", DYN_CLKDIV_INV_EN = "FALSE", DYN_CLK_INV_EN = "FALSE", IOBDELAY = "NONE",
    parameter INTERFACE_TYPE = "MEMORY", OFB_USED = "FALSE", SERDES_MODE = "MASTER",
    parameter int DATA_WIDTH = 4, NUM_CE = 2,
    parameter bit INIT_Q1 = 0, INIT_Q2 = 0, INIT_Q3 = 0, INIT_Q4 = 0,
    parameter bit SRVAL_Q1 = 0, SRVAL_Q2 = 0, SRVAL_Q3 = 0, SRVAL_Q4 = 0,
    parameter bit IS_CLKB_INVERTED = 0, IS_CLKDIVP_INVERTED = 0, IS_CLKDIV_INVERTED = 0, IS_CLK_INVERTED = 0,
    parameter bit IS_D_INVERTED = 0, IS_OCLKB_INVERTED = 0, IS_OCLK_INVERTED = 0
) (
    output wire O, Q1, Q2, Q3, Q4, Q5, Q6, Q7, Q8, SHIFTOUT1, SHIFTOUT2,
    input wire CLK, CLKB, CLKDIV, CLKDIVP, D, DDLY, DYNCLKDIVSEL, DYNCLKSEL, OCLK, OCLKB, OFB, SHIFTIN1, SHIFTIN2,
    `PLAYTEST_LOW(BITSLIP), `PLAYTEST_HIGH(CE1), `PLAYTEST_HIGH(CE2), `PLAYTEST_LOW(RST)
    `PLAYTEST_CELL
);
  localparam bit IS_DDR = DATA_RATE == "DDR";
  `PLAYTEST_REQUIRE_TEXT(INTERFACE_TYPE, INTERFACE_TYPE == "NETWORKING")
  `PLAYTEST_REQUIRE_TEXT(DATA_RATE, IS_DDR || DATA_RATE == "SDR")
  `PLAYTEST_REQUIRE_NUMBER(DATA_WIDTH, IS_DDR ? DATA_WIDTH inside {4, 6, 8, 10, 14} : DATA_WIDTH inside {[2 : 8]})
  `PLAYTEST_REQUIRE_TEXT(DYN_CLKDIV_INV_EN, DYN_CLKDIV_INV_EN == "FALSE")
  `PLAYTEST_REQUIRE_TEXT(DYN_CLK_INV_EN, DYN_CLK_INV_EN == "FALSE")
`ifdef VERILATOR
  wire clock = CLK ^ IS_CLK_INVERTED, divided_clock = CLKDIV ^ IS_CLKDIV_INVERTED, direct = D ^ IS_D_INVERTED;
  wire pin = OFB_USED == "TRUE" ? OFB : IOBDELAY == "IFD" || IOBDELAY == "BOTH" ? DDLY : direct;
  wire serial = SERDES_MODE == "SLAVE" ? SHIFTIN1 : pin;
  logic [27:0] history = 28'({INIT_Q4, INIT_Q3, INIT_Q2, INIT_Q1});
  logic [13:0] captured = 0, word = 0;
  logic [1:0] enables = 2'b11;
  logic is_odd_slip = 0;
  int offset = 0;
  wire enable = NUM_CE == 1 ? CE1 : enables[!divided_clock];

  always @(posedge clock or negedge clock or posedge RST)
    if (RST) history <= 28'({SRVAL_Q4, SRVAL_Q3, SRVAL_Q2, SRVAL_Q1});
    else if (enable && (IS_DDR || clock)) history <= {history[26:0], serial};

  // In SDR, a bitslip shifts the word left by one. In DDR, it shifts right by one and left by three in turn.
  always @(posedge divided_clock or posedge RST)
    if (RST) {captured, word, is_odd_slip, offset} <= '0;
    else begin
      enables <= {CE2, CE1};
      captured <= 14'(history >> offset) & 14'((1 << DATA_WIDTH) - 1);
      word <= captured;
      if (BITSLIP) begin
        offset <= (offset + DATA_WIDTH + (!IS_DDR ? -1 : is_odd_slip ? -3 : 1)) % DATA_WIDTH;
        is_odd_slip <= !is_odd_slip;
      end
    end

  assign {Q8, Q7, Q6, Q5, Q4, Q3, Q2, Q1} = SERDES_MODE == "SLAVE" ? {word[13:8], 2'b0} : word[7:0];
  assign O = IOBDELAY == "IBUF" || IOBDELAY == "BOTH" ? DDLY : direct;
  assign {SHIFTOUT1, SHIFTOUT2} = {pin, 1'b0};
`endif
endmodule
