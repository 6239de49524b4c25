#include "reference/views.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <numbers>
#include <numeric>

#include "reference/guard_pages.hpp"

namespace tblob::reference {

std::vector<std::int64_t> offsets_of(const Layout& layout) {
  if (layout.count() == 0) return {};
  std::vector<std::int64_t> offsets{layout.offset};
  for (int axis = 0; axis < layout.ndim(); ++axis) {
    std::vector<std::int64_t> longer;
    longer.reserve(offsets.size() * layout.shape[axis]);
    for (const std::int64_t offset : offsets) {
      for (std::int64_t i = 0; i < layout.shape[axis]; ++i)
        longer.push_back(offset + i * layout.strides[axis]);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

Shape random_shape(Random& random, std::int64_t most_elements) {
  const bool short_axes = random.one_in(8);
  const std::int64_t rank =
      short_axes ? random.between(6, 16) : random.pick({0, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6});
  Shape shape;
  std::int64_t room = most_elements;
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const std::int64_t longest = short_axes ? 3 : random.pick({4, 4, 9, 20, 70, 300, 2000});
    std::int64_t extent = random.one_in(4) && !short_axes ? std::int64_t{1} << random.between(0, 8)
                                                          : random.between(1, longest);
    if (axis == rank - 1 && random.one_in(2)) extent = random.between(room / 2, room);
    shape.push_back(std::clamp<std::int64_t>(extent, 1, room));
    room /= shape.back();
  }
  random.shuffle(shape);
  return shape;
}

Layout random_layout(Random& random, const Shape& shape, bool may_repeat) {
  Layout layout = Layout::contiguous(shape);
  if (random.one_in(4)) return layout;
  Axes order(shape.size(), 0);
  std::iota(order.begin(), order.end(), 0);
  std::reverse(order.begin(), order.end());
  if (!random.one_in(3)) random.shuffle(order);
  std::int64_t step = 1;
  int gaps = random.pick({0, 0, 1, 2});
  for (const int axis : order) {
    if (may_repeat && random.one_in(7)) {
      layout.strides[axis] = 0;
      continue;
    }
    if (random.one_in(2) && gaps-- > 0)
      step = random.one_in(2) ? step * random.between(2, 4) : step + random.between(1, 5);
    layout.strides[axis] = random.one_in(6) ? -step : step;
    step *= shape[axis];
  }
  return layout;
}

std::vector<Scalar> special_values(DType dtype) {
  const DType part = part_of(dtype);
  const Real top = highest(part);
  std::vector<Real> reals{0,
                          1,
                          2,
                          3,
                          7,
                          8,
                          31,
                          32,
                          63,
                          64,
                          127,
                          128,
                          255,
                          256,
                          top,
                          top - 1,
                          std::floor(top / 2),
                          -lowest(part)};
  if (is_float(part)) {
    const Real least = ulp(part, 0);
    reals.insert(reals.end(), {std::numeric_limits<Real>::infinity(),
                               std::nanl(""),
                               least,
                               3 * least,
                               least / ulp(part, 1),
                               0.5,
                               1.5,
                               2.5,
                               1 + ulp(part, 1),
                               1 - ulp(part, 0.5),
                               1 / ulp(part, 1) + 1,
                               1e-10L,
                               std::numbers::pi_v<Real>,
                               std::numbers::pi_v<Real> / 2,
                               88.5,
                               89.2L,
                               103.5,
                               709.5,
                               710.2L,
                               745,
                               65520,
                               0x1p31,
                               0x1p32,
                               0x1p63,
                               0x1p64,
                               1e22L});
  }
  std::vector<Scalar> values;
  for (std::size_t i = 0; i < 2 * reals.size(); ++i) {
    const Real re = i % 2 == 0 ? reals[i / 2] : -reals[i / 2];
    values.push_back(cast({re, reals[i * 7 % reals.size()]}, DType::kFloat64, dtype));
  }
  return values;
}

void random_element(Random& random, DType dtype, std::byte* element) {
  static const std::map<DType, std::vector<Scalar>> kSpecial = [] {
    std::map<DType, std::vector<Scalar>> table;
    for (const DType each : all_dtypes()) table[each] = special_values(each);
    return table;
  }();
  const std::array<std::uint64_t, 3> bits{random.bits(), random.bits(), random.bits()};
  const double scale = std::array{1.0, 4.0, 12.0, 200.0}[bits[2] / 8 % 4];
  if (bits[2] % 8 == 0) {
    const std::vector<Scalar>& special = kSpecial.at(dtype);
    encode(dtype, special[bits[0] % special.size()], element);
  } else if (bits[2] % 8 < 3) {
    std::memcpy(element, bits.data(), itemsize(dtype));
  } else {
    encode(
        dtype,
        {dtype == DType::kBool ? 0 : random.uniform(-scale, scale), random.uniform(-scale, scale)},
        element);
  }
}

Guarded::Guarded(Random& random, Layout layout, DType dtype) {
  const Reach reach = layout.reach();
  const std::int64_t span = (reach.high - reach.low + 1) * itemsize(dtype);
  const std::int64_t shift = random.one_in(3) ? random.between(1, 63) : 0;
  const GuardedPages pages = map_between_guards(span + shift);
  mapping_ = pages.mapping;
  memory_ = pages.readable;
  const std::int64_t readable = std::ssize(memory_);
  for (std::int64_t at = 0; at < readable; at += 8) {
    const std::uint64_t bits = random.bits();
    std::memcpy(&memory_[at], &bits, 8);
  }
  data_ = memory_.data() + (random.one_in(2) ? shift : readable - span - shift) -
          reach.low * itemsize(dtype);
  layout.offset = 0;
  tensor_ = Tensor::borrow(Blob(data_, layout, dtype));
}

std::vector<std::byte*> Guarded::elements() const {
  const Blob blob = tensor_.blob();
  const std::int64_t size = blob.itemsize();
  std::vector<std::byte*> elements;
  for (const std::int64_t offset : offsets_of(blob.layout()))
    elements.push_back(data_ + offset * size);
  return elements;
}

}  // namespace tblob::reference
