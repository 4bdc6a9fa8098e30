`include "../common/playtest_macros.svh"

// An 18 Kb true dual-port block RAM (FPGA-TN-02204). At 18 bits, AD0 and AD1 are the byte enables.
module DP16KD #(
    parameter int DATA_WIDTH_A = 18, DATA_WIDTH_B = 18,
    parameter REGMODE_A = "NOREG", REGMODE_B = "NOREG", RESETMODE = "SYNC", ASYNC_RESET_RELEASE = "SYNC",
    parameter WRITEMODE_A = "NORMAL", WRITEMODE_B = "NORMAL", CSDECODE_A = "0b000", CSDECODE_B = "0b000",
    parameter GSR = "ENABLED", INIT_DATA = "STATIC", CLKAMUX = "CLKA", CLKBMUX = "CLKB",
    // Each is 320 bits, as a number or as a string such as "0x00FF".
    parameter
        INITVAL_00 = 0, INITVAL_01 = 0, INITVAL_02 = 0, INITVAL_03 = 0, INITVAL_04 = 0, INITVAL_05 = 0,
        INITVAL_06 = 0, INITVAL_07 = 0, INITVAL_08 = 0, INITVAL_09 = 0, INITVAL_0A = 0, INITVAL_0B = 0,
        INITVAL_0C = 0, INITVAL_0D = 0, INITVAL_0E = 0, INITVAL_0F = 0, INITVAL_10 = 0, INITVAL_11 = 0,
        INITVAL_12 = 0, INITVAL_13 = 0, INITVAL_14 = 0, INITVAL_15 = 0, INITVAL_16 = 0, INITVAL_17 = 0,
        INITVAL_18 = 0, INITVAL_19 = 0, INITVAL_1A = 0, INITVAL_1B = 0, INITVAL_1C = 0, INITVAL_1D = 0,
        INITVAL_1E = 0, INITVAL_1F = 0, INITVAL_20 = 0, INITVAL_21 = 0, INITVAL_22 = 0, INITVAL_23 = 0,
        INITVAL_24 = 0, INITVAL_25 = 0, INITVAL_26 = 0, INITVAL_27 = 0, INITVAL_28 = 0, INITVAL_29 = 0,
        INITVAL_2A = 0, INITVAL_2B = 0, INITVAL_2C = 0, INITVAL_2D = 0, INITVAL_2E = 0, INITVAL_2F = 0,
        INITVAL_30 = 0, INITVAL_31 = 0, INITVAL_32 = 0, INITVAL_33 = 0, INITVAL_34 = 0, INITVAL_35 = 0,
        INITVAL_36 = 0, INITVAL_37 = 0, INITVAL_38 = 0, INITVAL_39 = 0, INITVAL_3A = 0, INITVAL_3B = 0,
        INITVAL_3C = 0, INITVAL_3D = 0, INITVAL_3E = 0, INITVAL_3F = 0
) (
    input wire
        DIA0, DIA1, DIA2, DIA3, DIA4, DIA5, DIA6, DIA7, DIA8, DIA9, DIA10, DIA11, DIA12, DIA13, DIA14,
        DIA15, DIA16, DIA17, ADA0, ADA1, ADA2, ADA3, ADA4, ADA5, ADA6, ADA7, ADA8, ADA9, ADA10, ADA11,
        ADA12, ADA13, DIB0, DIB1, DIB2, DIB3, DIB4, DIB5, DIB6, DIB7, DIB8, DIB9, DIB10, DIB11, DIB12,
        DIB13, DIB14, DIB15, DIB16, DIB17, ADB0, ADB1, ADB2, ADB3, ADB4, ADB5, ADB6, ADB7, ADB8, ADB9,
        ADB10, ADB11, ADB12, ADB13, CLKA, CLKB,
    `PLAYTEST_HIGH(CEA), `PLAYTEST_HIGH(OCEA), `PLAYTEST_LOW(WEA), `PLAYTEST_LOW(RSTA), `PLAYTEST_LOW(CSA0),
    `PLAYTEST_LOW(CSA1), `PLAYTEST_LOW(CSA2), `PLAYTEST_HIGH(CEB), `PLAYTEST_HIGH(OCEB), `PLAYTEST_LOW(WEB),
    `PLAYTEST_LOW(RSTB), `PLAYTEST_LOW(CSB0), `PLAYTEST_LOW(CSB1), `PLAYTEST_LOW(CSB2),
    output wire
        DOA0, DOA1, DOA2, DOA3, DOA4, DOA5, DOA6, DOA7, DOA8, DOA9, DOA10, DOA11, DOA12, DOA13, DOA14,
        DOA15, DOA16, DOA17, DOB0, DOB1, DOB2, DOB3, DOB4, DOB5, DOB6, DOB7, DOB8, DOB9, DOB10, DOB11,
        DOB12, DOB13, DOB14, DOB15, DOB16, DOB17
    `PLAYTEST_CELL
);
  function automatic bit is_valid_mode(bit [119:0] mode);
    return mode == "NORMAL" || mode == "WRITETHROUGH" || mode == "READBEFOREWRITE";
  endfunction
  `PLAYTEST_REQUIRE_NUMBER(DATA_WIDTH_A, DATA_WIDTH_A inside {1, 2, 4, 9, 18})
  `PLAYTEST_REQUIRE_TEXT(WRITEMODE_A, is_valid_mode(WRITEMODE_A))
  `PLAYTEST_REQUIRE_TEXT(REGMODE_A, REGMODE_A == "NOREG" || REGMODE_A == "OUTREG")
  `PLAYTEST_REQUIRE_TEXT(CLKAMUX, CLKAMUX == "CLKA")
  `PLAYTEST_REQUIRE_NUMBER(DATA_WIDTH_B, DATA_WIDTH_B inside {1, 2, 4, 9, 18})
  `PLAYTEST_REQUIRE_TEXT(WRITEMODE_B, is_valid_mode(WRITEMODE_B))
  `PLAYTEST_REQUIRE_TEXT(REGMODE_B, REGMODE_B == "NOREG" || REGMODE_B == "OUTREG")
  `PLAYTEST_REQUIRE_TEXT(CLKBMUX, CLKBMUX == "CLKB")
  `PLAYTEST_REQUIRE_TEXT(RESETMODE, RESETMODE == "SYNC" || RESETMODE == "ASYNC")

`ifdef VERILATOR
  // Returns the 16 words of 18 bits in one INITVAL, which pads each to 20 bits.
  function automatic bit [287:0] decode_row(bit [655:0] value);
    bit [319:0] number = value[319:0];
    if (value[655:640] == "0x")
      for (int i = 0; i < 80; i++) number[4*i+:4] = value[8*i+:4] + (value[8*i+6] ? 4'd9 : 4'd0);
    for (int i = 0; i < 16; i++) decode_row[18*i+:18] = number[20*i+:18];
  endfunction
  localparam bit [18431:0] CONTENTS = {
      decode_row(INITVAL_3F), decode_row(INITVAL_3E), decode_row(INITVAL_3D), decode_row(INITVAL_3C),
      decode_row(INITVAL_3B), decode_row(INITVAL_3A), decode_row(INITVAL_39), decode_row(INITVAL_38),
      decode_row(INITVAL_37), decode_row(INITVAL_36), decode_row(INITVAL_35), decode_row(INITVAL_34),
      decode_row(INITVAL_33), decode_row(INITVAL_32), decode_row(INITVAL_31), decode_row(INITVAL_30),
      decode_row(INITVAL_2F), decode_row(INITVAL_2E), decode_row(INITVAL_2D), decode_row(INITVAL_2C),
      decode_row(INITVAL_2B), decode_row(INITVAL_2A), decode_row(INITVAL_29), decode_row(INITVAL_28),
      decode_row(INITVAL_27), decode_row(INITVAL_26), decode_row(INITVAL_25), decode_row(INITVAL_24),
      decode_row(INITVAL_23), decode_row(INITVAL_22), decode_row(INITVAL_21), decode_row(INITVAL_20),
      decode_row(INITVAL_1F), decode_row(INITVAL_1E), decode_row(INITVAL_1D), decode_row(INITVAL_1C),
      decode_row(INITVAL_1B), decode_row(INITVAL_1A), decode_row(INITVAL_19), decode_row(INITVAL_18),
      decode_row(INITVAL_17), decode_row(INITVAL_16), decode_row(INITVAL_15), decode_row(INITVAL_14),
      decode_row(INITVAL_13), decode_row(INITVAL_12), decode_row(INITVAL_11), decode_row(INITVAL_10),
      decode_row(INITVAL_0F), decode_row(INITVAL_0E), decode_row(INITVAL_0D), decode_row(INITVAL_0C),
      decode_row(INITVAL_0B), decode_row(INITVAL_0A), decode_row(INITVAL_09), decode_row(INITVAL_08),
      decode_row(INITVAL_07), decode_row(INITVAL_06), decode_row(INITVAL_05), decode_row(INITVAL_04),
      decode_row(INITVAL_03), decode_row(INITVAL_02), decode_row(INITVAL_01), decode_row(INITVAL_00)};

  wire [1:0][13:0] address = {
      ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0, ADA13, ADA12,
      ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0};
  wire [1:0][17:0] write_data = {
      DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9, DIB8, DIB7, DIB6, DIB5, DIB4, DIB3,
      DIB2, DIB1, DIB0, DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9, DIA8, DIA7, DIA6,
      DIA5, DIA4, DIA3, DIA2, DIA1, DIA0};
  wire [1:0][71:0] read_data;
  assign {
      DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9, DOB8, DOB7, DOB6, DOB5, DOB4, DOB3,
      DOB2, DOB1, DOB0, DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9, DOA8, DOA7, DOA6,
      DOA5, DOA4, DOA3, DOA2, DOA1, DOA0
  } = {read_data[1][17:0], read_data[0][17:0]};
  // The low bit of each character of "0b101" is its digit.
  wire [1:0] selected = {{CSB2, CSB1, CSB0} == {CSDECODE_B[16], CSDECODE_B[8], CSDECODE_B[0]},
                         {CSA2, CSA1, CSA0} == {CSDECODE_A[16], CSDECODE_A[8], CSDECODE_A[0]}};

  playtest_block_ram #(
      .BYTE_COUNT(2048), .CONTENTS(CONTENTS),
      .READ_WIDTH({7'(DATA_WIDTH_B), 7'(DATA_WIDTH_A)}), .WRITE_WIDTH({7'(DATA_WIDTH_B), 7'(DATA_WIDTH_A)}),
      .IS_WRITE_FIRST({WRITEMODE_B == "WRITETHROUGH", WRITEMODE_A == "WRITETHROUGH"}),
      .IS_READ_FIRST({WRITEMODE_B == "READBEFOREWRITE", WRITEMODE_A == "READBEFOREWRITE"}),
      .HAS_REGISTER({REGMODE_B == "OUTREG", REGMODE_A == "OUTREG"})
  ) u_ram (
      .clock({CLKB, CLKA}), .enable({CEB, CEA} & selected | {RSTB, RSTA}), .latch_reset({RSTB, RSTA}),
      .register_enable({OCEB, OCEA}), .register_reset({RSTB, RSTA}),
      .async_reset(RESETMODE == "ASYNC" ? {RSTB, RSTA} : 2'b0), .address,
      .write_enable({WEB && CEB && selected[1] ? 8'(DATA_WIDTH_B == 18 ? address[1][1:0] : 2'd1) : 8'b0,
                     WEA && CEA && selected[0] ? 8'(DATA_WIDTH_A == 18 ? address[0][1:0] : 2'd1) : 8'b0}),
      .write_data({72'(write_data[1]), 72'(write_data[0])}), .read_data);
`endif
endmodule
