// AXI4-Stream (ARM IHI 0051A) of any width: a source, a sink and a monitor, whose items are frames of bytes.
#pragma once

#include <playtest/sequence.hpp>

#include "agents/agent.hpp"
#include "agents/stream.hpp"

namespace playtest {

/// The type of a byte, which TKEEP and TSTRB encode.
enum class AxiStreamByte : std::uint8_t {
  /// TKEEP and TSTRB are high.
  data,
  /// TKEEP is high and TSTRB is low. A monitor reports its value as 0.
  position,
  /// TKEEP is low. A monitor omits it.
  null,
};

/// One AXI4-Stream frame (packet): all beats up to and including the one with TLAST.
struct AxiStreamFrame {
  /// The payload.
  std::vector<std::uint8_t> data;
  /// The value of TID.
  std::uint64_t id = 0;
  /// The value of TDEST.
  std::uint64_t dest = 0;
  /// The value of TUSER on every beat, unless `beat_users` is given. A monitor reports the OR of all beats.
  std::uint64_t user = 0;
  /// The value of TUSER for each beat, or empty if every beat has `user`. A TUSER of more than 64 bits takes
  /// several elements for each beat, least significant first.
  std::vector<std::uint64_t> beat_users;
  /// The type of each byte of `data`, or empty if all are data bytes.
  std::vector<AxiStreamByte> byte_types;
  /// Makes a source omit TLAST, so that it can interleave frames that differ in TID or TDEST.
  bool is_fragment = false;

  /// The fields that messages print in hexadecimal.
  static constexpr auto hexadecimal_fields = "data user beat_users";
  /// The number of fields that a replay file must give.
  static constexpr std::size_t required_field_count = 4;
};

/// The payload pins of an AXI4-Stream interface, listed one by one. `PortType` is `InputPort` for a source,
/// and `const Port` otherwise.
template <class PortType>
struct AxiStreamPinsOf {
  /// TDATA.
  PortType& tdata;
  /// TLAST, or null.
  PortType* tlast = nullptr;
  /// TKEEP, or null.
  PortType* tkeep = nullptr;
  /// TID, or null.
  PortType* tid = nullptr;
  /// TDEST, or null.
  PortType* tdest = nullptr;
  /// TUSER, or null.
  PortType* tuser = nullptr;

  /// Returns these pins with TVALID and TREADY.
  [[nodiscard]] BusPins to_bus_pins(BitPortRef valid, BitPortRef ready) const {
    return BusPins::from_list({{"tvalid", valid.get_port()},
                               {"tready", ready.get_port()},
                               {"tdata", tdata},
                               {"tlast", tlast},
                               {"tkeep", tkeep},
                               {"tid", tid},
                               {"tdest", tdest},
                               {"tuser", tuser}});
  }
};
/// The payload pins of an `AxiStreamMonitor` or an `AxiStreamSink`, all read-only.
using AxiStreamPins = AxiStreamPinsOf<const Port>;

/// A passive AXI4-Stream monitor. Only TVALID is required; without TLAST, each beat is a frame. Frames that
/// differ in TID or TDEST may interleave. The default timeout for TREADY is 1,000,000 cycles.
class AxiStreamMonitor : public ProtocolMonitor {
 public:
  /// Samples `pins` at each rising edge of `clock`.
  AxiStreamMonitor(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                   const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Samples `valid` (TVALID), `ready` (TREADY) and `pins`.
  AxiStreamMonitor(Component& parent, std::string name, Clock& clock, BitPortRef valid, BitPortRef ready,
                   const AxiStreamPins& pins, SourceLocation location = SourceLocation::current())
      : AxiStreamMonitor{parent, std::move(name), clock, pins.to_bus_pins(valid, ready), {}, location} {}

  /// Returns the number of frames that lack their last beat.
  [[nodiscard]] std::size_t count_incomplete() const override { return open_frame_count_; }
  /// Fails if a frame is incomplete at the end of the test.
  void check_phase() override;

  /// Publishes each frame at the handshake of its last beat.
  AnalysisPort<AxiStreamFrame> seen{*this, "seen"};

 protected:
  void discard_transactions() override;

  Pin tdata_, tlast_, tkeep_, tstrb_, tid_, tdest_, tuser_;
  detail::HandshakeChecker channel_;
  bool has_timeout_ = true;

 private:
  friend class AxiStreamSource;

  struct OpenFrame {
    AxiStreamFrame frame;
    std::int64_t beat_count = 0;
    bool has_stall = false;
    bool has_null_byte = false;
  };

  void sample_beat();
  OpenFrame& find_open_frame();
  void append_qualified_bytes(OpenFrame& open);
  void publish_frame(OpenFrame& open);
  [[nodiscard]] bool is_lane_set(const Pin& qualifier, std::size_t lane) const;

  std::size_t lane_count_;
  // The elements after the first open_frame_count_ keep their capacity for later frames.
  std::vector<OpenFrame> open_frames_;
  std::size_t open_frame_count_ = 0;
};

/// Accepts frames from the DUT, with the checks of `AxiStreamMonitor`. TREADY is high unless `stall` is
/// called.
class AxiStreamSink : public AxiStreamMonitor, public TrafficAgent {
 public:
  /// Drives TREADY, and samples the other `pins`, at each rising edge of `clock`.
  AxiStreamSink(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Drives `ready` (TREADY), and samples `valid` (TVALID) and `pins`.
  AxiStreamSink(Component& parent, std::string name, Clock& clock, BitPortRef valid, Input<bool>& ready,
                const AxiStreamPins& pins, SourceLocation location = SourceLocation::current())
      : AxiStreamSink{parent, std::move(name), clock, pins.to_bus_pins(valid, ready), {}, location} {}

  /// Sets the probability, for each cycle, that TREADY is low. While it is positive, TREADY also sometimes
  /// waits for TVALID. A positive probability on a bus without TREADY is an `error`.
  void stall(Probability probability);
  void randomize_timing(bool has_delays) override;

 private:
  void discard_transactions() override;

  detail::ReadyDriver ready_;
  bool randomizes_ready_ = false;
};

/// Drives frames into the DUT, packed from byte lane 0. Unused lanes, and all payload pins between beats, are
/// random. A frame that needs a pin that the bus lacks is an `error`.
class AxiStreamSource : public Sequencer<AxiStreamFrame>, public TrafficAgent {
 public:
  /// The payload pins of a source, which are inputs of the DUT.
  using Pins = AxiStreamPinsOf<InputPort>;

  /// Samples TREADY, and drives the other `pins`, at each rising edge of `clock`.
  AxiStreamSource(Component& parent, std::string name, Clock& clock, const BusPins& pins,
                  const AgentConfig& config = {}, SourceLocation location = SourceLocation::current());
  /// Drives `valid` (TVALID) and `pins`, and samples `ready` (TREADY).
  AxiStreamSource(Component& parent, std::string name, Clock& clock, Input<bool>& valid, BitPortRef ready,
                  const Pins& pins, SourceLocation location = SourceLocation::current())
      : AxiStreamSource{parent, std::move(name), clock, pins.to_bus_pins(valid, ready), {}, location} {}

  /// Sets the probability, for each cycle, that TVALID stays low although a beat is pending. It must be less
  /// than 1.
  void idle(Probability probability) { valid_.set_idle_probability(probability); }
  /// Returns an endless sequence of random frames of 1 to 16 beats that fit the bus.
  Sequence<AxiStreamFrame> generate_random_frames();

  /// Discards the rest of the current frame, and deasserts TVALID.
  void reset_phase() override;
  void randomize_timing(bool has_delays) override;
  Task generate_traffic() override;

  /// The protocol checker on the same pins.
  AxiStreamMonitor monitor;
  /// Publishes each frame when the DUT has accepted its last beat.
  AnalysisPort<AxiStreamFrame>& seen = monitor.seen;

 private:
  void drive_cycle();
  void begin_frame();
  void drive_beat();
  void drive_qualifier(const Pin& qualifier, std::size_t byte_count, AxiStreamByte max_type) const;
  [[nodiscard]] std::size_t get_size_granularity() const;

  detail::ValidDriver valid_;
  const AxiStreamFrame* frame_ = nullptr;
  std::size_t beat_index_ = 0;
  std::size_t beat_count_ = 0;
  std::vector<std::uint8_t> partial_beat_;
  Random delay_random_ = item_random();
};

}  // namespace playtest
