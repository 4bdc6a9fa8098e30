// A PE's memory. It has one port and does not read while it writes, so it fills a RAM block with no logic around it.
module transform_ram
  import transform_pkg::*;
#(
    parameter int Depth = 256
) (
    input  logic                     clk_i,
    input  logic                     write_i,
    input  logic [$clog2(Depth)-1:0] address_i,
    input  word_t                    word_i,
    output word_t                    word_o
);
  word_t words[Depth];

  always_ff @(posedge clk_i) begin
    if (write_i) words[address_i] <= word_i;
    else word_o <= words[address_i];
  end
endmodule
