// Each thread's most recent prepared calls, so that a repeated call skips planning with no lock.
#pragma once

#include <memory>

#include "call/slot.hpp"

namespace tblob::core {

class CallCache {
 public:
  /// Made on first use, and freed when the thread ends.
  static CallCache& of_this_thread();

  CallCache(const CallCache&) = delete;
  CallCache& operator=(const CallCache&) = delete;
  ~CallCache() { clear(); }

  /// Null if no slot serves the call.
  CallSlot* find(const CallKey& key, const Call& call) {
    const std::size_t first = first_way(key);
    for (std::size_t i = first; i < first + kWays; ++i) {
      if (hashes_[i] == key.hash() && slot(i).serves(key, call)) return &slot(i);
    }
    return nullptr;
  }

  /// A slot in which to prepare the call. Any other slot may be emptied.
  CallSlot& make_room(const CallKey& key);

  void clear();

  /// For a caller's kernel, which may call the library and so empty any other slot. Such a call
  /// takes this one out while it runs.
  std::unique_ptr<CallSlot> spare;

 private:
  /// One step of a solver may have a hundred different statements.
  static constexpr int kSetBits = 5;
  static constexpr std::size_t kWays = 8;
  static constexpr std::size_t kSlots = kWays << kSetBits;

  CallCache() {}  // NOLINT(modernize-use-equals-default): would zero the slots

  static std::size_t first_way(const CallKey& key) {
    return (key.hash() >> (64 - kSetBits)) * kWays;
  }
  CallSlot& slot(std::size_t i) {
    return *std::launder(reinterpret_cast<CallSlot*>(slots_[i].data()));
  }
  void count_heap(std::size_t i, std::int64_t bytes);
  void empty(std::size_t i);

  std::array<std::uint64_t, kSlots> hashes_{};  ///< 0 where no slot has been constructed.
  std::array<std::uint8_t, kSlots / kWays> turns_{};
  std::array<std::int64_t, kSlots> heap_bytes_{};  ///< As last counted.
  std::int64_t all_heap_bytes_ = 0;
  std::size_t newest_ = 0;
  /// Their pages cost nothing until they are used.
  alignas(CallSlot) std::array<std::array<std::byte, sizeof(CallSlot)>, kSlots> slots_;
};

}  // namespace tblob::core
