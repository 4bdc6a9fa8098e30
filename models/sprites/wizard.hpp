// The reference model of the demonstration game, written from docs/designs/sprites.md.
#pragma once

#include <algorithm>
#include <array>

#include "models/sprites/scene.hpp"

namespace sprites {

struct PadState {
  bool left = false;
  bool right = false;
  bool fire = false;
};

/// The inputs of one game step.
struct GameInput {
  PadState pad;
  std::array<std::uint32_t, 2> bat_collisions{};
};

struct WizardModel {
  static constexpr int player_object = 2;
  static constexpr int first_bolt_object = 3;
  static constexpr int right_end = 384;

  struct Bolt {
    int life = 0;
    int x = 0;
    int direction = 1;
  };

  int x = 120;
  int direction = 1;
  int walk_steps = 0;
  int lives = 3;
  int score = 0;
  int shake = 0;
  bool fire_held = false;
  std::array<Bolt, 3> bolts{};
  std::array<int, 2> bat_distances{255, 126};

  void apply_input(const GameInput& input) {
    for (const int bat : {0, 1}) apply_collisions(bat_distances[bat], input.bat_collisions[bat]);
    const auto free_bolt = std::ranges::find(bolts, 0, &Bolt::life);
    for (Bolt& bolt : bolts) {
      if (bolt.life > 0) bolt = {bolt.life - 1, bolt.x + (3 * bolt.direction), bolt.direction};
    }
    if (input.pad.fire && !fire_held && free_bolt != bolts.end()) *free_bolt = {31, x + 4, direction};
    fire_held = input.pad.fire;
    const int heading = int{input.pad.right} - int{input.pad.left};
    if (heading != 0) direction = heading;
    walk_steps = heading != 0 ? walk_steps + 1 : 0;
    x = std::clamp(x + heading, 0, right_end);
    shake = std::max(0, shake - 1);
    for (int& distance : bat_distances) distance = (distance + 1) % 512;
  }

  [[nodiscard]] SpriteScene get_scene() const {
    SpriteScene scene{{}, std::clamp(x - 92, 0, 200), -(shake % 4), 0x113};
    const auto add_object = [&](ImageId image, int layer, int left, int top, int frame = 0) -> SpriteObject& {
      return scene.objects.emplace_back(SpriteObject{true, false, layer, left, top, image_widths[image],
                                                     image_heights[image], get_base_address(image), frame});
    };
    for (const int n : {0, 1}) {
      const int bob = std::min(bat_distances[n] % 32, 31 - (bat_distances[n] % 32));
      add_object(bat, 5, n == 0 ? 455 - bat_distances[n] : bat_distances[n] - 56, 96 + bob,
                 bat_distances[n] / 4 % 4);
    }
    add_object(player, direction < 0 ? 2 : 4, x, 103, (direction < 0 ? 4 : 0) + (walk_steps / 4 % 4));
    for (const Bolt& active_bolt : bolts)
      add_object(bolt, 6, active_bolt.x, 106, active_bolt.life / 2 % 2).valid = active_bolt.life > 0;
    add_object(hearts, 7, 4, 4, 3 - lives).overlay = true;
    add_object(digits, 7, 183, 4, score / 10).overlay = true;
    add_object(digits, 7, 190, 4, score % 10).overlay = true;
    for (const int tile : {0, 200}) add_object(tree, 3, tile + 44, 64);
    for (const int tile : {0, 200}) add_object(ground, 1, tile, 122);
    for (const int tile : {0, 200}) add_object(hills, 0, tile + (scene.camera_x / 2), 54);
    add_object(moon, 0, 48, 12).overlay = true;
    return scene;
  }

 private:
  // In the order of assets.toml.
  enum ImageId : std::uint8_t { player, bat, bolt, hearts, digits, tree, moon, ground, hills };
  static constexpr std::array image_widths{16, 16, 8, 26, 6, 44, 128, 200, 200};
  static constexpr std::array image_heights{24, 10, 5, 7, 8, 64, 36, 28, 72};
  static constexpr std::array frame_counts{8, 4, 2, 3, 10, 1, 1, 1, 1};

  static constexpr int get_base_address(ImageId image) {
    int base = 0;
    for (int i = 0; i < image; ++i) base += image_widths[i] * image_heights[i] * frame_counts[i];
    return base;
  }

  void apply_collisions(int& distance, std::uint32_t collision_mask) {
    bool shot = false;
    for (int object = first_bolt_object; Bolt& active_bolt : bolts) {
      if ((collision_mask >> object++ & 1) == 0) continue;
      active_bolt.life = 0;
      shot = true;
    }
    const bool bites = (collision_mask >> player_object & 1) != 0;
    if (shot) score = (score + 1) % 100;
    if (bites) shake = 15;
    if (bites && --lives == 0) {
      lives = 3;
      score = 0;
    }
    if (shot || bites) distance = 0;
  }
};

}  // namespace sprites
