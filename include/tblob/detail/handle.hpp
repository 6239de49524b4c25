// What the C++ wrappers of the C handles share.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "tblob/detail/small_vector.hpp"
#include "tblob/error.hpp"

namespace tblob::detail {

inline void check(tb_status status) {
  if (status != TB_OK) throw Error(status, tb_last_error());
}

/// Calls a C function whose last argument is its result.
template <class Result, class Function, class... Arguments>
Result ask(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

/// Calls a C function that writes text.
template <class Function, class... Arguments>
std::string ask_text(Function function, Arguments... arguments) {
  std::int64_t length = 0;
  check(function(arguments..., nullptr, 0, &length));
  std::string text(to_size(length), '\0');
  check(function(arguments..., text.data(), length + 1, nullptr));
  return text;
}

/// For a C function, which would silently take a NUL for the end.
inline const char* c_text(const std::string& text, tb_status status = TB_ERROR_NAME) {
  if (text.find('\0') != std::string::npos) fail(status, "a name or an expression holds a NUL");
  return text.c_str();
}

template <class List>
std::int32_t length_of(const List& list) {
  return static_cast<std::int32_t>(list.size());
}

/// One reference to a counted handle.
template <class T, void (*kRetain)(T*), void (*kRelease)(T*)>
class Reference {
 public:
  Reference() = default;
  explicit Reference(T* owned) : handle_(owned) {}
  Reference(const Reference& other) : handle_(other.handle_) { kRetain(handle_); }
  Reference(Reference&& other) noexcept : handle_(other.release()) {}
  Reference& operator=(Reference other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Reference() {
    if (handle_ != nullptr) kRelease(handle_);  // most have been moved from, and need no call
  }

  T* get() const { return handle_; }
  T* release() { return std::exchange(handle_, nullptr); }

 private:
  T* handle_ = nullptr;
};

}  // namespace tblob::detail
