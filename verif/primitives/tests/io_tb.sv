`timescale 1ns / 1ps
`include "checks.svh"
// I/O buffers, DDR registers, serializers and flip-flops.
module io_tb;
  logic clk = 0, reset = 1, data = 0, tristate = 0;
  always #10 clk = !clk;
  // `data` changes between clock edges. Bit n of `seen` is its value n edges before the last one.
  logic [31:0] seen = 0;
  always @(posedge clk or negedge clk) begin
    seen <= {seen[30:0], data};
    #5 {data, tristate} = 2'($urandom);
  end
  logic [3:0][1:0] pairs = 0;  // Element n is {first, second} at the rising edge n cycles before the last one.
  always @(posedge clk) pairs <= {pairs[2:0], data, tristate};

  wire [2:0] input_1, input_2;
  IDDR #(.DDR_CLK_EDGE("OPPOSITE_EDGE")) u_iddr_0 (.C(clk), .D(data), .R(reset), .Q1(input_1[0]), .Q2(input_2[0]));
  IDDR #(.DDR_CLK_EDGE("SAME_EDGE")) u_iddr_1 (.C(clk), .D(data), .S(reset), .Q1(input_1[1]), .Q2(input_2[1]));
  IDDR #(.DDR_CLK_EDGE("SAME_EDGE_PIPELINED")) u_iddr_2 (.C(clk), .D(data), .Q1(input_1[2]), .Q2(input_2[2]));
  wire [1:0] ecp5_input, intel_input, ice40_input, bidirectional_input;
  IDDRX1F u_iddrx1f (.SCLK(clk), .D(data), .Q0(ecp5_input[0]), .Q1(ecp5_input[1]));
  altddio_in u_altddio_in (.inclock(clk), .datain(data), .dataout_h(intel_input[0]), .dataout_l(intel_input[1]), .aclr());
  wire intel_pin = data;
  input_pad u_input_pad (.clk, .pin(data), .pair(ice40_input));
  altddio_bidir u_altddio_bidir (
      .padio(intel_pin), .oe(1'b0), .inclock(clk), .dataout_h(bidirectional_input[0]), .dataout_l(bidirectional_input[1]));

  wire same_edge, opposite_edge, ecp5_output, intel_output, ice40_output;
  ODDR #(.DDR_CLK_EDGE("SAME_EDGE")) u_oddr_0 (.C(clk), .D1(data), .D2(tristate), .S(reset), .Q(same_edge));
  ODDR u_oddr_1 (.C(clk), .D1(data), .D2(data), .Q(opposite_edge));
  ODDRX1F u_oddrx1f (.SCLK(clk), .D0(data), .D1(tristate), .Q(ecp5_output));
  altddio_out u_altddio_out (.outclock(clk), .datain_h(data), .datain_l(tristate), .dataout(intel_output));
  SB_IO #(.PIN_TYPE(6'b010001)) u_sb_output (.PACKAGE_PIN(ice40_output), .OUTPUT_CLK(clk), .D_OUT_0(data), .D_OUT_1(data));

  wire [5:0] flops;
  FDRE u_fdre (.C(clk), .CE(1'b1), .R(1'b0), .D(data), .Q(flops[0]));
  FD1S3BX u_fd1s3bx (.CK(clk), .PD(1'b0), .D(data), .Q(flops[1]));
  SB_DFF u_sb_dff (.C(clk), .D(data), .Q(flops[2]));
  DFFCE u_gowin_dff (.CLK(clk), .CE(1'b1), .CLEAR(1'b0), .D(data), .Q(flops[3]));
  DFFE u_dffe (.clk, .d(data), .prn(!reset), .q(flops[4]));
  dff u_dff (.clk, .d(data), .clrn(!reset), .q(flops[5]));

  wire [6:0] inputs, inverted;
  wire [2:0] leds;
  tri1 [6:0] pads;
  IBUFDS u_ibufds (.I(data), .IB(!data), .O(inputs[0]));
  IBUFGDS u_ibufgds (.I(data), .IB(!data), .O(inputs[1]));
  IBUFDS_DIFF_OUT u_diff_out (.I(data), .IB(!data), .O(inputs[2]), .OB(inverted[0]));
  OBUFDS u_obufds (.I(data), .O(inputs[3]), .OB(inverted[1]));
  wire global_pin = data;
  SB_GB_IO u_sb_gb_io (.PACKAGE_PIN(global_pin), .GLOBAL_BUFFER_OUTPUT(inputs[4]));
  OBUFTDS u_obuftds (.I(data), .T(tristate), .O(pads[0]));
  IOBUFDS u_iobufds (.I(data), .T(tristate), .IO(pads[1]));
  IOBUF u_iobuf (.I(data), .T(tristate), .IO(pads[2]));
  BB u_bb (.I(data), .T(tristate), .B(pads[3]));
  SB_IO #(.PIN_TYPE(6'b101001)) u_sb_io (.PACKAGE_PIN(pads[4]), .OUTPUT_ENABLE(!tristate), .D_OUT_0(data));
  OBZ u_obz (.I(data), .T(tristate), .O(pads[5]));
  TRELLIS_IO #(.DIR("BIDIR")) u_trellis_io (.I(data), .T(tristate), .B(pads[6]));
  IB u_ib (.I(data), .O(inputs[5]));
  OB u_ob (.I(data), .O(inputs[6]));
  SB_RGBA_DRV u_leds (.CURREN(1'b1), .RGBLEDEN(1'b1), .RGB0PWM(data), .RGB0(leds[0]));

  wire [4:0] tap;
  wire delayed, is_ready;
  logic [4:0] expected_tap = 30;
  IDELAYE2 #(.IDELAY_TYPE("VARIABLE"), .IDELAY_VALUE(30)) u_idelay (
      .C(clk), .CE(tristate), .INC(data), .IDATAIN(data), .DATAOUT(delayed), .CNTVALUEOUT(tap));
  IDELAYCTRL u_idelayctrl (.REFCLK(clk), .RST(reset), .RDY(is_ready));
  always @(posedge clk) if (tristate) expected_tap <= data ? expected_tap + 1 : expected_tap - 1;

  initial begin
    #95 `CHECK(8'b00_11_1_01_0, {input_1[0], input_2[0], input_1[1], input_2[1], same_edge, flops[5:4], is_ready})
    reset = 0;
    repeat (5) @(posedge clk);
    repeat (100) begin
      @(posedge clk) #1;
      `CHECK({seen[2], seen[0], seen[0], {3{seen[1]}}}, {input_1, input_2})
      `CHECK({seen[1], seen[2], {3{seen[1:0]}}}, {ecp5_input, intel_input, ice40_input, bidirectional_input})
      `CHECK({{4{seen[0]}}, pairs[2][1]}, {same_edge, opposite_edge, intel_output, ice40_output, ecp5_output})
      `CHECK({{6{seen[0]}}, expected_tap, 1'b1}, {flops, tap, is_ready})
      @(negedge clk) #1;
      `CHECK({{2{pairs[0][0], seen[0]}}, pairs[2][0]}, {same_edge, opposite_edge, intel_output, ice40_output, ecp5_output})
      `CHECK({{8{data}}, {3{!data}}, {7{data || tristate}}}, {inputs, delayed, inverted[1:0], leds[0], pads})
    end
    $display("io_tb finished");
  end

  // The patterns after each bitslip are those of UG471's figure, the first at the left.
  serdes_loop #(8, "DDR", 64'b00100111_10010011_10011100_01001110_01110010_00111001_11001001_11100100) u_ddr ();
  serdes_loop #(8, "SDR", 64'b10010011_00100111_01001110_10011100_00111001_01110010_11100100_11001001) u_sdr ();
  serdes_loop #(10, "DDR", {10'b1101000100, 10'b0110100010, 10'b0100010011}) u_wide ();
endmodule

// An SB_IO's inout pin on an input port.
module input_pad (
    input wire clk, pin,
    output wire [1:0] pair
);
  SB_IO #(.PIN_TYPE(6'b000000)) u_io (.PACKAGE_PIN(pin), .INPUT_CLK(clk), .D_IN_0(pair[0]), .D_IN_1(pair[1]));
endmodule

// An OSERDESE2 drives an ISERDESE2. It sends the first of PATTERNS, and checks each of the others after a bitslip.
module serdes_loop #(
    parameter int WIDTH = 8,
    parameter RATE = "DDR", PATTERNS = 0
);
  localparam int COUNT = $bits(PATTERNS) / WIDTH;
  logic clk = 0, divided = 0, reset = 1, bitslip = 0;
  always #2 clk = !clk;
  initial #2 forever #(RATE == "DDR" ? WIDTH : 2 * WIDTH) divided = !divided;
  logic [WIDTH-1:0] word = PATTERNS[WIDTH*(COUNT-1)+:WIDTH];
  wire [15:0] d = 16'({<<{word}}), q;
  wire [1:0] to_master, to_slave;
  wire serial;

`define DATA_PINS(name, bus, low) \
  .name``3(bus[low]), .name``4(bus[low+1]), .name``5(bus[low+2]), .name``6(bus[low+3]), .name``7(bus[low+4]), \
  .name``8(bus[low+5]), .CLK(clk), .CLKDIV(divided), .RST(reset)
  OSERDESE2 #(.DATA_WIDTH(WIDTH), .DATA_RATE_OQ(RATE), .TRISTATE_WIDTH(1)) u_output (
      .D1(d[0]), .D2(d[1]), `DATA_PINS(D, d, 2), .SHIFTIN1(to_master[0]), .SHIFTIN2(to_master[1]), .OQ(serial));
  OSERDESE2 #(.DATA_WIDTH(WIDTH), .DATA_RATE_OQ(RATE), .TRISTATE_WIDTH(1), .SERDES_MODE("SLAVE")) u_output_slave (
      `DATA_PINS(D, d, 8), .SHIFTOUT1(to_master[0]), .SHIFTOUT2(to_master[1]));
  ISERDESE2 #(.DATA_WIDTH(WIDTH), .DATA_RATE(RATE), .INTERFACE_TYPE("NETWORKING")) u_input (
      .D(serial), .BITSLIP(bitslip), .Q1(q[0]), .Q2(q[1]), `DATA_PINS(Q, q, 2), .SHIFTOUT1(to_slave[0]));
  ISERDESE2 #(.DATA_WIDTH(WIDTH), .DATA_RATE(RATE), .INTERFACE_TYPE("NETWORKING"), .SERDES_MODE("SLAVE")) u_input_slave (
      .SHIFTIN1(to_slave[0]), .BITSLIP(bitslip), `DATA_PINS(Q, q, 8));

  // Rotates `word` until it arrives unchanged, so that the first bitslip is also the receiver's first.
  initial begin
    repeat (2) @(negedge divided);
    reset = 0;
    repeat (WIDTH) begin
      repeat (6) @(negedge divided);
      if (q[WIDTH-1:0] != PATTERNS[WIDTH*(COUNT-1)+:WIDTH]) word = {word[0], word[WIDTH-1:1]};
    end
    for (int i = COUNT - 1; i >= 0; i--) begin
      `CHECK(PATTERNS[WIDTH*i+:WIDTH], q[WIDTH-1:0])
      bitslip = 1;
      @(negedge divided) bitslip = 0;
      repeat (3) @(negedge divided);
    end
    $display("serdes_loop finished");
  end
endmodule
