// The checks of the self-checking testbenches.
`ifndef CHECK
`define CHECK(expected, actual) \
  if ((expected) != (actual)) $error("%0s is 'h%0h at %0t, expected 'h%0h", `"actual`", actual, $time, expected);
`endif
