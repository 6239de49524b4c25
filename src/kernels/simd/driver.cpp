// Runs a routine over rows. Stages see only whole blocks: the ends of rows are handled here, once.
#include "kernels/simd/copy_bytes.hpp"
#include "kernels/simd/stages.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

HWY_INLINE std::byte* pad_of(Frame& frame, const Port& port) {
  return reinterpret_cast<std::byte*>(&frame) + port.pad;
}

HWY_INLINE void run_scalar_stages(const Routine& routine, Rate rate, Frame& frame) {
  if (routine.at(rate).empty()) return;
  frame.live = 1;
  run_stages(routine.at(rate).data(), frame, 0);
}

class Driver {
 public:
  HWY_INLINE Driver(const Routine& routine, Frame& frame, const Strip* operands, const Chunk& chunk,
                    PendingLines* pending)
      : routine_(routine),
        frame_(frame),
        operands_(operands),
        pending_(pending),
        columns_(chunk.columns),
        ahead_(chunk.ahead) {
    if (!ahead_.done())
      lines_per_block_ = ahead_.lines() * routine.block / (chunk.rows * columns_) + 1;
  }

  HWY_INLINE void run_row(std::int64_t row) {
    row_ = row;
    point_at_row();
    run_scalar_stages(routine_, Rate::kEachRow, frame_);
    const std::int64_t block = routine_.block;
    if (columns_ < block) return run_edge(0, columns_);

    const std::int64_t head = pending_ != nullptr ? elements_before_line() : 0;
    for (std::int64_t at = 0; at < head; at += block) run_edge(at, std::min(at + block, head));
    if (head > 0) point_at_row();
    frame_.live = block;
    frame_.streams = pending_ != nullptr;
    const Stage* const stages = routine_.at(Rate::kEachElement).data();
    std::int64_t at = head;
    for (const std::int64_t last = columns_ - block; at <= last; at += block) {
      ahead_.fetch(lines_per_block_);
      run_stages(stages, frame_, at);
    }
    if (at < columns_) run_edge(at, columns_);
  }

  HWY_INLINE void finish() { ahead_.finish(); }

 private:
  HWY_INLINE std::byte* element(std::size_t operand, std::int64_t column) const {
    return operands_[operand].data + row_ * operands_[operand].pitch +
           column * routine_.ports[operand].itemsize;
  }

  HWY_INLINE void point_at_row() {
    for (std::size_t i = 0; i < routine_.ports.size(); ++i) frame_.ports[1 + i] = element(i, 0);
  }

  /// The whole row if no element of the output starts a cache line.
  HWY_INLINE std::int64_t elements_before_line() const {
    const auto bytes =
        static_cast<std::uint32_t>(-reinterpret_cast<std::uintptr_t>(element(0, 0)) % kCacheLine);
    const auto itemsize = static_cast<std::uint32_t>(routine_.ports[0].itemsize);
    if ((bytes & (itemsize - 1)) != 0) return columns_;
    return std::min<std::int64_t>(bytes >> std::countr_zero(itemsize), columns_);
  }

  /// Computes a whole block around these columns into the outputs' pads, and copies them out. Only
  /// a row shorter than a block needs its inputs padded too.
  HWY_INLINE void run_edge(std::int64_t first, std::int64_t end) {
    const std::int64_t block = routine_.block;
    const std::int64_t start = std::max<std::int64_t>(std::min(first, columns_ - block), 0);
    const std::size_t outputs = routine_.outputs;
    for (std::size_t i = 0; i < routine_.ports.size(); ++i) {
      const Port port = routine_.ports[i];
      if (port.pad == 0) continue;
      std::byte* const pad = pad_of(frame_, port);
      frame_.ports[1 + i] = i < outputs || columns_ < block ? pad : element(i, start);
      if (i >= outputs && columns_ < block)
        copy_padded(element(i, 0), pad, columns_ * port.itemsize, block * port.itemsize);
    }
    frame_.live = end - start;
    frame_.streams = false;
    ahead_.fetch(lines_per_block_);
    run_stages(routine_.at(Rate::kEachElement).data(), frame_, 0);
    for (std::size_t i = 0; i < outputs; ++i) {
      const Port port = routine_.ports[i];
      std::byte* const from = pad_of(frame_, port) + (first - start) * port.itemsize;
      const std::int64_t bytes = (end - first) * port.itemsize;
      if (pending_ != nullptr) {
        write({element(i, first), 0}, {from, 0}, {1, bytes}, pending_);
      } else {
        copy_any(from, element(i, first), bytes);
      }
    }
  }

  static HWY_INLINE void copy_padded(const std::byte* from, std::byte* to, std::int64_t bytes,
                                     std::int64_t padded) {
    for (std::int64_t at = bytes & -kVector; at < padded; at += kVector)
      store(Zero(ScalableTag<std::uint8_t>()), to + at);
    copy_any(from, to, bytes);
  }

  const Routine& routine_;
  Frame& frame_;
  const Strip* operands_;
  PendingLines* pending_;
  std::int64_t columns_;
  std::int64_t row_ = 0;
  Prefetcher ahead_;
  std::int64_t lines_per_block_ = 0;
};

void start(const Routine& routine, Frame& frame, const Strip* operands) {
  frame.ports[0] = reinterpret_cast<std::byte*>(&frame);
  std::byte* scalar = frame.ports[0] + sizeof(Frame);
  for (const std::uint64_t constant : routine.constants)
    store(Set(ScalableTag<std::uint64_t>(), constant), std::exchange(scalar, scalar + kVector));
  if (routine.at(Rate::kOnce).empty()) return;
  for (std::size_t i = 0; i < routine.ports.size(); ++i) frame.ports[1 + i] = operands[i].data;
  run_scalar_stages(routine, Rate::kOnce, frame);
}

void run_rows(const Routine& routine, Frame& frame, const Strip* operands, const Chunk& chunk,
              PendingLines* pending) {
  Driver driver(routine, frame, operands, chunk, pending);
  for (std::int64_t row = 0; row < chunk.rows; ++row) driver.run_row(row);
  driver.finish();
}

}  // namespace

void add_driver(Kernels& kernels) {
  kernels.start = start;
  kernels.run_rows = run_rows;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
