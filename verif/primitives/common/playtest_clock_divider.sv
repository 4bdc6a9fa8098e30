// Divides a clock. The output rises at the first enabled edge after `clear`. An odd divisor gives a high time
// that is one input period shorter than the low time.
module playtest_clock_divider #(
    parameter int DIVISOR = 1
) (
    input wire clock,
    input wire enable,
    input wire clear,
    output wire divided
);
`ifdef VERILATOR
  if (DIVISOR == 1) begin : g_gate
    playtest_clock_gate u_gate (.clock, .enable(enable && !clear), .gated(divided));
  end else begin : g_counter
    int count = 0;
    logic level = 1'b0;
    assign divided = level;
    // A blocking assignment, so that the divided clock samples data from before the input clock's edge.
    always @(posedge clock or posedge clear)
      if (clear) level = 1'b0;
      else if (enable) level = count < DIVISOR / 2;
    always @(posedge clock or posedge clear)
      if (clear) count <= 0;
      else if (enable) count <= (count + 1) % DIVISOR;
  end
`endif
endmodule
