// The CORDIC workload in a SystemC testbench. Its processes are methods, which cost less than threads.
#include <Vdut.h>

#include "benchmarks/cordic/workload.hpp"

using namespace cordic_workload;
using namespace sc_core;

namespace {

class Testbench : public sc_module {
 public:
  SC_HAS_PROCESS(Testbench);

  Testbench(const sc_module_name& name, harness::Run& run) : sc_module{name}, checker{run}, run_{run} {
    dut.clk_i(clk_);
    dut.rst_ni(rst_n_);
    dut.in_valid_i(in_valid_);
    dut.in_ready_o(in_ready_);
    dut.angle_i(angle_);
    dut.out_valid_o(out_valid_);
    dut.out_ready_i(out_ready_);
    dut.result_o(result_);
    SC_METHOD(drive_inputs);
    sensitive << clk_.posedge_event();
    dont_initialize();
    SC_METHOD(sample_outputs);
    sensitive << clk_.posedge_event();
    dont_initialize();
  }

  Vdut dut{"dut"};
  CordicChecker checker;

 private:
  void drive_inputs() {
    if (!rst_n_) return rst_n_.write(run_.cycles >= 4);
    out_ready_ = !run_.draw_chance(stall_percent);
    if (in_valid_ && !in_ready_) return;
    const bool offers = offered_ < run_.size && !run_.draw_chance(idle_percent);
    in_valid_ = offers;
    if (offers) angle_ = draw_angle(run_), ++offered_;
  }

  void sample_outputs() {
    ++run_.cycles;
    if (!rst_n_) return;
    if (in_valid_ && in_ready_) checker.predict_result(angle_);
    checker.check_output(out_valid_, out_ready_, result_);
    if (out_valid_ && out_ready_ && ++received_ == run_.size) sc_stop();
  }

  harness::Run& run_;
  std::int64_t offered_ = 0, received_ = 0;
  sc_clock clk_{"clk", 20, SC_NS};
  sc_signal<bool> rst_n_, in_valid_, in_ready_, out_valid_, out_ready_;
  sc_signal<std::uint32_t> angle_;
  sc_signal<std::uint64_t> result_;
};

}  // namespace

int sc_main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Testbench bench{"bench", run};
  sc_start();
  bench.dut.final();
  return run.report_results(bench.checker.bins);
}
