// A prepared call, with what tells whether another call may use it.
#pragma once

#include <optional>

#include "call/checks.hpp"
#include "call/key.hpp"
#include "prepare/prepare.hpp"
#include "tensor/byte_range.hpp"

namespace tblob::core {

class CallSlot {
 public:
  CallSlot() {}  // NOLINT(modernize-use-equals-default): would zero the arena

  bool serves(const CallKey& key, const Call& call) const {
    return key == key_ && machine() == machine_ && (!has_conditions_ || meets_conditions(call));
  }

  /// Forgets the call that it held. `outputs` are those of the call, or the new tensors for it.
  void prepare(const CallKey& key, const Call& call, Application& application, Tensors outputs,
               const Overwriting& overwriting = {}, const Trace& trace = {});

  const PreparedCall& prepared() const { return *prepared_; }
  /// Null unless some indices must be checked.
  const Checks* checks() const { return checks_.get(); }
  bool checks_first() const { return checks_ && !prepared_->stops_at_bad_bins; }
  std::int64_t heap_bytes() const {
    return (prepared_ ? prepared_->arena.heap_bytes() : 0) + (checks_ ? checks_->heap_bytes() : 0);
  }
  /// For new results.
  const Layout& result_layout(std::size_t result) const {
    return result == 0 || later_layouts_.empty() ? result_layout_ : later_layouts_[result - 1];
  }
  std::span<const DType> result_dtypes() const { return result_dtypes_; }

  /// A quick test that passes in most calls. If it does, find_overlap() would find nothing and
  /// is_idle() is false, unless there are no elements.
  bool is_clearly_apart(const Call& call) const {
    bool apart = call.outputs.size() == 1;
    for (std::size_t i = 0; i < call.inputs.size(); ++i)
      apart &= !ranges_meet(ranges_[0], *call.outputs[0], ranges_[1 + i], *call.inputs[i]);
    return apart;
  }
  /// A bit for each input that must be copied before any output is written. Throws if two outputs
  /// may share memory.
  std::uint64_t find_overlap(const Call& call) const;
  /// Whether it would change nothing: there are no elements, or they are copied onto themselves.
  bool is_idle(const Call& call) const;

 private:
  static bool ranges_meet(ByteRange written, const Tensor& output, ByteRange read,
                          const Tensor& input) {
    const auto distance = static_cast<std::int64_t>(input.address() - output.address());
    return distance < written.end - read.first && distance > written.first - read.end &&
           read.end != 0;
  }
  void prepare_elementwise(const Call& call, Request& request, Tensors outputs);
  void prepare_shaped(const Call& call, Request& request, Application& application,
                      Tensors outputs);
  void find_ranges(const Program& program, const Call& call, Tensors outputs);
  /// Those on scalars' values, on the operands' addresses and on the threads.
  bool meets_conditions(const Call& call) const;

  CallKey key_;  ///< Empty unless preparing has succeeded.
  Machine machine_{};
  bool has_conditions_ = false;
  bool has_pool_ = false;  ///< See dividing_threads().
  Assumptions assumptions_;
  /// The first output's place in a cache line, if the plan made use of that.
  std::optional<std::uintptr_t> line_offset_;
  /// See Request::trailing. Only for a call that is too large for a core's own cache.
  std::optional<OperandSet> trailing_;
  /// Of each output and input, counted from its first element. An input that is not read has none.
  SmallVector<ByteRange, 8> ranges_;
  int copied_input_ = -1;  ///< If the program is a copy.
  DTypes result_dtypes_;
  Layout result_layout_;
  std::vector<Layout> later_layouts_;  ///< Where reductions may make them differ from the first.
  std::optional<PreparedCall> prepared_;
  std::unique_ptr<Checks> checks_;
};

}  // namespace tblob::core
