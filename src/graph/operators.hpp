// The operators that a graph can hold. Those on axes follow the views of the same names.
#pragma once

#include "graph/variable.hpp"

namespace tblob::core::operators {

Operator constant(const Tensor& tensor);
Operator elementwise(tb_op op);
Operator reduce(const Reduction& reduction);
Operator cast(DType target);
Operator slice(int axis, std::int64_t start, std::int64_t stop, std::int64_t step);
Operator select(int axis, std::int64_t index);
Operator flip(int axis);
Operator broadcast_to(const Shape& shape);
Operator permute(const Axes& axes);
Operator permute_named(const Names& names);
Operator rearrange(const Names& names);
Operator reshape(const Shape& shape, const Names& names);
Operator with_names(const Names& names);
Operator expand_dims_named(std::string_view name, int axis);
/// Without names, every axis of extent 1.
Operator squeeze_named(const std::optional<Names>& names);
Operator combine_axes(const Names& names, std::string_view name);

}  // namespace tblob::core::operators
