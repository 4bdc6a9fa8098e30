// A glitch-free clock multiplexer. The old input is released at its next edge to IDLE_LEVEL, and then the new
// one is taken at its next edge to IDLE_LEVEL. An input with `immediate` set does not wait for its edge.
module playtest_clock_mux #(
    parameter bit IDLE_LEVEL = 0,
    parameter bit [1:0] PRESELECT = 0
) (
    input wire [1:0] clocks,
    input wire [1:0] select,
    input wire [1:0] enable,
    input wire [1:0] immediate,
    output wire clock
);
`ifdef VERILATOR
  wire [1:0] selected, active;
  for (genvar i = 0; i < 2; i++) begin : g_input
    wire is_requested = select[i] && !selected[1-i];
    wire is_active_level = clocks[i] ^ IDLE_LEVEL;
    logic is_selected = PRESELECT[i], is_enabled = 1'b0;
    always @(negedge is_active_level) is_selected <= is_requested;
    always_latch if (!is_active_level) is_enabled = enable[i];
    assign selected[i] = immediate[i] ? select[i] && !select[1-i] : is_selected;
    assign active[i] = selected[i] && is_enabled && is_active_level;
  end
  assign clock = |active ^ IDLE_LEVEL;
`endif
endmodule
