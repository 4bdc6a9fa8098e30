// The sensor chain's workload in a SystemC testbench. The driver's thread sleeps through each bit.
#include <Vdut.h>

#include "benchmarks/dino_sensor/workload.hpp"

using namespace dino::benchmark;
using namespace sc_core;

namespace {

class Testbench : public sc_module {
 public:
  SC_HAS_PROCESS(Testbench);

  Testbench(const sc_module_name& name, harness::Run& run) : sc_module{name}, checker{run}, run_{run} {
    dut.clk_i(clk_);
    dut.rst_ni(rst_n_);
    dut.rx_i(rx_);
    dut.byte_valid_o(byte_valid_);
    dut.byte_o(byte_);
    dut.packet_valid_o(packet_valid_);
    dut.packet_o(packet_);
    dut.motion_o(motion_);
    SC_THREAD(drive_stimulus);
    SC_METHOD(monitor_outputs);
    sensitive << clk_.posedge_event();
    dont_initialize();
  }

  Vdut dut{"dut"};
  SensorChecker checker;

 private:
  void drive_stimulus() {
    const auto drive_line = [this](bool level, int cycles) {
      rx_ = level;
      wait(sc_time::from_value(cycles * clk_.period().value()));
    };
    drive_line(true, 4);
    wait(clk_.negedge_event());
    rst_n_ = true;
    PacketSender{run_, checker, drive_line}.send_packets();
    sc_stop();
  }

  void monitor_outputs() {
    ++run_.cycles;
    if (!rst_n_) return;
    checker.check_cycle(motion_, byte_valid_, byte_, packet_valid_, [this] {
      const auto& bits = packet_.read();
      return unpack_packet(bits.get_word(0), bits.get_word(1), bits.get_word(2));
    });
  }

  harness::Run& run_;
  sc_clock clk_{"clk", 2170, SC_NS};
  sc_signal<bool> rst_n_, rx_, byte_valid_, packet_valid_;
  sc_signal<std::uint32_t> byte_, motion_;
  sc_signal<sc_dt::sc_bv<72>> packet_;
};

}  // namespace

int sc_main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Testbench bench{"bench", run};
  sc_start();
  bench.dut.final();
  return run.report_results(bench.checker.bins);
}
