#include "ops/arrange.hpp"

#include "ops/indexing.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {
namespace {

/// Each input goes straight to the dtype of an output that the caller gives.
class OneMovement final : public Formula {
 public:
  OneMovement(const Movement& how, const Tensor* output, const Options& options,
              std::optional<std::int64_t> first_input_at = std::nullopt)
      : Formula(kMovementId),
        how_(how),
        output_(output),
        options_(options),
        first_input_at_(first_input_at) {
    set_shaped();
    parameters_ = {
        static_cast<std::uint64_t>(how.kind) << 32 | static_cast<std::uint32_t>(how.mode),
        how.axes.size() << 32 | how.numbers.size(),
        static_cast<std::uint64_t>(first_input_at.value_or(INT64_MIN))};
    for (const int axis : how.axes) parameters_.push_back(axis);
    for (const std::int64_t number : how.numbers) parameters_.push_back(number);
  }

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    Terms terms = inputs;
    for (Term& term : terms) {
      if (output_ != nullptr) term = cast_to_output(builder, term, output_->dtype(), options_);
    }
    return {builder.move(how_, terms)};
  }
  std::span<const std::uint64_t> parameters() const override { return parameters_; }
  std::optional<std::int64_t> first_input_at() const override { return first_input_at_; }

 private:
  const Movement& how_;
  const Tensor* output_;
  const Options& options_;
  std::optional<std::int64_t> first_input_at_;
  SmallVector<std::uint64_t, 24> parameters_;
};

std::optional<Tensor> run_into(const Formula& formula, const Tensor* output, Tensors inputs,
                               const Options& options) {
  if (output == nullptr) return run_new(formula, inputs, options);
  run(formula, std::array{output}, inputs, options);
  return std::nullopt;
}

/// How many elements into the output the input starts, if it is the middle of that already.
std::optional<std::int64_t> place_in(const Tensor& output, const Tensor& input,
                                     const Shape& widths) {
  const Layout& given = input.layout();
  if (output.dtype() != input.dtype() || output.ndim() != input.ndim() ||
      widths.size() != 2 * given.shape.size() || input.count() == 0 || output.count() == 0)
    return std::nullopt;
  const bool has_names = given.is_named() && output.layout().is_named();
  Layout middle = has_names ? permute_named(output.layout(), given.names) : output.layout();
  for (int axis = 0; axis < input.ndim(); ++axis) {
    const std::int64_t start = widths[2 * static_cast<std::size_t>(axis)];
    if (start < 0 || start > middle.shape[axis] - given.shape[axis]) return std::nullopt;
    middle = slice(middle, axis, start, start + given.shape[axis]);
  }
  if (!same_elements(output.blob().view(middle), input.blob())) return std::nullopt;
  return middle.offset - output.layout().offset;
}

/// Each place along an axis, as often as its count says.
Tensor repeated_places(std::span<const std::int64_t> counts) {
  std::int64_t total = 0;
  for (const std::int64_t count : counts)
    total = detail::checked_add(total, require_count(count), "the repeated extent");
  Tensor places = Tensor::allocate(Layout::contiguous({total}), DType::kInt64);
  auto* next = reinterpret_cast<std::int64_t*>(places.data());
  for (std::int64_t place = 0; place < std::ssize(counts); ++place)
    next = std::fill_n(next, counts[place], place);
  return places;
}

}  // namespace

std::optional<Tensor> arrange(const Movement& how, const Tensor* output, Tensors inputs,
                              const Options& options) {
  return run_into(OneMovement(how, output, options), output, inputs, options);
}

std::optional<Tensor> pad(const Movement& how, const Tensor* output, const Tensor& input,
                          const Tensor* value, const Options& options) {
  std::optional<Tensor> zero;  // of a dtype that no constant has
  if (value == nullptr && how.mode == TB_PAD_CONSTANT && !has_constants(input.dtype()))
    value = &zero.emplace(Tensor::allocate({}, input.dtype(), kDefaultAlignment, Contents::kZeros));
  TensorList inputs{&input};
  if (value != nullptr) inputs.push_back(value);
  const bool may_be_inside = output != nullptr && output->blob().device().is_host() &&
                             input.blob().device().is_host() &&
                             may_share_memory(output->blob(), input.blob());
  return run_into(OneMovement(how, output, options,
                              may_be_inside ? place_in(*output, input, how.numbers) : std::nullopt),
                  output, inputs, options);
}

Tensor repeat(const Tensor& input, const Tensor& counts, int axis, const Options& options) {
  axis = detail::resolve_axis(axis, input.ndim());
  if (!is_computable(counts.dtype()) || !is_kind(counts.dtype(), kIntegers))
    fail(TB_ERROR_DTYPE, "repeat counts must be integers, not ", counts.dtype());
  if (counts.ndim() > 1 || (counts.count() != 1 && counts.count() != input.shape()[axis])) {
    fail(TB_ERROR_SHAPE, "repeat counts of shape ", counts.shape(), " do not fit axis ", axis,
         " of extent ", input.shape()[axis]);
  }
  const Tensor wide = Tensor::allocate(Layout::contiguous(counts.shape()), DType::kInt64);
  copy(wide, unnamed(counts), {.saturate = true});
  const std::span list(reinterpret_cast<const std::int64_t*>(wide.data()), wide.count());
  if (list.size() == 1)
    return arrange({Movement::Kind::kRepeat, {axis}, list}, nullptr, std::array{&input}, options)
        .value();
  const Tensor places = repeated_places(list);
  return take_new({.axis = axis}, input, std::array{&places}, options);
}

}  // namespace tblob::core
