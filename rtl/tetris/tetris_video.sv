// Draws the field in 16-pixel tiles, in a well at the middle of a 640x480 screen.
module tetris_video
  import tetris_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    input  picture_t   picture_i,   // Latched at the start of vertical blanking,
    input  logic       clearing_i,  // unless rows are being cleared.
    output logic       frame_o,     // A one-cycle pulse at the start of vertical blanking.
    output logic [3:0] red_o,
    output logic [3:0] green_o,
    output logic [3:0] blue_o,
    output logic       hsync_no,
    output logic       vsync_no,
    output logic       blank_no
);
  localparam logic [5:0] LeftTile = 6'd15;  // The screen position of column 0, in tiles.
  localparam logic [5:0] TopTile = 6'd1;  // The screen position of (hidden) row 0, in tiles.

  logic [9:0] x, y;
  logic draw, unused_line_end;
  picture_t picture_q;

  video_timing #(.Mode(video_pkg::Mode640x480)) u_timing (
      .clk_i,
      .rst_ni,
      .x_o       (x),
      .y_o       (y),
      .line_end_o(unused_line_end),
      .vblank_o  (frame_o),
      .draw_o    (draw),
      .active_o  (blank_no),
      .hsync_o   (hsync_no),
      .vsync_o   (vsync_no)
  );

  always_ff @(posedge clk_i) begin
    if (frame_o && !clearing_i) picture_q <= picture_i;
  end

  // A tile is lit from the top left.
  function automatic logic [11:0] apply_bevel(logic [11:0] face);
    if (x[3:0] == '1 || y[3:0] == '1) apply_bevel = face >> 1 & 12'h777;
    else if (x[3:0] == '0 || y[3:0] == '0) apply_bevel = face | 12'hAAA;
    else apply_bevel = face;
  endfunction

  // One colour for every four rows.
  function automatic logic [11:0] get_band_colour(logic [2:0] band);
    case (band)
      3'd1: get_band_colour = 12'hF34;
      3'd2: get_band_colour = 12'hF91;
      3'd3: get_band_colour = 12'hED2;
      3'd4: get_band_colour = 12'h4C5;
      default: get_band_colour = 12'h39F;
    endcase
  endfunction

  logic [5:0] row, column;
  logic [11:0] colour;

  assign row = y[9:4] - TopTile;
  assign column = x[9:4] - LeftTile;

  always_comb begin
    if (row < 6'(HiddenRows) || row > 6'(Rows) || 6'(column + 1'b1) > 6'(Columns + 1)) colour = 12'h124;
    else if (row == 6'(Rows) || column >= 6'(Columns)) colour = apply_bevel(12'h667);
    else if (picture_q[row[4:0]][column[3:0]]) colour = apply_bevel(get_band_colour(row[4:2]));
    else colour = 12'h001;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {red_o, green_o, blue_o} <= '0;
    else {red_o, green_o, blue_o} <= draw ? colour : '0;
  end
endmodule
