#include "pipeline/worker.hpp"

#include <algorithm>

#include "pipeline/cursor.hpp"

namespace tblob::core {

Worker::Worker(const LoopNest& nest, const Workplace& place, std::byte* const* data)
    : nest_(nest), plan_(nest.plan), place_(place) {
  for (int i = 0; i < operands(); ++i) {
    origins_[i] = data[i] + plan_.space.origins[i];
    sheet_[i] = {origins_[i], 0};
    moved_[i].shape = nullptr;
  }
  if (!plan_.is_copy()) start_routines();
  if (place.pending != nullptr && plan_.streams()) {
    const int axis = plan_.first_row_axis();
    const std::int64_t pitch = axis < plan_.space.rank() ? plan_.space.stride(axis, 0) : 0;
    place.pending->rows_per_byte = UINT64_MAX / std::max(pitch, kCacheLine);
  }
}

void Worker::start_routines() {
  place_.kernels.start(nest_.routine, frame_in(nest_.frame), sheet_.data());
  const Routine& before = nest_.callback.before;
  if (before.outputs == 0) return;
  Strips strips{};
  std::copy_n(&sheet_[1], before.outputs, &strips[before.outputs]);
  place_.kernels.start(before, frame_in(nest_.callback.frame), strips.data());
}

void Worker::run(std::int64_t first_tile, std::int64_t end_tile, Prefetcher later) {
  ahead_ = later;
  if (nest_.tiles == 1) return run_tile(nest_.tables.shapes[0], origins_.data());
  Cursor cursor(plan_, nest_.tables, std::span(origins_).first(operands()));
  cursor.seek(first_tile);
  run_from(cursor, first_tile, end_tile, later);
}

void Worker::run(const Division& division, Claims& claims) {
  Cursor cursor(plan_, nest_.tables, std::span(origins_).first(operands()));
  for (std::int64_t end = -1; claims; claims.next()) {
    const std::int64_t first = division.start(nest_.tiles, claims.share());
    if (first != end) cursor.seek(first);
    end = division.start(nest_.tiles, claims.share() + 1);
    run_from(cursor, first, end, {});
  }
}

/// Leaves the cursor at `end_tile`, if there is such a tile.
void Worker::run_from(Cursor& cursor, std::int64_t first_tile, std::int64_t end_tile,
                      Prefetcher later) {
  std::array<std::byte*, kMaxOperands> starts;
  for (std::int64_t tile = first_tile; tile < end_tile; ++tile) {
    const TileShape& shape = cursor.shape();
    for (int i = 0; i < operands(); ++i) starts[i] = cursor.starts()[i];
    ahead_ = later.take(later.done() ? 0 : later.lines() / (end_tile - tile));
    // The next tile is most likely this thread's, even if it starts another share.
    if (tile + 1 < nest_.tiles) {
      cursor.advance();
      if (const Lines& lines = cursor.shape().lines; lines.count() > 0)
        ahead_ = {lines, cursor.starts().data()};
    }
    run_tile(shape, starts.data());
  }
}

void Worker::run_tile(const TileShape& shape, std::byte* const* starts) {
  const Kernels& kernels = place_.kernels;
  if (shape.is_one_move) return kernels.move(shape.operands[1].move, starts[1], starts[0], ahead_);
  move_inputs(shape, starts);
  const std::int64_t lines = ahead_.done() ? 0 : ceil_div(ahead_.lines(), shape.sheets);
  for (std::int64_t sheet = 0; sheet < shape.sheets; ++sheet) {
    for (int i = 0; i < operands(); ++i) {
      std::byte* const tile = plan_.access[i] == Access::kMoved ? buffer_of(i) : starts[i];
      sheet_[i] = {tile + shape.operands[i].sheets[sheet].from, shape.operands[i].pitch};
    }
    run_sheet(shape, ahead_.take(lines));
  }
  for (int i = 0; i < plan_.space.outputs; ++i) {
    if (plan_.access[i] == Access::kMoved)
      kernels.move(shape.operands[i].move, buffer_of(i), starts[i]);
  }
}

void Worker::move_inputs(const TileShape& shape, std::byte* const* starts) {
  // The movers issue half of the prefetches, and the rows the rest.
  std::int64_t share = 0;
  if (!ahead_.done()) {
    const auto moved = std::count(plan_.access.begin(), plan_.access.end(), Access::kMoved);
    share = ahead_.lines() / std::max<std::int64_t>(2 * moved, 1);
  }
  for (int i = plan_.space.outputs; i < operands(); ++i) {
    if (plan_.access[i] != Access::kMoved ||
        (moved_[i].shape == &shape && moved_[i].start == starts[i]))
      continue;
    place_.kernels.move(shape.operands[i].move, starts[i], buffer_of(i), ahead_.take(share));
    moved_[i] = {starts[i], &shape};
  }
}

void Worker::run_sheet(const TileShape& shape, Prefetcher ahead) {
  const Kernels& kernels = place_.kernels;
  if (plan_.route == Route::kWrite) {
    const Chunk bytes{shape.rows, shape.columns * plan_.space.itemsizes[0], ahead};
    return kernels.write(sheet_[0], sheet_[1], bytes, place_.pending);
  }
  if (plan_.chunk == 0) {
    return kernels.run_rows(nest_.routine, frame_in(nest_.frame), sheet_.data(),
                            {shape.rows, shape.columns, ahead},
                            plan_.access[0] == Access::kStreamed ? place_.pending : nullptr);
  }
  const std::int64_t columns = std::min(plan_.chunk, shape.columns);
  const std::int64_t rows = plan_.chunk / columns;
  const std::int64_t lines =
      ceil_div(ahead.lines(), ceil_div(shape.rows, rows) * ceil_div(shape.columns, columns));
  for (std::int64_t row = 0; row < shape.rows; row += rows) {
    for (std::int64_t column = 0; column < shape.columns; column += columns) {
      run_chunk(row, column,
                {std::min(rows, shape.rows - row), std::min(columns, shape.columns - column),
                 ahead.take(lines), column});
    }
  }
}

void Worker::run_chunk(std::int64_t row, std::int64_t column, const Chunk& chunk) {
  const auto part_of = [&](int i) {
    const Access access = plan_.access[i];
    const bool stays =
        access == Access::kOnce || access == Access::kEachRow || access == Access::kShuffled;
    const std::int64_t skipped = stays ? 0 : column * plan_.space.itemsizes[i];
    return Strip{sheet_[i].data + row * sheet_[i].pitch + skipped, sheet_[i].pitch};
  };
  Strips strips;
  for (int i = 0; i < operands(); ++i) {
    strips[i] = plan_.access[i] == Access::kBuffered
                    ? Strip{buffer_of(i), chunk.columns * plan_.space.itemsizes[i]}
                    : part_of(i);
  }
  if (plan_.route == Route::kCallback) run_callback(strips, {chunk.rows, chunk.columns});
  place_.kernels.run_rows(nest_.routine, frame_in(nest_.frame), strips.data(), chunk, nullptr);
  for (int i = 0; i < plan_.space.outputs; ++i) {
    if (plan_.access[i] == Access::kBuffered)
      place_.kernels.write(part_of(i), strips[i], {chunk.rows, strips[i].pitch}, place_.pending);
  }
}

/// Leaves the kernel's result as the only input among `strips`.
void Worker::run_callback(Strips& strips, const Chunk& chunk) {
  const CallbackSteps& steps = nest_.callback;
  const int inputs = steps.before.outputs;
  const auto buffer = [&](int i, const Port& port) {
    return Strip{steps.buffers[i].open(place_.scratch), chunk.columns * port.itemsize};
  };
  Strips converted;
  for (int i = 0; i < inputs; ++i) {
    converted[i] = buffer(1 + i, steps.before.ports[i]);
    converted[inputs + i] = strips[1 + i];
  }
  if (inputs > 0)
    place_.kernels.run_rows(steps.before, frame_in(steps.frame), converted.data(), chunk, nullptr);

  const Strip result = strips[1] = buffer(0, nest_.routine.ports[1]);
  std::array<const void*, kMaxInputs> runs;
  for (std::int64_t row = 0; row < chunk.rows; ++row) {
    for (int i = 0; i < inputs; ++i) runs[i] = converted[i].data + row * converted[i].pitch;
    place_.callback.function(result.data + row * result.pitch, runs.data(), chunk.columns,
                             place_.callback.context);
  }
}

}  // namespace tblob::core
