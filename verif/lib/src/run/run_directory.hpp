// The working directory of a run, and the resolution of the paths that the RTL and the testbench open.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string_view>

#include "playtest/run.hpp"

namespace playtest::detail {

/// The code that opens a file. DPI functions count as the testbench.
enum class FileClient : std::uint8_t { rtl, testbench };

/// While this object exists, `request.directory` is the working directory, and each `fopen` of the process,
/// which includes file streams, is resolved by `resolve_path`.
class RunDirectory {
 public:
  explicit RunDirectory(const RunRequest& request);
  RunDirectory(const RunDirectory&) = delete;
  RunDirectory& operator=(const RunDirectory&) = delete;
  /// Restores the working directory, and removes the directories that it created if they are empty.
  ~RunDirectory();

  /// Creates the directory and changes to it. A resumed checkpoint calls this again, because the original run
  /// has removed the directory if it was empty.
  void enter_directory();
  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }
  /// Returns the working directory from before the run.
  [[nodiscard]] const std::filesystem::path& get_launch_directory() const { return launch_directory_; }
  /// Returns a protected file that the run tried to write, or an empty path.
  [[nodiscard]] const std::filesystem::path& get_refused_path() const { return refused_path_; }
  void set_data_directory(const std::filesystem::path& directory);

  /// Returns the file to open in place of `name`, for the `fopen` mode `mode`.
  std::filesystem::path resolve_path(const char* name, std::string_view mode, FileClient client);
  /// Returns the absolute path of `name` in the data directory, and records it as read.
  std::filesystem::path resolve_data_file(std::string_view name);
  /// Adds the files that the run read and wrote to `result`.
  void store_file_lists(RunResult& result) const;

 private:
  std::filesystem::path find_input(const std::filesystem::path& name, FileClient client);
  void record_input(const std::filesystem::path& path);
  [[nodiscard]] std::filesystem::path get_output_path(const std::filesystem::path& name) const;
  [[nodiscard]] bool contains_path(const std::filesystem::path& path) const;

  const RunRequest& request_;
  const std::filesystem::path launch_directory_ = std::filesystem::current_path();
  const std::filesystem::path path_;
  std::filesystem::path data_directory_;
  std::filesystem::path refused_path_;
  std::set<std::filesystem::path> created_directories_;
  /// Maps each file that the run has opened for writing to the file that holds its content.
  std::map<std::filesystem::path, std::filesystem::path> outputs_;
  std::set<std::filesystem::path> replayed_outputs_;
  std::set<std::string> inputs_;
  std::mutex mutex_;
};

}  // namespace playtest::detail
