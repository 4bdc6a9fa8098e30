// Wishbone B4, classic and pipelined, with 8 to 64 data bits: a manager, a subordinate and a monitor.
#pragma once

#include "agents/word_bus.hpp"

namespace playtest {

/// A passive Wishbone monitor. CYC, STB, ADR, ACK and one data signal are required. The bus is pipelined if
/// it has STALL. The data signals are `dat_w` and `dat_r`, `wdata` and `rdata`, or `dat_i` and `dat_o`.
class WishboneMonitor : public WordBusMonitor {
 public:
  /// Samples `pins` at each rising edge of `clock`.
  WishboneMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                  const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());

  /// Returns the number of requests without a response.
  [[nodiscard]] std::size_t count_incomplete() const override { return requests_.size(); }

 protected:
  void discard_transactions() override;

  Pin cyc_, stb_, we_, adr_, sel_, ack_, err_, rty_, stall_, cti_, bte_, write_data_, read_data_;

 private:
  friend class WishboneManager;

  void sample_cycle();
  [[nodiscard]] BusTransfer sample_request() const;
  void check_burst_address(const BusTransfer& request);

  bool is_pipelined_;
  // Burst tags depend on the unit of the address, so they are used only if that is known.
  bool is_address_unit_known_;
  int address_shift_ = 0;
  std::deque<BusTransfer> requests_;
  // The request of the previous cycle, if it must be repeated.
  std::optional<BusTransfer> held_request_;
  std::optional<std::uint64_t> next_burst_address_;
  bool is_in_burst_ = false;
  bool is_ack_constant_ = true;
  bool was_aborted_ = false;
};

/// Drives the Wishbone subordinate port of the DUT. Each `BusBurst` is one block cycle, and an ERR or RTY
/// ends it. CTI and BTE mark a burst only if the unit of the address is known
/// (`AgentConfig::is_word_addressed`).
class WishboneManager : public WordBusManager {
 public:
  /// Drives `pins` at each rising edge of `clock`.
  WishboneManager(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                  const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());

  void reset_phase() override;

  /// The protocol checker on the same pins.
  WishboneMonitor monitor;
  /// Publishes each beat when its response arrives.
  AnalysisPort<BusTransfer>& seen = monitor.seen;

 private:
  void drive_cycle();

  bool has_error_response_ = false;
};

/// Serves a Wishbone manager in the DUT from a `Memory`, with the checks of `WishboneMonitor`. Each response
/// takes at least one cycle.
class WishboneSubordinate : public WishboneMonitor, public WordBusSubordinate {
 public:
  /// Drives `pins` at each rising edge of `clock`. `memory` must outlive the agent.
  WishboneSubordinate(Component& parent, std::string name, Clock& clock, const BusPins& pins, Memory& memory,
                      const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());

  void randomize_timing(bool has_delays) override;

 private:
  void discard_transactions() override;
  void handle_request(const BusTransfer& request) override;
  void drive_cycle();
};

}  // namespace playtest
