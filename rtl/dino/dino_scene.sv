// Converts the game state to the painter's 32 slots, one per cycle. Only this module has the sprite sheet's layout.
module dino_scene
  import dino_pkg::*;
(
    input  logic        clk_i,
    input  slot_index_t index_i,
    output slot_t       slot_o,  // A cycle after index_i.

    input  game_state_e state_i,
    input  logic [10:0] ground_i,  // How far the two strips have scrolled, below 1280.
    input  logic [ 1:0] animation_phase_i,  // Bit 1 animates the bird's wings, and bit 0 the dino's legs.
    input  night_t      night_i,
    input  runner_t     runner_i,
    input  logic        immune_blink_i,
    input  score_t      score_i,
    input  logic [ 3:0] lives_i,
    output logic [ 2:0] cloud_index_o,
    input  ring_entry_t cloud_i,
    output logic [ 2:0] obstacle_index_o,
    input  ring_entry_t obstacle_i
);
  // The first slot of each layer.
  localparam slot_index_t Stars = 2, Clouds = 4, Moon = 10, Obstacles = 11, Dino = 18, Score = 19;
  localparam slot_index_t HighLabel = 24, HighScore = 25, GameOver = 30;

  localparam logic [6:0] SpriteRow = 24, GlyphRow = 74;  // Rows of the sheet.

  function automatic slot_t make_ground_slot(logic second);
    logic wrapped = ground_i >= 11'(FieldWidth);
    x_t left = (wrapped ? x_t'(FieldWidth) : '0) - x_t'(ground_i);
    return '{0, second ^ wrapped ? 12 : 0, 640, 12, second ? left + x_t'(FieldWidth) : left, 127};
  endfunction

  function automatic slot_t make_star_slot(logic second);
    return '{second ? 567 : 558, SpriteRow, 9, 9, (second ? 390 : 210) - x_t'(night_i.moon_offset[7:1]),
             second ? 46 : 24};
  endfunction

  // verilator lint_off UNUSEDSIGNAL
  function automatic slot_t make_object_slot(ring_entry_t entry);  // entry.object.fast is unused.
    // verilator lint_on UNUSEDSIGNAL
    slot_t slot = '{512, SpriteRow, 10'(entry.object.width), 14, entry.x, 9'(entry.object.y)};
    case (entry.object.kind)
      SmallCactus: {slot.sheet_x, slot.height} = {10'd461, 6'd35};
      LargeCactus: {slot.sheet_x, slot.height} = {10'd386, 6'd50};
      Bird: {slot.sheet_x, slot.height} = {animation_phase_i[1] ? 10'd340 : 10'd294, 6'd40};
      Cloud: ;
    endcase
    return entry.present ? slot : '0;
  endfunction

  function automatic slot_t make_dino_slot();
    slot_t slot = '{0, SpriteRow, 44, 47, x_t'(DinoX), 9'(runner_i.y)};
    if (state_i == Crashed) slot.sheet_x = 132;
    else if (immune_blink_i) slot = '0;
    else if (runner_i.ducking) {slot.sheet_x, slot.width} = {animation_phase_i[0] ? 10'd235 : 10'd176, 10'd59};
    else if (state_i == Running && !runner_i.airborne) slot.sheet_x = animation_phase_i[0] ? 88 : 44;
    return slot;
  endfunction

  function automatic slot_t make_digit_slot(digits_t digits, logic [2:0] column, x_t left);
    return '{10'd168 + 10'd10 * 10'(digits[3'd4-column]), GlyphRow, 10, 13, left + x_t'(10) * x_t'(column), 6};
  endfunction

  logic stars_visible, has_high_score;
  assign stars_visible = night_i.rate > 6'd32;
  assign has_high_score = score_i.high_digits != '0;
  assign cloud_index_o = 3'(index_i - Clouds);
  assign obstacle_index_o = 3'(index_i - Obstacles);

  always_ff @(posedge clk_i) begin
    slot_o <= '0;
    if (index_i < Stars) begin
      slot_o <= make_ground_slot(index_i[0]);
    end else if (index_i < Clouds) begin
      if (stars_visible) slot_o <= make_star_slot(index_i[0]);
    end else if (index_i == Moon) begin
      if (stars_visible) slot_o <= '{10'd24 * 10'(night_i.moon_phase), GlyphRow, 24, 24,
                                     500 - x_t'(night_i.moon_offset), 26};
    end else if (index_i < Dino) begin
      slot_o <= make_object_slot(index_i < Moon ? cloud_i : obstacle_i);
    end else if (index_i == Dino) begin
      slot_o <= make_dino_slot();
    end else if (index_i < HighLabel) begin
      if (!score_i.blinking || state_i == Crashed)
        slot_o <= make_digit_slot(score_i.digits, 3'(index_i - Score), 580);
    end else if (index_i == HighLabel) begin
      if (has_high_score) slot_o <= '{268, GlyphRow, 20, 13, 490, 6};
    end else if (index_i < GameOver) begin
      if (has_high_score) slot_o <= make_digit_slot(score_i.high_digits, 3'(index_i - HighScore), 516);
    end else if (index_i == GameOver) begin
      if (state_i == Crashed) slot_o <= '{396, GlyphRow, 168, 28, 236, 44};
    end else if (lives_i != '0) begin
      slot_o <= '{288, GlyphRow, 10'd12 * 10'(lives_i), 11, 84, 7};
    end
  end
endmodule
