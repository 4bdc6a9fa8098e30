// Synchronises contact_i, and updates held_o once it has been stable at a new level for Cycles cycles.
module debounce #(
    parameter int Cycles = 250_000,  // At least 2.
    parameter bit ActiveLow = 1'b0
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic contact_i,  // Asynchronous.
    output logic held_o,
    output logic pressed_o   // A one-cycle pulse as held_o rises.
);
  localparam int CountWidth = $clog2(Cycles);

  logic contact, closed, differs, settled;
  logic [CountWidth-1:0] count_q;

  synchronizer #(.ResetValue(ActiveLow)) u_contact (.clk_i, .rst_ni, .d_i(contact_i), .q_o(contact));

  assign closed = contact ^ ActiveLow;
  assign differs = closed != held_o;
  assign settled = differs && count_q == CountWidth'(Cycles - 1);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      count_q <= '0;
      held_o <= 1'b0;
      pressed_o <= 1'b0;
    end else begin
      count_q <= differs && !settled ? count_q + 1'b1 : '0;
      held_o <= held_o ^ settled;
      pressed_o <= settled && closed;
    end
  end
endmodule
