`timescale 1ns / 1ps
`include "checks.svh"
// RAMs and ROMs. All get the same random accesses to 16 words of 32 bits, and are compared with one array.
module memories_tb;
  logic clk = 0, reset = 0;
  always #5 clk = !clk;
  logic [3:0] address = 0, other = 0, write = 0;
  logic [2:0] nibble = 0;
  logic [31:0] data = 0, words[16] = '{default: 0};
  logic [31:0] old_word, new_word, other_word, last_new_word = 0;

  wire [31:0] write_first, read_first, registered, sdp, xpm_first, xpm_other, xpm_async, intel_a;
  wire [3:0] narrow, ecp5_b, parity, intel_b, xpm_narrow;
  wire [15:0] half, ice40;
  wire [17:0] ecp5_a;
  wire [31:0] initialized;
  RAMB36E1 #(.READ_WIDTH_A(36), .WRITE_WIDTH_A(36), .READ_WIDTH_B(4), .WRITE_WIDTH_B(4)) u_ramb36 (
      .CLKARDCLK(clk), .ENARDEN(1'b1), .ADDRARDADDR({7'b0, address, 5'b0}), .WEA(write), .DIADI(data), .DIPADIP(4'b0),
      .DOADO(write_first), .CLKBWRCLK(clk), .ENBWREN(1'b1), .WEBWE(8'b0), .ADDRBWRADDR({7'b0, other, nibble, 2'b0}),
      .DOBDO(narrow));
  RAMB36E1 #(.READ_WIDTH_A(36), .WRITE_WIDTH_A(36), .DOA_REG(1), .SRVAL_A(36'h5_12345678)) u_registered (
      .CLKARDCLK(clk), .ENARDEN(1'b1), .ADDRARDADDR({7'b0, address, 5'b0}), .WEA(write), .DIADI(data), .DIPADIP(4'b0),
      .DOADO(registered), .DOPADOP(parity), .RSTREGARSTREG(reset), .ENBWREN(1'b0));
  RAMB18E1 #(.RAM_MODE("SDP"), .READ_WIDTH_A(36), .WRITE_WIDTH_B(36)) u_sdp (
      .CLKARDCLK(clk), .ENARDEN(1'b1), .ADDRARDADDR({5'b0, other, 5'b0}), .DOADO(sdp[15:0]), .DOBDO(sdp[31:16]),
      .CLKBWRCLK(clk), .ENBWREN(1'b1), .ADDRBWRADDR({5'b0, address, 5'b0}), .WEBWE(write), .DIADI(data[15:0]),
      .DIBDI(data[31:16]));
  RAMB18E1 #(
      .READ_WIDTH_A(18), .WRITE_WIDTH_A(18), .WRITE_MODE_A("NO_CHANGE"), .READ_WIDTH_B(9), .INIT_01(256'hCAFE),
      .INITP_00(256'h2_00000000)
  ) u_ramb18 (
      .CLKARDCLK(clk), .ENARDEN(1'b1), .ADDRARDADDR({6'b0, address, 4'b0}), .WEA(write[1:0]), .DIADI(data[15:0]),
      .DOADO(half), .CLKBWRCLK(clk), .ENBWREN(1'b1), .WEBWE(4'b0), .ADDRBWRADDR(14'(33 * 8)),
      .DOBDO(initialized[15:0]), .DOPBDOP(initialized[17:16]));
  logic [15:0] unchanged_half = 0;

  wire [13:0] ecp5_address = {6'b0, address, 2'b0, write[1:0]}, nibble_address = 14'(16 * 16 + 4);
  logic [17:0] ecp5_words[16] = '{default: 0};
  DP16KD #(.DATA_WIDTH_B(4), .WRITEMODE_A("WRITETHROUGH"), .INITVAL_01(320'h0005A)) u_dp16kd (
      .CLKA(clk), .CLKB(clk), .WEA(1'b1),
      .ADA0(ecp5_address[0]), .ADA1(ecp5_address[1]), .ADA2(ecp5_address[2]), .ADA3(ecp5_address[3]),
      .ADA4(ecp5_address[4]), .ADA5(ecp5_address[5]), .ADA6(ecp5_address[6]), .ADA7(ecp5_address[7]),
      .ADA8(ecp5_address[8]), .ADA9(ecp5_address[9]), .ADA10(ecp5_address[10]), .ADA11(ecp5_address[11]),
      .ADA12(ecp5_address[12]), .ADA13(ecp5_address[13]), .DIA0(data[0]), .DIA1(data[1]), .DIA2(data[2]),
      .DIA3(data[3]), .DIA4(data[4]), .DIA5(data[5]), .DIA6(data[6]), .DIA7(data[7]), .DIA8(data[8]),
      .DIA9(data[9]), .DIA10(data[10]), .DIA11(data[11]), .DIA12(data[12]), .DIA13(data[13]),
      .DIA14(data[14]), .DIA15(data[15]), .DIA16(data[16]), .DIA17(data[17]), .DOA0(ecp5_a[0]),
      .DOA1(ecp5_a[1]), .DOA2(ecp5_a[2]), .DOA3(ecp5_a[3]), .DOA4(ecp5_a[4]), .DOA5(ecp5_a[5]),
      .DOA6(ecp5_a[6]), .DOA7(ecp5_a[7]), .DOA8(ecp5_a[8]), .DOA9(ecp5_a[9]), .DOA10(ecp5_a[10]),
      .DOA11(ecp5_a[11]), .DOA12(ecp5_a[12]), .DOA13(ecp5_a[13]), .DOA14(ecp5_a[14]), .DOA15(ecp5_a[15]),
      .DOA16(ecp5_a[16]), .DOA17(ecp5_a[17]), .ADB0(nibble_address[0]), .ADB1(nibble_address[1]),
      .ADB2(nibble_address[2]), .ADB3(nibble_address[3]), .ADB4(nibble_address[4]), .ADB5(nibble_address[5]),
      .ADB6(nibble_address[6]), .ADB7(nibble_address[7]), .ADB8(nibble_address[8]), .ADB9(nibble_address[9]),
      .ADB10(nibble_address[10]), .ADB11(nibble_address[11]), .ADB12(nibble_address[12]),
      .ADB13(nibble_address[13]), .DOB0(ecp5_b[0]), .DOB1(ecp5_b[1]), .DOB2(ecp5_b[2]), .DOB3(ecp5_b[3]));
  SB_RAM40_4K u_ram40 (
      .RCLK(clk), .RE(1'b1), .RADDR(11'(other)), .RDATA(ice40), .WCLK(clk), .WE(1'b1), .WADDR(11'(address)),
      .WDATA(data[15:0]), .MASK(~{{8{write[1]}}, {8{write[0]}}}));

  xpm_memory_tdpram #(
      .MEMORY_SIZE(512), .ADDR_WIDTH_A(4), .ADDR_WIDTH_B(4), .BYTE_WRITE_WIDTH_A(8), .READ_LATENCY_A(2),
      .READ_LATENCY_B(1), .WRITE_MODE_A("write_first"), .READ_RESET_VALUE_A("12345678")
  ) u_tdpram (
      .clka(clk), .ena(1'b1), .addra(address), .wea(write), .dina(data), .douta(xpm_first), .rsta(reset), .enb(1'b1),
      .web(1'b0), .addrb(other), .doutb(xpm_other));
  xpm_memory_spram #(.MEMORY_SIZE(512), .ADDR_WIDTH_A(4), .BYTE_WRITE_WIDTH_A(8), .READ_LATENCY_A(1)) u_spram (
      .clka(clk), .ena(1'b1), .addra(address), .wea(write), .dina(data), .douta(read_first));
  xpm_memory_sdpram #(
      .MEMORY_SIZE(512), .ADDR_WIDTH_A(4), .ADDR_WIDTH_B(7), .BYTE_WRITE_WIDTH_A(8), .READ_DATA_WIDTH_B(4),
      .READ_LATENCY_B(1), .CLOCKING_MODE("independent_clock")
  ) u_sdpram (
      .clka(clk), .ena(1'b1), .addra(address), .wea(write), .dina(data), .clkb(clk), .enb(1'b1),
      .addrb({other, nibble}), .doutb(xpm_narrow));
  xpm_memory_dpdistram #(.MEMORY_SIZE(512), .ADDR_WIDTH_A(4), .ADDR_WIDTH_B(4), .BYTE_WRITE_WIDTH_A(8), .READ_LATENCY_B(0))
      u_dpdistram (.clka(clk), .ena(1'b1), .addra(address), .wea(write), .dina(data), .addrb(other), .doutb(xpm_async));
  wire [7:0] from_text, from_file;
  xpm_memory_sprom #(.MEMORY_SIZE(128), .ADDR_WIDTH_A(4), .READ_DATA_WIDTH_A(8), .READ_LATENCY_A(1), .MEMORY_INIT_PARAM("AB,c,EF"))
      u_sprom (.clka(clk), .ena(1'b1), .addra(address), .douta(from_text));
  xpm_memory_dprom #(
      .MEMORY_SIZE(128), .ADDR_WIDTH_B(4), .READ_DATA_WIDTH_A(8), .READ_DATA_WIDTH_B(8), .READ_LATENCY_B(1),
      .MEMORY_INIT_FILE("rom.mem")
  ) u_dprom (.clka(clk), .enb(1'b1), .addrb(address), .doutb(from_file));

  wire [11:0] from_mif, from_hex;
  altsyncram #(
      .width_a(32), .widthad_a(4), .width_byteena_a(4), .outdata_reg_a("CLOCK0"), .width_b(4), .widthad_b(7),
      .address_reg_b("CLOCK0")
  ) u_altsyncram (
      .clock0(clk), .address_a(address), .wren_a(1'b1), .byteena_a(write), .data_a(data), .q_a(intel_a),
      .address_b({other, nibble}), .q_b(intel_b));
  altsyncram #(.operation_mode("ROM"), .width_a(12), .widthad_a(4), .init_file("rom.mif")) u_mif (
      .clock0(clk), .address_a(address), .q_a(from_mif));
  altsyncram #(.operation_mode("ROM"), .width_a(12), .widthad_a(5), .init_file("rom.hex")) u_hex (
      .clock0(clk), .address_a({address[3], 1'b0, address[2:0]}), .q_a(from_hex));

  initial begin
    for (int cycle = 0; cycle < 1000; cycle++) begin
      @(negedge clk);
      {address, other, nibble} = 11'($urandom);
      data = $urandom;
      write = cycle < 16 ? 4'hF : $urandom % 2 ? 4'($urandom) : 4'b0;
      if (cycle < 16) address = 4'(cycle);
      reset = cycle % 50 == 49;
      {old_word, new_word, other_word} = {words[address], words[address], words[other]};
      for (int i = 0; i < 4; i++) if (write[i]) new_word[8*i+:8] = data[8*i+:8];
      for (int i = 0; i < 2; i++) if (write[i]) ecp5_words[address][9*i+:9] = data[9*i+:9];
      if (write[1:0] == 0) unchanged_half = old_word[15:0];
      words[address] = new_word;
      @(posedge clk) #1;
      if (cycle > 16) begin
        `CHECK({new_word, old_word, other_word}, {write_first, read_first, sdp})
        `CHECK({3{other_word[4*nibble+:4]}}, {narrow, intel_b, xpm_narrow})
        `CHECK(reset ? {4'h5, {2{32'h12345678}}} : {4'h0, {2{last_new_word}}}, {parity, registered, xpm_first})
        `CHECK({last_new_word, other_word, words[other]}, {intel_a, xpm_other, xpm_async})
        `CHECK({unchanged_half, other_word[15:0], 9'h1CA}, {half, ice40, initialized[16], initialized[7:0]})
        `CHECK({ecp5_words[address], 4'h5}, {ecp5_a, ecp5_b})
        `CHECK(8'(24'hEF0CAB >> 8 * address), from_text)
        `CHECK(8'(40'h5500002211 >> 8 * address), from_file)
        `CHECK(address == 10 ? 12'hFFF : address == 11 ? 12'h123 : address[0] ? 12'h0A2 : 12'h0A1, from_mif)
        `CHECK(address == 9 ? 12'h777 : 12'(36'h304102ABC >> 12 * address), from_hex)
      end
      last_new_word = new_word;
    end
    $display("memories_tb finished");
  end
endmodule
