// The game clock domain: the knob, the LFSR and the rules. The BSV modules' resets are synchronous.
module pong_game
  import pong_pkg::*;
#(
    parameter int KnobStart = 30,  // Degrees.
    parameter int KnobSpan = 240,
    parameter int WinningScore = 11
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [10:0] seed_i,       // Sampled as ready_o rises.
    input  logic        tick_i,
    output logic        ready_o,      // The court has been painted.

    input  logic        xadc_eoc_i,
    output logic        xadc_den_o,
    output logic        xadc_dwe_o,
    output logic [ 6:0] xadc_daddr_o,
    input  logic        xadc_drdy_i,
    input  logic [15:0] xadc_do_i,

    output access_t     ram_o,
    input  logic [ 3:0] ram_pixel_i,  // Read data, one cycle after ram_o.

    output view_t       view_o,
    output logic        step_o,       // One cycle, as a step ends. The outputs below are zero at other times.
    output sides_t      hit_o,
    output sides_t      miss_o,
    output logic [ 2:0] sound_o
);
  if (KnobStart < 0 || KnobSpan < 1 || KnobStart + KnobSpan > 300) begin : g_invalid_knob_range
    $error("pong: KnobSpan must be at least 1, and KnobStart + KnobSpan within 0 to 300");
  end
  if (WinningScore < 1 || WinningScore > 11) begin : g_invalid_winning_score
    $error("pong: WinningScore must be from 1 to 11");
  end

  logic [11:0] level;
  logic [10:0] random;
  logic [7:0] knob;
  logic draw;

  mkKnobReader u_reader (
      .CLK    (clk_i),
      .RST_N  (rst_ni),
      .eoc    (xadc_eoc_i),
      .den    (xadc_den_o),
      .dwe    (xadc_dwe_o),
      .daddr  (xadc_daddr_o),
      .drdy   (xadc_drdy_i),
      .drpData(xadc_do_i),
      .level
  );

  mkKnobConverter u_converter (
      .CLK       (clk_i),
      .RST_N     (rst_ni),
      .startAngle(9'(KnobStart)),
      .spanAngle (9'(KnobSpan)),
      .code      (level),
      .paddleY   (knob)
  );

  lfsr u_lfsr (.clk_i, .rst_ni, .load_i(!ready_o), .seed_i, .draw_i(draw), .value_o(random));

  mkGame #(.winningScore(4'(WinningScore))) u_rules (
      .CLK     (clk_i),
      .RST_N   (rst_ni),
      .tick    (tick_i),
      .knob,
      .random,
      .draw,
      .ready   (ready_o),
      .access  (ram_o),
      .oldPixel(ram_pixel_i),
      .view    (view_o),
      .step    (step_o),
      .hit     (hit_o),
      .miss    (miss_o),
      .sound   (sound_o)
  );
endmodule
