// The game's state machine and its gravity timer.
module tetris_control
  import tetris_pkg::*;
#(
    parameter int GravityCycles = 12_500_000  // Spent in Hold between steps down.
) (
    input  logic   clk_i,
    input  logic   rst_ni,
    input  keys_t  pending_i,
    output keys_t  taken_o,     // In Hold: the accepted key, if any.
    output logic   fall_o,      // In Hold: the next step is down.
    input  logic   blocked_i,
    input  logic   row_full_i,
    input  logic   overflow_i,  // A settled cell lies in the hidden rows.
    output state_e state_o,
    output logic   clearing_o   // Full rows are being cleared.
);
  localparam int TimerWidth = $clog2(GravityCycles);

  state_e state_q, state_d;
  logic [TimerWidth-1:0] timer_q;

  assign state_o = state_q;
  assign fall_o = pending_i.down || timer_q == TimerWidth'(GravityCycles - 1);

  // Keys that have no effect in this state are discarded, so that they do not act in a later game.
  always_comb begin
    taken_o = '0;
    if (state_q == Idle) begin
      taken_o = pending_i;
    end else if (state_q == Hold) begin
      taken_o.start = pending_i.start;
      if (fall_o) taken_o.down = pending_i.down;
      else if (pending_i.rotate) taken_o.rotate = 1'b1;
      else if (pending_i.left) taken_o.left = 1'b1;
      else taken_o.right = pending_i.right;
    end
  end

  always_comb begin
    state_d = state_q;
    case (state_q)
      Idle: begin
        if (pending_i.start) state_d = New;
        else state_d = Idle;
      end
      New: state_d = Hold;
      Hold: begin
        if (fall_o) state_d = Down;
        else if (pending_i.rotate || pending_i.left || pending_i.right) state_d = Move;
        else state_d = Hold;
      end
      Down: begin
        if (blocked_i) state_d = Remove1;
        else state_d = Shift;
      end
      Move: begin
        if (blocked_i) state_d = Hold;
        else state_d = Shift;
      end
      Shift: state_d = Hold;
      Remove1: state_d = Remove2;
      Remove2: begin
        if (row_full_i) state_d = Remove2;
        else state_d = IsDie;
      end
      IsDie: begin
        if (overflow_i) state_d = Stop;
        else state_d = New;
      end
      default: state_d = Idle;  // Stop
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) state_q <= Idle;
    else state_q <= state_d;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      timer_q <= '0;
      clearing_o <= 1'b0;
    end else begin
      if (state_q == Hold) timer_q <= fall_o ? '0 : timer_q + 1'b1;
      clearing_o <= state_d == Remove2;
    end
  end
endmodule
