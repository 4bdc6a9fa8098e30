// Instantiates Dino's blocks so that their testbenches share one DUT. Only blocks whose clock runs cost CPU time.
module dino_blocks
  import dino_pkg::*;
(
    input logic rst_ni,
    input logic clk_i,  // Clocks the LFSRs and the modulo, collision, score and palette blocks.

    input  logic        lfsr_load_i,
    input  logic [15:0] lfsr_seed_i,
    input  logic        lfsr_draw_i,
    output logic [10:0] lfsr_o,
    output logic [15:0] wide_lfsr_o,

    input  logic        modulo_valid_i,
    input  logic [10:0] dividend_i,
    input  logic [ 9:0] divisor_i,
    output logic        modulo_valid_o,
    output logic [ 9:0] remainder_o,

    input  logic       collide_i,
    input  y_t         dino_y_i,
    input  logic       ducking_i,
    input  logic       present_i,
    input  logic [1:0] kind_i,
    input  x_t         x_i,
    input  y_t         y_i,
    input  logic [6:0] width_i,
    output logic       collision_done_o,
    output logic       hit_o,

    input  logic   score_clear_i,
    input  logic   score_step_i,
    input  speed_t speed_i,
    input  logic   record_i,
    output score_t score_o,
    output logic   nightfall_o,

    input  shade_t      shade_i,
    input  night_rate_t night_rate_i,
    output logic [7:0]  grey_o,

    input  logic           painter_clk_i,
    input  logic           paint_i,
    output logic           painted_o,
    output slot_index_t    slot_index_o,
    input  slot_t          slot_i,
    output logic           write_o,
    output pixel_address_t address_o,
    output shade_t         shade_o,

    input  logic uart_clk_i,  // These three clock the remaining blocks.
    input  logic game_clk_i,
    input  logic video_clk_i,
    output logic uart_rst_no,
    output logic game_rst_no,
    output logic video_rst_no,

    output logic        free_o,
    output logic        back_o,
    input  logic        painted_i,
    input  logic        vblank_i,
    output logic        showing_o,
    output logic        front_o,
    output night_rate_t night_rate_o,

    input  dino_sensor_pkg::motion_t motion_i,
    input  logic                     jump_ni,
    input  logic                     duck_ni,
    input  logic                     use_sensor_i,
    input  logic [10:0]              seed_i,
    output controls_t                controls_o
);
  lfsr u_lfsr (.clk_i, .rst_ni, .load_i(lfsr_load_i), .seed_i(lfsr_seed_i[10:0]), .draw_i(lfsr_draw_i), .value_o(lfsr_o));

  lfsr #(.Width(16), .Taps(16'hB400)) u_wide_lfsr (
      .clk_i, .rst_ni, .load_i(lfsr_load_i), .seed_i(lfsr_seed_i), .draw_i(lfsr_draw_i), .value_o(wide_lfsr_o)
  );

  dino_modulo u_modulo (.*, .valid_i(modulo_valid_i), .valid_o(modulo_valid_o));
  dino_collision u_collision (.*, .start_i(collide_i), .kind_i(kind_e'(kind_i)), .done_o(collision_done_o));
  dino_score u_score (.*, .clear_i(score_clear_i), .step_i(score_step_i));
  dino_palette u_palette (.*);
  dino_painter u_painter (.*, .clk_i(painter_clk_i), .start_i(paint_i), .done_o(painted_o));
  dino_resets u_resets (.*);
  dino_frame_link u_link (.*, .game_rst_ni(game_rst_no), .video_rst_ni(video_rst_no));
  dino_controls u_controls (.*, .uart_rst_ni(uart_rst_no), .clk_i(game_clk_i), .rst_ni(game_rst_no));
endmodule
