#include "ops/elementwise.hpp"

#include "call/cache.hpp"

namespace tblob::core {
namespace {

struct OneOperation final : Formula {
  explicit OneOperation(tb_op op) : Formula(op_info(op).op) {}

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    return {builder.apply(static_cast<tb_op>(id()), inputs)};
  }
};

struct KernelInputs final : Formula {
  explicit KernelInputs(const CallerKernel& kernel) : Formula(kCallerKernelId, &kernel) {}

  Terms build(Builder& builder, std::span<const Term> inputs) const override {
    Terms converted;
    for (const Term input : inputs)
      converted.push_back(builder.cast(input, kernel()->inputs[converted.size()]));
    return converted;
  }
};

}  // namespace

void apply(tb_op op, const Tensor& output, Tensors inputs, const Options& options) {
  run(OneOperation(op), std::array{&output}, inputs, options);
}

DType result_dtype(tb_op op, Tensors inputs) {
  return Application(OneOperation(op), inputs).result_dtypes()[0];
}

Tensor apply_new(tb_op op, Tensors inputs, const Options& options) {
  return run_new(OneOperation(op), inputs, options);
}

void map(const CallerKernel& kernel, const Tensor& output, Tensors inputs, const Options& options) {
  CallCache& cache = CallCache::of_this_thread();
  std::unique_ptr<CallSlot> slot =
      cache.spare ? std::move(cache.spare) : std::make_unique<CallSlot>();
  run(KernelInputs(kernel), std::array{&output}, inputs, options, slot.get());
  cache.spare = std::move(slot);
}

}  // namespace tblob::core
