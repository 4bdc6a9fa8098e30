// Scans the front buffer out to rows 250 to 549 of a 1280x800 screen.
module dino_video
  import dino_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_ni,
    output logic           vblank_o,
    input  logic           showing_i,
    input  night_rate_t    night_rate_i,
    output pixel_address_t address_o,
    input  shade_t         shade_i,  // Two cycles after address_o.
    output logic [7:0]     grey_o,
    output logic           active_o,
    output logic           hsync_o,
    output logic           vsync_o
);
  localparam int RamLatency = 2;
  localparam logic [9:0] FirstRow = 250, LastRow = 549;

  logic [10:0] x;
  logic [9:0] y;
  logic [RamLatency:1] in_field_q;
  logic in_field, draw, unused_line_end;
  shade_t shade_q;
  logic [7:0] grey;

  // The three stages after the RAM are shade_q, the palette and grey_o.
  video_timing #(.Mode(video_pkg::Mode1280x800), .Latency(RamLatency + 3)) u_timing (
      .clk_i, .rst_ni, .x_o(x), .y_o(y), .line_end_o(unused_line_end), .vblank_o, .draw_o(draw), .active_o,
      .hsync_o, .vsync_o
  );

  assign in_field = x < 11'(BufferWidth) && y >= FirstRow && y <= LastRow;

  always_ff @(posedge clk_i) begin
    address_o <= vblank_o ? '0 : address_o + 19'(in_field);
    in_field_q <= {in_field_q[1], in_field};
    shade_q <= in_field_q[RamLatency] && showing_i ? shade_i : '0;
    grey_o <= draw ? grey : '0;
  end

  dino_palette u_palette (.clk_i, .shade_i(shade_q), .night_rate_i, .grey_o(grey));
endmodule
