// The lock detector of an AMD MMCM or PLL, and macros for its outputs. CLKFBOUT is taken to drive CLKFBIN
// with no delay, so its phase shift moves every output in the opposite direction.
  longint period_ps;
  wire running;
  playtest_pll_lock u_lock (
      .reference, .reset(RST != IS_RST_INVERTED || PWRDWN != IS_PWRDWN_INVERTED), .period_ps, .running,
      .locked(LOCKED));

`ifndef PLAYTEST_AMD_OUTPUT
`define PLAYTEST_AMD_OUTPUT(pin, divide, phase, duty_cycle) \
  playtest_clock_output #( \
      .PIN(`"pin`"), .MULTIPLY(MULTIPLY), .DIVIDE(DIVCLK_DIVIDE * (divide)), .DUTY_CYCLE(duty_cycle), \
      .PHASE_DEGREES(phase - FEEDBACK_DEGREES / (divide)) \
  ) u_``pin (.reference_period_ps(period_ps), .running, .clock(pin));
`define PLAYTEST_AMD_INVERTED_OUTPUT(pin, divide, phase, duty_cycle) \
  `PLAYTEST_AMD_OUTPUT(pin, divide, phase + 360.0 * duty_cycle, 1.0 - duty_cycle)
`endif
