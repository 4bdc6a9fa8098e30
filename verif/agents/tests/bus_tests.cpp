// The APB and AXI4-Stream agents, the register model and the memory model.
#include <gtest/gtest.h>

#include <Buses.hpp>
#include <playtest/memory.hpp>
#include <playtest/registers.hpp>
#include <playtest/run.hpp>
#include <playtest/scoreboard.hpp>

#include "agents/apb.hpp"
#include "agents/axi_stream.hpp"

namespace playtest {
namespace {

struct BusBench : Bench<Buses> {
  Clock clk{*this, dut.clk_i, 100_MHz};
  Reset rst{*this, clk, dut.rst_ni, Active::low};

  template <class Pins>
  Pins get_apb_pins() {
    return {dut.psel,   dut.penable, dut.pwrite,   dut.paddr, dut.pwdata,
            dut.prdata, dut.pready,  &dut.pslverr, &dut.pstrb};
  }
  template <class Pins>
  Pins get_stream_pins() {
    return {dut.tdata, &dut.tlast, &dut.tkeep, &dut.tid, &dut.tdest, &dut.tuser};
  }
};

/// Runs `script` on a new testbench after its reset. Returns "pass", or the failure message.
template <class Base>
std::string run_script(std::function<Task(Base&)> script) {
  static std::function<Task(Base&)> current;
  struct BenchWithScript : Base {
    Task test_body() {
      co_await this->rst.pulse();
      co_await current(*this);
    }
  };
  current = std::move(script);
  const RunResult result = run_test(TestDefinition::create<BenchWithScript>("case"), {});
  return result.verdict == Verdict::pass ? "pass" : "not passed: " + result.failure.message;
}

void expect_substring(const std::string& text, const std::string& substring) {
  EXPECT_NE(text.find(substring), std::string::npos) << text;
}

struct ApbMemoryBench : BusBench {
  Memory memory{*this, "memory"};
  ApbRequester apb{*this, "apb", clk, get_apb_pins<ApbRequester::Pins>()};
  ApbCompleter completer{*this, "completer", clk, get_apb_pins<ApbCompleter::Pins>(),
                         [this](ApbTransfer& transfer) {
                           transfer.waits = transfer.address / 4 % 4;
                           transfer.error = transfer.address == 0xff0;
                           if (transfer.write)
                             return memory.write(transfer.address, transfer.data, transfer.strobes);
                           transfer.data = memory.read(transfer.address);
                         }};
};

TEST(Apb, PreservesDataIdleCyclesAndWaitStates) {
  const auto script = [](ApbMemoryBench& bench) -> Task {
    std::vector<ApbTransfer> items;
    for (std::uint32_t i = 0; i < 40; ++i) {
      items.push_back({true, 4 * i, bench.random.any<std::uint32_t>(), 0xf, bench.random.below(3U), i % 4});
      items.push_back({false, 4 * i, items.back().data, 0, bench.random.below(3U), i % 4});
    }
    bench.apb.share_bus();
    std::size_t next = 0;
    bench.apb.seen.connect([&](ApbTransfer seen) {
      if (next == 0) seen.idle = items[0].idle;
      bench.check_equal(items[next++], seen, "a transfer");
    });
    co_await bench.apb.run(each_of(items));
    bench.check_equal(80, next, "the count");
  };
  EXPECT_EQ(run_script<ApbMemoryBench>(script), "pass");
}

Task write_and_read(ApbMemoryBench& bench, std::uint32_t address) {
  for (std::uint32_t data = address; data < address + 9; ++data) {
    co_await bench.apb.write(address, data);
    const std::uint32_t actual = co_await bench.apb.read(address);
    bench.check_equal(data, actual, "the word");
  }
}

TEST(Apb, RoutesResponsesAndFailsOnPslverr) {
  EXPECT_EQ(run_script<ApbMemoryBench>(
                [](auto& bench) { return join(write_and_read(bench, 0x10), write_and_read(bench, 0x2c)); }),
            "pass");
  expect_substring(run_script<ApbMemoryBench>([](auto& bench) { return bench.apb.write(0xff0, 1); }),
                   "0xff0 returned PSLVERR");
}

TEST(Apb, RecoversFromResetInEachPhase) {
  const auto script = [](ApbMemoryBench& bench) -> Task {
    for (int cycles = 0; cycles < 8; ++cycles) {
      const Job writing = fork(bench.apb.write(0xc, 1));
      co_await bench.clk.cycles(cycles);
      co_await bench.rst.pulse(1);
      co_await writing.join();
      co_await write_and_read(bench, 0x20);
    }
  };
  EXPECT_EQ(run_script<ApbMemoryBench>(script), "pass");
}

struct ApbMonitorBench : BusBench {
  ApbMonitor monitor{*this, "monitor", clk, get_apb_pins<ApbPins>()};
};

TEST(Apb, ReportsEachProtocolViolation) {
  const auto run_violation = [](int at_cycle, void (*inject_fault)(Buses&)) {
    return run_script<ApbMonitorBench>([=](ApbMonitorBench& bench) -> Task {
      bench.monitor.longest_wait = 5;
      for (int cycle = 0; cycle < 9; ++cycle) {
        bench.dut.psel = true;
        bench.dut.penable = cycle > 0;
        if (cycle == at_cycle) inject_fault(bench.dut);
        co_await bench.clk.edge();
      }
    });
  };
  expect_substring(run_violation(0, [](Buses& dut) { dut.penable = true; }),
                   "PENABLE is high in the setup phase");
  expect_substring(run_violation(0, [](Buses& dut) { dut.pstrb = 1; }), "PSTRB must be 0 in a read, got 0x1");
  expect_substring(run_violation(1, [](Buses& dut) { dut.penable = false; }),
                   "PENABLE is low in the access phase");
  expect_substring(run_violation(2, [](Buses& dut) { dut.psel = false; }), "PSEL was deasserted");
  expect_substring(run_violation(2, [](Buses& dut) { dut.paddr = 4; }), "the request changed");
  expect_substring(run_violation(3, [](Buses& dut) { dut.pwrite = true; }), "the request changed");
  expect_substring(run_violation(2, [](Buses& dut) { dut.pready = true; }),
                   "PENABLE is high in the setup phase");
  expect_substring(run_violation(9, nullptr), "PREADY timeout");
}

enum class RegisterFault : std::uint8_t {
  none,
  reset_value,
  stuck,
  alias,
  reserved,
  writable,
  sticky,
  visible
};
RegisterFault fault = RegisterFault::none;

/// A peripheral model with one register field of each access type.
struct PeripheralBench : BusBench {
  std::uint32_t mode = fault == RegisterFault::reset_value ? 0x15 : 0x05;
  std::uint32_t spare = 0;
  std::uint32_t version = 0x12;
  std::uint32_t flags = 0xf;
  std::uint32_t enables = 0;
  std::uint32_t lost = 3;
  std::uint32_t key = 0;
  std::uint32_t ticks = 0;

  void write_register(std::uint32_t address, std::uint32_t data) {
    if (address == 0) mode = data & (fault == RegisterFault::stuck ? 0xbf : 0xff);
    if (address == 0 && (data & 0x100) != 0) fail("the field with side effects was written");
    if (address == 0 && fault == RegisterFault::writable) version = data >> 24;
    if (address == 4) {
      if (fault != RegisterFault::sticky) flags &= ~data;
      enables |= data >> 4 & 0xf;
      key = data >> 16 & 0xff;
    }
    if (address == 8 || (address == 0 && fault == RegisterFault::alias)) spare = data;
  }
  std::uint32_t read_register(std::uint32_t address) {
    if (address == 0) return mode | version << 24 | (fault == RegisterFault::reserved ? 0x1000 : 0);
    if (address == 8) return spare;
    return flags | enables << 4 | std::exchange(lost, 0) << 8 |
           (fault == RegisterFault::visible ? key << 16 : 0) | ticks++ << 24;
  }

  ApbRequester apb{*this, "apb", clk, get_apb_pins<ApbRequester::Pins>()};
  ApbCompleter completer{*this, "completer", clk, get_apb_pins<ApbCompleter::Pins>(),
                         [this](ApbTransfer& transfer) {
                           transfer.write ? write_register(transfer.address, transfer.data)
                                          : void(transfer.data = read_register(transfer.address));
                         }};
  RegisterModel registers{*this, "registers", apb};

  void build_phase() override {
    registers.add(
        "CONTROL", 0,
        {{"mode", 0, 8, Access::read_write, 5},
         {.name = "go", .lsb = 8, .width = 1, .access = Access::write_only, .has_side_effects = true},
         {"version", 24, 8, Access::read_only, 0x12}});
    registers.add(
        "STATUS", 4,
        {{"flags", 0, 4, Access::write_1_to_clear, 0xf},
         {"enables", 4, 4, Access::write_1_to_set},
         {"lost", 8, 2, Access::read_to_clear, 3},
         {"key", 16, 8, Access::write_only},
         {.name = "ticks", .lsb = 24, .width = 8, .access = Access::read_only, .is_volatile = true}});
    registers.add("SPARE", 8, {{"word"}});
  }
};

TEST(Registers, DetectEachFaultWithBuiltInTests) {
  for (const bool follows_monitor : {false, true}) {
    const auto run_with_fault = [follows_monitor](RegisterFault injected) {
      fault = injected;
      return run_script<PeripheralBench>([follows_monitor](PeripheralBench& bench) -> Task {
        if (follows_monitor) bench.registers.follow(bench.apb.seen);
        co_await bench.registers.test_reset_values();
        co_await bench.registers.test_access();
      });
    };
    expect_substring(run_with_fault(RegisterFault::reset_value), "CONTROL.mode   expected 0x5   got 0x15");
    expect_substring(run_with_fault(RegisterFault::stuck), "CONTROL.mode   expected 0x40   got 0x0");
    expect_substring(run_with_fault(RegisterFault::alias), "SPARE.word");
    expect_substring(run_with_fault(RegisterFault::reserved), "bits outside the fields");
    expect_substring(run_with_fault(RegisterFault::writable), "CONTROL.version");
    expect_substring(run_with_fault(RegisterFault::sticky), "STATUS.flags");
    expect_substring(run_with_fault(RegisterFault::visible), "STATUS.key");
    EXPECT_EQ(run_with_fault(RegisterFault::none), "pass");
  }
}

TEST(Registers, WriteSingleFieldAndResetMirror) {
  const auto script = [](PeripheralBench& bench) -> Task {
    Register& status = bench.registers["STATUS"];
    co_await status.write("key", 0x5a);
    co_await status.write("flags", 2);
    bench.check(bench.flags == 0xd && bench.key == 0x5a, "another field has changed");
    status.predict("flags", bench.flags = 0x7);
    const std::uint32_t flags = co_await status.read("flags");
    bench.check_equal(7, flags, "the flags");
    co_await bench.rst.pulse();
    bench.check_equal(0xf, status.mirror("flags"), "the mirror");
  };
  EXPECT_EQ(run_script<PeripheralBench>(script), "pass");
}

TEST(Registers, ReportInvalidRegisterMap) {
  const auto run_map_edit = [](void (*edit_map)(RegisterModel&)) {
    return run_script<PeripheralBench>(
        [edit_map](PeripheralBench& bench) { return edit_map(bench.registers), Task{}; });
  };
  expect_substring(run_map_edit([](RegisterModel& model) { model.add("A", 12, {{"x", 0, 4}, {"y", 3, 2}}); }),
                   "A.y overlaps another field");
  expect_substring(run_map_edit([](RegisterModel& model) { model.add("A", 12, {{"x", 30, 3}}); }),
                   "within 32 bits");
  expect_substring(run_map_edit([](RegisterModel& model) { model.add("A", 8, {}); }),
                   "A duplicates the address");
  expect_substring(run_map_edit([](RegisterModel& model) { model["STATUS"].predict("lost", 4); }),
                   "0x4 does not fit");
  expect_substring(run_map_edit([](RegisterModel& model) { model["STATUS"].predict("found", 0); }),
                   "has no field found");
  expect_substring(run_map_edit([](RegisterModel& model) { model["STATE"]; }), "has no register STATE");
}

struct MemoryBench : BusBench {
  Memory strict{*this, "strict"};
  Memory zeroed{*this, "zeroed", Unwritten::zero};
  Memory randomized{*this, "noisy", Unwritten::random};
};

TEST(Memory, MatchesReferenceByteMap) {
  const auto script = [](MemoryBench& bench) {
    std::map<std::uint64_t, std::uint8_t> bytes;
    for (int i = 0; i < 2000; ++i) {
      const std::uint64_t address = bench.random.pick({0ULL, 1ULL << 40}) + bench.random.range(-300, 300);
      const auto word = bench.random.any<std::uint32_t>();
      const auto strobes = bench.random.below(16U);
      bench.zeroed.write(address, word, strobes);
      for (int n = 0; n < 4; ++n) {
        if ((strobes >> n & 1) != 0) bytes[address + n] = static_cast<std::uint8_t>(word >> (8 * n));
      }
      bench.zeroed.compare(address + 1,
                           static_cast<std::uint16_t>(bytes[address + 1] | bytes[address + 2] << 8));
    }
    bench.check(bench.randomized.read(8) == bench.randomized.read(8) &&
                    bench.randomized.read(8) != bench.randomized.read(12),
                "unwritten words must be random and stable");
    return Task{};
  };
  EXPECT_EQ(run_script<MemoryBench>(script), "pass");
}

TEST(Memory, FailsOnMismatchAndUnwrittenByte) {
  const auto compare_word = [](std::uint64_t address, std::uint32_t word) {
    return run_script<MemoryBench>([=](MemoryBench& bench) {
      bench.strict.load(0x100, std::array<std::uint16_t, 2>{0x2211, 0x4433});
      bench.strict.compare(address, word);
      return Task{};
    });
  };
  EXPECT_EQ(compare_word(0x100, 0x44332211), "pass");
  expect_substring(compare_word(0x100, 0x44332210), "expected 0x44332211   got 0x44332210");
  expect_substring(compare_word(0x101, 0x443322), "the byte at 0x104 is read but was never written");
}

struct WideStreamBench : BusBench {
  AxiStreamSource source{*this,      "source",   clk,
                         dut.tvalid, dut.tready, get_stream_pins<AxiStreamSource::Pins>()};
  AxiStreamSink sink{*this, "sink", clk, dut.tvalid, dut.tready, get_stream_pins<AxiStreamPins>()};
  Scoreboard<AxiStreamFrame> board{*this, "board", sink.seen};
};

TEST(AxiStream, TransfersFramesOfAnyLength) {
  const auto script = [](WideStreamBench& bench) -> Task {
    bench.source.idle(percent(30));
    bench.sink.stall(percent(30));
    std::vector<AxiStreamFrame> frames;
    for (std::size_t size = 0; size < 50; ++size) {
      frames.push_back({std::vector<std::uint8_t>(size), size % 4, size / 4 % 4, size / 3 % 2});
      for (std::uint8_t& byte : frames.back().data) byte = bench.random.any<std::uint8_t>();
      bench.board.expect(frames.back());
    }
    co_await bench.source.run(each_of(frames));
  };
  EXPECT_EQ(run_script<WideStreamBench>(script), "pass");
}

struct NarrowStreamBench : BusBench {
  AxiStreamSource source{*this, "source", clk, dut.tvalid, dut.tready, {dut.narrow_tdata}};
  AxiStreamSink sink{*this, "sink", clk, dut.tvalid, dut.tready, {dut.narrow_tdata}};
  Scoreboard<AxiStreamFrame> board{*this, "board", source.seen, sink.seen};
};

TEST(AxiStream, RejectsFrameThatNeedsMissingPins) {
  const auto send_frame = [](const AxiStreamFrame& frame) {
    return run_script<NarrowStreamBench>([&](NarrowStreamBench& bench) { return bench.source.send(frame); });
  };
  EXPECT_EQ(send_frame({{1, 2}}), "pass");
  expect_substring(send_frame({{1}}), "needs TKEEP");
  expect_substring(send_frame({{1, 2, 3, 4}}), "needs TLAST");
  expect_substring(send_frame({{1, 2}, 1}), "has no pin");
}

struct StreamMonitorBench : BusBench {
  AxiStreamMonitor monitor{*this, "monitor", clk, dut.tvalid, dut.tready, get_stream_pins<AxiStreamPins>()};
  Scoreboard<AxiStreamFrame> board{*this, "board", monitor.seen};
};

TEST(AxiStream, ReassemblesInterleavedFramesAndChecksProtocol) {
  struct BeatPins {
    bool ready, last;
    int id, keep;
  };
  const auto drive_beats = [](const std::vector<BeatPins>& cycles) {
    return run_script<StreamMonitorBench>([&](StreamMonitorBench& bench) -> Task {
      bench.board.expect({{0x11}, 2});
      bench.board.expect({{0x11, 0x33, 0x22}, 1});
      bench.dut.tdata = Bits<96>{0x332211};
      for (const auto& [ready, last, id, keep] : cycles) {
        bench.dut.tvalid = true;
        bench.dut.tready = ready;
        bench.dut.tlast = last;
        bench.dut.tid = id;
        bench.dut.tkeep = keep;
        co_await bench.clk.edge();
      }
      bench.dut.tvalid = false;
    });
  };
  EXPECT_EQ(drive_beats({{true, false, 1, 5}, {true, true, 2, 1}, {true, true, 1, 2}}), "pass");
  expect_substring(drive_beats({{true, true, 2, 2}}), "differs");
  expect_substring(
      drive_beats({{true, false, 1, 5}, {true, true, 2, 1}, {true, true, 1, 2}, {true, false, 0, 1}}),
      "has no TLAST");
  expect_substring(drive_beats({{false, false, 1, 5}, {true, true, 1, 5}}), "changed before the handshake");
  expect_substring(drive_beats({{false, false, 1, 5}}), "tvalid was deasserted");
}

}  // namespace
}  // namespace playtest
