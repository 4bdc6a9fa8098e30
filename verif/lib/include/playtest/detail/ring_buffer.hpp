// A ring buffer that allocates only when its capacity is exceeded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace playtest::detail {

/// Each item keeps a stable index, which counts from 0 in push order.
template <class T>
class RingBuffer {
 public:
  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] std::size_t size() const { return end_ - first_; }
  [[nodiscard]] std::uint64_t get_front_index() const { return first_; }
  [[nodiscard]] std::uint64_t get_end_index() const { return end_; }
  const T& operator[](std::uint64_t index) const { return slots_[index & mask_].item; }
  [[nodiscard]] const T& front() const { return (*this)[first_]; }

  /// Appends a slot, and returns it for assignment. It may hold a stale item, whose allocation is then
  /// reused.
  T& push() {
    if (size() > mask_) [[unlikely]] {
      double_capacity();
    }
    return slots_[end_++ & mask_].item;
  }
  void pop() { ++first_; }
  void discard_before(std::uint64_t index) { first_ = index; }
  void clear() { first_ = end_; }

 private:
  // Avoids the std::vector<bool> specialization.
  struct StorageSlot {
    T item;
  };

  [[gnu::cold]] void double_capacity() {
    std::vector<StorageSlot> larger(slots_.size() * 2);
    for (std::uint64_t n = first_; n != end_; ++n)
      larger[n & (larger.size() - 1)] = std::move(slots_[n & mask_]);
    slots_ = std::move(larger);
    mask_ = slots_.size() - 1;
  }

  std::vector<StorageSlot> slots_{1};
  std::uint64_t mask_ = 0;
  std::uint64_t first_ = 0;
  std::uint64_t end_ = 0;
};

}  // namespace playtest::detail
