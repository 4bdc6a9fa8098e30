// Transfers each painted buffer, with its night_rate, from the game clock domain to the video clock domain. The video
// side accepts it at the start of vertical blanking, which frees the other buffer for the painter.
module dino_frame_link
  import dino_pkg::*;
(
    input  logic        game_clk_i,
    input  logic        game_rst_ni,
    output logic        free_o,     // The back buffer may be painted.
    output logic        back_o,
    input  logic        painted_i,  // One cycle, while free_o.
    input  night_rate_t night_rate_i,

    input  logic        video_clk_i,
    input  logic        video_rst_ni,
    input  logic        vblank_i,
    output logic        showing_o,  // Low until the first buffer has been painted.
    output logic        front_o,
    output night_rate_t night_rate_o
);
  logic frame_valid;
  night_rate_t frame_night_rate;

  always_ff @(posedge game_clk_i or negedge game_rst_ni) begin
    if (!game_rst_ni) back_o <= 1'b1;
    else back_o <= back_o ^ painted_i;
  end

  cdc_handshake #(.Width($bits(night_rate_t))) u_handshake (
      .src_clk_i(game_clk_i), .src_rst_ni(game_rst_ni), .src_valid_i(painted_i), .src_ready_o(free_o),
      .src_data_i(night_rate_i), .dst_clk_i(video_clk_i), .dst_rst_ni(video_rst_ni), .dst_valid_o(frame_valid),
      .dst_ready_i(vblank_i), .dst_data_o(frame_night_rate)
  );

  always_ff @(posedge video_clk_i or negedge video_rst_ni) begin
    if (!video_rst_ni) {showing_o, front_o, night_rate_o} <= '0;
    else if (frame_valid && vblank_i) {showing_o, front_o, night_rate_o} <= {1'b1, !front_o, frame_night_rate};
  end
endmodule
