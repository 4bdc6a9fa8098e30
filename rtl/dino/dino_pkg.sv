// The sizes and types that Dino's game and painter share. Lengths are in pixels of the 640x150 field.
package dino_pkg;
  localparam int FieldWidth = 640, FieldHeight = 150;
  localparam int BufferWidth = 2 * FieldWidth, BufferPixels = BufferWidth * 2 * FieldHeight;
  localparam int Fraction = 10;  // Speeds and scrolled positions count 1/1024 pixel.
  localparam int DinoX = 20, DinoY = 93;
  localparam int SmallWidth = 17, LargeWidth = 25, BirdWidth = 46, CloudWidth = 46;

  typedef logic [13:0] speed_t;
  typedef logic signed [10:0] x_t;
  typedef logic [6:0] y_t;
  typedef logic [2:0] shade_t;  // A palette index. 0 is transparent.
  typedef logic [5:0] night_rate_t;
  typedef logic [18:0] pixel_address_t;
  typedef logic [4:0] slot_index_t;
  typedef logic [4:0][3:0] digits_t;  // Digit 0 is the units.

  typedef enum logic [1:0] {Waiting, Running, Crashed, Restarting} game_state_e;
  typedef enum logic [1:0] {SmallCactus, LargeCactus, Bird, Cloud} kind_e;

  typedef struct packed {
    logic jump;
    logic duck;
    logic use_sensor;
    logic [10:0] seed;
  } controls_t;

  // An obstacle or a cloud, which scrolls in from the right.
  typedef struct packed {
    kind_e kind;
    y_t y;
    logic [6:0] width;  // The width of the whole group.
    logic fast;  // Whether a bird is faster than the ground; otherwise it is slower.
  } object_t;

  typedef struct packed {
    logic present;
    x_t x;
    object_t object;
  } ring_entry_t;

  typedef struct packed {
    y_t y;
    logic airborne;
    logic ducking;
  } runner_t;

  typedef struct packed {
    digits_t digits;
    digits_t high_digits;
    logic blinking;  // High while the blinking score is hidden.
  } score_t;

  typedef struct packed {
    night_rate_t rate;
    logic [2:0] moon_phase;
    logic [7:0] moon_offset;  // Pixels that the moon has moved since nightfall.
  } night_t;

  // A source rectangle in the sprite sheet, and its destination. An unused slot is all zeros.
  typedef struct packed {
    logic [9:0] sheet_x;
    logic [6:0] sheet_y;
    logic [9:0] width;
    logic [5:0] height;
    logic signed [10:0] x;
    logic signed [8:0] y;
  } slot_t;
endpackage
