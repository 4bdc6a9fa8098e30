// The fixed-point models against <cmath>, and the PE programs against them on the simulator.
#include <gtest/gtest.h>

#include "models/transform/driver.hpp"
#include "sequences/transform/vertex_sequences.hpp"

namespace transform {
namespace {

template <class Model>
double measure_max_error(const Model& model, Angle angle_limit) {
  double max_error = 0;
  for (Angle angle = -angle_limit; angle <= angle_limit; ++angle) {
    const auto [sin, cos] = model(angle);
    const double radians = angle / 65536.0;
    max_error = std::max({max_error, std::abs(sin - (65536 * std::sin(radians))),
                          std::abs(cos - (65536 * std::cos(radians)))});
  }
  return max_error;
}

TEST(CordicModel, HasTheKnownErrorsOverAQuarterTurn) {
  EXPECT_NEAR(measure_max_error(CordicModel<10, 0>{}, max_angle / 2), 132.5, 0.05);
  EXPECT_NEAR(measure_max_error(CordicModel<18, 0>{}, max_angle / 2), 12.5, 0.05);
  EXPECT_NEAR(measure_max_error(CordicModel<18, 8>{}, max_angle / 2), 0.98, 0.005);
  EXPECT_NEAR(measure_max_error(CordicModel<20, 8>{}, max_angle / 2), 0.63, 0.005);
}

TEST(CordicModel, IsWithinOneLsbByDefault) {
  EXPECT_LE(measure_max_error(CordicModel{}, max_angle), 1);
  EXPECT_NEAR(CordicModel{}(34'315).cos, 56'755.6, 1);
  EXPECT_NEAR(CordicModel{}(34'315).sin, 32'768.4, 1);
}

TEST(FixedTransform, ScalesThenRotatesCounterClockwiseThenTranslates) {
  const auto transform_about = [](RotationAxis about) {
    return FixedTransform{{{2 * fixed_one, 3 * fixed_one, 4 * fixed_one},
                           {100, 200, 300},
                           max_angle / 2,
                           about,
                           {fixed_one, 0, 0}}}({1, 1, 1});
  };
  EXPECT_EQ(transform_about(RotationAxis::x), (Vertex{102, 196, 303}));
  EXPECT_EQ(transform_about(RotationAxis::y), (Vertex{104, 203, 298}));
  EXPECT_EQ(transform_about(RotationAxis::z), (Vertex{97, 202, 304}));
  EXPECT_EQ(transform_about(RotationAxis::any), transform_about(RotationAxis::x));
  // A third of a turn about the diagonal takes x to y, y to z and z to x.
  const TransformParameters diagonal{
      .angle = 137'258, .about = RotationAxis::any, .axis = {37'837, 37'837, 37'837}};
  EXPECT_EQ(FixedTransform{diagonal}({10, 20, 30}), (Vertex{30, 10, 20}));
}

TEST(FixedTransform, SaturatesAtEachStage) {
  const TransformParameters parameters{.scale = {2 * fixed_one, 2 * fixed_one, -fixed_one},
                                       .offset = {-5, 5, 1}};
  EXPECT_EQ(FixedTransform{parameters}({INT32_MAX, INT32_MIN, INT32_MIN}),
            (Vertex{INT32_MAX - 5, INT32_MIN + 5, INT32_MAX}));
  EXPECT_EQ(FixedTransform{{.angle = max_angle / 4}}({INT32_MAX, INT32_MAX, 0})[1], INT32_MAX);
}

TransformParameters draw_parameters(playtest::Random& random, int trial) {
  const auto about = static_cast<RotationAxis>(random.below(4));
  TransformParameters parameters =
      (trial % 2 == 0 ? draw_in_range_parameters : draw_full_range_parameters)(random, about);
  if (trial % 3 == 0) parameters.angle = random.pick(corner_angles);
  if (trial % 5 == 0) parameters.scale = TransformParameters{}.scale;
  return parameters;
}

TEST(FixedTransform, StaysWithinErrorBound) {
  auto random = playtest::Random::from_key(1);
  for (int trial = 0; trial < 200'000; ++trial) {
    const TransformParameters parameters = draw_parameters(random, trial);
    const Vertex vertex =
        trial % 7 < 3 ? draw_full_range_vertex(random) : draw_bounded_vertex(random, 1 << random.below(31));
    ASSERT_LE(compute_error_ratio(parameters, vertex, FixedTransform{parameters}(vertex)), 1) << trial;
  }
  EXPECT_GT(compute_error_ratio({}, {0, 0, 0}, {0, 5, 0}), 1);
}

class ProgramTest : public testing::Test {
 protected:
  void apply_writes(const RegisterWrites& writes) {
    for (const auto& [address, data] : writes) {
      ASSERT_TRUE(unit.is_access_allowed(true, address));
      unit.write_word(address, data);
    }
  }
  Vertex transform_vertex(const Vertex& vertex, int cluster) {
    unit.inputs[0].assign(vertex.begin(), vertex.end());
    unit.run_until_idle();
    const std::deque<Word> words = std::exchange(unit.outputs[cluster], {});
    return {static_cast<Fixed>(words.at(0)), static_cast<Fixed>(words.at(1)),
            static_cast<Fixed>(words.at(2))};
  }

  UnitModel unit;
  UnitDriver driver{[](std::string_view file) { return TRANSFORM_DIRECTORY + std::string{file}; }};
};

TEST_F(ProgramTest, MatchesModelVertices) {
  auto random = playtest::Random::from_key(2);
  for (int trial = 0; trial < 2'500; ++trial) {
    const bool on_one_pe = trial >= 2'000;
    TransformParameters parameters = draw_parameters(random, trial);
    parameters.about = on_one_pe ? RotationAxis::z : static_cast<RotationAxis>(trial / 500);
    apply_writes(on_one_pe ? driver.start_cluster(0, Routine::one_pe, parameters)
                           : driver.start_composite(parameters));
    for (int i = 0; i < 12; ++i) {
      const Vertex vertex =
          i % 2 == 0 ? draw_full_range_vertex(random) : draw_bounded_vertex(random, 1 << random.below(31));
      ASSERT_EQ(transform_vertex(vertex, on_one_pe ? 0 : 1), FixedTransform{parameters}(vertex)) << trial;
    }
  }
}

TEST_F(ProgramTest, MatchesModelSinCosForEveryAngle) {
  apply_writes(driver.start_cluster(0, Routine::sin_cos));
  ClusterModel& cluster = unit.get_cluster(0);
  const auto read_next_word = [&cluster] {
    std::optional<Word> word;
    for (int attempt = 0; attempt < 20 && !(word = cluster.pop_output()); ++attempt) {
      while (cluster.can_step(entry_pe + (attempt % mesh_size)))
        cluster.step_pe(entry_pe + (attempt % mesh_size));
    }
    return static_cast<Fixed>(word.value());
  };
  const CordicModel model;
  for (Angle angle = -max_angle; angle <= max_angle; ++angle) {
    cluster.push_input(angle);
    ASSERT_EQ(read_next_word(), model(angle).sin) << angle;
    ASSERT_EQ(read_next_word(), model(angle).cos) << angle;
  }
}

TEST_F(ProgramTest, RejectsUnsupportedParameters) {
  EXPECT_THROW(driver.start_composite({.about = RotationAxis::any, .axis = {fixed_one, fixed_one, 0}}),
               std::invalid_argument);
  EXPECT_THROW(driver.start_cluster(0, Routine::one_pe, {.about = RotationAxis::x}), std::invalid_argument);
}

}  // namespace
}  // namespace transform
