#include "ops/masks.hpp"

#include <numeric>

#include "kernels/machine.hpp"
#include "ops/assembly.hpp"
#include "ops/conform.hpp"
#include "ops/elementwise.hpp"
#include "ops/take.hpp"
#include "threads/parallel.hpp"

namespace tblob::core {
namespace {

/// The elements of a mask whose places are listed at a time, on the stack.
constexpr std::int64_t kMaskChunk = 1024;
/// An element of a mask takes about as long as this many bytes take to add.
constexpr std::int64_t kMaskCost = 8;

/// Contiguous bytes, which are 0 where the tensor's elements are.
Tensor as_truths(const Tensor& tensor, const Options& options) {
  check_memory(tensor);
  require_castable(tensor.dtype());
  if (tensor.is_contiguous() && itemsize(tensor.dtype()) == 1 && is_kind(tensor.dtype(), kWhole))
    return tensor;
  const Tensor zero = scalar_of(Number::of_bool(false));
  return apply_new(TB_OP_NOT_EQUAL, std::array{&tensor, &zero}, options);
}

/// Goes through the true elements of a mask on several threads. Those of each share are counted
/// first, which tells where its results start.
class TrueFinder {
 public:
  /// Some true elements that follow each other.
  struct Found {
    std::int64_t before;  ///< How many come before them.
    std::int64_t first;   ///< What each of `places` is counted from.
    std::span<std::uint32_t> places;
  };

  TrueFinder(const Tensor& mask, const Options& options)
      : truths_(as_truths(mask, options)), kernels_(*machine().kernels) {
    const std::int64_t work = truths_.count() / (kWorkPerThread / kMaskCost);
    team_ = work < 2 ? 1 : available_threads();
    division_ = Division::of(work, dividing_threads(team_));
    starts_.resize(division_.shares + 1);
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
      starts_[part + 1] = kernels_.count_true(truths_.data() + first, end - first);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  std::int64_t count() const { return starts_.back(); }

  template <class Use>
  void run(const Use& use) const {
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
      std::array<std::uint32_t, kMaskChunk + kTrueSlack> places;
      for (std::int64_t before = starts_[part]; first < end; first += kMaskChunk) {
        // The limit holds even if another thread changes the mask meanwhile.
        const std::int64_t found =
            std::min(kernels_.find_true(truths_.data() + first, std::min(kMaskChunk, end - first),
                                        places.data()),
                     starts_[part + 1] - before);
        if (found > 0) use(Found{before, first, std::span(places).first(found)});
        before += found;
      }
    });
  }

 private:
  template <class Work>
  void for_each_part(const Work& work) const {
    for_each_share(division_, team_, [&](int share) {
      work(share, division_.start(truths_.count(), share),
           division_.start(truths_.count(), share + 1));
    });
  }

  Tensor truths_;
  const Kernels& kernels_;
  int team_;
  Division division_;
  SmallVector<std::int64_t, 8> starts_;
};

/// A row for each axis of `shape`, with a column for each true element.
Tensor indices_of(const TrueFinder& finder, const Shape& shape) {
  const std::int64_t count = finder.count();
  const int last = static_cast<int>(shape.size()) - 1;
  Tensor result = Tensor::allocate(Layout::contiguous({last + 1, count}), DType::kInt64);
  finder.run([&](const TrueFinder::Found& found) {
    std::int64_t* column = reinterpret_cast<std::int64_t*>(result.data()) + found.before;
    // Those of one row differ only along the last axis.
    for (auto next = found.places.begin(); next != found.places.end();) {
      std::int64_t row = (found.first + *next) / shape[last];
      const std::int64_t shift = found.first - row * shape[last];
      std::int64_t length = 0;
      for (; next != found.places.end() && *next + shift < shape[last]; ++next)
        column[last * count + length++] = *next + shift;
      for (int axis = last - 1; axis > 0; row /= shape[axis--])
        std::fill_n(column + axis * count, length, row % shape[axis]);
      if (last > 0) std::fill_n(column, length, row);
      column += length;
    }
  });
  return result;
}

/// For a table whose rows are contiguous. Listing their indices first would take longer than this.
Tensor compress_short_rows(const TrueFinder& finder, const Tensor& table, std::int64_t unit) {
  Shape shape = table.shape();
  shape[0] = finder.count();
  Tensor result =
      Tensor::allocate(with_names(Layout::contiguous(shape), table.layout().names), table.dtype());
  const std::int64_t stride = table.layout().strides[0] * itemsize(table.dtype());
  finder.run([&](const TrueFinder::Found& found) {
    constexpr std::int64_t kPlace = sizeof(std::uint32_t);
    machine().kernels->gather(
        {.unit = unit,
         .position_bytes = kPlace,
         .stride = stride,
         .inner = {std::ssize(found.places), {unit, kPlace, 0}}},
        {result.data() + found.before * unit, reinterpret_cast<std::byte*>(found.places.data()),
         table.data() + found.first * stride},
        {}, nullptr);
  });
  return result;
}

}  // namespace

Tensor nonzero(const Tensor& input, const Options& options) {
  if (input.ndim() == 0) fail(TB_ERROR_SHAPE, "a scalar has no indices");
  return indices_of(TrueFinder(input, options), input.shape());
}

Tensor compress(const Tensor& input, const Tensor& mask, int axis, const Options& options) {
  check_memory(input);
  const Layout& layout = input.layout();
  axis = detail::resolve_axis(axis, input.ndim() + (mask.ndim() == 0 ? 1 : 0));
  const int end = std::min(axis + mask.ndim(), input.ndim());
  const Layout covered =
      detail::keep_axes(layout, end == axis ? 0 : ~AxisSet{0} >> (64 - (end - axis)) << axis);
  const bool has_names = covered.is_named() && mask.layout().is_named();
  const Tensor truths = has_names ? mask.view(permute_named(mask.layout(), covered.names)) : mask;
  if (truths.shape() != covered.shape) {
    fail(TB_ERROR_INDEX, "a mask of shape ", mask.shape(), " does not fit shape ", input.shape(),
         " from axis ", axis, " on");
  }
  Shape shape = input.shape();
  for (int i = axis; i < end; ++i) shape.erase(axis);
  shape.insert(axis, mask.count());
  const Tensor table = reshape(input, shape, mask.ndim() == 1 ? layout.names : Names(), Order::kC,
                               CopyMode::kIfNeeded);
  const TrueFinder finder(truths, options);
  if (axis == 0 && table.count() > 0) {
    const Layout row = select(table.layout(), 0, 0);
    if (const std::int64_t unit = row.count() * itemsize(table.dtype());
        row.is_contiguous() && unit < kCacheLine)
      return compress_short_rows(finder, table, unit);
  }
  const Tensor places = indices_of(finder, {mask.count()});
  return take_new({.axis = axis, .mode = IndexMode::kClip}, table,
                  places.view(select(places.layout(), 0, 0)), options);
}

}  // namespace tblob::core
