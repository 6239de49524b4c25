#include "ops/short_lists.hpp"

#include <bit>
#include <cstring>

#include "kernels/machine.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {
namespace {

constexpr std::int64_t kMostShortIndices = 512;
constexpr std::int64_t kMostShortBytes = 32 * kKiB;

bool is_plain(const Tensor& tensor) {
  return tensor.blob().device().is_host() && tensor.ndim() > 0 && tensor.count() > 0 &&
         tensor.is_contiguous() && !tensor.layout().is_named();
}

class ShortList {
 public:
  ShortList(const Indexing& how, const Tensor& table, Tensors arrays) {
    const Tensor& indices = *arrays[0];
    if (arrays.size() > 1 || how.is_along || how.axis.value_or(0) != 0 || !how.name.empty() ||
        indices.dtype() != DType::kInt64 || indices.ndim() != 1 ||
        indices.count() > kMostShortIndices || !is_plain(indices) || !is_plain(table) ||
        !is_computable(table.dtype()) || !machine().optimize)
      return;
    const std::int64_t extent = how.axis ? table.shape()[0] : table.count();
    const std::int64_t count = indices.count();
    if (table.count() > INT32_MAX) return;
    unit_ = table.count() / extent * itemsize(table.dtype());
    if (unit_ * count > kMostShortBytes || !find_positions(indices.data(), count, extent)) return;
    shape_ = how.axis ? table.shape() : Shape{1};
    shape_[0] = count;
  }

  /// That of the entries that it chooses; empty if the list is not a short one.
  const Shape& shape() const { return shape_; }

  /// Without `has_each`, the list is one entry for all positions.
  void run(GatherKernel kernel, const Tensor& table, const Tensor& list, bool has_each = true) {
    constexpr std::int64_t kPosition = sizeof(positions_[0]);
    kernel({.unit = unit_,
            .position_bytes = kPosition,
            .stride = unit_,
            .entries = INT32_MAX,
            .inner = {shape_[0], {has_each ? unit_ : 0, kPosition, 0}}},
           {list.data(), reinterpret_cast<std::byte*>(positions_.data()), table.data()}, {},
           nullptr);
  }

 private:
  /// Returns whether all are in range. It works on the halves of four indices at a time, as any CPU
  /// can.
  bool find_positions(const std::byte* indices, std::int64_t count, std::uint32_t extent) {
    using Halves [[gnu::vector_size(16)]] = std::uint32_t;
    static_assert(std::endian::native == std::endian::little);
    Halves faults{};
    const auto add_four = [&](std::int64_t first, std::size_t bytes) {
      Halves pairs[2]{};
      std::memcpy(pairs, indices + first * sizeof(std::int64_t), bytes);
      const Halves low{pairs[0][0], pairs[0][2], pairs[1][0], pairs[1][2]};
      const Halves high{pairs[0][1], pairs[0][3], pairs[1][1], pairs[1][3]};
      const Halves sign = -(low >> 31);
      const Halves positions = low + (extent & sign);
      faults |= (high ^ sign) | (positions | (extent - 1 - positions)) >> 31;
      std::memcpy(&positions_[first], &positions, sizeof(positions));
    };
    const std::int64_t whole = count - count % 4;
    for (std::int64_t first = 0; first < whole; first += 4) add_four(first, 2 * sizeof(Halves));
    if (whole < count) add_four(whole, (count - whole) * sizeof(std::int64_t));
    return (faults[0] | faults[1] | faults[2] | faults[3]) == 0;
  }

  Shape shape_;
  std::int64_t unit_ = 0;
  std::array<std::uint32_t, kMostShortIndices> positions_;
};

}  // namespace

std::optional<Tensor> take_short_list(const Indexing& how, const Tensor& table, Tensors indices) {
  ShortList list(how, table, indices);
  if (list.shape().empty()) return std::nullopt;
  Tensor result = Tensor::allocate(Layout::contiguous(list.shape()), table.dtype());
  list.run(machine().kernels->gather, table, result);
  return result;
}

bool put_short_list(const Indexing& how, const Tensor& table, Tensors indices, const Tensor& values,
                    const Options& options) {
  ShortList list(how, table, indices);
  Shape shape = list.shape();
  if (shape.empty() || how.combiner != kOverwrite || table.is_read_only() ||
      values.layout().is_named() || values.ndim() > std::ssize(shape))
    return false;
  const bool has_each = values.ndim() == std::ssize(shape);
  if (!has_each) shape.erase(0);
  std::optional<Tensor> own;
  list.run(machine().kernels->scatter, table, dense_values(values, shape, table, options, own),
           has_each);
  return true;
}

const Tensor& dense_values(const Tensor& values, const Shape& shape, const Tensor& table,
                           const Options& options, std::optional<Tensor>& own) {
  check_memory(values);
  if (values.dtype() == table.dtype() && values.shape() == shape && values.is_contiguous() &&
      !may_share_memory(values.blob(), table.blob()))
    return values;
  copy(own.emplace(Tensor::allocate(Layout::contiguous(shape), table.dtype())), values, options);
  return *own;
}

}  // namespace tblob::core
