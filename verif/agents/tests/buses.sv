// APB and AXI4-Stream pins without logic. A test drives both sides.
module buses (
    input logic clk_i, rst_ni,
    input logic psel, penable, pwrite, pready, pslverr,
    input logic [11:0] paddr,
    input logic [31:0] pwdata, prdata,
    input logic [3:0] pstrb,

    input logic tvalid, tready, tlast, tuser,
    input logic [95:0] tdata,
    input logic [11:0] tkeep,
    input logic [15:0] narrow_tdata,
    input logic [1:0] tid, tdest
);
endmodule
