// Sends one 16-bit sample to both channels of an I2S DAC in every 256 cycles.
module pong_i2s (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [15:0] sample_i,  // Sampled at frame_o.
    output logic        frame_o,   // The cycle at whose end lrclk_o falls.
    output logic        bclk_o,
    output logic        lrclk_o,
    output logic        data_o
);
  logic [7:0] phase_q;
  logic [15:0] word_q;  // Rotates once for each channel.

  assign frame_o = phase_q == '1;
  assign bclk_o = phase_q[2];
  assign lrclk_o = phase_q[7];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      phase_q <= '0;
      word_q <= '0;
      data_o <= 1'b0;
    end else begin
      phase_q <= phase_q + 1'b1;
      if (phase_q[2:0] == '1) begin
        data_o <= word_q[15];
        word_q <= frame_o ? sample_i : {word_q[14:0], word_q[15]};
      end
    end
  end
endmodule
