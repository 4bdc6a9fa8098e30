// The behaviour of the iCE40's PLLs (FPGA-TN-02052). The fine delays are not modelled.
  localparam int SHIFT_DIVISOR = SHIFTREG_DIV_MODE == 0 ? 4 : SHIFTREG_DIV_MODE == 1 ? 7 : 5;
  localparam int MULTIPLY = (DIVF + 1) * (FEEDBACK_PATH == "PHASE_AND_DELAY" ? SHIFT_DIVISOR :
                                          FEEDBACK_PATH == "EXTERNAL" ? EXTERNAL_DIVIDE_FACTOR : 1);
  localparam int DIVIDE = (DIVR + 1) << (FEEDBACK_PATH == "SIMPLE" ? DIVQ : 0);
  `PLAYTEST_REQUIRE_TEXT(FEEDBACK_PATH, FEEDBACK_PATH == "SIMPLE" || FEEDBACK_PATH == "DELAY" ||
                         FEEDBACK_PATH == "PHASE_AND_DELAY" || FEEDBACK_PATH == "EXTERNAL")
  `PLAYTEST_REQUIRE_NUMBER(DIVR, DIVR >= 0 && DIVR <= 15)
  `PLAYTEST_REQUIRE_NUMBER(DIVF, DIVF >= 0 && DIVF <= 127)
  `PLAYTEST_REQUIRE_NUMBER(DIVQ, DIVQ >= 0 && DIVQ <= 7)
  `PLAYTEST_REQUIRE_NUMBER(ENABLE_ICEGATE, ENABLE_ICEGATE == 0)
  `PLAYTEST_REQUIRE_NUMBER(ENABLE_ICEGATE_PORTA, ENABLE_ICEGATE_PORTA == 0)
  `PLAYTEST_REQUIRE_NUMBER(ENABLE_ICEGATE_PORTB, ENABLE_ICEGATE_PORTB == 0)
  `PLAYTEST_REQUIRE_NUMBER(TEST_MODE, TEST_MODE == 0)

  longint period_ps;
  wire running;
  playtest_pll_lock u_lock (.reference, .reset(!RESETB), .period_ps, .running, .locked(LOCK));
  assign SDO = 1'b0;

`ifndef PLAYTEST_ICE40_OUTPUT
`define PLAYTEST_ICE40_OUTPUT(core_pin, global_pin, select) \
  `PLAYTEST_REQUIRE_TEXT(select, select == "GENCLK" || select == "GENCLK_HALF" || \
                         select == "SHIFTREG_0deg" || select == "SHIFTREG_90deg") \
  wire core_pin``_clock; \
  playtest_clock_output #( \
      .PIN(`"core_pin global_pin`"), .MULTIPLY(MULTIPLY), .PHASE_DEGREES(select == "SHIFTREG_90deg" ? 90.0 : 0.0), \
      .DIVIDE(DIVIDE * (select == "GENCLK" ? 1 : select == "GENCLK_HALF" ? 2 : SHIFT_DIVISOR)) \
  ) u_``core_pin (.reference_period_ps(period_ps), .running, .clock(core_pin``_clock)); \
  assign core_pin = BYPASS ? reference : core_pin``_clock; \
  assign global_pin = core_pin;
`endif
