`include "../common/playtest_macros.svh"

// AMD's simulators elaborate glbl as a second top module. An instance in the top module resolves the same names.
`ifdef PLAYTEST_TOP
bind `PLAYTEST_TOP glbl glbl ();
`endif
