#include "ops/reduce.hpp"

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

}  // namespace

void reduce(const Reduction& reduction, const Tensor& output, Tensors inputs,
            const Options& options) {
  run(OneReduction(reduction, *inputs[0]), std::array{&output}, inputs, options);
}

Tensor reduce_new(const Reduction& reduction, Tensors inputs, const Options& options) {
  return run_new(OneReduction(reduction, *inputs[0]), inputs, options);
}

}  // namespace tblob::core
