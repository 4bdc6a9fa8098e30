// The video RAM, shown doubled in the middle of an 800x600 screen, and the game's tick.
module pong_video
  import pong_pkg::*;
#(
    parameter int TicksPerFrame = 1  // One for each of the first lines of vertical blanking.
) (
    input  logic       game_clk_i,
    input  logic       game_rst_ni,
    input  access_t    ram_i,
    output logic [3:0] ram_pixel_o,  // Read data, one cycle after ram_i.
    output logic       tick_o,

    input  logic       video_clk_i,
    input  logic       video_rst_ni,
    output logic [3:0] red_o,
    output logic [3:0] green_o,
    output logic [3:0] blue_o,
    output logic       hsync_o,
    output logic       vsync_o
);
  // With more than 20 ticks, the longest step would not end within blanking.
  if (TicksPerFrame < 1 || TicksPerFrame > 20) begin : g_invalid_ticks_per_frame
    $error("pong: TicksPerFrame must be from 1 to 20");
  end

  localparam logic [11:0] Palette[16] = '{
      12'h112, 12'hBA8, 12'hC75, 12'h6AA, 12'h676, 12'h9A7, 12'h869, 12'hFEC,
      12'h233, 12'h457, 12'h584, 12'h843, 12'hDB5, 12'hC9A, 12'h8BD, 12'h999
  };

  logic [10:0] x, column;
  logic [9:0] y, row;
  logic [3:0] pixel;
  logic draw, in_window_q, toggle_q, toggle_seen, toggle_seen_q;
  logic unused_line_end, unused_vblank, unused_active, unused_lsbs;

  video_timing #(.Mode(video_pkg::Mode800x600), .Latency(2)) u_timing (
      .clk_i     (video_clk_i),
      .rst_ni    (video_rst_ni),
      .x_o       (x),
      .y_o       (y),
      .line_end_o(unused_line_end),
      .vblank_o  (unused_vblank),
      .draw_o    (draw),
      .active_o  (unused_active),
      .hsync_o,
      .vsync_o
  );

  assign column = x - 11'd144;
  assign row = y - 10'd44;
  assign unused_lsbs = column[0] ^ row[0];

  ram #(.Width(4), .Depth(256 * 256)) u_ram (
      .a_clk_i  (game_clk_i),
      .a_write_i(ram_i.write),
      .a_addr_i ({ram_i.y, ram_i.x}),
      .a_data_i (ram_i.pixel),
      .a_data_o (ram_pixel_o),
      .b_clk_i  (video_clk_i),
      .b_addr_i ({row[8:1], column[8:1]}),
      .b_data_o (pixel)
  );

  always_ff @(posedge video_clk_i) in_window_q <= column[10:9] == '0 && !row[9];

  always_ff @(posedge video_clk_i or negedge video_rst_ni) begin
    if (!video_rst_ni) begin
      {red_o, green_o, blue_o} <= '0;
      toggle_q <= 1'b0;
    end else begin
      {red_o, green_o, blue_o} <= draw && in_window_q ? Palette[pixel] : '0;
      toggle_q <= toggle_q ^ (x == '0 && y - 10'd600 < 10'(TicksPerFrame));
    end
  end

  synchronizer u_tick (.clk_i(game_clk_i), .rst_ni(game_rst_ni), .d_i(toggle_q), .q_o(toggle_seen));
  always_ff @(posedge game_clk_i) toggle_seen_q <= toggle_seen;
  assign tick_o = toggle_seen != toggle_seen_q;
endmodule
