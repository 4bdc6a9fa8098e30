// Plays the sound code posted on the game clock through an I2S DAC.
module pong_sound (
    input  logic        game_clk_i,
    input  logic        game_rst_ni,
    input  logic        post_i,      // Dropped if the mailbox is full: the game has no backpressure.
    input  logic [ 2:0] code_i,

    input  logic        audio_clk_i,
    input  logic        audio_rst_ni,
    output logic [12:0] rom_addr_o,
    input  logic [ 7:0] rom_data_i,  // A cycle after its address.
    output logic        i2s_bclk_o,
    output logic        i2s_lrclk_o,
    output logic        i2s_data_o
);
  logic unused_src_ready, waiting, idle, frame;
  logic [2:0] code;
  logic [15:0] sample;

  cdc_handshake #(.Width(3)) u_mailbox (
      .src_clk_i  (game_clk_i),
      .src_rst_ni (game_rst_ni),
      .src_valid_i(post_i),
      .src_ready_o(unused_src_ready),
      .src_data_i (code_i),
      .dst_clk_i  (audio_clk_i),
      .dst_rst_ni (audio_rst_ni),
      .dst_valid_o(waiting),
      .dst_ready_i(idle),
      .dst_data_o (code)
  );

  mkPlayer u_player (
      .CLK       (audio_clk_i),
      .RST_N     (audio_rst_ni),
      .RDY_play  (idle),
      .EN_play   (waiting && idle),
      .play_code (code),
      .romAddress(rom_addr_o),
      .romByte   (rom_data_i),
      .frame,
      .sample
  );

  pong_i2s u_i2s (
      .clk_i   (audio_clk_i),
      .rst_ni  (audio_rst_ni),
      .sample_i(sample),
      .frame_o (frame),
      .bclk_o  (i2s_bclk_o),
      .lrclk_o (i2s_lrclk_o),
      .data_o  (i2s_data_o)
  );
endmodule
