`include "../common/playtest_macros.svh"

// A FIFO with one clock (Intel's FIFO user guide).
module scfifo #(
    parameter int lpm_width = 1, lpm_widthu = 1, lpm_numwords = 2, almost_full_value = 0, almost_empty_value = 0,
    parameter lpm_showahead = "OFF", add_ram_output_register = "OFF", allow_rwcycle_when_full = "OFF",
    parameter overflow_checking = "ON", underflow_checking = "ON", enable_ecc = "FALSE", use_eab = "ON",
    parameter intended_device_family = "", lpm_hint = "", lpm_type = "scfifo", maximum_depth = 0, ram_block_type = ""
) (
    input wire [lpm_width-1:0] data,
    input wire clock, wrreq, rdreq, `PLAYTEST_LOW(aclr), `PLAYTEST_LOW(sclr),
    output wire [lpm_width-1:0] q,
    output wire [lpm_widthu-1:0] usedw,
    output wire full, empty, almost_full, almost_empty,
    output wire [1:0] eccstatus
    `PLAYTEST_MACRO
);
  localparam bit IS_SHOW_AHEAD = lpm_showahead == "ON";
  localparam int ADDRESS_BITS = $clog2(lpm_numwords);
  `PLAYTEST_REQUIRE_TEXT(lpm_showahead, IS_SHOW_AHEAD || lpm_showahead == "OFF")
  `PLAYTEST_REQUIRE_TEXT(enable_ecc, enable_ecc == "FALSE")
  `PLAYTEST_REQUIRE_NUMBER(lpm_numwords, lpm_numwords >= 2)

  wire [ADDRESS_BITS:0] write_count, read_count;
  wire write = wrreq && (!full || allow_rwcycle_when_full == "ON" && rdreq), read = rdreq && !empty;
  playtest_fifo #(
      .WRITE_WIDTH(lpm_width), .READ_WIDTH(lpm_width), .WRITE_DEPTH(1 << ADDRESS_BITS), .IS_SHOW_AHEAD(IS_SHOW_AHEAD),
      .READ_STAGES(int'(IS_SHOW_AHEAD) + int'(add_ram_output_register == "ON"))
  ) u_fifo (
      .async_reset(aclr), .write_clock(clock), .write_reset(sclr), .write, .write_data(data), .write_count,
      .read_clock(clock), .read_reset(sclr), .read, .read_data(q), .read_count);
  assign {full, empty} = {write_count >= lpm_numwords, read_count == 0};
  assign {almost_full, almost_empty} = {write_count >= almost_full_value, write_count < almost_empty_value};
  assign {usedw, eccstatus} = {lpm_widthu'(write_count), 2'b0};

`ifdef VERILATOR
  always @(posedge clock)
    if (!aclr && !sclr) begin
      if (overflow_checking == "OFF" && wrreq && !write) $error("%m: write to a full FIFO, with no overflow_checking");
      if (underflow_checking == "OFF" && rdreq && !read) $error("%m: read of an empty FIFO, with no underflow_checking");
    end
`endif
endmodule
