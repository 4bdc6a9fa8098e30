// The behaviour of XPM's memories (UG953). Bit 0 of READS and WRITES is for port A, and bit 1 for port B.
  `include "playtest_xpm_text.svh"
  localparam bit HAS_COMMON_CLOCK = to_lower_case(CLOCKING_MODE) == "common_clock";
  localparam PORT_B_CLOCK = HAS_COMMON_CLOCK ? "clka" : "clkb";
  localparam int WIDTH_A = WRITES[0] ? WRITE_DATA_WIDTH_A : READ_DATA_WIDTH_A;
  localparam int WIDTH_B = READS[1] ? READ_DATA_WIDTH_B : WIDTH_A;
  localparam int LANE_A = WRITES[0] ? BYTE_WRITE_WIDTH_A : WIDTH_A, LANE_B = WRITES[1] ? BYTE_WRITE_WIDTH_B : WIDTH_B;
  localparam int WORD_WIDTH = WIDTH_A < WIDTH_B ? WIDTH_A : WIDTH_B, WORD_COUNT = MEMORY_SIZE / WORD_WIDTH;
  localparam int LANE_WIDTH = LANE_A < LANE_B ? LANE_A : LANE_B;
  localparam bit HAS_FILE = $bits(MEMORY_INIT_FILE) != 32 || to_lower_case(MEMORY_INIT_FILE) != "none";
  localparam int TEXT_LENGTH = $bits(MEMORY_INIT_PARAM) / 8;

  function automatic bit is_valid_mode(bit [159:0] mode);
    return mode == "write_first" || mode == "read_first" || mode == "no_change";
  endfunction
  `PLAYTEST_REQUIRE_TEXT(CLOCKING_MODE, HAS_COMMON_CLOCK || to_lower_case(CLOCKING_MODE) == "independent_clock")
  `PLAYTEST_REQUIRE_TEXT(ECC_MODE, to_lower_case(ECC_MODE) == "no_ecc")
  `PLAYTEST_REQUIRE_TEXT(WRITE_MODE_A, is_valid_mode(to_lower_case(WRITE_MODE_A)))
  `PLAYTEST_REQUIRE_TEXT(WRITE_MODE_B, is_valid_mode(to_lower_case(WRITE_MODE_B)))
  `PLAYTEST_REQUIRE_NUMBER(AUTO_SLEEP_TIME, AUTO_SLEEP_TIME == 0)
  `PLAYTEST_REQUIRE_NUMBER(READ_DATA_WIDTH_A, !READS[0] || READ_DATA_WIDTH_A == WIDTH_A)
  `PLAYTEST_REQUIRE_NUMBER(WRITE_DATA_WIDTH_B, !WRITES[1] || WRITE_DATA_WIDTH_B == WIDTH_B)
  `PLAYTEST_REQUIRE_NUMBER(READ_DATA_WIDTH_B, WIDTH_A % WORD_WIDTH == 0 && WIDTH_B % WORD_WIDTH == 0)
  `PLAYTEST_REJECT_PIN(sleep, clka, sleep && ena)
  assign {sbiterra, dbiterra, sbiterrb, dbiterrb} = '0;

  logic [WORD_WIDTH-1:0] words[WORD_COUNT];
  initial begin
`ifdef VERILATOR
    automatic int index = 0;
    foreach (words[i]) words[i] = 0;
    // MEMORY_INIT_PARAM has hexadecimal words, separated by commas.
    for (int i = TEXT_LENGTH - 1; i >= 0; i--) begin
      automatic bit [7:0] character = MEMORY_INIT_PARAM[8*i+:8];
      if (character == ",") index++;
      else if (character > " ") words[index] = WORD_WIDTH'({words[index], 4'(parse_hexadecimal(character))});
    end
`endif
    if (HAS_FILE) $readmemh(MEMORY_INIT_FILE, words);
  end

  for (genvar p = 0; p < 2; p++) begin : g_port
    localparam int WIDTH = p ? WIDTH_B : WIDTH_A, LANE = p ? LANE_B : LANE_A, RATIO = WIDTH / WORD_WIDTH;
    localparam int LATENCY = p ? READ_LATENCY_B : READ_LATENCY_A;
    localparam bit [159:0] MODE = p ? to_lower_case(WRITE_MODE_B) : to_lower_case(WRITE_MODE_A);
    localparam bit IS_ASYNC_RESET = (p ? to_lower_case(RST_MODE_B) : to_lower_case(RST_MODE_A)) == "async";
    localparam bit [WIDTH-1:0] RESET_VALUE =
        WIDTH'(p ? parse_hexadecimal(READ_RESET_VALUE_B) : parse_hexadecimal(READ_RESET_VALUE_A));
    wire clock = p && !HAS_COMMON_CLOCK ? clkb : clka, enable = p ? enb : ena, reset = p ? rstb : rsta;
    wire [31:0] address = (p ? 32'(addrb) : 32'(addra)) << $clog2(RATIO);
    wire [WIDTH-1:0] data = p ? WIDTH'(dinb) : WIDTH'(dina);
    wire [WIDTH/LANE-1:0] write = !WRITES[p] ? '0 : p ? (WIDTH / LANE)'(web) : (WIDTH / LANE)'(wea);
    wire [WIDTH-1:0] read_data, result;

    for (genvar low = 0; low < WIDTH; low += LANE_WIDTH) begin : g_lane
      wire [31:0] index = address | low / WORD_WIDTH;
      if (WRITES[p])
        always @(posedge clock)
          if (enable && write[low/LANE]) words[index][low%WORD_WIDTH+:LANE_WIDTH] <= data[low+:LANE_WIDTH];
      assign read_data[low+:LANE_WIDTH] = MODE == "write_first" && LATENCY != 0 && write[low/LANE] ?
          data[low+:LANE_WIDTH] : words[index][low%WORD_WIDTH+:LANE_WIDTH];
    end

    if (!READS[p]) assign result = '0;
    else if (LATENCY == 0) assign result = read_data;
    else begin : g_pipeline
      // The reset and the register's enable act on the last stage only.
      wire reads = enable && !(MODE == "no_change" && write != 0), async_reset = IS_ASYNC_RESET && reset;
      logic [WIDTH-1:0] first = 0, last = RESET_VALUE;
      wire [WIDTH-1:0] delayed;
      always @(posedge clock) if (reads) first <= read_data;
      playtest_delay_line #(WIDTH, LATENCY > 2 ? LATENCY - 2 : 0) u_stages (clock, first, delayed);
      always @(posedge clock or posedge async_reset)
        if (async_reset) last <= RESET_VALUE;
        else if (reset) last <= RESET_VALUE;
        else if (LATENCY == 1 ? reads : p ? regceb : regcea) last <= LATENCY == 1 ? read_data : delayed;
      assign result = last;
    end
    if (p) assign doutb = READ_DATA_WIDTH_B'(result);
    else assign douta = READ_DATA_WIDTH_A'(result);
  end
