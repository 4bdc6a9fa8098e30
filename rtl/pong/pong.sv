// Pong's top level. The input is a knob on a Xilinx XADC; the outputs are 800x600 video, I2S audio and the game state.
module pong
  import pong_pkg::*;
#(
    parameter int KnobStart = 30,  // The angle, in degrees, at which the paddle leaves the top.
    parameter int KnobSpan = 240,  // The rotation, in degrees, that moves the paddle to the bottom.
    parameter int WinningScore = 11,
    parameter int TicksPerFrame = 1
) (
    input  logic        rst_ni,  // Asynchronous.

    input  logic        game_clk_i,
    input  logic [10:0] seed_i,  // Sampled 6.6 ms after reset: a constant, or a free-running count.
    input  logic        xadc_eoc_i,
    output logic        xadc_den_o,
    output logic        xadc_dwe_o,
    output logic [ 6:0] xadc_daddr_o,
    input  logic        xadc_drdy_i,
    input  logic [15:0] xadc_do_i,
    output view_t       view_o,  // Stable from step_o until the next step starts.
    output logic        step_o,  // One cycle, as a step ends.
    output sides_t      hit_o,   // hit_o and miss_o are valid with step_o.
    output sides_t      miss_o,

    input  logic        video_clk_i,
    output logic [ 3:0] red_o,
    output logic [ 3:0] green_o,
    output logic [ 3:0] blue_o,
    output logic        hsync_o,
    output logic        vsync_o,

    input  logic        audio_clk_i,  // Also the DAC's master clock.
    output logic        i2s_bclk_o,
    output logic        i2s_lrclk_o,
    output logic        i2s_data_o
);
  logic game_rst_n, audio_rst_n, video_rst_n, ready, tick;
  access_t ram_access;
  logic [3:0] ram_pixel;
  logic [2:0] sound;
  logic [12:0] rom_addr;
  logic [7:0] rom_data;

  reset_synchronizer u_game_reset (.clk_i(game_clk_i), .rst_ni, .rst_no(game_rst_n));
  reset_synchronizer u_audio_reset (.clk_i(audio_clk_i), .rst_ni, .rst_no(audio_rst_n));
  // Painting the court takes longer than one vertical blanking, so the scan waits there until it is done.
  reset_synchronizer u_video_reset (.clk_i(video_clk_i), .rst_ni(ready), .rst_no(video_rst_n));

  pong_game #(.KnobStart(KnobStart), .KnobSpan(KnobSpan), .WinningScore(WinningScore)) u_game (
      .clk_i      (game_clk_i),
      .rst_ni     (game_rst_n),
      .tick_i     (tick),
      .ready_o    (ready),
      .ram_o      (ram_access),
      .ram_pixel_i(ram_pixel),
      .sound_o    (sound),
      .*
  );

  pong_video #(.TicksPerFrame(TicksPerFrame)) u_video (
      .game_rst_ni (game_rst_n),
      .video_rst_ni(video_rst_n),
      .ram_i       (ram_access),
      .ram_pixel_o (ram_pixel),
      .tick_o      (tick),
      .*
  );

  pong_sound u_sound (
      .game_rst_ni (game_rst_n),
      .audio_rst_ni(audio_rst_n),
      .post_i      (sound != '0),
      .code_i      (sound),
      .rom_addr_o  (rom_addr),
      .rom_data_i  (rom_data),
      .*
  );

  rom #(.Width(8), .Depth(8192), .Image("sounds.hex")) u_rom (
      .clk_i (audio_clk_i),
      .addr_i(rom_addr),
      .data_o(rom_data)
  );
endmodule
