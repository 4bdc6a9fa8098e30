// Covergroups for the sensor chain: UART frames, packets and detected motion.
#pragma once

#include "playtest/coverage.hpp"
#include "sequences/dino/sensor_sequences.hpp"

namespace dino {

struct UartCoverage : Covergroup<UartFrame> {
  UartCoverage(Component& parent, AnalysisPort<UartFrame>& frames) : Covergroup{parent, "uart", frames} {
    using Frame = const UartFrame&;
    using Shape = UartFrame::Shape;
    const auto& skew =
        point("skew", &UartFrame::skew, {{"slowest", -max_skew}, {"exact", 0}, {"fastest", max_skew}});
    const auto& data =
        point("data", get_uart_byte, {{"zeros", 0}, {"header", packet_header}, {"ones", 0xFF}});
    const auto& idle = point("idle", &UartFrame::idle, {{"none", 0}, {"some", 1, INT32_MAX}});
    cross("skew_by_data", {skew, data});
    cross("skew_by_idle", {skew, idle});
    point(
        "spike_bit", [](Frame f) { return f.spike == max_spike_length ? f.spike_bit : -1; },
        each_value(0, 9));
    point(
        "glitch_samples", [](Frame f) { return f.shape == Shape::glitch ? f.low * 8 / bit_length + 1 : 0; },
        each_value(1, 3));
    point("low_stop", [](Frame f) { return f.shape == Shape::low_stop ? f.low : -1; },
          {{"framing_error", 0},
           {"break", 1, 10 * bit_length},
           {"long_break", 10 * bit_length + 1, INT32_MAX}});
  }
};

struct PacketCoverage : Covergroup<Transmission> {
  PacketCoverage(Component& parent, AnalysisPort<Transmission>& sent) : Covergroup{parent, "packets", sent} {
    using Item = const Transmission&;
    point("kind", [](Item item) { return item.packet.kind; }, each_value(first_kind, last_kind));
    point("fault", &Transmission::fault);
    const auto& corruption = point("corruption", &Transmission::fault,
                                   {{"lost", LinkFault::lost_byte},
                                    {"extra", LinkFault::extra_byte},
                                    {"flipped", LinkFault::flipped_bit}});
    cross("corruption_by_byte",
          {corruption, point("byte", &Transmission::at, each_value(0, packet_bytes - 1))});
    point(
        "wrong_header_or_kind_bit",
        [](Item item) { return item.fault == LinkFault::resummed_bit ? 8 * item.at + item.bit : -1; },
        each_value(0, 15));
    event("header_in_payload", [](Item item) { return item.packet.z == 0x5155; });
  }
};

enum class Posture : std::uint8_t { still, jump, duck };

/// The detector's transition after `packet` or, if there is none, after the half-second timeout.
struct MotionEvent {
  std::optional<Packet> packet;
  Posture before, after;
};

struct MotionCoverage : Covergroup<MotionEvent> {
  explicit MotionCoverage(Component& parent) : Covergroup{parent, "motion"} {
    using Event = const MotionEvent&;
    cross("change", {point("before", &MotionEvent::before), point("after", &MotionEvent::after)});
    point("acceleration",
          [](Event e) { return e.packet && e.packet->kind == acceleration_kind ? e.packet->x : INT32_MAX; },
          {{"supported", INT16_MIN, free_fall_threshold - 2},
           {"barely_supported", free_fall_threshold - 1},
           {"barely_falling", free_fall_threshold},
           {"falling", free_fall_threshold + 1, -1},
           {"positive", 0, INT16_MAX}});
    point("pitch", [](Event e) { return e.packet && e.packet->kind == angle_kind ? e.packet->y : INT32_MAX; },
          {{"negative", INT16_MIN, -1},
           {"crouched", 0, upright_pitch_threshold - 2},
           {"barely_crouched", upright_pitch_threshold - 1},
           {"barely_upright", upright_pitch_threshold},
           {"upright", upright_pitch_threshold + 1, INT16_MAX}});
    point("timeout_in", [](Event e) { return e.packet ? std::nullopt : std::optional{e.before}; });
  }
};

}  // namespace dino
