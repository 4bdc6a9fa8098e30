// One side of a two-clock FIFO: its own position, and a delayed view of the other side's.
module fifo_pointer #(
    parameter int Width = 4
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             step_i,
    output logic [Width-2:0] address_o,
    output logic [Width-1:0] gray_o,        // Changes one bit at a time, so it may cross.
    input  logic [Width-1:0] other_gray_i,  // From the other clock.
    output logic [Width-1:0] other_gray_o
);
  logic [Width-1:0] count_d, count_q, first_q;

  assign count_d = count_q + Width'(step_i);
  assign address_o = count_q[Width-2:0];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      count_q <= '0;
      gray_o <= '0;
      first_q <= '0;
      other_gray_o <= '0;
    end else begin
      count_q <= count_d;
      gray_o <= count_d ^ (count_d >> 1);
      first_q <= other_gray_i;
      other_gray_o <= first_q;
    end
  end
endmodule
