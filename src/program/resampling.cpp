// resample. Its weights are formulas too, so the kernel knows no filter.
#include "program/functions.hpp"

namespace tblob::core {
namespace {

enum Method : std::uint8_t { kLinear, kNearest, kCubic };

/// Sums of more terms are taken in float64, where they do not stall.
constexpr std::int64_t kMostSingleTaps = 512;

/// Resizes one axis from `from` to `to` elements. Lengths count in halves of 1 / `to` of an old
/// element, so they are whole numbers, and a weight at the end of the filter is exactly 0.
class Filter {
 public:
  Filter(const Function& how, std::int64_t from, std::int64_t to)
      : method_(how.choice),
        from_(from),
        to_(to),
        unit_(how.truth.value_or(true) ? std::max(from, to) : to),
        radius_(method_ == kCubic ? 2 : 1) {}

  std::int64_t taps() const {
    return method_ == kNearest ? 1 : std::min(ceil_div(2 * radius_ * unit_, to_), from_);
  }

  /// `dtype` is that of the sums.
  Symbol apply(const Symbol& x, int axis, DType dtype) const {
    Builder& builder = x.builder();
    const auto counting = [&](std::int64_t count) {
      return x.with(builder.arange(0, count, 1)).as(DType::kFloat64);
    };
    const Symbol centres = (counting(to_) * 2 + 1) * from_;
    const std::int64_t lead = method_ == kNearest ? 0 : 2 * radius_ * unit_ - to_;
    const Symbol starts =
        ((centres - lead) / (2 * to_))(TB_OP_FLOOR)(TB_OP_CLIP, 0, from_ - taps());
    const Symbol places = (starts + counting(taps()).reshaped({taps(), 1})) * (2 * to_) + to_;
    const Symbol weights = weights_at((places - centres)(TB_OP_ABS) / (2 * unit_));
    const bool is_table = builder.instruction(x.term()).opcode == kInput;
    return x.with(builder.add(
        kResample, dtype, {x.value(), starts.as(DType::kInt64).value(), weights.as(dtype).value()},
        AxisSet{1} << axis, is_table, 0, to_));
  }

 private:
  /// Each column adds up to 1, also where the filter reaches past the ends.
  Symbol weights_at(const Symbol& distances) const {
    const Symbol& d = distances;
    if (method_ == kNearest) return d.with(1.0).broadcast_like(d.layout());
    const Symbol raw = method_ == kLinear
                           ? (d.with(1) - d)(TB_OP_RELU)
                           : (d < 1).choose((d * 1.5 - 2.5) * d * d + 1,
                                            (d < 2).choose(((d * -0.5 + 2.5) * d - 4) * d + 2, 0));
    return raw / d.with(d.builder().reduce({TB_REDUCE_SUM, true, {0}}, raw.term()));
  }

  std::size_t method_;
  std::int64_t from_;
  std::int64_t to_;
  std::int64_t unit_;  ///< Half the length that counts as 1 for the filter.
  std::int64_t radius_;
};

bool is_read_by_kernels(DType dtype) { return std::ranges::count(kResampledDTypes, dtype) > 0; }

/// The kernels widen what they read.
Symbol source_for(Symbol x, DType dtype) {
  const Instruction& made = x.builder().instruction(x.term());
  if (made.opcode == kCast && made.dtype == DType::kFloat32 &&
      is_read_by_kernels(made.argument_dtype) && itemsize(made.argument_dtype) < 4)
    x = x.with(Term{made.slots[0]});
  return dtype == DType::kFloat32 && is_read_by_kernels(x.dtype()) ? x : x.as(dtype);
}

}  // namespace

Symbol resample(const Function& how, const Arguments& arguments) {
  const Symbol given = arguments.first().as_operand();
  if (given.is(kComplexKind))
    detail::fail(TB_ERROR_DTYPE, "resample is not defined for ", given.dtype());
  Builder& builder = given.builder();
  const Axes axes = how.axes_in(given.layout());
  const std::span<const Term> sizes = arguments.all(0);
  if (sizes.size() != axes.size() && sizes.size() != 1)
    detail::fail(TB_ERROR_SHAPE, sizes.size(), " sizes do not fit the axes ", axes);
  Shape shape = given.shape();
  const DType result = given.dtype() == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
  DType dtype = result;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::int64_t from = shape[axes[i]];
    const std::int64_t to = shape[axes[i]] = builder.integer_in(sizes[i % sizes.size()], "a size");
    if (to < 1 || from == 0)
      detail::fail(TB_ERROR_SHAPE, "axis ", axes[i], " cannot be resampled from size ", from,
                   " to size ", to);
    for (const std::int64_t extent : {from, to})
      require_reducible(Layout::contiguous({extent}), "resample");
    if (Filter(how, from, to).taps() > kMostSingleTaps) dtype = DType::kFloat64;
  }
  require_reducible(Layout::contiguous(shape), "resample");
  if (element_count(shape) == 0)
    return given.with(0).as(result).broadcast_like(
        with_names(Layout::contiguous(shape), given.layout().names));

  // The slowest axis comes first, since only the first can be read from the input a few rows at a
  // time. Reversed channels, as in BGR, are turned round only afterwards.
  Symbol x = source_for(given, dtype);
  const bool is_input = builder.instruction(x.term()).opcode == kInput;
  const Layout memory = is_input ? builder.memory_of(x.term()) : x.layout();
  const auto turned = [&](Symbol own) {
    for (int axis = 0; axis < memory.ndim(); ++axis) {
      if (memory.strides[axis] < 0 && shape[axis] == memory.shape[axis])
        own = own.view(flip(own.layout(), axis));
    }
    return own;
  };
  x = turned(x);
  for (const int axis : memory.memory_order()) {
    if (shape[axis] != memory.shape[axis])
      x = Filter(how, memory.shape[axis], shape[axis]).apply(x, axis, dtype);
  }
  return turned(x.as(result));
}

}  // namespace tblob::core
