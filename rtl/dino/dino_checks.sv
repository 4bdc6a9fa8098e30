// Dino's SVA assertions, bound into the modules that they check.
// verilator lint_off DECLFILENAME
// verilator lint_off SYNCASYNCNET

module dino_sensor_checks (
    input logic clk_i, rst_ni, byte_valid_o, packet_valid_o,
    input dino_sensor_pkg::packet_t packet_o,
    input dino_sensor_pkg::motion_t motion_o
);
  default disable iff (!rst_ni);
  packet_changes_only_when_valid : assert property (@(posedge clk_i) ##1 packet_valid_o || $stable(packet_o));
  never_jumps_while_ducking : assert property (@(posedge clk_i) !(motion_o.jump && motion_o.duck));
  byte_strobe_lasts_one_cycle : assert property (@(posedge clk_i) byte_valid_o |=> !byte_valid_o);
endmodule

module dino_game_checks (
    input logic clk_i, rst_ni, push_obstacle, push_cloud,
    input logic [2:0] obstacles, clouds
);
  default disable iff (!rst_ni);
  obstacle_ring_never_overflows : assert property (@(posedge clk_i) push_obstacle |-> obstacles < 3'd7);
  cloud_ring_never_overflows : assert property (@(posedge clk_i) push_cloud |-> clouds < 3'd6);
endmodule

module dino_painter_checks (
    input logic clk_i, rst_ni, idle, write_o,
    input dino_pkg::pixel_address_t address_o
);
  localparam int FrameClocks = 555_571, HandshakeClocks = 8;

  int clocks_q;
  always_ff @(posedge clk_i) clocks_q <= idle || !rst_ni ? 0 : clocks_q + 1;

  default disable iff (!rst_ni);
  painter_finishes_within_a_frame : assert property (@(posedge clk_i) clocks_q < FrameClocks - HandshakeClocks);
  painter_stays_in_the_buffer : assert property (@(posedge clk_i) write_o |-> address_o < 19'(dino_pkg::BufferPixels));
endmodule

module dino_top_checks (
    input logic clk_i, rst_ni, step, free, painted, write
);
  default disable iff (!rst_ni);
  game_steps_only_when_the_painter_has_finished : assert property (@(posedge clk_i) step |-> painted);
  painter_writes_only_a_free_buffer : assert property (@(posedge clk_i) write |-> free);
endmodule

bind dino_sensor dino_sensor_checks u_checks (.*);
bind dino_game dino_game_checks u_checks (.*, .obstacles(u_obstacles.count_q), .clouds(u_clouds.count_q));
bind dino_painter dino_painter_checks u_checks (.*, .idle(state_q == Idle));
bind dino dino_top_checks u_checks (.*, .clk_i(game_clk_i), .rst_ni(game_rst_n), .step(u_game.step_i));
