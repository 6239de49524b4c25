#include "ops/assembly.hpp"

#include "ops/create.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {

Assembly::Assembly(const Tensor* output, const Layout& result, DType dtype, const Options& options)
    : options_(options),
      result_(output != nullptr ? output->view(checked_result(*output, result, 0))
                                : Tensor::allocate(result, dtype)),
      target_(unnamed(result_)) {
  if (output != nullptr) waiting_.emplace(options);
}

Tensor Assembly::apart(const Tensor& input) const {
  check_memory(input);
  return unnamed(waiting_ && may_share_memory(input.blob(), target_.blob())
                     ? clone(input, input.dtype(), Order::kAny)
                     : input);
}

void Assembly::copy(const Layout& part, const Tensor& input) {
  waiting_ ? waiting_->add(target_.view(part), input)
           : core::copy(target_.view(part), input, options_);
}

Tensor Assembly::finish() {
  Tensor result = std::move(result_);
  if (waiting_) {
    waiting_->reserve();
    waiting_->run();
  }
  return result;
}

}  // namespace tblob::core
