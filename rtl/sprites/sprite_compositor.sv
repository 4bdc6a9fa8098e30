// Turns the objects' attributes into a canvas's pixels, row by row, and into a set of collisions.
module sprite_compositor #(
    parameter int Objects = 16,  // 2 to 32.
    parameter int Width = 200,  // 2 to 2048, as Height.
    parameter int Height = 150,
    parameter int ChannelWidth = 4,  // Bits of each of red, green and blue: 1 to 8.
    parameter int RomDepth = 32768,  // A power of two, up to 65,536.
    parameter RomImage = "art.hex",
    localparam int ColourWidth = 3 * ChannelWidth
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

    input  logic                   start_i,    // Not during a frame, nor within Objects cycles of a reset.
    output logic                   latched_o,  // Writes completed by this cycle belong to this frame.
    output logic                   pixel_valid_o,
    output logic [ColourWidth-1:0] pixel_o,
    output logic                   painted_o   // With the last pixel. Later reads return its collisions.
);
  if (Objects < 2 || Objects > 32) begin : g_bad_count
    $error("sprite_compositor: Objects must be 2 to 32");
  end else if (Width < 2 || Width > 2048 || Height < 2 || Height > 2048) begin : g_bad_canvas
    $error("sprite_compositor: Width and Height must be 2 to 2048");
  end else if (ChannelWidth < 1 || ChannelWidth > 8) begin : g_bad_colour
    $error("sprite_compositor: ChannelWidth must be 1 to 8");
  end else if (RomDepth != 1 << $clog2(RomDepth) || RomDepth > 65536) begin : g_bad_rom
    $error("sprite_compositor: RomDepth must be a power of two, up to 65536");
  end

  logic [$clog2(Objects)-1:0] addressed, object;
  logic [Objects-1:0] collisions;
  logic [Objects-1:1] others;
  logic [ColourWidth-1:0] background;
  logic clear, touch, finishing;
  sprite_pkg::box_t box;
  sprite_pkg::appearance_t appearance;

  sprite_registers #(.Objects(Objects), .ColourWidth(ColourWidth)) u_registers (
      .*, .addressed_o(addressed), .collisions_i(collisions),
      .latch_i(start_i), .object_i(object), .box_o(box), .appearance_o(appearance), .background_o(background)
  );

  sprite_painter #(
      .Objects(Objects), .Width(Width), .Height(Height), .ColourWidth(ColourWidth),
      .RomDepth(RomDepth), .RomImage(RomImage)
  ) u_painter (
      .*, .start_i(latched_o), .object_o(object), .box_i(box), .appearance_i(appearance), .background_i(background),
      .clear_o(clear), .touch_o(touch), .others_o(others), .finishing_o(finishing)
  );

  sprite_collisions #(.Objects(Objects)) u_collisions (
      .clk_i, .rst_ni, .object_i(object), .clear_i(clear), .touch_i(touch), .others_i(others),
      .publish_i(finishing), .addressed_i(addressed), .collisions_o(collisions)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) painted_o <= 1'b0;
    else painted_o <= finishing;
  end
endmodule
