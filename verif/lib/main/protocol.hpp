// The JSON messages between the runner and a bench executable, as docs/protocol.md specifies them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "run_command.hpp"

namespace playtest::detail {

/// Parses one request line. Throws if it is not JSON, lacks a required field or has a field of the wrong
/// type.
RunCommand parse_run_command(const std::string& line);
/// Returns the response to `command`. Also saves the coverage layout if `command.layouts` does not have it
/// yet.
nlohmann::json build_response(const RunCommand& command, const RunOutcome& outcome);
/// Serializes `message` as one line, with U+FFFD in place of invalid UTF-8.
std::string format_json_line(const nlohmann::json& message);
/// Returns the output of `--list`.
std::string format_test_list();

}  // namespace playtest::detail
