// One output of a PLL, at MULTIPLY / DIVIDE times its reference, or of an oscillator, at that many hertz.
// Playtest reads PIN, MULTIPLY and DIVIDE to derive the design's internal clocks.
module playtest_clock_output #(
    parameter PIN = "",  // The primitive's pins that carry this clock, separated by spaces.
    parameter longint MULTIPLY = 1,  // 0 switches the output off.
    parameter longint DIVIDE = 1,
    parameter real PHASE_DEGREES = 0.0,
    parameter longint PHASE_PS = 0,
    parameter real DUTY_CYCLE = 0.5,
    parameter bit IS_OSCILLATOR = 0
) (
    input longint reference_period_ps,
    input wire running,  // A PLL raises it at a reference edge. The output starts at the next one.
    output wire clock
);
  timeunit 1ps; timeprecision 1ps;
`ifdef VERILATOR
  function automatic real get_period_ps();
    return (IS_OSCILLATOR ? 1.0e12 : real'(reference_period_ps)) * DIVIDE / MULTIPLY;
  endfunction

  // Returns the phase shift, from 0 up to one period.
  function automatic longint get_phase_ps();
    real turns = PHASE_DEGREES / 360.0 + PHASE_PS / get_period_ps();
    return longint'((turns - $floor(turns)) * get_period_ps());
  endfunction

  if (MULTIPLY == 0) assign clock = 1'b0;
`ifdef PLAYTEST_SCHEDULED_CLOCKS
  // Playtest's scheduler drives `playtest_level` as it drives a clock port, so the model needs no delay.
  else begin : g_scheduled
    logic playtest_level  /* verilator public_flat_rw */ = 1'b0;
    assign clock = playtest_level;

`define PLAYTEST_UPDATE_CLOCK \
  $c("playtest::detail::update_clock_output({&", playtest_level, ", PLAYTEST_CLOCK_USE, ", $sformatf("%m"), ", ", \
     $sformatf("%0s", PIN), ", ", running, " != 0, ", reference_period_ps, ", ", MULTIPLY, ", ", DIVIDE, ", ", \
     running ? get_phase_ps() : 0, ", ", longint'(1.0e6 * DUTY_CYCLE), ", ", IS_OSCILLATOR, " != 0});");
    initial `PLAYTEST_UPDATE_CLOCK
    always @(posedge running or negedge running) `PLAYTEST_UPDATE_CLOCK
`undef PLAYTEST_UPDATE_CLOCK
  end
`else
  else begin : g_delays
    logic level = 1'b0;
    assign clock = level;
    longint start_ps = 0;
    always @(posedge running) start_ps = $time;

    initial forever begin
      longint first_ps, rise_ps, started_ps;
      wait (running);
      #1 started_ps = start_ps;
      first_ps = start_ps + get_phase_ps() + (IS_OSCILLATOR ? longint'(get_period_ps()) : reference_period_ps);
      for (longint index = 0; running && started_ps == start_ps; index++) begin
        rise_ps = first_ps + longint'($floor(index * get_period_ps() + 1.0e-3));
        if (rise_ps > $time) begin
          #(rise_ps - $time) level = running && started_ps == start_ps;
          #(longint'($floor(get_period_ps() * DUTY_CYCLE))) level = 1'b0;
        end
      end
    end
  end
`endif
`endif
endmodule
