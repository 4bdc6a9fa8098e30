// The parameters, pins and behaviour of BUFGMUX, BUFGMUX_1 and BUFGMUX_CTRL (UG472).
#(
    parameter CLK_SEL_TYPE = "SYNC"
) (
    output wire O,
    input wire I0, I1, S
    `PLAYTEST_CELL
);
  `PLAYTEST_REQUIRE_TEXT(CLK_SEL_TYPE, CLK_SEL_TYPE == "SYNC" || CLK_SEL_TYPE == "ASYNC")
  playtest_clock_mux #(.IDLE_LEVEL(`PLAYTEST_IDLE_LEVEL), .PRESELECT(2'b01)) u_mux (
      .clocks({I1, I0}), .select({S, !S}), .enable(2'b11), .immediate({2{CLK_SEL_TYPE == "ASYNC"}}), .clock(O));
