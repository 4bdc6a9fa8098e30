// Receives 8N1 bytes on a clock of eight times the baud rate.
module dino_uart_rx (
    input  logic       clk_i,
    input  logic       rst_ni,
    input  logic       rx_i,     // Asynchronous.
    output logic       valid_o,  // One cycle, in the middle of a valid stop bit.
    output logic [7:0] data_o    // With valid_o.
);
  typedef enum logic [2:0] {Idle, Start, Data, Stop, WaitHigh} state_e;

  state_e state_q;
  logic sample, line_q, middle;
  logic [1:0] history_q;
  logic [2:0] phase_q, bit_q;

  // The spike filter's limit is a sample count, so the synchronizer must not stretch a pulse.
  synchronizer #(.ResetValue(1'b1), .RandomDelay(1'b0)) u_rx (.clk_i, .rst_ni, .d_i(rx_i), .q_o(sample));

  // line_q changes once three samples agree, which delays rising and falling edges equally.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      history_q <= '1;
      line_q <= 1'b1;
    end else begin
      history_q <= {history_q[0], sample};
      if (history_q == {2{sample}}) line_q <= sample;
    end
  end

  // Idle sees a bit's first sample, so phase 2 is its fourth: between 3/8 and 4/8 of the bit.
  assign middle = phase_q == 3'd2;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      valid_o <= 1'b0;
    end else begin
      valid_o <= state_q == Stop && middle && line_q;
      unique case (state_q)
        Idle: if (!line_q) state_q <= Start; else state_q <= Idle;
        Start: if (!middle) state_q <= Start; else if (line_q) state_q <= Idle; else state_q <= Data;
        Data: if (middle && bit_q == 3'd7) state_q <= Stop; else state_q <= Data;
        Stop: if (!middle) state_q <= Stop; else if (line_q) state_q <= Idle; else state_q <= WaitHigh;
        WaitHigh: if (line_q) state_q <= Idle; else state_q <= WaitHigh;
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    phase_q <= phase_q + 1'b1;
    if (state_q == Idle) begin
      phase_q <= '0;
      bit_q <= '0;
    end else if (state_q == Data && middle) begin
      data_o <= {line_q, data_o[7:1]};
      bit_q <= bit_q + 1'b1;
    end
  end
endmodule
