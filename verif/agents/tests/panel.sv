// Video and button pins without logic. A test drives the DUT's side.
module panel (
    input logic clk_i,
    input logic hsync_i,
    input logic vsync_i,
    input logic active_i,
    input logic [3:0] red_i,
    input logic [3:0] green_i,
    input logic [3:0] blue_i,
    input logic [2:0] narrow_i,
    input logic button_i,
    input logic [1:0] buttons_i
);
endmodule
