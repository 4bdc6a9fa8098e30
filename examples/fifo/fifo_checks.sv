// The FIFO's properties: its flags are safe, and each word leaves once, unchanged and in order.
module fifo_checks #(
    parameter int Width = 8,
    parameter int Depth = 16,
    localparam int Bits = $clog2(Depth),
    localparam type count_t = logic [Bits:0]
) (
    input logic wr_clk_i, wr_rst_ni, wr_ready_o, push,
    input logic rd_clk_i, rd_rst_ni, rd_valid_o, pop,
    input logic [Width-1:0] wr_data_i, rd_data_o,
    input logic [Width-1:0] words[Depth],
    input count_t wr_count, wr_gray, wr_gray_first, wr_gray_seen,
    input count_t rd_count, rd_gray, rd_gray_first, rd_gray_seen
);
  function automatic count_t decode_gray(count_t gray);
    for (int i = 0; i <= Bits; i++) decode_gray[i] = ^(gray >> i);
  endfunction

  // The transfers at the ports, counted without the FIFO's own pointers.
  count_t pushes, pops, level;
  always_ff @(posedge wr_clk_i or negedge wr_rst_ni) begin
    if (!wr_rst_ni) pushes <= '0;
    else pushes <= pushes + count_t'(push);
  end
  always_ff @(posedge rd_clk_i or negedge rd_rst_ni) begin
    if (!rd_rst_ni) pops <= '0;
    else pops <= pops + count_t'(pop);
  end
  assign level = pushes - pops;

  // The proof tracks one word. It covers every word, because the position is arbitrary.
  (* anyconst *) logic [Bits-1:0] position;
  logic [Width-1:0] tracked_word;
  always_ff @(posedge wr_clk_i) if (push && pushes[Bits-1:0] == position) tracked_word <= wr_data_i;

  never_overflows : assert property (@(posedge wr_clk_i) level == count_t'(Depth) |-> !wr_ready_o);
  never_underflows : assert property (@(posedge rd_clk_i) level == '0 |-> !rd_valid_o);
  keeps_data_and_order :
  assert property (@(posedge rd_clk_i) rd_valid_o && pops[Bits-1:0] == position |-> rd_data_o == tracked_word);

  // These invariants make the properties above inductive. A lag is how far a copy of a pointer is behind.
  count_t wr_lag_first, wr_lag_seen, rd_lag_first, rd_lag_seen;
  assign wr_lag_first = pushes - decode_gray(wr_gray_first);
  assign wr_lag_seen = pushes - decode_gray(wr_gray_seen);
  assign rd_lag_first = pushes - decode_gray(rd_gray_first);
  assign rd_lag_seen = pushes - decode_gray(rd_gray_seen);

  always_comb begin
    pointers_count_transfers :
    assert (wr_count == pushes && rd_count == pops && decode_gray(wr_gray) == pushes && decode_gray(rd_gray) == pops);
    pointers_stay_in_order :
    assert (wr_lag_first <= wr_lag_seen && wr_lag_seen <= level && level <= rd_lag_first
            && rd_lag_first <= rd_lag_seen && rd_lag_seen <= count_t'(Depth));
    if (count_t'(Bits'(position - pops[Bits-1:0])) < level) word_is_stored : assert (words[position] == tracked_word);
  end
endmodule

bind fifo fifo_checks #(.Width(Width), .Depth(Depth)) u_checks (
    .*,
    .wr_count(u_write.count_q), .wr_gray_first(u_read.first_q),
    .rd_count(u_read.count_q), .rd_gray_first(u_write.first_q)
);
