// The working directory of a run, the files that the RTL opens, and plusargs.
#include <FileIo.hpp>
#include <filesystem>
#include <fstream>

#include "support.hpp"

namespace playtest::testing {
namespace {

namespace fs = std::filesystem;

struct FileBench : Bench<FileIo> {
  Clock clk{*this, dut.clk_i, 100_MHz};
};

std::string read_text(const fs::path& path) {
  std::ifstream file{path};
  return {std::istreambuf_iterator<char>{file}, {}};
}

struct RunDirectoryTest : ::testing::Test {
  RunDirectoryTest() {
    fs::remove_all(root);
    request.directory = directory;
  }

  RunResult run_with_settings(const char* settings) {
    const auto body = [this](FileBench& bench) -> Task {
      co_await bench.clk.cycles(3);
      word = bench.dut.word_o.get();
      has_flag = bench.dut.flag_o.get() != 0;
      bench.check(true, "");
    };
    return run_on_bench<FileBench>(body, request, {.settings = settings});
  }

  const fs::path root = fs::absolute("run_directory_output");
  const fs::path directory = root / "test/1";
  RunRequest request;
  std::uint64_t word = 0;
  bool has_flag = false;
};

TEST_F(RunDirectoryTest, ReadsFromDataDirectoryAfterTimeZeroAndLeavesNoDirectory) {
  const RunResult result = run_with_settings("+image=fixture.hex");
  ASSERT_EQ(result.files_read.size(), 1U);
  EXPECT_TRUE(result.files_read.begin()->ends_with("/tests/rtl/fixture.hex"));
  EXPECT_EQ(word, std::stoul(read_text(*result.files_read.begin()), nullptr, 16));
  EXPECT_FALSE(fs::exists(root));
}

TEST_F(RunDirectoryTest, MissingImageIsAnError) {
  for (const char* settings : {"+image=missing.hex", "+image=.", "+image="})
    expect_failure(run_with_settings(settings), Verdict::error, "$readmem file not found");
}

TEST_F(RunDirectoryTest, WritesStayInRunDirectoryAndCanBeReadBack) {
  const RunResult result = run_with_settings("+write=../logs/a.hex +image=../logs/a.hex");
  EXPECT_EQ(word, 0x5aU);
  EXPECT_EQ(read_text(directory / "logs/a.hex"), "5a\n");
  EXPECT_EQ(result.files, std::vector<std::string>{"logs/a.hex"});
  EXPECT_TRUE(result.files_read.empty());
}

TEST_F(RunDirectoryTest, UpdatesACopyOfADataFile) {
  const RunResult result = run_with_settings("+update=fixture.hex +image=fixture.hex");
  EXPECT_EQ(word, 0x77U);
  ASSERT_EQ(result.files_read.size(), 1U);
  EXPECT_FALSE(read_text(*result.files_read.begin()).starts_with("77"));
}

TEST_F(RunDirectoryTest, WaveformReplayLeavesFilesUnchanged) {
  run_with_settings("+write=a.hex");
  request.is_waveform_replay = true;
  run_with_settings("+write=a.hex +image=a.hex");
  EXPECT_EQ(word, 0x5aU);
  EXPECT_EQ(read_text(directory / "a.hex"), "5a\n");
}

TEST_F(RunDirectoryTest, ProtectedFileIsNotWritten) {
  run_with_settings("+write=a.hex");
  request.protected_files = {"a.hex"};
  expect_failure(run_with_settings("+write=a.hex"), Verdict::error, "a.hex was not written by Playtest");
  EXPECT_EQ(read_text(directory / "a.hex"), "5a\n");
}

TEST_F(RunDirectoryTest, TestbenchReadsFromLaunchDirectoryAndWritesToRunDirectory) {
  fs::create_directories(root);
  std::ofstream{root / "vectors.txt"} << "input";
  const auto body = [](ClockOnlyBench&) -> Task {
    std::ofstream{"copy.txt"} << read_text("run_directory_output/vectors.txt");
    co_return;
  };
  expect_pass<ClockOnlyBench>(body, request);
  EXPECT_EQ(read_text(directory / "copy.txt"), "input");
}

TEST_F(RunDirectoryTest, RequestOverridesPlusargsOfTest) {
  request.settings["+write"] = "b.hex";
  EXPECT_EQ(run_with_settings("items=1 +write=a.hex +flag").files, std::vector<std::string>{"b.hex"});
  EXPECT_TRUE(has_flag);
  run_with_settings("");
  EXPECT_FALSE(has_flag);
}

}  // namespace
}  // namespace playtest::testing
