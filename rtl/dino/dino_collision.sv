// Tests each dino box against each box of one obstacle, one pair per cycle. The inputs must be stable until done_o.
module dino_collision
  import dino_pkg::*;
(
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       start_i,
    input  y_t         dino_y_i,
    input  logic       ducking_i,
    input  logic       present_i,
    input  kind_e      kind_i,
    input  x_t         x_i,
    input  y_t         y_i,
    input  logic [6:0] width_i,
    output logic       done_o,  // One cycle.
    output logic       hit_o    // Valid with done_o.
);
  localparam logic [2:0] LastDinoBox = 5, LastObstacleBox = 4;

  typedef struct packed {logic [6:0] x, y, w, h;} box_t;  // A shape with fewer boxes has empty ones.

  function automatic box_t get_dino_box(logic [2:0] index);
    case (index)
      0: get_dino_box = '{22, 0, 17, 16};
      1: get_dino_box = '{1, 18, 30, 9};
      2: get_dino_box = '{10, 35, 14, 8};
      3: get_dino_box = '{1, 24, 29, 5};
      4: get_dino_box = '{5, 30, 21, 4};
      default: get_dino_box = '{9, 34, 15, 4};
    endcase
    if (ducking_i) get_dino_box = '{1, 18, 42, 25};
  endfunction

  // In a group the middle box stretches, and the last is right-aligned.
  function automatic box_t get_obstacle_box(logic [2:0] index);
    logic group = width_i > 7'(LargeWidth);
    case ({kind_i, index})
      {SmallCactus, 3'd0}: get_obstacle_box = '{0, 7, 5, 27};
      {SmallCactus, 3'd1}: get_obstacle_box = '{4, 0, group ? width_i - 7'd12 : 7'd6, 34};
      {SmallCactus, 3'd2}: get_obstacle_box = '{width_i - 7'd7, 4, 7, 14};
      {LargeCactus, 3'd0}: get_obstacle_box = '{0, 12, 7, 38};
      {LargeCactus, 3'd1}: get_obstacle_box = '{8, 0, group ? width_i - 7'd17 : 7'd7, 49};
      {LargeCactus, 3'd2}: get_obstacle_box = '{group ? width_i - 7'd10 : 7'd13, 10, 10, 38};
      {Bird, 3'd0}: get_obstacle_box = '{15, 15, 16, 5};
      {Bird, 3'd1}: get_obstacle_box = '{18, 21, 24, 6};
      {Bird, 3'd2}: get_obstacle_box = '{2, 14, 4, 3};
      {Bird, 3'd3}: get_obstacle_box = '{6, 10, 4, 7};
      {Bird, 3'd4}: get_obstacle_box = '{10, 8, 6, 9};
      default: get_obstacle_box = '0;
    endcase
  endfunction

  // Whether two spans on one axis overlap; the second starts `offset` after the first. Adjacent spans do not overlap.
  function automatic logic has_span_overlap(x_t offset, logic [6:0] first_length, logic [6:0] second_length);
    return offset < x_t'(first_length) && offset > -x_t'(second_length);
  endfunction

  function automatic logic has_box_overlap(box_t body, box_t obstacle);
    return obstacle.w != '0
        && has_span_overlap(x_i + x_t'(obstacle.x) - x_t'(DinoX) - x_t'(body.x), body.w, obstacle.w)
        && has_span_overlap(x_t'(y_i) + x_t'(obstacle.y) - x_t'(dino_y_i) - x_t'(body.y), body.h, obstacle.h);
  endfunction

  logic busy_q, row_ends, last;
  logic [2:0] dino_index_q, obstacle_index_q;

  assign row_ends = obstacle_index_q == LastObstacleBox;
  assign last = busy_q && row_ends && dino_index_q == LastDinoBox;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      busy_q <= 1'b0;
      done_o <= 1'b0;
    end else begin
      busy_q <= start_i || (busy_q && !last);
      done_o <= last;
    end
  end

  always_ff @(posedge clk_i) begin
    if (busy_q) begin
      if (present_i && has_box_overlap(get_dino_box(dino_index_q), get_obstacle_box(obstacle_index_q))) hit_o <= 1'b1;
      obstacle_index_q <= row_ends ? '0 : obstacle_index_q + 1'b1;
      dino_index_q <= dino_index_q + 3'(row_ends);
    end else begin
      {dino_index_q, obstacle_index_q, hit_o} <= '0;
    end
  end
endmodule
