// The host driver. It converts routines into register writes, so it works with any bus.
#pragma once

#include <functional>
#include <string>

#include "models/transform/geometry.hpp"
#include "models/transform/unit.hpp"

namespace transform {

struct RegisterWrite {
  Word address;
  Word data;
};
using RegisterWrites = std::vector<RegisterWrite>;

/// The programs that one cluster can run.
enum class Routine : std::uint8_t {
  scale,    // Scale, then translate.
  rotate,   // Rotate, then translate.
  one_pe,   // The composite about z, on one PE.
  sin_cos,  // A sine and a cosine for each angle.
};

/// The words of the parameter block, at the start of the entry PE's RAM.
inline constexpr int parameter_word_count = 11;
using ParameterBlock = std::array<Fixed, parameter_word_count>;
ParameterBlock pack_parameters(const TransformParameters& parameters);
TransformParameters unpack_parameters(const ParameterBlock& block);

/// Returns `parameters`, with the fields that `routine` ignores reset to their defaults.
TransformParameters clear_unused_parameters(Routine routine, TransformParameters parameters);

/// Read a cluster's last result before starting another routine on it: stopping a cluster empties its links.
class UnitDriver {
 public:
  /// `resolve_path` returns the full path of a design file such as "programs/scale.s".
  explicit UnitDriver(std::function<std::string(std::string_view)> resolve_path)
      : resolve_path_{std::move(resolve_path)} {}

  /// Starts `cluster` on its own streams, and leaves the other unchanged. Code that is already loaded is not
  /// sent again.
  RegisterWrites start_cluster(int cluster, Routine routine, const TransformParameters& parameters = {});
  RegisterWrites start_cluster(int cluster, const ClusterProgram& program);
  /// Scales on cluster 0, then rotates and translates on cluster 1.
  RegisterWrites start_composite(const TransformParameters& parameters);
  RegisterWrites stop_cluster(int cluster) { return {set_control(control_ & ~get_run_bit(cluster))}; }
  /// Call this after the unit is reset.
  void reset_state() { *this = UnitDriver{resolve_path_}; }

 private:
  RegisterWrite set_control(Word bits) { return {control_address, control_ = bits}; }

  std::function<std::string(std::string_view)> resolve_path_;
  std::array<std::string, cluster_count> loaded_;
  Word control_ = 0;
};

}  // namespace transform
