// The valid/ready handshake, from which the stream and AXI agents build their channels.
#pragma once

#include <functional>
#include <playtest/component.hpp>
#include <playtest/pins.hpp>

namespace playtest::detail {

/// Returns `probability`. Reports a configuration error if it is 1 or more, at which `source` would never
/// send.
inline Probability validate_idle_probability(const Component& source, Probability probability) {
  if (probability.value >= 1)
    refuse("{}: idle probability must be less than 1.0, got {}", source.path(), probability.value);
  return probability;
}

/// Checks that VALID and the payload of one channel are stable until READY.
class HandshakeChecker {
 public:
  /// `rule` is the citation. `data` is the part of the payload that has byte lanes, and may be absent. An
  /// absent `ready` is always high.
  HandshakeChecker(const Component& owner, const char* rule, Pin valid, const Pin& ready,
                   std::vector<Pin> control, Pin data = {});

  /// Samples one cycle, and returns whether it has a handshake.
  bool sample_handshake() {
    if (stall_count_ != 0) check_stability();
    if (!valid.is_high()) return false;
    if (ready.is_high()) {
      last_stall_count = std::exchange(stall_count_, 0);
      return true;
    }
    if (stall_count_++ == 0) save_payload();
    return false;
  }
  /// Returns the number of sampled cycles for which the current payload has waited for READY.
  [[nodiscard]] std::uint64_t get_stall_count() const { return stall_count_; }
  void reset() { stall_count_ = 0; }

  const Pin valid;
  const Pin ready;
  /// The control signals, followed by the data. Absent pins are omitted.
  std::vector<Pin> payload;
  /// Returns whether a byte lane of the data is significant. If it is empty, all are.
  std::function<bool(std::size_t)> is_lane_active;
  /// The stall count of the last handshake.
  std::uint64_t last_stall_count = 0;

 private:
  void save_payload();
  void check_stability() const;

  const Component& owner_;
  const char* rule_;
  bool has_data_;
  std::vector<std::uint64_t> saved_words_;
  std::uint64_t stall_count_ = 0;
};

/// Drives the VALID of one channel. The payload is random while VALID is low.
class ValidDriver {
 public:
  ValidDriver(const Component& owner, Pin valid, const Pin& ready, std::vector<Pin> payload = {})
      : owner_{owner}, valid_{std::move(valid)}, ready_{ready.or_constant(1)}, payload_{std::move(payload)} {}
  ValidDriver(const Component& owner, const HandshakeChecker& channel)
      : ValidDriver{owner, channel.valid, channel.ready, channel.payload} {}

  void set_idle_probability(Probability probability) {
    idle_probability_ = validate_idle_probability(owner_, probability);
  }
  [[nodiscard]] bool has_idle_cycles() const { return idle_probability_.value > 0; }
  /// Returns whether VALID is high. Unless `is_stalled`, this edge is then a handshake.
  [[nodiscard]] bool is_asserted() const { return is_asserted_; }
  [[nodiscard]] bool is_stalled() const { return is_asserted_ && !ready_.is_high(); }

  /// Drives VALID for the next cycle, and returns whether the caller must drive a new payload. Do not call it
  /// while `is_stalled`.
  bool offer_item(bool has_item, Random& random) {
    const bool asserts_valid = has_item && !(has_idle_cycles() && random.chance(idle_probability_));
    if (asserts_valid != is_asserted_) {
      is_asserted_ = asserts_valid;
      valid_.set(asserts_valid ? 1 : 0);
      if (!asserts_valid) {
        for (const Pin& pin : payload_) pin.randomize(random);
      }
    }
    return asserts_valid;
  }
  void reset() {
    is_asserted_ = false;
    valid_.set(0);
  }

 private:
  const Component& owner_;
  Pin valid_;
  Pin ready_;
  std::vector<Pin> payload_;
  Probability idle_probability_;
  bool is_asserted_ = false;
};

/// Detects a VALID that waits for a READY, without the deadlock of waiting for it forever. It holds READY low
/// until VALID rises, or for a random time, and fails if VALID repeatedly rises just after that time.
class DependencyProbe {
 public:
  DependencyProbe(const Component& owner, const char* rule, Pin valid, std::string ready_name);

  /// Decides whether to wait for VALID before the next handshake.
  void rearm() { is_armed_ = evidence_ > 1 || random_.bits(2) == 0; }
  /// Samples one cycle, and returns the level that READY must have in the next, or nothing for any level. A
  /// wait starts only if `can_start` is set.
  std::optional<bool> update(bool can_start);
  void reset() { state_ = State::inactive; }

 private:
  enum class State : std::uint8_t { inactive, holding, released };

  const Component& owner_;
  const char* rule_;
  Pin valid_;
  std::string ready_name_;
  Random random_;
  State state_ = State::inactive;
  bool is_armed_ = true;
  std::uint32_t elapsed_cycles_ = 0;
  std::uint32_t hold_cycles_ = 0;
  // The reciprocal of the probability that an independent VALID shows the observed coincidences.
  double evidence_ = 1;
};

/// Drives the READY of one channel.
class ReadyDriver {
 public:
  /// Draws stalls from the random stream of `owner`. An absent `ready` never stalls.
  ReadyDriver(Component& owner, Pin valid, Pin ready)
      : owner_{owner}, valid_{std::move(valid)}, ready_{std::move(ready)} {}

  /// Makes READY sometimes wait for VALID while the stall probability is positive. `rule` is the citation.
  void wait_for_valid(const char* rule) { probe_.emplace(owner_, rule, valid_, ready_.get_name()); }
  /// Drives READY for the next cycle. `forced_level` overrides the random choice.
  void drive_cycle(std::optional<bool> forced_level = {}) {
    bool is_ready = !owner_.random.chance(stall_probability);
    if (probe_ && stall_probability.value > 0) {
      if (valid_.is_high() && ready_.is_high()) probe_->rearm();
      const std::optional<bool> level = probe_->update(true);
      if (stall_probability.value < 1) is_ready = level.value_or(is_ready);
    } else {
      reset();
    }
    ready_.set(forced_level.value_or(is_ready) ? 1 : 0);
  }
  void reset() {
    if (probe_) probe_->reset();
  }

  Probability stall_probability;

 private:
  Component& owner_;
  Pin valid_;
  Pin ready_;
  std::optional<DependencyProbe> probe_;
};

/// Returns a random probability of an idle or stalled cycle if `has_delays` is set, and otherwise 0.
inline Probability draw_delay_probability(Random& random, bool has_delays) {
  return percent(has_delays ? random.pick({10, 40, 75}) : 0);
}

/// Reports a configuration error unless each of `pins` that exists is an input of the DUT.
void require_inputs(const Component& agent, const std::vector<Pin>& pins);

}  // namespace playtest::detail
