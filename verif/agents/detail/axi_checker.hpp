// The protocol checks that AXI4 and AXI4-Lite share. AXI4-Lite is AXI4 without the burst and ID signals.
#pragma once

#include <deque>

#include "agents/axi_transaction.hpp"
#include "agents/detail/handshake.hpp"
#include "agents/memory_mapped.hpp"

namespace playtest::detail {

inline constexpr const char* axi_handshake_rule = "IHI 0022E, A3.2.1";
inline constexpr const char* axi_dependency_rule = "IHI 0022E, A3.3.1";

/// The AW or the AR channel.
struct AxiAddressChannel {
  AxiAddressChannel(const Component& owner, const BusPins& pins, const std::string& prefix);

  Pin address, length, size, burst, id, lock, cache, protection, qos, region, user;
  HandshakeChecker handshake;
};

/// The W, the B or the R channel. A signal that the channel does not have is absent.
struct AxiDataChannel {
  AxiDataChannel(const Component& owner, const BusPins& pins, const std::string& prefix);

  Pin data, strobes, last, id, response, user;
  HandshakeChecker handshake;
};

/// The byte lanes of one beat. The beat's bytes in `AxiTransaction::data` start at `first_lane`, and the
/// first `skipped_count` of them are below its address.
struct AxiBeatLanes {
  std::size_t first_lane;
  std::size_t skipped_count;
};

class AxiChecker : public ProtocolMonitor {
 public:
  [[nodiscard]] std::size_t count_incomplete() const override {
    return writes_.size() + reads_.size() + early_beats_.size();
  }

  [[nodiscard]] AxiBeatLanes get_beat_lanes(const AxiTransaction& transaction, std::uint32_t index) const {
    if (is_lite) return {0, 0};
    const std::size_t lane = transaction.get_beat_address(index) & (lane_count - 1);
    return {lane & ~(transaction.beat_size - 1ULL), lane & (transaction.beat_size - 1)};
  }
  /// Returns the rule that the address and control fields of `request` violate, or null.
  [[nodiscard]] const char* find_request_violation(const AxiTransaction& request) const;
  /// Returns whether each accepted write address has all its data, and no data lacks an address.
  [[nodiscard]] bool are_write_channels_matched() const {
    return early_beats_.empty() && requested_write_count_ == writes_.size();
  }
  [[nodiscard]] int get_address_width() const { return std::max(aw.address.width(), ar.address.width()); }

  const bool is_lite;
  AxiAddressChannel aw, ar;
  AxiDataChannel w, b, r;
  const std::size_t lane_count;
  /// The driver's hooks, which run before the transaction is published.
  std::function<void(const AxiTransaction&)> on_request, on_completion;
  std::function<void()> on_reset;

 protected:
  AxiChecker(Component& parent, std::string name, Clock& clock, const BusPins& pins,
             const AgentConfig& config, bool is_axi_lite, SourceLocation location);

  virtual void publish_request(const AxiTransaction& request) = 0;
  /// Called in the first cycle of each response beat.
  virtual void publish_response_start(const AxiTransaction& /*request*/) {}
  virtual void publish_completion(const AxiTransaction& transaction) = 0;

 private:
  struct OpenTransaction {
    AxiTransaction transaction;
    std::uint32_t beat_index = 0;
    bool has_early_data = false;
  };
  /// A W beat that precedes its address.
  struct EarlyBeat {
    std::array<std::uint8_t, 128> data;
    std::array<std::uint64_t, 2> strobes;
    bool is_last;
  };
  using OpenTransactions = std::deque<OpenTransaction>;

  void discard_transactions() override;
  void declare_coverage();
  void sample_cycle();
  void sample_address(const AxiAddressChannel& channel, OpenTransactions& queue);
  void sample_write_beat();
  void append_write_beat(const EarlyBeat& beat);
  bool sample_write_response();
  bool sample_read_beat();
  OpenTransactions::iterator find_request(const AxiDataChannel& channel, OpenTransactions& queue,
                                          std::size_t count);
  void complete_transaction(OpenTransactions& queue, const OpenTransactions::iterator& entry,
                            const AxiDataChannel& channel);
  [[noreturn]] void report_timeout(bool is_write) const;

  // In the order of their addresses. The first requested_write_count_ writes have all their data.
  OpenTransactions writes_, reads_;
  std::size_t requested_write_count_ = 0;
  std::deque<EarlyBeat> early_beats_;
  AxiBeatLanes stalled_read_lanes_{};
  std::size_t stalled_read_size_ = 0;
  std::uint64_t write_wait_cycles_ = 0;
  std::uint64_t read_wait_cycles_ = 0;
};

}  // namespace playtest::detail
