// The engine at its second parameter set. No size is a power of two, and the game runs a little faster than the video.
module small_engine #(
    localparam int Objects = 5,
    localparam int Width = 20,
    localparam int Height = 12,
    localparam int ChannelWidth = 2,
    localparam int FrameCycles = 2503
) (
    input logic clk_i, rst_ni, psel_i, penable_i, pwrite_i,
    input logic [9:0] paddr_i,
    input logic [31:0] pwdata_i,
    output logic [31:0] prdata_o,
    output logic pready_o, pslverr_o, latched_o, painted_o, active_o, hsync_o, vsync_o,
    output logic [ChannelWidth-1:0] red_o, green_o, blue_o
);
  localparam video_pkg::mode_t Mode = '{h: '{60, 2, 3, 3, 1'b0}, v: '{36, 1, 2, 1, 1'b1}};

  sprite_engine #(
      .Objects(Objects), .Width(Width), .Height(Height), .ChannelWidth(ChannelWidth), .RomDepth(1024),
      .RomImage("noise.hex"), .FrameCycles(FrameCycles), .Mode(Mode)
  ) u_engine (.*);
endmodule
