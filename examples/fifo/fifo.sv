// A FIFO between two clocks, with valid/ready on both sides. The resets must assert together, and each must end
// on an edge of its own clock.
module fifo #(
    parameter int Width = 8,
    parameter int Depth = 16  // A power of two, and at least 4.
) (
    input  logic             wr_clk_i,
    input  logic             wr_rst_ni,
    input  logic             wr_valid_i,
    output logic             wr_ready_o,
    input  logic [Width-1:0] wr_data_i,

    input  logic             rd_clk_i,
    input  logic             rd_rst_ni,
    output logic             rd_valid_o,
    input  logic             rd_ready_i,
    output logic [Width-1:0] rd_data_o
);
  localparam int Bits = $clog2(Depth);

  logic [Width-1:0] words[Depth];
  logic [Bits-1:0] wr_address, rd_address;
  logic [Bits:0] wr_gray, rd_gray, wr_gray_seen, rd_gray_seen;
  logic push, pop;

  // In Gray code, a lead of one whole lap inverts the top two bits.
  assign wr_ready_o = wr_gray != {~rd_gray_seen[Bits:Bits-1], rd_gray_seen[Bits-2:0]};
  assign rd_valid_o = rd_gray != wr_gray_seen;
  assign push = wr_valid_i && wr_ready_o;
  assign pop = rd_valid_o && rd_ready_i;

  fifo_pointer #(.Width(Bits + 1)) u_write (
      .clk_i(wr_clk_i), .rst_ni(wr_rst_ni), .step_i(push), .address_o(wr_address), .gray_o(wr_gray),
      .other_gray_i(rd_gray), .other_gray_o(rd_gray_seen)
  );

  fifo_pointer #(.Width(Bits + 1)) u_read (
      .clk_i(rd_clk_i), .rst_ni(rd_rst_ni), .step_i(pop), .address_o(rd_address), .gray_o(rd_gray),
      .other_gray_i(wr_gray), .other_gray_o(wr_gray_seen)
  );

  always_ff @(posedge wr_clk_i) begin
    if (push) words[wr_address] <= wr_data_i;
  end

  assign rd_data_o = words[rd_address];
endmodule
