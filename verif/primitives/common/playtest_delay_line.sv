// STAGES registers in series, which may be none.
module playtest_delay_line #(
    parameter int WIDTH = 1, STAGES = 1,
    parameter bit [WIDTH-1:0] INITIAL_VALUE = 0
) (
    input wire clock,
    input wire [WIDTH-1:0] data,
    output wire [WIDTH-1:0] delayed
);
  if (STAGES == 0) assign delayed = data;
  else begin : g_stages
    logic [STAGES-1:0][WIDTH-1:0] stages = {STAGES{INITIAL_VALUE}};
    always @(posedge clock) stages <= (STAGES * WIDTH)'({stages, data});
    assign delayed = stages[STAGES-1];
  end
endmodule
