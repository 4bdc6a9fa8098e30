// The assembler. docs/designs/transform.md describes its language.
#pragma once

#include <string>

#include "models/transform/isa.hpp"

namespace transform {

/// Assembles the file at `path` into one cluster's program. Each PE halts after its last instruction. Throws
/// a `std::runtime_error` whose message starts with the file and the line.
ClusterProgram assemble_file(const std::string& path);

}  // namespace transform
