#include "arguments.hpp"

using namespace tblob;
using namespace tblob::capi;

tb_status tb_reshape(const tb_tensor* tensor, const int64_t* shape, int32_t ndim, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return reshape(layout, per_axis(shape, ndim, "the shape"));
  });
}

tb_status tb_reshape_with(const tb_tensor* tensor, const int64_t* shape, int32_t ndim,
                          tb_order order, tb_copy_mode copy, tb_tensor** out) {
  return give_tensor(__func__, {{"tensor", tensor}}, out, [&] {
    return core::reshape(deref(tensor), per_axis(shape, ndim, "the shape"), {}, order_of(order),
                         copy_mode_of(copy));
  });
}

tb_status tb_flatten(const tb_tensor* tensor, int32_t first, int32_t last, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return flatten(layout, first, last); });
}

tb_status tb_flatten_to(const tb_tensor* tensor, int32_t ndim, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return flatten_to(layout, ndim); });
}

tb_status tb_flatten_around(const tb_tensor* tensor, int32_t first, int32_t last, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return flatten_around(layout, first, last); });
}

tb_status tb_permute(const tb_tensor* tensor, const int32_t* axes, int32_t ndim, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return permute(layout, per_axis(axes, ndim, "the axes"));
  });
}

tb_status tb_transpose(const tb_tensor* tensor, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) { return transpose(layout); });
}

tb_status tb_slice(const tb_tensor* tensor, int32_t axis, int64_t start, int64_t stop, int64_t step,
                   tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return slice(layout, axis, start, stop, step); });
}

tb_status tb_slice_axes(const tb_tensor* tensor, const int32_t* axes, const int64_t* starts,
                        const int64_t* stops, const int64_t* steps, int32_t count,
                        tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](Layout layout) {
    per_axis(starts, count, "the starts");
    per_axis(stops, count, "the stops");
    if (axes != nullptr) detail::axis_set(per_axis(axes, count, "the axes"), layout.ndim());
    for (int32_t i = 0; i < count; ++i) {
      layout = slice(std::move(layout), axes != nullptr ? axes[i] : i, starts[i], stops[i],
                     steps != nullptr ? steps[i] : 1);
    }
    return layout;
  });
}

tb_status tb_sliding_windows(const tb_tensor* tensor, const int32_t* axes, const int64_t* lengths,
                             int32_t count, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return sliding_windows(layout, per_axis(axes, count, "the axes"),
                           per_axis(lengths, count, "the lengths"));
  });
}

tb_status tb_select(const tb_tensor* tensor, int32_t axis, int64_t index, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return tblob::select(layout, axis, index); });
}

tb_status tb_flip(const tb_tensor* tensor, int32_t axis, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) { return flip(layout, axis); });
}

tb_status tb_broadcast_to(const tb_tensor* tensor, const int64_t* shape, int32_t ndim,
                          tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return broadcast_to(layout, per_axis(shape, ndim, "the shape"));
  });
}

tb_status tb_squeeze(const tb_tensor* tensor, const int32_t* axes, int32_t count, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return axes == nullptr && count == 0 ? squeeze(layout)
                                         : squeeze(layout, per_axis(axes, count, "the axes"));
  });
}

tb_status tb_expand_dims(const tb_tensor* tensor, int32_t axis, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return expand_dims(layout, axis); });
}

tb_status tb_reinterpret(const tb_tensor* tensor, tb_dtype dtype, tb_tensor** out) {
  return give_tensor(__func__, {{"tensor", tensor}}, out, [&] {
    const core::Tensor& source = deref(tensor);
    return source.view(source.blob().reinterpret(dtype_from_flag(dtype)));
  });
}

tb_status tb_along(const tb_tensor* tensor, const int32_t* axes, int32_t count, int64_t index,
                   tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return along(layout, per_axis(axes, count, "the axes"), index);
  });
}

tb_status tb_count_along(const tb_tensor* tensor, const int32_t* axes, int32_t count,
                         int64_t* out) {
  return give(__func__, {{"tensor", tensor}}, out, [&] {
    return count_along(deref(tensor).layout(), per_axis(axes, count, "the axes"));
  });
}
