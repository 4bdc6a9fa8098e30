// Two virtual platforms with the same host and driver: one with the unit's TLM model, and one with its RTL.
#include <playtest/image.hpp>

#include "sequences/transform/mesh_sequences.hpp"
#include "sequences/transform/vertex_sequences.hpp"
#include "verif/benches/transform/platform.hpp"
#include "verif/benches/transform/unit_bench.hpp"

namespace transform {

using namespace playtest;

struct PlatformBench : UnitBench<> {
  SystemC systemc{*this};
  TlmUnit model{"model"};
  TlmToAgents rtl{"rtl", systemc};
  VirtualPlatform with_model{"with_model", model.socket};
  VirtualPlatform with_rtl{"with_rtl", rtl.socket};
  ImageScoreboard pictures{*this, "pictures"};

  void build_phase() override {
    rtl.map_bus(0, address_space, host);
    for (int cluster = 0; cluster < cluster_count; ++cluster) {
      rtl.map_source(get_stream_address(cluster), in[cluster]);
      rtl.map_sink(get_stream_address(cluster), out[cluster].seen);
    }
  }

  /// Reads the OBJ file that `--set mesh=...` names, or else a generated knot of `rings` x `sides` vertices.
  static Mesh load_mesh(int rings, int sides) {
    std::string path = setting("mesh", "");
    if (path.empty()) write_knot_mesh(path = output_file("knot.obj"), rings, sides);
    try {
      return read_obj(path);
    } catch (const std::runtime_error& error) {
      refuse("{}", error.what());
    }
  }

  Task compare_platforms(Mesh mesh, TransformParameters parameters) {
    constexpr int size = 640;
    Mesh by_model;
    Mesh by_rtl;
    Task first = systemc.call([&] { by_model = with_model.host.transform_mesh(mesh, parameters); });
    Task second = systemc.call([&] { by_rtl = with_rtl.host.transform_mesh(mesh, parameters); });
    co_await first;
    co_await second;

    double max_error_ratio = 0;
    for (std::size_t i = 0; i < mesh.vertices.size(); ++i) {
      check_equal(by_model.vertices[i], by_rtl.vertices[i], "the RTL's vertex");
      max_error_ratio =
          std::max(max_error_ratio, compute_error_ratio(parameters, mesh.vertices[i], by_rtl.vertices[i]));
      check(max_error_ratio <= 1, "the error of vertex {} is {:.2f} times the bound", i + 1, max_error_ratio);
    }
    const Image picture{size, size, draw_wireframe(by_rtl, size)};
    picture.save(output_file("wireframe.png"));
    pictures.expect(draw_wireframe(by_model, size));
    pictures.observe(picture);
    metric("vertices", static_cast<double>(mesh.vertices.size()));
    metric("share_of_error_bound", max_error_ratio);
  }
};

PLAYTEST(PlatformBench, renders_small_mesh_with_random_transform) {
  const TransformParameters parameters =
      draw_in_range_parameters(random, static_cast<RotationAxis>(random.below(4)));
  Task comparison = compare_platforms(load_mesh(50, 6), parameters);
  co_await rst.pulse();
  co_await comparison;
}

PLAYTEST(PlatformBench, draws_the_same_picture_with_model_and_rtl, .suite = Suite::nightly, .seeds = 1) {
  constexpr TransformParameters view{.scale = {40 * fixed_one, 40 * fixed_one, 50 * fixed_one},
                                     .offset = {100 * fixed_one, -20 * fixed_one, 5 * fixed_one},
                                     .angle = 7 * fixed_one / 10,
                                     .about = RotationAxis::any,
                                     .axis = {-52'429, 39'322, 0}};
  Task comparison = compare_platforms(load_mesh(270, 20), view);
  co_await rst.pulse();
  co_await comparison;
}

}  // namespace transform
