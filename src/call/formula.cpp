#include "call/formula.hpp"

#include <atomic>

#include "lower/lower.hpp"
#include "platform/float_mode.hpp"

namespace tblob::core {

Formula::Formula() {
  static constinit std::atomic<std::int64_t> next{kFirstFreeId};
  id_ = next.fetch_add(1, std::memory_order_relaxed);
}

namespace {

struct LargeInteger {
  double element;
  Number number;
};

/// Only those inputs count that step along every axis of the result, and so have a say on each.
Layout in_shared_order(const Layout& result, Tensors inputs) {
  std::optional<Layout> shared;
  for (const Tensor* input : inputs) {
    const Layout& own = input->layout();
    bool counts = own.ndim() == result.ndim() && own.names == result.names;
    for (int axis = 0; counts && axis < own.ndim(); ++axis)
      counts = result.shape[axis] == 1 || (own.shape[axis] > 1 && own.strides[axis] != 0);
    if (!counts) continue;
    Layout ordered = result;
    ordered.strides = own.strides;
    ordered = ordered.dense_like();
    ordered.canonicalize();
    if (shared && shared->strides != ordered.strides) return result;
    shared = ordered;
  }
  return shared.value_or(result);
}

}  // namespace

Term cast_to_output(Builder& builder, Term term, DType output, const Options& options) {
  if (options.same_kind && !options.saturate) builder.require_same_kind(term, output);
  return builder.cast(term, output, options.saturate);
}

Tensor scalar_of(const Number& number) {
  const DefaultFloatMode mode;
  const Constant element = number.to_constant();
  if (number.kind != kSignedKind || element.dtype != DType::kFloat64)
    return Tensor::weak_scalar(element.dtype, element.bytes.data());
  const LargeInteger large{element.real(), number};
  return Tensor::large_integer(std::as_bytes(std::span(&large, 1)));
}

Number number_in(const Tensor& scalar) {
  if (!scalar.is_large_integer()) return Number::of_element(scalar.dtype(), scalar.data());
  LargeInteger large{};
  std::memcpy(&large, scalar.data(), sizeof(large));
  return large.number;
}

Application::Application(const Formula& formula, Tensors inputs, const Options& options)
    : formula_(formula),
      inputs_(inputs),
      options_(options),
      builder_(evaluate_constants, options.saturate) {
  if (inputs.size() > kMaxInputs)
    fail(TB_ERROR_ARGUMENT, inputs.size(), " inputs are more than the limit of ", kMaxInputs);
  if (formula.is_shaped()) builder_.track_shapes(layouts_of(inputs));
  Terms terms;
  for (const Tensor* input : inputs) {
    const int source = static_cast<int>(terms.size());
    terms.push_back(input->is_weak() ? builder_.parameter(source, input->dtype(), input->data(),
                                                          number_in(*input))
                                     : builder_.input(source, input->dtype()));
  }
  results_ = formula.build(builder_, terms);
}

DTypes Application::result_dtypes() const {
  DTypes dtypes;
  for (const Term result : results_) dtypes.push_back(builder_.dtype(result));
  return dtypes;
}

Layout Application::result_layout(std::size_t result) {
  const Layout layout = formula_.is_shaped()
                            ? builder_.layout(results_[result])
                            : formula_.broadcast_layout(layouts_of(inputs_), result);
  return options_.keep_order ? in_shared_order(layout, inputs_) : layout;
}

Program Application::finish(Tensors outputs) {
  for (std::size_t i = 0; i < results_.size(); ++i)
    results_[i] = cast_to_output(builder_, results_[i], outputs[i]->dtype(), options_);
  return finish();
}

Program Application::finish() { return builder_.finish(results_); }

}  // namespace tblob::core
