// Maps shade_i to a grey level, faded towards its inverse by night_rate_i.
module dino_palette
  import dino_pkg::*;
(
    input  logic        clk_i,
    input  shade_t      shade_i,
    input  night_rate_t night_rate_i,
    output logic [7:0]  grey_o  // A cycle later.
);
  localparam int Greys[8] = '{247, 247, 218, 185, 150, 115, 83, 40};  // Transparent maps to the lightest grey.

  typedef logic [511:0][7:0] table_t;

  // verilator coverage_off
  function automatic table_t make_fade_table();  // Runs at elaboration.
    for (int shade = 0; shade < 8; shade++) begin
      for (int rate = 0; rate < 64; rate++) begin
        make_fade_table[64*shade+rate] = 8'(Greys[shade] + (255 - 2 * Greys[shade]) * rate / 63);
      end
    end
  endfunction
  // verilator coverage_on

  localparam table_t FadeTable = make_fade_table();

  always_ff @(posedge clk_i) grey_o <= FadeTable[{shade_i, night_rate_i}];
endmodule
