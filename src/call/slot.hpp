// A prepared call, with what tells whether another call may use it.
#pragma once

#include <optional>

#include "call/formula.hpp"
#include "kernels/machine.hpp"
#include "pipeline/prepared_call.hpp"
#include "tensor/byte_range.hpp"

namespace tblob::core {

/// A call as its caller made it. Named axes are in one order already.
struct Call {
  const Formula& formula;
  Tensors outputs;  ///< None if the results are to be new tensors.
  Tensors inputs;
  Options options;
};

/// The formula, and each tensor's dtype, flags, shape and strides. No address and no scalar's value
/// is part of it.
struct CallKey {
  CallKey() = default;
  explicit CallKey(const Call& call);

  SmallVector<std::int64_t, 40> words;
  std::uint64_t hash = 0;  ///< Never 0 for a call.
};

class CallSlot {
 public:
  CallSlot() {}  // NOLINT(modernize-use-equals-default): would zero the arena

  bool serves(const CallKey& key, const Call& call) const;

  /// Forgets the call that it held. `outputs` are those of the call, or the new tensors for it.
  void prepare(const CallKey& key, const Call& call, Application& application, Tensors outputs);

  const PreparedCall& prepared() const { return *prepared_; }
  std::int64_t heap_bytes() const { return prepared_ ? prepared_->arena.heap_bytes() : 0; }
  /// For new results.
  const Layout& result_layout() const { return result_layout_; }
  std::span<const DType> result_dtypes() const { return result_dtypes_; }

  /// A bit for each input that must be copied before any output is written. Throws if two outputs
  /// may share memory.
  std::uint64_t find_overlap(const Call& call) const;
  /// Whether it would change nothing: there are no elements, or they are copied onto themselves.
  bool is_idle(const Call& call) const;

 private:
  CallKey key_;  ///< Empty unless preparing has succeeded.
  Machine machine_{};
  Assumptions assumptions_;
  /// The first output's place in a cache line, if the plan made use of that.
  std::optional<std::uintptr_t> line_offset_;
  /// Of each output and input, counted from its first element. An input that is not read has none.
  SmallVector<ByteRange, 8> ranges_;
  int copied_input_ = -1;  ///< If the program is a copy.
  DTypes result_dtypes_;
  Layout result_layout_;
  std::optional<PreparedCall> prepared_;
};

}  // namespace tblob::core
