// The sprite engine's register map.
#pragma once

#include <playtest/registers.hpp>

#include "agents/apb.hpp"
#include "models/sprites/scene.hpp"

namespace sprites {

struct EngineRegisterModel : playtest::RegisterModel {
  EngineRegisterModel(Component& parent, const EngineConfig& config, playtest::ApbRequester& apb)
      : RegisterModel{parent, "registers", apb} {
    const std::vector<playtest::RegisterField> point{{"x", 0, 12}, {"y", 16, 12}};
    for (int n = 0; n < config.objects; ++n) {
      add(fmt::format("CONTROL{}", n), get_address(RegisterKind::control, n),
          {{"valid", 0, 1}, {"overlay", 1, 1}, {"layer", 4, 3}, {"width", 16, 8}, {"height", 24, 8}});
      add(fmt::format("POSITION{}", n), get_address(RegisterKind::position, n), point);
      add(fmt::format("IMAGE{}", n), get_address(RegisterKind::image, n),
          {{"base", 0, 16}, {"frame", 16, 6}});
      add(fmt::format("COLLISIONS{}", n), get_address(RegisterKind::collisions, n),
          {{.name = "others",
            .width = config.objects,
            .access = playtest::Access::read_only,
            .is_volatile = true}});
    }
    add("CAMERA", get_address(RegisterKind::camera), point);
    add("BACKGROUND", get_address(RegisterKind::background), {{"colour", 0, 3 * config.channel_bits}});
    follow(apb.seen);
  }
};

}  // namespace sprites
