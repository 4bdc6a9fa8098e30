// The parameters, pins and behaviour of rPLL and PLLVR (UG286), with static settings and internal feedback.
#(
    parameter FCLKIN = "100.0", DEVICE = "GW1N-1", CLKFB_SEL = "internal", PSDA_SEL = "0000", DUTYDA_SEL = "1000",
    parameter DYN_IDIV_SEL = "false", DYN_FBDIV_SEL = "false", DYN_ODIV_SEL = "false", DYN_DA_EN = "false",
    parameter CLKOUT_BYPASS = "false", CLKOUTP_BYPASS = "false", CLKOUTD_BYPASS = "false",
    parameter CLKOUTD_SRC = "CLKOUT", CLKOUTD3_SRC = "CLKOUT",
    parameter int IDIV_SEL = 0, FBDIV_SEL = 0, ODIV_SEL = 8, DYN_SDIV_SEL = 2,
    parameter int CLKOUT_FT_DIR = 1, CLKOUTP_FT_DIR = 1, CLKOUT_DLY_STEP = 0, CLKOUTP_DLY_STEP = 0
) (
    output wire CLKOUT, CLKOUTP, CLKOUTD, CLKOUTD3, LOCK,
    input wire CLKIN, CLKFB, VREN,
    input wire [5:0] FBDSEL, IDSEL, ODSEL,
    input wire [3:0] DUTYDA, PSDA, FDLY,
    `PLAYTEST_LOW(RESET), `PLAYTEST_LOW(RESET_P)
    `PLAYTEST_CELL
);
  // In sixteenths of a period. The low bit of each character of "0100" is its digit.
  localparam bit [3:0] PHASE = {PSDA_SEL[24], PSDA_SEL[16], PSDA_SEL[8], PSDA_SEL[0]};
  localparam bit [3:0] DUTY = {DUTYDA_SEL[24], DUTYDA_SEL[16], DUTYDA_SEL[8], DUTYDA_SEL[0]};
  `PLAYTEST_REQUIRE_TEXT(DYN_IDIV_SEL, DYN_IDIV_SEL == "false")
  `PLAYTEST_REQUIRE_TEXT(DYN_FBDIV_SEL, DYN_FBDIV_SEL == "false")
  `PLAYTEST_REQUIRE_TEXT(DYN_ODIV_SEL, DYN_ODIV_SEL == "false")
  `PLAYTEST_REQUIRE_TEXT(CLKOUT_BYPASS, CLKOUT_BYPASS == "false")
  `PLAYTEST_REQUIRE_TEXT(CLKOUTP_BYPASS, CLKOUTP_BYPASS == "false")
  `PLAYTEST_REQUIRE_TEXT(CLKOUTD_BYPASS, CLKOUTD_BYPASS == "false")
  `PLAYTEST_REQUIRE_TEXT(CLKFB_SEL, CLKFB_SEL == "internal")
  `PLAYTEST_REQUIRE_NUMBER(IDIV_SEL, IDIV_SEL >= 0 && IDIV_SEL <= 63)
  `PLAYTEST_REQUIRE_NUMBER(FBDIV_SEL, FBDIV_SEL >= 0 && FBDIV_SEL <= 63)
  `PLAYTEST_REQUIRE_NUMBER(ODIV_SEL, ODIV_SEL inside {2, 4, 8, 16, 32, 48, 64, 80, 96, 112, 128})
  `PLAYTEST_REQUIRE_NUMBER(DYN_SDIV_SEL, DYN_SDIV_SEL >= 2 && DYN_SDIV_SEL <= 128 && DYN_SDIV_SEL % 2 == 0)
  // Gowin's IP generator sets DYN_DA_EN and ties PSDA to 0 when CLKOUTP is unused.
  `PLAYTEST_REJECT_PIN(PSDA, LOCK, DYN_DA_EN == "true" && (PSDA != PHASE || DUTYDA != 0 && DUTYDA != DUTY))

  longint period_ps;
  wire running;
  playtest_pll_lock u_lock (.reference(CLKIN), .reset(RESET || RESET_P), .period_ps, .running, .locked(LOCK));

`ifndef PLAYTEST_GOWIN_OUTPUT
`define PLAYTEST_GOWIN_OUTPUT(pin, divisor, is_shifted, duty_cycle) \
  playtest_clock_output #( \
      .PIN(`"pin`"), .MULTIPLY(FBDIV_SEL + 1), .DIVIDE((IDIV_SEL + 1) * divisor), .DUTY_CYCLE(duty_cycle), \
      .PHASE_DEGREES(is_shifted ? 22.5 * PHASE / divisor : 0.0) \
  ) u_``pin (.reference_period_ps(period_ps), .running, .clock(pin));
`endif
  `PLAYTEST_GOWIN_OUTPUT(CLKOUT, 1, 0, 0.5)
  `PLAYTEST_GOWIN_OUTPUT(CLKOUTP, 1, 1, DUTY == 0 ? 0.5 : DUTY / 16.0)
  `PLAYTEST_GOWIN_OUTPUT(CLKOUTD, DYN_SDIV_SEL, CLKOUTD_SRC == "CLKOUTP", 0.5)
  `PLAYTEST_GOWIN_OUTPUT(CLKOUTD3, 3, CLKOUTD3_SRC == "CLKOUTP", 0.5)
