#include "graph/operators.hpp"

#include <numeric>

namespace tblob::core::operators {
namespace {

Operator on_axes(const char* name, std::function<Rearrangement(const Layout&)> rearrange) {
  return {.kind = Operator::Kind::kAxes, .name = name, .rearrange = std::move(rearrange)};
}

Operator picking(const char* name, Pick pick) {
  return {.kind = Operator::Kind::kPick, .name = name, .pick = std::move(pick)};
}

/// For a view that keeps the elements in row-major order.
template <class View>
Operator in_order(const char* name, View view) {
  return on_axes(name, [view](const Layout& layout) {
    const Layout result = view(layout);
    Axes axes(layout.shape.size(), 0);
    std::iota(axes.begin(), axes.end(), 0);
    return Rearrangement{axes, result.shape, result.names};
  });
}

/// For a view that moves named axes, and adds or drops some of extent 1.
Operator by_name(const char* name, Layout (*view)(const Layout&, const Names&),
                 const Names& names) {
  return on_axes(name, [view, names](const Layout& layout) {
    const Layout result = view(layout, names);
    Axes axes;
    for (int axis = 0; axis < layout.ndim(); ++axis) {
      if (!names.find(layout.names[axis])) axes.push_back(axis);
    }
    for (int i = 0; i < names.size(); ++i) {
      if (const std::optional<int> axis = layout.names.find(names[i])) axes.push_back(*axis);
    }
    return Rearrangement{axes, result.shape, names};
  });
}

}  // namespace

Operator constant(const Tensor& tensor) {
  require_host(tensor);
  return {.kind = Operator::Kind::kConstant, .name = "constant", .constant = tensor};
}

Operator elementwise(tb_op op) {
  return {.kind = Operator::Kind::kOp, .name = op_info(op).name.data(), .op = op};
}

Operator reduce(const Reduction& reduction) {
  return {.kind = Operator::Kind::kReduction,
          .name = reduction.info().name.data(),
          .reduction = std::make_shared<Reduction>(reduction)};
}

Operator cast(DType target) {
  return {.kind = Operator::Kind::kCast, .name = "cast", .target = target};
}

Operator slice(int axis, std::int64_t start, std::int64_t stop, std::int64_t step) {
  return picking(
      "slice", [=](const Layout& layout) { return tblob::slice(layout, axis, start, stop, step); });
}

Operator select(int axis, std::int64_t index) {
  return picking("select",
                 [=](const Layout& layout) { return tblob::select(layout, axis, index); });
}

Operator flip(int axis) {
  return picking("flip", [=](const Layout& layout) { return tblob::flip(layout, axis); });
}

Operator broadcast_to(const Shape& shape) {
  return picking("broadcast_to",
                 [=](const Layout& layout) { return tblob::broadcast_to(layout, shape); });
}

Operator permute(const Axes& axes) {
  return on_axes("permute", [=](const Layout& layout) {
    const Layout result = tblob::permute(layout, axes);
    Axes resolved;
    for (const int axis : axes) resolved.push_back(detail::resolve_axis(axis, layout.ndim()));
    return Rearrangement{resolved, result.shape, result.names};
  });
}

Operator permute_named(const Names& names) {
  return by_name("permute_named", tblob::permute_named, names);
}

Operator rearrange(const Names& names) { return by_name("rearrange", align_to, names); }

Operator reshape(const Shape& shape, const Names& names) {
  return in_order("reshape", [=](const Layout& layout) {
    return tblob::with_names(tblob::reshape(layout, shape), names);
  });
}

Operator with_names(const Names& names) {
  return in_order("with_names",
                  [=](const Layout& layout) { return tblob::with_names(layout, names); });
}

Operator expand_dims_named(std::string_view name, int axis) {
  return in_order("expand_dims_named", [name = std::string(name), axis](const Layout& layout) {
    return tblob::expand_dims_named(layout, name, axis);
  });
}

Operator squeeze_named(const std::optional<Names>& names) {
  return in_order("squeeze_named", [=](const Layout& layout) {
    return names ? tblob::squeeze_named(layout, *names) : squeeze(layout);
  });
}

Operator combine_axes(const Names& names, std::string_view name) {
  return on_axes("combine_axes", [names, name = std::string(name)](const Layout& layout) {
    return detail::plan_combination(layout, names, name);
  });
}

}  // namespace tblob::core::operators
