`include "../common/playtest_macros.svh"

// The PLL of Cyclone V, Arria V and Stratix V (Intel's Altera PLL user guide), set up by frequencies.
module altera_pll #(
    parameter reference_clock_frequency = "0 MHz", number_of_clocks = 1,
    parameter output_clock_frequency0 = "0 MHz", phase_shift0 = "0 ps", duty_cycle0 = 50,
    parameter output_clock_frequency1 = "0 MHz", phase_shift1 = "0 ps", duty_cycle1 = 50,
    parameter output_clock_frequency2 = "0 MHz", phase_shift2 = "0 ps", duty_cycle2 = 50,
    parameter output_clock_frequency3 = "0 MHz", phase_shift3 = "0 ps", duty_cycle3 = 50,
    parameter output_clock_frequency4 = "0 MHz", phase_shift4 = "0 ps", duty_cycle4 = 50,
    parameter output_clock_frequency5 = "0 MHz", phase_shift5 = "0 ps", duty_cycle5 = 50,
    parameter output_clock_frequency6 = "0 MHz", phase_shift6 = "0 ps", duty_cycle6 = 50,
    parameter output_clock_frequency7 = "0 MHz", phase_shift7 = "0 ps", duty_cycle7 = 50,
    parameter output_clock_frequency8 = "0 MHz", phase_shift8 = "0 ps", duty_cycle8 = 50,
    parameter output_clock_frequency9 = "0 MHz", phase_shift9 = "0 ps", duty_cycle9 = 50,
    parameter output_clock_frequency10 = "0 MHz", phase_shift10 = "0 ps", duty_cycle10 = 50,
    parameter output_clock_frequency11 = "0 MHz", phase_shift11 = "0 ps", duty_cycle11 = 50,
    parameter output_clock_frequency12 = "0 MHz", phase_shift12 = "0 ps", duty_cycle12 = 50,
    parameter output_clock_frequency13 = "0 MHz", phase_shift13 = "0 ps", duty_cycle13 = 50,
    parameter output_clock_frequency14 = "0 MHz", phase_shift14 = "0 ps", duty_cycle14 = 50,
    parameter output_clock_frequency15 = "0 MHz", phase_shift15 = "0 ps", duty_cycle15 = 50,
    parameter output_clock_frequency16 = "0 MHz", phase_shift16 = "0 ps", duty_cycle16 = 50,
    parameter output_clock_frequency17 = "0 MHz", phase_shift17 = "0 ps", duty_cycle17 = 50,
    // These follow from the frequencies, or do not affect the logic.
    parameter
        fractional_vco_multiplier = "", operation_mode = "", pll_type = "", pll_subtype = "",
        pll_fractional_cout = "", pll_dsm_out_sel = "", pll_vco_div = "", pll_cp_current = "",
        pll_bwctrl = "", pll_output_clk_frequency = "", pll_fractional_division = "", mimic_fbclk_type = "",
        pll_fbclk_mux_1 = "", pll_fbclk_mux_2 = "", pll_m_cnt_in_src = "", pll_slf_rst = "",
        m_cnt_hi_div = "", m_cnt_lo_div = "", m_cnt_bypass_en = "", m_cnt_odd_div_duty_en = "",
        n_cnt_hi_div = "", n_cnt_lo_div = "", n_cnt_bypass_en = "", n_cnt_odd_div_duty_en = "",
        c_cnt_hi_div0 = "", c_cnt_lo_div0 = "", c_cnt_prst0 = "", c_cnt_ph_mux_prst0 = "",
        c_cnt_in_src0 = "", c_cnt_bypass_en0 = "", c_cnt_odd_div_duty_en0 = "", c_cnt_hi_div1 = "",
        c_cnt_lo_div1 = "", c_cnt_prst1 = "", c_cnt_ph_mux_prst1 = "", c_cnt_in_src1 = "",
        c_cnt_bypass_en1 = "", c_cnt_odd_div_duty_en1 = "", c_cnt_hi_div2 = "", c_cnt_lo_div2 = "",
        c_cnt_prst2 = "", c_cnt_ph_mux_prst2 = "", c_cnt_in_src2 = "", c_cnt_bypass_en2 = "",
        c_cnt_odd_div_duty_en2 = "", c_cnt_hi_div3 = "", c_cnt_lo_div3 = "", c_cnt_prst3 = "",
        c_cnt_ph_mux_prst3 = "", c_cnt_in_src3 = "", c_cnt_bypass_en3 = "", c_cnt_odd_div_duty_en3 = "",
        c_cnt_hi_div4 = "", c_cnt_lo_div4 = "", c_cnt_prst4 = "", c_cnt_ph_mux_prst4 = "",
        c_cnt_in_src4 = "", c_cnt_bypass_en4 = "", c_cnt_odd_div_duty_en4 = "", c_cnt_hi_div5 = "",
        c_cnt_lo_div5 = "", c_cnt_prst5 = "", c_cnt_ph_mux_prst5 = "", c_cnt_in_src5 = "",
        c_cnt_bypass_en5 = "", c_cnt_odd_div_duty_en5 = "", c_cnt_hi_div6 = "", c_cnt_lo_div6 = "",
        c_cnt_prst6 = "", c_cnt_ph_mux_prst6 = "", c_cnt_in_src6 = "", c_cnt_bypass_en6 = "",
        c_cnt_odd_div_duty_en6 = "", c_cnt_hi_div7 = "", c_cnt_lo_div7 = "", c_cnt_prst7 = "",
        c_cnt_ph_mux_prst7 = "", c_cnt_in_src7 = "", c_cnt_bypass_en7 = "", c_cnt_odd_div_duty_en7 = "",
        c_cnt_hi_div8 = "", c_cnt_lo_div8 = "", c_cnt_prst8 = "", c_cnt_ph_mux_prst8 = "",
        c_cnt_in_src8 = "", c_cnt_bypass_en8 = "", c_cnt_odd_div_duty_en8 = "", c_cnt_hi_div9 = "",
        c_cnt_lo_div9 = "", c_cnt_prst9 = "", c_cnt_ph_mux_prst9 = "", c_cnt_in_src9 = "",
        c_cnt_bypass_en9 = "", c_cnt_odd_div_duty_en9 = "", c_cnt_hi_div10 = "", c_cnt_lo_div10 = "",
        c_cnt_prst10 = "", c_cnt_ph_mux_prst10 = "", c_cnt_in_src10 = "", c_cnt_bypass_en10 = "",
        c_cnt_odd_div_duty_en10 = "", c_cnt_hi_div11 = "", c_cnt_lo_div11 = "", c_cnt_prst11 = "",
        c_cnt_ph_mux_prst11 = "", c_cnt_in_src11 = "", c_cnt_bypass_en11 = "", c_cnt_odd_div_duty_en11 = "",
        c_cnt_hi_div12 = "", c_cnt_lo_div12 = "", c_cnt_prst12 = "", c_cnt_ph_mux_prst12 = "",
        c_cnt_in_src12 = "", c_cnt_bypass_en12 = "", c_cnt_odd_div_duty_en12 = "", c_cnt_hi_div13 = "",
        c_cnt_lo_div13 = "", c_cnt_prst13 = "", c_cnt_ph_mux_prst13 = "", c_cnt_in_src13 = "",
        c_cnt_bypass_en13 = "", c_cnt_odd_div_duty_en13 = "", c_cnt_hi_div14 = "", c_cnt_lo_div14 = "",
        c_cnt_prst14 = "", c_cnt_ph_mux_prst14 = "", c_cnt_in_src14 = "", c_cnt_bypass_en14 = "",
        c_cnt_odd_div_duty_en14 = "", c_cnt_hi_div15 = "", c_cnt_lo_div15 = "", c_cnt_prst15 = "",
        c_cnt_ph_mux_prst15 = "", c_cnt_in_src15 = "", c_cnt_bypass_en15 = "", c_cnt_odd_div_duty_en15 = "",
        c_cnt_hi_div16 = "", c_cnt_lo_div16 = "", c_cnt_prst16 = "", c_cnt_ph_mux_prst16 = "",
        c_cnt_in_src16 = "", c_cnt_bypass_en16 = "", c_cnt_odd_div_duty_en16 = "", c_cnt_hi_div17 = "",
        c_cnt_lo_div17 = "", c_cnt_prst17 = "", c_cnt_ph_mux_prst17 = "", c_cnt_in_src17 = "",
        c_cnt_bypass_en17 = "", c_cnt_odd_div_duty_en17 = ""
) (
    input wire refclk, fbclk, `PLAYTEST_LOW(rst),
    input wire [63:0] reconfig_to_pll,
    output wire [63:0] reconfig_from_pll,
    output wire [number_of_clocks-1:0] outclk,
    output wire fboutclk, locked
    `PLAYTEST_CELL
);
  `include "playtest_numbers.svh"
  localparam longint REFERENCE_HZ = parse_millionths(reference_clock_frequency);
  `PLAYTEST_REQUIRE_TEXT(reference_clock_frequency, REFERENCE_HZ > 0 && reference_clock_frequency[23:0] == "MHz")
  `PLAYTEST_REQUIRE_NUMBER(number_of_clocks, number_of_clocks >= 1 && number_of_clocks <= 18)
  assign {reconfig_from_pll, fboutclk} = '0;

  // The text is rounded to 1 Hz. Returns the numerator or the denominator of the first convergent of
  // hertz / REFERENCE_HZ that is within 2 Hz, so that 33.333333 MHz is exactly two thirds of 50 MHz.
  function automatic longint get_ratio_term(longint hertz, bit is_denominator);
    longint dividend = hertz, divisor = REFERENCE_HZ, quotient, error;
    longint numerator = 1, denominator = 0, last_numerator = 0, last_denominator = 1;
    while (divisor != 0) begin
      quotient = dividend / divisor;
      {dividend, divisor} = {divisor, dividend % divisor};
      {last_numerator, numerator} = {numerator, quotient * numerator + last_numerator};
      {last_denominator, denominator} = {denominator, quotient * denominator + last_denominator};
      error = numerator * REFERENCE_HZ - hertz * denominator;
      if (error <= 2 * denominator && -error <= 2 * denominator) divisor = 0;
    end
    return is_denominator ? denominator : numerator;
  endfunction

  longint period_ps;
  wire running;
  playtest_pll_lock u_lock (.reference(refclk), .reset(rst), .period_ps, .running, .locked(locked));

`define PLAYTEST_ALTERA_PLL_OUTPUT(index, pin, frequency, phase, duty) \
  if (index < number_of_clocks) begin \
    `PLAYTEST_REQUIRE_TEXT(frequency, frequency[23:0] == "MHz") \
    `PLAYTEST_REQUIRE_TEXT(phase, phase[15:0] == "ps") \
    playtest_clock_output #( \
        .PIN(pin), .MULTIPLY(get_ratio_term(parse_millionths(frequency), 0)), \
        .DIVIDE(get_ratio_term(parse_millionths(frequency), 1)), .DUTY_CYCLE(duty / 100.0), \
        .PHASE_PS(parse_millionths(phase) / 1000000) \
    ) u_output (.reference_period_ps(period_ps), .running, .clock(outclk[index])); \
  end
  `PLAYTEST_ALTERA_PLL_OUTPUT(0, "outclk[0]", output_clock_frequency0, phase_shift0, duty_cycle0)
  `PLAYTEST_ALTERA_PLL_OUTPUT(1, "outclk[1]", output_clock_frequency1, phase_shift1, duty_cycle1)
  `PLAYTEST_ALTERA_PLL_OUTPUT(2, "outclk[2]", output_clock_frequency2, phase_shift2, duty_cycle2)
  `PLAYTEST_ALTERA_PLL_OUTPUT(3, "outclk[3]", output_clock_frequency3, phase_shift3, duty_cycle3)
  `PLAYTEST_ALTERA_PLL_OUTPUT(4, "outclk[4]", output_clock_frequency4, phase_shift4, duty_cycle4)
  `PLAYTEST_ALTERA_PLL_OUTPUT(5, "outclk[5]", output_clock_frequency5, phase_shift5, duty_cycle5)
  `PLAYTEST_ALTERA_PLL_OUTPUT(6, "outclk[6]", output_clock_frequency6, phase_shift6, duty_cycle6)
  `PLAYTEST_ALTERA_PLL_OUTPUT(7, "outclk[7]", output_clock_frequency7, phase_shift7, duty_cycle7)
  `PLAYTEST_ALTERA_PLL_OUTPUT(8, "outclk[8]", output_clock_frequency8, phase_shift8, duty_cycle8)
  `PLAYTEST_ALTERA_PLL_OUTPUT(9, "outclk[9]", output_clock_frequency9, phase_shift9, duty_cycle9)
  `PLAYTEST_ALTERA_PLL_OUTPUT(10, "outclk[10]", output_clock_frequency10, phase_shift10, duty_cycle10)
  `PLAYTEST_ALTERA_PLL_OUTPUT(11, "outclk[11]", output_clock_frequency11, phase_shift11, duty_cycle11)
  `PLAYTEST_ALTERA_PLL_OUTPUT(12, "outclk[12]", output_clock_frequency12, phase_shift12, duty_cycle12)
  `PLAYTEST_ALTERA_PLL_OUTPUT(13, "outclk[13]", output_clock_frequency13, phase_shift13, duty_cycle13)
  `PLAYTEST_ALTERA_PLL_OUTPUT(14, "outclk[14]", output_clock_frequency14, phase_shift14, duty_cycle14)
  `PLAYTEST_ALTERA_PLL_OUTPUT(15, "outclk[15]", output_clock_frequency15, phase_shift15, duty_cycle15)
  `PLAYTEST_ALTERA_PLL_OUTPUT(16, "outclk[16]", output_clock_frequency16, phase_shift16, duty_cycle16)
  `PLAYTEST_ALTERA_PLL_OUTPUT(17, "outclk[17]", output_clock_frequency17, phase_shift17, duty_cycle17)
endmodule
