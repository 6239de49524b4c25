// What tells calls apart in the cache.
#pragma once

#include <bit>

#include "call/formula.hpp"
#include "platform/platform.hpp"

namespace tblob::core {

/// A call as its caller made it. Named axes are in one order already, unless its formula is shaped.
struct Call {
  const Formula& formula;
  Tensors outputs;  ///< None if the results are to be new tensors.
  Tensors inputs;
  Options options;
  /// For a shaped formula: inputs share memory with outputs, which must then be written last.
  bool overlaps = false;
};

/// The formula, and each tensor's dtype, flags, shape and strides. No address and no scalar's value
/// is part of it.
class CallKey {
 public:
  CallKey() = default;
  [[gnu::always_inline]] explicit CallKey(const Call& call) {
    add(call.formula.id() << 17 | (call.options.keep_order ? 1 << 16 : 0) |
        std::ssize(call.inputs) << 9 | std::ssize(call.outputs) << 2 |
        (call.overlaps ? 1 << 8 : 0) | (call.options.same_kind ? 2 : 0) |
        (call.options.saturate ? 1 : 0));
    bool is_complete = call.formula.kernel() == nullptr && !call.formula.is_shaped();
    const auto add_summaries = [&](Tensors tensors) __attribute__((always_inline)) {
      for (const Tensor* tensor : tensors) {
        add(tensor->summary());
        is_complete &= tensor->is_summary_complete();
      }
    };
    add_summaries(call.outputs);
    add_summaries(call.inputs);
    if (!is_complete) add_details(call);
  }

  /// Never 0.
  std::uint64_t hash() const { return sum_ * kGoldenRatio | 1; }
  bool operator==(const CallKey& other) const { return words_ == other.words_; }

 private:
  void add(std::uint64_t word) {
    words_.push_back(word);
    sum_ = std::rotl(sum_, 7) + word;
  }
  void add_details(const Call& call);
  void add_names(const Names& names);

  SmallVector<std::uint64_t, 40> words_;
  std::uint64_t sum_ = 0;
};

}  // namespace tblob::core
