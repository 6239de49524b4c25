// What the checks share.
#pragma once

#include <cstring>
#include <stdexcept>

#include "reference/views.hpp"

namespace tblob::reference {

template <class T>
T read(const std::byte* element) {
  T value{};
  std::memcpy(&value, element, sizeof(T));
  return value;
}

template <class... Parts>
[[noreturn]] void wrong(const Parts&... parts) {
  throw std::runtime_error(detail::concat(parts..., " (", tb_isa(), ")"));
}

/// The memory of an output as it should be: untouched, but for the elements that are set.
class Expected {
 public:
  explicit Expected(const Guarded& output)
      : output_(output),
        elements_(output.elements()),
        bytes_(output.memory().begin(), output.memory().end()),
        size_(itemsize(output.tensor().dtype())) {}

  std::size_t count() const { return elements_.size(); }
  const std::byte* actual(std::size_t i) const { return elements_[i]; }
  void set(std::size_t i, const void* value) {
    std::memcpy(&bytes_[elements_[i] - output_.memory().data()], value, size_);
  }
  /// For an element whose value the caller has judged.
  void accept(std::size_t i) { set(i, elements_[i]); }

  void verify(const std::string& what) const {
    if (std::memcmp(bytes_.data(), output_.memory().data(), bytes_.size()) == 0) return;
    const auto differs =
        std::mismatch(bytes_.begin(), bytes_.end(), output_.memory().begin()).second;
    wrong(what, " into ", output_.tensor().blob(), " is wrong at byte ",
          &*differs - output_.data());
  }

 private:
  const Guarded& output_;
  std::vector<std::byte*> elements_;
  std::vector<std::byte> bytes_;
  std::size_t size_;
};

inline Guarded random_view(Random& random, const Shape& shape, DType dtype, bool is_input) {
  return {random, random_layout(random, shape, is_input), dtype};
}

}  // namespace tblob::reference
