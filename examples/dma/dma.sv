// Copies whole words between two addresses, in AXI4 bursts of up to 16 beats. dma.rdl describes the registers.
module dma (
    input  logic clk_i,
    input  logic rst_ni,
    output logic irq_o,

    input  logic        s_axil_awvalid_i, s_axil_wvalid_i, s_axil_bready_i, s_axil_arvalid_i, s_axil_rready_i,
    output logic        s_axil_awready_o, s_axil_wready_o, s_axil_bvalid_o, s_axil_arready_o, s_axil_rvalid_o,
    input  logic [ 4:0] s_axil_awaddr_i, s_axil_araddr_i,
    input  logic [31:0] s_axil_wdata_i,
    output logic [31:0] s_axil_rdata_o,

    output logic        m_axi_awvalid_o, m_axi_wvalid_o, m_axi_wlast_o, m_axi_bready_o,
    input  logic        m_axi_awready_i, m_axi_wready_i, m_axi_bvalid_i,
    output logic        m_axi_arvalid_o, m_axi_rready_o,
    input  logic        m_axi_arready_i, m_axi_rvalid_i, m_axi_rlast_i,
    output logic [31:0] m_axi_awaddr_o, m_axi_araddr_o, m_axi_wdata_o,
    output logic [ 7:0] m_axi_awlen_o, m_axi_arlen_o,
    input  logic [31:0] m_axi_rdata_i,
    input  logic [ 1:0] m_axi_bresp_i, m_axi_rresp_i
);
  typedef enum logic [1:0] {Idle, Plan, Read, Write} state_e;
  typedef enum logic [2:0] {Source, Destination, Length, Control, Status} register_e;

  state_e state_q;
  logic [29:0] source_q, destination_q, read_word_q, write_word_q;  // Word addresses.
  logic [13:0] length_q, remaining_q, beat_count;
  logic [3:0] last_beat_q, beat_q;
  logic [31:0] buffer_q[16];
  logic done_q, error_q;

  // The registers.
  assign s_axil_awready_o = s_axil_awvalid_i && s_axil_wvalid_i && !s_axil_bvalid_o;
  assign s_axil_wready_o = s_axil_awready_o;
  assign s_axil_arready_o = !s_axil_rvalid_o;
  assign irq_o = done_q;

  function automatic logic is_written(register_e index);
    return s_axil_awready_o && s_axil_awaddr_i[4:2] == index;
  endfunction

  always_ff @(posedge clk_i) begin
    s_axil_bvalid_o <= s_axil_awready_o || (s_axil_bvalid_o && !s_axil_bready_i);
    s_axil_rvalid_o <= s_axil_rvalid_o ? !s_axil_rready_i : s_axil_arvalid_i;
    if (is_written(Source)) source_q <= s_axil_wdata_i[31:2];
    if (is_written(Destination)) destination_q <= s_axil_wdata_i[31:2];
    if (is_written(Length)) length_q <= s_axil_wdata_i[15:2];
    if (s_axil_arready_o) begin
      case (s_axil_araddr_i[4:2])
        Source: s_axil_rdata_o <= {source_q, 2'b0};
        Destination: s_axil_rdata_o <= {destination_q, 2'b0};
        Length: s_axil_rdata_o <= 32'({length_q, 2'b0});
        Status: s_axil_rdata_o <= 32'({error_q, done_q, state_q != Idle});
        default: s_axil_rdata_o <= '0;
      endcase
    end
    if (!rst_ni) {s_axil_bvalid_o, s_axil_rvalid_o, source_q, destination_q, length_q} <= '0;
  end

  // The copy engine. A burst ends at the next 4 KiB boundary of either address.
  function automatic logic [13:0] min(logic [13:0] a, logic [13:0] b);
    return a < b ? a : b;
  endfunction

  assign beat_count = min(min(remaining_q, 16), min(1024 - 14'(read_word_q[9:0]), 1024 - 14'(write_word_q[9:0])));
  assign {m_axi_araddr_o, m_axi_awaddr_o} = {read_word_q, 2'b0, write_word_q, 2'b0};
  assign {m_axi_arlen_o, m_axi_awlen_o} = {2{8'(last_beat_q)}};
  assign {m_axi_wdata_o, m_axi_wlast_o} = {buffer_q[beat_q], beat_q == last_beat_q};
  assign {m_axi_rready_o, m_axi_bready_o} = '1;

  always_ff @(posedge clk_i) begin
    if (is_written(Status)) {error_q, done_q} <= {error_q, done_q} & ~s_axil_wdata_i[2:1];
    if (m_axi_arready_i) m_axi_arvalid_o <= 1'b0;
    if (m_axi_awready_i) m_axi_awvalid_o <= 1'b0;
    if (m_axi_wready_i && m_axi_wlast_o) m_axi_wvalid_o <= 1'b0;
    if (m_axi_rvalid_i || (m_axi_wvalid_o && m_axi_wready_i)) beat_q <= beat_q + 4'd1;
    if (m_axi_rvalid_i) buffer_q[beat_q] <= m_axi_rdata_i;
    if ((m_axi_rvalid_i && m_axi_rresp_i[1]) || (m_axi_bvalid_i && m_axi_bresp_i[1])) error_q <= 1'b1;
    unique case (state_q)
      Idle:
      if (is_written(Control) && s_axil_wdata_i[0]) begin
        {state_q, read_word_q, write_word_q, remaining_q} <= {Plan, source_q, destination_q, length_q};
      end
      Plan:
      if (remaining_q == 0) begin
        {state_q, done_q} <= {Idle, 1'b1};
      end else begin
        {state_q, m_axi_arvalid_o, beat_q, last_beat_q} <= {Read, 1'b1, 4'd0, 4'(beat_count - 14'd1)};
      end
      Read:
      if (m_axi_rvalid_i && m_axi_rlast_i) {state_q, m_axi_awvalid_o, m_axi_wvalid_o, beat_q} <= {Write, 2'b11, 4'd0};
      Write:
      if (m_axi_bvalid_i) begin
        state_q <= Plan;
        read_word_q <= read_word_q + 30'(beat_count);
        write_word_q <= write_word_q + 30'(beat_count);
        remaining_q <= remaining_q - beat_count;
      end
    endcase
    if (!rst_ni) {state_q, done_q, error_q, m_axi_arvalid_o, m_axi_awvalid_o, m_axi_wvalid_o} <= {Idle, 5'b0};
  end
endmodule
