#pragma once

#include <array>
#include <span>

#include "pipeline/prepared_call.hpp"

namespace tblob::core {

class Cursor;

struct Callback {
  tb_map_fn function = nullptr;
  void* context = nullptr;
};

/// What a thread has for the length of a phase.
struct Workplace {
  const Kernels& kernels;
  std::byte* scratch;
  PendingLines* pending;  ///< Null unless some stores bypass the cache.
  Callback callback;
};

/// One thread's way through a loop nest's tiles: movers in, stages row by row, then the writer or a
/// mover out. It neither allocates nor throws.
class Worker {
 public:
  /// `data` has the first element of each operand.
  Worker(const LoopNest& nest, const Workplace& place, std::byte* const* data);

  /// It also fetches the lines of `later`, unless it has a next tile of its own to prefetch.
  void run(std::int64_t first_tile, std::int64_t end_tile, Prefetcher later = {});
  /// Runs the tiles of each share that it can claim.
  void run(const Division& division, Claims& claims);

 private:
  /// What an input's scratch holds, so that a broadcast one is moved once for many tiles.
  struct Moved {
    const std::byte* start;
    const TileShape* shape;
  };
  using Strips = std::array<Strip, kMaxOperands>;

  int operands() const { return plan_.space.operands; }
  Frame& frame_in(const Region& region) const {
    return *reinterpret_cast<Frame*>(region.open(place_.scratch));
  }
  std::byte* buffer_of(int operand) const { return nest_.buffers[operand].open(place_.scratch); }

  void start_routines();
  void run_from(Cursor& cursor, std::int64_t first_tile, std::int64_t end_tile, Prefetcher later);
  void run_tile(const TileShape& shape, std::byte* const* starts);
  void move_inputs(const TileShape& shape, std::byte* const* starts);
  void run_sheet(const TileShape& shape, Prefetcher ahead);
  void run_chunk(std::int64_t row, std::int64_t column, const Chunk& chunk);
  void run_callback(Strips& strips, const Chunk& chunk);

  const LoopNest& nest_;
  const Plan& plan_;
  const Workplace& place_;
  Prefetcher ahead_;
  std::array<std::byte*, kMaxOperands> origins_;
  std::array<Moved, kMaxOperands> moved_;
  Strips sheet_;  ///< Where the current sheet lies: in each operand, or in its moved tile.
};

}  // namespace tblob::core
