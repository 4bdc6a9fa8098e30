// Functional coverage of the sprite engine.
#pragma once

#include <playtest/coverage.hpp>

#include "models/sprites/clipping.hpp"
#include "models/sprites/compositor.hpp"

namespace sprites {

/// Samples each valid object of each canvas.
class ObjectCoverage : public playtest::Covergroup<PositionedObject> {
 public:
  ObjectCoverage(Component& parent, EngineConfig config, playtest::AnalysisPort<Canvas>& canvases)
      : Covergroup{parent, "objects"} {
    auto& horizontal = point("horizontal", [=](const PositionedObject& p) {
      return classify_clipping(p.left, p.object.width, config.width);
    });
    auto& vertical = point("vertical", [=](const PositionedObject& p) {
      return classify_clipping(p.top, p.object.height, config.height);
    });
    cross("horizontal_and_vertical", {horizontal, vertical});
    point("layer", [](const PositionedObject& p) { return p.object.layer; }, playtest::each_value(0, 7));
    point("frame", [](const PositionedObject& p) { return p.object.frame; },
          {{"first", 0}, {"later", 1, 62}, {"last", 63}});
    const playtest::Bins sizes{{"none", 0}, {"one", 1}, {"some", 2, 127}, {"large", 128, 255}};
    point("width", [](const PositionedObject& p) { return p.object.width; }, sizes);
    point("height", [](const PositionedObject& p) { return p.object.height; }, sizes);
    event("would_wrap",
          [](const PositionedObject& p) { return std::max(std::abs(p.left), std::abs(p.top)) > 4000; });
    const playtest::Bins signs{{"negative", -2048, -1}, {"zero", 0}, {"positive", 1, 2047}};
    auto& camera_x = point("camera_x", [this](const PositionedObject&) { return scene_->camera_x; }, signs);
    auto& camera_y = point("camera_y", [this](const PositionedObject&) { return scene_->camera_y; }, signs);
    auto& overlay = point("overlay", [](const PositionedObject& p) { return p.object.overlay; });
    cross("camera_and_overlay", {camera_x, camera_y, overlay});
    canvases.connect([this](const Canvas& canvas) {
      scene_ = &canvas.scene;
      for (const PositionedObject& positioned : position_objects(canvas.scene)) sample(positioned);
    });
  }

 private:
  const SpriteScene* scene_ = nullptr;
};

/// Samples the overlaps on each canvas, and the transitions of object 0 between canvases.
class CanvasCoverage : public playtest::Covergroup<Canvas> {
 public:
  CanvasCoverage(Component& parent, playtest::AnalysisPort<Canvas>& canvases)
      : Covergroup{parent, "canvases", canvases} {
    using playtest::transition;
    point("tie", &Canvas::has_layer_tie);
    point("hidden_collision", &Canvas::has_hidden_collision);
    point("transparent_overlap", &Canvas::has_transparent_overlap);
    point("background", &Canvas::has_background);
    const playtest::Bins changes{transition("begins", {false, true}), transition("lasts", {true, true}),
                                 transition("ends", {true, false})};
    point("life", [](const Canvas& c) { return c.scene.objects[0].valid; }, changes);
    point("collision", [](const Canvas& c) { return (c.collisions[0] & 2) != 0; }, changes);
    point(
        "lead", [](const Canvas& c) { return c.scene.objects[0].layer >= c.scene.objects[1].layer; },
        changes);
  }
};

/// The engine's phase when a transfer completes. A transfer that a latch has stalled completes just after it.
enum class AccessPhase : std::uint8_t { idle, stalled_by_latch, in_painting, with_last_pixel };

struct RegisterAccess {
  RegisterKind word;
  bool write;
  AccessPhase phase;
};

class AccessCoverage : public playtest::Covergroup<RegisterAccess> {
 public:
  explicit AccessCoverage(Component& parent) : Covergroup{parent, "accesses"} {
    cross("register_and_phase",
          {point("register", &RegisterAccess::word), point("write", &RegisterAccess::write),
           point("phase", &RegisterAccess::phase)});
  }
};

}  // namespace sprites
