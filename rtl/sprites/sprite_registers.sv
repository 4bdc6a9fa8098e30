// The APB port, and the objects' attributes: as written, and as latched for the painter. Both are small RAMs, so a
// latch is a sweep of one cycle an object. Transfers wait meanwhile, which makes it atomic. Another sweep clears the
// objects after a reset.
module sprite_registers
  import sprite_pkg::*;
#(
    parameter int Objects = 16,
    parameter int ColourWidth = 12,
    localparam int IndexWidth = $clog2(Objects)
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        psel_i,
    input  logic        penable_i,
    input  logic        pwrite_i,
    input  logic [ 9:0] paddr_i,
    input  logic [31:0] pwdata_i,
    output logic [31:0] prdata_o,
    output logic        pready_o,
    output logic        pslverr_o,

    output logic [IndexWidth-1:0] addressed_o,   // The object whose collisions_i a read returns.
    input  logic [   Objects-1:0] collisions_i,

    input  logic                   latch_i,
    output logic                   latched_o,
    input  logic [ IndexWidth-1:0] object_i,
    output box_t                   box_o,
    output appearance_t                  appearance_o,
    output logic [ColourWidth-1:0] background_o
);
  typedef enum logic [1:0] {Clearing, Serving, Latching} state_e;

  state_e state_q;
  logic [IndexWidth-1:0] sweep_q;

  control_t controls[Objects];
  point_t positions[Objects];
  image_t images[Objects];
  point_t camera_q;
  logic [ColourWidth-1:0] background_q;

  box_t boxes[Objects];
  appearance_t looks[Objects];

  logic clearing, serving, swept, accept, write, is_object;
  logic [31:0] data;
  word_e word;
  control_t control;
  point_t position, offset;
  image_t image;

  assign clearing = state_q == Clearing;
  assign serving = state_q == Serving;
  assign swept = sweep_q == IndexWidth'(Objects - 1);
  assign accept = psel_i && penable_i && !pready_o && serving;
  assign write = accept && pwrite_i;
  assign is_object = paddr_i[9:4] < 6'(Objects) && paddr_i[1:0] == '0;
  assign word = word_e'(paddr_i[3:2]);
  assign data = clearing ? '0 : pwdata_i;

  assign addressed_o = serving ? paddr_i[4+:IndexWidth] : sweep_q;
  assign control = controls[addressed_o];
  assign position = positions[addressed_o];
  assign image = images[addressed_o];
  assign offset = control.overlay ? '0 : camera_q;

  assign box_o = boxes[object_i];
  assign appearance_o = looks[object_i];

  function automatic logic is_written(word_e selected);
    return clearing || (write && is_object && word == selected);
  endfunction

  always_ff @(posedge clk_i) begin
    if (is_written(Control)) controls[addressed_o] <= {data[31:16], data[6:4], data[1:0]};
    if (is_written(Position)) positions[addressed_o] <= {data[27:16], data[11:0]};
    if (is_written(Image)) images[addressed_o] <= data[21:0];
    if (state_q == Latching) begin
      boxes[sweep_q] <= '{
          top: 13'(position.y) - 13'(offset.y),
          left: 13'(position.x) - 13'(offset.x),
          height: control.valid ? control.height : '0,
          width: control.width
      };
      looks[sweep_q] <= '{control.layer, image};
      background_o <= background_q;
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      state_q <= Clearing;
      sweep_q <= '0;
      latched_o <= 1'b0;
    end else begin
      latched_o <= state_q == Latching && swept;
      if (serving) begin
        if (latch_i) state_q <= Latching;
      end else if (swept) begin
        state_q <= Serving;
        sweep_q <= '0;
      end else begin
        sweep_q <= sweep_q + 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pready_o <= 1'b0;
      camera_q <= '0;
      background_q <= '0;
    end else begin
      pready_o <= accept;
      if (write && paddr_i == CameraAddress) camera_q <= {pwdata_i[27:16], pwdata_i[11:0]};
      if (write && paddr_i == BackgroundAddress) background_q <= pwdata_i[ColourWidth-1:0];
    end
  end

  // prdata_o and pslverr_o are valid only with pready_o.
  always_ff @(posedge clk_i) begin
    pslverr_o <= 1'b0;
    if (is_object) begin
      unique case (word)
        Control: prdata_o <= pack_control(control);
        Position: prdata_o <= pack_point(position);
        Image: prdata_o <= 32'(image);
        Collisions: prdata_o <= 32'(collisions_i);
      endcase
    end else if (paddr_i == CameraAddress) begin
      prdata_o <= pack_point(camera_q);
    end else if (paddr_i == BackgroundAddress) begin
      prdata_o <= 32'(background_q);
    end else begin
      prdata_o <= '0;
      pslverr_o <= 1'b1;
    end
  end
endmodule
