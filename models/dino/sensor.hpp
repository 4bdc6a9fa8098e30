// Reference model of the WIT packet format, the packet parser and the motion detector.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

namespace dino {

inline constexpr int sensor_baud_rate = 57'600;
inline constexpr int packet_bytes = 11;
inline constexpr uint8_t packet_header = 0x55;
inline constexpr uint8_t first_kind = 0x50, acceleration_kind = 0x51, angular_rate_kind = 0x52,
                         angle_kind = 0x53, last_kind = 0x5F;
inline constexpr int one_g = 2048, free_fall_threshold = -512, upright_pitch_threshold = 10'240;

struct Packet {
  uint8_t kind = first_kind;
  int16_t x = 0;
  int16_t y = 0;  // The pitch, in an angle packet.
  int16_t z = 0;
  int16_t extra = 0;
  bool operator==(const Packet&) const = default;
};

inline uint8_t compute_checksum(const std::vector<uint8_t>& bytes) {
  return uint8_t(std::accumulate(bytes.begin(), bytes.begin() + packet_bytes - 1, 0));
}

inline std::vector<uint8_t> encode_packet(const Packet& packet) {
  std::vector<uint8_t> bytes{packet_header, packet.kind};
  for (const int16_t word : {packet.x, packet.y, packet.z, packet.extra}) {
    bytes.push_back(uint8_t(word));
    bytes.push_back(uint8_t(word >> 8));
  }
  bytes.push_back(compute_checksum(bytes));
  return bytes;
}

class PacketParser {
 public:
  // Returns the valid packet that `byte` completes, if any.
  std::optional<Packet> parse_byte(uint8_t byte) {
    bytes_.push_back(byte);
    if (bytes_.size() < packet_bytes) return std::nullopt;
    const bool framed = bytes_[0] == packet_header && bytes_[1] >= first_kind && bytes_[1] <= last_kind;
    if (!framed || byte != compute_checksum(bytes_)) {
      bytes_.erase(bytes_.begin());
      return std::nullopt;
    }
    const Packet packet{bytes_[1], read_word(2), read_word(4), read_word(6), read_word(8)};
    bytes_.clear();
    return packet;
  }

 private:
  [[nodiscard]] int16_t read_word(int index) const { return int16_t(bytes_[index] | bytes_[index + 1] << 8); }

  std::vector<uint8_t> bytes_;
};

struct Motion {
  bool jump = false;
  bool duck = false;
  bool operator==(const Motion&) const = default;
};

// It has no timeout: the caller resets it after half a second without a valid packet.
class MotionDetector {
 public:
  void process_packet(const Packet& packet) {
    if (packet.kind == acceleration_kind) acceleration_ = packet.x;
    if (packet.kind == angle_kind) pitch_ = packet.y;
  }

  [[nodiscard]] Motion get_motion() const {
    if (!acceleration_ || !pitch_) return {};
    const bool duck = *pitch_ < upright_pitch_threshold;
    return {.jump = !duck && *acceleration_ >= free_fall_threshold, .duck = duck};
  }

 private:
  std::optional<int> acceleration_, pitch_;
};

}  // namespace dino
