`timescale 1ns / 1ps
`include "checks.svh"
// FIFOs and XPM's clock domain crossings.
module fifos_tb;
  logic clk = 0, slow = 0, reset = 1;
  always #5 clk = !clk;
  always #8.5 slow = !slow;
  initial #201 reset = 0;

  // The parameters are the capacity in bytes, the read width, whether data shows ahead, and the cycles from the
  // edge that writes an empty FIFO until `empty` falls, if the FIFO has one clock.
  fifo_checker #(16, 8, 0, 0) sync_std (clk, clk);
  fifo_checker #(18, 8, 1, 2) sync_fwft (clk, clk);
  fifo_checker #(15, 8, 0) async_std (clk, slow);
  fifo_checker #(35, 16, 1) async_fwft (slow, clk);
  fifo_checker #(12, 8, 0, 0) sc_normal (clk, clk);
  fifo_checker #(16, 8, 1, 1) sc_ahead (clk, clk);
  fifo_checker #(16, 8, 1) dc_ahead (slow, clk);
  fifo_checker #(16, 4, 0) dc_mixed (clk, slow);

`define XPM_PINS(pins) \
  .rst(reset), .wr_clk(pins.write_clock), .wr_en(pins.write), .din(pins.data), .full(pins.full), .rd_en(pins.read), \
  .dout(pins.q), .empty(pins.empty)
`define INTEL_PINS(pins) .aclr(reset), .wrreq(pins.write), .data(pins.data), .rdreq(pins.read), .q(pins.q)
  wire [4:0] count;
  wire [3:0] used;
  wire is_nearly_full;
  xpm_fifo_sync #(.FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8), .WR_DATA_COUNT_WIDTH(5)) u_sync_std (
      `XPM_PINS(sync_std), .wr_data_count(count), .prog_full(is_nearly_full));
  xpm_fifo_sync #(.FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8), .READ_MODE("fwft"), .FIFO_READ_LATENCY(0)) u_sync_fwft (
      `XPM_PINS(sync_fwft));
  xpm_fifo_async #(.FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8)) u_async_std (`XPM_PINS(async_std), .rd_clk(slow));
  xpm_fifo_async #(.FIFO_WRITE_DEPTH(32), .WRITE_DATA_WIDTH(8), .READ_DATA_WIDTH(16), .READ_MODE("FWFT")) u_async_fwft (
      `XPM_PINS(async_fwft), .rd_clk(clk));
  scfifo #(.lpm_width(8), .lpm_widthu(4), .lpm_numwords(12)) u_sc_normal (
      `INTEL_PINS(sc_normal), .clock(clk), .full(sc_normal.full), .empty(sc_normal.empty), .usedw(used), .sclr());
  scfifo #(.lpm_width(8), .lpm_widthu(4), .lpm_numwords(16), .lpm_showahead("ON")) u_sc_ahead (
      `INTEL_PINS(sc_ahead), .clock(clk), .full(sc_ahead.full), .empty(sc_ahead.empty));
  dcfifo #(.lpm_width(8), .lpm_widthu(4), .lpm_numwords(16), .lpm_showahead("ON")) u_dc_ahead (
      `INTEL_PINS(dc_ahead), .wrclk(slow), .rdclk(clk), .wrfull(dc_ahead.full), .rdempty(dc_ahead.empty));
  dcfifo_mixed_widths #(.lpm_width(8), .lpm_widthu(4), .lpm_numwords(16), .lpm_width_r(4), .lpm_widthu_r(5)) u_dc_mixed (
      `INTEL_PINS(dc_mixed), .wrclk(clk), .rdclk(slow), .wrfull(dc_mixed.full), .rdempty(dc_mixed.empty));

  int last_count = 0;
  always @(negedge clk)
    if (!reset) begin
      `CHECK({5'(last_count), last_count >= 10}, {count, is_nearly_full})
      `CHECK(sc_normal.write_count - sc_normal.read_count, used)
      last_count = sync_std.write_count - sync_std.read_count;
    end

  logic level = 0, send = 0;
  wire single, pulse, sync_reset, async_reset, received, request;
  wire [1:0] array, gray, word;
  int pulse_count = 0, request_count = 0;
  xpm_cdc_single #(.DEST_SYNC_FF(3), .SRC_INPUT_REG(0)) u_single (.src_in(level), .dest_clk(slow), .dest_out(single));
  xpm_cdc_array_single #(.DEST_SYNC_FF(2)) u_array (.src_clk(slow), .src_in({2{level}}), .dest_clk(slow), .dest_out(array));
  xpm_cdc_gray #(.DEST_SYNC_FF(2)) u_gray (.src_clk(slow), .src_in_bin({1'b0, level}), .dest_clk(slow), .dest_out_bin(gray));
  xpm_cdc_sync_rst #(.DEST_SYNC_FF(3)) u_sync_rst (.src_rst(level), .dest_clk(slow), .dest_rst(sync_reset));
  xpm_cdc_async_rst #(.DEST_SYNC_FF(3)) u_async_rst (.src_arst(level), .dest_clk(slow), .dest_arst(async_reset));
  xpm_cdc_pulse u_pulse (.src_clk(clk), .src_pulse(level), .dest_clk(slow), .dest_pulse(pulse));
  xpm_cdc_handshake #(.DEST_EXT_HSK(0), .WIDTH(2)) u_handshake (
      .src_clk(clk), .src_in(2'b10), .src_send(send), .src_rcv(received), .dest_clk(slow), .dest_req(request), .dest_out(word));
  always @(posedge slow) {pulse_count, request_count} <= {pulse_count + pulse, request_count + request};

  initial begin
    #1 `CHECK(2'b10, {sync_reset, async_reset})
    repeat (5) @(negedge slow);
    level = 1;
    repeat (2) @(negedge slow) `CHECK(7'b0, {single, array, gray, sync_reset, async_reset})
    @(negedge slow) `CHECK(7'b1_11_01_1_1, {single, array, gray, sync_reset, async_reset})
    level = 0;
    #1 `CHECK(2'b10, {sync_reset, async_reset})
    @(negedge clk) send = 1;
    wait (received) @(negedge clk) send = 0;
    wait (!received) `CHECK({32'd1, 32'd1, 2'b10}, {pulse_count, request_count, word})
    $display("fifos_tb finished");
  end
endmodule

// Fills a FIFO to measure its capacity, and then writes and reads it at random, also when it is full or empty.
module fifo_checker #(
    parameter int CAPACITY = 16, READ_WIDTH = 8, SHOWS_AHEAD = 0, LATENCY = -1
) (
    input wire write_clock, read_clock
);
  logic write = 0, read = 0, is_reading = 0, was_read = 0;
  int write_count = 0, read_count = 0;
  wire full, empty;
  wire [7:0] data = 8'(37 * write_count);
  wire [READ_WIDTH-1:0] q;

  function automatic logic [READ_WIDTH-1:0] get_word(int index);
    int first = index * READ_WIDTH / 8;
    return READ_WIDTH'({8'(37 * (first + 1)), 8'(37 * first)} >> index * READ_WIDTH % 8);
  endfunction

  always @(posedge write_clock) if (write && !full) write_count <= write_count + 1;
  always @(posedge read_clock) begin
    if (SHOWS_AHEAD ? read && !empty : was_read) `CHECK(get_word(read_count - !SHOWS_AHEAD), q)
    if (read && !empty) read_count <= read_count + 1;
    was_read <= read && !empty;
    read <= is_reading && $urandom % 4 < ($time / 2000 % 2 ? 1 : 4);
  end

  initial begin
    #600 @(negedge write_clock) write = 1;
    if (LATENCY >= 0) for (int i = 0; i <= LATENCY; i++) @(negedge write_clock) `CHECK(i < LATENCY, empty)
    repeat (80) @(negedge write_clock);
    `CHECK(CAPACITY, write_count)
    is_reading = 1;
    repeat (1000) @(negedge write_clock) write = $urandom % 2;
    write = 0;
    #8000 `CHECK({1'b1, write_count * 8 / READ_WIDTH}, {empty && write_count > 100, read_count})
    $display("fifo_checker finished");
  end
endmodule
