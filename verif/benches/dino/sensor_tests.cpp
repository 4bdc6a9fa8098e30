#include "verif/benches/dino/sensor_bench.hpp"

using namespace dino;

namespace {

Sequence<Transmission> generate_transmissions(std::vector<Packet> packets) {
  for (const Packet& packet : packets) co_yield {.packet = packet};
}

Sequence<Transmission> generate_faulty_traffic(LinkFault fault) {
  return traffic(setting("packets", 120), {fault});
}

/// The link times out in each posture. The next packet must not restore the earlier readings.
Sequence<Transmission> generate_link_timeouts() {
  for (const int pitch : {upright_pitch, crouched_pitch}) {
    co_yield {.packet = make_acceleration_packet(0)};
    co_yield {.packet = make_angle_packet(pitch)};
    co_yield {
        .packet = pitch == upright_pitch ? make_angle_packet(upright_pitch) : make_acceleration_packet(0),
        .idle = half_second};
    co_yield {.packet = {.kind = angular_rate_kind}};
  }
  co_yield {.packet = make_acceleration_packet(standing_acceleration)};
  co_yield {.packet = make_angle_packet(upright_pitch)};
  co_yield {.packet = make_angle_packet(crouched_pitch), .idle = half_second};
}

/// A valid packet of an ignored kind restarts the timeout, and a corrupted packet does not.
Sequence<Transmission> generate_sparse_packets() {
  co_yield {.packet = make_acceleration_packet(0)};
  co_yield {.packet = make_angle_packet(upright_pitch)};
  co_yield {.packet = {.kind = last_kind}, .idle = half_second * 6 / 10};
  co_yield {.packet = make_angle_packet(upright_pitch),
            .fault = LinkFault::flipped_bit,
            .at = 4,
            .idle = half_second * 6 / 10};
  co_yield {.packet = {.kind = angular_rate_kind}, .idle = half_second * 6 / 10};
}

struct MonitoredBench : SensorBench {
  UartMonitor monitor{*this, "monitor", dut.rx_i, sensor_baud_rate};
  Scoreboard<std::uint8_t> line{*this, "line", sensor.uart.sent | get_uart_byte, monitor.seen};
};

}  // namespace

PLAYTEST(MonitoredBench, reads_the_published_vectors, .seeds = 1) {
  using Bytes = std::vector<std::uint8_t>;
  const std::vector packets{make_acceleration_packet(standing_acceleration), make_angle_packet(10'240),
                            make_angle_packet(10'239)};
  check_equal(Bytes{0x55, 0x51, 0x00, 0xF8, 0, 0, 0, 0, 0, 0, 0x9E}, encode_packet(packets[0]),
              "standing still");
  check_equal(Bytes{0x55, 0x53, 0, 0, 0x00, 0x28, 0, 0, 0, 0, 0xD0}, encode_packet(packets[1]),
              "not ducking");
  check_equal(Bytes{0x55, 0x53, 0, 0, 0xFF, 0x27, 0, 0, 0, 0, 0xCE}, encode_packet(packets[2]), "ducking");
  co_await run_sequence(generate_transmissions(packets));
  check_equal(Motion{.duck = true}, dut.motion_o, "the motion at pitch 10239");
}

PLAYTEST(SensorBench, receives_a_slow_sender) {
  co_await run_sequence(generate_back_to_back_packets(-max_skew, setting("packets", 60)));
}
PLAYTEST(SensorBench, receives_a_fast_sender) {
  co_await run_sequence(generate_back_to_back_packets(max_skew, setting("packets", 60)));
}
PLAYTEST(SensorBench, filters_spikes) { co_await run_sequence(generate_faulty_traffic(LinkFault::spike)); }
PLAYTEST(SensorBench, ignores_glitches) { co_await run_sequence(generate_faulty_traffic(LinkFault::glitch)); }
PLAYTEST(SensorBench, ignores_breaks) {
  co_await run_sequence(generate_faulty_traffic(LinkFault::line_break));
}
PLAYTEST(SensorBench, rejects_a_wrong_header_or_kind) {
  co_await run_sequence(generate_faulty_traffic(LinkFault::resummed_bit));
}

PLAYTEST(SensorBench, searches_again_after_a_bad_packet) {
  const std::vector faults{LinkFault::lost_byte, LinkFault::extra_byte, LinkFault::flipped_bit};
  co_await run_sequence(traffic(setting("packets", 120), faults));
}

PLAYTEST(SensorBench, recovers_from_every_fault) {
  co_await run_sequence(traffic(setting("packets", 600), list_all_faults()));
}

PLAYTEST(SensorBench, waits_for_an_angle, .seeds = 2) {
  const std::vector packets{make_acceleration_packet(0), make_acceleration_packet(standing_acceleration),
                            make_acceleration_packet(0), make_angle_packet(upright_pitch)};
  co_await run_sequence(generate_transmissions(packets));
}

PLAYTEST(SensorBench, waits_for_an_acceleration, .seeds = 2) {
  const std::vector packets{make_angle_packet(upright_pitch), make_angle_packet(crouched_pitch),
                            make_angle_packet(upright_pitch), make_acceleration_packet(0)};
  co_await run_sequence(generate_transmissions(packets));
}

PLAYTEST(SensorBench, motion_thresholds_are_exact, .seeds = 1) {
  std::vector packets{make_angle_packet(upright_pitch), make_acceleration_packet(free_fall_threshold - 1),
                      make_acceleration_packet(free_fall_threshold)};
  for (int step = 1; step <= 16'384; step *= 2) {
    packets.insert(packets.end(), {make_acceleration_packet(free_fall_threshold - step),
                                   make_acceleration_packet(free_fall_threshold + step - 1),
                                   make_angle_packet(upright_pitch_threshold - step),
                                   make_angle_packet(upright_pitch_threshold + step - 1)});
  }
  co_await run_sequence(generate_transmissions(packets));
}

PLAYTEST(SensorBench, detects_squat_jumps) {
  co_await run_sequence(generate_squat_jumps(setting("jumps", 2)));
}
PLAYTEST(SensorBench, link_timeout_clears_motion, .seeds = 2) {
  co_await run_sequence(generate_link_timeouts());
}
PLAYTEST(SensorBench, only_valid_packets_restart_timeout, .seeds = 2) {
  co_await run_sequence(generate_sparse_packets());
}
