// Generates the next obstacle and cloud when they are due: four LFSR draws for an obstacle, then two for a cloud.
module dino_spawner
  import dino_pkg::*;
(
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        load_i,  // A game starts: loads seed_i and clears the obstacle history.
    input  logic [10:0] seed_i,
    input  logic        start_i,
    input  speed_t      speed_i,
    input  logic        obstacle_due_i,
    input  logic        cloud_due_i,
    output logic        push_obstacle_o,
    output object_t     obstacle_o,
    output logic        push_cloud_o,
    output object_t     cloud_o,
    output logic [10:0] gap_o,   // With either push.
    output logic        done_o
);
  localparam speed_t SmallGroupSpeed = 4096, LargeGroupSpeed = 7168, BirdSpeed = 8704;

  // Each state but Idle waits for the draw that it names.
  typedef enum logic [2:0] {Idle, Kind, Variant, SpeedOffset, Gap, CloudHeight, CloudGap} state_e;

  state_e state_q, state_d;
  logic draw, drawn_q, remainder_valid, repeated_q;
  logic [10:0] random, min_gap;
  logic [9:0] range, choice;
  logic [1:0] kinds, group;
  kind_e kind;
  y_t cloud_y_q;

  lfsr u_lfsr (.clk_i, .rst_ni, .load_i, .seed_i, .draw_i(draw), .value_o(random));

  dino_modulo u_modulo (
      .clk_i, .rst_ni, .valid_i(drawn_q), .dividend_i(random), .divisor_i(range), .valid_o(remainder_valid),
      .remainder_o(choice)
  );

  assign kinds = speed_i >= BirdSpeed ? 2'd3 : 2'd2;
  assign min_gap = 11'(obstacle_o.width) * 11'(speed_i[13:Fraction]) + (obstacle_o.kind == Bird ? 11'd150 : 11'd120);

  always_comb begin
    state_d = Idle;
    range = 10'd300;
    case (state_q)
      Idle: if (obstacle_due_i) state_d = Kind; else if (cloud_due_i) state_d = CloudHeight;
      Kind: {state_d, range} = {Variant, 10'(kinds)};
      Variant: {state_d, range} = {SpeedOffset, 10'd3};
      SpeedOffset: {state_d, range} = {Gap, 10'd2};
      Gap: {state_d, range} = {cloud_due_i ? CloudHeight : Idle, min_gap[10:1]};
      CloudHeight: {state_d, range} = {CloudGap, 10'd41};
      default: ;
    endcase
  end

  assign draw = (start_i || remainder_valid) && state_d != Idle;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      drawn_q <= 1'b0;
      done_o <= 1'b0;
    end else begin
      if (start_i || remainder_valid) state_q <= state_d;
      drawn_q <= draw;
      done_o <= (start_i || remainder_valid) && state_d == Idle;
    end
  end

  // A third consecutive obstacle of one kind is replaced by the next kind.
  always_comb begin
    kind = kind_e'(choice[1:0]);
    if (repeated_q && kind == obstacle_o.kind) kind = kind + 2'd1 == kinds ? SmallCactus : kind_e'(kind + 2'd1);
  end

  assign group = speed_i > (obstacle_o.kind == SmallCactus ? SmallGroupSpeed : LargeGroupSpeed)
               ? choice[1:0] + 2'd1 : 2'd1;

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      obstacle_o.kind <= Cloud;  // Differs from every obstacle kind.
    end else if (remainder_valid) begin
      case (state_q)
        Kind: {obstacle_o.kind, repeated_q} <= {kind, kind == obstacle_o.kind};
        Variant:
        case (obstacle_o.kind)
          SmallCactus: {obstacle_o.y, obstacle_o.width} <= {7'd105, 7'(SmallWidth) * 7'(group)};
          LargeCactus: {obstacle_o.y, obstacle_o.width} <= {7'd90, 7'(LargeWidth) * 7'(group)};
          default: {obstacle_o.y, obstacle_o.width} <= {7'd100 - 7'd25 * 7'(choice[1:0]), 7'(BirdWidth)};
        endcase
        SpeedOffset: obstacle_o.fast <= choice[0];
        CloudHeight: cloud_y_q <= 7'd30 + 7'(choice[5:0]);
        default: ;
      endcase
    end
  end

  assign push_obstacle_o = remainder_valid && state_q == Gap;
  assign push_cloud_o = remainder_valid && state_q == CloudGap;
  assign cloud_o = '{kind: Cloud, y: cloud_y_q, width: 7'(CloudWidth), fast: 1'b0};
  assign gap_o = (state_q == Gap ? min_gap : 11'd100) + 11'(choice);
endmodule
