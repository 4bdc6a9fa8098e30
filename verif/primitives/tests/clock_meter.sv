`timescale 1ns / 1ps
// Checks the period and high time of every cycle from 1 us to 2 us, and the phase to `reference`, within 2 ps.
module clock_meter #(
    parameter real PERIOD = 1, HIGH = PERIOD / 2, PHASE = -1
) (
    input wire clock, reference
);
  realtime rise = 0, reference_rise = 0;
  int count = 0;
  wire is_measuring = count > 0 && rise < 2000;

  function automatic void check_time(string name, real expected, real actual);
    if (actual > expected + 0.002 || actual < expected - 0.002)
      $error("%m: the %0s is %f ns, expected %f", name, actual, expected);
  endfunction

  always @(posedge reference) reference_rise = $realtime;
  always @(posedge clock)
    if ($realtime > 1000) begin
      if (is_measuring) check_time("period", PERIOD, $realtime - rise);
      rise = $realtime;
      count++;
    end
  always @(negedge clock)
    if (is_measuring) begin
      check_time("high time", HIGH, $realtime - rise);
      if (PHASE >= 0) check_time("phase", PHASE, rise - reference_rise + (rise < reference_rise ? PERIOD : 0));
    end
  initial #(2000 + 2 * PERIOD) if (count < 2) $error("%m: the clock does not run");
endmodule
