#include "models/transform/driver.hpp"

#include <stdexcept>

#include "models/transform/assembler.hpp"

namespace transform {

namespace {

std::string get_program_file(Routine routine, const TransformParameters& parameters) {
  const auto [x, y, z] = parameters.axis;
  // Rounding each coordinate of a unit vector changes its length by less than 1 LSB.
  if (parameters.about == RotationAxis::any && std::abs(std::hypot(x, y, z) - fixed_one) > 1) {
    throw std::invalid_argument{"parameters.axis must be a unit vector"};
  }
  if (routine == Routine::one_pe && parameters.about != RotationAxis::z) {
    throw std::invalid_argument{
        "the one-PE program rotates only about z: parameters.about must be RotationAxis::z"};
  }
  if (routine == Routine::rotate) return parameters.about == RotationAxis::any ? "rotate_any.s" : "rotate.s";
  return routine == Routine::scale ? "scale.s" : (routine == Routine::one_pe ? "one_pe.s" : "sin_cos.s");
}

}  // namespace

ParameterBlock pack_parameters(const TransformParameters& parameters) {
  const auto& [s, d, angle, about, axis] = parameters;
  return {s[0], s[1], s[2], d[0], d[1], d[2], angle, static_cast<Fixed>(about), axis[0], axis[1], axis[2]};
}

TransformParameters unpack_parameters(const ParameterBlock& block) {
  const auto [sx, sy, sz, dx, dy, dz, angle, about, ax, ay, az] = block;
  return {{sx, sy, sz}, {dx, dy, dz}, angle, static_cast<RotationAxis>(about), {ax, ay, az}};
}

TransformParameters clear_unused_parameters(Routine routine, TransformParameters parameters) {
  if (routine == Routine::scale) return {parameters.scale, parameters.offset};
  if (routine == Routine::rotate) parameters.scale = TransformParameters{}.scale;
  return parameters;
}

RegisterWrites UnitDriver::start_cluster(int cluster, const ClusterProgram& program) {
  RegisterWrites writes{set_control(control_ & ~get_run_bit(cluster) & ~chain_bit)};
  for (int pe = 0; pe < pe_count; ++pe) {
    for (const auto& [address, word] : program[pe].code)
      writes.push_back({get_code_address(cluster, pe, address), word});
    for (const auto& [address, word] : program[pe].data)
      writes.push_back({get_data_address(cluster, pe, address), word});
  }
  loaded_[cluster].clear();
  writes.push_back(set_control(control_ | get_run_bit(cluster)));
  return writes;
}

RegisterWrites UnitDriver::start_cluster(int cluster, Routine routine,
                                         const TransformParameters& parameters) {
  const std::string file = get_program_file(routine, parameters);
  ClusterProgram program =
      file == loaded_[cluster] ? ClusterProgram{} : assemble_file(resolve_path_("programs/" + file));
  const ParameterBlock block = pack_parameters(parameters);
  for (int word = 0; word < parameter_word_count; ++word) program[entry_pe].data[word] = block[word];
  RegisterWrites writes = start_cluster(cluster, program);
  loaded_[cluster] = file;
  return writes;
}

RegisterWrites UnitDriver::start_composite(const TransformParameters& parameters) {
  RegisterWrites writes = start_cluster(1, Routine::rotate, parameters);
  const RegisterWrites scaling = start_cluster(0, Routine::scale, {.scale = parameters.scale});
  writes.insert(writes.end(), scaling.begin(), scaling.end());
  writes.push_back(set_control(control_ | chain_bit));
  return writes;
}

}  // namespace transform
