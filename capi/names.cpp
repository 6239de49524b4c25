#include "arguments.hpp"

using namespace tblob;
using namespace tblob::capi;

tb_status tb_with_names(const tb_tensor* tensor, const char* names, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return with_names(layout, names_or_none(names)); });
}

tb_status tb_get_names(const tb_tensor* tensor, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {{"tensor", tensor}}, buffer, capacity, length, [&] {
    const Names& names = deref(tensor).layout().names;
    return names.empty() ? std::string() : to_string(names);
  });
}

tb_status tb_find_axis(const tb_tensor* tensor, const char* name, int32_t* out) {
  return give(__func__, {{"tensor", tensor}}, out,
              [&] { return deref(tensor).layout().axis(text_of(name, "the name")); });
}

tb_status tb_permute_named(const tb_tensor* tensor, const char* names, tb_tensor** out) {
  return give_view(__func__, tensor, out,
                   [&](const Layout& layout) { return permute_named(layout, names_of(names)); });
}

tb_status tb_permute_like(const tb_tensor* tensor, const tb_tensor* like, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return permute_named(layout, deref(like, "like").layout().names);
  });
}

tb_status tb_rearrange(const tb_tensor* tensor, const char* old_names, const char* new_names,
                       tb_tensor** out) {
  return give_tensor(__func__, {{"tensor", tensor}}, out, [&] {
    const core::Tensor& source = deref(tensor);
    return core::rearrange(
        old_names == nullptr ? source : source.view(with_names(source.layout(), old_names)),
        names_of(new_names));
  });
}

tb_status tb_reshape_like(const tb_tensor* tensor, const tb_tensor* like, tb_copy_mode copy,
                          tb_tensor** out) {
  return give_tensor(__func__, {{"tensor", tensor}, {"like", like}}, out, [&] {
    const Layout& target = deref(like, "like").layout();
    return core::reshape(deref(tensor), target.shape, target.names, Order::kC, copy_mode_of(copy));
  });
}

tb_status tb_expand_dims_named(const tb_tensor* tensor, const char* name, int32_t axis,
                               tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return expand_dims_named(layout, text_of(name, "the name"), axis);
  });
}

tb_status tb_squeeze_named(const tb_tensor* tensor, const char* names, tb_tensor** out) {
  return give_view(__func__, tensor, out, [&](const Layout& layout) {
    return names == nullptr ? squeeze(layout) : squeeze_named(layout, names);
  });
}

tb_status tb_combine_axes(const tb_tensor* tensor, const char* names, const char* name,
                          tb_copy_mode copy, tb_tensor** out) {
  return give_tensor(__func__, {{"tensor", tensor}}, out, [&] {
    return core::combine_axes(deref(tensor), names_of(names), text_of(name, "the name"),
                              copy_mode_of(copy));
  });
}
