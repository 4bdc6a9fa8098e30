// The manager and subordinate drivers that AXI4 and AXI4-Lite share.
#pragma once

#include "agents/detail/axi_checker.hpp"

namespace playtest::detail {

class AxiManagerDriver {
 public:
  /// Returns the next write or read request, or null, and sets the random stream for its timing. The request
  /// must stay valid until the next call for the same direction.
  using RequestSource = std::function<const AxiTransaction*(bool is_write, Random& timing)>;

  AxiManagerDriver(Component& owner, AxiChecker& bus, RequestSource fetch_request);

  void set_idle_probability(Probability probability);
  void set_stall_probability(Probability probability);

 private:
  struct AddressDriver {
    ValidDriver valid;
    const AxiTransaction* request = nullptr;
    Random timing = Random::from_key(0);
  };
  struct WriteData {
    AxiTransaction write;
    Random timing;
    std::uint32_t beat_index = 0;
  };

  void drive_cycle();
  void drive_address(AddressDriver& driver, const AxiAddressChannel& channel, bool can_start);
  void drive_write_beat(WriteData& burst);
  void validate_request(const AxiTransaction& request, const AxiAddressChannel& channel) const;

  Component& owner_;
  AxiChecker& bus_;
  RequestSource fetch_request_;
  AddressDriver aw_, ar_;
  ValidDriver w_;
  ReadyDriver b_, r_;
  std::deque<WriteData> write_data_;
  Random idle_data_random_;
};

/// The part of an AXI4 or AXI4-Lite subordinate that drives the pins.
class AxiSubordinateDriver : public MemoryMappedSubordinate {
 public:
  /// Sets the probability, for each cycle, that AWREADY, WREADY or ARREADY is low. While it is positive, each
  /// also sometimes waits for its VALID, and AWREADY and WREADY for the other channel's VALID.
  void stall(Probability probability) override;
  /// Sets the probability, for each cycle, that BVALID or RVALID stays low although a response is pending.
  void idle(Probability probability);
  void randomize_timing(bool has_delays) override;

 protected:
  /// Sets the response and, for a read, the data.
  using Responder = std::function<void(AxiTransaction&)>;

  AxiSubordinateDriver(AxiChecker& bus, Responder responder);
  ~AxiSubordinateDriver() = default;

  void access_memory(Memory& memory, AxiTransaction& transaction);

  bool reorders_responses_ = false;

 private:
  struct PendingResponse {
    AxiTransaction transaction;
    std::uint32_t beat_index = 0;
  };
  struct Reservation {
    std::uint64_t id;
    AddressRange range;
  };

  void queue_response(const AxiTransaction& request);
  void drive_cycle();
  void drive_response(ValidDriver& valid, std::deque<PendingResponse>& queue, const AxiDataChannel& channel);

  AxiChecker& bus_;
  Responder responder_;
  ReadyDriver aw_, w_, ar_;
  DependencyProbe data_probe_, address_probe_;
  ValidDriver b_, r_;
  std::deque<PendingResponse> write_responses_, read_responses_;
  std::vector<Reservation> reservations_;
};

}  // namespace playtest::detail
