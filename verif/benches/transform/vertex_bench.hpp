// Checks the programs end to end: compares each output vertex with the fixed-point model.
#pragma once

#include "coverage/transform/array_coverage.hpp"
#include "sequences/transform/host_sequences.hpp"
#include "verif/benches/transform/unit_bench.hpp"

namespace transform {

/// Groups each three words of a stream into a vertex.
class VertexMonitor : public playtest::Component {
 public:
  VertexMonitor(Component& stream, playtest::AnalysisPort<Word>& words) : Component{stream, "vertices"} {
    words.connect([this](Word word) {
      if (!enabled) return;
      vertex_[count_] = static_cast<Fixed>(word);
      count_ = (count_ + 1) % 3;
      if (count_ == 0) seen.write(vertex_);
    });
  }

  [[nodiscard]] std::size_t outstanding() const override { return count_; }
  void reset_phase() override { count_ = 0; }

  bool enabled = false;
  playtest::AnalysisPort<Vertex> seen{*this, "seen"};

 private:
  Vertex vertex_{};
  std::size_t count_ = 0;
};

template <class Base>
class VertexBench : public UnitBench<Base> {
 public:
  using UnitBench<Base>::clk;
  using UnitBench<Base>::host;
  using UnitBench<Base>::in;
  using UnitBench<Base>::out;

  VertexBench() {
    host.monitor.responded.connect(
        [this](const playtest::AxiLiteTransfer& transfer) { track_parameter_write(transfer); });
    for (int index = 0; index < cluster_count; ++index) {
      input_monitors_[index].seen.connect(
          [this, index](const Vertex& vertex) { predict_vertex(index, vertex); });
    }
  }

  /// start_routine() and start_composite() first wait for the previous routine's results.
  playtest::Task start_routine(int cluster, Routine routine, TransformParameters parameters = {}) {
    co_await wait_until_drained(cluster);
    select_routine(cluster, routine);
    co_await send_writes(driver.start_cluster(cluster, routine, parameters));
  }
  playtest::Task start_composite(TransformParameters parameters) {
    co_await join(wait_until_drained(0), wait_until_drained(1));
    select_routine(0, Routine::scale);
    select_routine(1, Routine::rotate);
    co_await send_writes(driver.start_composite(parameters));
  }
  playtest::Task wait_until_drained(int cluster) {
    const auto is_empty = [this, cluster] { return boards[cluster].outstanding() == 0; };
    co_await within(10'000 * clk.period(), clk.until(is_empty));
  }
  playtest::Task send_writes(RegisterWrites writes) {
    co_await host.writes.run(generate_register_writes(std::move(writes)));
    co_await host.wait_for_responses();
  }

  void reset_phase() override { driver.reset_state(); }

 private:
  struct ClusterStage {
    Routine routine = Routine::scale;
    ParameterBlock block{};
    TransformParameters parameters;
    FixedTransform model;
  };

  void select_routine(int cluster, Routine routine) {
    stages_[cluster].routine = routine;
    input_monitors_[cluster].enabled = output_monitors_[cluster].enabled = routine != Routine::sin_cos;
  }

  /// Updates the reference models from the parameter writes that the monitor observed.
  void track_parameter_write(const playtest::AxiLiteTransfer& transfer) {
    if (!transfer.write || transfer.error) return;
    const DecodedAddress decoded = decode_address(transfer.address);
    if (decoded.region == Region::data && decoded.pe == entry_pe && decoded.word < parameter_word_count) {
      stages_[decoded.cluster].block[decoded.word] = static_cast<Fixed>(transfer.data);
    }
    if (decoded.region != Region::control) return;
    chained_ = (transfer.data & chain_bit) != 0;
    for (ClusterStage& stage : stages_) {
      stage.parameters = clear_unused_parameters(stage.routine, unpack_parameters(stage.block));
      stage.model = FixedTransform{stage.parameters};
    }
  }

  void predict_vertex(int cluster, const Vertex& vertex) {
    const ClusterStage& stage = stages_[cluster];
    const Vertex result = stage.model(vertex);
    samples_.write({stage.routine, chained_, stage.parameters, vertex, result});
    chained_&& cluster == 0 ? predict_vertex(1, result) : boards[cluster].expect(result);
  }

  std::array<ClusterStage, cluster_count> stages_;
  bool chained_ = false;
  std::array<VertexMonitor, cluster_count> input_monitors_{VertexMonitor{in[0], in[0].seen},
                                                           VertexMonitor{in[1], in[1].seen}};
  std::array<VertexMonitor, cluster_count> output_monitors_{VertexMonitor{out[0], out[0].seen},
                                                            VertexMonitor{out[1], out[1].seen}};
  playtest::AnalysisPort<VertexSample> samples_{*this, "transforming"};
  TransformCoverage coverage_{*this, samples_};

 public:
  UnitDriver driver{playtest::design_file};
  using VertexScoreboard = playtest::Scoreboard<Vertex>;
  std::array<VertexScoreboard, cluster_count> boards{
      VertexScoreboard{*this, "board0", output_monitors_[0].seen},
      VertexScoreboard{*this, "board1", output_monitors_[1].seen}};
};

}  // namespace transform
