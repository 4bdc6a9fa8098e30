// Tetris on one 25 MHz clock: five keys in, 640x480 video out through a DAC.
module tetris
  import tetris_pkg::*;
#(
    parameter int DebounceCycles = 250_000,    // 10 ms
    parameter int GravityCycles  = 12_500_000  // Half a second.
) (
    input  logic       clk_i,
    input  logic       rst_ni,        // Asynchronous, as the keys are.
    input  logic       start_i,       // A key is high while pressed.
    input  logic       rotate_i,
    input  logic       left_i,
    input  logic       right_i,
    input  logic       down_i,
    output logic [3:0] red_o,
    output logic [3:0] green_o,
    output logic [3:0] blue_o,
    output logic       hsync_no,
    output logic       vsync_no,
    output logic       dac_blank_no,
    output logic       dac_sync_no,   // Low: no sync on green.
    output logic       dac_clk_o      // Rises in the middle of each pixel.
);
  logic rst_n, frame, clearing;
  keys_t pending, taken;
  picture_t picture;
  state_e unused_state;
  field_t unused_field;
  piece_t unused_piece;

  reset_synchronizer u_reset (.clk_i, .rst_ni, .rst_no(rst_n));

  tetris_keys #(.DebounceCycles(DebounceCycles)) u_keys (
      .clk_i,
      .rst_ni    (rst_n),
      .contacts_i('{start: start_i, down: down_i, right: right_i, left: left_i, rotate: rotate_i}),
      .taken_i   (taken),
      .pending_o (pending)
  );

  tetris_game #(.GravityCycles(GravityCycles)) u_game (
      .clk_i,
      .rst_ni    (rst_n),
      .frame_i   (frame),
      .pending_i (pending),
      .taken_o   (taken),
      .picture_o (picture),
      .clearing_o(clearing),
      .state_o   (unused_state),
      .field_o   (unused_field),
      .piece_o   (unused_piece)
  );

  tetris_video u_video (
      .clk_i,
      .rst_ni    (rst_n),
      .picture_i (picture),
      .clearing_i(clearing),
      .frame_o   (frame),
      .red_o,
      .green_o,
      .blue_o,
      .hsync_no,
      .vsync_no,
      .blank_no  (dac_blank_no)
  );

  assign dac_sync_no = 1'b0;
  assign dac_clk_o = !clk_i;
endmodule
