// A one-entry CDC handshake with valid/ready on both sides. The data is held stable while a request toggle and an
// acknowledge toggle cross. Both resets must assert together; they may deassert in any order.
module cdc_handshake #(
    parameter int Width = 8,
    parameter logic [Width-1:0] ResetValue = '0  // The reset value of dst_data_o.
) (
    input  logic             src_clk_i,
    input  logic             src_rst_ni,
    input  logic             src_valid_i,
    output logic             src_ready_o,  // Low until the destination has accepted the data.
    input  logic [Width-1:0] src_data_i,

    input  logic             dst_clk_i,
    input  logic             dst_rst_ni,
    output logic             dst_valid_o,
    input  logic             dst_ready_i,
    output logic [Width-1:0] dst_data_o    // Holds the last value.
);
  // A simulator applies the power-up reset only at a domain's first edge, and the faster domain may sample earlier.
  // verilator lint_off PROCASSINIT
  logic request_q = 1'b0, acknowledge_q = 1'b0;
  // verilator lint_on PROCASSINIT
  logic request_seen, acknowledge_seen, posted, waiting, taken;
  logic [Width-1:0] held_q;

  assign src_ready_o = request_q == acknowledge_seen;
  assign posted = src_valid_i && src_ready_o;

  always_ff @(posedge src_clk_i or negedge src_rst_ni) begin
    if (!src_rst_ni) request_q <= 1'b0;
    else request_q <= request_q ^ posted;
  end

  always_ff @(posedge src_clk_i) begin
    if (posted) held_q <= src_data_i;
  end

  synchronizer u_request (.clk_i(dst_clk_i), .rst_ni(dst_rst_ni), .d_i(request_q), .q_o(request_seen));
  synchronizer u_acknowledge (.clk_i(src_clk_i), .rst_ni(src_rst_ni), .d_i(acknowledge_q), .q_o(acknowledge_seen));

  assign waiting = request_seen != acknowledge_q;
  assign taken = dst_valid_o && dst_ready_i;

  always_ff @(posedge dst_clk_i or negedge dst_rst_ni) begin
    if (!dst_rst_ni) begin
      acknowledge_q <= 1'b0;
      dst_valid_o <= 1'b0;
      dst_data_o <= ResetValue;
    end else begin
      acknowledge_q <= acknowledge_q ^ taken;
      dst_valid_o <= waiting && !taken;
      if (waiting) dst_data_o <= held_q;
    end
  end

`ifndef SYNTHESIS
  // verilator lint_off SYNCASYNCNET
  word_waits_until_taken :
  assert property (@(posedge dst_clk_i) disable iff (!dst_rst_ni)
                   dst_valid_o && !dst_ready_i |=> dst_valid_o && $stable(dst_data_o));
  // verilator lint_on SYNCASYNCNET
`endif
endmodule
