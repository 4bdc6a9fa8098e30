// The parameters, pins and behaviour of SB_IO and SB_GB_IO (FPGA-TN-02026). PIN_TYPE[1:0] selects the input's
// function, PIN_TYPE[3:2] the output's, and PIN_TYPE[5:4] the output enable's.
#(
    parameter bit [5:0] PIN_TYPE = 0,
    parameter bit PULLUP = 0, NEG_TRIGGER = 0,
    parameter IO_STANDARD = "SB_LVCMOS"
) (
    inout wire PACKAGE_PIN,
    `PLAYTEST_LOW(LATCH_INPUT_VALUE), `PLAYTEST_HIGH(CLOCK_ENABLE), `PLAYTEST_LOW(INPUT_CLK),
    `PLAYTEST_LOW(OUTPUT_CLK), `PLAYTEST_LOW(OUTPUT_ENABLE), `PLAYTEST_LOW(D_OUT_0), `PLAYTEST_LOW(D_OUT_1),
    output wire D_IN_0, D_IN_1, GLOBAL_BUFFER_OUTPUT
);
  wire input_clock = INPUT_CLK ^ NEG_TRIGGER, output_clock = OUTPUT_CLK ^ NEG_TRIGGER;
  logic input_0 = 0, input_1 = 0, output_0 = 0, output_1 = 0, output_enable = 0;

  always @(posedge input_clock) if (CLOCK_ENABLE) input_0 <= PACKAGE_PIN;
  always @(negedge input_clock) if (CLOCK_ENABLE) input_1 <= PACKAGE_PIN;
  always @(posedge output_clock) if (CLOCK_ENABLE) {output_0, output_enable} <= {D_OUT_0, OUTPUT_ENABLE};
  always @(negedge output_clock) if (CLOCK_ENABLE) output_1 <= D_OUT_1;

  wire received = PIN_TYPE[0] ? PACKAGE_PIN : input_0;
  assign {D_IN_1, GLOBAL_BUFFER_OUTPUT} = {input_1, PACKAGE_PIN};
  if (PIN_TYPE[1]) begin : g_latch
    logic held;
    always_latch if (!LATCH_INPUT_VALUE) held = received;
    assign D_IN_0 = held;
  end else assign D_IN_0 = received;

  wire sent;
  case (PIN_TYPE[3:2])
    2'b00: begin : g_ddr
      // The two differ after a rising edge, so that the output changes with the registers and not before.
      logic rising_phase = 0, falling_phase = 0;
      always @(posedge output_clock) rising_phase <= !falling_phase;
      always @(negedge output_clock) falling_phase <= rising_phase;
      assign sent = rising_phase != falling_phase ? output_0 : output_1;
    end
    2'b01: assign sent = output_0;
    2'b10: assign sent = D_OUT_0;
    2'b11: assign sent = !output_0;
  endcase
  if (PIN_TYPE[5]) assign PACKAGE_PIN = (PIN_TYPE[4] ? output_enable : OUTPUT_ENABLE) ? sent : 1'bz;
  else if (PIN_TYPE[4]) assign PACKAGE_PIN = sent;
