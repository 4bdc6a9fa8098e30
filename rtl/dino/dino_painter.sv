// Clears a frame buffer, then draws each slot into it, doubled and clipped, a pixel a cycle.
module dino_painter
  import dino_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic           start_i,
    output logic           done_o,  // One cycle, no sooner than the last write.
    output slot_index_t    slot_index_o,
    input  slot_t          slot_i,  // A cycle after slot_index_o.
    output logic           write_o,
    output pixel_address_t address_o,
    output shade_t         shade_o
);
  localparam int SheetWidth = 640, SheetPixels = SheetWidth * 102, RomLatency = 2;

  typedef enum logic [2:0] {Idle, Fill, Fetch, Clip, Done} state_e;
  typedef logic signed [11:0] edge_t;
  typedef struct packed {
    logic valid;
    logic clears;
    pixel_address_t address;
  } pixel_t;

  state_e state_q;
  logic clearing_q, visible, row_ends;
  edge_t left, right, top, bottom;  // The slot's first and last pixels inside the field.
  logic [9:0] left_q, right_q;
  logic [7:0] bottom_q;
  logic [10:0] x_q;  // x_q and y_q count buffer pixels.
  logic [8:0] y_q;
  logic [15:0] origin_q;  // The sprite sheet address that maps to the field's top left corner.
  pixel_t [RomLatency:1] pixels_q;
  shade_t shade;

  function automatic edge_t clip_last_pixel(edge_t first, edge_t length, edge_t limit);
    return (first + length > limit ? limit : first + length) - edge_t'(1);
  endfunction

  assign left = slot_i.x < 0 ? '0 : edge_t'(slot_i.x);
  assign top = slot_i.y < 0 ? '0 : edge_t'(slot_i.y);
  assign right = clip_last_pixel(edge_t'(slot_i.x), edge_t'(slot_i.width), edge_t'(FieldWidth));
  assign bottom = clip_last_pixel(edge_t'(slot_i.y), edge_t'(slot_i.height), edge_t'(FieldHeight));
  assign visible = left <= right && top <= bottom;
  assign row_ends = x_q == {right_q, 1'b1};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
      pixels_q <= '0;
    end else begin
      unique case (state_q)
        Idle: if (start_i) state_q <= Fill; else state_q <= Idle;
        Fill: if (row_ends && y_q == {bottom_q, 1'b1}) state_q <= Fetch; else state_q <= Fill;
        Fetch: if (slot_index_o == '0 && !clearing_q) state_q <= Done; else state_q <= Clip;
        Clip: if (visible) state_q <= Fill; else state_q <= Fetch;
        Done: state_q <= Idle;
      endcase
      pixels_q[1] <= '{state_q == Fill, clearing_q, 19'(y_q) * 19'(BufferWidth) + 19'(x_q)};
      pixels_q[2] <= pixels_q[1];
    end
  end

  always_ff @(posedge clk_i) begin
    if (state_q == Fill) begin
      x_q <= row_ends ? {left_q, 1'b0} : x_q + 1'b1;
      y_q <= y_q + 9'(row_ends);
    end else if (state_q == Clip) begin
      clearing_q <= 1'b0;
      slot_index_o <= slot_index_o + 1'b1;
      {x_q, y_q} <= {left[9:0], 1'b0, top[7:0], 1'b0};
      {left_q, right_q, bottom_q} <= {left[9:0], right[9:0], bottom[7:0]};
      origin_q <= (16'(slot_i.sheet_y) - 16'(slot_i.y)) * 16'(SheetWidth) + 16'(slot_i.sheet_x) - 16'(slot_i.x);
    end else if (state_q == Idle) begin
      clearing_q <= 1'b1;
      {slot_index_o, x_q, y_q} <= '0;
      {left_q, right_q, bottom_q} <= {10'd0, 10'(FieldWidth - 1), 8'(FieldHeight - 1)};
    end
  end

  rom #(.Width($bits(shade_t)), .Depth(SheetPixels), .Latency(RomLatency), .Image("sprites.hex")) u_sheet (
      .clk_i, .addr_i(origin_q + 16'(y_q[8:1]) * 16'(SheetWidth) + 16'(x_q[10:1])), .data_o(shade)
  );

  pixel_t pixel;
  assign pixel = pixels_q[RomLatency];
  assign write_o = pixel.valid && (pixel.clears || shade != '0);
  assign address_o = pixel.address;
  assign shade_o = pixel.clears ? '0 : shade;
  assign done_o = state_q == Done;
endmodule
