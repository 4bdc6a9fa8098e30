// The behaviour of xpm_fifo_sync and xpm_fifo_async (UG953). An asynchronous FIFO holds one word less than its
// depth, and first-word fall-through adds two.
  `include "playtest_xpm_text.svh"
  localparam bit IS_FWFT = to_lower_case(READ_MODE) == "fwft";
  localparam bit [15:0] FEATURES = 16'(parse_hexadecimal(USE_ADV_FEATURES));
  localparam bit [READ_DATA_WIDTH-1:0] RESET_DATA = READ_DATA_WIDTH'(parse_hexadecimal(DOUT_RESET_VALUE));
  localparam int WRITE_BITS = $clog2(FIFO_WRITE_DEPTH), CAPACITY = FIFO_WRITE_DEPTH - IS_ASYNC;
  localparam int READ_BITS = $clog2(FIFO_WRITE_DEPTH * WRITE_DATA_WIDTH / READ_DATA_WIDTH);
  localparam int STAGES = IS_ASYNC ? CDC_SYNC_STAGES + 2 : 0, LATENCY = IS_FWFT ? 1 : FIFO_READ_LATENCY;
  `PLAYTEST_REQUIRE_TEXT(READ_MODE, IS_FWFT || to_lower_case(READ_MODE) == "std")
  `PLAYTEST_REQUIRE_TEXT(ECC_MODE, to_lower_case(ECC_MODE) == "no_ecc")
  `PLAYTEST_REQUIRE_NUMBER(FIFO_WRITE_DEPTH, FIFO_WRITE_DEPTH >= 16 && FIFO_WRITE_DEPTH == 1 << WRITE_BITS)
  `PLAYTEST_REQUIRE_NUMBER(FIFO_READ_LATENCY, LATENCY >= 1)
  `PLAYTEST_REQUIRE_NUMBER(READ_DATA_WIDTH, READ_DATA_WIDTH << READ_BITS == WRITE_DATA_WIDTH << WRITE_BITS)
  `PLAYTEST_REQUIRE_NUMBER(CDC_SYNC_STAGES, CDC_SYNC_STAGES >= 2 && CDC_SYNC_STAGES <= 8)
  `PLAYTEST_REJECT_PIN(sleep, wr_clk, sleep && wr_en && !rst)
  assign {sbiterr, dbiterr} = '0;

  // The write side stays busy until the read side has entered and left its reset.
  logic is_requested = 1, is_busy = 1;
  wire is_acknowledged;
  assign wr_rst_busy = is_busy;
  if (IS_ASYNC) begin : g_handshake
    playtest_delay_line #(1, CDC_SYNC_STAGES + 1) u_request (read_clock, is_requested, rd_rst_busy);
    playtest_delay_line #(1, CDC_SYNC_STAGES) u_acknowledge (wr_clk, rd_rst_busy, is_acknowledged);
  end else assign {rd_rst_busy, is_acknowledged} = {is_busy, is_requested};
  always @(posedge wr_clk) {is_requested, is_busy} <= {rst || is_requested && !is_acknowledged,
                                                       rst || is_requested || is_acknowledged};

  wire [WRITE_BITS:0] write_count;
  wire [READ_BITS:0] stored_count;
  wire [READ_DATA_WIDTH-1:0] stored_word;
  wire write = wr_en && !full && !rst && !wr_rst_busy, read = rd_en && !empty;
  // In first-word fall-through, the RAM's output and one more register are filled in advance.
  logic has_stored_word = 0, has_first_word = 0, was_read = 0;
  logic [READ_DATA_WIDTH-1:0] first_word = RESET_DATA;
  wire advances = !has_first_word || read;
  wire fetch = IS_FWFT ? stored_count != 0 && (!has_stored_word || advances) : read;
  playtest_fifo #(
      .WRITE_WIDTH(WRITE_DATA_WIDTH), .READ_WIDTH(READ_DATA_WIDTH), .WRITE_DEPTH(FIFO_WRITE_DEPTH),
      .WRITE_STAGES(STAGES), .READ_STAGES(STAGES), .RESET_DATA(RESET_DATA)
  ) u_fifo (
      .async_reset(1'b0), .write_clock(wr_clk), .write_reset(wr_rst_busy), .write, .write_data(din), .write_count,
      .read_clock, .read_reset(rd_rst_busy), .read(fetch), .read_data(stored_word), .read_count(stored_count));

  wire [READ_BITS+1:0] read_count = stored_count + has_stored_word + has_first_word;
  wire [WRITE_BITS+1:0] used_count = write_count + (IS_ASYNC ? 0 : (has_stored_word + has_first_word) * READ_DATA_WIDTH / WRITE_DATA_WIDTH);
  logic [WRITE_BITS:0] used_count_q = 0;
  logic [READ_BITS:0] read_count_q = 0;
  logic was_written = 0, was_overflowed = 0, was_underflowed = 0;
  always @(posedge wr_clk)
    {used_count_q, was_written, was_overflowed} <= {(WRITE_BITS + 1)'(used_count), write, wr_en && !write};
  always @(posedge read_clock) begin
    {read_count_q, was_read, was_underflowed} <= {(READ_BITS + 1)'(read_count), read, rd_en && empty};
    if (rd_rst_busy) {has_stored_word, has_first_word, first_word} <= {2'b0, RESET_DATA};
    else if (IS_FWFT) begin
      if (advances) has_first_word <= has_stored_word;
      if (advances && has_stored_word) first_word <= stored_word;
      has_stored_word <= fetch || has_stored_word && !advances;
    end
  end

  wire is_valid;
  playtest_delay_line #(1 + READ_DATA_WIDTH, LATENCY - 1, {1'b0, RESET_DATA}) u_latency (
      read_clock, IS_FWFT ? {has_first_word, first_word} : {was_read, stored_word}, {is_valid, dout});
  assign full = wr_rst_busy ? FULL_RESET_VALUE != 0 : write_count >= CAPACITY;
  assign empty = rd_rst_busy || (IS_FWFT ? !has_first_word : stored_count == 0);
  // A count that is narrower than the depth needs keeps the most significant bits.
  assign wr_data_count = FEATURES[2] ? used_count_q >> (WR_DATA_COUNT_WIDTH > WRITE_BITS ? 0 : WRITE_BITS + 1 - WR_DATA_COUNT_WIDTH) : 0;
  assign rd_data_count = FEATURES[10] ? read_count_q >> (RD_DATA_COUNT_WIDTH > READ_BITS ? 0 : READ_BITS + 1 - RD_DATA_COUNT_WIDTH) : 0;
  assign overflow = FEATURES[0] && was_overflowed;
  assign prog_full = FEATURES[1] && (wr_rst_busy ? full : used_count_q >= PROG_FULL_THRESH);
  assign almost_full = FEATURES[3] && (wr_rst_busy ? full : write_count >= CAPACITY - 1);
  assign wr_ack = FEATURES[4] && was_written;
  assign underflow = FEATURES[8] && was_underflowed;
  assign prog_empty = FEATURES[9] && read_count_q <= PROG_EMPTY_THRESH;
  assign almost_empty = FEATURES[11] && (empty || read_count <= 1);
  assign data_valid = FEATURES[12] && is_valid;
