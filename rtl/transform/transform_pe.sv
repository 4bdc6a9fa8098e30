// One processing element, in two stages. Issue reads the operands of the fetched instruction from registers or links.
// Execute computes the result, and retires once its destination links are empty. While run_i is low, the PE is held at
// address 0 with empty links; its registers and memories keep their contents.
module transform_pe
  import transform_pkg::*;
(
    input logic clk_i,
    input logic run_i,

    // Only while stopped.
    input logic  code_write_i,
    input pc_t   code_address_i,
    input word_t code_i,

    // The neighbours' registers that face this PE, and its own that face them.
    input  links_t in_full_i,
    input  word_t  in_words_i [4],
    output links_t in_take_o,
    output links_t out_full_o,
    output word_t  out_words_o[4],
    input  links_t out_take_i,

    // This PE's accesses to other PEs' RAMs.
    output logic    request_o,
    output access_t request_access_o,
    input  logic    done_i,
    input  word_t   reply_i,

    // The interconnect's accesses to this PE's RAM, which have priority.
    input  logic    serve_i,
    // verilator lint_off UNUSEDSIGNAL
    input  access_t serve_access_i,
    // verilator lint_on UNUSEDSIGNAL
    output word_t   ram_word_o,

    output logic  halted_o,
    output logic  retired_o,
    output pc_t   retired_pc_o,
    output word_t retired_value_o
);
  /*verilator no_inline_module*/

  // ---- Execute
  logic valid_q, accessed_q;
  op_e op_q;
  destination_t to_q;
  branch_t branch;
  pc_t executing_pc_q;
  word_t a_q, b_q, result;
  word_t registers_q[2**$bits(register_t)];
  links_t sends;
  logic has_result, may_finish, uses_ram, remote, accesses, retires, branches;

  assign has_result = op_q >= OpAdd;
  assign sends = has_result ? to_q.send : '0;
  assign may_finish = run_i && valid_q && (sends & out_full_o) == '0;
  assign uses_ram = op_q == OpLoad || op_q == OpStore;
  assign remote = b_q[11];
  assign accesses = may_finish && uses_ram && !remote && !serve_i && !accessed_q;
  assign retires = may_finish && (!uses_ram || accessed_q || done_i);

  assign request_o = may_finish && uses_ram && remote;
  assign request_access_o = {op_q == OpStore, b_q[10:0], a_q};

  assign branch = to_q;
  assign branches = valid_q && (op_q == OpBeq || op_q == OpBlt) &&
      (op_q == OpBeq ? a_q == b_q : $signed(a_q) < $signed(b_q)) != branch.flag;

  transform_alu alu (
      .op_i(op_q),
      .a_i(a_q),
      .b_i(b_q),
      .loaded_i(remote ? reply_i : ram_word_o),
      .result_o(result)
  );

  transform_ram #(.Depth(DataWords)) data (
      .clk_i,
      .write_i(serve_i ? serve_access_i.write : accesses && request_access_o.write),
      .address_i(serve_i ? serve_access_i.word : request_access_o.word),
      .word_i(serve_i ? serve_access_i.data : a_q),
      .word_o(ram_word_o)
  );

  always_ff @(posedge clk_i) begin
    accessed_q <= accesses;
    out_full_o <= run_i ? out_full_o & ~out_take_i | (retires ? sends : '0) : '0;
    if (retires && has_result) begin
      registers_q[to_q.rd] <= result;
      for (int link = 0; link < 4; link++) if (to_q.send[link]) out_words_o[link] <= result;
    end
    retired_o <= retires;
    retired_pc_o <= executing_pc_q;
    retired_value_o <= result;
  end

  // ---- Issue
  instruction_t next;
  pc_t pc_q, pc_d, sequential_pc, loop_q;
  links_t takes;
  logic is_li, is_halt, issues;

  for (genvar i = 0; i < 2; i++) begin : g_source
    register_t source;
    links_t link;
    word_t value;
    assign source = i == 0 ? next.ra : next.b[4:0];
    assign link = links_t'(&source[4:2]) << source[1:0];
    always_comb begin
      if (link != '0) value = in_words_i[source[1:0]];
      else if (valid_q && has_result && to_q.rd == source) value = result;
      else value = registers_q[source];
    end
  end

  assign is_li = next.op == OpLi;
  assign is_halt = next.op == OpControl && !next.to.send[3];
  assign takes = is_li ? '0 : g_source[0].link | (next.immediate ? '0 : g_source[1].link);
  assign issues = run_i && (!valid_q || retires) && !branches && !is_halt && (takes & ~in_full_i) == '0;
  assign in_take_o = issues ? takes : '0;

  assign sequential_pc = pc_q + 1'b1;
  always_comb begin
    if (!run_i) pc_d = '0;
    else if (branches) pc_d = branch.target;
    else if (!issues) pc_d = pc_q;
    else pc_d = next.again ? loop_q : sequential_pc;
  end

  transform_ram #(.Depth(CodeWords)) code (
      .clk_i,
      .write_i(code_write_i),
      .address_i(code_write_i ? code_address_i : pc_d),
      .word_i(code_i),
      .word_o(next)
  );

  always_ff @(posedge clk_i) begin
    pc_q <= pc_d;
    valid_q <= issues || (run_i && valid_q && !retires);
    halted_o <= run_i && is_halt && !valid_q;
    if (!run_i) loop_q <= '0;
    else if (issues && next.op == OpControl) loop_q <= sequential_pc;
    if (issues) begin
      executing_pc_q <= pc_q;
      op_q <= next.op;
      to_q <= next.to;
      a_q <= g_source[0].value;
      if (is_li) b_q <= word_t'($signed({next.ra, next.immediate, next.b}));
      else b_q <= next.immediate ? word_t'($signed(next.b)) : g_source[1].value;
    end
  end
endmodule
