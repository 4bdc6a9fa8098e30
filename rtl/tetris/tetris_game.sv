// The game without its keys and its screen: control, datapath and merge.
module tetris_game
  import tetris_pkg::*;
#(
    parameter int GravityCycles = 12_500_000
) (
    input  logic     clk_i,
    input  logic     rst_ni,
    input  logic     frame_i,
    input  keys_t    pending_i,
    output keys_t    taken_o,
    output picture_t picture_o,
    output logic     clearing_o,  // picture_o may hold full rows.
    output state_e   state_o,     // state_o, field_o and piece_o are for testbenches.
    output field_t   field_o,
    output piece_t   piece_o
);
  logic fall, blocked, row_full, overflow;
  field_t merged;

  tetris_control #(.GravityCycles(GravityCycles)) u_control (
      .clk_i,
      .rst_ni,
      .pending_i,
      .taken_o,
      .fall_o    (fall),
      .blocked_i (blocked),
      .row_full_i(row_full),
      .overflow_i(overflow),
      .state_o,
      .clearing_o
  );

  tetris_datapath u_datapath (
      .clk_i,
      .rst_ni,
      .frame_i,
      .state_i   (state_o),
      .clearing_i(clearing_o),
      .fall_i    (fall),
      .rotate_i  (pending_i.rotate),
      .left_i    (pending_i.left),
      .merged_i  (merged),
      .field_o,
      .piece_o,
      .blocked_o (blocked),
      .row_full_o(row_full),
      .overflow_o(overflow)
  );

  tetris_merge u_merge (
      .state_i  (state_o),
      .settled_i(field_o[Rows-1:HiddenRows]),
      .piece_i  (piece_o),
      .merged_o (merged)
  );

  assign picture_o = merged[Rows-1:HiddenRows];

`ifndef SYNTHESIS
  // verilator lint_off SYNCASYNCNET
  piece_lies_in_free_cells :
  assert property (@(posedge clk_i) disable iff (!rst_ni)
                   state_o == Shift |=> $countones(merged) == $countones(field_o) + 4);
  no_full_row_is_left :
  assert property (@(posedge clk_i) disable iff (!rst_ni) row_full |-> clearing_o);
  // verilator lint_on SYNCASYNCNET
`endif
endmodule
