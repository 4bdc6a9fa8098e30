// Stimulus for the sensor chain: WIT packets, with faults injected on the UART line.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "agents/uart.hpp"
#include "models/dino/sensor.hpp"
#include "playtest/sequence.hpp"

namespace dino {

using namespace playtest;

inline constexpr int bit_length = UartFrame::bit;
inline constexpr int max_skew = 30;
inline constexpr int standing_acceleration = -one_g, upright_pitch = 16'000, crouched_pitch = 5000;
inline constexpr int half_second = sensor_baud_rate / 2 * bit_length;
// The receiver takes eight samples per bit: a spike covers at most two, and a glitch at most three. A spike
// also leaves three samples of its bit before it, since the filter would reject a shorter pulse too.
inline constexpr int max_spike_length = 225, max_glitch_length = 370;

enum class LinkFault : std::uint8_t {
  none,
  lost_byte,
  extra_byte,
  flipped_bit,
  resummed_bit,  // A flipped bit, with the checksum recomputed.
  spike,
  glitch,
  low_stop,
  line_break,
};

/// A packet and its injected fault. Replay files store these field names.
struct Transmission {
  Packet packet;
  LinkFault fault = LinkFault::none;
  int at = 0;      // The index of the byte that the fault modifies or precedes.
  int bit = 0;     // The index of the bit that is flipped or has a spike.
  int amount = 0;  // The value of an extra byte, or the length of a pulse.
  int skew = 0;
  int idle = 0;
};

inline std::vector<UartFrame> make_uart_frames(const Transmission& item) {
  using Shape = UartFrame::Shape;
  std::vector<std::uint8_t> bytes = encode_packet(item.packet);
  if (item.fault == LinkFault::flipped_bit || item.fault == LinkFault::resummed_bit)
    bytes.at(item.at) ^= 1 << item.bit;
  if (item.fault == LinkFault::resummed_bit) bytes.back() = compute_checksum(bytes);

  std::vector<UartFrame> frames;
  frames.reserve(bytes.size() + 1);
  for (const std::uint8_t byte : bytes) frames.push_back({.data = byte, .skew = item.skew});
  UartFrame& target = frames.at(item.at);
  const auto position = frames.begin() + item.at;
  switch (item.fault) {
    case LinkFault::lost_byte:
      frames.erase(position);
      break;
    case LinkFault::extra_byte:
      frames.insert(position, {.data = std::uint8_t(item.amount), .skew = item.skew});
      break;
    case LinkFault::spike:
      target.spike = item.amount;
      target.spike_bit = item.bit;
      break;
    case LinkFault::glitch:
      target.idle = 10 * bit_length;  // Time for the byte that a faulty receiver would decode.
      frames.insert(position, {.shape = Shape::glitch, .low = item.amount});
      break;
    case LinkFault::low_stop:
      target.shape = Shape::low_stop;
      break;
    case LinkFault::line_break:
      frames.insert(position, {.shape = Shape::low_stop, .low = item.amount});
      break;
    default:
      break;
  }
  frames.front().idle += item.idle;
  return frames;
}

/// Drives packets onto the line through a UART agent.
class SensorDriver : public Driver<Transmission> {
 public:
  SensorDriver(Component& parent, Input<bool>& line, SourceLocation location = SourceLocation::current())
      : Driver{parent, "sensor", location}, uart{*this, "uart", line, sensor_baud_rate, {}, location} {}

  UartSource uart;
  AnalysisPort<Transmission> sent{*this, "sent"};

  Task drive(const Transmission& item) override {
    sent.write(item);
    for (const UartFrame& frame : make_uart_frames(item)) co_await uart.drive(frame);
  }
};

inline Packet make_acceleration_packet(int x) { return {.kind = acceleration_kind, .x = std::int16_t(x)}; }
inline Packet make_angle_packet(int pitch) { return {.kind = angle_kind, .y = std::int16_t(pitch)}; }

/// Returns the two packets that encode `motion`. A duck has priority over a jump.
inline std::array<Transmission, 2> make_motion_packets(Motion motion) {
  return {{{.packet = make_acceleration_packet(motion.jump ? 0 : standing_acceleration)},
           {.packet = make_angle_packet(motion.duck ? crouched_pitch : upright_pitch)}}};
}

/// Biased towards the kinds and values that decide a motion, and towards payloads that contain a header.
inline Packet make_random_packet(Random& random) {
  const auto make_word = [&](int threshold) {
    const int near = threshold + random.corner(-8192, 8192);
    return std::int16_t(random.weighted<int>(
        {{random.any<std::int16_t>(), 4}, {near, 4}, {random.pick({0x5555, 0x5155, 0x5500, 0, -1}), 2}}));
  };
  const std::uint8_t any_kind = random.range(first_kind, last_kind);
  return {random.pick({acceleration_kind, angle_kind, any_kind}), make_word(free_fall_threshold),
          make_word(upright_pitch_threshold), make_word(0), make_word(0)};
}

inline Transmission make_random_transmission(Random& random, LinkFault fault) {
  Transmission item{.packet = make_random_packet(random), .fault = fault};
  item.at = random.below(fault == LinkFault::resummed_bit ? 2 : packet_bytes);
  item.bit = random.below(fault == LinkFault::spike ? 10 : 8);
  item.skew = random.pick({-max_skew, 0, max_skew, random.range(-max_skew, max_skew)});
  item.idle = random.chance(percent(50)) ? 0 : random.below(3 * bit_length);
  if (fault == LinkFault::extra_byte) item.amount = random.pick<int>({packet_header, random.below(256)});
  if (fault == LinkFault::spike)
    item.amount = random.pick({max_spike_length, random.range(1, max_spike_length)});
  if (fault == LinkFault::glitch)
    item.amount = random.pick({max_glitch_length, random.range(1, max_glitch_length)});
  if (fault == LinkFault::line_break) item.amount = random.below(40 * bit_length);
  return item;
}

/// Yields `packets` random packets, each with one of `faults` with probability 0.5. Replay files store this
/// function's name.
inline Sequence<Transmission> traffic(int packets, std::vector<LinkFault> faults = {LinkFault::none}) {
  const Random stream{"traffic"};
  for (int index = 0; index < packets; ++index) {
    Random random = stream.derive_stream(index);
    co_yield make_random_transmission(random,
                                      random.chance(percent(50)) ? random.pick(faults) : LinkFault::none);
  }
}

inline std::vector<LinkFault> list_all_faults() {
  using enum LinkFault;
  return {lost_byte, extra_byte, flipped_bit, resummed_bit, spike, glitch, low_stop, line_break};
}

/// Yields packets with no idle time, from a sender whose baud rate is `skew` thousandths too high.
inline Sequence<Transmission> generate_back_to_back_packets(int skew, int packets) {
  for (Transmission item : traffic(packets)) {
    item.skew = skew;
    item.idle = 0;
    co_yield item;
  }
}

/// Yields the noisy readings of a thigh-mounted sensor during `jumps` squat jumps: three packets per sample.
inline Sequence<Transmission> generate_squat_jumps(int jumps) {
  struct Keyframe {
    double gravities, degrees;
  };
  // Stand, crouch, hold, push off, leave the ground, fly, land, absorb, stand.
  static constexpr std::array<Keyframe, 9> keyframes{
      {{-1, 88}, {-0.6, 35}, {-0.6, 30}, {-2.4, 70}, {-0.1, 87}, {0, 80}, {-3.5, 72}, {-1.3, 50}, {-1, 88}}};
  Random random{"squat_jumps"};
  double last_degrees = keyframes[0].degrees;
  for (size_t key = 0; key < jumps * (keyframes.size() - 1); ++key) {
    const Keyframe& from = keyframes[key % (keyframes.size() - 1)];
    const Keyframe& to = keyframes[key % (keyframes.size() - 1) + 1];
    for (int sample = 0, samples = random.range(3, 8); sample < samples; ++sample) {
      const double eased = (1 - std::cos(std::numbers::pi * sample / samples)) / 2;
      const double degrees = std::lerp(from.degrees, to.degrees, eased) + random.real() - 0.5;
      const int x = int(one_g * std::lerp(from.gravities, to.gravities, eased)) + random.range(-60, 60);
      const auto rate = std::int16_t((degrees - std::exchange(last_degrees, degrees)) * 50 * 32768 / 2000);
      co_yield {.packet = make_acceleration_packet(x), .idle = random.range(20, 40) * bit_length};
      co_yield {.packet = {.kind = angular_rate_kind, .y = rate}};
      co_yield {.packet = make_angle_packet(int(degrees * 32768 / 180))};
    }
  }
}

}  // namespace dino
