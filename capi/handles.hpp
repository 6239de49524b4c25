// The structs behind the opaque handles, and the ways in which results leave a call.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>
#include <vector>

#include "guard.hpp"
#include "program/quoting.hpp"
#include "program/spelling.hpp"

struct tb_tensor : tblob::core::Tensor {
  /// Builds the tensor in place: moving a descriptor would be a good part of a view's cost.
  template <class Make>
  explicit tb_tensor(const Make& make) : Tensor(make()) {}

  mutable std::atomic<std::int64_t> references{1};
};

namespace tblob::capi {

using core::fail;

template <class T>
T& deref(T* pointer, const char* name) {
  if (pointer == nullptr) fail(TB_ERROR_ARGUMENT, name, " is NULL");
  return *pointer;
}

inline const core::Tensor& deref(const tb_tensor* tensor) { return deref(tensor, "the tensor"); }

/// Stores what `compute` returns. A failure leaves `*out` alone.
template <class T, class Compute>
tb_status give(Context context, std::initializer_list<Operands> operands, T* out, Compute compute) {
  return guard(context, operands, [&] {
    T& result = deref(out, "out");
    result = static_cast<T>(compute());
  });
}

/// As give(), for a pointer that the caller will own. A failure sets it to NULL.
template <class T, class Make>
tb_status give_owned(Context context, std::initializer_list<Operands> operands, T** out,
                     Make make) {
  const tb_status status = give(context, operands, out, make);
  if (status != TB_OK && out != nullptr) *out = nullptr;
  return status;
}

template <class Make>
tb_status give_tensor(Context context, std::initializer_list<Operands> operands, tb_tensor** out,
                      Make make) {
  return give_owned(context, operands, out, [&] { return new tb_tensor(make); });
}

template <class Derive>
tb_status give_view(Context context, const tb_tensor* tensor, tb_tensor** out, Derive derive) {
  return give_tensor(context, {{"tensor", tensor}}, out,
                     [&] { return deref(tensor).derive_view(derive); });
}

inline void store_per_axis(const Shape& values, std::int64_t* out, std::int32_t capacity) {
  if (capacity < std::ssize(values))
    fail(TB_ERROR_SHAPE, "room for ", capacity, " numbers is too little for rank ", values.size());
  if (!values.empty()) std::copy(values.begin(), values.end(), &deref(out, "the array to fill"));
}

/// Hands out all of the `count` tensors that `make` returns, or none.
template <class Make>
tb_status give_tensors(Context context, std::initializer_list<Operands> operands, tb_tensor** outs,
                       std::int32_t count, std::int32_t expected, Make make) {
  const tb_status status = guard(context, operands, [&] {
    deref(outs, "outs");
    std::vector<std::unique_ptr<tb_tensor>> handles;
    for (const core::Tensor& tensor : make())
      handles.push_back(std::make_unique<tb_tensor>([&] { return tensor; }));
    for (std::size_t i = 0; i < handles.size(); ++i) outs[i] = handles[i].release();
  });
  if (status != TB_OK && outs != nullptr)
    std::fill_n(outs, std::clamp(count, 0, expected), nullptr);
  return status;
}

/// A tensor over someone else's memory, whose deleter becomes ours only once nothing can fail.
template <class Make>
tb_tensor* adopt(void (*deleter)(void*), void* context, Make make) {
  const auto memory = deleter != nullptr ? core::ForeignMemory::make() : nullptr;
  auto* handle = new tb_tensor([&] { return make(core::Storage(memory)); });
  if (memory) {
    memory->deleter = deleter;
    memory->context = context;
  }
  return handle;
}

template <class Compose>
tb_status give_text(Context context, std::initializer_list<Operands> operands, char* buffer,
                    std::int64_t capacity, std::int64_t* length, Compose compose) {
  return guard(context, operands, [&] {
    if (capacity < 0) fail(TB_ERROR_ARGUMENT, "the capacity is negative");
    if (capacity > 0) deref(buffer, "the buffer");
    const std::string text = compose();
    if (capacity > 0)
      buffer[core::whole_characters(text, capacity - 1).copy(buffer, text.size())] = '\0';
    if (length != nullptr) *length = std::ssize(text);
  });
}

}  // namespace tblob::capi
