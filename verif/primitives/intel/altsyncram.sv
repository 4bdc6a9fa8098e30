`include "../common/playtest_macros.svh"

// A RAM or ROM (Intel's embedded memory user guide). A read of an address that the other port writes at the
// same time returns the old data.
module altsyncram #(
    parameter int width_a = 1, widthad_a = 1, numwords_a = 0, width_byteena_a = 1, byte_size = 0,
    parameter int width_b = 1, widthad_b = 1, numwords_b = 0, width_byteena_b = 1, maximum_depth = 0,
    parameter int width_eccstatus = 3,
    parameter operation_mode = "BIDIR_DUAL_PORT", init_file = "UNUSED", init_file_layout = "PORT_A",
    parameter outdata_reg_a = "UNREGISTERED", outdata_reg_b = "UNREGISTERED", address_reg_b = "CLOCK1",
    parameter rdcontrol_reg_b = "CLOCK1", indata_reg_b = "CLOCK1", wrcontrol_wraddress_reg_b = "CLOCK1",
    parameter byteena_reg_b = "CLOCK1", rdcontrol_aclr_b = "NONE",
    parameter outdata_aclr_a = "NONE", address_aclr_a = "NONE", indata_aclr_a = "NONE", wrcontrol_aclr_a = "NONE",
    parameter byteena_aclr_a = "NONE", clock_enable_input_a = "NORMAL", clock_enable_output_a = "NORMAL",
    parameter clock_enable_core_a = "USE_INPUT_CLKEN", read_during_write_mode_port_a = "NEW_DATA_NO_NBE_READ",
    parameter outdata_aclr_b = "NONE", address_aclr_b = "NONE", indata_aclr_b = "NONE", wrcontrol_aclr_b = "NONE",
    parameter byteena_aclr_b = "NONE", clock_enable_input_b = "NORMAL", clock_enable_output_b = "NORMAL",
    parameter clock_enable_core_b = "USE_INPUT_CLKEN", read_during_write_mode_port_b = "NEW_DATA_NO_NBE_READ",
    parameter read_during_write_mode_mixed_ports = "DONT_CARE", ram_block_type = "AUTO", enable_ecc = "FALSE",
    parameter ecc_pipeline_stage_enabled = "FALSE", implement_in_les = "OFF", power_up_uninitialized = "FALSE",
    parameter intended_device_family = "", lpm_hint = "UNUSED", lpm_type = "altsyncram"
) (
    input wire [width_a-1:0] data_a,
    input wire [width_b-1:0] data_b,
    input wire [widthad_a-1:0] address_a,
    input wire [widthad_b-1:0] address_b,
    `PLAYTEST_HIGH([width_byteena_a-1:0] byteena_a), `PLAYTEST_HIGH([width_byteena_b-1:0] byteena_b),
    `PLAYTEST_LOW(wren_a), `PLAYTEST_LOW(wren_b), `PLAYTEST_HIGH(rden_a), `PLAYTEST_HIGH(rden_b),
    `PLAYTEST_HIGH(clock0), `PLAYTEST_HIGH(clock1), `PLAYTEST_LOW(aclr0), `PLAYTEST_LOW(aclr1),
    `PLAYTEST_HIGH(clocken0), `PLAYTEST_HIGH(clocken1), `PLAYTEST_HIGH(clocken2), `PLAYTEST_HIGH(clocken3),
    `PLAYTEST_LOW(addressstall_a), `PLAYTEST_LOW(addressstall_b),
    output wire [width_a-1:0] q_a,
    output wire [width_b-1:0] q_b,
    output wire [width_eccstatus-1:0] eccstatus
    `PLAYTEST_CELL
);
  localparam bit IS_SIMPLE = operation_mode == "DUAL_PORT", IS_TRUE = operation_mode == "BIDIR_DUAL_PORT";
  // Bit 0 is for port A, and bit 1 for port B.
  localparam bit [1:0] READS = {IS_SIMPLE || IS_TRUE, !IS_SIMPLE}, WRITES = {IS_TRUE, operation_mode != "ROM"};
  localparam int BIT_COUNT = width_a * (numwords_a != 0 ? numwords_a : 1 << widthad_a);
  localparam int WORD_WIDTH = READS[1] && width_b < width_a ? width_b : width_a, WORD_COUNT = BIT_COUNT / WORD_WIDTH;
  localparam INPUT_CLOCK_B = address_reg_b == "CLOCK1" ? "clock1" : "clock0";
  localparam OUTPUT_CLOCK_A = outdata_reg_a == "CLOCK1" ? "clock1" : "clock0";
  localparam OUTPUT_CLOCK_B = outdata_reg_b == "CLOCK1" ? "clock1" : outdata_reg_b == "CLOCK0" ? "clock0" : INPUT_CLOCK_B;

  // Returns the fewest M9K blocks that hold the memory, for the synthesis gate.
  function automatic int count_blocks();
    int fewest = BIT_COUNT, count;
    for (int bits = 1; bits <= (IS_TRUE ? 16 : 32); bits *= 2) begin
      count = ((WORD_WIDTH - 1) / (bits + bits / 8) + 1) * ((WORD_COUNT - 1) / (8192 / bits) + 1);
      if (count < fewest) fewest = count;
    end
    return fewest;
  endfunction
  localparam int RAM_BLOCK_COUNT = count_blocks();

  `PLAYTEST_REQUIRE_TEXT(operation_mode, READS[1] || !WRITES[0] || operation_mode == "SINGLE_PORT")
  `PLAYTEST_REQUIRE_TEXT(enable_ecc, enable_ecc == "FALSE")
  `PLAYTEST_REQUIRE_TEXT(address_reg_b, !READS[1] || address_reg_b == "CLOCK0" || address_reg_b == "CLOCK1")
  `PLAYTEST_REQUIRE_TEXT(read_during_write_mode_mixed_ports, read_during_write_mode_mixed_ports != "NEW_DATA")
  `PLAYTEST_REQUIRE_NUMBER(width_b, !READS[1] || width_a % WORD_WIDTH == 0 && width_b % WORD_WIDTH == 0)
  `PLAYTEST_REQUIRE_TEXT(address_aclr_a, address_aclr_a == "NONE" || address_aclr_a == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(indata_aclr_a, indata_aclr_a == "NONE" || indata_aclr_a == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(wrcontrol_aclr_a, wrcontrol_aclr_a == "NONE" || wrcontrol_aclr_a == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(byteena_aclr_a, byteena_aclr_a == "NONE" || byteena_aclr_a == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(address_aclr_b, address_aclr_b == "NONE" || address_aclr_b == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(indata_aclr_b, indata_aclr_b == "NONE" || indata_aclr_b == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(wrcontrol_aclr_b, wrcontrol_aclr_b == "NONE" || wrcontrol_aclr_b == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(byteena_aclr_b, byteena_aclr_b == "NONE" || byteena_aclr_b == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(rdcontrol_aclr_b, rdcontrol_aclr_b == "NONE" || rdcontrol_aclr_b == "UNUSED")
  `PLAYTEST_REQUIRE_TEXT(clock_enable_input_a, clock_enable_input_a != "ALTERNATE")
  `PLAYTEST_REQUIRE_TEXT(clock_enable_core_a, clock_enable_core_a == "USE_INPUT_CLKEN")
  `PLAYTEST_REQUIRE_TEXT(clock_enable_input_b, clock_enable_input_b != "ALTERNATE")
  `PLAYTEST_REQUIRE_TEXT(clock_enable_core_b, clock_enable_core_b == "USE_INPUT_CLKEN")
  assign eccstatus = '0;

`ifdef VERILATOR
  localparam int FILE_WIDTH = READS[1] && init_file_layout == "PORT_B" ? width_b : width_a;
  logic [WORD_WIDTH-1:0] words[WORD_COUNT];
  if (init_file != "UNUSED" && init_file != "") begin : g_file
    localparam int RATIO = FILE_WIDTH / WORD_WIDTH;
    playtest_memory_file #(FILE_WIDTH, BIT_COUNT / FILE_WIDTH) u_file ();
    initial begin
      u_file.read_file(string'(init_file));
      foreach (words[i]) words[i] = u_file.words[i/RATIO][i%RATIO*WORD_WIDTH+:WORD_WIDTH];
    end
  end else if (power_up_uninitialized != "TRUE") initial foreach (words[i]) words[i] = 0;

  for (genvar p = 0; p < 1 + READS[1]; p++) begin : g_port
    localparam int DATA_WIDTH = p ? width_b : width_a, LANE_COUNT = p ? width_byteena_b : width_byteena_a;
    localparam int LANE_WIDTH = DATA_WIDTH / LANE_COUNT, STEP = LANE_WIDTH < WORD_WIDTH ? LANE_WIDTH : WORD_WIDTH;
    localparam bit HAS_INPUT_CLOCK_1 = p && INPUT_CLOCK_B == "clock1";
    localparam bit HAS_OUTPUT_CLOCK_1 = (p ? OUTPUT_CLOCK_B : OUTPUT_CLOCK_A) == "clock1";
    localparam bit HAS_REGISTER = (p ? 40'(outdata_reg_b >> 8) : 40'(outdata_reg_a >> 8)) == "CLOCK";
    localparam bit READS_OLD_DATA = p ? read_during_write_mode_port_b == "OLD_DATA" : read_during_write_mode_port_a == "OLD_DATA";
    localparam bit [47:0] CLEAR = p ? 48'(outdata_aclr_b) : 48'(outdata_aclr_a);
    wire input_clock = HAS_INPUT_CLOCK_1 ? clock1 : clock0, output_clock = HAS_OUTPUT_CLOCK_1 ? clock1 : clock0;
    wire input_enable = (p ? clock_enable_input_b == "BYPASS" : clock_enable_input_a == "BYPASS") ||
                        (HAS_INPUT_CLOCK_1 ? clocken1 : clocken0);
    wire output_enable = (p ? clock_enable_output_b == "BYPASS" : clock_enable_output_a == "BYPASS") ||
                         (HAS_OUTPUT_CLOCK_1 ? clocken1 : clocken0);
    wire clear = CLEAR == "CLEAR0" && aclr0 || CLEAR == "CLEAR1" && aclr1;
    wire [DATA_WIDTH-1:0] write_data = p ? DATA_WIDTH'(data_b) : DATA_WIDTH'(data_a);
    wire [LANE_COUNT-1:0] write = !WRITES[p] || !(p ? wren_b : wren_a) ? '0 : p ? LANE_COUNT'(byteena_b) : LANE_COUNT'(byteena_a);
    int held_address = 0;
    wire [31:0] address = (p ? addressstall_b : addressstall_a) ? held_address : p ? 32'(address_b) : 32'(address_a);
    wire [DATA_WIDTH-1:0] read_data;
    logic [DATA_WIDTH-1:0] latch = 0, register = 0;

    for (genvar low = 0; low < DATA_WIDTH; low += STEP) begin : g_lane
      wire [31:0] index = address * (DATA_WIDTH / WORD_WIDTH) + low / WORD_WIDTH;
      always @(posedge input_clock)
        if (input_enable && write[low/LANE_WIDTH] && index < WORD_COUNT)
          words[index][low%WORD_WIDTH+:STEP] <= write_data[low+:STEP];
      assign read_data[low+:STEP] =
          write[low/LANE_WIDTH] && !READS_OLD_DATA ? write_data[low+:STEP] : words[index][low%WORD_WIDTH+:STEP];
    end

    wire clear_latch = clear && !HAS_REGISTER;
    always @(posedge input_clock) if (input_enable) held_address <= address;
    always @(posedge input_clock or posedge clear_latch)
      if (clear_latch) latch <= 0;
      else if (input_enable && READS[p] && (p ? rden_b : rden_a)) latch <= read_data;
    always @(posedge output_clock or posedge clear)
      if (clear) register <= 0;
      else if (output_enable) register <= latch;
    if (p) assign q_b = HAS_REGISTER ? register : latch;
    else assign q_a = HAS_REGISTER ? register : latch;
  end
  if (!READS[1]) assign q_b = '0;
`endif
endmodule
