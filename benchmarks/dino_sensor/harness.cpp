// The sensor chain's workload in a hand-written loop.
#include <Vdut.h>

#include "benchmarks/dino_sensor/workload.hpp"

using namespace dino::benchmark;

int main(int argc, char** argv) {
  harness::Run run{argc, argv};
  Vdut dut{&run.context};
  SensorChecker checker{run};

  const auto run_cycle = [&] {
    dut.clk_i = 0;
    dut.eval();
    dut.clk_i = 1;
    dut.eval();
    ++run.cycles;
  };
  const auto read_packet = [&] { return unpack_packet(dut.packet_o[0], dut.packet_o[1], dut.packet_o[2]); };
  const auto drive_line = [&](bool level, int cycles) {
    for (dut.rx_i = level; cycles-- > 0; run_cycle()) {
      if constexpr (harness::checking) {
        checker.check_cycle(dut.motion_o, dut.byte_valid_o, dut.byte_o, dut.packet_valid_o, read_packet);
      }
    }
  };
  dut.rx_i = 1;
  dut.rst_ni = 0;
  for (int i = 0; i < 4; ++i) run_cycle();
  dut.rst_ni = 1;
  PacketSender{run, checker, drive_line}.send_packets();
  dut.final();
  return run.report_results(checker.bins);
}
