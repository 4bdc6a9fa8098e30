// One reset for each clock, from power-up and from the reset button.
module dino_resets (
    input  logic rst_ni,  // Asynchronous.
    input  logic uart_clk_i,
    input  logic game_clk_i,
    input  logic video_clk_i,
    output logic uart_rst_no,
    output logic game_rst_no,
    output logic video_rst_no
);
  reset_synchronizer u_uart (.clk_i(uart_clk_i), .rst_ni, .rst_no(uart_rst_no));
  reset_synchronizer u_game (.clk_i(game_clk_i), .rst_ni, .rst_no(game_rst_no));
  reset_synchronizer u_video (.clk_i(video_clk_i), .rst_ni, .rst_no(video_rst_no));
endmodule
