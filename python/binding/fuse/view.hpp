// Where an array's elements lie, and where NumPy would put those of a result.
#pragma once

#include <optional>

#include "objects.hpp"

namespace tblob::python::fuse {

using detail::SmallVector;

/// Arrays of higher rank stay plain.
inline constexpr int kMostAxes = 7;

/// A number for each axis. Each operation copies several, so unlike a Shape it is plain data. The
/// places past its size hold 0.
class PerAxis {
 public:
  PerAxis() = default;
  PerAxis(std::initializer_list<std::int64_t> values) : PerAxis(std::span(values)) {}
  explicit PerAxis(std::span<const std::int64_t> values) {
    for (const std::int64_t value : values) push_back(value);
  }

  int size() const { return static_cast<int>(size_); }
  const std::int64_t* data() const { return values_.data(); }
  std::int64_t* begin() { return values_.data(); }
  std::int64_t* end() { return begin() + size_; }
  const std::int64_t* begin() const { return data(); }
  const std::int64_t* end() const { return data() + size_; }
  std::int64_t& operator[](int axis) { return values_[axis]; }
  std::int64_t operator[](int axis) const { return values_[axis]; }
  void push_back(std::int64_t value) { values_[size_++] = value; }
  Shape list() const { return std::span(begin(), end()); }
  bool operator==(const PerAxis& other) const {
    std::int64_t differences = size_ ^ other.size_;
    for (int axis = 0; axis < kMostAxes; ++axis) differences |= values_[axis] ^ other.values_[axis];
    return differences == 0;
  }

 private:
  std::array<std::int64_t, kMostAxes> values_{};
  std::int64_t size_ = 0;
};

struct View {
  // Not an aggregate, which GCC would clear with a slow string instruction.
  View() : View(DType{}) {}
  explicit View(DType dtype, const PerAxis& shape = {}, const PerAxis& strides = {})
      : shape(shape), strides(strides), dtype(dtype) {}

  int ndim() const { return shape.size(); }
  std::int64_t count() const {
    std::int64_t product = 1;
    for (const std::int64_t extent : shape) product *= extent;
    return product;
  }
  std::int64_t bytes() const { return count() * itemsize(dtype); }
  Layout layout() const { return {shape.list(), strides.list()}; }
  bool may_overlap_itself() const {
    return ndim() == 1 ? strides[0] == 0 && shape[0] > 1 : layout().may_overlap_itself();
  }
  bool operator==(const View&) const = default;

  PerAxis shape;
  PerAxis strides;          ///< In elements.
  std::int64_t offset = 0;  ///< In bytes, since views of one memory may differ in dtype.
  DType dtype;
};

/// The addresses from an array's lowest byte to the end of its highest.
struct Range {
  std::byte* first = nullptr;
  std::byte* end = nullptr;

  /// `unit` is the bytes that a stride counts.
  static Range of(std::byte* data, std::span<const std::int64_t> shape,
                  std::span<const std::int64_t> strides, std::int64_t unit, std::int64_t itemsize);

  bool meets(const Range& other) const { return first < other.end && other.first < end; }
  void include(const Range& other) {
    *this =
        first == nullptr ? other : Range{std::min(first, other.first), std::max(end, other.end)};
  }
};

/// A view with the address from which its offset counts.
struct Place {
  std::byte* base;
  const View& view;

  std::byte* data() const { return base + view.offset; }
  bool operator==(const Place& other) const {
    return data() == other.data() && view.dtype == other.view.dtype &&
           view.shape == other.view.shape && view.strides == other.view.strides;
  }
  Range range() const;
  /// It borrows the memory, unless it is given an owner to keep alive.
  Tensor tensor(nb::handle owner = {}, bool is_read_only = false) const;
};

/// Whether NumPy's broadcasting takes the one shape to the other.
bool broadcasts_to(const PerAxis& from, const PerAxis& to);

/// Strides without gaps. `order` lists the axes from the slowest; none mean row-major.
PerAxis dense_strides(const PerAxis& shape, const Axes& order = {});

/// The layout of a ufunc's result, whose axes lie in the order that the operands agree on. Nothing
/// if they do not broadcast.
std::optional<View> elementwise_result(DType dtype, std::span<const View* const> operands);

}  // namespace tblob::python::fuse
