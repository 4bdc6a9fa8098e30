// The interface through which Verilator's runtime reports to the run in progress.
#pragma once

#include <cstdint>
#include <string>

namespace playtest::detail {

/// A report from the RTL or from Verilator's runtime.
struct RtlEvent {
  enum class Kind : std::uint8_t {
    stop,               // $stop, $error, $fatal or a failed assertion.
    finish,             // $finish.
    invalid_data,       // A missing or oversized $readmem file.
    fatal,              // The model cannot continue, so the handler must not return.
    warning,            // $warning.
    violation,          // Of `unique` or `priority`, or a write outside an array.
    fixed_violation,    // A violation that does not depend on the random initial state.
    settled_violation,  // Contention, which counts only if it lasts until the end of the time step.
  };
  Kind kind;
  std::string signature;
  std::string message;
  std::string file;
  int line;
  std::string location = {};  // Of a warning or a violation, as Verilator prints it: "fifo.sv:12".

  [[nodiscard]] bool is_violation() const {
    return kind == Kind::violation || kind == Kind::fixed_violation || kind == Kind::settled_violation;
  }
};

class RtlEventHandler {
 public:
  virtual void handle_rtl_event(const RtlEvent& event) = 0;
  /// Returns the current time in units of the DUT's time precision.
  [[nodiscard]] virtual std::uint64_t get_rtl_time() const = 0;

 protected:
  ~RtlEventHandler() = default;
};

/// Must be set for as long as a model exists.
extern RtlEventHandler* rtl_event_handler;
/// True during `Model::repeat_combinational_checks`, whose output is discarded.
extern bool is_repeating_checks;

}  // namespace playtest::detail
