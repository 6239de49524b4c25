// Runs a routine over rows. Stages see only whole blocks: the ends of rows are handled here, once.
#include "kernels/simd/copy_bytes.hpp"
#include "kernels/simd/stages.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

/// A kernel gets this many vectors between two rounds of prefetches. With more, these come in
/// bursts that stall the core.
constexpr std::int64_t kVectorsPerCall = 16;

HWY_INLINE void run_scalar_stages(const Routine& routine, Rate rate, Frame& frame) {
  if (routine.at(rate).empty()) return;
  frame.live = 1;
  run_stages(routine.at(rate).data(), frame, 0);
}

/// `kInCache` leaves out prefetching and streaming, for the sake of small calls.
template <bool kInCache>
class Driver {
 public:
  HWY_INLINE Driver(const Routine& routine, Frame& frame, const Strip* operands,
                    std::int64_t columns)
      : routine_(routine),
        stages_(routine.at(Rate::kEachElement).data()),
        frame_(frame),
        operands_(operands),
        columns_(columns) {}

  HWY_INLINE void run_rows(const Chunk& chunk, PendingLines* pending) {
    pending_ = pending;
    ahead_ = chunk.ahead;
    first_column_ = chunk.first_column;
    const std::int64_t step = routine_.block * (routine_.is_one_kernel ? kVectorsPerCall : 1);
    if (!ahead_.done()) pace_ = ahead_.pace(chunk.rows * ceil_div(columns_, step));
    if (chunk.rows > 1 && has_only_whole_blocks()) {
      run_whole_rows(chunk.rows);
    } else {
      for (row_ = 0; row_ < chunk.rows; ++row_) {
        point_at_row();
        run_row();
      }
    }
    ahead_.finish();
  }

  HWY_INLINE void point_at_row() {
    for (std::size_t i = 0; i < routine_.ports.size(); ++i) frame_.ports[1 + i] = element(i, 0);
  }

  HWY_INLINE void run_row() {
    run_scalar_stages(routine_, Rate::kEachRow, frame_);
    const std::int64_t block = routine_.block;
    if (columns_ < block) return run_short_row();

    const std::int64_t head = streams() ? elements_before_line() : 0;
    if (head > 0) {
      for (std::int64_t at = 0; at < head; at += block) run_edge(at, std::min(at + block, head));
      point_at_row();
    }
    const std::int64_t end = head + ((columns_ - head) & -block);
    frame_.live = block;
    frame_.origin = first_column_;
    frame_.streams = streams();
    frame_.is_edge = false;
    run_many_blocks(head, end);
    if (end == columns_) return;
    if (!may_repeat_columns()) return run_edge(end, columns_);
    routine_.is_one_kernel ? run_kernel(columns_ - block, columns_)
                           : run_blocks(columns_ - block, columns_);
  }

 private:
  HWY_INLINE bool streams() const { return !kInCache && pending_ != nullptr; }
  HWY_INLINE bool prefetches() const { return !kInCache && !ahead_.done(); }

  HWY_INLINE std::byte* element(std::size_t operand, std::int64_t column) const {
    return operands_[operand].data + row_ * operands_[operand].pitch +
           column * routine_.ports[operand].itemsize;
  }
  HWY_INLINE std::byte* pad_of(std::size_t operand) const {
    return reinterpret_cast<std::byte*>(&frame_) + routine_.ports[operand].pad;
  }

  /// The whole row if no element of the output starts a cache line.
  HWY_INLINE std::int64_t elements_before_line() const {
    const auto bytes =
        static_cast<std::uint32_t>(-reinterpret_cast<std::uintptr_t>(frame_.ports[1]) % kCacheLine);
    const auto itemsize = static_cast<std::uint32_t>(routine_.ports[0].itemsize);
    if ((bytes & (itemsize - 1)) != 0) return columns_;
    return std::min<std::int64_t>(bytes >> std::countr_zero(itemsize), columns_);
  }

  /// Whether the last block of a row can simply overlap the one before, and write some columns
  /// twice.
  HWY_INLINE bool may_repeat_columns() const {
    if (streams() || routine_.stores_trees) return false;
    for (int output = 0; output < routine_.outputs; ++output) {
      for (std::size_t i = routine_.outputs; i < routine_.ports.size(); ++i) {
        if (operands_[i].data == operands_[output].data) return false;
      }
    }
    return true;
  }

  /// Whether no row has an edge, or anything else to do but its blocks.
  HWY_INLINE bool has_only_whole_blocks() const {
    const std::uintptr_t starts =
        reinterpret_cast<std::uintptr_t>(operands_[0].data) | operands_[0].pitch;
    return (columns_ & (routine_.block - 1)) == 0 && routine_.at(Rate::kEachRow).empty() &&
           (!streams() || starts % kCacheLine == 0);
  }

  /// A transposed tile's rows are only a block or two long, so the steps between them count.
  HWY_INLINE void run_whole_rows(std::int64_t rows) {
    const std::size_t ports = routine_.ports.size();
    point_at_row();
    frame_.live = routine_.block;
    frame_.origin = first_column_;
    frame_.streams = streams();
    frame_.is_edge = false;
    while (true) {
      run_many_blocks(0, columns_);
      if (--rows == 0) return;
      for (std::size_t i = 0; i < ports; ++i) frame_.ports[1 + i] += operands_[i].pitch;
    }
  }

  HWY_INLINE void run_many_blocks(std::int64_t at, std::int64_t end) {
    if (routine_.is_one_kernel) return run_kernel(at, end);
    if (!kInCache && routine_.is_shuffled_copy) {
      const Block block(*stages_, frame_, at);
      const ShuffledRun run{frame_.ports[stages_->a.port],
                            block.address(stages_[1].a),
                            first_column_ + at,
                            (end - at) / routine_.block,
                            frame_.streams,
                            pace_};
      Prefetcher ahead = ahead_;  // The driver's own stays in registers.
      at += stages_->shuffle->copy(*stages_->shuffle, run, ahead) * routine_.block;
      ahead_.catch_up(ahead);
    }
    run_blocks(at, end);
  }

  HWY_INLINE void run_blocks(std::int64_t at, std::int64_t end) {
    const std::int64_t block = routine_.block;
    if (!stages_->is_whole(kLoad) || stages_[1].function == nullptr) {
      for (; at < end; at += block) {
        if (prefetches()) ahead_.fetch(pace_);
        run_stages(stages_, frame_, at);
      }
      return;
    }
    // Most lists start with a load, which is quickest done here.
    const std::byte* from = frame_.ports[stages_->a.port] + at * stages_->a.step;
    for (; at < end; at += block, from += kRegisters * kVector) {
      if (prefetches()) ahead_.fetch(pace_);
      const Stage* const rest = load_and_run(from, stages_ + 1, frame_, at);
      if (HWY_UNLIKELY(rest != nullptr)) run_stages(rest, frame_, at);
    }
  }

  HWY_INLINE void run_kernel(std::int64_t at, std::int64_t end) {
    // A cast that widens is its own load.
    const Stage* const last = stages_ + (stages_->opcode == kLoad ? 2 : 1);
    const Stage& stage = last[-1];
    while (at < end) {
      std::int64_t count = end - at;
      if (prefetches()) {
        count = std::min(count, kVectorsPerCall * routine_.block);
        ahead_.fetch(pace_);
      }
      const Block block(stage, frame_, std::exchange(at, at + count));
      stage.kernel({block.address(last->a), block.address(stages_[0].a), block.input(stage.a),
                    block.input(stage.b), count * stage.itemsize, frame_.streams});
    }
  }

  /// Computes a whole block around these columns, and keeps only them.
  HWY_INLINE void run_edge(std::int64_t first, std::int64_t end) {
    const std::int64_t start = std::min(first, columns_ - routine_.block);
    for (std::size_t i = routine_.outputs; i < routine_.ports.size(); ++i) {
      if (routine_.ports[i].pad != 0) frame_.ports[1 + i] = element(i, start);
    }
    run_into_pads(start, first, end);
  }

  /// The inputs are copied to their pads and filled up with zeros.
  HWY_INLINE void run_short_row() {
    for (std::size_t i = routine_.outputs; i < routine_.ports.size(); ++i) {
      const Port port = routine_.ports[i];
      if (port.pad == 0) continue;
      std::byte* const pad = pad_of(i);
      const std::int64_t bytes = columns_ * port.itemsize;
      // A fixed count is quicker than a loop, and Port::pad has room for it.
      HWY_UNROLL(8)
      for (int k = 0; k < kRegisters; ++k)
        store(Zero(ScalableTag<std::uint8_t>()), pad + k * kVector);
      for (std::int64_t at = kRegisters * kVector; at < routine_.block * port.itemsize;
           at += kVector)
        store(Zero(ScalableTag<std::uint8_t>()), pad + at);
      copy_any(std::exchange(frame_.ports[1 + i], pad), pad, bytes);
    }
    run_into_pads(0, 0, columns_);
  }

  /// Runs the block at which the inputs' ports point, and copies the columns from `first` out.
  HWY_INLINE void run_into_pads(std::int64_t start, std::int64_t first, std::int64_t end) {
    const std::size_t outputs = routine_.outputs;
    for (std::size_t i = 0; i < outputs; ++i) frame_.ports[1 + i] = pad_of(i);
    frame_.live = end - start;
    frame_.origin = first_column_ + start;
    frame_.streams = false;
    frame_.is_edge = true;
    routine_.is_one_kernel ? run_kernel(0, routine_.block) : run_blocks(0, routine_.block);
    for (std::size_t i = 0; i < outputs; ++i) {
      const std::int64_t itemsize = routine_.ports[i].itemsize;
      std::byte* const from = pad_of(i) + (first - start) * itemsize;
      if (streams()) {
        write({element(i, first), 0}, {from, 0}, {1, (end - first) * itemsize}, pending_);
      } else {
        copy_any(from, element(i, first), (end - first) * itemsize);
      }
    }
  }

  const Routine& routine_;
  const Stage* stages_;
  Frame& frame_;
  const Strip* operands_;
  std::int64_t columns_;
  std::int64_t row_ = 0;
  std::int64_t first_column_ = 0;
  PendingLines* pending_ = nullptr;
  Prefetcher ahead_;
  Prefetcher::Pace pace_;
};

HWY_INLINE void start(const Routine& routine, Frame& frame, const Strip* operands) {
  frame.ports[0] = reinterpret_cast<std::byte*>(&frame);
  std::byte* scalar = frame.ports[0] + sizeof(Frame);
  for (const std::uint64_t constant : routine.constants)
    store(Set(ScalableTag<std::uint64_t>(), constant), std::exchange(scalar, scalar + kVector));
  for (std::size_t i = 0; i < routine.ports.size(); ++i) frame.ports[1 + i] = operands[i].data;
  run_scalar_stages(routine, Rate::kOnce, frame);
}

void run_rows(const Routine& routine, Frame& frame, const Strip* operands, const Chunk& chunk,
              PendingLines* pending) {
  Driver<false>(routine, frame, operands, chunk.columns).run_rows(chunk, pending);
}

void run_row(const Routine& routine, Frame& frame, const Strip* operands, std::int64_t columns) {
  start(routine, frame, operands);
  Driver<true>(routine, frame, operands, columns).run_row();
}

}  // namespace

void add_driver(Kernels& kernels) {
  kernels.start = start;
  kernels.run_rows = run_rows;
  kernels.run_row = run_row;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
