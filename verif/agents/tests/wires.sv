// A pass-through stream, so that a test can inject protocol violations on either side.
module wires (
    input  logic       valid_i,
    output logic       ready_o,
    input  logic [7:0] data_i,
    output logic       valid_o,
    input  logic       ready_i,
    output logic [7:0] data_o
);
  assign {valid_o, ready_o, data_o} = {valid_i, ready_i, data_i};
endmodule
