// The interface between the scheduler and a model's shared library.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

class VerilatedContext;

namespace playtest::detail {

struct ModelPort {
  std::string name;
  void* storage;
  int width;
  bool is_input;
  /// This input's bit for `Model::pulse`, if the DUT uses only its rising edge; otherwise 0.
  std::uint32_t pulse_mask;
};

/// The pins of an `inout` port other than its input, which is the `ModelPort` with the same name.
struct ModelInout {
  std::string name;
  const void* design_value;
  const void* design_enable;
  /// The index of each bit that has a pull in the RTL, and whether it is a pull-up.
  std::vector<std::pair<int, bool>> pulls;
};

struct ModelWarning {
  const char* location;  // Such as "fifo.sv:12".
  const char* message;
};

struct ModelDescription {
  std::vector<ModelPort> ports;
  std::vector<ModelInout> inouts;
  /// The locations, such as "fifo.sv:12", of the checks that only combinational logic makes.
  std::vector<std::string> combinational_checks;
  std::vector<ModelWarning> elaboration_warnings;
  const char* build = "";
  bool has_delays = false;
};

struct CodePoint {
  const std::uint32_t* count = nullptr;
  const char* file = "";
  int line = 0;
  int column = 0;
  const char* page = "";  // The kind and the module, such as "v_line/fifo".
  const char* comment = "";
  const char* lines = "";
};

/// The points of the model that is being constructed.
std::vector<CodePoint>& get_code_points();

class Model : public ModelDescription {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Verilator's `eval()`. The first evaluation and those that are traced must use it.
  virtual void eval() = 0;
  /// Equivalent to `eval`, but calls the generated code directly where the model supports it.
  virtual void settle() { eval(); }
  /// Raises and lowers clock inputs, which must be low, with the design settled.
  virtual void pulse(std::uint32_t /*mask*/) {}
  /// Runs the `final` blocks.
  virtual void finish() = 0;
  /// Returns when the next RTL delay expires, in units of the time precision, or UINT64_MAX if none is
  /// pending.
  virtual std::uint64_t get_next_delay() { return ~0ULL; }
  /// Evaluates the combinational logic again, so that each violation that is still present is reported.
  virtual void repeat_combinational_checks() {}
};

}  // namespace playtest::detail

extern "C" [[gnu::visibility("default")]] playtest::detail::Model* playtest_make_model(
    VerilatedContext* context);
