// The virtual platform: a host, a memory and a bus in SystemC, with a socket for the transform unit.
#pragma once

#include <playtest/tlm.hpp>

#include "models/transform/driver.hpp"
#include "models/transform/mesh.hpp"

namespace transform {

// The platform's address map. The unit's streams lie beyond its host port: each is written and read at one
// address.
inline constexpr std::uint64_t unit_base = 0x4000'0000;
inline constexpr std::uint64_t memory_bytes = 0x1000'0000;
constexpr Word get_stream_address(int cluster) { return address_space + (4 * cluster); }

struct TlmMemory : sc_core::sc_module {
  explicit TlmMemory(const sc_core::sc_module_name& name) : sc_module{name} {
    socket.register_b_transport(this, &TlmMemory::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    playtest::serve_words(payload, [&](std::uint64_t address, Word& word) {
      if (address >= memory_bytes) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
      words.resize(std::max(words.size(), (address / 4) + 1));
      payload.is_write() ? words[address / 4] = word : word = words[address / 4];
      delay += sc_core::sc_time{2, sc_core::SC_NS};
      return tlm::TLM_OK_RESPONSE;
    });
  }

  tlm_utils::simple_target_socket<TlmMemory> socket{"socket"};
  std::vector<Word> words;
};

struct TlmBus : sc_core::sc_module {
  explicit TlmBus(const sc_core::sc_module_name& name) : sc_module{name} {
    host.register_b_transport(this, &TlmBus::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const bool to_unit = payload.get_address() >= unit_base;
    if (to_unit) payload.set_address(payload.get_address() - unit_base);
    (to_unit ? unit : memory)->b_transport(payload, delay);
  }

  tlm_utils::simple_target_socket<TlmBus> host{"host"};
  tlm_utils::simple_initiator_socket<TlmBus> memory{"memory"};
  tlm_utils::simple_initiator_socket<TlmBus> unit{"unit"};
};

struct TlmHost : sc_core::sc_module {
  explicit TlmHost(const sc_core::sc_module_name& name) : sc_module{name} {}

  /// Writes the vertices to memory, transforms them with the unit, and reads them back. Call it from a
  /// SystemC thread.
  Mesh transform_mesh(Mesh mesh, const TransformParameters& parameters) {
    constexpr auto write = tlm::TLM_WRITE_COMMAND;
    constexpr auto read = tlm::TLM_READ_COMMAND;
    constexpr std::size_t batch_words = 3 * std::size_t{256};
    std::vector<Word> words;
    for (const Vertex& vertex : mesh.vertices) words.insert(words.end(), vertex.begin(), vertex.end());
    playtest::transport(socket, write, 0, words);

    for (auto [address, data] : driver.start_composite(parameters)) {
      playtest::transport(socket, write, unit_base + address, {&data, 1});
    }
    for (std::size_t first = 0; first < words.size(); first += batch_words) {
      std::vector<Word> batch(std::min(batch_words, words.size() - first));
      playtest::transport(socket, read, 4 * first, batch);
      playtest::transport(socket, write, unit_base + get_stream_address(0), batch, playtest::TlmBurst::fixed);
      playtest::transport(socket, read, unit_base + get_stream_address(1), batch, playtest::TlmBurst::fixed);
      playtest::transport(socket, write, 4 * first, batch);
    }

    playtest::transport(socket, read, 0, words);
    for (std::size_t i = 0; i < words.size(); ++i) mesh.vertices[i / 3][i % 3] = static_cast<Fixed>(words[i]);
    return mesh;
  }

  tlm_utils::simple_initiator_socket<TlmHost> socket{"socket"};
  UnitDriver driver{playtest::design_file};
};

/// The loosely timed unit: the instruction-set simulator, which runs on demand.
struct TlmUnit : sc_core::sc_module {
  explicit TlmUnit(const sc_core::sc_module_name& name) : sc_module{name} {
    socket.register_b_transport(this, &TlmUnit::b_transport);
  }

  void b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    playtest::serve_words(payload, [&](std::uint64_t address, Word& word) {
      if (address > get_stream_address(cluster_count - 1)) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
      const bool is_stream = address >= address_space;
      delay += sc_core::sc_time{is_stream ? 24.0 : 80.0, sc_core::SC_NS};
      const auto serve = is_stream ? &TlmUnit::serve_stream : &TlmUnit::serve_host_port;
      const bool served = (this->*serve)(payload.is_write(), static_cast<Word>(address), word);
      return served ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
    });
  }

  bool serve_host_port(bool is_write, Word address, Word& word) {
    if (!unit.is_access_allowed(is_write, address)) return false;
    unit.run_until_idle();
    is_write ? unit.write_word(address, word) : void(word = unit.read_word(address));
    return true;
  }

  bool serve_stream(bool is_write, Word address, Word& word) {
    const int cluster = address == get_stream_address(0) ? 0 : 1;
    if (is_write) {
      unit.inputs[cluster].push_back(word);
      return true;
    }
    std::deque<Word>& results = unit.outputs[cluster];
    if (results.empty()) unit.run_until_idle();
    if (results.empty()) return false;
    word = results.front();
    results.pop_front();
    return true;
  }

  tlm_utils::simple_target_socket<TlmUnit> socket{"socket"};
  UnitModel unit;
};

struct VirtualPlatform : sc_core::sc_module {
  VirtualPlatform(const sc_core::sc_module_name& name, tlm::tlm_target_socket<>& unit) : sc_module{name} {
    host.socket.bind(bus.host);
    bus.memory.bind(memory.socket);
    bus.unit.bind(unit);
  }

  TlmHost host{"host"};
  TlmBus bus{"bus"};
  TlmMemory memory{"memory"};
};

}  // namespace transform
