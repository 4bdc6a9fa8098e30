// The types that the blocks of the sensor chain exchange.
package dino_sensor_pkg;
  typedef struct packed {
    logic [7:0] kind;  // 0x50 to 0x5F.
    logic signed [15:0] x;
    logic signed [15:0] y;
    logic signed [15:0] z;
    logic signed [15:0] extra;  // Temperature or version.
  } packet_t;

  typedef struct packed {
    logic jump;
    logic duck;
  } motion_t;
endpackage
