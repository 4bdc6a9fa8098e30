// Runs the instruction-set simulator in lockstep with the DUT. The trace port selects the PE that steps next,
// and the simulator checks that it can step, its result and its latency. All other state comes from the DUT's
// ports.
#pragma once

#include "coverage/transform/array_coverage.hpp"
#include "verif/benches/transform/unit_bench.hpp"

namespace transform {

class LockstepChecker : public playtest::Component {
 public:
  explicit LockstepChecker(UnitBench<TracedBench>& bench) : Component{bench, "lockstep"}, clock_{bench.clk} {
    bench.trace.seen.connect([this](const TraceItem& item) { check_retirement(item); });
    bench.host.monitor.responded.connect(
        [this](const playtest::AxiLiteTransfer& transfer) { check_host_access(transfer); });
    for (int index = 0; index < cluster_count; ++index) {
      bench.in[index].seen.connect([this, index](Word word) { check_input_word(index, word); });
      bench.out[index].seen.connect([this, index](Word word) { check_output_word(index, word); });
    }
    clock_.each_edge([this] {
      unit_.forward_chained_word();
      for (int index = 0; index < cluster_count; ++index) {
        if (unit_.get_cluster(index).is_running()) check_stalls(index);
      }
    });
  }

  /// Real programs must not depend on what the RAMs hold at power-up, but random ones do.
  void allow_uninitialized_loads() { allows_uninitialized_ = true; }

  /// An access in flight may or may not have completed, so all RAM contents become unknown.
  void reset_phase() override { unit_ = {}; }

  playtest::AnalysisPort<RetiredInstruction> retired{*this, "retired"};

 private:
  struct PeTiming {
    std::uint64_t retired_at = 0;
    int last_destination = no_register;
    bool is_sequential = false;  // The previous instruction did not branch.
    int ready_cycles = 0;
    bool input_stalled = false;
    bool output_stalled = false;
  };

  void check_retirement(const TraceItem& item) {
    const int index = item.pe / pe_count;
    const int pe = item.pe % pe_count;
    ClusterModel& cluster = unit_.get_cluster(index);
    if (!cluster.can_step(pe))
      fail("PE {} retired address {}, but {}", item.pe, item.pc, describe_stall(cluster, pe));
    check(cluster.get_next_instruction(pe).pc == item.pc, "PE {} retired address {}, expected {}", item.pe,
          item.pc, cluster.get_next_instruction(pe).pc);

    PeTiming& timing = timing_[item.pe];
    RetiredInstruction sample{index, cluster.step_pe(pe, item.value), timing.input_stalled,
                              timing.output_stalled};
    const Instruction& instruction = sample.step.instruction;
    if (sample.step.result && sample.step.result != item.value) {
      fail(
          "the result of {} is wrong\n  PE {}, address {}, operands {:#x} and {:#x}\n  expected {:#x}   got "
          "{:#x}",
          instruction.op, item.pe, item.pc, sample.step.a, sample.step.b, *sample.step.result, item.value);
    }
    if (instruction.op == Opcode::ld && !sample.step.result && !allows_uninitialized_) {
      fail("PE {}, at address {}, loads an uninitialized word", item.pe, item.pc);
    }
    sample.forwarded = timing.is_sequential && timing.last_destination < register_count &&
                       instruction.ra == timing.last_destination;
    for (int other = 0; sample.step.is_remote() && other < pe_count; ++other) {
      const ExecutionRecord& next = cluster.get_next_instruction(other);
      sample.competing_stores += int{other != pe && cluster.can_step(other) && next.is_remote() &&
                                     next.instruction.op == Opcode::st};
    }
    timing = {clock_.cycle(), instruction.rd, !sample.step.branched};
    retired.write(sample);
  }

  static const char* describe_stall(const ClusterModel& cluster, int pe) {
    if (!cluster.is_running()) return "it is stopped";
    if (cluster.is_halted(pe)) return "it has halted";
    return cluster.has_operands(pe) ? "a link that it writes is full" : "a link that it reads is empty";
  }

  /// Returns the maximum cycles from when `step` can execute until the trace port reports it.
  static int get_timeout_cycles(const ExecutionRecord& step, const PeTiming& timing) {
    constexpr int access_cycles = 5;  // The host may get an access between any two PEs.
    const Instruction& instruction = step.instruction;
    const int base_cycles =
        timing.is_sequential && instruction.get_source_links() == 0 && instruction.sends == 0 ? 1 : 4;
    if (step.is_remote()) return base_cycles + (2 * (pe_count + 1) * access_cycles);
    return instruction.uses_ram() ? base_cycles + access_cycles - 1 : base_cycles;
  }

  void check_stalls(int index) {
    const ClusterModel& cluster = unit_.get_cluster(index);
    for (int pe = 0; pe < pe_count; ++pe) {
      PeTiming& timing = timing_[(index * pe_count) + pe];
      if (!cluster.can_step(pe)) {
        (cluster.has_operands(pe) ? timing.output_stalled : timing.input_stalled) = true;
      } else if (++timing.ready_cycles > 1 &&
                 timing.ready_cycles > get_timeout_cycles(cluster.get_next_instruction(pe), timing)) {
        fail("timeout: PE {} did not retire address {}, although its operands and links are ready",
             (index * pe_count) + pe, cluster.get_next_instruction(pe).pc);
      }
    }
  }

  void check_host_access(const playtest::AxiLiteTransfer& transfer) {
    const bool allowed = transfer.strobes == 0xf && unit_.is_access_allowed(transfer.write, transfer.address);
    check_equal(allowed ? playtest::AxiResponse::okay : playtest::AxiResponse::slverr, transfer.response,
                "the response");
    if (!transfer.write)
      return check_equal(allowed ? predict_read_data(transfer) : 0, transfer.data, "the read data");
    if (!allowed) return;
    for (int pe = 0; pe < cluster_count * pe_count && transfer.address == control_address; ++pe) {
      if (!unit_.get_cluster(pe / pe_count).is_running()) timing_[pe] = {clock_.cycle()};
    }
    unit_.write_word(transfer.address, transfer.data);
  }

  Word predict_read_data(const playtest::AxiLiteTransfer& transfer) {
    constexpr int halt_latency = 4;
    Word expected = unit_.read_word(transfer.address, transfer.data);
    for (int pe = 0; pe < cluster_count * pe_count && transfer.address == halted_address; ++pe) {
      if (clock_.cycle() < timing_[pe].retired_at + halt_latency) expected &= transfer.data | ~(1U << pe);
    }
    return expected;
  }

  void check_input_word(int index, Word word) {
    check(unit_.get_cluster(index).can_push_input() && !(unit_.is_chained() && index == 1),
          "cluster {} accepted an input word while it is stopped, full or chained", index);
    unit_.get_cluster(index).push_input(word);
  }

  void check_output_word(int index, Word word) {
    const std::optional<Word> expected =
        unit_.is_chained() && index == 0 ? std::nullopt : unit_.get_cluster(index).pop_output();
    check_equal(expected, std::optional{word}, "the output word");
  }

  playtest::Clock& clock_;
  UnitModel unit_;
  std::array<PeTiming, std::size_t{cluster_count} * pe_count> timing_;
  bool allows_uninitialized_ = false;
};

}  // namespace transform
