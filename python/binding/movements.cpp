// The calls behind tblob/_indexing.py and tblob/_arranging.py, which sort out their arguments.
#include "binding.hpp"
#include "tblob/handles/indexing.hpp"

namespace tblob::python {
namespace {

/// About how many elements a take or a put moves, where the two counts are small.
std::int64_t moved_by(const Tensor& table, const Tensor& indices, int axis, std::uint32_t flags) {
  if ((flags & TB_INDEX_ALONG_AXIS) != 0) return std::max(table.count(), indices.count());
  if ((flags & TB_INDEX_FLAT) != 0) return indices.count();
  const std::int64_t extent = table.shape()[detail::resolve_axis(axis, table.ndim())];
  return std::min(table.count() / std::max<std::int64_t>(extent, 1), Unlocked::kLeastElements) *
         std::min(indices.count(), Unlocked::kLeastElements);
}

void bind_indices(nb::module_& module) {
  define(
      module, "take",
      +[](const Tensor& x, const Tensor& indices, int axis, std::uint32_t flags, nb::handle out,
          bool saturate, int threads) {
        const Options options = result_options(saturate, threads);
        return write_result(
            out, moved_by(x, indices, axis, flags),
            [&](const Tensor& dst) { take(dst, x, indices, axis, flags, options); },
            [&] { return take_new(x, indices, axis, flags, options); });
      });
  define(
      module, "put",
      +[](const Tensor& x, const Tensor& indices, const Tensor& values, int axis,
          std::uint32_t flags, bool saturate, int threads) {
        const Unlocked unlocked(moved_by(x, indices, axis, flags));
        const bool combines = flags >= TB_INDEX_ADD;
        put(x, indices, values, axis, flags,
            combines ? result_options(saturate, threads) : Options{saturate, threads});
      });
  define(
      module, "take_at", +[](const Tensor& x, nb::handle arrays, int axis) {
        const std::vector<Tensor> indices = tensors_of(arrays);
        const Unlocked unlocked(std::max(x.count(), elements_of(indices)));
        return take_at(x, indices, axis);
      });
  define(
      module, "put_at", +[](const Tensor& x, nb::handle arrays, const Tensor& values, int axis) {
        const std::vector<Tensor> indices = tensors_of(arrays);
        const Unlocked unlocked(std::max(x.count(), elements_of(indices)));
        put_at(x, indices, values, axis);
      });
  define(
      module, "nonzero", +[](const Tensor& x, int threads) {
        const Unlocked unlocked(x.count());
        return nonzero(x, {.threads = threads});
      });
}

/// Their results may be far larger than their inputs, so they always release the GIL.
void bind_arrangements(nb::module_& module) {
  define(
      module, "pad",
      +[](const Tensor& x, const Shape& before, const Shape& after, tb_pad_mode mode,
          nb::handle value, nb::handle out, bool saturate, int threads) {
        const Padding padding{before, after, PadMode{mode},
                              value.is_none() ? Tensor() : require_tensor(value)};
        const Options options = result_options(saturate, threads);
        return write_result(
            out, Unlocked::kLeastElements,
            [&](const Tensor& dst) { pad(dst, x, padding, options); },
            [&] { return pad_new(x, padding, options); });
      });
  define(
      module, "tile", +[](const Tensor& x, const Shape& counts, int threads) {
        const Unlocked unlocked(Unlocked::kLeastElements);
        return tile(x, counts, {.threads = threads});
      });
  define(
      module, "repeat", +[](const Tensor& x, const Tensor& counts, int axis, int threads) {
        const Unlocked unlocked(Unlocked::kLeastElements);
        return repeat(x, counts, axis, {.threads = threads});
      });
  define(
      module, "roll", +[](const Tensor& x, const Axes& axes, const Shape& shifts, int threads) {
        const Unlocked unlocked(x.count());
        return roll(x, axes, shifts, {.threads = threads});
      });
}

}  // namespace

void bind_movements(nb::module_& module) {
  bind_indices(module);
  bind_arrangements(module);
}

}  // namespace tblob::python
