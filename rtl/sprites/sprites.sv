// The sprite engine with its demonstration game. The game samples the buttons once a frame, so they need no debounce.
module sprites (
    input logic clk_i,   // 40 MHz.
    input logic rst_ni,  // Asynchronous, as the buttons are.
    input logic left_i,
    input logic right_i,
    input logic fire_i,

    output logic       painted_o,  // One cycle in each game frame, at which the game takes its step.
    output logic [3:0] red_o,
    output logic [3:0] green_o,
    output logic [3:0] blue_o,
    output logic       active_o,
    output logic       hsync_o,
    output logic       vsync_o
);
  logic rst_n, psel, penable, pwrite, pready, unused_pslverr, unused_latched;
  logic [9:0] paddr;
  logic [31:0] pwdata, prdata;
  wizard_pkg::pad_t pad;

  reset_synchronizer u_reset (.clk_i, .rst_ni, .rst_no(rst_n));
  synchronizer #(.Width(3)) u_pad (.clk_i, .rst_ni(rst_n), .d_i({fire_i, right_i, left_i}), .q_o(pad));

  wizard_game u_game (
      .clk_i, .rst_ni(rst_n), .step_i(painted_o), .pad_i(pad), .psel_o(psel), .penable_o(penable),
      .pwrite_o(pwrite), .paddr_o(paddr), .pwdata_o(pwdata), .prdata_i(prdata), .pready_i(pready)
  );

  sprite_engine u_engine (
      .*, .rst_ni(rst_n), .psel_i(psel), .penable_i(penable), .pwrite_i(pwrite), .paddr_i(paddr),
      .pwdata_i(pwdata), .prdata_o(prdata), .pready_o(pready), .pslverr_o(unused_pslverr),
      .latched_o(unused_latched)
  );
endmodule
