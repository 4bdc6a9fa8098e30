// Verilog-2001 with a sensitivity list. A selector of 0 writes outside the vector.
module semantics_legacy (
    input  wire [1:0] selector_i,
    output reg  [3:1] decoded_o
);
  always @(selector_i) begin
    decoded_o = 0;
    decoded_o[selector_i] = 1'b1;
  end
endmodule
