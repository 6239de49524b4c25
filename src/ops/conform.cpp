#include "ops/conform.hpp"

#include "ops/create.hpp"

namespace tblob::core {

bool meets(const Tensor& tensor, const Needs& needs) {
  const Layout& layout = tensor.layout();
  const auto address = reinterpret_cast<std::uintptr_t>(
      tensor.blob().device().has_addresses() ? tensor.blob().base() : nullptr);
  return tensor.dtype() == needs.dtype &&
         (needs.order == Order::kAny || layout.is_contiguous(needs.order)) &&
         (address + tensor.blob().byte_offset()) % needs.alignment == 0 &&
         (!needs.writable || (!tensor.is_read_only() && !layout.may_overlap_itself())) &&
         (!needs.no_negative_strides || layout.reach().low == 0) &&
         (!needs.dense || layout.is_dense());
}

Tensor reshape(const Tensor& tensor, Shape shape, const Names& names, Order order, CopyMode mode) {
  detail::resolve_shape(shape, tensor.count());
  order = detail::counting_order(tensor.layout(), order);
  if (mode == CopyMode::kAlways ||
      (mode == CopyMode::kIfNeeded && !try_reshape(tensor.layout(), shape, order))) {
    return reshape(clone(tensor, tensor.dtype(), order), shape, names, order, CopyMode::kNever);
  }
  return tensor.view(with_names(tblob::reshape(tensor.layout(), shape, order), names));
}

Tensor combine_axes(const Tensor& tensor, const Names& names, std::string_view name,
                    CopyMode mode) {
  const detail::Combination plan = detail::plan_combination(tensor.layout(), names, name);
  return reshape(tensor.view(permute(tensor.layout(), plan.permutation)), plan.shape, plan.names,
                 Order::kC, mode);
}

Tensor rearrange(const Tensor& tensor, const Names& names) {
  Tensor aligned = tensor.view(align_to(tensor.layout(), names));
  return aligned.is_contiguous() ? aligned : clone(aligned, tensor.dtype(), Order::kC);
}

}  // namespace tblob::core
