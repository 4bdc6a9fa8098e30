// The colliding pairs: for each object, the higher-numbered ones that it touches. One bank collects a frame's pairs
// while the other holds those of the last frame.
module sprite_collisions #(
    parameter int Objects = 16,
    localparam int IndexWidth = $clog2(Objects)
) (
    input logic clk_i,
    input logic rst_ni,

    input logic [IndexWidth-1:0] object_i,
    input logic                  clear_i,
    input logic                  touch_i,
    input logic [   Objects-1:1] others_i,
    input logic                  publish_i,

    input  logic [IndexWidth-1:0] addressed_i,
    output logic [   Objects-1:0] collisions_o
);
  logic [Objects-1:1] rows[2*Objects];
  logic bank_q, published_q;

  assign collisions_o = published_q ? {rows[{addressed_i, !bank_q}], 1'b0} : '0;

  always_ff @(posedge clk_i) begin
    if (clear_i || touch_i) rows[{object_i, bank_q}] <= clear_i ? '0 : rows[{object_i, bank_q}] | others_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {published_q, bank_q} <= '0;
    else if (publish_i) {published_q, bank_q} <= {1'b1, !bank_q};
  end
endmodule
