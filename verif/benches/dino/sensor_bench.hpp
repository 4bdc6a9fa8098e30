// The sensor chain's environment. It checks each of the three stages against the UART stimulus.
#pragma once

#include "DinoSensor.hpp"
#include "coverage/dino/sensor_coverage.hpp"
#include "playtest/playtest.hpp"

namespace dino {

/// Compares jump and duck with the model in every cycle, so that their timing is checked too.
class MotionChecker : public Component {
 public:
  static constexpr int timeout_cycles = 230'400;

  MotionChecker(Component& parent, Clock& clock, const DinoSensor& dut) : Component{parent, "detector"} {
    clock.each_edge([this, &dut] {
      if (const auto motion = dut.motion_o.as<Motion>(); motion != expected_) [[unlikely]] {
        fail("expected {}, got {}; valid packets since reset: {}, cycles since the last: {}", expected_,
             motion, packet_count_, idle_cycles_);
      }
      expected_ = next_expected_;
      if (dut.packet_valid_o) {
        update_model(dut.packet_o.as<Packet>());  // The packet scoreboard checks it.
      } else if (++idle_cycles_ == timeout_cycles) {
        update_model(std::nullopt);
      }
    });
  }

 private:
  static Posture get_posture(Motion motion) {
    return motion.duck ? Posture::duck : (motion.jump ? Posture::jump : Posture::still);
  }

  void update_model(const std::optional<Packet>& packet) {
    if (packet) {
      model_.process_packet(*packet);
      ++packet_count_;
      idle_cycles_ = 0;
    } else {
      model_ = {};
    }
    next_expected_ = model_.get_motion();
    coverage_.sample({packet, get_posture(expected_), get_posture(next_expected_)});
  }

  MotionDetector model_;
  Motion expected_, next_expected_;
  int packet_count_ = 0;
  int idle_cycles_ = 0;
  MotionCoverage coverage_{*this};
};

struct SensorBench : Bench<DinoSensor> {
  Clock clk{*this, dut.clk_i, 460.8_kHz};
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  SensorDriver sensor{*this, dut.rx_i};
  AnalysisPort<std::uint8_t> bytes_seen{*this, "bytes_seen"};
  AnalysisPort<Packet> packets_seen{*this, "packets_seen"};
  Scoreboard<std::uint8_t> bytes{*this, "receiver", sensor.uart.sent | get_uart_byte, bytes_seen};
  Scoreboard<Packet> packets{*this, "parser", packets_seen};
  MotionChecker motion{*this, clk, dut};
  UartCoverage uart_coverage{*this, sensor.uart.sent};
  PacketCoverage packet_coverage{*this, sensor.sent};

  SensorBench() {
    sensor.uart.sent.connect([this](const UartFrame& frame) { predict_packet(frame); });
    sensor.sent.connect([this](const Transmission& item) {
      if (item.fault != LinkFault::none) last_fault_ = item.fault;
    });
    clk.each_edge(dut.byte_valid_o, [this] {
      if (bytes.outstanding() == 0) {
        fail("the receiver output byte {:#04x} without a valid UART frame; the last frame was {}",
             dut.byte_o.get(), last_frame_);
      }
      bytes_seen.write(dut.byte_o);
    });
    clk.each_edge(dut.packet_valid_o, [this] { packets_seen.write(dut.packet_o.as<Packet>()); });
  }

  Task run_sequence(Sequence<Transmission> items) {
    co_await rst.pulse();
    co_await sensor.run(std::move(items));
    co_await clk.cycles(100);  // Time to detect a spurious byte.
    check_no_missed_packet();
  }

 private:
  void predict_packet(const UartFrame& frame) {
    last_frame_ = frame;
    if (!get_uart_byte(frame)) return;
    check_no_missed_packet();
    if (const auto packet = parser_.parse_byte(frame.data)) {
      packets.expect(last_packet_ = *packet);
      fault_before_ = last_fault_;
    }
  }

  void check_no_missed_packet() const {
    if (packets.outstanding() == 0 || bytes.outstanding() > 1) return;
    fail("the parser missed a valid packet after the fault {}: {}", fault_before_, last_packet_);
  }

  PacketParser parser_;
  UartFrame last_frame_;
  Packet last_packet_;
  LinkFault last_fault_ = LinkFault::none;
  LinkFault fault_before_ = LinkFault::none;  // The last fault before last_packet_.
};

}  // namespace dino
