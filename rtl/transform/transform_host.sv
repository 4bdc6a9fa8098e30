// The AXI4-Lite port: the control registers, and access to the PEs' memories. It serves one access at a time, and
// alternates reads and writes. An invalid access has no effect, reads as zero, and returns SLVERR.
module transform_host
  import transform_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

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

    output logic  [1:0] running_o,
    output logic        chained_o,
    input  word_t       halted_i,

    // One bit, or one word, for each cluster.
    output logic    [1:0] code_write_o,
    output pe_t           code_pe_o,
    output pc_t           code_address_o,
    output logic    [1:0] request_o,
    output access_t       access_o,
    input  logic    [1:0] done_i,
    input  word_t         replies_i     [2]
);
  localparam logic [15:0] ControlAddress = 16'h0, HaltedAddress = 16'h4;

  typedef enum logic [1:0] {Idle, Accept, Execute, Respond} state_e;
  state_e state_q, state_d;
  logic write_q, partial_q, refused_q;
  logic [15:0] address_q;
  word_t data_q;

  logic write_offered, full_word, to_code, to_data, to_control, to_halted, code_cluster, data_cluster;
  assign write_offered = host_awvalid_i && host_wvalid_i;
  assign {code_cluster, code_pe_o, code_address_o} = address_q[14:2];
  assign data_cluster = address_q[13];
  assign access_o = {write_q, address_q[12:2], data_q};

  assign full_word = address_q[1:0] == '0 && !(write_q && partial_q);
  assign to_code = full_word && address_q[15] && write_q && !running_o[code_cluster];
  assign to_data = full_word && address_q[15:14] == 2'b01;
  assign to_control = full_word && address_q[15:2] == ControlAddress[15:2];
  assign to_halted = full_word && address_q[15:2] == HaltedAddress[15:2];

  assign code_write_o = 2'(state_q == Execute && to_code) << code_cluster;
  assign request_o = 2'(state_q == Execute && to_data) << data_cluster;

  always_comb begin
    unique case (state_q)
      Idle: state_d = write_offered || host_arvalid_i ? Accept : Idle;
      Accept: state_d = Execute;
      Execute: state_d = !to_data || done_i != '0 ? Respond : Execute;
      Respond: state_d = (write_q ? host_bready_i : host_rready_i) ? Idle : Respond;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) state_q <= Idle;
    else state_q <= state_d;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {chained_o, running_o} <= '0;
    else if (state_q == Execute && to_control && write_q) {chained_o, running_o} <= data_q[2:0];
  end

  always_ff @(posedge clk_i) begin
    if (state_q == Idle) write_q <= write_offered && !(host_arvalid_i && write_q);
    if (state_q == Accept) begin
      address_q <= write_q ? host_awaddr_i : host_araddr_i;
      data_q <= host_wdata_i;
      partial_q <= host_wstrb_i != '1;
    end
    if (state_q == Execute) begin
      refused_q <= !(to_code || to_data || to_control || to_halted);
      if (to_data) host_rdata_o <= replies_i[data_cluster];
      else if (to_halted) host_rdata_o <= halted_i;
      else host_rdata_o <= to_control ? word_t'({chained_o, running_o}) : '0;
    end
  end

  assign host_awready_o = state_q == Accept && write_q;
  assign host_wready_o  = host_awready_o;
  assign host_arready_o = state_q == Accept && !write_q;
  assign host_bvalid_o  = state_q == Respond && write_q;
  assign host_rvalid_o  = state_q == Respond && !write_q;
  assign host_bresp_o   = {refused_q, 1'b0};
  assign host_rresp_o   = host_bresp_o;
endmodule
