// Random views, in memory that faults on either side of them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reference/random.hpp"
#include "reference/scalar.hpp"
#include "tblob/tblob.hpp"

namespace tblob::reference {

/// The offset of every element, in row-major order, by brute force.
std::vector<std::int64_t> offsets_of(const Layout& layout);

Shape random_shape(Random& random, std::int64_t most_elements);
/// Permuted, stepped, padded and reversed at random; with `may_repeat`, broadcast too.
Layout random_layout(Random& random, const Shape& shape, bool may_repeat);

/// Zeros, infinities, limits, ties and other values at which kernels go wrong.
std::vector<Scalar> special_values(DType dtype);
/// A mix of those, ordinary values and random bits.
void random_element(Random& random, DType dtype, std::byte* element);

/// A view filled with random bytes, gaps included, with an unreadable page at one end or the other.
class Guarded {
 public:
  Guarded(Random& random, Layout layout, DType dtype);

  const Tensor& tensor() const { return tensor_; }
  std::byte* data() const { return data_; }
  /// All the readable memory: the view, its gaps, and the slack before and after it.
  std::span<std::byte> memory() const { return memory_; }
  /// Each element, in row-major order.
  std::vector<std::byte*> elements() const;

 private:
  std::shared_ptr<void> mapping_;
  std::span<std::byte> memory_;
  std::byte* data_;
  Tensor tensor_;
};

}  // namespace tblob::reference
