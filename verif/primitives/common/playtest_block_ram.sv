// A true dual-port block RAM of 9-bit bytes. An address counts data bits, without the ninth bits. A port of
// 1, 2 or 4 bits accesses part of a byte, and a wider port accesses whole bytes, each with its write enable.
// A read of an address that the other port writes at the same time returns the old data.
module playtest_block_ram #(
    parameter int BYTE_COUNT = 2048,
    parameter bit [9*BYTE_COUNT-1:0] CONTENTS = '0,
    // Element 0 of each array is for port A, and element 1 for port B. A width of 0 means unused.
    parameter bit [1:0][6:0] READ_WIDTH = '0, WRITE_WIDTH = '0,
    parameter bit [1:0] IS_WRITE_FIRST = '0, IS_READ_FIRST = '0, HAS_REGISTER = '0, RESET_NEEDS_ENABLE = '0,
    parameter bit [1:0][71:0] INITIAL_OUTPUT = '0, RESET_OUTPUT = '0
) (
    input wire [1:0] clock, enable, latch_reset, register_enable, register_reset, async_reset,
    input wire [1:0][$clog2(BYTE_COUNT)+2:0] address,
    input wire [1:0][7:0] write_enable,
    input wire [1:0][71:0] write_data,
    output wire [1:0][71:0] read_data
);
`ifdef VERILATOR
  logic [8:0] bytes[BYTE_COUNT];
  initial for (int i = 0; i < BYTE_COUNT; i++) bytes[i] = CONTENTS[9*i+:9];

  for (genvar p = 0; p < 2; p++) begin : g_port
    localparam int READ_BITS = READ_WIDTH[p], WRITE_BITS = WRITE_WIDTH[p];
    localparam int READ_BYTES = (READ_BITS + 8) / 9, WRITE_BYTES = (WRITE_BITS + 8) / 9;
    wire port_clock = clock[p], port_reset = async_reset[p];
    wire [31:0] read_index = 32'(address[p] >> 3) & -READ_BYTES, write_index = 32'(address[p] >> 3) & -WRITE_BYTES;
    wire [2:0] read_shift = READ_BITS < 9 ? 3'(address[p] & -READ_BITS) : 0;
    wire [2:0] write_shift = WRITE_BITS < 9 ? 3'(address[p] & -WRITE_BITS) : 0;
    wire [8:0] write_mask = WRITE_BITS < 9 ? 9'((1 << WRITE_BITS) - 1) << write_shift : '1;
    wire is_writing = |(write_enable[p] & 8'((1 << WRITE_BYTES) - 1));
    logic [71:0] latch = INITIAL_OUTPUT[p], register = INITIAL_OUTPUT[p];
    assign read_data[p] = (HAS_REGISTER[p] ? register : latch) & ~({72{1'b1}} << READ_BITS);

    // Returns byte `index` as this port's write leaves it.
    function automatic logic [8:0] get_written_byte(int unsigned index);
      int unsigned lane = index - write_index;
      if (lane >= WRITE_BYTES || !write_enable[p][lane]) return bytes[index];
      return bytes[index] & ~write_mask | write_data[p][9*lane+:9] << write_shift & write_mask;
    endfunction

    always @(posedge port_clock)
      for (int i = 0; i < WRITE_BYTES; i++)
        if (enable[p] && write_enable[p][i])
          for (int b = 0; b < 9; b += WRITE_BITS < 9 ? 1 : 9)
            if (WRITE_BITS >= 9) bytes[write_index+i] <= write_data[p][9*i+:9];
            else if (write_mask[b]) bytes[write_index][b] <= write_data[p][b-write_shift];

    always @(posedge port_clock or posedge port_reset)
      if (port_reset) {latch, register} <= {2{RESET_OUTPUT[p]}};
      else begin
        if (enable[p] && latch_reset[p]) latch <= RESET_OUTPUT[p];
        else if (enable[p] && (!is_writing || IS_WRITE_FIRST[p] || IS_READ_FIRST[p]))
          for (int i = 0; i < READ_BYTES; i++)
            latch[9*i+:9] <= (IS_WRITE_FIRST[p] ? get_written_byte(read_index + i) : bytes[read_index+i]) >> read_shift;
        if (register_reset[p] && (register_enable[p] || !RESET_NEEDS_ENABLE[p])) register <= RESET_OUTPUT[p];
        else if (register_enable[p]) register <= latch;
      end
  end
`endif
endmodule
