// AMBA APB (ARM IHI 0024C) with 8, 16 or 32 data bits: a requester, a completer and a monitor.
#pragma once

#include "agents/detail/request_sequencer.hpp"
#include "agents/memory_mapped.hpp"

namespace playtest {

/// One APB transfer: the request and the completer's response.
struct ApbTransfer {
  /// True for a write, false for a read.
  bool write = false;
  /// The value of PADDR.
  std::uint32_t address = 0;
  /// PWDATA of a write, or PRDATA of a read.
  std::uint32_t data = 0;
  /// The value of PSTRB: one bit for each byte that a write stores. On a bus without PSTRB, a requester
  /// ignores it, and a monitor sets one bit for each byte of PWDATA.
  std::uint8_t strobes = 0xf;
  /// The number of idle cycles before the setup phase.
  std::uint32_t idle = 0;
  /// The number of wait states: access-phase cycles with PREADY low. The completer sets it.
  std::uint32_t waits = 0;
  /// True if the transfer ended with PSLVERR high. The completer sets it.
  bool error = false;
  /// The value of PPROT.
  std::uint8_t protection = 0;
  /// The index of the asserted bit of PSEL.
  std::uint8_t select = 0;

  /// The fields that messages print in hexadecimal.
  static constexpr auto hexadecimal_fields = "address data strobes";
  /// The number of fields that a replay file must give.
  static constexpr std::size_t required_field_count = 7;
};

/// The pins of an APB interface, listed one by one. `RequestPort` and `ResponsePort` are `InputPort` for the
/// direction that the agent drives, and `const Port` otherwise.
template <class RequestPort, class ResponsePort>
struct ApbPinsOf {
  /// PSEL, which selects the completer.
  RequestPort& psel;
  /// PENABLE, which is high in the access phase.
  RequestPort& penable;
  /// PWRITE, which is high for a write.
  RequestPort& pwrite;
  /// PADDR.
  RequestPort& paddr;
  /// PWDATA.
  RequestPort& pwdata;
  /// PRDATA.
  ResponsePort& prdata;
  /// PREADY, which ends the access phase.
  ResponsePort& pready;
  /// PSLVERR, or null if the bus has none.
  ResponsePort* pslverr = nullptr;
  /// PSTRB, or null if the bus has none.
  RequestPort* pstrb = nullptr;

  /// Converts to the form that the agents' constructors take.
  operator BusPins() const {  // NOLINT(google-explicit-constructor)
    return BusPins::from_list({{"psel", psel},
                               {"penable", penable},
                               {"pwrite", pwrite},
                               {"paddr", paddr},
                               {"pwdata", pwdata},
                               {"prdata", prdata},
                               {"pready", pready},
                               {"pslverr", pslverr},
                               {"pstrb", pstrb}});
  }
};
/// The pins of an `ApbMonitor`, all read-only.
using ApbPins = ApbPinsOf<const Port, const Port>;

/// A passive APB monitor. PREADY, PSLVERR, PSTRB and PPROT are optional. PSEL may have one bit for each
/// completer; PRDATA, PREADY and PSLVERR are then either shared or concatenated.
class ApbMonitor : public ProtocolMonitor {
 public:
  /// Samples `pins` at each rising edge of `clock`.
  ApbMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
             const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Samples the listed `pins`.
  ApbMonitor(Component& parent, std::string name, Clock& clock, const ApbPins& pins,
             SourceLocation location = SourceLocation::current())
      : ApbMonitor{parent, std::move(name), clock, pins, AgentConfig{}, location} {}

  /// Returns 1 while a transfer is in progress, and 0 otherwise.
  [[nodiscard]] std::size_t count_incomplete() const override { return in_transfer_ ? 1 : 0; }
  /// Fails if a transfer is still in progress at the end of the test.
  void check_phase() override;

  /// The PREADY timeout: a transfer with more wait states than this fails the test. It is
  /// `AgentConfig::timeout_cycles`, or 10,000.
  std::uint64_t longest_wait = timeout_cycles_;
  /// Publishes each completed transfer at its last clock edge.
  AnalysisPort<ApbTransfer> seen{*this, "seen"};
  /// Publishes each request at the clock edge that ends its setup phase.
  AnalysisPort<ApbTransfer> requested{*this, "requested"};

 protected:
  struct ResponsePins {
    Pin prdata, pready, pslverr;
  };

  void discard_transactions() override { in_transfer_ = false; }

  Pin psel_, penable_, pwrite_, paddr_, pwdata_, pstrb_, pprot_;
  // Indexed by `ApbTransfer::select`.
  std::vector<ResponsePins> responses_;
  std::size_t lane_count_;

 private:
  friend class ApbRequester;

  [[nodiscard]] ApbTransfer sample_request() const;
  void check_setup_phase();
  void check_access_phase();

  ApbTransfer transfer_;
  std::uint64_t last_end_cycle_ = 0;
  bool in_transfer_ = false;
};

/// Drives transfers to a completer in the DUT. Between transfers, PWRITE, PADDR and PWDATA carry random data.
/// It is a `Sequencer<ApbTransfer>`. To test an
/// error response, `send` the transfer and check `seen`.
class ApbRequester : public detail::RequestSequencer<ApbTransfer>, public MemoryMappedManager {
 public:
  /// The pins of a requester: the request signals are inputs of the DUT.
  using Pins = ApbPinsOf<InputPort, const Port>;

  /// Drives `pins` at each rising edge of `clock`.
  ApbRequester(Component& parent, std::string name, Clock& clock, const BusPins& pins,
               const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Drives the listed `pins`.
  ApbRequester(Component& parent, std::string name, Clock& clock, const Pins& pins,
               SourceLocation location = SourceLocation::current())
      : ApbRequester{parent, std::move(name), clock, pins, AgentConfig{}, location} {}

  /// Randomizes PENABLE between transfers, as on a bus that has other completers.
  void share_bus() { is_bus_shared_ = true; }
  /// Returns an endless sequence of random transfers that fit the bus.
  Sequence<ApbTransfer> generate_random_transfers();

  /// Discards the transfer in progress.
  void reset_phase() override;
  void randomize_timing(bool has_delays) override { max_random_idle_ = has_delays ? 3 : 0; }
  Task generate_traffic() override;
  [[nodiscard]] bool is_awaiting_response() const override { return get_pending_count() != 0; }

  /// The value of PPROT in `read`, `write`, `read_bytes` and `write_bytes`.
  std::uint8_t protection = 0;
  /// The index of the PSEL bit that those functions assert.
  std::uint8_t select = 0;
  /// The protocol checker on the same pins.
  ApbMonitor monitor;
  /// Publishes each completed transfer at its last clock edge.
  AnalysisPort<ApbTransfer>& seen = monitor.seen;

 private:
  TaskOf<std::uint64_t> access_word(WordAccess access, SourceLocation location) override;
  void drive_cycle();
  void drive_setup_phase();
  void drive_idle();

  const ApbTransfer* item_ = nullptr;
  Random idle_data_random_ = item_random();
  std::uint32_t remaining_idle_cycles_ = 0;
  std::uint32_t max_random_idle_ = 0;
  bool is_bus_shared_ = false;
};

/// Responds to a requester in the DUT, with the checks of `ApbMonitor`. PRDATA carries random data except
/// when a read completes.
class ApbCompleter : public ApbMonitor, public MemoryMappedSubordinate {
 public:
  /// The pins of a completer: the response signals are inputs of the DUT.
  using Pins = ApbPinsOf<const Port, InputPort>;
  /// Receives each request, and sets its `waits`, its `error` and, for a read, its `data`. Data bits beyond
  /// PRDATA are ignored.
  using Responder = std::function<void(ApbTransfer&)>;

  /// Serves each transfer from `memory`, which must outlive the agent.
  ApbCompleter(Component& parent, std::string name, Clock& clock, const BusPins& pins, Memory& memory,
               const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Calls `responder` at the end of each setup phase, and drives its response. A response that needs a
  /// missing PSLVERR or PREADY is a configuration error.
  ApbCompleter(Component& parent, std::string name, Clock& clock, const BusPins& pins, Responder responder,
               const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Calls `responder` for the listed `pins`.
  ApbCompleter(Component& parent, std::string name, Clock& clock, const Pins& pins, Responder responder,
               SourceLocation location = SourceLocation::current())
      : ApbCompleter{parent, std::move(name), clock, pins, std::move(responder), AgentConfig{}, location} {}

  void randomize_timing(bool has_delays) override;

 private:
  void discard_transactions() override;
  void access_memory(Memory& memory, ApbTransfer& transfer) const;
  void drive_response();

  ApbTransfer response_;
  bool is_responding_ = false;
};

}  // namespace playtest
