// The video modes, for video_timing.
package video_pkg;
  // One direction of a mode, in pixels or in lines.
  typedef struct packed {
    int active;
    int front;
    int sync;
    int back;
    bit sync_level;  // The pin's level during the sync pulse.
  } axis_t;

  typedef struct packed {
    axis_t h;
    axis_t v;
  } mode_t;

  // A design uses one of the three.
  // verilator lint_off UNUSEDPARAM
  localparam mode_t Mode640x480 = '{h: '{640, 16, 96, 48, 1'b0}, v: '{480, 10, 2, 33, 1'b0}};
  localparam mode_t Mode800x600 = '{h: '{800, 40, 128, 88, 1'b1}, v: '{600, 1, 4, 23, 1'b1}};
  localparam mode_t Mode1280x800 = '{h: '{1280, 64, 136, 200, 1'b0}, v: '{800, 1, 3, 24, 1'b1}};
  // verilator lint_on UNUSEDPARAM
endpackage
