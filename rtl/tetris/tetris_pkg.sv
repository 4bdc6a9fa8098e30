// The field, the pieces and the control's states.
package tetris_pkg;
  localparam int Rows = 24;
  localparam int HiddenRows = 4;
  localparam int Columns = 10;

  typedef logic [Rows-1:0][Columns-1:0] field_t;  // Row 0 is on top.
  typedef logic [Rows-1:HiddenRows][Columns-1:0] picture_t;

  typedef struct packed {logic start, down, right, left, rotate;} keys_t;

  typedef enum logic [3:0] {Idle, New, Hold, Down, Move, Shift, Remove1, Remove2, IsDie, Stop} state_e;
  typedef enum logic [2:0] {O, L, J, I, T, Z, S} kind_e;

  typedef struct packed {
    logic [4:0] row;
    logic [3:0] column;  // One step past the left wall is 15.
    kind_e kind;
    logic [3:0] orientation;  // One-hot.
  } piece_t;

  // Rows -1 to 2 around the pivot, a digit each from the right; in a digit, columns -1 to 2 from bit 0.
  typedef logic [3:0][3:0] shape_t;

  function automatic shape_t get_shape(kind_e kind, logic [3:0] orientation);
    case ({kind, orientation})
      {L, 4'b0001}: get_shape = 16'h0622;
      {L, 4'b0010}: get_shape = 16'h0074;
      {L, 4'b0100}: get_shape = 16'h0223;
      {L, 4'b1000}: get_shape = 16'h0170;
      {J, 4'b0001}: get_shape = 16'h0322;
      {J, 4'b0010}: get_shape = 16'h0470;
      {J, 4'b0100}: get_shape = 16'h0226;
      {J, 4'b1000}: get_shape = 16'h0071;
      {I, 4'b0001}: get_shape = 16'h2222;
      {I, 4'b0010}: get_shape = 16'h00F0;
      {T, 4'b0001}: get_shape = 16'h0072;
      {T, 4'b0010}: get_shape = 16'h0232;
      {T, 4'b0100}: get_shape = 16'h0270;
      {T, 4'b1000}: get_shape = 16'h0262;
      {Z, 4'b0001}: get_shape = 16'h0264;
      {Z, 4'b0010}: get_shape = 16'h0063;
      {S, 4'b0001}: get_shape = 16'h0462;
      {S, 4'b0010}: get_shape = 16'h0036;
      default: get_shape = 16'h0660;  // O
    endcase
  endfunction

  // A shape's cells in the field and in the row under it. A cell past a wall wraps to the next row.
  typedef logic [Rows:0][Columns-1:0] cells_t;

  function automatic cells_t get_cells(shape_t shape, logic [4:0] row, logic [3:0] column);
    localparam int Pivot = Columns + 1;
    logic [$bits(cells_t)+Pivot-1:0] shape_bits;
    shape_bits = $bits(shape_bits)'({shape[3], Columns'(shape[2]), Columns'(shape[1]), Columns'(shape[0])});
    return cells_t'(shape_bits << (8'(row) * 8'(Columns) + 8'(column)) >> Pivot);
  endfunction
endpackage
