// The composite about z: loads both clusters, then streams random vertices with 20% idling and 40% stalls.
#define FMT_HEADER_ONLY
#include "benchmarks/harness.hpp"

#include <Vdut.h>

#include <deque>

// A baseline is built from one source file.
#include "models/transform/assembler.cpp"
#include "models/transform/driver.cpp"
#include "models/transform/preprocessor.cpp"

using namespace transform;

namespace {

int classify_number(Fixed number) {
  return int{number > INT32_MIN} + int{number >= 0} + int{number > 0} + int{number == INT32_MAX};
}

struct ArrayHarness {
  void settle_inputs() {
    dut.clk_i = 0;
    dut.eval();
  }
  void raise_clock() {
    dut.clk_i = 1;
    dut.eval();
    ++run.cycles;
  }

  void apply_reset() {
    dut.rst_ni = 0;
    for (int i = 0; i < 4; ++i) settle_inputs(), raise_clock();
    dut.rst_ni = dut.host_bready_i = 1;
    dut.host_wstrb_i = 0xf;
  }

  void send_writes(const RegisterWrites& writes) {
    for (std::size_t sent = 0, completed = 0; completed < writes.size(); raise_clock()) {
      dut.host_awvalid_i = dut.host_wvalid_i = sent < writes.size();
      if (sent < writes.size()) {
        dut.host_awaddr_i = writes[sent].address;
        dut.host_wdata_i = writes[sent].data;
      }
      settle_inputs();
      sent += dut.host_awready_o;
      completed += dut.host_bvalid_o;
      if (harness::checking && dut.host_bvalid_o && dut.host_bresp_o != 0)
        run.report_failure("host_bresp_o is not OKAY");
    }
  }

  void predict_vertex(const TransformParameters& parameters, const FixedTransform& model,
                      const Vertex& vertex) {
    const Vertex result = model(vertex);
    expected.insert(expected.end(), result.begin(), result.end());
    ++bins[(5 * classify_number(vertex[0])) + classify_number(parameters.scale[0])];
    ++bins[25 + classify_number(result[0])];
    ++bins[30 + ((parameters.angle + max_angle) / (max_angle / 2))];
  }

  void check_output() {
    if (was_stalled && (!dut.out1_valid_o || dut.out1_word_o != stalled_word))
      run.report_failure("the result changed during a stall");
    was_stalled = dut.out1_valid_o && !dut.out1_ready_i;
    stalled_word = dut.out1_word_o;
    if (dut.out0_valid_o) run.report_failure("out0_valid_o is high while the clusters are chained");
    if (!dut.out1_valid_o || !dut.out1_ready_i) return;
    if (expected.empty() || expected.front() != dut.out1_word_o) run.report_failure("result mismatch");
    expected.pop_front();
  }

  void stream_vertices(const TransformParameters& parameters) {
    const FixedTransform model{parameters};
    Vertex vertex{};
    for (std::int64_t sent = 0, received = 0, offered = 0; received < 3 * run.size; raise_clock()) {
      if (offered == sent && sent < 3 * run.size && !run.draw_chance(20)) {
        dut.in0_word_i = vertex[offered++ % 3] = run.range(-1'000 * fixed_one, 1'000 * fixed_one);
      }
      dut.in0_valid_i = offered > sent;
      dut.out0_ready_i = !run.draw_chance(40);
      dut.out1_ready_i = !run.draw_chance(40);
      settle_inputs();
      const bool taken = dut.in0_valid_i && dut.in0_ready_o;
      if (taken && ++sent % 3 == 0 && harness::checking) predict_vertex(parameters, model, vertex);
      received += dut.out1_valid_o && dut.out1_ready_i ? 1 : 0;
      if constexpr (harness::checking) check_output();
    }
  }

  Vertex draw_bounded_vertex(Fixed limit) {
    return {run.range(-limit, limit), run.range(-limit, limit), run.range(-limit, limit)};
  }

  harness::Run& run;
  Vdut dut{&run.context};
  std::deque<Word> expected;
  std::array<std::uint64_t, 35> bins{};
  bool was_stalled = false;
  Word stalled_word = 0;
};

}  // namespace

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  ArrayHarness bench{run};
  const TransformParameters parameters{bench.draw_bounded_vertex(4 * fixed_one),
                                       bench.draw_bounded_vertex(1'000 * fixed_one),
                                       run.range(-max_angle, max_angle)};
  bench.apply_reset();
  bench.send_writes(
      UnitDriver{[](std::string_view file) { return std::string{file}; }}.start_composite(parameters));
  bench.stream_vertices(parameters);
  bench.dut.final();
  return run.report_results(bench.bins);
}
