// Dino's top level, from the buttons and the sensor's UART line to the video pins. The parameters let a testbench
// shorten a game.
module dino
  import dino_pkg::*;
#(
    parameter int StartSpeed = 6144,  // In 1/1024 pixel a frame.
    parameter int WarmUpFrames = 180,  // Frames before the first obstacle.
    parameter int NightPoints = 700,
    parameter int RestartFrames = 60
) (
    input  logic        uart_clk_i,   // 460.8 kHz.
    input  logic        game_clk_i,   // 100/3 MHz.
    input  logic        video_clk_i,  // 83.46 MHz.
    input  logic        rst_ni,       // This and the other inputs are asynchronous.
    input  logic        sensor_rx_i,
    input  logic        jump_ni,
    input  logic        duck_ni,
    input  logic        use_sensor_i,
    input  logic [10:0] seed_i,
    output logic [ 7:0] red_o,
    output logic [ 7:0] green_o,
    output logic [ 7:0] blue_o,
    output logic        active_o,
    output logic        hsync_o,
    output logic        vsync_o
);
  logic uart_rst_n, game_rst_n, video_rst_n;
  dino_sensor_pkg::motion_t motion;
  controls_t controls;
  slot_index_t slot_index;
  slot_t slot;
  night_rate_t night_rate, shown_night_rate;
  logic free, painted, write, back, front, showing, vblank;
  pixel_address_t write_address, read_address;
  shade_t written_shade, read_shade;
  logic [7:0] grey;

  logic unused_byte_valid, unused_packet_valid, unused_stepped;
  logic [7:0] unused_byte;
  dino_sensor_pkg::packet_t unused_packet;

  dino_resets u_resets (
      .rst_ni, .uart_clk_i, .game_clk_i, .video_clk_i, .uart_rst_no(uart_rst_n), .game_rst_no(game_rst_n),
      .video_rst_no(video_rst_n)
  );

  dino_sensor u_sensor (
      .clk_i(uart_clk_i), .rst_ni(uart_rst_n), .rx_i(sensor_rx_i), .byte_valid_o(unused_byte_valid),
      .byte_o(unused_byte), .packet_valid_o(unused_packet_valid), .packet_o(unused_packet), .motion_o(motion)
  );

  dino_controls u_controls (
      .uart_clk_i, .uart_rst_ni(uart_rst_n), .motion_i(motion), .clk_i(game_clk_i), .rst_ni(game_rst_n), .jump_ni,
      .duck_ni, .use_sensor_i, .seed_i, .controls_o(controls)
  );

  // A game step completes long before the painter has cleared the next buffer and reads its first slot.
  dino_game #(
      .StartSpeed(StartSpeed), .WarmUpFrames(WarmUpFrames), .NightPoints(NightPoints), .RestartFrames(RestartFrames)
  ) u_game (
      .clk_i(game_clk_i), .rst_ni(game_rst_n), .step_i(painted), .controls_i(controls), .done_o(unused_stepped),
      .slot_index_i(slot_index), .slot_o(slot), .night_rate_o(night_rate)
  );

  dino_painter u_painter (
      .clk_i(game_clk_i), .rst_ni(game_rst_n), .start_i(free), .done_o(painted), .slot_index_o(slot_index),
      .slot_i(slot), .write_o(write), .address_o(write_address), .shade_o(written_shade)
  );

  dino_frame_link u_link (
      .game_clk_i, .game_rst_ni(game_rst_n), .free_o(free), .back_o(back), .painted_i(painted),
      .night_rate_i(night_rate), .video_clk_i, .video_rst_ni(video_rst_n), .vblank_i(vblank), .showing_o(showing),
      .front_o(front), .night_rate_o(shown_night_rate)
  );

  dino_frame_buffers u_buffers (
      .write_clk_i(game_clk_i), .back_i(back), .write_i(write), .write_address_i(write_address),
      .shade_i(written_shade), .read_clk_i(video_clk_i), .front_i(front), .read_address_i(read_address),
      .shade_o(read_shade)
  );

  dino_video u_video (
      .clk_i(video_clk_i), .rst_ni(video_rst_n), .vblank_o(vblank), .showing_i(showing),
      .night_rate_i(shown_night_rate), .address_o(read_address), .shade_i(read_shade), .grey_o(grey),
      .active_o, .hsync_o, .vsync_o
  );

  assign {red_o, green_o, blue_o} = {3{grey}};
endmodule
