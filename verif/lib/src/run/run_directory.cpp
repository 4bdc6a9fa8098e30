#include "run/run_directory.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <ranges>

namespace playtest::detail {

namespace fs = std::filesystem;

namespace {

RunDirectory* active_directory = nullptr;
// A concurrent run may remove an empty parent directory between its creation and its use.
constexpr int max_creation_attempts = 100;

bool is_regular(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_trace_file(const fs::path& path) {
  return path.filename() == "transactions.log" || path.filename().string().starts_with("waves.fst");
}

/// Returns the path of a new file that is deleted when the process exits.
fs::path create_temporary_file() {
  std::FILE* file = std::tmpfile();
  return file == nullptr ? "/dev/null" : "/proc/self/fd/" + std::to_string(fileno(file));
}

std::FILE* open_file(const char* name, const char* mode, FileClient client) {
  static const auto libc_fopen = reinterpret_cast<decltype(&fopen64)>(dlsym(RTLD_NEXT, "fopen64"));
  if (active_directory == nullptr || name == nullptr || *name == '\0') return libc_fopen(name, mode);
  const fs::path path = active_directory->resolve_path(name, mode, client);
  // fopen accepts a directory, which $readmemh would load as an empty image.
  if (std::error_code ignored; client == FileClient::rtl && fs::is_directory(path, ignored)) {
    errno = EISDIR;
    return nullptr;
  }
  return libc_fopen(path.c_str(), mode);
}

}  // namespace

RunDirectory::RunDirectory(const RunRequest& request)
    : request_{request},
      path_{(launch_directory_ / request.directory / "").lexically_normal().parent_path()} {
  active_directory = this;
}

RunDirectory::~RunDirectory() {
  active_directory = nullptr;
  std::error_code ignored;
  fs::current_path(launch_directory_, ignored);
  for (const fs::path& directory : std::views::reverse(created_directories_)) fs::remove(directory, ignored);
}

void RunDirectory::enter_directory() {
  std::error_code error;
  for (int attempt = 0; attempt < max_creation_attempts; ++attempt) {
    for (fs::path parent = path_; !fs::exists(parent, error) && !error; parent = parent.parent_path())
      created_directories_.insert(parent);
    fs::create_directories(path_, error);
    if (!error) fs::current_path(path_, error);
    if (!error) return;
  }
  refuse("cannot create the run's working directory {}: {}", path_.string(), error.message());
}

void RunDirectory::set_data_directory(const fs::path& directory) {
  data_directory_ = fs::weakly_canonical(directory);
}

bool RunDirectory::contains_path(const fs::path& path) const {
  return std::ranges::mismatch(path_, path).in1 == path_.end();
}

fs::path RunDirectory::get_output_path(const fs::path& name) const {
  if (name.is_absolute()) return name;
  // Leading ".." components are dropped, because other runs share the parent directories.
  return path_ / (fs::path{"/"} / name).lexically_normal().relative_path();
}

void RunDirectory::record_input(const fs::path& path) {
  if (is_regular(path)) inputs_.insert(path.lexically_normal());
}

fs::path RunDirectory::find_input(const fs::path& name, FileClient client) {
  if (name.is_absolute()) {
    if (client == FileClient::rtl && !contains_path(name)) record_input(name);
    return name;
  }
  for (const fs::path& base : {client == FileClient::rtl ? fs::path{} : launch_directory_, data_directory_}) {
    if (std::error_code ignored; base.empty() || !fs::exists(base / name, ignored)) continue;
    record_input(base / name);
    return base / name;
  }
  return get_output_path(name);  // A command that the run started may have written it.
}

fs::path RunDirectory::resolve_path(const char* name, std::string_view mode, FileClient client) {
  const std::scoped_lock lock{mutex_};
  const fs::path output_path = get_output_path(name);
  const bool is_update = mode.find('+') != std::string_view::npos && !mode.starts_with('w');
  const auto output = outputs_.find(output_path);
  const bool is_known = output != outputs_.end();
  if (mode.starts_with('r') && !is_update) return is_known ? output->second : find_input(name, client);

  if (std::ranges::count(request_.protected_files, output_path.lexically_relative(path_).string()) != 0) {
    refused_path_ = output_path;
    return "/dev/null";
  }
  std::error_code ignored;
  if (fs::path{name}.is_relative()) fs::create_directories(output_path.parent_path(), ignored);
  fs::path source;
  if (is_update) source = is_known ? output->second : find_input(name, client);
  fs::path& target = outputs_.try_emplace(output_path, output_path).first->second;
  // A waveform replay repeats part of the run, so it must not modify the files that the run has completed.
  if (request_.is_waveform_replay && replayed_outputs_.insert(output_path).second &&
      is_regular(output_path) && !is_trace_file(output_path)) {
    target = create_temporary_file();
  }
  if (is_update && source != target && is_regular(source)) {
    fs::copy_file(source, target, fs::copy_options::overwrite_existing, ignored);
    fs::permissions(target, fs::perms::owner_write, fs::perm_options::add, ignored);
  }
  return target;
}

fs::path RunDirectory::resolve_data_file(std::string_view name) {
  const std::scoped_lock lock{mutex_};
  record_input(data_directory_ / name);
  return data_directory_ / name;
}

void RunDirectory::store_file_lists(RunResult& result) const {
  result.files_read = inputs_;
  for (const fs::path& path : std::views::keys(outputs_)) {
    if (!contains_path(path) || is_trace_file(path) || !is_regular(path)) continue;
    const std::string name = path.lexically_relative(path_);
    if (std::ranges::count(result.files, name) == 0) result.files.push_back(name);
  }
}

}  // namespace playtest::detail

using playtest::detail::FileClient;
using playtest::detail::open_file;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {
// The library is linked with --wrap=fopen, which redirects the calls in Verilator's runtime here.
std::FILE* __wrap_fopen(const char* name, const char* mode) { return open_file(name, mode, FileClient::rtl); }
// These two interpose the C library's functions for the rest of the process.
std::FILE* fopen(const char* name, const char* mode) { return open_file(name, mode, FileClient::testbench); }
std::FILE* fopen64(const char* name, const char* mode) {
  return open_file(name, mode, FileClient::testbench);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
