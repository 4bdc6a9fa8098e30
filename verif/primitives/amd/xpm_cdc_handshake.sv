`include "../common/playtest_macros.svh"

// Transfers a word with a four-phase handshake (UG953).
module xpm_cdc_handshake #(
    parameter int DEST_EXT_HSK = 1, DEST_SYNC_FF = 4, INIT_SYNC_FF = 0, SIM_ASSERT_CHK = 0, SRC_SYNC_FF = 4,
    parameter int WIDTH = 1, VERSION = 0
) (
    input wire src_clk, src_send, dest_clk, dest_ack,
    input wire [WIDTH-1:0] src_in,
    output wire src_rcv, dest_req,
    output wire [WIDTH-1:0] dest_out
    `PLAYTEST_MACRO
);
  `PLAYTEST_REQUIRE_NUMBER(DEST_SYNC_FF, DEST_SYNC_FF >= 2 && DEST_SYNC_FF <= 10)
  `PLAYTEST_REQUIRE_NUMBER(SRC_SYNC_FF, SRC_SYNC_FF >= 2 && SRC_SYNC_FF <= 10)
  logic [WIDTH-1:0] source_word = 0, destination_word = 0;
  logic is_sending = 0, is_received = 0, is_new = 0;
  wire request;
  always @(posedge src_clk) begin
    is_sending <= src_send;
    if (!is_sending) source_word <= src_in;
  end
  playtest_delay_line #(1, DEST_SYNC_FF) u_request (dest_clk, is_sending, request);
  always @(posedge dest_clk) begin
    {is_received, is_new} <= {request, request && !is_received};
    if (request && !is_received) destination_word <= source_word;
  end
  assign {dest_req, dest_out} = {DEST_EXT_HSK ? is_received : is_new, destination_word};
  playtest_delay_line #(1, SRC_SYNC_FF) u_acknowledge (src_clk, DEST_EXT_HSK ? dest_ack : is_received, src_rcv);
endmodule
