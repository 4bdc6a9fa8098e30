// Macros that all primitive models share.
`ifndef PLAYTEST_MACROS_SVH
`define PLAYTEST_MACROS_SVH

// Stops elaboration, with the name and value of a parameter, unless `condition` holds.
`define PLAYTEST_REQUIRE_TEXT(name, condition) \
  if (!(condition)) $fatal(1, "%m: parameter %0s = \"%0s\" is not modelled", `"name`", name);
`define PLAYTEST_REQUIRE_NUMBER(name, condition) \
  if (!(condition)) $fatal(1, "%m: parameter %0s = %g is not modelled", `"name`", 1.0 * name);

// Fails the run if `condition`, which uses the unmodelled pin `name`, is true at a rising edge of `clock`.
`ifdef VERILATOR
`define PLAYTEST_REJECT_PIN(name, clock, condition) \
  always @(posedge clock) if (condition) $error("%m: pin %0s is used, but is not modelled", `"name`");
`else
`define PLAYTEST_REJECT_PIN(name, clock, condition)
`endif

// Inputs with the level that they have when unconnected. Yosys's front end has no tri0 or tri1.
`ifdef VERILATOR
`define PLAYTEST_LOW(name) input tri0 name
`define PLAYTEST_HIGH(name) input tri1 name
`else
`define PLAYTEST_LOW(name) input wire name = '0
`define PLAYTEST_HIGH(name) input wire name = '1
`endif

// Each ends a port list. A cell stays one cell in Yosys, whose front end flattens no module with an inout port.
// So does a macro, except in the synthesis gate, which maps its body.
`ifdef VERILATOR
`define PLAYTEST_CELL
`else
`define PLAYTEST_CELL , inout wire playtest_boundary
`endif
`ifdef PLAYTEST_MAP_MACROS
`define PLAYTEST_MACRO
`else
`define PLAYTEST_MACRO `PLAYTEST_CELL
`endif

`endif
