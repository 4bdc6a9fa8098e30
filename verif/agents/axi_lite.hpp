// AXI4-Lite (ARM IHI 0022E) with 8 to 64 data bits: a manager, a subordinate and a monitor.
#pragma once

#include "agents/detail/axi_drivers.hpp"
#include "agents/detail/request_sequencer.hpp"
#include "agents/stream.hpp"

namespace playtest {

/// A write request: the sequence item of `AxiLiteManager::writes`.
struct AxiLiteWrite {
  /// The value of AWADDR.
  std::uint64_t address = 0;
  /// The value of WDATA.
  std::uint64_t data = 0;
  /// The value of WSTRB. Bits beyond the data bus are ignored.
  std::uint8_t strobes = 0xff;

  /// The fields that messages print in hexadecimal.
  static constexpr auto hexadecimal_fields = "address data strobes";
};

/// One read or write transaction, as `AxiLiteMonitor` publishes it.
struct AxiLiteTransfer {
  /// True for a write, false for a read.
  bool write = false;
  /// The value of AWADDR or ARADDR.
  std::uint64_t address = 0;
  /// WDATA of a write, in which bytes without a strobe are 0, or RDATA of a read.
  std::uint64_t data = 0;
  /// WSTRB of a write. A read has one bit for each byte of the bus.
  std::uint8_t strobes = 0xf;
  /// The value of BRESP or RRESP.
  AxiResponse response = AxiResponse::okay;
  /// True if `response` is not OKAY.
  bool error = false;
  /// The value of AWPROT or ARPROT.
  std::uint8_t protection = 0;

  /// The fields that messages print in hexadecimal.
  static constexpr auto hexadecimal_fields = "address data strobes";
};

/// The ports of a DUT that is an AXI4-Lite subordinate, listed one by one.
struct AxiLitePins {
  /// The write address channel.
  Pin awvalid, awready, awaddr;
  /// The write data channel.
  Pin wvalid, wready, wdata, wstrb;
  /// The write response channel.
  Pin bvalid, bready, bresp;
  /// The read address channel.
  Pin arvalid, arready, araddr;
  /// The read data channel.
  Pin rvalid, rready, rdata, rresp;

  /// Converts to the form that the agents' constructors take.
  operator BusPins() const;  // NOLINT(google-explicit-constructor)
};

/// Builds `AxiLitePins` from the ports `<p>awvalid_i`, `<p>awready_o` and so on, so that the compiler checks
/// their names.
#define PLAYTEST_AXI_LITE_PINS(p)                                                                           \
  ::playtest::AxiLitePins {                                                                                 \
    p##awvalid_i, p##awready_o, p##awaddr_i, p##wvalid_i, p##wready_o, p##wdata_i, p##wstrb_i, p##bvalid_o, \
        p##bready_i, p##bresp_o, p##arvalid_i, p##arready_o, p##araddr_i, p##rvalid_o, p##rready_i,         \
        p##rdata_o, p##rresp_o                                                                              \
  }

/// A passive AXI4-Lite monitor. A bus may have only the write or only the read channels. WSTRB, the responses
/// and the protection signals are optional. The default timeout is 100,000 cycles without a handshake.
class AxiLiteMonitor : public detail::AxiChecker {
 public:
  /// Samples `pins` at each rising edge of `clock`.
  AxiLiteMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                 const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());

  /// Publishes each transaction when its request has been accepted.
  AnalysisPort<AxiLiteTransfer> requested{*this, "requested"};
  /// Publishes each transaction in the first cycle in which its response is valid.
  AnalysisPort<AxiLiteTransfer> responded{*this, "responded"};
  /// Publishes each transaction at the handshake of its response.
  AnalysisPort<AxiLiteTransfer> seen{*this, "seen"};

 private:
  void publish_request(const AxiTransaction& request) override;
  void publish_response_start(const AxiTransaction& transaction) override;
  void publish_completion(const AxiTransaction& transaction) override;
};

/// Drives the AXI4-Lite subordinate port of the DUT. Sequences run independently on `writes` and `reads`, and
/// neither waits for a response before it issues the next request.
class AxiLiteManager : public Component, public MemoryMappedManager {
 public:
  /// Drives `pins` at each rising edge of `clock`.
  AxiLiteManager(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                 const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Drives the listed `pins`.
  AxiLiteManager(Component& parent, std::string name, Clock& clock, const AxiLitePins& pins,
                 SourceLocation location = SourceLocation::current())
      : AxiLiteManager{parent, std::move(name), clock, pins, AgentConfig{}, location} {}

  /// Sets the probability, for each cycle, that AWVALID, WVALID or ARVALID stays low although a request is
  /// pending. It must be less than 1.
  void idle(Probability probability) { driver_.set_idle_probability(probability); }
  /// Sets the probability, for each cycle, that BREADY or RREADY is low. While it is positive, each also
  /// sometimes waits for its VALID.
  void stall(Probability probability) { driver_.set_stall_probability(probability); }
  /// Waits for the responses to all requests that have started so far.
  Task wait_for_responses();

  void randomize_timing(bool has_delays) override;
  Task generate_traffic() override;
  [[nodiscard]] bool is_awaiting_response() const override {
    return writes.get_pending_count() + reads.get_pending_count() != 0;
  }

  /// The value of AWPROT and ARPROT for the following requests.
  std::uint8_t protection = 0;
  /// The protocol checker on the same pins.
  AxiLiteMonitor monitor;
  /// Publishes each transaction at the handshake of its response.
  AnalysisPort<AxiLiteTransfer>& seen = monitor.seen;
  /// The `Sequencer<AxiLiteWrite>` of write requests.
  detail::RequestSequencer<AxiLiteWrite, AxiLiteTransfer> writes;
  /// The `Sequencer<std::uint64_t>` of read requests. Each item is an address.
  detail::RequestSequencer<std::uint64_t, AxiLiteTransfer> reads;

 private:
  TaskOf<std::uint64_t> access_word(WordAccess access, SourceLocation location) override;
  const AxiTransaction* fetch_request(bool is_write, Random& timing);
  Sequence<AxiLiteWrite> generate_random_writes();
  Sequence<std::uint64_t> generate_random_reads();

  // Indexed by `AxiTransaction::write`.
  std::array<AxiTransaction, 2> requests_;
  detail::AxiManagerDriver driver_;
};

/// Responds to an AXI4-Lite manager in the DUT, with the checks of `AxiLiteMonitor`. It has `stall`, `idle`
/// and `add_error_range`, like an `AxiSubordinate`.
class AxiLiteSubordinate : public AxiLiteMonitor, public detail::AxiSubordinateDriver {
 public:
  /// Serves each request from `memory`, which must outlive the agent.
  AxiLiteSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins, Memory& memory,
                     const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Calls `responder` with each complete request. It sets the `response` and, for a read, the `data`.
  AxiLiteSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                     std::function<void(AxiLiteTransfer&)> responder, const AgentConfig& config = {},
                     SourceLocation location = SourceLocation::current());
};

}  // namespace playtest
