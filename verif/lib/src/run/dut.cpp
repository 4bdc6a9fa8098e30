// Selects and loads the model of a run.
#include <filesystem>
#include <sstream>

#include "run/run_state.hpp"

namespace playtest {

namespace {

std::string get_model_library_path(const detail::RunState& run, const std::string& model) {
  const RunRequest& request = run.request;
  if (const auto found = request.models.find(model); found != request.models.end()) {
    return run.directory.get_launch_directory() / found->second;
  }
  const auto build_directory = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return build_directory / "models" / model / "model.so";
}

/// Returns the settings whose names start with "+" as plusargs, and marks them as read. Those of the request
/// replace the test's defaults of the same name.
std::vector<std::string> collect_plusargs(detail::RunState& run) {
  std::vector<std::string> plusargs;
  for (const auto& [name, value] : run.request.settings) {
    if (!name.starts_with('+')) continue;
    plusargs.push_back(fmt::format("{}={}", name, value));
    run.result.settings_read.insert(name);
  }
  std::istringstream test_settings{run.test.options.settings};
  for (std::string token; test_settings >> token;) {
    if (token.starts_with('+') && !run.request.settings.contains(token.substr(0, token.find('='))))
      plusargs.push_back(token);
  }
  return plusargs;
}

}  // namespace

Dut::Dut(const char* model) {
  detail::RunState& run = detail::get_active_run();
  const std::filesystem::path library = get_model_library_path(run, model);
  // With an injected bug, this link leads to the modified copy of the design.
  run.directory.set_data_directory(library.parent_path() / "data");
  run.simulation.load_model(model, library, Random{"the design"}.bits(), collect_plusargs(run));
}

}  // namespace playtest
