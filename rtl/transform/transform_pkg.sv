// Types of the transform unit. docs/designs/transform.md gives the instruction set and the address map.
package transform_pkg;
  localparam int Side = 4;
  localparam int Pes = Side * Side;  // In a cluster, numbered row by row.
  localparam int CodeWords = 256;
  localparam int DataWords = 128;

  typedef logic [31:0] word_t;
  typedef logic [$clog2(CodeWords)-1:0] pc_t;
  typedef logic [$clog2(Pes)-1:0] pe_t;
  typedef logic [3:0] links_t;  // From bit 0: north, east, south, west.

  // Opcodes from OpAdd upward have a result.
  typedef enum logic [3:0] {
    OpControl, OpStore, OpBeq, OpBlt,
    OpAdd, OpSub, OpAdds, OpAnd, OpOr, OpXor, OpShl, OpSrl, OpSra, OpMul, OpLi, OpLoad
  } op_e;

  // As an operand, 28 to 31 are the links. As a destination they discard the result.
  typedef logic [4:0] register_t;

  typedef struct packed {
    links_t    send;
    register_t rd;
  } destination_t;

  // The fields that replace the destination in an instruction without a result.
  typedef struct packed {
    logic flag;  // Inverts a branch's condition, and makes OpControl `loop` and not `halt`.
    pc_t  target;
  } branch_t;

  typedef struct packed {
    op_e          op;
    logic         again;
    destination_t to;
    register_t    ra;
    logic         immediate;
    logic [11:0]  b;
  } instruction_t;

  // One access to a data RAM over the interconnect.
  typedef struct packed {
    logic write;
    pe_t pe;
    logic [$clog2(DataWords)-1:0] word;
    word_t data;
  } access_t;
endpackage
