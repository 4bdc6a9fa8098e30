// APB traffic for the sprite engine.
#pragma once

#include "agents/apb.hpp"
#include "models/sprites/compositor.hpp"
#include "sequences/sprites/scene_sequences.hpp"

namespace sprites {

using ApbSequence = playtest::Sequence<playtest::ApbTransfer>;

inline ApbSequence generate_scene_writes(EngineConfig config, SpriteScene scene) {
  const RegisterFile file{config, std::move(scene)};
  for (const std::uint32_t address : get_scene_addresses(config))
    co_yield {true, address, *file.read(address)};
}

/// Writes a random scene, then makes 8 random accesses, each after up to `max_idle_cycles` idle cycles.
inline ApbSequence generate_random_scene_accesses(EngineConfig config, std::uint32_t max_idle_cycles) {
  playtest::Random random{"random_scene"};
  SceneGenerator<playtest::Random> generator{config, random};
  for (const playtest::ApbTransfer& write : generate_scene_writes(config, generator.generate_scene()))
    co_yield write;
  for (int i = 0; i < 8; ++i) {
    co_yield {.write = generator.draw_one_in(2),
              .address = generator.generate_address(),
              .data = random.any<std::uint32_t>(),
              .idle = random.range(0U, max_idle_cycles)};
  }
}

inline ApbSequence generate_collision_reads(EngineConfig config) {
  for (int object = 0; object < config.objects; ++object)
    co_yield {false, get_address(RegisterKind::collisions, object)};
}

/// Writes a random word to each address, and reads it.
inline ApbSequence generate_address_sweep() {
  playtest::Random random{"every_address"};
  for (const bool write : {true, false}) {
    for (std::uint32_t address = 0; address < address_count; ++address) {
      co_yield {write, address, random.any<std::uint32_t>()};
    }
  }
}

/// Returns the scene with the maximum paint time: every object covers the whole canvas.
inline SpriteScene make_worst_case_scene(const EngineConfig& config) {
  SpriteScene scene;
  for (int index = 0; index < config.objects; ++index) {
    scene.objects.push_back({true, false, index % 8, -1, -1, 255, 255, 1999 * index});
  }
  return scene;
}

/// Returns a scene whose paint time is as close to `cycles` as possible.
inline SpriteScene make_scene_with_paint_cycles(const EngineConfig& config, int cycles,
                                                playtest::Random& random) {
  SpriteScene scene{std::vector<SpriteObject>(config.objects, {.valid = true, .width = config.width - 1})};
  scene.background = random.bits(3 * config.channel_bits);
  const auto get_remaining_cycles = [&] { return cycles - compute_paint_cycles(config, scene); };
  // A line of an object takes 2 cycles more than its width. Object 0 makes up the remainder.
  for (int index = 1; index < config.objects; ++index) {
    scene.objects[index].height =
        std::clamp((get_remaining_cycles() - 2) / (config.width + 1), 0, config.height);
  }
  scene.objects[0].width = std::clamp(get_remaining_cycles() - 2, 0, config.width);
  scene.objects[0].height = 1;
  for (SpriteObject& object : scene.objects) object.base = random.range(0, 0xffff);
  return scene;
}

}  // namespace sprites
