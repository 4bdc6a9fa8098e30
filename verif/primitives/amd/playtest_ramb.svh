// The behaviour of RAMB18E1 and RAMB36E1 (UG473), whose ports have LANES bytes. In SDP mode, port A reads and
// port B writes, and the widest word uses the data pins of both.
  localparam bit IS_SDP = RAM_MODE == "SDP";
  localparam int MAX_WIDTH = 9 * LANES, BYTE_COUNT = 1024 * LANES;
  localparam bit READS_BOTH = READ_WIDTH_A > MAX_WIDTH, WRITES_BOTH = WRITE_WIDTH_B > MAX_WIDTH;
  localparam DIA_CLOCK = IS_SDP ? "CLKBWRCLK" : "CLKARDCLK", DOB_CLOCK = IS_SDP ? "CLKARDCLK" : "CLKBWRCLK";

  function automatic bit is_valid_width(int width, bit may_use_both);
    return width inside {0, 1, 2, 4, 9, 18, MAX_WIDTH} || may_use_both && width == 2 * MAX_WIDTH;
  endfunction
  function automatic bit is_valid_mode(bit [87:0] mode);
    return mode == "WRITE_FIRST" || mode == "READ_FIRST" || mode == "NO_CHANGE";
  endfunction
  `PLAYTEST_REQUIRE_TEXT(RAM_MODE, IS_SDP || RAM_MODE == "TDP")
  `PLAYTEST_REQUIRE_TEXT(INIT_FILE, INIT_FILE == "NONE")
  `PLAYTEST_REQUIRE_TEXT(WRITE_MODE_A, is_valid_mode(WRITE_MODE_A))
  `PLAYTEST_REQUIRE_TEXT(WRITE_MODE_B, is_valid_mode(WRITE_MODE_B))
  `PLAYTEST_REQUIRE_NUMBER(READ_WIDTH_A, is_valid_width(READ_WIDTH_A, IS_SDP))
  `PLAYTEST_REQUIRE_NUMBER(READ_WIDTH_B, is_valid_width(READ_WIDTH_B, IS_SDP))
  `PLAYTEST_REQUIRE_NUMBER(WRITE_WIDTH_A, is_valid_width(WRITE_WIDTH_A, IS_SDP))
  `PLAYTEST_REQUIRE_NUMBER(WRITE_WIDTH_B, is_valid_width(WRITE_WIDTH_B, IS_SDP))

`ifdef VERILATOR
  function automatic bit [9*BYTE_COUNT-1:0] get_contents();
    for (int i = 0; i < BYTE_COUNT; i++) get_contents[9*i+:9] = {PARITY_CONTENTS[i], DATA_CONTENTS[8*i+:8]};
  endfunction
  function automatic logic [MAX_WIDTH-1:0] interleave_parity(logic [LANES-1:0] parity, logic [8*LANES-1:0] data);
    for (int i = 0; i < LANES; i++) interleave_parity[9*i+:9] = {parity[i], data[8*i+:8]};
  endfunction
  // INIT_A and SRVAL_A have the parity bits above the data bits of the port's width.
  function automatic logic [MAX_WIDTH-1:0] convert_output(logic [35:0] value, int width);
    return interleave_parity(LANES'(value >> 8 * (width > MAX_WIDTH ? LANES : (width + 8) / 9)), value[8*LANES-1:0]);
  endfunction
  function automatic logic [143:0] convert_outputs(logic [35:0] a, logic [35:0] b);
    return {72'(convert_output(b, READ_WIDTH_B)), 72'({convert_output(b, MAX_WIDTH), convert_output(a, READ_WIDTH_A)})};
  endfunction

  wire [MAX_WIDTH-1:0] input_a = interleave_parity(DIPADIP, DIADI), input_b = interleave_parity(DIPBDIP, DIBDI);
  wire [1:0][71:0] read_data;
  for (genvar i = 0; i < LANES; i++) begin : g_lane
    assign {DOPADOP[i], DOADO[8*i+:8]} = read_data[0][9*i+:9];
    assign {DOPBDOP[i], DOBDO[8*i+:8]} = READS_BOTH ? read_data[0][MAX_WIDTH+9*i+:9] : read_data[1][9*i+:9];
  end

  playtest_block_ram #(
      .BYTE_COUNT(BYTE_COUNT), .CONTENTS(get_contents()),
      .READ_WIDTH({7'(IS_SDP ? 0 : READ_WIDTH_B), 7'(READ_WIDTH_A)}),
      .WRITE_WIDTH({7'(WRITE_WIDTH_B), 7'(IS_SDP ? 0 : WRITE_WIDTH_A)}),
      .IS_WRITE_FIRST({WRITE_MODE_B == "WRITE_FIRST", WRITE_MODE_A == "WRITE_FIRST"}),
      .IS_READ_FIRST({WRITE_MODE_B == "READ_FIRST", WRITE_MODE_A == "READ_FIRST"}),
      .HAS_REGISTER({DOB_REG != 0, DOA_REG != 0}),
      .RESET_NEEDS_ENABLE({RSTREG_PRIORITY_B == "REGCE", RSTREG_PRIORITY_A == "REGCE"}),
      .INITIAL_OUTPUT(convert_outputs(INIT_A, INIT_B)), .RESET_OUTPUT(convert_outputs(SRVAL_A, SRVAL_B))
  ) u_ram (
      .clock({CLKBWRCLK ^ IS_CLKBWRCLK_INVERTED, CLKARDCLK ^ IS_CLKARDCLK_INVERTED}),
      .enable({ENBWREN ^ IS_ENBWREN_INVERTED, ENARDEN ^ IS_ENARDEN_INVERTED}),
      .latch_reset({RSTRAMB ^ IS_RSTRAMB_INVERTED, RSTRAMARSTRAM ^ IS_RSTRAMARSTRAM_INVERTED}),
      .register_enable({REGCEB, REGCEAREGCE}),
      .register_reset({RSTREGB ^ IS_RSTREGB_INVERTED, RSTREGARSTREG ^ IS_RSTREGARSTREG_INVERTED}),
      .async_reset(2'b0),
      .address({ADDRBWRADDR[$clog2(BYTE_COUNT)+2:0], ADDRARDADDR[$clog2(BYTE_COUNT)+2:0]}),
      .write_enable({8'(WEBWE), 8'(WEA)}),
      .write_data({WRITES_BOTH ? 72'({input_b, input_a}) : 72'(input_b), 72'(input_a)}),
      .read_data);
`endif
