// C arguments, checked and turned into the core's types.
#pragma once

#include <cstring>
#include <span>

#include "handles.hpp"
#include "ops/conform.hpp"
#include "ops/create.hpp"
#include "threads/settings.hpp"

namespace tblob::capi {

/// Far above real use; it lets a wild count be refused before its array is read.
inline constexpr std::int32_t kLongestList = 1 << 24;

/// `most` is checked before anything is read.
template <class T>
std::span<const T> array_of(const T* items, std::int32_t count, const char* name,
                            std::int32_t most = INT32_MAX, tb_status too_many = TB_ERROR_ARGUMENT) {
  if (count < 0) fail(TB_ERROR_ARGUMENT, "the length of ", name, " is negative");
  if (count > most)
    fail(too_many, "the length of ", name, " is ", count, ", above the limit of ", most);
  if (count > 0) deref(items, name);
  return {items, static_cast<std::size_t>(count)};
}

/// A number per axis.
template <class T>
std::span<const T> per_axis(const T* items, std::int32_t count, const char* name) {
  return array_of(items, count, name, TB_MAX_NDIM, TB_ERROR_SHAPE);
}

inline core::TensorList tensors_of(const tb_tensor* const* handles, std::int32_t count,
                                   const char* name, std::int32_t most = core::kMaxInputs) {
  core::TensorList tensors;
  for (const tb_tensor* handle : array_of(handles, count, name, most)) {
    if (handle == nullptr)
      fail(TB_ERROR_ARGUMENT, "entry ", tensors.size(), " of ", name, " is NULL");
    tensors.push_back(handle);
  }
  return tensors;
}

inline std::string_view text_of(const char* text, const char* name) { return &deref(text, name); }

inline Names names_of(const char* names) { return text_of(names, "the list of names"); }

inline Names names_or_none(const char* names) { return names == nullptr ? Names() : Names(names); }

inline DType dtype_or(tb_dtype flag, DType automatic) {
  return flag == TB_DTYPE_AUTO ? automatic : dtype_from_flag(flag);
}

inline core::Tensor element_of(tb_dtype dtype, const void* value) {
  if (value == nullptr) fail(TB_ERROR_ARGUMENT, "the value is NULL");
  return core::borrow_element(dtype_from_flag(dtype), value);
}

inline Order order_of(tb_order order) {
  if (order < TB_ORDER_ANY || order > TB_ORDER_F)
    fail(TB_ERROR_ARGUMENT, "there is no order number ", order);
  return static_cast<Order>(order);
}

inline core::CopyMode copy_mode_of(tb_copy_mode mode) {
  if (mode < TB_COPY_NEVER || mode > TB_COPY_ALWAYS)
    fail(TB_ERROR_ARGUMENT, "there is no copy mode number ", mode);
  return static_cast<core::CopyMode>(mode);
}

/// A struct that starts with its size. What an older caller lacks is zero, and what a newer one
/// adds must be zero, since this library would ignore it.
template <class T>
T read_sized(const T* given, const char* name) {
  constexpr std::uint64_t kLargest = 4096;
  T result{};
  if (given == nullptr) return result;
  std::uint64_t size = 0;
  std::memcpy(&size, given, sizeof(size));
  if (size == sizeof(T)) {
    std::memcpy(&result, given, sizeof(T));  // the usual case, without a call
    return result;
  }
  // A caller who forgot the size must not have the fields ignored.
  if (size < sizeof(size) || size > kLargest)
    fail(TB_ERROR_VERSION, "the size field of ", name, " is ", size, " and not its sizeof");
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  if (size > sizeof(T) &&
      std::any_of(bytes + sizeof(T), bytes + size, [](unsigned char b) { return b != 0; })) {
    fail(TB_ERROR_VERSION, name, " sets a field that this version of tblob lacks");
  }
  std::memcpy(&result, given, std::min<std::uint64_t>(size, sizeof(T)));
  return result;
}

inline int thread_count_of(std::int32_t count) {
  if (count < 0 || count > core::kMaxThreads)
    fail(TB_ERROR_ARGUMENT, "the thread count ", count, " is not 0 to ", core::kMaxThreads);
  return count;
}

inline void require_unset(std::int32_t reserved, const char* name) {
  if (reserved != 0) fail(TB_ERROR_VERSION, name, " sets a field that this version of tblob lacks");
}

inline core::Pool pool_of(const tb_pool* pool) {
  if (pool == nullptr) return {};
  const tb_pool given = read_sized(pool, "tb_pool");
  require_unset(given.reserved, "tb_pool");
  if (given.run == nullptr) fail(TB_ERROR_ARGUMENT, "the pool's function is NULL");
  if (given.threads < 1 || given.threads > core::kMaxThreads)
    fail(TB_ERROR_ARGUMENT, "the pool's thread count ", given.threads, " is not 1 to ",
         core::kMaxThreads);
  return {given.run, given.context, given.threads};
}

/// A call's options. Its threads and its pool hold for as long as it lives, so it is passed
/// straight to that call.
struct CallOptions : core::Options {
  CallOptions() : threads(0, {}) {}
  explicit CallOptions(const tb_options& given)
      : core::Options{given.saturate != 0, given.same_kind != 0, given.keep_order != 0},
        threads(thread_count_of(given.threads), pool_of(given.pool)) {
    if (threads.has_failed()) throw std::bad_alloc();
  }

  core::ThreadScope threads;
};

inline CallOptions options_of(const tb_options* options) {
  if (options == nullptr) return {};
  return CallOptions(read_sized(options, "tb_options"));
}

/// Appends the tensors that follow the input, if there are any.
inline core::Reduction reduction_of(tb_reduction kind, const tb_reduce_options* how,
                                    core::TensorList& extras) {
  core::Reduction reduction{kind};
  if (how != nullptr) {
    const tb_reduce_options given = read_sized(how, "tb_reduce_options");
    require_unset(given.reserved, "tb_reduce_options");
    if ((reduction.has_where = given.where != nullptr)) extras.push_back(given.where);
    if ((reduction.has_initial = given.initial != nullptr)) extras.push_back(given.initial);
    reduction.has_axes = given.has_axes != 0 || given.axes != nullptr || given.names != nullptr;
    reduction.axes = per_axis(given.axes, given.axis_count, "the axes");
    if (given.names != nullptr) reduction.names = given.names;
    reduction.keepdims = given.keepdims != 0;
    reduction.include_initial = given.include_initial != 0;
    reduction.correction = given.correction;
    if (given.dtype != nullptr && *given.dtype != TB_DTYPE_AUTO)
      reduction.dtype = dtype_from_flag(*given.dtype);
  }
  reduction.validate();
  return reduction;
}

}  // namespace tblob::capi
