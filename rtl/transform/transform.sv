// The model-view transform unit: two clusters of processors, which the host loads with programs. A vertex is
// three words of a stream: x, y and z. The CORDIC block is independent of them, and is not used by the transform.
module transform
  import transform_pkg::*;
  import cordic_pkg::angle_t;
  import cordic_pkg::sin_cos_t;
(
    input logic clk_i,
    input logic rst_ni,  // Asynchronous.

    // AXI4-Lite.
    input  logic         host_awvalid_i,
    output logic         host_awready_o,
    input  logic  [15:0] host_awaddr_i,
    input  logic         host_wvalid_i,
    output logic         host_wready_o,
    input  word_t        host_wdata_i,
    input  logic  [ 3:0] host_wstrb_i,
    output logic         host_bvalid_o,
    input  logic         host_bready_i,
    output logic  [ 1:0] host_bresp_o,
    input  logic         host_arvalid_i,
    output logic         host_arready_o,
    input  logic  [15:0] host_araddr_i,
    output logic         host_rvalid_o,
    input  logic         host_rready_i,
    output word_t        host_rdata_o,
    output logic  [ 1:0] host_rresp_o,

    // Each cluster's streams. While the clusters are chained, out0 feeds in1 inside, and their pins are idle.
    input  logic  in0_valid_i,
    output logic  in0_ready_o,
    input  word_t in0_word_i,
    output logic  out0_valid_o,
    input  logic  out0_ready_i,
    output word_t out0_word_o,
    input  logic  in1_valid_i,
    output logic  in1_ready_o,
    input  word_t in1_word_i,
    output logic  out1_valid_o,
    input  logic  out1_ready_i,
    output word_t out1_word_o,

    // The CORDIC block's streams.
    input  logic     angle_valid_i,
    output logic     angle_ready_o,
    input  angle_t   angle_i,
    output logic     sin_cos_valid_o,
    input  logic     sin_cos_ready_i,
    output sin_cos_t sin_cos_o,

    // The trace port: what each PE retired in the cycle before.
    output logic  [2*Pes-1:0] trace_retired_o,
    output pc_t   [2*Pes-1:0] trace_pc_o,
    output word_t [2*Pes-1:0] trace_value_o
);
  logic rst_n, chained;
  logic [1:0] running, code_write, request, done, in_valid, in_ready, out_valid, out_ready;
  pe_t code_pe;
  pc_t code_address;
  access_t access;
  word_t halted, replies[2], in_words[2], out_words[2];

  reset_synchronizer reset (
      .clk_i,
      .rst_ni,
      .rst_no(rst_n)
  );

  transform_host host (
      .rst_ni(rst_n),
      .running_o(running),
      .chained_o(chained),
      .halted_i(halted),
      .code_write_o(code_write),
      .code_pe_o(code_pe),
      .code_address_o(code_address),
      .request_o(request),
      .access_o(access),
      .done_i(done),
      .replies_i(replies),
      .*
  );

  assign in_valid = {chained ? out_valid[0] : in1_valid_i, in0_valid_i};
  assign in_words = '{in0_word_i, chained ? out_words[0] : in1_word_i};
  assign {in1_ready_o, in0_ready_o} = {in_ready[1] && !chained, in_ready[0]};
  assign out_ready = {out1_ready_i, chained ? in_ready[1] : out0_ready_i};
  assign {out1_valid_o, out0_valid_o} = {out_valid[1], out_valid[0] && !chained};
  assign {out1_word_o, out0_word_o} = {out_words[1], out_words[0]};

  for (genvar c = 0; c < 2; c++) begin : g_cluster
    transform_cluster cluster (
        .clk_i,
        .rst_ni(rst_n),
        .run_i(running[c]),
        .in_valid_i(in_valid[c]),
        .in_ready_o(in_ready[c]),
        .in_word_i(in_words[c]),
        .out_valid_o(out_valid[c]),
        .out_ready_i(out_ready[c]),
        .out_word_o(out_words[c]),
        .code_write_i(code_write[c]),
        .code_pe_i(code_pe),
        .code_address_i(code_address),
        .host_request_i(request[c]),
        .host_access_i(access),
        .host_done_o(done[c]),
        .reply_o(replies[c]),
        .halted_o(halted[c*Pes+:Pes]),
        .retired_o(trace_retired_o[c*Pes+:Pes]),
        .retired_pc_o(trace_pc_o[c*Pes+:Pes]),
        .retired_value_o(trace_value_o[c*Pes+:Pes])
    );
  end

  // The block's reset is synchronous, and it is ready even then.
  logic awake_q, block_ready;
  always_ff @(posedge clk_i or negedge rst_n) begin
    if (!rst_n) awake_q <= 1'b0;
    else awake_q <= 1'b1;
  end
  assign angle_ready_o = awake_q && block_ready;

  cordic block (
      .clk_i,
      .rst_ni(awake_q),
      .in_valid_i(angle_valid_i),
      .in_ready_o(block_ready),
      .angle_i,
      .out_valid_o(sin_cos_valid_o),
      .out_ready_i(sin_cos_ready_i),
      .result_o(sin_cos_o)
  );
endmodule
