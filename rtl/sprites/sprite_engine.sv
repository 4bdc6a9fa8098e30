// The sprite engine: objects in through APB, video out. sprite_compositor gives the limits of the parameters.
module sprite_engine #(
    parameter int Objects = 16,
    parameter int Width = 200,
    parameter int Height = 150,
    parameter int ChannelWidth = 4,
    parameter int RomDepth = 32768,
    parameter RomImage = "art.hex",
    parameter int FrameCycles = 666_667,  // The game frame period. The first starts half a period after reset.
    parameter video_pkg::mode_t Mode = video_pkg::Mode800x600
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

    output logic latched_o,  // Writes completed by this cycle belong to this frame.
    output logic painted_o,  // Later reads return this frame's collisions.

    output logic [ChannelWidth-1:0] red_o,
    output logic [ChannelWidth-1:0] green_o,
    output logic [ChannelWidth-1:0] blue_o,
    output logic                    active_o,
    output logic                    hsync_o,
    output logic                    vsync_o
);
  // The frame time when every object covers the whole canvas.
  localparam int LongestFrame = Objects + 2 + Width + Height * (Width + Objects * (Width + 3));
  localparam int TimerWidth = $clog2(FrameCycles);

  if (FrameCycles < LongestFrame) begin : g_bad_rate
    $error("sprite_engine: FrameCycles must be at least %0d, the time to paint the fullest canvas", LongestFrame);
  end

  logic [TimerWidth-1:0] timer_q;
  logic [3*ChannelWidth-1:0] pixel;
  logic start, pixel_valid;

  assign start = timer_q == '0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) timer_q <= TimerWidth'(FrameCycles / 2);
    else timer_q <= start ? TimerWidth'(FrameCycles - 1) : timer_q - 1'b1;
  end

  sprite_compositor #(
      .Objects(Objects), .Width(Width), .Height(Height), .ChannelWidth(ChannelWidth),
      .RomDepth(RomDepth), .RomImage(RomImage)
  ) u_compositor (.*, .start_i(start), .pixel_valid_o(pixel_valid), .pixel_o(pixel));

  sprite_display #(.Width(Width), .Height(Height), .ChannelWidth(ChannelWidth), .Mode(Mode)) u_display (
      .*, .pixel_valid_i(pixel_valid), .pixel_i(pixel), .painted_i(painted_o)
  );
endmodule
