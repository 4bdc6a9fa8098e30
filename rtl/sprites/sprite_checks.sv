// The sprite engine's assertions, bound into the blocks that they check.
// verilator lint_off DECLFILENAME
// verilator lint_off SYNCASYNCNET

module sprite_compositor_checks (
    input logic clk_i, rst_ni, start_i, latched_o, painted_o, pixel_valid_o, pready_o, idle
);
  default disable iff (!rst_ni);
  frame_starts_only_when_idle : assert property (@(posedge clk_i) start_i |-> idle);
  no_transfer_ends_with_a_latch : assert property (@(posedge clk_i) latched_o |-> !pready_o);
  canvas_ends_with_a_pixel : assert property (@(posedge clk_i) painted_o |-> pixel_valid_o);
endmodule

module sprite_display_checks (
    input logic clk_i, rst_ni, pixel_valid_i,
    input logic [1:0] shown_q, newest_q, written_q
);
  default disable iff (!rst_ni);
  finished_canvas_is_never_written :
  assert property (@(posedge clk_i) pixel_valid_i |-> written_q != shown_q && written_q != newest_q);
endmodule

// The game uses no address past its images, so a ROM that is too deep has no effect at the pins.
module sprites_checks (
    input logic clk_i,
    input int   rom_depth
);
  rom_has_the_default_depth : assert property (@(posedge clk_i) rom_depth == 32768);
endmodule

bind sprites sprites_checks u_checks (.clk_i, .rom_depth(u_engine.RomDepth));
bind sprite_compositor sprite_compositor_checks u_checks (.*, .idle(u_registers.serving && u_painter.idle));
bind sprite_display sprite_display_checks u_checks (.*);
