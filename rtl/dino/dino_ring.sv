// A ring buffer of objects that enter at the right edge, scroll left, and are popped once they are off screen.
module dino_ring
  import dino_pkg::*;
#(
    parameter int Depth = 7  // At most 7. The gaps keep it from filling.
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        move_i,
    input  speed_t      speed_i,
    input  logic        push_i,
    input  object_t     object_i,
    input  logic [10:0] gap_i,  // The gap behind object_i, in pixels.
    output logic        due_o,  // The newest object and its gap have passed the right edge.
    input  logic [ 2:0] index_i,  // 0 is the oldest.
    output ring_entry_t entry_o,
    output ring_entry_t oldest_o
);
  localparam speed_t BirdSpeedOffset = 819;  // 0.8 pixel.

  typedef logic signed [10+Fraction:0] position_t;
  typedef logic signed [11+Fraction:0] distance_t;

  object_t [Depth-1:0] objects_q;
  position_t [Depth-1:0] x_q;
  distance_t outside_q;  // How far the last object's gap still reaches past the right edge.
  logic [2:0] head_q, count_q, last_q, tail;
  logic pop;

  function automatic logic [2:0] wrap_index(logic [2:0] head, logic [2:0] offset);
    logic [3:0] sum = 4'(head) + 4'(offset);
    return 3'(sum >= 4'(Depth) ? sum - 4'(Depth) : sum);
  endfunction

  function automatic speed_t get_object_speed(kind_e kind, logic fast);
    return kind != Bird ? speed_i : fast ? speed_i + BirdSpeedOffset : speed_i - BirdSpeedOffset;
  endfunction

  function automatic ring_entry_t get_entry(logic present, logic [2:0] index);
    return '{present: present, x: x_q[index][Fraction+:11], object: objects_q[index]};
  endfunction

  assign entry_o = get_entry(index_i < count_q, wrap_index(head_q, index_i));
  assign oldest_o = get_entry(count_q != '0, head_q);
  assign tail = wrap_index(head_q, count_q);
  assign pop = oldest_o.present && oldest_o.x <= -x_t'(oldest_o.object.width);
  assign due_o = outside_q < 0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      head_q <= '0;
      count_q <= '0;
      outside_q <= '1;
    end else if (push_i) begin
      objects_q[tail] <= object_i;
      x_q[tail] <= position_t'(FieldWidth << Fraction);
      last_q <= tail;
      count_q <= count_q + 1'b1;
      outside_q <= (distance_t'(object_i.width) + distance_t'(gap_i)) << Fraction;
    end else if (move_i) begin
      for (int i = 0; i < Depth; i++) begin
        x_q[i] <= x_q[i] - position_t'(get_object_speed(objects_q[i].kind, objects_q[i].fast));
      end
      if (!due_o) begin
        outside_q <= outside_q - distance_t'(get_object_speed(objects_q[last_q].kind, objects_q[last_q].fast));
      end
    end else if (pop) begin
      head_q <= wrap_index(head_q, 3'd1);
      count_q <= count_q - 1'b1;
    end
  end
endmodule
