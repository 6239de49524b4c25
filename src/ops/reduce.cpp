#include "ops/reduce.hpp"

#include "ops/true_finder.hpp"

namespace tblob::core {
namespace {

class OneReduction final : public Formula {
 public:
  OneReduction(const Reduction& reduction, const Tensor& input)
      : Formula(kReductionId),
        reduction_(reduction),
        parameters_{
            reduction.axes_in(input.layout()), std::bit_cast<std::uint64_t>(reduction.correction),
            reduction.dtype ? static_cast<std::uint64_t>(*reduction.dtype) : ~std::uint64_t{0},
            static_cast<std::uint64_t>(reduction.kind << 3 | (reduction.has_where ? 4 : 0) |
                                       (reduction.keepdims ? 2 : 0) |
                                       (reduction.include_initial ? 1 : 0))} {
    set_shaped();
  }

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    return {builder.reduce(reduction_, inputs[0], inputs.subspan(1))};
  }
  std::span<const std::uint64_t> parameters() const override { return parameters_; }

 private:
  const Reduction& reduction_;
  std::array<std::uint64_t, 4> parameters_;
};

/// A search for a truth value looks at ever longer parts of its input. The first look takes this
/// many elements in all, and for each result. Fewer would take as long.
constexpr std::int64_t kFirstLook = 4 * kKiB;
constexpr std::int64_t kFirstLookOfEach = 128;
/// Each look goes this many times as far as the one before.
constexpr std::int64_t kGrowth = 4;
/// The looks stop at this fraction of the elements, which bounds what is read in vain.
constexpr std::int64_t kFarthest = 8;

/// The value that settles the reduction, if one does.
std::optional<bool> sought_by(tb_reduction kind) {
  if (kind == TB_REDUCE_ANY || kind == TB_REDUCE_MAX || kind == TB_REDUCE_ARGMAX) return true;
  if (kind == TB_REDUCE_ALL || kind == TB_REDUCE_MIN || kind == TB_REDUCE_ARGMIN) return false;
  return std::nullopt;
}

/// About the first `count` elements, cut along these axes from the first on.
Layout start_of(Layout layout, const Axes& axes, std::int64_t count) {
  for (const int axis : axes) {
    const std::int64_t each = layout.count() / layout.shape[axis];
    layout.shape[axis] = std::min(ceil_div(count, each), layout.shape[axis]);
    if (each <= count) break;
  }
  return layout;
}

/// Of truth values: a first part of which the reduction gives the same result, if it has one.
std::optional<Tensor> deciding_part(const Reduction& reduction, const Tensor& x) {
  if (x.dtype() != DType::kBool || x.count() < kFirstLook * kFarthest) return std::nullopt;
  const std::optional<bool> sought = sought_by(reduction.kind);
  if (!sought || reduction.has_where || reduction.has_initial) return std::nullopt;
  // An index counts in row-major order. The others may follow the memory.
  const bool gives_index = reduction.kind == TB_REDUCE_ARGMAX || reduction.kind == TB_REDUCE_ARGMIN;
  const AxisSet reduced = reduction.axes_in(x.layout());
  Reduction test{
      .kind = *sought ? TB_REDUCE_ANY : TB_REDUCE_ALL, .has_axes = true, .keepdims = true};
  Shape results = x.shape();
  for (const int axis : (gives_index ? Layout::contiguous(results) : x.layout()).memory_order()) {
    if ((reduced >> axis & 1) == 0) continue;
    test.axes.push_back(axis);
    results[axis] = 1;
  }
  const Layout layout = Layout::contiguous(results);
  if (layout.count() > x.count() / (kFirstLookOfEach * kFarthest)) return std::nullopt;
  SmallVector<bool, 64> found(layout.count(), false);
  const Tensor answers(Blob(found.data(), layout, DType::kBool), {});
  for (std::int64_t count = std::max(kFirstLook, kFirstLookOfEach * layout.count());
       count <= x.count() / kFarthest; count *= kGrowth) {
    const Tensor part = x.view(start_of(x.layout(), test.axes, count));
    const Tensor plain = unnamed(part);
    run(OneReduction(test, plain), std::array{&answers}, std::array{&plain}, {});
    if (std::ranges::find(found, !*sought) == found.end()) return part;
  }
  return std::nullopt;
}

/// Whether it counts all of some adjacent bytes. Stages would first widen each to 32 bits.
bool counts_all_bytes(const Reduction& reduction, const Tensor& x) {
  return reduction.kind == TB_REDUCE_COUNT_NONZERO && !reduction.has_where &&
         itemsize(x.dtype()) == 1 && is_kind(x.dtype(), kWhole) &&
         std::popcount(reduction.axes_in(x.layout())) == x.ndim() &&
         (x.is_contiguous() || x.layout().is_dense());
}

/// Calls `run(formula, inputs)` with the reduction, or with a smaller one of the same result.
template <class Run>
auto with_least_work(const Reduction& reduction, Tensors inputs, const Run& run) {
  const Tensor& x = *inputs[0];
  if (counts_all_bytes(reduction, x)) {
    std::int64_t count =
        TrueFinder(x.is_contiguous() ? x : x.view(permute(x.layout(), x.layout().memory_order())),
                   {})
            .count();
    const Layout one = with_names(Layout::contiguous(Shape(x.ndim(), 1)), x.layout().names);
    const Tensor total(Blob(&count, one, DType::kInt64), {});
    const Reduction sum{.keepdims = reduction.keepdims};
    return run(OneReduction(sum, total), std::array{&total});
  }
  const OneReduction formula(reduction, x);
  const std::optional<Tensor> part = deciding_part(reduction, x);
  return part ? run(formula, std::array{&*part}) : run(formula, inputs);
}

}  // namespace

void reduce(const Reduction& reduction, const Tensor& output, Tensors inputs,
            const Options& options) {
  with_least_work(reduction, inputs, [&](const Formula& formula, Tensors given) {
    run(formula, std::array{&output}, given, options);
  });
}

Tensor reduce_new(const Reduction& reduction, Tensors inputs, const Options& options) {
  return with_least_work(reduction, inputs, [&](const Formula& formula, Tensors given) {
    return run_new(formula, given, options);
  });
}

}  // namespace tblob::core
