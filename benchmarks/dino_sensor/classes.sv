// The sensor chain's workload in SystemVerilog classes. It randomizes with $urandom_range, since randomize() calls a
// solver, and the driver sleeps through each bit.
interface sensor_if (
    input logic clk
);
  logic rst_n = 0, rx = 1, byte_valid, packet_valid;
  logic [7:0] data;
  dino_sensor_pkg::packet_t packet;
  dino_sensor_pkg::motion_t motion;
endinterface

package testbench_pkg;
  import dino_sensor_pkg::*;

  localparam int PeriodNs = 2170, PacketBytes = 11, FreeFall = -512, UprightPitch = 10240;
  localparam bit [7:0] Header = 'h55, FirstKind = 'h50, Acceleration = 'h51, Angle = 'h53, LastKind = 'h5F;

  typedef enum {None, Lost, Extra, Flipped, Resummed, Spike, Glitch, LowStop, LineBreak} fault_e;
  typedef bit [7:0] bytes_t[$];

  function automatic int pick_in_range(int low, int high);
    return low + int'($urandom_range(high - low));
  endfunction

  function automatic bit [7:0] compute_checksum(const ref bytes_t bytes);
    compute_checksum = 0;
    for (int i = 0; i < PacketBytes - 1; i++) compute_checksum += bytes[i];
  endfunction

  class transmission;
    bytes_t bytes;
    int kind = pick_kind(), skew = pick_skew();
    int idle = pick_in_range(0, 1) == 0 ? 0 : pick_in_range(0, 3000), fault_index;
    fault_e fault = pick_in_range(0, 1) == 0 ? None : fault_e'(pick_in_range(Lost, LineBreak));

    function new();
      bytes = {Header, 8'(kind)};
      add_word(FreeFall);
      add_word(UprightPitch);
      repeat (2) add_word(0);
      bytes.push_back(compute_checksum(bytes));
      fault_index = pick_in_range(0, fault == Resummed ? 1 : PacketBytes - 1);
      if (fault inside {Flipped, Resummed}) begin
        bit [7:0] flip = 8'd1 << pick_in_range(0, 7);
        bytes[fault_index] = bytes[fault_index] ^ flip;
      end
      if (fault == Resummed) bytes[PacketBytes-1] = compute_checksum(bytes);
    endfunction

    local static function int pick_kind();
      int kinds[3] = '{Acceleration, Angle, pick_in_range(FirstKind, LastKind)};
      return kinds[pick_in_range(0, 2)];
    endfunction

    local static function int pick_skew();
      int skews[4] = '{-30, 0, 30, pick_in_range(-30, 30)};
      return skews[pick_in_range(0, 3)];
    endfunction

    local function void add_word(int threshold);
      int header_like_words[5] = '{'h5555, 'h5155, 'h5500, 0, -1};
      int word;
      if (pick_in_range(0, 4) == 0) word = header_like_words[pick_in_range(0, 4)];
      else if (pick_in_range(0, 1) == 0) word = pick_in_range(-32768, 32767);
      else word = threshold + pick_in_range(-64, 64);
      bytes.push_back(word[7:0]);
      bytes.push_back(word[15:8]);
    endfunction
  endclass

  class scoreboard;
    longint hits[133];
    local bytes_t bytes, window;
    local packet_t packets[$];
    local bit has_acceleration, has_angle, falling, crouched;
    local motion_t expected_motion, next_motion;
    local int idle_cycles;

    function void record_packet(transmission item);
      hits[item.kind-FirstKind]++;
      hits[16+item.fault*PacketBytes+item.fault_index]++;
    endfunction

    function void record_byte(bit [7:0] data, int skew);
      bytes.push_back(data);
      hits[115+3*(int'(skew == 30)+2*int'(skew == -30))+int'(data == 0)+2*int'(data == 'hFF)]++;
      window.push_back(data);
      if (window.size() < PacketBytes) return;
      if (window[0] == Header && window[1] inside {[FirstKind : LastKind]} && data == compute_checksum(window)) begin
        packets.push_back(
            {window[1], window[3], window[2], window[5], window[4], window[7], window[6], window[9], window[8]});
        window.delete();
      end else begin
        void'(window.pop_front());
      end
    endfunction

    function void check_byte(bit [7:0] data);
      if (bytes.size() == 0) $fatal(1, "FAIL: a byte was not expected");
      if (bytes.pop_front() != data) $fatal(1, "FAIL: a byte differs");
    endfunction

    // Call once per cycle, before check_packet.
    function void check_motion(motion_t motion);
      if (motion != expected_motion) $fatal(1, "FAIL: the motion differs");
      expected_motion = next_motion;
      idle_cycles++;
      if (idle_cycles == 230_400) {has_acceleration, has_angle, next_motion} = '0;
    endfunction

    function void check_packet(packet_t packet);
      if (packets.size() == 0) $fatal(1, "FAIL: a packet was not expected");
      if (packets.pop_front() != packet) $fatal(1, "FAIL: a packet differs");
      if (packet.kind == Acceleration) {has_acceleration, falling} = {1'b1, int'(packet.x) >= FreeFall};
      if (packet.kind == Angle) {has_angle, crouched} = {1'b1, int'(packet.y) < UprightPitch};
      if (has_acceleration && has_angle) next_motion = '{jump: falling && !crouched, duck: crouched};
      hits[124+3*int'(expected_motion)+int'(next_motion)]++;
      idle_cycles = 0;
    endfunction

    function void check_queues_empty();
      if (bytes.size() + packets.size() != 0) $fatal(1, "FAIL: a byte or a packet is missing");
    endfunction
  endclass

  class driver;
    virtual sensor_if pins;
    scoreboard sensor_scoreboard;
    local int skew;
    local real remainder;  // The fraction of a cycle not yet driven.

    task run(longint packets);
      repeat (packets) begin
        transmission item = new();
        drive(item);
      end
      hold_level(1, 20_000);
    endtask

    local task drive(transmission item);
      skew = item.skew;
      sensor_scoreboard.record_packet(item);
      hold_level(1, item.idle);
      foreach (item.bytes[i]) begin
        fault_e byte_fault = i == item.fault_index ? item.fault : None;
        if (byte_fault == Extra) send_byte(8'($urandom), None);
        if (byte_fault inside {Glitch, LineBreak}) begin
          hold_level(0, byte_fault == Glitch ? pick_in_range(1, 358) : pick_in_range(10_000, 50_000));
          hold_level(1, byte_fault == Glitch ? 11_000 : 1000);
        end
        if (byte_fault != Lost) send_byte(item.bytes[i], byte_fault);
      end
    endtask

    local task send_byte(bit [7:0] data, fault_e fault);
      bit [9:0] bits = {fault != LowStop, data, 1'b0};
      int spike_bit = fault == Spike ? pick_in_range(0, 9) : -1;
      for (int i = 0; i < 10; i++) begin
        if (i == 9 && fault != LowStop) sensor_scoreboard.record_byte(data, skew);
        if (i == spike_bit) begin
          hold_level(bits[i], 388);
          hold_level(!bits[i], 224);
        end
        hold_level(bits[i], i == spike_bit ? 388 : 1000);
      end
      if (fault == LowStop) hold_level(1, 1000);
    endtask

    // `length` is in thousandths of a bit.
    local task hold_level(bit level, int length);
      int cycles;
      remainder += 8.0 * length / (1000 + skew);
      cycles = $rtoi(remainder);
      remainder -= cycles;
      pins.rx = level;
      if (cycles > 0) #(cycles * PeriodNs);
    endtask
  endclass

  class monitor;
    virtual sensor_if pins;
    scoreboard sensor_scoreboard;
    longint cycles;

    task run();
      forever begin
        @(posedge pins.clk);
        cycles++;
        sensor_scoreboard.check_motion(pins.motion);
        if (pins.byte_valid) sensor_scoreboard.check_byte(pins.data);
        if (pins.packet_valid) sensor_scoreboard.check_packet(pins.packet);
      end
    endtask
  endclass
endpackage

module testbench;
  import testbench_pkg::*;

  logic clk = 0;
  always #(PeriodNs / 2) clk = !clk;

  sensor_if pins (.clk);
  dino_sensor dut (
      .clk_i(clk), .rst_ni(pins.rst_n), .rx_i(pins.rx), .byte_valid_o(pins.byte_valid), .byte_o(pins.data),
      .packet_valid_o(pins.packet_valid), .packet_o(pins.packet), .motion_o(pins.motion)
  );

  scoreboard sensor_scoreboard = new();
  driver sensor = new();
  monitor output_monitor = new();
  longint size;

  initial begin
    if (!$value$plusargs("size=%d", size)) $fatal(1, "give +size=N");
    sensor.pins = pins;
    sensor.sensor_scoreboard = sensor_scoreboard;
    output_monitor.pins = pins;
    output_monitor.sensor_scoreboard = sensor_scoreboard;
    repeat (4) @(negedge clk);
    pins.rst_n = 1;
    fork
      sensor.run(size);
      output_monitor.run();
    join_any
    sensor_scoreboard.check_queues_empty();
    $display("bins %p\ncycles %0d", sensor_scoreboard.hits, output_monitor.cycles);
    $finish;
  end
endmodule
