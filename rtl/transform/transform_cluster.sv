// A mesh of 4x4 PEs with its interconnect. The streams are the west link of row 1's first PE and the east link
// of its last. Any other link off the edge gives zeros, and drops what it is sent.
module transform_cluster
  import transform_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,
    input logic run_i,

    input  logic  in_valid_i,
    output logic  in_ready_o,
    input  word_t in_word_i,
    output logic  out_valid_o,
    input  logic  out_ready_i,
    output word_t out_word_o,

    input  logic    code_write_i,
    input  pe_t     code_pe_i,
    input  pc_t     code_address_i,
    input  logic    host_request_i,
    input  access_t host_access_i,   // Its data field also carries the code word.
    output logic    host_done_o,
    output word_t   reply_o,

    output logic  [Pes-1:0] halted_o,
    output logic  [Pes-1:0] retired_o,
    output pc_t   [Pes-1:0] retired_pc_o,
    output word_t [Pes-1:0] retired_value_o
);
  localparam int North = 0, East = 1, South = 2, West = 3;
  localparam int Entry = Side, Exit = 2 * Side - 1;

  logic [Pes-1:0] requests, done, serve;
  access_t accesses[Pes], served;
  word_t ram_words[Pes];
  logic in_full_q;
  word_t in_word_q;

  transform_interconnect bus (
      .requests_i(requests),
      .accesses_i(accesses),
      .done_o(done),
      .serve_o(serve),
      .access_o(served),
      .ram_words_i(ram_words),
      .*
  );

  for (genvar pe = 0; pe < Pes; pe++) begin : g_pe
    links_t in_full, out_take;
    word_t in_words[4];
    // verilator lint_off UNUSEDSIGNAL
    links_t in_take, out_full;  // Nothing faces an edge PE's outer links.
    word_t out_words[4];
    // verilator lint_on UNUSEDSIGNAL

    for (genvar link = 0; link < 4; link++) begin : g_link
      localparam int Row = pe / Side + int'(link == South) - int'(link == North);
      localparam int Column = pe % Side + int'(link == East) - int'(link == West);
      localparam int Facing = link ^ 2;

      if (Row >= 0 && Row < Side && Column >= 0 && Column < Side) begin : g_neighbour
        assign in_full[link]  = g_pe[Row*Side+Column].out_full[Facing];
        assign in_words[link] = g_pe[Row*Side+Column].out_words[Facing];
        assign out_take[link] = g_pe[Row*Side+Column].in_take[Facing];
      end else begin : g_edge
        assign in_full[link]  = pe == Entry ? in_full_q : 1'b1;
        assign in_words[link] = pe == Entry ? in_word_q : '0;
        assign out_take[link] = pe == Exit ? out_ready_i : 1'b1;
      end
    end

    transform_pe element (
        .clk_i,
        .run_i,
        .code_write_i(code_write_i && code_pe_i == pe_t'(pe)),
        .code_address_i,
        .code_i(host_access_i.data),
        .in_full_i(in_full),
        .in_words_i(in_words),
        .in_take_o(in_take),
        .out_full_o(out_full),
        .out_words_o(out_words),
        .out_take_i(out_take),
        .request_o(requests[pe]),
        .request_access_o(accesses[pe]),
        .done_i(done[pe]),
        .reply_i(reply_o),
        .serve_i(serve[pe]),
        .serve_access_i(served),
        .ram_word_o(ram_words[pe]),
        .halted_o(halted_o[pe]),
        .retired_o(retired_o[pe]),
        .retired_pc_o(retired_pc_o[pe]),
        .retired_value_o(retired_value_o[pe])
    );
  end

  assign in_ready_o  = run_i && !in_full_q;
  assign out_valid_o = g_pe[Exit].out_full[East];
  assign out_word_o  = g_pe[Exit].out_words[East];

  always_ff @(posedge clk_i) begin
    in_full_q <= run_i && (in_full_q ? !g_pe[Entry].in_take[West] : in_valid_i);
    if (!in_full_q) in_word_q <= in_word_i;
  end
endmodule
