// A register of Intel's DDR I/O. A clear has priority over a set.
module playtest_ddio_register #(
    parameter int WIDTH = 1,
    parameter bit INITIAL_LEVEL = 0
) (
    input wire clock, enable,
    input wire [3:0] controls,  // The asynchronous clear and set, and then the synchronous ones.
    input wire [WIDTH-1:0] next_value,
    output wire [WIDTH-1:0] value
);
`ifdef VERILATOR
  wire async_clear = controls[3], async_set = controls[2] && !controls[3];
  logic [WIDTH-1:0] state = {WIDTH{INITIAL_LEVEL}};
  assign value = state;
  always @(posedge clock or posedge async_clear or posedge async_set)
    if (async_clear || async_set) state <= {WIDTH{async_set}};
    else if (enable) state <= controls[1] ? '0 : controls[0] ? '1 : next_value;
`endif
endmodule
