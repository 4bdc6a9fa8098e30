// The CORDIC workload in SystemVerilog classes. It randomizes with $urandom_range, since randomize() calls a solver.
interface cordic_if (
    input logic clk
);
  logic rst_n = 0, in_valid = 0, in_ready, out_valid, out_ready = 0;
  cordic_pkg::angle_t angle;
  cordic_pkg::sin_cos_t result;
endinterface

package testbench_pkg;
  import cordic_pkg::angle_t, cordic_pkg::sin_cos_t, cordic_pkg::Pi;

  class model;
    localparam int Iterations = 20, GuardBits = 8;
    local int half_turn = to_fixed($acos(-1.0)), quarter_turn = to_fixed($acos(0.0)), gain, steps[Iterations];

    function new();
      real product = 1;
      for (int i = 0; i < 32; i++) product *= $cos($atan(2.0 ** -i));
      gain = to_fixed(product);
      foreach (steps[i]) steps[i] = to_fixed($atan(2.0 ** -i));
    endfunction

    local static function int to_fixed(real value);
      return int'(value * 2.0 ** (16 + GuardBits));
    endfunction

    function sin_cos_t predict(int angle);
      int x = gain, y = 0, residual = angle <<< GuardBits;
      if (residual > quarter_turn || residual < -quarter_turn) begin
        residual -= residual > 0 ? half_turn : -half_turn;
        x = -x;
      end
      foreach (steps[i]) begin
        int direction = (residual >>> 31) | 1, x_before = x;
        x -= direction * (y >>> i);
        y += direction * (x_before >>> i);
        residual -= direction * steps[i];
      end
      return {18'((y + 2 ** (GuardBits - 1)) >>> GuardBits), 18'((x + 2 ** (GuardBits - 1)) >>> GuardBits)};
    endfunction
  endclass

  class scoreboard;
    localparam int Quarter = Pi / 2;
    localparam int Starts[10] = '{
        -Pi + 1, -Quarter - 1, -Quarter, -Quarter + 1, 0, 1, Quarter, Quarter + 1, Quarter + 2, Pi
    };
    longint matched, hits[22];
    local model golden = new();
    local sin_cos_t expected[$];

    function void predict_result(int angle, bit waited);
      int bin_index = 0;
      expected.push_back(golden.predict(angle));
      foreach (Starts[i]) bin_index += int'(angle >= Starts[i]);
      hits[2*bin_index+int'(waited)]++;
    endfunction

    function void check_result(sin_cos_t result);
      if (expected.size() == 0) $fatal(1, "FAIL: unexpected result");
      if (expected.pop_front() != result) $fatal(1, "FAIL: result mismatch");
      matched++;
    endfunction
  endclass

  class driver;
    virtual cordic_if pins;

    task run(longint angles);
      forever begin
        pins.out_ready <= $urandom_range(99) >= 40;
        if (!pins.in_valid || pins.in_ready) begin
          bit offers = angles > 0 && $urandom_range(99) >= 20;
          pins.in_valid <= offers;
          if (offers) pins.angle <= angle_t'($urandom_range(2 * Pi) - Pi);
          angles -= longint'(offers);
        end
        @(posedge pins.clk);
      end
    endtask
  endclass

  class monitor;
    virtual cordic_if pins;
    scoreboard board = new();
    longint cycles;

    task run(longint results);
      bit was_stalled, was_taken;
      sin_cos_t stalled_result;
      while (board.matched < results) begin
        @(posedge pins.clk);
        cycles++;
        if (pins.in_valid && pins.in_ready) board.predict_result(int'(pins.angle), !was_taken);
        was_taken = pins.in_valid && pins.in_ready;
        if (was_stalled && (!pins.out_valid || pins.result != stalled_result)) $fatal(1, "FAIL: the result changed during a stall");
        was_stalled = pins.out_valid && !pins.out_ready;
        stalled_result = pins.result;
        if (pins.out_valid && pins.out_ready) board.check_result(pins.result);
      end
    endtask
  endclass
endpackage

module testbench;
  logic clk = 0;
  always #10 clk = !clk;

  cordic_if pins (.clk);
  cordic dut (
      .clk_i(clk), .rst_ni(pins.rst_n), .in_valid_i(pins.in_valid), .in_ready_o(pins.in_ready), .angle_i(pins.angle),
      .out_valid_o(pins.out_valid), .out_ready_i(pins.out_ready), .result_o(pins.result)
  );

  testbench_pkg::driver source = new();
  testbench_pkg::monitor output_monitor = new();
  longint size;

  initial begin
    if (!$value$plusargs("size=%d", size)) $fatal(1, "give +size=N");
    source.pins  = pins;
    output_monitor.pins = pins;
    repeat (4) @(negedge clk);
    pins.rst_n = 1;
    fork
      source.run(size);
      output_monitor.run(size);
    join_any
    $display("bins %p\ncycles %0d", output_monitor.board.hits, output_monitor.cycles);
    $finish;
  end
endmodule
