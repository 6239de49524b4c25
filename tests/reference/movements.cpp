// Takes, puts, masks and four-bit values, one element at a time.
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "reference/checks.hpp"
#include "tblob/handles/expr.hpp"
#include "tblob/handles/indexing.hpp"

namespace tblob::reference {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::array kIndexDTypes{DType::kUInt8,  DType::kUInt8,  DType::kInt8,
                                  DType::kUInt16, DType::kInt16,  DType::kUInt32,
                                  DType::kInt32,  DType::kUInt64, DType::kInt64};

DType some_dtype(Random& random) {
  if (random.one_in(8)) return dtype_from_dlpack({kDLFloat, 32, 3});
  return random.one_in(2) ? random.pick(all_dtypes())
                          : random.pick({DType::kUInt8, DType::kFloat16, DType::kFloat32});
}

Guarded some_view(Random& random, const Shape& shape, DType dtype, bool may_repeat) {
  return {random,
          random.one_in(2) ? Layout::contiguous(shape) : random_layout(random, shape, may_repeat),
          dtype};
}

void require_bytes(const Guarded& view, const Bytes& expected, const std::string& what) {
  if (!std::equal(expected.begin(), expected.end(), view.memory().begin()))
    throw std::runtime_error(what + " is wrong, in " + view.tensor().describe());
}

/// Fills the indices, and returns the entry that each stands for.
std::vector<std::int64_t> fill_indices(Random& random, const Guarded& indices, std::int64_t extent,
                                       std::uint32_t flags) {
  const DType dtype = indices.tensor().dtype();
  const bool is_signed = dtype_to_dlpack(dtype).code == kDLInt;
  const std::int64_t size = itemsize(dtype);
  const std::int64_t reach =
      std::min((flags & ~TB_INDEX_ALONG_AXIS) != 0 ? 3 * extent : extent,
               std::int64_t{1} << (8 * std::min<std::int64_t>(size, 4) - (is_signed ? 1 : 0)));
  const std::vector<std::byte*> elements = indices.elements();
  for (std::byte* element : elements) {
    const std::int64_t index = random.between(is_signed ? -reach : 0, reach - 1);
    std::memcpy(element, &index, size);
  }
  std::vector<std::int64_t> entries;
  for (const std::byte* element : elements) {
    const auto index = static_cast<std::int64_t>(decode(dtype, element).real());
    entries.push_back((flags & TB_INDEX_CLIP) != 0 ? std::clamp<std::int64_t>(index, 0, extent - 1)
                                                   : (index % extent + extent) % extent);
  }
  return entries;
}

struct Take {
  Shape table;
  Shape indices;
  int axis = 0;
  std::uint32_t flags = 0;
};

Take some_take(Random& random, std::int64_t most) {
  const std::uint32_t mode = random.pick({0, 0, int{TB_INDEX_CLIP}, int{TB_INDEX_WRAP}});
  switch (random.below(4)) {
    case 0:
      return {{random.pick({1, 7, 16, 17, 33, 64, 100, 128, 129, 255, 256, 300})},
              {random.between(0, most)},
              0,
              mode};
    case 1: {
      const std::int64_t row = random.pick({3, 20, 64, 257, 768, 2500});
      return {
          {random.between(1, most / row + 1), row}, {random.between(1, most / row + 1)}, 0, mode};
    }
    default: break;
  }
  Take take{random_shape(random, most), {}, 0, mode};
  if (take.table.empty()) take.table = {1};
  take.axis = random.below(take.table.size());
  std::int64_t& extent = take.table[take.axis];
  extent = std::max<std::int64_t>(extent, 1);
  if (random.one_in(2)) {
    take.indices = random_shape(random, 2 * extent);
    take.indices.resize(std::min<std::size_t>(take.indices.size(), 3));
    return take;
  }
  take.flags |= TB_INDEX_ALONG_AXIS;
  for (const std::int64_t other : take.table) take.indices.push_back(random.one_in(4) ? 1 : other);
  take.indices[take.axis] = random.between(1, 2 * extent);
  return take;
}

/// A layout of the result's shape, for the table without its axis or for the indices.
Layout spread(const Take& take, Layout layout, bool is_table) {
  if (is_table) layout.shape[take.axis] = 1;
  Shape result = take.table;
  result[take.axis] = 1;
  if ((take.flags & TB_INDEX_ALONG_AXIS) != 0)
    return broadcast_to(layout, broadcast_shapes(result, take.indices));
  result.erase(take.axis);
  if (is_table) layout = select(layout, take.axis, 0);
  for (int i = 0; i < std::ssize(take.indices); ++i) {
    result.insert(take.axis + i, take.indices[i]);
    if (is_table) layout = expand_dims(layout, take.axis);
  }
  while (!is_table && layout.ndim() < std::ssize(result) - take.axis)
    layout = expand_dims(layout, -1);
  return broadcast_to(layout, result);
}

/// The value of each code.
std::array<double, 16> four_bit_values(const std::string& format) {
  std::array<double, 16> values{};
  for (int code = 0; code < 16; ++code) {
    const int exponent = code >> 1 & 3;
    const double size =
        exponent == 0 ? (code & 1) / 2.0 : std::ldexp(1 + (code & 1) / 2.0, exponent - 1);
    values[code] = format == "uint4"  ? code
                   : format == "int4" ? (code ^ 8) - 8
                   : code >= 8        ? -size
                                      : size;
  }
  return values;
}

int four_bit_code(const std::string& format, double x) {
  if (format == "uint4") return static_cast<int>(std::clamp(x, 0.0, 15.0));
  if (format == "int4") return static_cast<int>(std::clamp(x, -8.0, 7.0)) & 15;
  const std::array values = four_bit_values(format);
  int code = 0;
  while (code < 7 && 2 * std::abs(x) >= values[code] + values[code + 1] &&
         (code % 2 == 1 || 2 * std::abs(x) > values[code] + values[code + 1]))
    ++code;
  return code + (std::signbit(x) ? 8 : 0);
}

}  // namespace

void check_take_and_put(Random& random, std::int64_t most_elements) {
  const Take how = some_take(random, most_elements);
  const DType dtype = some_dtype(random);
  const std::int64_t size = itemsize(dtype);
  const Guarded table = some_view(random, how.table, dtype, random.one_in(4));
  const Guarded indices = some_view(random, how.indices, random.pick(kIndexDTypes), true);
  const std::vector<std::int64_t> entries =
      fill_indices(random, indices, how.table[how.axis], how.flags);
  const Layout layout = table.tensor().blob().layout();
  const Layout lines = spread(how, layout, true);
  std::vector<std::int64_t> places = offsets_of(lines);
  const std::vector<std::int64_t> chosen =
      offsets_of(spread(how, Layout::contiguous(how.indices), false));
  for (std::size_t i = 0; i < places.size(); ++i)
    places[i] = (places[i] + entries[chosen[i]] * layout.strides[how.axis]) * size +
                (table.data() - table.memory().data());
  const std::string what =
      detail::concat(" on axis ", how.axis, " with flags ", how.flags, " of ",
                     table.tensor().describe(), " at ", indices.tensor().describe());

  const Guarded list = some_view(random, lines.shape, dtype, false);
  std::vector<std::byte*> elements = list.elements();
  Bytes expected(list.memory().begin(), list.memory().end());
  for (std::size_t i = 0; i < places.size(); ++i)
    std::memcpy(&expected[elements[i] - list.memory().data()], &table.memory()[places[i]], size);
  take(list.tensor(), table.tensor(), indices.tensor(), how.axis, how.flags);
  require_bytes(list, expected, "a take" + what);

  if (layout.may_overlap_itself()) return;
  const Guarded values = some_view(random, lines.shape, dtype, true);
  elements = values.elements();
  expected.assign(table.memory().begin(), table.memory().end());
  for (std::size_t i = 0; i < places.size(); ++i)
    std::memcpy(&expected[places[i]], elements[i], size);
  put(table.tensor(), indices.tensor(), values.tensor(), how.axis, how.flags);
  require_bytes(table, expected, "a put" + what);
}

void check_mask(Random& random, const Shape& shape) {
  if (shape.empty()) return;
  const int rank = static_cast<int>(shape.size());
  const int first = random.one_in(2) ? 0 : random.below(rank);
  const int end = first + 1 + random.below(rank - first);
  const Shape covered = std::span<const std::int64_t>(shape).subspan(first, end - first);
  const Guarded x = some_view(random, shape, some_dtype(random), true);
  const Guarded mask = some_view(random, covered, DType::kBool, false);
  const std::vector<std::byte*> truths = mask.elements();
  const int rarity = random.pick({1, 2, 100});
  for (std::byte* truth : truths)
    *truth = static_cast<std::byte>(random.one_in(rarity) ? random.between(1, 255) : 0);

  const std::vector<std::byte*> elements = x.elements();
  const std::int64_t inner = detail::product(shape, end, rank);
  Bytes expected;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (*truths[i / inner % truths.size()] != std::byte{0})
      expected.insert(expected.end(), elements[i], elements[i] + itemsize(x.tensor().dtype()));
  }
  const Tensor kept = compress(x.tensor(), mask.tensor(), first);
  bool is_right =
      kept.blob().nbytes() == std::ssize(expected) && kept.ndim() == rank - (end - first) + 1 &&
      std::equal(expected.begin(), expected.end(), static_cast<const std::byte*>(kept.data()));

  std::vector<std::int64_t> indices;
  for (int axis = 0; axis < end - first; ++axis) {
    const std::int64_t step = detail::product(covered, axis + 1, end - first);
    for (std::int64_t i = 0; i < std::ssize(truths); ++i) {
      if (*truths[i] != std::byte{0}) indices.push_back(i / step % covered[axis]);
    }
  }
  const Tensor found = nonzero(mask.tensor());
  is_right =
      is_right && found.count() == std::ssize(indices) &&
      std::equal(indices.begin(), indices.end(), static_cast<const std::int64_t*>(found.data()));
  if (!is_right)
    throw std::runtime_error(
        detail::concat("a mask on ", covered, " of ", x.tensor().describe(), " is wrong"));
}

void check_four_bits(Random& random, Shape shape) {
  if (shape.empty()) shape = {1};
  const std::string format = random.pick({"int4", "uint4", "float4_e2m1fn"});
  const Guarded pairs = some_view(random, shape, DType::kUInt8, false);
  shape.back() *= 2;
  const Guarded values = some_view(random, shape, DType::kFloat32, false);
  const std::vector<std::byte*> elements = values.elements();
  const std::vector<std::byte*> bytes = pairs.elements();
  const std::array decoded = four_bit_values(format);
  Bytes packed(pairs.memory().begin(), pairs.memory().end());
  Bytes unpacked(values.memory().begin(), values.memory().end());
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const float tie = static_cast<float>(random.between(-36, 68)) / 4;
    const float x = std::nextafter(tie, tie + static_cast<float>(random.between(-1, 1)));
    std::memcpy(elements[i], &x, sizeof(x));
    const int code = four_bit_code(format, x);
    std::byte& pair = packed[bytes[i / 2] - pairs.memory().data()];
    pair = i % 2 == 0 ? static_cast<std::byte>(code) : pair | static_cast<std::byte>(code << 4);
    const auto value = static_cast<float>(decoded[code]);
    std::memcpy(&unpacked[elements[i] - values.memory().data()], &value, sizeof(value));
  }
  Expr("pack(x, " + format + ")", {"x"}).run({pairs.tensor()}, {values.tensor()});
  require_bytes(pairs, packed, "packing " + format + " from " + values.tensor().describe());
  Expr("unpack(x, " + format + ")", {"x"}).run({values.tensor()}, {pairs.tensor()});
  require_bytes(values, unpacked, "unpacking " + format + " from " + pairs.tensor().describe());
}

}  // namespace tblob::reference
