// The table of all SIMD kernels, of which there is one per instruction set.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/move.hpp"
#include "kernels/pending_lines.hpp"
#include "kernels/prefetcher.hpp"
#include "tblob/dtype.hpp"

namespace tblob::core {

inline constexpr int kDTypeCount = detail::kDTypes.size();
inline constexpr int kOpCount = TB_OP_GELU_TANH + 1;

/// Enough copies of a value for one turn of any kernel's loop: four vectors.
inline constexpr std::int64_t kSplatBytes = 256;

inline constexpr std::int64_t kLeastStreamedBytes = 16;

/// Rows of contiguous elements, at any alignment.
struct Strip {
  std::byte* data;
  std::int64_t pitch;  ///< Bytes from one row to the next.
  std::int64_t step;   ///< 1, or 0 if each row is one value repeated over kSplatBytes.
};

/// The elements of one kernel call, and what else it does for the memory's sake.
struct Chunk {
  std::int64_t rows;
  std::int64_t columns;
  Prefetcher ahead{};
  /// Stores bypass the cache. Only for output rows of whole cache lines, and a kernel whose result
  /// fills kLeastStreamedBytes of a vector.
  bool streamed = false;
};

/// Computes `out` from up to three inputs. `out` may be one of them if their elements have one
/// size.
using Kernel = void (*)(const Strip& out, const Strip& a, const Strip& b, const Strip& c,
                        const Chunk& chunk);

/// One instruction of a chain, which holds one value for each element.
struct Link {
  enum Op : std::uint8_t {
    kLoad,
    kAdd,
    kSubtract,
    kSubtractFrom,  ///< The operand less what is held.
    kMultiply,
    kDivide,
    kDivideInto,
    kStore,
  };

  Op op;
  std::int32_t slot;  ///< Its operand.
};

/// Bounds a table on the stack. A longer chain would save next to nothing more.
inline constexpr int kMaxLinks = 48;

/// Runs links on strips of one dtype. Only stores to slot 0 are ever streamed.
using ChainKernel = void (*)(std::span<const Link> links, const Strip* slots, const Chunk& chunk);

struct OpKernel {
  Kernel run = nullptr;
  DType result{};
};

template <class T>
struct ByDType {
  std::array<T, kDTypeCount> entries{};
  T& operator[](DType dtype) { return entries[static_cast<std::size_t>(dtype)]; }
  const T& operator[](DType dtype) const { return entries[static_cast<std::size_t>(dtype)]; }
};

/// What the planner needs to know of the shuffle mover.
struct ShuffleTraits {
  std::int64_t window =
      0;  ///< The bytes that one permute spans; 0 if there is no such instruction.
  bool skips_gaps = false;  ///< Whether it can store some bytes of a vector and not the others.
};

/// A missing kernel is null.
struct Kernels {
  const char* isa = nullptr;
  std::int64_t vector_bytes = 0;

  /// By the dtype of the inputs. That of `where` is its values'; its condition is bool.
  std::array<ByDType<OpKernel>, kOpCount> ops{};
  ByDType<ChainKernel> chains{};

  /// By source, then target. Other casts are chains of these. To the same dtype is a plain copy.
  ByDType<ByDType<Kernel>> casts{};
  /// Only where the result differs from that of `casts`.
  ByDType<ByDType<Kernel>> saturating_casts{};
  /// From 64-bit integers to float64, and from that to float32, setting the last bit if inexact. A
  /// later rounding to fewer bits then gives what a single rounding would.
  ByDType<Kernel> round_to_odd{};

  std::array<MoveKernel, kMoverCount> movers{};
  ShuffleTraits shuffle;

  /// Copies rows of bytes out. With `pending`, stores bypass the cache.
  void (*write)(const Strip& to, const Strip& from, const Chunk& bytes,
                PendingLines* pending) = nullptr;
  /// Stores the pending lines, and makes streamed ones visible to other threads.
  void (*finish_streaming)(PendingLines& pending) = nullptr;

  void move(const Move& move, const std::byte* from, std::byte* to,
            const Prefetcher& ahead = {}) const {
    movers[static_cast<std::size_t>(move.mover)](move, from, to, ahead);
  }
};

}  // namespace tblob::core
