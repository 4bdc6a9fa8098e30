// Carries one access at a time to a cluster's data RAMs, in five cycles. The host has priority, and the PEs are served
// round-robin. The RAM is locked until the access is done, so accesses take effect in retirement order.
module transform_interconnect
  import transform_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    // A request and its access must be held until done_o.
    input  logic    [Pes-1:0] requests_i,
    input  access_t           accesses_i    [Pes],
    output logic    [Pes-1:0] done_o,
    input  logic              host_request_i,
    input  access_t           host_access_i,
    output logic              host_done_o,
    output word_t             reply_o,

    output logic    [Pes-1:0] serve_o,
    output access_t           access_o,
    input  word_t             ram_words_i[Pes]
);
  // One bit for each cycle after the grant.
  struct packed {logic done, reply, access, select;} phase_q;
  logic for_host_q, grant;
  pe_t owner_q;

  function automatic pe_t select_round_robin(pe_t last, logic [Pes-1:0] request_mask);
    logic [Pes-1:0] later = request_mask & (~Pes'(1) << last);
    logic [Pes-1:0] candidates = later != '0 ? later : request_mask;
    pe_t first = '0;
    for (int pe = Pes - 1; pe >= 0; pe--) first = candidates[pe] ? pe_t'(pe) : first;
    return first;
  endfunction

  assign grant = phase_q == '0 && (host_request_i || requests_i != '0);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      phase_q <= '0;
      owner_q <= '0;
    end else begin
      phase_q <= {phase_q.reply, phase_q.access, phase_q.select, grant};
      if (grant && !host_request_i) owner_q <= select_round_robin(owner_q, requests_i);
    end
  end

  always_ff @(posedge clk_i) begin
    if (grant) for_host_q <= host_request_i;
    if (phase_q.select) access_o <= for_host_q ? host_access_i : accesses_i[owner_q];
    reply_o <= ram_words_i[access_o.pe];
  end

  assign serve_o = Pes'(phase_q.access || phase_q.reply || phase_q.done) << access_o.pe;
  assign done_o = Pes'(phase_q.done && !for_host_q) << owner_q;
  assign host_done_o = phase_q.done && for_host_q;
endmodule
