#pragma once

#include <span>

#include "pipeline/cursor.hpp"

namespace tblob::core {

/// What all threads of a call share, and only read.
struct Job {
  const Program& program;
  const Plan& plan;
  const Schedule& schedule;
  const Kernels& kernels;
  std::span<std::byte* const> origins;  ///< Where the plan's loops start in each operand.
  std::byte* constants;                 ///< kSplatBytes of each.
};

/// One thread's way through tiles: movers in, kernels chunk by chunk, then the writer or a mover
/// out.
///
/// The calling thread constructs every worker before anything is written, so that a lack of memory
/// changes no tensor. Nothing after that allocates or throws.
class alignas(kCacheLine) Worker {
 public:
  Worker(const Job& job, Arena& arena);

  // These run on the worker's own thread, in this order; run() any number of times.
  void start();
  void run(std::int64_t first_tile, std::int64_t end_tile);
  void finish();

 private:
  struct Operand {
    std::byte* scratch;  ///< A staged tile, or a written output's chunk.
    std::byte* start;    ///< Of the current tile.
    std::byte* seen;  ///< Where kernels find the current sheet; for a written output, the writer.
    std::int64_t pitch;
    std::int64_t column_bytes;
    // What the scratch holds, so that a broadcast input is staged once for many tiles.
    const std::byte* staged_start;
    const TileShape* staged_shape;
  };

  void stage_inputs(const TileShape& shape);
  void run_tile(const TileShape& shape);
  void run_sheet(const TileShape& shape);
  void run_chunk(std::int64_t row, std::int64_t column, std::int64_t rows, std::int64_t columns);
  void run_callback(const Strip& out, std::int64_t rows, std::int64_t columns);
  /// A part of the tile's prefetches, in proportion to a part of its work.
  Prefetcher prefetches_for(std::int64_t work);

  const Job& job_;
  Cursor cursor_;
  std::span<Operand> operands_;
  std::span<Strip> slots_;
  std::span<const void*> callback_inputs_;
  std::byte* temporaries_;
  std::int64_t temporary_bytes_;
  std::int64_t temporary_pitch_ = -1;
  std::int64_t prefetches_per_work_ = 0;  ///< A fixed-point fraction.
  int staged_inputs_ = 0;
  int output_shift_ = 0;  ///< log2 of the first output's element size.
  bool writes_ = false;
  bool kernel_streams_ = false;
  Prefetcher ahead_;
  PendingLines* pending_ = nullptr;  ///< Null unless stores bypass the cache.
};

}  // namespace tblob::core
