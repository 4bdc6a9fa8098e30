// Reference model of the dino, the obstacles and their collisions. Lengths are in pixels of the 640x150
// field.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace dino {

inline constexpr int field_width = 640, field_height = 150;
inline constexpr int subpixels_per_pixel = 1024;  // The unit of speeds and scrolled positions.
inline constexpr int dino_x = 20, dino_ground_y = 93;

struct CollisionBox {
  int x, y, w, h;
};

inline bool has_overlap(const CollisionBox& a, const CollisionBox& b) {
  return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

inline std::vector<CollisionBox> translate_boxes(std::vector<CollisionBox> boxes, int x, int y) {
  for (CollisionBox& box : boxes) box = {box.x + x, box.y + y, box.w, box.h};
  return boxes;
}

enum class ObjectKind { small_cactus, large_cactus, bird, cloud };

struct SpriteSize {
  int width, height;
};

constexpr SpriteSize get_sprite_size(ObjectKind kind) {
  return std::array<SpriteSize, 4>{{{17, 35}, {25, 50}, {46, 40}, {46, 14}}}[int(kind)];
}

// An obstacle or a cloud.
struct ScrollingObject {
  ObjectKind kind = ObjectKind::small_cactus;
  int y = 105;
  int count = 1;         // Cacti in the group.
  int speed_offset = 0;  // Added to the scroll speed.
  int gap = 0;           // Pixels between this object and the next.
  int position = field_width * subpixels_per_pixel;

  [[nodiscard]] int get_x() const { return position >> 10; }
  [[nodiscard]] int get_width() const { return get_sprite_size(kind).width * count; }

  [[nodiscard]] std::vector<CollisionBox> get_collision_boxes() const {
    if (kind == ObjectKind::bird) {
      return translate_boxes({{15, 15, 16, 5}, {18, 21, 24, 6}, {2, 14, 4, 3}, {6, 10, 4, 7}, {10, 8, 6, 9}},
                             get_x(), y);
    }
    std::vector<CollisionBox> boxes{{0, 7, 5, 27}, {4, 0, 6, 34}, {10, 4, 7, 14}};
    if (kind == ObjectKind::large_cactus) boxes = {{0, 12, 7, 38}, {8, 0, 7, 49}, {13, 10, 10, 38}};
    if (count > 1) {
      boxes[1].w = get_width() - boxes[0].w - boxes[2].w;
      boxes[2].x = get_width() - boxes[2].w;
    }
    return translate_boxes(boxes, get_x(), y);
  }
};

inline bool has_collision(int dino_y, bool ducking, const ScrollingObject& obstacle) {
  if (obstacle.get_x() > dino_x + 59) return false;  // Past the widest pose.
  static const std::vector<CollisionBox> upright_boxes{{22, 0, 17, 16}, {1, 18, 30, 9}, {10, 35, 14, 8},
                                                       {1, 24, 29, 5},  {5, 30, 21, 4}, {9, 34, 15, 4}};
  static const std::vector<CollisionBox> ducking_boxes{{1, 18, 42, 25}};
  const std::vector<CollisionBox> obstacle_boxes = obstacle.get_collision_boxes();
  return std::ranges::any_of(translate_boxes(ducking ? ducking_boxes : upright_boxes, dino_x, dino_y),
                             [&](const CollisionBox& body) {
                               return std::ranges::any_of(obstacle_boxes, [&](const CollisionBox& box) {
                                 return has_overlap(body, box);
                               });
                             });
}

enum class DinoPose { running, jumping, dropping, ducking };

class Dino {
 public:
  void step_frame(bool jump, bool duck, int speed) {
    if (!is_airborne() && jump && !duck) {
      pose_ = DinoPose::jumping;
      velocity_ = speed >= 8 * subpixels_per_pixel ? -110 : -100;
    }
    if (pose_ == DinoPose::jumping && duck) {
      pose_ = DinoPose::dropping;
      velocity_ = 10;
    }
    if (is_airborne()) {
      y_tenths_ += pose_ == DinoPose::dropping ? 3 * velocity_ : velocity_;
      velocity_ += 6;
      if (get_y() < 63 && (!jump || get_y() < 30)) velocity_ = std::max(velocity_, -50);
    }
    if (get_y() >= dino_ground_y) {
      y_tenths_ = 10 * dino_ground_y;
      pose_ = duck ? DinoPose::ducking : DinoPose::running;
    }
  }

  [[nodiscard]] int get_y() const { return y_tenths_ / 10; }
  [[nodiscard]] DinoPose get_pose() const { return pose_; }
  [[nodiscard]] bool is_airborne() const { return pose_ == DinoPose::jumping || pose_ == DinoPose::dropping; }

 private:
  DinoPose pose_ = DinoPose::running;
  int y_tenths_ = 10 * dino_ground_y;  // y_tenths_ and velocity_ are in tenths of a pixel.
  int velocity_ = 0;
};

}  // namespace dino
