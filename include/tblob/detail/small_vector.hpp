#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "tblob/error.hpp"

namespace tblob::detail {

/// Ranks and axes are signed here, and the sizes of the standard containers are not.
constexpr std::size_t to_size(std::int64_t count) { return static_cast<std::size_t>(count); }

/// A vector of trivially copyable values that holds up to `N` of them without the heap.
template <class T, std::size_t N>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  // Not defaulted: value-initialisation would then zero the whole inline buffer.
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default)
  SmallVector(std::size_t count, const T& value) { resize(count, value); }
  SmallVector(std::initializer_list<T> values) { append({values.begin(), values.size()}); }
  SmallVector(std::span<const T> values) { append(values); }
  template <std::integral Other>
  requires std::integral<T> SmallVector(const std::vector<Other>& values) {
    for (const Other value : values) {
      if (!std::in_range<T>(value))
        fail(TB_ERROR_OVERFLOW, value, " is too large for an extent or an axis");
      push_back(static_cast<T>(value));
    }
  }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) *this = SmallVector(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }
  template <std::signed_integral I>
  T& operator[](I i) {
    return data_[i];
  }
  template <std::signed_integral I>
  const T& operator[](I i) const {
    return data_[i];
  }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void push_back(T value) {
    reserve(size_ + 1);
    std::construct_at(data_ + size_++, value);
  }
  void pop_back() { --size_; }
  void append(std::span<const T> values) {
    reserve(size_ + values.size());
    T* next = end();  // not size_ itself, which a store of an element might alias
    size_ += values.size();
    for (const T& value : values) std::construct_at(next++, value);
  }
  void resize(std::size_t count, T value = T()) {
    reserve(count);
    for (std::size_t i = size_; i < count; ++i) std::construct_at(data_ + i, value);
    size_ = count;
  }
  void insert(std::size_t at, T value) {
    push_back(value);
    std::rotate(begin() + at, end() - 1, end());
  }
  void erase(std::size_t at) {
    for (--size_; at < size_; ++at) data_[at] = data_[at + 1];
  }

  friend bool operator==(const SmallVector& a, const SmallVector& b) {
    if (a.size_ != b.size_) return false;
    for (std::size_t i = 0; i < a.size_; ++i) {
      if (a[i] != b[i]) return false;
    }
    return true;
  }

 private:
  T* local() { return reinterpret_cast<T*>(buffer_); }

  void reserve(std::size_t count) {
    if (count > capacity_) [[unlikely]] {
      grow(std::max(count, 2 * capacity_));
    }
  }
  void grow(std::size_t capacity) {
    T* larger = std::allocator<T>().allocate(capacity);
    std::uninitialized_copy_n(data_, size_, larger);
    release();
    data_ = larger;
    capacity_ = capacity;
  }
  void release() {
    if (data_ != local()) std::allocator<T>().deallocate(data_, capacity_);
  }
  void take(SmallVector& other) {
    capacity_ = other.capacity_;
    size_ = other.size_;
    if (other.data_ != other.local()) {
      data_ = other.data_;
    } else {
      data_ = local();
      for (std::size_t i = 0, count = size_; i < count; ++i)
        std::construct_at(local() + i, other[i]);
    }
    other.data_ = other.local();
    other.size_ = 0;
    other.capacity_ = N;
  }

  T* data_ = local();
  std::size_t size_ = 0;
  std::size_t capacity_ = N;
  alignas(T) std::byte buffer_[N * sizeof(T)];
};

/// Prints a shape or a list of axes as "(2, 3)".
template <class Traits, std::integral T, std::size_t N>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const SmallVector<T, N>& list) {
  return stream << concat(list);
}

}  // namespace tblob::detail
