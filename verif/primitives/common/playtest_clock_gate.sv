// A glitch-free clock gate. `enable` takes effect only while `clock` is at IDLE_LEVEL.
module playtest_clock_gate #(
    parameter bit IDLE_LEVEL = 0
) (
    input wire clock,
    input wire enable,
    output wire gated
);
`ifdef VERILATOR
  logic is_open = 1'b0;
  always_latch if (clock == IDLE_LEVEL) is_open = enable;
  assign gated = is_open ? clock : IDLE_LEVEL;
`endif
endmodule
