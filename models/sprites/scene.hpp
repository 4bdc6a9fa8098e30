// The scene description, and the reference model of the registers that hold it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace sprites {

/// The engine's parameters.
struct EngineConfig {
  int objects = 16;
  int width = 200;
  int height = 150;
  int channel_bits = 4;
};

struct SpriteObject {
  bool valid = false;
  bool overlay = false;
  int layer = 0;
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  int base = 0;
  int frame = 0;
};

struct SpriteScene {
  std::vector<SpriteObject> objects;
  int camera_x = 0;
  int camera_y = 0;
  std::uint32_t background = 0;
};

/// For each object, a bit for each higher-numbered one that it collides with.
using Collisions = std::vector<std::uint32_t>;

enum class RegisterKind : std::uint8_t { control, position, image, collisions, camera, background, unmapped };

inline constexpr std::uint32_t address_count = 0x400;

constexpr std::uint32_t get_address(RegisterKind kind, int object = 0) {
  const auto index = static_cast<std::uint32_t>(kind);
  return kind < RegisterKind::camera ? (16 * object) + (4 * index) : 0x200 + (4 * (index - 4));
}

constexpr RegisterKind decode_address(const EngineConfig& config, std::uint32_t address) {
  if (address % 4 == 0 && static_cast<int>(address / 16) < config.objects)
    return static_cast<RegisterKind>(address / 4 % 4);
  if (address == get_address(RegisterKind::camera)) return RegisterKind::camera;
  return address == get_address(RegisterKind::background) ? RegisterKind::background : RegisterKind::unmapped;
}

/// Returns the addresses of all writable registers.
inline std::vector<std::uint32_t> get_scene_addresses(const EngineConfig& config) {
  std::vector addresses{get_address(RegisterKind::camera), get_address(RegisterKind::background)};
  for (int object = 0; object < config.objects; ++object) {
    for (const RegisterKind kind : {RegisterKind::control, RegisterKind::position, RegisterKind::image})
      addresses.push_back(get_address(kind, object));
  }
  return addresses;
}

struct RegisterFile {
  EngineConfig config;
  SpriteScene scene{std::vector<SpriteObject>(config.objects)};
  Collisions collisions = Collisions(config.objects);

  /// Returns std::nullopt if `address` is unmapped.
  [[nodiscard]] std::optional<std::uint32_t> read(std::uint32_t address) const {
    const auto pack_point = [](int x, int y) { return (y & 0xfff) << 16 | (x & 0xfff); };
    const SpriteObject& object = scene.objects[address / 16 % config.objects];
    switch (decode_address(config, address)) {
      case RegisterKind::control:
        return object.height << 24 | object.width << 16 | object.layer << 4 | object.overlay << 1 |
               object.valid;
      case RegisterKind::position:
        return pack_point(object.x, object.y);
      case RegisterKind::image:
        return object.frame << 16 | object.base;
      case RegisterKind::collisions:
        return collisions[address / 16];
      case RegisterKind::camera:
        return pack_point(scene.camera_x, scene.camera_y);
      case RegisterKind::background:
        return scene.background;
      default:
        return {};
    }
  }

  void write(std::uint32_t address, std::uint32_t data) {
    const auto extract_bits = [data](int lsb, int count) {
      return static_cast<int>(data >> lsb & ((1U << count) - 1));
    };
    const auto extract_coordinate = [&](int lsb) {
      return extract_bits(lsb, 11) - (2048 * extract_bits(lsb + 11, 1));
    };
    SpriteObject& object = scene.objects[address / 16 % config.objects];
    switch (decode_address(config, address)) {
      case RegisterKind::control:
        object.valid = extract_bits(0, 1) != 0;
        object.overlay = extract_bits(1, 1) != 0;
        object.layer = extract_bits(4, 3);
        object.width = extract_bits(16, 8);
        object.height = extract_bits(24, 8);
        break;
      case RegisterKind::position:
        object.x = extract_coordinate(0);
        object.y = extract_coordinate(16);
        break;
      case RegisterKind::image:
        object.base = extract_bits(0, 16);
        object.frame = extract_bits(16, 6);
        break;
      case RegisterKind::camera:
        scene.camera_x = extract_coordinate(0);
        scene.camera_y = extract_coordinate(16);
        break;
      case RegisterKind::background:
        scene.background = extract_bits(0, 3 * config.channel_bits);
        break;
      default:
        break;
    }
  }
};

}  // namespace sprites
