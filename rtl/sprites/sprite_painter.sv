// Paints the canvas line by line, through one ROM port. Each object's span goes into a line buffer, a pixel a cycle,
// the highest object number first. The line is then sent out and refilled with the background. Each pixel of the
// buffer also lists the objects that are opaque there, which gives the collisions.
module sprite_painter
  import sprite_pkg::*;
#(
    parameter int Objects = 16,
    parameter int Width = 200,
    parameter int Height = 150,
    parameter int ColourWidth = 12,
    parameter int RomDepth = 32768,
    parameter RomImage = "art.hex",
    localparam int IndexWidth = $clog2(Objects)
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic                   start_i,
    output logic [ IndexWidth-1:0] object_o,
    input  box_t                   box_i,
    input  appearance_t                  appearance_i,
    input  logic [ColourWidth-1:0] background_i,

    output logic               clear_o,  // object_o is processed for the first time in this frame.
    output logic               touch_o,   // object_o is opaque at a pixel where others_o are.
    output logic [Objects-1:1] others_o,

    output logic                   pixel_valid_o,
    output logic [ColourWidth-1:0] pixel_o,
    output logic                   finishing_o  // The cycle before the last pixel.
);
  localparam int XWidth = $clog2(Width), YWidth = $clog2(Height + 1), AddrWidth = $clog2(RomDepth);

  typedef enum logic [2:0] {Idle, Flush, Find, Address, Draw} state_e;

  typedef struct packed {
    logic [Objects-1:1] owners;  // Object 0 is drawn last, so it needs no bit.
    logic [2:0] layer;
    logic [ColourWidth-1:0] colour;
  } line_pixel_t;

  state_e state_q;
  logic [YWidth-1:0] y_q;  // The line that is being drawn, or that follows the one being flushed.
  logic [11:0] x_q;
  logic [AddrWidth-1:0] address_q;
  logic signed [12:0] row, right;
  logic [7:0] column;
  logic idle, on_line, in_span, line_sent, object_done;

  assign idle = state_q == Idle;
  assign row = 13'(y_q) - box_i.top;
  assign column = x_q[7:0] - box_i.left[7:0];
  assign right = box_i.left + 13'(box_i.width);
  // A sum that overflows is negative, and belongs to an object far outside the canvas.
  assign on_line = unsigned'(row) < 13'(box_i.height);
  assign in_span = signed'(13'(x_q)) < right && x_q < 12'(Width);
  assign object_done = (state_q == Find && !on_line) || (state_q == Draw && !in_span);
  assign line_sent = state_q == Flush && x_q == 12'(Width - 1);
  assign finishing_o = line_sent && y_q == YWidth'(Height);
  assign clear_o = state_q == Find && y_q == '0;

  // The first flush of a frame only fills the buffer.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Idle;
    end else begin
      unique case (state_q)
        Idle: begin
          if (start_i) state_q <= Flush;
          else state_q <= Idle;
        end
        Flush: begin
          if (finishing_o) state_q <= Idle;
          else if (line_sent) state_q <= Find;
          else state_q <= Flush;
        end
        Find: begin
          if (on_line) state_q <= Address;
          else if (object_o == '0) state_q <= Flush;
          else state_q <= Find;
        end
        Address: state_q <= Draw;
        Draw: begin
          if (in_span) state_q <= Draw;
          else if (object_o == '0) state_q <= Flush;
          else state_q <= Find;
        end
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (idle) y_q <= '0;
    else if (object_done && object_o == '0) y_q <= y_q + 1'b1;

    if (state_q == Flush) object_o <= IndexWidth'(Objects - 1);
    else if (object_done) object_o <= object_o - 1'b1;

    if (idle || object_done) x_q <= '0;
    else if (state_q == Find) x_q <= box_i.left < 0 ? '0 : box_i.left[11:0];
    else if (state_q != Address) x_q <= x_q + 1'b1;

    // base + (frame * height + row) * width + column, with one product a cycle.
    if (state_q == Find) begin
      address_q <= AddrWidth'(16'(appearance_i.image.frame) * 16'(box_i.height) + 16'(row[7:0]));
    end else if (state_q == Address) begin
      address_q <= AddrWidth'(appearance_i.image.base + 16'(address_q) * 16'(box_i.width) + 16'(column));
    end else begin
      address_q <= address_q + 1'b1;
    end
  end

  // The ROM word and the line buffer's pixel arrive one cycle after x_q, and the pixel is written back.
  logic drawing_q, flushing_q, opaque;
  logic [XWidth-1:0] behind_q;
  logic [ColourWidth-1:0] colour;
  line_pixel_t line_pixel, new_line_pixel, unused_line_pixel;

  always_ff @(posedge clk_i) begin
    behind_q <= XWidth'(x_q);
    drawing_q <= state_q == Draw && in_span;
    flushing_q <= state_q == Flush;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) pixel_valid_o <= 1'b0;
    else pixel_valid_o <= state_q == Flush && y_q != '0;
  end

  rom #(.Width(1 + ColourWidth), .Depth(RomDepth), .Latency(1), .Image(RomImage)) u_images (
      .clk_i, .addr_i(address_q), .data_o({opaque, colour})
  );

  ram #(.Width($bits(line_pixel_t)), .Depth(Width)) u_line (
      .a_clk_i(clk_i), .a_write_i(flushing_q || touch_o), .a_addr_i(behind_q), .a_data_i(new_line_pixel),
      .a_data_o(unused_line_pixel), .b_clk_i(clk_i), .b_addr_i(XWidth'(x_q)), .b_data_o(line_pixel)
  );

  assign touch_o = drawing_q && opaque;
  assign others_o = line_pixel.owners;
  assign pixel_o = line_pixel.colour;

  always_comb begin
    new_line_pixel = line_pixel;
    new_line_pixel.owners |= (Objects - 1)'((Objects'(1) << object_o) >> 1);
    if (flushing_q) new_line_pixel = '{owners: '0, layer: '0, colour: background_i};
    else if (appearance_i.layer >= line_pixel.layer)
      {new_line_pixel.layer, new_line_pixel.colour} = {appearance_i.layer, colour};
  end
endmodule
