// Writes rows out, in whole streamed cache lines however they are aligned.
#include <bit>

#include "kernels/simd/copy_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {
namespace {

constexpr std::uint64_t kWholeLine = ~std::uint64_t{0};
/// The bytes between two rounds of prefetches.
constexpr std::int64_t kTurn = Lines::kGroup * kCacheLine;

HWY_INLINE void stream_line(const std::byte* from, std::byte* to) {
  const ScalableTag<std::uint8_t> d;
  for (std::int64_t at = 0; at < kCacheLine; at += kVector) {
    stream(load(d, from + at), to + at);
  }
}

/// Gives up on completing a line, and stores the bytes that it has.
HWY_NOINLINE void store_incomplete(PendingLine& line, const LineBytes& bytes) {
  while (line.filled != 0) {
    const int first = std::countr_zero(line.filled);
    const int length = std::countr_one(line.filled >> first);
    std::memcpy(line.address + first, bytes.bytes.data() + first, length);
    line.filled &= line.filled + (std::uint64_t{1} << first);
  }
}

/// Frees the one of a row's two slots whose line is farther from `address`. That is seldom the
/// row's own; kept, a line that nothing will complete would crowd out all that follow.
HWY_NOINLINE std::size_t evict(PendingLines& pending, std::size_t slot, std::uintptr_t address) {
  const auto distance = [&](std::size_t i) {
    const auto other = reinterpret_cast<std::uintptr_t>(pending.lines[i].address);
    return std::max(other, address) - std::min(other, address);
  };
  if (distance(slot ^ 1) > distance(slot)) slot ^= 1;
  store_incomplete(pending.lines[slot], pending.bytes[slot]);
  return slot;
}

// NOLINTBEGIN(performance-no-int-to-ptr): a line may start before its operand does
HWY_INLINE void write_part_of_line(PendingLines& pending, const std::byte* from, std::byte* to,
                                   std::int64_t bytes) {
  const std::uintptr_t skip = reinterpret_cast<std::uintptr_t>(to) % kCacheLine;
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(to) - skip;
  std::uint64_t row = 0;
  hwy::Mul128(std::uint64_t{address}, pending.rows_per_byte, &row);
  std::size_t slot = row % PendingLines::kRows * 2;
  const auto holds_line = [&](std::size_t i) {
    return pending.lines[i].address == reinterpret_cast<std::byte*>(address);
  };
  if (!holds_line(slot) && (holds_line(slot ^ 1) || pending.lines[slot].filled != 0)) slot ^= 1;
  if (pending.lines[slot].filled != 0 && !holds_line(slot)) slot = evict(pending, slot, address);
  PendingLine& line = pending.lines[slot];
  std::byte* held = pending.bytes[slot].bytes.data();
  line.address = reinterpret_cast<std::byte*>(address);
  const std::uint64_t part = ((std::uint64_t{1} << bytes) - 1) << skip;
  if constexpr (kHasMaskedBytes) {
    // One whole store, from which the load below can be forwarded.
    const ScalableTag<std::uint8_t> d;
    const auto* source =
        reinterpret_cast<const std::uint8_t*>(reinterpret_cast<std::uintptr_t>(from) - skip);
    store(MaskedLoadOr(load(d, held), LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&part)),
                       d, source),
          held);
  } else {
    copy_short(from, held + skip, bytes);
  }
  line.filled |= part;
  if (line.filled == kWholeLine) {
    stream_line(held, line.address);
    line.filled = 0;
  }
}
// NOLINTEND(performance-no-int-to-ptr)

template <bool kStream>
HWY_INLINE void write_part(PendingLines* pending, const std::byte* from, std::byte* to,
                           std::int64_t bytes) {
  if (bytes == 0) return;
  if constexpr (kStream) {
    write_part_of_line(*pending, from, to, bytes);
  } else {
    copy_short(from, to, bytes);
  }
}

template <bool kStream>
HWY_INLINE void write_line(const std::byte* from, std::byte* to) {
  kStream ? stream_line(from, to) : copy_fixed<kCacheLine>(from, to);
}

template <bool kStream>
void write_rows(const Strip to, const Strip from, Chunk chunk, PendingLines* pending) {
  const std::int64_t bytes = chunk.columns;
  const Prefetcher::Pace pace = chunk.ahead.pace(chunk.rows * ceil_div(bytes, kTurn));
  for (std::int64_t row = 0; row < chunk.rows; ++row) {
    const std::byte* source = from.data + row * from.pitch;
    std::byte* target = to.data + row * to.pitch;
    std::int64_t at = std::min(
        bytes, static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(target) % kCacheLine));
    write_part<kStream>(pending, source, target, at);
    for (; at + kTurn <= bytes; at += kTurn) {
      chunk.ahead.fetch(pace);
      HWY_UNROLL(4)
      for (std::int64_t line = 0; line < kTurn; line += kCacheLine)
        write_line<kStream>(source + at + line, target + at + line);
    }
    if (at < bytes) chunk.ahead.fetch(pace);
    for (; at + kCacheLine <= bytes; at += kCacheLine)
      write_line<kStream>(source + at, target + at);
    write_part<kStream>(pending, source + at, target + at, bytes - at);
  }
  chunk.ahead.finish();
}

void finish_streaming(PendingLines& pending) {
  for (std::size_t slot = 0; slot < pending.lines.size(); ++slot) {
    if (pending.lines[slot].filled != 0) store_incomplete(pending.lines[slot], pending.bytes[slot]);
  }
  hwy::FlushStream();
}

}  // namespace

void write(const Strip& to, const Strip& from, const Chunk& bytes, PendingLines* pending) {
  Chunk chunk = bytes;
  if (from.pitch == chunk.columns && to.pitch == chunk.columns)
    chunk.columns *= std::exchange(chunk.rows, 1);
  if (pending != nullptr) return write_rows<true>(to, from, chunk, pending);
  write_rows<false>(to, from, chunk, pending);
}

void add_writer(Kernels& kernels) {
  kernels.write = write;
  kernels.finish_streaming = finish_streaming;
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
