// The types on Pong's ports. The BSV packs its own in the same order.
package pong_pkg;
  typedef struct packed {
    logic write;
    logic [7:0] y;
    logic [7:0] x;
    logic [3:0] pixel;
  } access_t;

  typedef struct packed {logic left, right;} sides_t;

  typedef struct packed {
    logic [7:0] ball_x;
    logic [7:0] ball_y;
    logic [7:0] left_y;   // A paddle's top row.
    logic [7:0] right_y;
    logic [3:0] left_score;
    logic [3:0] right_score;
  } view_t;
endpackage
