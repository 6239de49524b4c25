#pragma once

#include <compare>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

namespace tblob::detail {

/// Goes through `view[0]`, `view[1]` and so on. It holds the view by value, and so may outlive it.
template <class View>
class IndexIterator {
 public:
  using reference = decltype(std::declval<const View&>()[0]);
  using value_type = std::remove_cvref_t<reference>;
  using difference_type = std::int64_t;
  using iterator_category = std::random_access_iterator_tag;

  IndexIterator() = default;
  constexpr IndexIterator(const View& view, std::int64_t index) : view_(view), index_(index) {}

  constexpr reference operator*() const { return view_[index_]; }
  constexpr reference operator[](std::int64_t n) const { return view_[index_ + n]; }

  constexpr IndexIterator& operator+=(std::int64_t n) {
    index_ += n;
    return *this;
  }
  constexpr IndexIterator& operator-=(std::int64_t n) { return *this += -n; }
  constexpr IndexIterator& operator++() { return *this += 1; }
  constexpr IndexIterator& operator--() { return *this -= 1; }
  constexpr IndexIterator operator++(int) { return {view_, index_++}; }
  constexpr IndexIterator operator--(int) { return {view_, index_--}; }

  friend constexpr IndexIterator operator+(IndexIterator at, std::int64_t n) { return at += n; }
  friend constexpr IndexIterator operator+(std::int64_t n, IndexIterator at) { return at += n; }
  friend constexpr IndexIterator operator-(IndexIterator at, std::int64_t n) { return at -= n; }
  constexpr std::int64_t operator-(const IndexIterator& other) const {
    return index_ - other.index_;
  }
  constexpr bool operator==(const IndexIterator& other) const { return index_ == other.index_; }
  constexpr auto operator<=>(const IndexIterator& other) const { return index_ <=> other.index_; }

 private:
  View view_;
  std::int64_t index_ = 0;
};

}  // namespace tblob::detail
