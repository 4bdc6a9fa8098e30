// SPI, I2C and UART pins without logic. A test drives both sides.
module serial_wires (
    input logic spi_sck, spi_cs_n, spi_mosi, spi_miso, scl, uart_line, pulls_sda_low,
    inout wire  sda
);
  assign sda = pulls_sda_low ? 1'b0 : 1'bz;
endmodule
