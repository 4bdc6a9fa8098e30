// A Fibonacci LFSR that advances only on draw_i. It shifts left, and the new bit 0 is the parity of the taps.
module lfsr #(
    parameter int Width = 11,
    parameter logic [Width-1:0] Taps = 11'h500,  // Bit n - 1 for each term x^n: x^11 + x^9 + 1.
    parameter int Shifts = Width  // Shifts per draw_i pulse.
) (
    input  logic             clk_i,
    input  logic             rst_ni,  // Resets the state to 1.
    input  logic             load_i,  // Has priority over draw_i.
    input  logic [Width-1:0] seed_i,  // Zero, the lock-up state, loads as 1.
    input  logic             draw_i,
    output logic [Width-1:0] value_o  // The state, updated in the cycle after draw_i.
);
  function automatic logic [Width-1:0] get_next_state(logic [Width-1:0] state);
    get_next_state = state;
    for (int i = 0; i < Shifts; i++) get_next_state = {get_next_state[Width-2:0], ^(get_next_state & Taps)};
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) value_o <= Width'(1);
    else if (load_i) value_o <= seed_i | Width'(seed_i == '0);
    else if (draw_i) value_o <= get_next_state(value_o);
  end
endmodule
