// The sensor chain, from the UART line to jump and duck, on the 460.8 kHz clock. It also outputs bytes and packets.
module dino_sensor
  import dino_sensor_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       rx_i,  // Asynchronous.
    output logic       byte_valid_o,
    output logic [7:0] byte_o,
    output logic       packet_valid_o,
    output packet_t    packet_o,
    output motion_t    motion_o
);
  dino_uart_rx u_uart (.clk_i, .rst_ni, .rx_i, .valid_o(byte_valid_o), .data_o(byte_o));

  dino_wit_parser u_parser (
      .clk_i, .rst_ni, .valid_i(byte_valid_o), .data_i(byte_o), .valid_o(packet_valid_o), .packet_o
  );

  dino_motion u_motion (
      .clk_i, .rst_ni, .valid_i(packet_valid_o), .kind_i(packet_o.kind), .x_i(packet_o.x), .y_i(packet_o.y), .motion_o
  );
endmodule
