// Memory images and task synchronization.
#include <elf.h>

#include <fstream>
#include <playtest/memory.hpp>
#include <playtest/synchronization.hpp>

#include "lib/tests/support.hpp"

namespace playtest::testing {
namespace {

struct ImageBench : ClockOnlyBench {
  Memory memory{*this, "memory"};
};

RunResult load_image(const std::string& content, void (*load_file)(Memory&, const std::string&)) {
  const std::string path = ::testing::TempDir() + "memory_image_" + std::to_string(getpid());
  std::ofstream{path, std::ios::binary} << content;
  const RunResult result =
      run_on_bench<ImageBench>([&](ImageBench& bench) { return load_file(bench.memory, path), Task{}; });
  std::remove(path.c_str());
  return result;
}

TEST(MemoryImage, LoadsHexWordsAtTheirAddresses) {
  const auto load_file = [](Memory& memory, const std::string& path) {
    memory.load_hex(path, 0x100, 2);
    memory.compare(0x100, 0xbeef0001U);
    memory.compare(0x120, std::uint16_t{0xcafe});
  };
  expect_failure(load_image("\xef\xbb\xbf"
                            "1 BE_EF// note\r\n\r\n/* 2 */ @10\r\ncafe",
                            load_file),
                 Verdict::pass, "");
  expect_failure(load_image("1\n12345", load_file), Verdict::error,
                 ":2: '12345' is not a hexadecimal word of 2 bytes");
  expect_failure(load_image("1 xx", load_file), Verdict::error, "'xx'");
  expect_failure(load_image("/* 1", load_file), Verdict::error, "the comment has no end");
}

TEST(MemoryImage, LoadsElfSegmentsAndRejectsEachTruncation) {
  const struct {
    Elf32_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB},
                      .e_entry = 0x84,
                      .e_phoff = 52,
                      .e_phentsize = 32,
                      .e_phnum = 1};
    Elf32_Phdr segment{
        .p_type = PT_LOAD, .p_offset = 84, .p_vaddr = 4, .p_paddr = 0x80, .p_filesz = 4, .p_memsz = 8};
    std::uint32_t word = 0x1234;
  } file{};
  const std::string content(reinterpret_cast<const char*>(&file), sizeof file);
  const auto load_file = [](Memory& memory, const std::string& path) {
    memory.check_equal(0x84, memory.load_elf(path), "the entry point");
    memory.compare(0x80, std::uint64_t{0x1234});
  };
  expect_failure(load_image(content, load_file), Verdict::pass, "");
  for (std::size_t size = 0; size < content.size(); ++size)
    expect_failure(load_image(content.substr(0, size), load_file), Verdict::error, "ELF file");
}

struct SynchronizationBench : ClockOnlyBench {
  Mutex mutex;
  Queue<int> queue{2};
  std::vector<int> order;

  Task hold_lock(int index) {
    const Mutex::Guard guard = co_await mutex.lock();
    order.push_back(index);
    co_await clk.cycles(2);
    order.push_back(index);
  }
  Task push_items() {
    for (int item = 0; item < 5; ++item) co_await queue.push(item);
  }
};

TEST(Synchronization, MutexIsExclusiveAndSurvivesCancellation) {
  expect_pass<SynchronizationBench>([](SynchronizationBench& bench) -> Task {
    std::vector<Job> jobs;
    for (int index = 0; index < 4; ++index) jobs.push_back(fork(bench.hold_lock(index)));
    co_await bench.clk.edge();
    jobs[1].cancel();
    jobs[0].cancel();
    co_await jobs[3].join();
    EXPECT_EQ(bench.order, (std::vector{0, 2, 2, 3, 3}));
  });
}

TEST(Synchronization, QueueIsBoundedAndTimeoutReturnsResult) {
  expect_pass<SynchronizationBench>([](SynchronizationBench& bench) -> Task {
    fork(bench.push_items());
    co_await bench.clk.edge();
    EXPECT_EQ(bench.queue.size(), 2U);
    EXPECT_FALSE(bench.queue.try_push(9));
    for (int index = 0; index < 6; ++index) {
      const std::optional<int> item = co_await with_timeout(1_us, bench.queue.pop());
      EXPECT_EQ(item, index < 5 ? std::optional{index} : std::nullopt);
    }
    EXPECT_TRUE(bench.queue.try_push(9));
    EXPECT_EQ(bench.queue.try_pop(), 9);
  });
}

}  // namespace
}  // namespace playtest::testing
