// The global signals that AMD's netlists and IP read. GSR is high for the first 100 ns.
module glbl #(
    parameter ROC_WIDTH = 100000,
    parameter TOC_WIDTH = 0
);
  timeunit 1ps; timeprecision 1ps;
  logic is_configuring = 1'b1, is_tristated = TOC_WIDTH != 0;
  wire GSR = is_configuring, PRLD = is_configuring, GTS = is_tristated, GRESTORE = 1'b0, GWE = 1'b1;
`ifdef VERILATOR
  initial #(ROC_WIDTH) is_configuring = 1'b0;
  if (TOC_WIDTH != 0) initial #(TOC_WIDTH) is_tristated = 1'b0;
`endif
endmodule
