// AXI4-Lite pins without logic. All are inputs, so that a test can inject protocol violations on either side.
module axi_lite_wires (
    input logic s_awvalid_i, s_awready_o, s_wvalid_i, s_wready_o, s_bvalid_o, s_bready_i,
    input logic s_arvalid_i, s_arready_o, s_rvalid_o, s_rready_i,
    input logic [7:0] s_awaddr_i, s_araddr_i,
    input logic [31:0] s_wdata_i, s_rdata_o,
    input logic [3:0] s_wstrb_i,
    input logic [1:0] s_bresp_o, s_rresp_o
);
endmodule
