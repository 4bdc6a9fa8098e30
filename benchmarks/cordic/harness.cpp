// The CORDIC workload in a hand-written loop.
#include <Vdut.h>

#include "benchmarks/cordic/workload.hpp"

using namespace cordic_workload;

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Vdut dut{&run.context};
  CordicChecker checker{run};

  const auto raise_clock = [&] {
    dut.clk_i = 1;
    dut.eval();
    ++run.cycles;
  };
  const auto settle_inputs = [&] {
    dut.clk_i = 0;
    dut.eval();
  };
  dut.rst_ni = dut.in_valid_i = 0;
  for (int i = 0; i < 4; ++i) settle_inputs(), raise_clock();
  dut.rst_ni = 1;

  bool offered = false;
  for (std::int64_t sent = 0, received = 0; received < run.size; raise_clock()) {
    if (!offered && sent < run.size && !run.draw_chance(idle_percent)) {
      dut.angle_i = draw_angle(run);
      offered = true;
    }
    dut.in_valid_i = offered;
    dut.out_ready_i = !run.draw_chance(stall_percent);
    settle_inputs();

    if (offered && dut.in_ready_o) {
      offered = false;
      ++sent;
      if constexpr (harness::checking) checker.predict_result(dut.angle_i);
    }
    received += dut.out_valid_o && dut.out_ready_i ? 1 : 0;
    if constexpr (harness::checking) checker.check_output(dut.out_valid_o, dut.out_ready_i, dut.result_o);
  }
  dut.final();
  return run.report_results(checker.bins);
}
