// Finds WIT packets in a stream of bytes. Every byte is tried as the sum of the ten before it, which is the same as
// dropping one byte after a bad packet and searching again.
module dino_wit_parser
  import dino_sensor_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       valid_i,
    input  logic [7:0] data_i,
    output logic       valid_o,  // One cycle.
    output packet_t    packet_o  // Keeps the last valid packet.
);
  logic [9:0][7:0] window_q;  // Byte 0 is the oldest. Zeros, which start no packet, fill it after a valid one.
  logic [7:0] sum_q;
  logic framed, accepted;

  assign framed = window_q[0] == 8'h55 && window_q[1][7:4] == 4'h5;
  assign accepted = valid_i && framed && data_i == sum_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      window_q <= '0;
      sum_q <= '0;
      valid_o <= 1'b0;
      packet_o <= '0;
    end else begin
      valid_o <= accepted;
      if (accepted) begin
        packet_o <= '{kind: window_q[1], x: window_q[3:2], y: window_q[5:4], z: window_q[7:6], extra: window_q[9:8]};
        window_q <= '0;
        sum_q <= '0;
      end else if (valid_i) begin
        window_q <= {data_i, window_q[9:1]};
        sum_q <= sum_q + data_i - window_q[0];
      end
    end
  end
endmodule
