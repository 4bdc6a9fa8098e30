// AXI4 (ARM IHI 0022E) with 8 to 1,024 data bits: a manager, a subordinate and a monitor.
#pragma once

#include "agents/detail/axi_drivers.hpp"
#include "agents/detail/request_sequencer.hpp"

namespace playtest {

/// A passive AXI4 monitor. A bus may have only the write or only the read channels, and a channel needs only
/// its handshake, address and data. The default timeout is 100,000 cycles without a handshake.
class AxiMonitor : public detail::AxiChecker {
 public:
  /// Samples `pins` at each rising edge of `clock`.
  AxiMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
             const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());

  /// Publishes each request when its address and all its write data have been accepted.
  AnalysisPort<AxiTransaction> requested{*this, "requested"};
  /// Publishes each transaction at the handshake of its last response.
  AnalysisPort<AxiTransaction> seen{*this, "seen"};

 private:
  void publish_request(const AxiTransaction& request) override;
  void publish_completion(const AxiTransaction& transaction) override;
};

/// Drives the AXI4 subordinate port of the DUT. Sequences run independently on `writes` and `reads`, and do
/// not wait for responses. A request that is illegal, or that does not fit the bus, is an `error`.
class AxiManager : public Component, public MemoryMappedManager {
 public:
  /// Drives `pins` at each rising edge of `clock`.
  AxiManager(Component& parent, std::string name, Clock& clock, const BusPins& pins,
             const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());

  /// Sets the probability, for each cycle, that AWVALID, WVALID or ARVALID stays low although a request is
  /// pending. It must be less than 1.
  void idle(Probability probability) { driver_.set_idle_probability(probability); }
  /// Sets the probability, for each cycle, that BREADY or RREADY is low. While it is positive, each also
  /// sometimes waits for its VALID.
  void stall(Probability probability) { driver_.set_stall_probability(probability); }

  /// Issues `request`, and returns it with its response and read data. An error response does not fail the
  /// test. Returns nothing if a reset interrupts it.
  TaskOf<std::optional<AxiTransaction>> execute(AxiTransaction request,
                                                SourceLocation location = SourceLocation::current());
  Task write_bytes(std::uint64_t address, std::vector<std::uint8_t> bytes,
                   SourceLocation location = SourceLocation::current()) override;
  TaskOf<std::vector<std::uint8_t>> read_bytes(std::uint64_t address, std::size_t count,
                                               SourceLocation location = SourceLocation::current()) override;
  /// Waits for the responses to all requests that have started so far.
  Task wait_for_responses();
  /// Returns an endless sequence of legal random writes or reads, of every kind that the bus has pins for.
  Sequence<AxiTransaction> generate_random_requests(bool is_write);

  void randomize_timing(bool has_delays) override;
  Task generate_traffic() override;
  [[nodiscard]] bool is_awaiting_response() const override {
    return writes.get_pending_count() + reads.get_pending_count() != 0;
  }

  /// The number of requests in each direction that may await their responses.
  std::size_t max_outstanding = 16;
  /// The protocol checker on the same pins.
  AxiMonitor monitor;
  /// Publishes each transaction at the handshake of its last response.
  AnalysisPort<AxiTransaction>& seen = monitor.seen;
  /// The `Sequencer<AxiTransaction>` of write requests.
  detail::RequestSequencer<AxiTransaction> writes;
  /// The `Sequencer<AxiTransaction>` of read requests.
  detail::RequestSequencer<AxiTransaction> reads;

 private:
  Task transfer_bytes(bool is_write, std::uint64_t address, std::span<std::uint8_t> bytes,
                      SourceLocation location);

  detail::AxiManagerDriver driver_;
};

/// Responds to an AXI4 manager in the DUT, with the checks of `AxiMonitor`. It has `stall(probability)` for
/// AWREADY, WREADY and ARREADY, `idle(probability)` for BVALID and RVALID, and `add_error_range(range)`.
class AxiSubordinate : public AxiMonitor, public detail::AxiSubordinateDriver {
 public:
  /// Serves each request from `memory`, which must outlive the agent. Exclusive accesses have one reservation
  /// for each ID.
  AxiSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins, Memory& memory,
                 const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Calls `responder` with each complete request. It sets the `response` and, for a read, fills the `data`.
  AxiSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                 std::function<void(AxiTransaction&)> responder, const AgentConfig& config = {},
                 SourceLocation location = SourceLocation::current());

  /// Answers different IDs in random order, and interleaves their read data.
  void reorder_responses() { reorders_responses_ = true; }
};

}  // namespace playtest
