#pragma once

namespace playtest::detail {

/// Reads requests from standard input, executes each in a child process, and writes the responses to standard
/// output. Returns the exit status.
int serve_requests();

}  // namespace playtest::detail
