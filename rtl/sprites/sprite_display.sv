// The triple-buffered canvas and its video scan. Neither side stalls the other: one buffer is displayed, one is
// written, and one may hold a finished frame until vertical blanking. The buffers are interleaved in one RAM.
module sprite_display #(
    parameter int Width = 200,
    parameter int Height = 150,
    parameter int ChannelWidth = 4,
    parameter video_pkg::mode_t Mode = video_pkg::Mode800x600
) (
    input logic clk_i,
    input logic rst_ni,

    input logic                      pixel_valid_i,
    input logic [3*ChannelWidth-1:0] pixel_i,
    input logic                      painted_i,  // With the last pixel.

    output logic [ChannelWidth-1:0] red_o,
    output logic [ChannelWidth-1:0] green_o,
    output logic [ChannelWidth-1:0] blue_o,
    output logic                    active_o,
    output logic                    hsync_o,
    output logic                    vsync_o
);
  localparam int unsigned Scale = Mode.h.active / Width;
  localparam int Words = 3 * Width * Height, AddrWidth = $clog2(Words);
  localparam logic [1:0] None = 2'd3;

  if (Scale * Width != Mode.h.active || Scale * Height != Mode.v.active) begin : g_bad_scale
    $error("sprite_display: the video mode must be one whole multiple of both Width and Height");
  end

  logic [1:0] shown_q, newest_q, written_q, shown_d, written_d;
  logic [AddrWidth-1:0] write_q, read_q;
  logic [3*ChannelWidth-1:0] colour, unused_colour;
  logic [$clog2(Mode.h.active + Mode.h.front + Mode.h.sync + Mode.h.back)-1:0] x;
  logic [$clog2(Mode.v.active + Mode.v.front + Mode.v.sync + Mode.v.back)-1:0] y;
  logic vblank, draw, unused_line_end;

  function automatic logic [1:0] get_next_buffer(logic [1:0] index);
    return {index[0], index == '0};
  endfunction

  assign shown_d = vblank ? newest_q : shown_q;
  assign written_d = get_next_buffer(written_q) == shown_d ? get_next_buffer(shown_d) : get_next_buffer(written_q);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      shown_q <= None;
      newest_q <= None;
      written_q <= '0;
      write_q <= '0;
      {red_o, green_o, blue_o} <= '0;
    end else begin
      shown_q <= shown_d;
      if (painted_i) begin
        newest_q <= written_q;
        written_q <= written_d;
        write_q <= AddrWidth'(written_d);
      end else if (pixel_valid_i) begin
        write_q <= write_q + AddrWidth'(3);
      end
      {red_o, green_o, blue_o} <= draw && shown_q != None ? colour : '0;
    end
  end

  always_ff @(posedge clk_i) read_q <= AddrWidth'(32'(y) / Scale * (3 * Width) + 32'(x) / Scale * 3 + 32'(shown_q));

  video_timing #(.Mode(Mode), .Latency(3)) u_timing (
      .*, .x_o(x), .y_o(y), .line_end_o(unused_line_end), .vblank_o(vblank), .draw_o(draw)
  );

  ram #(.Width(3 * ChannelWidth), .Depth(Words)) u_canvas (
      .a_clk_i(clk_i), .a_write_i(pixel_valid_i), .a_addr_i(write_q), .a_data_i(pixel_i), .a_data_o(unused_colour),
      .b_clk_i(clk_i), .b_addr_i(read_q), .b_data_o(colour)
  );
endmodule
