// Views and changes of layout, for a Tensor and a Variable alike.
#include "views.hpp"

#include "tblob/handles/functions.hpp"

namespace tblob::python {
namespace {

template <Array T>
void bind_shared_views(nb::module_& module) {
  define(
      module, "permute", +[](const T& x, const Axes& axes) { return x.permute(axes); });
  define(
      module, "flip", +[](const T& x, int axis) { return x.flip(axis); });
  define(
      module, "diagonal", +[](const T& x, std::int64_t offset, int axis1, int axis2) {
        return diagonal(x, offset, axis1, axis2);
      });
  define(
      module, "broadcast_to",
      +[](const T& x, const Shape& shape) { return x.broadcast_to(shape); });
  define(
      module, "expand_dims", +[](const T& x, int axis) { return with_new_axis(x, axis); });
  define(
      module, "expand_dims_named", +[](const T& x, const std::string& name, int axis) {
        return x.expand_dims_named(name, axis);
      });
  define(
      module, "with_names", +[](const T& x, const Names& names) { return x.with_names(names); });
  define(
      module, "find_axis",
      +[](const T& x, const std::string& name) { return layout_of(x).axis(name); });
  define(
      module, "find_axes", +[](const T& x, const Names& names) {
        return tuple_of(detail::find_axes(layout_of(x), names));
      });
}

void bind_tensor_views(nb::module_& module) {
  define(
      module, "transpose", +[](const Tensor& x) { return x.transpose(); });
  define(
      module, "squeeze", +[](const Tensor& x, const Axes& axes) { return x.squeeze(axes); });
  define(
      module, "flatten", +[](const Tensor& x, int first, int last, nb::handle copy) {
        const CopyMode mode = copy_mode(copy);
        const Layout merged = flatten(Layout::contiguous(x.shape()), first, last);
        const Unlocked unlocked(mode == TB_COPY_NEVER ? 0 : x.count());
        return x.reshape(merged.shape, Order::kC, mode);
      });
  define(
      module, "view", +[](const Tensor& x, DType dtype) {
        try {
          return x.reinterpret(dtype);
        } catch (const Error& error) {
          if (error.status() != TB_ERROR_NEEDS_COPY) throw;
          raise(PyExc_ValueError, cause_of(error), "; call view() on a copy()");
        }
      });
  define(
      module, "broadcast_shapes", +[](const Shape& a, const Shape& b) {
        if (std::ranges::any_of(b, [](std::int64_t extent) { return extent < 0; }))
          raise(PyExc_ValueError, "shape ", b, " has a negative extent");
        return tuple_of(broadcast_shapes(a, b));
      });
  define(
      module, "sliding_windows", +[](const Tensor& x, const Axes& axes, const Shape& lengths) {
        return x.sliding_windows(axes, lengths);
      });
  define(
      module, "reshape",
      +[](const Tensor& x, const Shape& shape, nb::handle given, nb::handle copy) {
        const CopyMode mode = copy_mode(copy);
        const Order order = order_like(x, given);
        const Unlocked unlocked(mode == TB_COPY_NEVER ? 0 : x.count());
        return x.reshape(shape, order, mode);
      });
  define(
      module, "rearrange", +[](const Tensor& x, const Names& names) {
        const Unlocked unlocked(x.count());
        return x.rearrange(names);
      });
  define(
      module, "combine_axes",
      +[](const Tensor& x, const Names& names, const std::string& name, nb::handle copy) {
        const CopyMode mode = copy_mode(copy);
        const Unlocked unlocked(x.count());
        return x.combine_axes(names, name, mode);
      });
}

Variable reversed_axes(const Variable& x) {
  Axes axes;
  for (int axis = rank_of(x); axis-- > 0;) axes.push_back(axis);
  return x.permute(axes);
}

/// A graph copies where it must, so `copy` means nothing here.
void bind_variable_views(nb::module_& module) {
  define(module, "transpose", reversed_axes);
  define(
      module, "squeeze", +[](const Variable& x, const Axes& axes) {
        return reshaped(x, squeeze(layout_of(x), axes));
      });
  define(
      module, "flatten", +[](const Variable& x, int first, int last, nb::handle /*copy*/) {
        return reshaped(x, flatten(layout_of(x), first, last));
      });
  define(
      module, "reshape", +[](const Variable& x, Shape shape, Order order, nb::handle /*copy*/) {
        if (order != Order::kF) return x.reshape(shape);
        std::reverse(shape.begin(), shape.end());
        return reversed_axes(reversed_axes(x).reshape(shape));
      });
  define(
      module, "rearrange",
      +[](const Variable& x, const Names& names) { return x.rearrange(names); });
  define(
      module, "combine_axes",
      +[](const Variable& x, const Names& names, const std::string& name, nb::handle /*copy*/) {
        return x.combine_axes(names, name);
      });
}

}  // namespace

void bind_views(nb::module_& module) {
  bind_shared_views<Tensor>(module);
  bind_shared_views<Variable>(module);
  bind_tensor_views(module);
  bind_variable_views(module);
}

}  // namespace tblob::python
