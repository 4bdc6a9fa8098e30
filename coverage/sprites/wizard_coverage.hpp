// Functional coverage of the demonstration game.
#pragma once

#include <playtest/coverage.hpp>

#include "models/sprites/wizard.hpp"

namespace sprites {

/// Samples each input, with the model's state before the input is applied.
class WizardCoverage : public playtest::Covergroup<GameInput> {
 public:
  WizardCoverage(Component& parent, const WizardModel& game, playtest::AnalysisPort<GameInput>& steps)
      : Covergroup{parent, "wizard", steps} {
    auto& position = point("position", [&game](const GameInput&) { return game.x; },
                           {{"left_end", 0},
                            {"left_screen", 1, 92},
                            {"scrolling", 93, 291},
                            {"right_screen", 292, 383},
                            {"right_end", WizardModel::right_end}});
    auto& heading = point("heading", [](const GameInput& s) { return s.pad.left + (2 * s.pad.right); },
                          {{"none", 0}, {"left", 1}, {"right", 2}, {"both", 3}});
    cross("position_and_heading", {position, heading});
    auto& bolts = point(
        "free_bolts",
        [&game](const GameInput&) { return std::ranges::count(game.bolts, 0, &WizardModel::Bolt::life); },
        playtest::each_value(0, 3));
    auto& fire = point("fire", [&game](const GameInput& s) { return s.pad.fire ? 1 + game.fire_held : 0; },
                       {{"released", 0}, {"pressed", 1}, {"held", 2}});
    cross("bolts_and_fire", {bolts, fire});
    const playtest::Bins outcomes{{"free", 0}, {"bites", 1}, {"shot", 2}, {"both", 3}};
    auto& first = point(
        "first_bat", [](const GameInput& s) { return classify_outcome(s.bat_collisions[0]); }, outcomes);
    auto& second = point(
        "second_bat", [](const GameInput& s) { return classify_outcome(s.bat_collisions[1]); }, outcomes);
    auto& lives =
        point("lives", [&game](const GameInput&) { return game.lives; }, playtest::each_value(1, 3));
    cross("outcomes", {first, second, lives});
    point("score", [&game](const GameInput&) { return game.score; },
          {playtest::transition("carries", {9, 10}), playtest::transition("wraps", {99, 0})});
    event("bolt_expires", [&game](const GameInput&) { return game.bolts[2].life == 1; });
    event("bat_wraps", [&game](const GameInput&) { return game.bat_distances[0] == 511; });
  }

 private:
  static int classify_outcome(std::uint32_t collision_mask) {
    return static_cast<int>(collision_mask >> WizardModel::player_object & 1) +
           ((collision_mask >> WizardModel::first_bolt_object & 7) != 0 ? 2 : 0);
  }
};

}  // namespace sprites
