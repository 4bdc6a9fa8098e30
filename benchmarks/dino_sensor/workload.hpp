// The sensor chain's workload, for the C++ baselines: WIT packets, half of them with a fault on the wire.
#pragma once

#include <algorithm>
#include <array>
#include <deque>

#include "benchmarks/harness.hpp"
#include "models/dino/sensor.hpp"

namespace dino::benchmark {

enum InjectedFault { none, lost, extra, flipped, resummed, spike, glitch, low_stop, line_break };

/// Unpacks the three words of packet_o, least significant first.
inline Packet unpack_packet(std::uint32_t low, std::uint32_t middle, std::uint32_t high) {
  return {uint8_t(high), int16_t(middle >> 16), int16_t(middle), int16_t(low >> 16), int16_t(low)};
}

class SensorChecker {
 public:
  explicit SensorChecker(harness::Run& run) : run_{run} {}

  void record_packet(int kind, int fault, int fault_index) {
    ++bins[kind - first_kind];
    ++bins[16 + (fault * packet_bytes) + fault_index];
  }

  void record_byte(int data, int skew) {
    bytes_.push_back(data);
    if (const auto packet = parser_.parse_byte(data)) packets_.push_back(*packet);
    ++bins[115 + (3 * (int(skew == 30) + 2 * int(skew == -30))) + int(data == 0) + (2 * int(data == 0xFF))];
  }

  /// Call once per cycle. `read_packet` is called only if `packet_valid`.
  void check_cycle(int motion, bool byte_valid, int byte, bool packet_valid, auto read_packet) {
    if (motion != expected_motion_) run_.report_failure("the motion differs");
    expected_motion_ = next_motion_;
    if (byte_valid) {
      if (bytes_.empty() || bytes_.front() != byte) run_.report_failure("a byte differs");
      bytes_.pop_front();
    }
    if (packet_valid) {
      const Packet packet = read_packet();
      if (packets_.empty() || packets_.front() != packet) run_.report_failure("a packet differs");
      packets_.pop_front();
      detector_.process_packet(packet);
      next_motion_ = (2 * int(detector_.get_motion().jump)) + int(detector_.get_motion().duck);
      ++bins[124 + (3 * expected_motion_) + next_motion_];
      idle_cycles_ = 0;
    } else if (++idle_cycles_ == 230'400) {
      detector_ = {};
      next_motion_ = 0;
    }
  }

  void check_queues_empty() const {
    if (!bytes_.empty() || !packets_.empty()) run_.report_failure("a byte or a packet is missing");
  }

  std::array<std::uint64_t, 133> bins{};

 private:
  harness::Run& run_;
  std::deque<uint8_t> bytes_;
  std::deque<Packet> packets_;
  PacketParser parser_;
  MotionDetector detector_;
  int expected_motion_ = 0, next_motion_ = 0, idle_cycles_ = 0;
};

/// `drive_line(level, cycles)` holds the wire at a level, and returns when those cycles have passed.
template <class Line>
class PacketSender {
 public:
  PacketSender(harness::Run& run, SensorChecker& checker, Line drive_line)
      : run_{run}, checker_{checker}, drive_line_{drive_line} {}

  void send_packets() {
    for (std::int64_t packet = 0; packet < run_.size; ++packet) send_packet();
    hold_level(true, 20'000);
    checker_.check_queues_empty();
  }

 private:
  void send_packet() {
    const int kind = std::array{int{acceleration_kind}, int{angle_kind},
                                run_.range(first_kind, last_kind)}[run_.range(0, 2)];
    std::vector<uint8_t> bytes =
        encode_packet({uint8_t(kind), make_random_word(free_fall_threshold),
                       make_random_word(upright_pitch_threshold), make_random_word(0), make_random_word(0)});
    const int fault = run_.draw_chance(50) ? run_.range(lost, line_break) : none;
    const int fault_index = run_.range(0, fault == resummed ? 1 : packet_bytes - 1);
    if (fault == flipped || fault == resummed) bytes[fault_index] ^= 1 << run_.range(0, 7);
    if (fault == resummed) bytes.back() = compute_checksum(bytes);
    skew_ = std::array{-30, 0, 30, run_.range(-30, 30)}[run_.range(0, 3)];
    if constexpr (harness::checking) checker_.record_packet(kind, fault, fault_index);

    hold_level(true, run_.draw_chance(50) ? 0 : run_.range(0, 3000));
    for (int i = 0; i < packet_bytes; ++i) {
      const int byte_fault = i == fault_index ? fault : none;
      if (byte_fault == extra) send_byte(run_.range(0, 255), none);
      // Three samples at most, even from the slowest sender.
      if (byte_fault == glitch) hold_level(false, run_.range(1, 358)), hold_level(true, 11'000);
      if (byte_fault == line_break) hold_level(false, run_.range(10'000, 50'000)), hold_level(true, 1000);
      if (byte_fault != lost) send_byte(bytes[i], byte_fault);
    }
  }

  int16_t make_random_word(int threshold) {
    if (run_.draw_chance(20)) return std::array<int16_t, 5>{0x5555, 0x5155, 0x5500, 0, -1}[run_.range(0, 4)];
    return int16_t(run_.draw_chance(50) ? run_.range(-32768, 32767) : threshold + run_.range(-64, 64));
  }

  void send_byte(int data, int fault) {
    const int bits = data << 1 | int(fault != low_stop) << 9;
    const int spike_bit = fault == spike ? run_.range(0, 9) : -1;
    for (int i = 0; i < 10; ++i) {
      if (harness::checking && i == 9 && fault != low_stop) checker_.record_byte(data, skew_);
      const bool level = (bits >> i & 1) != 0;
      if (i == spike_bit) {
        hold_level(level, 388), hold_level(!level, 224), hold_level(level, 388);
      } else {
        hold_level(level, 1000);
      }
    }
    if (fault == low_stop) hold_level(true, 1000);
  }

  // `length` is in thousandths of a bit.
  void hold_level(bool level, int length) {
    remainder_ += 8.0 * length / (1000 + skew_);
    const int cycles = static_cast<int>(remainder_);
    remainder_ -= cycles;
    if (cycles > 0) drive_line_(level, cycles);
  }

  harness::Run& run_;
  SensorChecker& checker_;
  Line drive_line_;
  int skew_ = 0;
  double remainder_ = 0;  // The fraction of a cycle not yet driven.
};

}  // namespace dino::benchmark
