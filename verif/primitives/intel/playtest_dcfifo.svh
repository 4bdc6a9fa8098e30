// The parameters, pins and behaviour of dcfifo and dcfifo_mixed_widths (Intel's FIFO user guide).
#(
    parameter int lpm_width = 1, lpm_widthu = 1, lpm_numwords = 2, lpm_width_r = lpm_width, lpm_widthu_r = lpm_widthu,
    parameter int rdsync_delaypipe = 0, wrsync_delaypipe = 0, delay_rdusedw = 1, delay_wrusedw = 1,
    parameter lpm_showahead = "OFF", overflow_checking = "ON", underflow_checking = "ON", enable_ecc = "FALSE",
    parameter add_usedw_msb_bit = "OFF", read_aclr_synch = "OFF", write_aclr_synch = "OFF", use_eab = "ON",
    parameter add_ram_output_register = "OFF", clocks_are_synchronized = "FALSE", intended_device_family = "",
    parameter lpm_hint = "", lpm_type = "dcfifo", add_width = 1, maximum_depth = 0, ram_block_type = ""
) (
    input wire [lpm_width-1:0] data,
    input wire wrclk, wrreq, rdclk, rdreq, `PLAYTEST_LOW(aclr),
    output wire [lpm_width_r-1:0] q,
    output wire [lpm_widthu-1:0] wrusedw,
    output wire [lpm_widthu_r-1:0] rdusedw,
    output wire wrfull, wrempty, rdfull, rdempty,
    output wire [1:0] eccstatus
    `PLAYTEST_MACRO
);
  localparam bit IS_SHOW_AHEAD = lpm_showahead == "ON";
  localparam int WRITE_BITS = $clog2(lpm_numwords), READ_BITS = $clog2((lpm_width << WRITE_BITS) / lpm_width_r);
  `PLAYTEST_REQUIRE_TEXT(lpm_showahead, IS_SHOW_AHEAD || lpm_showahead == "OFF")
  `PLAYTEST_REQUIRE_TEXT(enable_ecc, enable_ecc == "FALSE")
  `PLAYTEST_REQUIRE_NUMBER(lpm_numwords, lpm_numwords >= 4)
  `PLAYTEST_REQUIRE_NUMBER(lpm_width_r, lpm_width_r << READ_BITS == lpm_width << WRITE_BITS)

  // A synchronized aclr is released after two cycles, and the write side is full until then.
  logic [1:0] write_clearing = 0, read_clearing = 0;
  always @(posedge wrclk or posedge aclr)
    if (aclr) write_clearing <= {2{write_aclr_synch == "ON"}};
    else write_clearing <= write_clearing << 1;
  always @(posedge rdclk or posedge aclr)
    if (aclr) read_clearing <= {2{read_aclr_synch == "ON"}};
    else read_clearing <= read_clearing << 1;

  wire [WRITE_BITS:0] write_count;
  wire [READ_BITS:0] read_count;
  wire write = wrreq && !wrfull, read = rdreq && !rdempty;
  playtest_fifo #(
      .WRITE_WIDTH(lpm_width), .READ_WIDTH(lpm_width_r), .WRITE_DEPTH(1 << WRITE_BITS), .IS_SHOW_AHEAD(IS_SHOW_AHEAD),
      .WRITE_STAGES(wrsync_delaypipe > 3 ? wrsync_delaypipe : 3), .READ_STAGES(rdsync_delaypipe > 3 ? rdsync_delaypipe : 3)
  ) u_fifo (
      .async_reset(aclr), .write_clock(wrclk), .write_reset(1'b0), .write, .write_data(data), .write_count,
      .read_clock(rdclk), .read_reset(read_clearing[1]), .read, .read_data(q), .read_count);
  assign {wrfull, wrempty} = {write_count[WRITE_BITS] || write_clearing[1], write_count == 0};
  assign {rdfull, rdempty, eccstatus} = {read_count[READ_BITS], read_count == 0, 2'b0};

  logic [lpm_widthu-1:0] write_used = 0;
  logic [lpm_widthu_r-1:0] read_used = 0;
  assign {wrusedw, rdusedw} = {write_used, read_used};
  always @(posedge wrclk or posedge aclr)
    if (aclr) write_used <= 0;
    else write_used <= lpm_widthu'(write_count);
  always @(posedge rdclk or posedge aclr)
    if (aclr) read_used <= 0;
    else read_used <= lpm_widthu_r'(read_count);

`ifdef VERILATOR
  always @(posedge wrclk)
    if (overflow_checking == "OFF" && wrreq && wrfull && !aclr) $error("%m: write to a full FIFO, with no overflow_checking");
  always @(posedge rdclk)
    if (underflow_checking == "OFF" && rdreq && rdempty && !aclr) $error("%m: read of an empty FIFO, with no underflow_checking");
`endif
