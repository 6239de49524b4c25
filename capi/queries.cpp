#include "arguments.hpp"
#include "ops/format.hpp"
#include "tblob/describe.hpp"
#include "tensor/overlap.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

template <class T, class Ask>
tb_status query(const char* function, const tb_tensor* tensor, T* out, Ask ask) {
  return give(function, {{"tensor", tensor}}, out, [&] { return ask(deref(tensor)); });
}

void* data_of(const Blob& blob) {
  return blob.device().has_addresses() ? blob.data() : blob.base();
}

tb_info info_of(const core::Tensor& tensor) {
  const Blob& blob = tensor.blob();
  const std::optional<int64_t> c_step = tensor.layout().element_step(Order::kC);
  const std::optional<int64_t> f_step = tensor.layout().element_step(Order::kF);
  return {.size = sizeof(tb_info),
          .data = data_of(blob),
          .shape = blob.shape().data(),
          .strides = blob.strides().data(),
          .byte_offset = blob.byte_offset(),
          .count = blob.count(),
          .itemsize = blob.itemsize(),
          .c_step = c_step.value_or(0),
          .f_step = f_step.value_or(0),
          .has_c_step = c_step ? 1 : 0,
          .has_f_step = f_step ? 1 : 0,
          .ndim = blob.ndim(),
          .dtype = blob.type_flag(),
          .order = (c_step == 1 ? TB_ORDER_C : 0) | (f_step == 1 ? TB_ORDER_F : 0),
          .device_type = blob.device().type,
          .device_id = std::max(blob.device_id(), 0),
          .read_only = tensor.is_read_only() ? 1 : 0,
          .unflagged = tensor.is_unflagged() ? 1 : 0,
          .foreign = core::is_foreign(tensor.storage()) ? 1 : 0};
}

core::Tensor item_of(const tb_tensor* tensor, const int64_t* index, int32_t ndim) {
  const core::Tensor& whole = deref(tensor);
  return whole.view(Layout{{}, {}, whole.layout().offset_of(per_axis(index, ndim, "the index"))});
}

}  // namespace

tb_status tb_get_ndim(const tb_tensor* tensor, int32_t* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.ndim(); });
}

tb_status tb_get_shape(const tb_tensor* tensor, const int64_t** out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.shape().data(); });
}

tb_status tb_get_strides(const tb_tensor* tensor, const int64_t** out) {
  return query(__func__, tensor, out,
               [](const core::Tensor& t) { return t.layout().strides.data(); });
}

tb_status tb_get_dtype(const tb_tensor* tensor, tb_dtype* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.dtype(); });
}

tb_status tb_get_count(const tb_tensor* tensor, int64_t* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.count(); });
}

tb_status tb_get_nbytes(const tb_tensor* tensor, int64_t* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.blob().nbytes(); });
}

tb_status tb_get_data(const tb_tensor* tensor, void** out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return data_of(t.blob()); });
}

tb_status tb_get_byte_offset(const tb_tensor* tensor, int64_t* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.blob().byte_offset(); });
}

tb_status tb_is_read_only(const tb_tensor* tensor, int32_t* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.is_read_only(); });
}

tb_status tb_is_contiguous(const tb_tensor* tensor, int32_t* out) {
  return query(__func__, tensor, out, [](const core::Tensor& t) { return t.is_contiguous(); });
}

tb_status tb_is_f_contiguous(const tb_tensor* tensor, int32_t* out) {
  return query(__func__, tensor, out,
               [](const core::Tensor& t) { return t.layout().is_contiguous(Order::kF); });
}

tb_status tb_get_byte_strides(const tb_tensor* tensor, int64_t* out, int32_t capacity) {
  return guard(__func__, {{"tensor", tensor}},
               [&] { store_per_axis(deref(tensor).blob().byte_strides(), out, capacity); });
}

tb_status tb_get_device(const tb_tensor* tensor, int32_t* device_type, int32_t* device_id) {
  return query(__func__, tensor, device_type, [&](const core::Tensor& t) {
    deref(device_id, "device_id") = std::max(t.blob().device_id(), 0);
    return t.blob().device().type;
  });
}

tb_status tb_may_share_memory(const tb_tensor* a, const tb_tensor* b, int32_t* out) {
  return give(__func__, {}, out, [&] {
    const Blob& first = deref(a).blob();
    const Blob& second = deref(b).blob();
    const bool can_meet =
        first.device().is_host() ? second.device().is_host() : first.device() == second.device();
    return can_meet && core::may_share_memory(first, second);
  });
}

tb_status tb_get_info(const tb_tensor* tensor, tb_info* out) {
  constexpr uint64_t kFirstSize = offsetof(tb_info, unflagged);
  return guard(__func__, {{"tensor", tensor}}, [&] {
    const uint64_t size = deref(out, "out").size;
    tb_info info = info_of(deref(tensor));
    if (size < kFirstSize)
      fail(TB_ERROR_VERSION, "the size field of tb_info is ", size, " and not its sizeof");
    info.size = size < sizeof(info) ? kFirstSize : sizeof(info);
    std::memcpy(out, &info, info.size);
  });
}

tb_status tb_get_item(const tb_tensor* tensor, const int64_t* index, int32_t ndim, tb_dtype dtype,
                      void* value) {
  return guard(__func__, {{"tensor", tensor}},
               [&] { core::copy(element_of(dtype, value), item_of(tensor, index, ndim)); });
}

tb_status tb_set_item(tb_tensor* tensor, const int64_t* index, int32_t ndim, tb_dtype dtype,
                      const void* value) {
  return guard(__func__, {{"tensor", tensor}},
               [&] { core::copy(item_of(tensor, index, ndim), element_of(dtype, value)); });
}

tb_status tb_describe(const tb_tensor* tensor, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {{"tensor", tensor}}, buffer, capacity, length,
                   [&] { return describe(deref(tensor).blob()); });
}

tb_status tb_format(const tb_tensor* tensor, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {{"tensor", tensor}}, buffer, capacity, length,
                   [&] { return core::format_values(deref(tensor)); });
}
