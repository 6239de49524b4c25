#include "ops/masks.hpp"

#include "ops/create.hpp"
#include "ops/indexing.hpp"
#include "ops/short_lists.hpp"
#include "ops/true_finder.hpp"
#include "program/views.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {
namespace {

/// Calls `visit(row, shift, places)` for the true elements of each row of `length` elements. With
/// `shift` added, their places count from the start of that row.
template <class Visit>
void for_each_row(const TrueFinder::Found& found, std::int64_t length, const Visit& visit) {
  for (std::span<std::uint32_t> rest = found.places; !rest.empty();) {
    const std::int64_t row = (found.first + rest[0]) / length;
    const std::int64_t shift = found.first - row * length;
    std::size_t count = rest.size();
    if (rest.back() + shift >= length) {
      for (count = 1; rest[count] + shift < length;) ++count;
    }
    visit(row, shift, rest.first(count));
    rest = rest.subspan(count);
  }
}

/// A row for each axis of `shape`, with a column for each true element.
Tensor indices_of(const TrueFinder& finder, const Shape& shape) {
  const std::int64_t count = finder.count();
  const int last = static_cast<int>(shape.size()) - 1;
  Tensor result = Tensor::allocate(Layout::contiguous({last + 1, count}), DType::kInt64);
  finder.run([&](const TrueFinder::Found& found) {
    std::int64_t* column = reinterpret_cast<std::int64_t*>(result.data()) + found.before;
    for_each_row(found, shape[last], [&](std::int64_t row, std::int64_t shift, auto places) {
      std::ranges::transform(places, column + last * count,
                             [=](std::uint32_t at) { return at + shift; });
      for (int axis = last - 1; axis > 0; row /= shape[axis--])
        std::fill_n(column + axis * count, places.size(), row % shape[axis]);
      if (last > 0) std::fill_n(column, places.size(), row);
      column += places.size();
    });
  });
  return result;
}

/// The axes that a mask stands for, and the mask with its own in their order.
struct Masked {
  Layout covered;
  Tensor mask;

  Masked(const Tensor& table, const Tensor& given, int axis) : mask(given) {
    const int end = std::min(axis + given.ndim(), table.ndim());
    covered = detail::keep_axes(table.layout(),
                                end <= axis ? 0 : ~AxisSet{0} >> (64 - (end - axis)) << axis);
    if (covered.is_named() && given.layout().is_named())
      mask = given.view(permute_named(given.layout(), covered.names));
    if (mask.shape() != covered.shape) {
      fail(TB_ERROR_INDEX, "a mask of shape ", given.shape(), " does not fit shape ", table.shape(),
           " from axis ", axis, " on");
    }
  }
};

/// The bytes of each entry that a mask chooses, if it stands for the first axes and the entries are
/// contiguous; else 0.
std::int64_t entry_bytes(const Tensor& table, const Tensor& mask, int axis) {
  if (axis != 0 || table.count() == 0 || mask.ndim() == TB_MAX_NDIM || mask.ndim() > table.ndim())
    return 0;
  const Layout entry = detail::keep_axes(table.layout(), ~AxisSet{0} << mask.ndim());
  return entry.is_contiguous() ? entry.count() * itemsize(table.dtype()) : 0;
}

/// Gathers or scatters the entries of a table straight from the places of the true elements.
/// Listing their indices first would take longer than this.
void move_entries(GatherKernel kernel, const TrueFinder& finder, const Tensor& table,
                  const Layout& covered, std::int64_t unit, std::byte* list,
                  std::int64_t list_step) {
  constexpr std::int64_t kPlace = sizeof(std::uint32_t);
  Layout rows = merge_axes(covered);
  if (rows.ndim() == 0) rows = Layout::contiguous({1});
  const std::int64_t size = itemsize(table.dtype());
  const std::int64_t stride = rows.strides.back() * size;
  finder.run([&](const TrueFinder::Found& found) {
    std::byte* next = list + found.before * list_step;
    for_each_row(found, rows.shape.back(), [&](std::int64_t row, std::int64_t shift, auto places) {
      std::int64_t offset = shift * stride;
      for (int axis = rows.ndim() - 2; axis >= 0; row /= rows.shape[axis--])
        offset += row % rows.shape[axis] * rows.strides[axis] * size;
      kernel({.unit = unit,
              .position_bytes = kPlace,
              .stride = stride,
              .entries = kMaskChunk,
              .inner = {std::ssize(places), {list_step, kPlace, 0}}},
             {next, reinterpret_cast<std::byte*>(places.data()), table.data() + offset}, {},
             nullptr);
      next += std::ssize(places) * list_step;
    });
  });
}

/// Arrays of integers, in which each mask has become the indices of its true elements.
class IntegerArrays {
 public:
  IntegerArrays(const Tensor& table, Tensors arrays, int axis, const Options& options,
                bool are_masks = false) {
    for (const Tensor* array : arrays) {
      if (!are_masks && array->dtype() != DType::kBool) {
        list_.push_back(array);
        continue;
      }
      const Tensor all =
          nonzero(Masked(table, *array, axis + static_cast<int>(list_.size())).mask, options);
      for (int row = 0; row < array->ndim(); ++row)
        list_.push_back(&kept_.emplace_front(all.view(select(all.layout(), 0, row))));
    }
  }

  Tensors list() const { return list_; }

 private:
  TensorList list_;
  std::forward_list<Tensor> kept_;
};

bool is_one_mask(Tensors arrays) {
  return arrays.size() == 1 && arrays[0]->dtype() == DType::kBool;
}

int first_axis(const Indexing& how, const Tensor& table, Tensors arrays) {
  if (arrays.empty()) fail(TB_ERROR_ARGUMENT, "there are no arrays to index with");
  if (how.is_along || !how.axis)
    fail(TB_ERROR_ARGUMENT, "several arrays index neither along an axis nor a flattened tensor");
  return detail::resolve_axis(*how.axis, table.ndim());
}

/// For one value or entry, or a list with one for each true element. False, with nothing done, for
/// other values and for tables whose entries have gaps.
bool put_through_mask(const Tensor& table, const Tensor& mask, int axis, const Tensor& given,
                      const Options& options) {
  const std::int64_t unit = entry_bytes(table, mask, axis);
  if (unit == 0 || given.layout().is_named()) return false;
  checked_result(table, table.layout(), 0);
  Masked masked(table, mask, axis);
  Shape shape = std::span<const std::int64_t>(table.shape()).subspan(mask.ndim());
  const bool is_list =
      given.ndim() > std::ssize(shape) && given.shape()[given.ndim() - shape.size() - 1] != 1;
  if (!is_list && !table.is_contiguous()) {
    // The order of the writes makes no difference, so they follow that of the memory.
    const Axes order = masked.covered.memory_order();
    masked.covered = permute(masked.covered, order);
    masked.mask = masked.mask.view(permute(masked.mask.layout(), order));
  }
  check_memory(mask);
  const TrueFinder finder(may_share_memory(mask.blob(), table.blob())
                              ? clone(masked.mask, mask.dtype(), Order::kC)
                              : masked.mask,
                          options);
  if (is_list) shape.insert(0, finder.count());
  std::optional<Tensor> own;
  move_entries(machine().kernels->scatter, finder, table, masked.covered, unit,
               dense_values(given, shape, table, options, own).data(), is_list ? unit : 0);
  return true;
}

}  // namespace

Tensor nonzero(const Tensor& input, const Options& options) {
  if (input.ndim() == 0) fail(TB_ERROR_SHAPE, "a scalar has no indices");
  return indices_of(TrueFinder(input, options), input.shape());
}

Tensor compress(const Tensor& input, const Tensor& mask, int axis, const Options& options) {
  check_memory(input);
  axis = detail::resolve_axis(axis, input.ndim() + (mask.ndim() == 0 ? 1 : 0));
  if (mask.ndim() == 0) {
    return compress(input.view(expand_dims(input.layout(), axis)),
                    mask.view(expand_dims(mask.layout(), 0)), axis, options);
  }
  const std::int64_t unit = entry_bytes(input, mask, axis);
  if (unit == 0 || unit >= kCacheLine) {
    return take_new({.axis = axis, .mode = IndexMode::kClip}, input,
                    IntegerArrays(input, std::array{&mask}, axis, options, true).list(), options);
  }
  const Masked masked(input, mask, axis);
  const TrueFinder finder(masked.mask, options);
  Shape shape = std::span<const std::int64_t>(input.shape()).subspan(mask.ndim() - 1);
  shape[0] = finder.count();
  Tensor result = Tensor::allocate(
      with_names(Layout::contiguous(shape), mask.ndim() == 1 ? input.layout().names : Names()),
      input.dtype());
  move_entries(machine().kernels->gather, finder, input, masked.covered, unit, result.data(), unit);
  return result;
}

Tensor take_at(const Indexing& how, const Tensor& table, Tensors arrays, const Options& options) {
  const int axis = first_axis(how, table, arrays);
  if (is_one_mask(arrays)) return compress(table, *arrays[0], axis, options);
  return take_new(how, table, IntegerArrays(table, arrays, axis, options).list(), options);
}

void put_at(const Indexing& how, const Tensor& table, Tensors arrays, const Tensor& values,
            const Options& options) {
  const int axis = first_axis(how, table, arrays);
  if (is_one_mask(arrays) && arrays[0]->ndim() > 0 && how.combiner == kOverwrite &&
      put_through_mask(table, *arrays[0], axis, values, options))
    return;
  put(how, table, IntegerArrays(table, arrays, axis, options).list(), values, options);
}

}  // namespace tblob::core
