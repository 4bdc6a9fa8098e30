// A DUT with each kind of clocking, port type and failure that the scheduler and the ports must handle.
module fixture #(
    parameter int Offset = -3
) (
    input logic clk_i,
    input logic other_clk_i,
    input logic both_edges_clk_i,
    input logic rst_ni,

    input  logic [ 7:0] d_i,
    output logic [ 7:0] q_o,
    output logic [ 7:0] sum_o,          // Combinational.
    output logic [ 7:0] other_q_o,      // q_o, sampled by other_clk_i.
    output logic [ 7:0] back_q_o,       // other_q_o, sampled by clk_i.
    output logic [ 7:0] falling_q_o,
    output logic        divided_clk_o,
    output logic [ 7:0] divided_q_o,
    output logic [63:0] unreset_o,

    input  logic signed          [ 11:0] signed_i,
    output logic signed          [ 11:0] negated_o,
    input  logic                 [127:0] wide_i,
    output logic                 [127:0] inverted_o,
    input  fixture_pkg::packet_t         packet_i,
    output fixture_pkg::packet_t [  4:0] packets_o,
    input  logic                 [  3:0] table_i[2][3],
    output logic                 [  3:0] corner_o,
    input  logic                         delete,
    output logic                         \odd.name ,
    output logic                 [  7:0] rom_o,

    input fixture_pkg::fault_e fault_i
);
  import fixture_pkg::*;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      q_o <= 0;
      divided_clk_o <= 0;
    end else begin
      q_o <= d_i;
      divided_clk_o <= !divided_clk_o;
    end
  end
  always_ff @(posedge other_clk_i) other_q_o <= q_o;
  always_ff @(posedge clk_i) back_q_o <= other_q_o;
  always_ff @(negedge both_edges_clk_i) falling_q_o <= d_i;
  always_ff @(posedge divided_clk_o) divided_q_o <= d_i;
  always_ff @(posedge clk_i) unreset_o <= {unreset_o[62:0], unreset_o[63]};

  assign sum_o = d_i + q_o;
  assign negated_o = -signed_i;
  assign inverted_o = ~wide_i;
  assign packets_o = {packet_i, {4{packet_t'(0)}}};
  assign corner_o = table_i[1][2];
  assign \odd.name = delete;

  logic [7:0] rom[4];
  initial $readmemh("fixture.hex", rom);
  assign rom_o = rom[d_i[1:0]];

  always @(posedge clk_i) begin
    case (fault_i)
      Error: $error("value %0d is wrong", d_i);
      Fatal: $fatal(1, "cannot go on");
      Stop: $stop;
      Finish: $finish;
      Warning: $warning("only a warning");
      MissingImage: $readmemh("missing.hex", rom);
      default: ;
    endcase
  end
  no_injected_fault : assert property (@(posedge clk_i) fault_i != Assertion);
  final assert (fault_i != FinalAssertion);
endmodule
