// The demonstration game's state. In each step both bats' collisions are applied in turn, and then everything moves.
module wizard_rules
  import wizard_pkg::*;
(
    input logic clk_i,
    input logic rst_ni,

    input logic             collide_i,
    input logic             bat_i,
    input logic             bites_i,  // That bat touches the wizard.
    input logic [Bolts-1:0] hit_by_i,

    input logic move_i,
    input pad_t pad_i,

    output wizard_t wizard_o,
    output bolts_t  bolts_o,
    output bats_t   bats_o
);
  localparam logic [8:0] RightEnd = 9'd384;

  logic fire_held_q;

  // A new press of fire launches the first free bolt.
  function automatic logic is_launched(int bolt);
    is_launched = pad_i.fire && !fire_held_q;
    for (int i = 0; i < bolt; i++) is_launched &= bolts_o[i].life != '0;
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      wizard_o <= '{x: 9'd120, default: '0};
      bolts_o <= '0;
      bats_o <= {9'd126, 9'd255};
      fire_held_q <= 1'b0;
    end else if (collide_i) begin
      if (bites_i || hit_by_i != '0) bats_o[bat_i] <= '0;
      for (int i = 0; i < Bolts; i++) if (hit_by_i[i]) bolts_o[i].life <= '0;
      if (hit_by_i != '0) begin
        wizard_o.ones <= wizard_o.ones == 4'd9 ? '0 : wizard_o.ones + 1'b1;
        if (wizard_o.ones == 4'd9) wizard_o.tens <= wizard_o.tens == 4'd9 ? '0 : wizard_o.tens + 1'b1;
      end
      if (bites_i) begin
        wizard_o.shake <= '1;
        if (wizard_o.wounds == 2'd2) {wizard_o.wounds, wizard_o.tens, wizard_o.ones} <= '0;
        else wizard_o.wounds <= wizard_o.wounds + 1'b1;
      end
    end else if (move_i) begin
      if (pad_i.left != pad_i.right) begin
        wizard_o.leftwards <= pad_i.left;
        wizard_o.stride <= wizard_o.stride + 1'b1;
        if (wizard_o.x != (pad_i.left ? '0 : RightEnd)) wizard_o.x <= wizard_o.x + (pad_i.left ? '1 : 9'd1);
      end else begin
        wizard_o.stride <= '0;
      end
      if (wizard_o.shake != '0) wizard_o.shake <= wizard_o.shake - 1'b1;
      for (int i = 0; i < 2; i++) bats_o[i] <= bats_o[i] + 1'b1;
      fire_held_q <= pad_i.fire;
      for (int i = 0; i < Bolts; i++) begin
        if (bolts_o[i].life != '0) begin
          bolts_o[i].life <= bolts_o[i].life - 1'b1;
          bolts_o[i].x <= bolts_o[i].x + (bolts_o[i].leftwards ? -10'sd3 : 10'sd3);
        end else if (is_launched(i)) begin
          bolts_o[i] <= '{life: '1, leftwards: wizard_o.leftwards, x: 10'(wizard_o.x) + 10'd4};
        end
      end
    end
  end
endmodule
