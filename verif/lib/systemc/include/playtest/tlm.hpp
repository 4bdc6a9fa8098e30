// Bridges between TLM-2.0 sockets and agents, for blocking transport of aligned 32-bit words.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <deque>
#include <span>

#include "playtest/analysis.hpp"
#include "playtest/sequence.hpp"
#include "playtest/systemc.hpp"

namespace playtest {

/// The addressing of a multi-word transaction: consecutive addresses, or one address for all words.
enum class TlmBurst : std::uint8_t { incrementing, fixed };

/// Performs one blocking transaction on `words`, then waits for the delay that the target annotates. Call it
/// from a SystemC thread. An error response fails the test.
void transport(tlm::tlm_initiator_socket<>& socket, tlm::tlm_command command, std::uint64_t address,
               std::span<std::uint32_t> words, TlmBurst burst = TlmBurst::incrementing);

/// Implements a target: calls `serve(address, word)` for each word of `payload` until one is not OK, and sets
/// the response status. Byte enables, unaligned addresses and partial words get an error response.
void serve_words(tlm::tlm_generic_payload& payload,
                 const std::function<tlm::tlm_response_status(std::uint64_t, std::uint32_t&)>& serve);

/// A TLM target that forwards each word to an agent, and blocks until the agent completes. An unmapped
/// address gets `TLM_ADDRESS_ERROR_RESPONSE`.
class TlmToAgents : public sc_core::sc_module {
 public:
  /// Reads or writes `word` at the byte `offset` from the base of its address range.
  using Handler = std::function<Task(std::uint32_t offset, std::uint32_t& word)>;

  /// Creates a target with no mapped addresses, whose handlers run as tasks through `systemc`.
  TlmToAgents(const sc_core::sc_module_name& name, SystemC& systemc);

  /// Maps `command` accesses to the `byte_count` bytes from `base` to `handler`. Overlapping ranges for one
  /// command are a configuration error.
  void map(tlm::tlm_command command, std::uint64_t base, std::uint64_t byte_count, Handler handler);

  /// Maps the `byte_count` bytes from `base` to any agent that has `write(address, data)` and
  /// `read(address)`. The agent receives offsets from `base`.
  template <class Bus>
  void map_bus(std::uint64_t base, std::uint64_t byte_count, Bus& bus) {
    map(tlm::TLM_WRITE_COMMAND, base, byte_count,
        [&bus](auto offset, auto& word) { return bus.write(offset, word); });
    map(tlm::TLM_READ_COMMAND, base, byte_count,
        [&bus](auto offset, auto& word) { return store_read_data(bus.read(offset), word); });
  }
  /// Maps writes to `address` to `source`, which sends each word as an item.
  void map_source(std::uint64_t address, Sequencer<std::uint32_t>& source);
  /// Maps reads from `address` to a FIFO that `items` fills. A read blocks while the FIFO is empty.
  void map_sink(std::uint64_t address, AnalysisPort<std::uint32_t>& items);

  /// The target socket, to which an initiator binds.
  tlm_utils::simple_target_socket<TlmToAgents> socket{"socket"};

 private:
  struct AddressMapping {
    tlm::tlm_command command;
    std::uint64_t base;
    std::uint64_t byte_count;
    Handler handler;
  };
  struct ReadFifo {
    std::deque<std::uint32_t> items;
    Event item_added{"an item for a TLM read"};
  };

  static Task store_read_data(TaskOf<std::uint32_t> read, std::uint32_t& word);
  static Task pop_word(ReadFifo& fifo, std::uint32_t& word);
  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  SystemC& systemc_;
  std::vector<AddressMapping> mappings_;
  std::deque<ReadFifo> read_fifos_;
};

/// A bus agent on a TLM socket, so that a test or a `RegisterModel` can drive a TLM model. An error response
/// fails the test.
class TlmInitiator : public sc_core::sc_module {
 public:
  /// Creates an initiator whose transactions run as SystemC threads through `systemc`.
  TlmInitiator(const sc_core::sc_module_name& name, SystemC& systemc) : sc_module{name}, systemc_{systemc} {}

  /// Writes the word `data` to `address`.
  Task write(std::uint32_t address, std::uint32_t data);
  /// Returns the word read from `address`.
  TaskOf<std::uint32_t> read(std::uint32_t address);

  /// The initiator socket, to be bound to a target.
  tlm_utils::simple_initiator_socket<TlmInitiator> socket{"socket"};

 private:
  TaskOf<std::uint32_t> execute_transaction(tlm::tlm_command command, std::uint32_t address,
                                            std::uint32_t word);

  SystemC& systemc_;
};

}  // namespace playtest
