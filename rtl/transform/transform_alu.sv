// The result of one instruction. Combinational.
module transform_alu
  import transform_pkg::*;
(
    input  op_e   op_i,
    input  word_t a_i,
    input  word_t b_i,
    input  word_t loaded_i,
    output word_t result_o
);
  word_t sum;
  logic  overflows;
  assign sum = a_i + b_i;
  assign overflows = a_i[31] == b_i[31] && sum[31] != a_i[31];

  always_comb begin
    case (op_i)
      OpAdd: result_o = sum;
      OpSub: result_o = a_i - b_i;
      OpAdds: result_o = overflows ? {a_i[31], {31{!a_i[31]}}} : sum;
      OpAnd: result_o = a_i & b_i;
      OpOr: result_o = a_i | b_i;
      OpXor: result_o = a_i ^ b_i;
      OpShl: result_o = a_i << b_i[4:0];
      OpSrl, OpSra: result_o = word_t'($signed({op_i == OpSra && a_i[31], a_i}) >>> b_i[4:0]);
      OpMul: result_o = a_i * b_i;
      OpLoad: result_o = loaded_i;
      default: result_o = b_i;
    endcase
  end
endmodule
