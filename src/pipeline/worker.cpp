#include "pipeline/worker.hpp"

#include <algorithm>
#include <bit>

namespace tblob::core {
namespace {

constexpr int kFractionBits = 32;

std::int64_t chunk_elements(const Plan& plan) {
  return std::min(plan.chunk, detail::product(plan.tile, 0, plan.space.rank()));
}

std::int64_t line_offset(const std::byte* address) {
  return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(address) % kCacheLine);
}

bool is_moved(Access access) { return access == Access::kStaged || access == Access::kSplat; }

}  // namespace

Worker::Worker(const Job& job, Arena& arena)
    : job_(job),
      cursor_(job.plan, job.schedule, job.origins, arena),
      operands_(arena.take<Operand>(job.program.operands())),
      slots_(arena.take<Strip>(job.program.slots())),
      callback_inputs_(arena.take<const void*>(std::ssize(job.program.callback.in))),
      temporary_bytes_(round_up(chunk_elements(job.plan) * job.program.widest, kCacheLine)) {
  const Plan& plan = job.plan;
  temporaries_ = arena.take_lines(temporary_bytes_ * job.program.temporaries);
  for (int i = 0; i < job.program.operands(); ++i) {
    const bool written = plan.access[i] == Access::kWritten;
    const std::int64_t bytes =
        written && !job.program.is_copy() ? temporary_bytes_ : job.schedule.scratch_bytes[i];
    const std::int64_t column_bytes =
        plan.access[i] == Access::kSplat ? 0 : plan.space.itemsizes[i];
    operands_[i] = {arena.take_lines(bytes), nullptr, nullptr, 0, column_bytes, nullptr, nullptr};
    writes_ |= written;
  }
  if (writes_ && plan.traffic == Traffic::kStreamed) pending_ = arena.take<PendingLines>(1).data();
  // A lone output is written by the last step and read by none, so that step may stream it.
  const std::int64_t stored = job.kernels.vector_bytes * plan.space.itemsizes[0] /
                              std::max<std::int64_t>(job.program.widest, 4);
  kernel_streams_ =
      pending_ != nullptr && job.program.outputs == 1 && stored >= kLeastStreamedBytes;
  output_shift_ = std::countr_zero(static_cast<std::uint64_t>(plan.space.itemsizes[0]));
  for (const Access access : std::span(plan.access).subspan(job.program.outputs))
    staged_inputs_ += access == Access::kStaged ? 1 : 0;
}

void Worker::start() {
  const Program& program = job_.program;
  Strip* slot = slots_.data();
  for (const Operand& operand : operands_)
    *slot++ = {operand.scratch, 0, operand.column_bytes == 0 ? 0 : 1};
  for (std::int64_t i = 0; i < std::ssize(program.constants); ++i)
    *slot++ = {job_.constants + i * kSplatBytes, 0, 0};
  for (int i = 0; i < program.temporaries; ++i)
    *slot++ = {temporaries_ + i * temporary_bytes_, 0, 1};
  if (pending_ == nullptr) return;
  pending_->lines.fill({});
  const Plan& plan = job_.plan;
  const int axis = plan.first_row_axis();
  const std::int64_t pitch = axis < plan.space.rank() ? plan.space.stride(axis, 0) : 0;
  pending_->rows_per_byte = UINT64_MAX / std::max(pitch, kCacheLine);
}

void Worker::run(std::int64_t first_tile, std::int64_t end_tile) {
  cursor_.seek(first_tile);
  for (std::int64_t tile = first_tile; tile < end_tile; ++tile) {
    const TileShape& shape = cursor_.shape();
    for (std::size_t i = 0; i < operands_.size(); ++i) operands_[i].start = cursor_.starts()[i];
    ahead_ = {};
    if (tile + 1 < end_tile) {
      cursor_.advance();
      const std::span<const Line> lines = cursor_.shape().lines;
      ahead_ = {lines.data(), lines.data() + lines.size(), cursor_.starts().data()};
    }
    run_tile(shape);
  }
}

void Worker::finish() {
  if (pending_ != nullptr) job_.kernels.finish_streaming(*pending_);
}

void Worker::stage_inputs(const TileShape& shape) {
  // The movers issue half of the prefetches, and the chunks the rest.
  const std::int64_t share =
      staged_inputs_ == 0 ? 0 : (ahead_.end - ahead_.next) / (2 * staged_inputs_);
  for (std::size_t i = job_.program.outputs; i < operands_.size(); ++i) {
    Operand& input = operands_[i];
    const Access access = job_.plan.access[i];
    if (!is_moved(access) || (input.staged_start == input.start && input.staged_shape == &shape))
      continue;
    job_.kernels.move(shape.operands[i].move, input.start, input.scratch,
                      ahead_.take(access == Access::kStaged ? share : 0));
    input.staged_start = input.start;
    input.staged_shape = &shape;
  }
}

void Worker::run_tile(const TileShape& shape) {
  const Kernels& kernels = job_.kernels;
  const int outputs = job_.program.outputs;
  if (job_.plan.direct)
    return kernels.move(shape.operands[1].move, operands_[1].start, operands_[0].start, ahead_);
  stage_inputs(shape);
  if (!ahead_.done()) {
    const std::int64_t work =
        shape.columns * shape.rows * shape.sheets * std::max<std::int64_t>(job_.program.cost, 1);
    prefetches_per_work_ = ((ahead_.end - ahead_.next) << kFractionBits) / work;
  }
  for (std::int64_t sheet = 0; sheet < shape.sheets; ++sheet) {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      Operand& operand = operands_[i];
      operand.seen = (is_moved(job_.plan.access[i]) ? operand.scratch : operand.start) +
                     shape.operands[i].sheets[sheet].from;
      operand.pitch = shape.operands[i].pitch;
    }
    run_sheet(shape);
  }
  for (int i = 0; i < outputs; ++i) {
    if (job_.plan.access[i] == Access::kStaged)
      kernels.move(shape.operands[i].move, operands_[i].scratch, operands_[i].start);
  }
}

void Worker::run_sheet(const TileShape& shape) {
  const Program& program = job_.program;
  if (program.is_copy()) {
    const Chunk bytes{shape.rows, shape.columns * operands_[0].column_bytes,
                      prefetches_for(shape.rows * shape.columns)};
    return job_.kernels.write({operands_[0].seen, operands_[0].pitch, 1},
                              {operands_[1].seen, operands_[1].pitch, 1}, bytes, pending_);
  }
  const std::int64_t columns = std::min(job_.plan.chunk, shape.columns);
  const std::int64_t rows = job_.plan.chunk / columns;
  if (const std::int64_t pitch = columns * program.widest; pitch != temporary_pitch_) {
    temporary_pitch_ = pitch;
    for (Strip& temporary : slots_.last(program.temporaries)) temporary.pitch = pitch;
  }
  const Operand& output = operands_[0];
  for (std::int64_t row = 0; row < shape.rows; row += rows) {
    // A long row's first chunk ends on a cache line of the output, so that the next ones fill
    // theirs.
    const std::int64_t skew = columns < shape.columns
                                  ? line_offset(output.seen + row * output.pitch) >> output_shift_
                                  : 0;
    for (std::int64_t column = 0, end = columns - std::min(skew, columns - 1);
         column < shape.columns; column = end, end += columns) {
      run_chunk(row, column, std::min(rows, shape.rows - row),
                std::min(end, shape.columns) - column);
    }
  }
}

void Worker::run_chunk(std::int64_t row, std::int64_t column, std::int64_t rows,
                       std::int64_t columns) {
  const auto strip_of = [&](const Operand& operand) {
    return Strip{operand.seen + row * operand.pitch + column * operand.column_bytes, operand.pitch,
                 operand.column_bytes == 0 ? 0 : 1};
  };
  for (std::size_t i = 0; i < operands_.size(); ++i) slots_[i] = strip_of(operands_[i]);
  const Access* access = job_.plan.access.data();
  const std::int64_t row_bytes = columns * operands_[0].column_bytes;
  const bool streamed =
      kernel_streams_ &&
      (line_offset(slots_[0].data) | row_bytes | slots_[0].pitch) % kCacheLine == 0;
  const int written = writes_ && !streamed ? job_.program.outputs : 0;
  for (int i = 0; i < written; ++i) {
    if (access[i] == Access::kWritten)
      slots_[i] = {operands_[i].scratch, columns * operands_[i].column_bytes, 1};
  }

  for (const Step& step : job_.program.steps) {
    Chunk chunk{rows, columns, prefetches_for(rows * columns * step.cost),
                streamed && step.out == 0};
    if (step.chain != nullptr) {
      step.chain({&job_.program.links[step.first_link], static_cast<std::size_t>(step.links)},
                 slots_.data(), chunk);
    } else if (step.kernel == nullptr) {
      chunk.ahead.finish();
      run_callback(slots_[step.out], rows, columns);
    } else {
      step.kernel(slots_[step.out], slots_[step.in[0]], slots_[step.in[1]], slots_[step.in[2]],
                  chunk);
    }
  }
  for (int i = 0; i < written; ++i) {
    if (access[i] == Access::kWritten)
      job_.kernels.write(strip_of(operands_[i]), slots_[i], {rows, slots_[i].pitch}, pending_);
  }
}

Prefetcher Worker::prefetches_for(std::int64_t work) {
  return ahead_.take((work * prefetches_per_work_ >> kFractionBits) + 1);
}

void Worker::run_callback(const Strip& out, std::int64_t rows, std::int64_t columns) {
  const Callback& callback = job_.program.callback;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < callback_inputs_.size(); ++i) {
      callback_inputs_[i] = slots_[callback.in[i]].data + row * temporary_pitch_;
    }
    callback.function(out.data + row * out.pitch, callback_inputs_.data(), columns,
                      callback.context);
  }
}

}  // namespace tblob::core
