`timescale 1ns / 1ps
`include "checks.svh"
// PLLs, oscillators, dividers, gates and multiplexers, from a reference of 50 MHz.
module clocks_tb (
    output logic is_finished = 0
);
  logic clk = 0, slow = 0, reset = 0, enable = 1, select = 0;
  // The last edges are irregular, which unlocks and stops the PLLs.
  initial begin
    repeat (350) #10 clk = !clk;
    #3 clk = 1;
  end
  initial begin
    repeat (100) #35 slow = !slow;
    #5 slow = 1;
  end

  wire [7:0] mmcm;
  wire locked;
  MMCME2_ADV #(
      .CLKFBOUT_MULT_F(20.0), .CLKOUT0_DIVIDE_F(6.375), .CLKOUT1_DIVIDE(20), .CLKOUT1_PHASE(90.0),
      .CLKOUT2_DIVIDE(20), .CLKOUT2_DUTY_CYCLE(0.25), .CLKOUT3_DIVIDE(20), .CLKOUT3_PHASE(-45.0),
      .CLKOUT4_CASCADE("TRUE"), .CLKOUT4_DIVIDE(10), .CLKOUT6_DIVIDE(8)
  ) u_mmcm (
      .CLKIN1(slow), .CLKIN2(clk), .CLKINSEL(1'b0), .RST(reset), .LOCKED(locked), .CLKOUT0(mmcm[0]),
      .CLKOUT1(mmcm[1]), .CLKOUT2(mmcm[2]), .CLKOUT3(mmcm[3]), .CLKOUT4(mmcm[4]), .CLKOUT2B(mmcm[5]),
      .CLKFBOUT(mmcm[6]));
  clock_meter #(.PERIOD(6.375)) u_meter_mmcm_0 (mmcm[0], clk);
  clock_meter #(.PERIOD(20), .PHASE(5)) u_meter_mmcm_1 (mmcm[1], clk);
  clock_meter #(.PERIOD(20), .HIGH(5), .PHASE(0)) u_meter_mmcm_2 (mmcm[2], clk);
  clock_meter #(.PERIOD(20), .PHASE(17.5)) u_meter_mmcm_3 (mmcm[3], clk);
  clock_meter #(.PERIOD(80)) u_meter_mmcm_4 (mmcm[4], clk);
  clock_meter #(.PERIOD(20), .HIGH(15), .PHASE(5)) u_meter_mmcm_5 (mmcm[5], clk);
  clock_meter #(.PERIOD(20)) u_meter_mmcm_6 (mmcm[6], clk);

  wire [10:0] amd;
  MMCME2_BASE #(.CLKFBOUT_MULT_F(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE_F(7)) u_amd_0 (.CLKIN1(clk), .CLKOUT0(amd[0]));
  PLLE2_BASE #(.CLKFBOUT_MULT(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE(7)) u_amd_1 (.CLKIN1(clk), .CLKOUT0(amd[1]));
  PLLE2_ADV #(.CLKFBOUT_MULT(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE(7)) u_amd_2 (.CLKIN1(clk), .CLKOUT0(amd[2]));
  MMCME3_BASE #(.CLKFBOUT_MULT_F(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE_F(7)) u_amd_3 (.CLKIN1(clk), .CLKOUT0(amd[3]));
  PLLE3_BASE #(.CLKFBOUT_MULT(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE(7)) u_amd_4 (.CLKIN(clk), .CLKOUT0(amd[4]));
  MMCME3_ADV #(.CLKFBOUT_MULT_F(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE_F(7)) u_amd_5 (.CLKIN1(clk), .CLKOUT0(amd[5]));
  PLLE3_ADV #(.CLKFBOUT_MULT(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE(7)) u_amd_6 (.CLKIN(clk), .CLKOUT0(amd[6]));
  MMCME4_BASE #(.CLKFBOUT_MULT_F(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE_F(7)) u_amd_7 (.CLKIN1(clk), .CLKOUT0(amd[7]));
  PLLE4_BASE #(.CLKFBOUT_MULT(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE(7)) u_amd_8 (.CLKIN(clk), .CLKOUT0(amd[8]));
  MMCME4_ADV #(.CLKFBOUT_MULT_F(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE_F(7)) u_amd_9 (.CLKIN1(clk), .CLKOUT0(amd[9]));
  PLLE4_ADV #(.CLKFBOUT_MULT(18), .DIVCLK_DIVIDE(2), .CLKOUT0_DIVIDE(7)) u_amd_10 (.CLKIN(clk), .CLKOUT0(amd[10]));
  clock_meter #(.PERIOD(20.0 * 2 * 7 / 18)) u_meter_amd[10:0] (amd, clk);

  wire [4:0] intel;
  wire [1:0] cyclone_v;
  altpll #(
      .width_clock(5), .clk0_multiply_by(12), .clk0_divide_by(5), .clk1_multiply_by(1), .clk1_phase_shift("-3000"),
      .clk2_multiply_by(1), .clk2_phase_shift(5000), .clk2_duty_cycle(40)
  ) u_altpll (.inclk({1'b0, clk}), .clk(intel));
  altera_pll #(
      .reference_clock_frequency("50.0 MHz"), .number_of_clocks(2), .output_clock_frequency0("33.333333 MHz"),
      .output_clock_frequency1("50.000000 MHz"), .phase_shift1("2500 ps")
  ) u_altera_pll (.refclk(clk), .outclk(cyclone_v));
  clock_meter #(.PERIOD(20.0 * 5 / 12)) u_meter_intel_0 (intel[0], clk);
  clock_meter #(.PERIOD(20), .PHASE(17)) u_meter_intel_1 (intel[1], clk);
  clock_meter #(.PERIOD(20), .HIGH(8), .PHASE(5)) u_meter_intel_2 (intel[2], clk);
  clock_meter #(.PERIOD(30)) u_meter_cyclone_v_0 (cyclone_v[0], clk);
  clock_meter #(.PERIOD(20), .PHASE(2.5)) u_meter_cyclone_v_1 (cyclone_v[1], clk);

  wire [10:0] lattice;
  EHXPLLL #(
      .CLKI_DIV(2), .CLKFB_DIV(2), .CLKOP_DIV(12), .CLKOP_CPHASE(11), .CLKOS_ENABLE("ENABLED"), .CLKOS_DIV(12),
      .CLKOS_CPHASE(14), .CLKOS2_ENABLE("ENABLED"), .CLKOS2_DIV(5)
  ) u_ecp5 (.CLKI(clk), .CLKOP(lattice[0]), .CLKOS(lattice[1]), .CLKOS2(lattice[2]));
  OSCG #(.DIV(31)) u_oscg (.OSC(lattice[3]));
  SB_PLL40_CORE #(.DIVR(1), .DIVF(31), .DIVQ(3)) u_core (.REFERENCECLK(clk), .PLLOUTCORE(lattice[4]));
  SB_PLL40_PAD #(.DIVF(2), .DIVQ(2), .FEEDBACK_PATH("DELAY")) u_pad (.PACKAGEPIN(clk), .PLLOUTGLOBAL(lattice[5]));
  SB_PLL40_2_PAD #(.DIVF(15), .DIVQ(4)) u_2_pad (.PACKAGEPIN(slow), .PLLOUTGLOBALA(lattice[6]));
  SB_PLL40_2F_CORE #(.DIVF(15), .DIVQ(4), .PLLOUT_SELECT_PORTB("GENCLK_HALF")) u_2f_core (
      .REFERENCECLK(clk), .PLLOUTCOREB(lattice[7]));
  SB_PLL40_2F_PAD #(.DIVQ(2), .FEEDBACK_PATH("PHASE_AND_DELAY"), .PLLOUT_SELECT_PORTA("SHIFTREG_90deg")) u_2f_pad (
      .PACKAGEPIN(clk), .PLLOUTCOREA(lattice[8]));
  SB_HFOSC #(.CLKHF_DIV("0b01")) u_hfosc (.CLKHFPU(1'b1), .CLKHFEN(1'b1), .CLKHF(lattice[9]));
  SB_LFOSC u_lfosc (.CLKLFPU(1'b1), .CLKLFEN(1'b1), .CLKLF(lattice[10]));
  clock_meter #(.PERIOD(20), .PHASE(0)) u_meter_lattice_0 (lattice[0], clk);
  clock_meter #(.PERIOD(20), .PHASE(5)) u_meter_lattice_1 (lattice[1], clk);
  clock_meter #(.PERIOD(20.0 * 5 / 12)) u_meter_lattice_2 (lattice[2], clk);
  clock_meter #(.PERIOD(100)) u_meter_lattice_3 (lattice[3], clk);
  clock_meter #(.PERIOD(10)) u_meter_lattice_4 (lattice[4], clk);
  clock_meter #(.PERIOD(20.0 / 3)) u_meter_lattice_5 (lattice[5], clk);
  clock_meter #(.PERIOD(70)) u_meter_lattice_6 (lattice[6], clk);
  clock_meter #(.PERIOD(40)) u_meter_lattice_7 (lattice[7], clk);
  clock_meter #(.PERIOD(20), .PHASE(5)) u_meter_lattice_8 (lattice[8], clk);
  clock_meter #(.PERIOD(1000.0 / 24)) u_meter_lattice_9 (lattice[9], clk);

  wire [3:0] gowin;
  rPLL #(.IDIV_SEL(1), .FBDIV_SEL(4), .DYN_SDIV_SEL(4)) u_rpll (
      .CLKIN(clk), .CLKOUT(gowin[0]), .CLKOUTD(gowin[1]), .CLKOUTD3(gowin[2]));
  PLLVR #(.PSDA_SEL("0100")) u_pllvr (.CLKIN(clk), .CLKOUTP(gowin[3]));
  clock_meter #(.PERIOD(8)) u_meter_gowin_0 (gowin[0], clk);
  clock_meter #(.PERIOD(32)) u_meter_gowin_1 (gowin[1], clk);
  clock_meter #(.PERIOD(24)) u_meter_gowin_2 (gowin[2], clk);
  clock_meter #(.PERIOD(20), .PHASE(5)) u_meter_gowin_3 (gowin[3], clk);

  wire [3:0] divided;
  BUFR #(.BUFR_DIVIDE("5")) u_bufr (.I(clk), .O(divided[0]));
  BUFGCE_DIV #(.BUFGCE_DIVIDE(4)) u_bufgce_div (.I(clk), .O(divided[1]));
  CLKDIVF u_clkdivf (.CLKI(clk), .CDIVX(divided[2]));
  CLKDIV #(.DIV_MODE("8")) u_clkdiv (.HCLKIN(clk), .CLKOUT(divided[3]));
  clock_meter #(.PERIOD(100), .HIGH(40)) u_meter_divided_0 (divided[0], clk);
  clock_meter #(.PERIOD(80)) u_meter_divided_1 (divided[1], clk);
  clock_meter #(.PERIOD(40)) u_meter_divided_2 (divided[2], clk);
  clock_meter #(.PERIOD(160)) u_meter_divided_3 (divided[3], clk);

  // A divided clock and a PLL's output sample the value from before the reference's edge.
  int count = 0;
  always @(posedge clk) count <= count + 1;
  always @(posedge divided[1] or posedge lattice[0]) if (clk && $time % 20 == 10) `CHECK($time / 20, count)

  wire [3:0] buffered, gated, selected;
  wire gated_high;
  BUFG u_bufg (.I(clk), .O(buffered[0]));
  BUFH u_bufh (.I(clk), .O(buffered[1]));
  BUFIO u_bufio (.I(clk), .O(buffered[2]));
  BUFMR u_bufmr (.I(clk), .O(buffered[3]));
  BUFGCE u_bufgce (.I(clk), .CE(enable), .O(gated[0]));
  BUFHCE u_bufhce (.I(clk), .CE(enable), .O(gated[1]));
  DCCA u_dcca (.CLKI(clk), .CE(enable), .CLKO(gated[2]));
  ECLKSYNCB u_eclksyncb (.ECLKI(clk), .STOP(!enable), .ECLKO(gated[3]));
  BUFGCE_1 u_bufgce_1 (.I(clk), .CE(enable), .O(gated_high));
  BUFGMUX u_bufgmux (.I0(clk), .I1(slow), .S(select), .O(selected[0]));
  BUFGMUX_1 u_bufgmux_1 (.I0(clk), .I1(slow), .S(select), .O(selected[1]));
  BUFGMUX_CTRL u_bufgmux_ctrl (.I0(clk), .I1(slow), .S(select), .O(selected[2]));
  BUFGCTRL #(.PRESELECT_I0("TRUE")) u_bufgctrl (
      .I0(clk), .I1(slow), .S0(!select), .S1(select), .CE0(1'b1), .CE1(1'b1), .IGNORE0(1'b0), .IGNORE1(1'b0),
      .O(selected[3]));
  clock_meter #(.PERIOD(20)) u_meter_buffers[12:0] ({buffered, gated, selected, gated_high}, clk);
  for (genvar i = 0; i < 4; i++) begin : g_glitches
    time last_edge = 0;
    always @(posedge selected[i] or negedge selected[i]) begin
      if (last_edge > 0 && $time < 3500) `CHECK(1, $time - last_edge >= 10)
      last_edge = $time;
    end
  end

  initial begin
    #50 `CHECK(2'b10, {glbl.GSR, locked})
    #2102 `CHECK(2'b01, {glbl.GSR, locked})
    // The reference is high, so the gates finish their pulse.
    {enable, select, reset} = 3'b011;
    #3 `CHECK(5'b11110, {gated, locked})
    #200
    repeat (20) #10 `CHECK({5'b1, {4{slow_sampled}}, 7'b0}, {gated, gated_high, selected_sampled, mmcm[6:0]})
    reset = 0;
    #400 `CHECK(1, locked)
    #1000 `CHECK(0, locked)
    @(posedge lattice[10]) `CHECK(100_000, $time)
    $display("clocks_tb finished");
    is_finished = 1;
  end
  logic slow_sampled;
  logic [3:0] selected_sampled;
  always @(negedge clk) #2 {slow_sampled, selected_sampled} = {slow, selected};
endmodule
