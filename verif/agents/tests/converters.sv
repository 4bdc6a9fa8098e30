// The pins of an XADC and an I2S DAC, without logic. A test drives the DUT's side.
module converters (
    input logic eoc_i,
    input logic den_i,
    input logic dwe_i,
    input logic [6:0] daddr_i,
    input logic drdy_i,
    input logic [15:0] do_i,
    input logic bclk_i,
    input logic lrclk_i,
    input logic data_i
);
endmodule
