#include "ops/assembly.hpp"

#include "call/copy_list.hpp"
#include "ops/create.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {

Assembly::Assembly(const Tensor* output, const Layout& result, DType dtype, const Options& options)
    : options_(options),
      is_new_(output == nullptr),
      result_(output != nullptr ? output->view(checked_result(*output, result, 0))
                                : Tensor::allocate(result, dtype)),
      target_(unnamed(result_)) {}

Tensor Assembly::apart(const Tensor& input) const {
  check_memory(input);
  return unnamed(!is_new_ && may_share_memory(input.blob(), target_.blob())
                     ? clone(input, input.dtype(), Order::kAny)
                     : input);
}

Tensor Assembly::finish() {
  if (pieces_.empty() || copy_in_slabs(target_, pieces_, options_)) return std::move(result_);
  CopyList waiting(options_);
  for (const Piece& piece : pieces_) {
    // A copy that may run at once finds its plan in the cache.
    is_new_ ? core::copy(target_.view(piece.part), piece.input, options_)
            : waiting.add(target_.view(piece.part), piece.input);
  }
  waiting.reserve();
  waiting.run();
  return std::move(result_);
}

}  // namespace tblob::core
