// The sprite engine's registers.
package sprite_pkg;
  // Object n's four words are at 16 n. The camera's and the background's follow those of 32 objects.
  typedef enum logic [1:0] {Control, Position, Image, Collisions} word_e;
  localparam logic [9:0] CameraAddress = 10'h200, BackgroundAddress = 10'h204;

  typedef struct packed {
    logic [7:0] height, width;
    logic [2:0] layer;
    logic overlay;  // The camera does not move it.
    logic valid;
  } control_t;

  typedef struct packed {logic signed [11:0] y, x;} point_t;

  typedef struct packed {
    logic [5:0]  frame;
    logic [15:0] base;
  } image_t;

  // The latched attributes of an object: its bounding box on the canvas, and its appearance.
  typedef struct packed {
    logic signed [12:0] top, left;
    logic [7:0] height, width;  // An object that is not valid has no height.
  } box_t;

  typedef struct packed {
    logic [2:0] layer;
    image_t image;
  } appearance_t;

  function automatic logic [31:0] pack_control(control_t control);
    return {control.height, control.width, 9'b0, control.layer, 2'b0, control.overlay, control.valid};
  endfunction

  function automatic logic [31:0] pack_point(point_t point);
    return {4'b0, point.y, 4'b0, point.x};
  endfunction
endpackage
