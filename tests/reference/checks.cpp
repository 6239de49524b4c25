#include "reference/checks.hpp"

#include <cstring>

#include "reference/expected.hpp"
#include "tblob/tblob.hpp"

namespace tblob::reference {
namespace {

Guarded random_values(Random& random, const Shape& shape, DType dtype) {
  Guarded view = random_view(random, shape, dtype, true);
  for (std::byte* element : view.elements()) random_element(random, dtype, element);
  return view;
}

void verify_cast(DType from, const std::byte* source, DType to, const std::byte* result,
                 bool saturate) {
  const Scalar value = decode(from, source);
  const Scalar got = decode(to, result);
  const bool right = from == to ? std::memcmp(source, result, itemsize(to)) == 0
                                : identical(got, cast(value, from, to, saturate)) &&
                                      (to != DType::kBool || *result <= std::byte{1});
  if (!right)
    wrong(saturate ? "saturating " : "", from, " ", to_text(value), " to ", to, " gave ",
          to_text(got));
}

std::string name_of(tb_op op) { return detail::ask<const char*>(tb_op_name, op); }

int inputs_of(tb_op op) {
  std::int32_t least = 0;
  return detail::ask<std::int32_t>(tb_op_arity, op, &least);
}

/// A complex condition is refused, so `where` gets a bool beside complex values.
DType input_dtype(tb_op op, int input, DType dtype) {
  return op == TB_OP_WHERE && input == 0 && is_complex(dtype) ? DType::kBool : dtype;
}

void verify_operation(Random& random, tb_op op, DType dtype, const std::vector<Guarded>& inputs) {
  std::vector<Tensor> tensors;
  std::vector<std::vector<std::byte*>> elements;
  for (const Guarded& input : inputs) {
    tensors.push_back(input.tensor());
    elements.push_back(input.elements());
  }
  const std::optional<DType> result = result_of(op, dtype);
  try {
    const DType claimed = result_dtype(Op{op}, tensors);
    if (claimed != result) wrong(name_of(op), " of ", dtype, " gives ", claimed);
  } catch (const Error& error) {
    if (result || error.status() != TB_ERROR_DTYPE) throw;
  }
  if (!result) return;

  const Guarded output = random_view(random, tensors[0].shape(), *result, false);
  Expected expected(output);
  apply(Op{op}, output.tensor(), tensors);
  for (std::size_t i = 0; i < expected.count(); ++i) {
    Inputs values{};
    for (int k = 0; k < std::ssize(inputs); ++k)
      values[k] = decode(input_dtype(op, k, dtype), elements[k][i]);
    const Scalar got = decode(*result, expected.actual(i));
    if (!accepts(op, dtype, values, got) ||
        (result == DType::kBool && *expected.actual(i) > std::byte{1})) {
      wrong(name_of(op), " of ", dtype, " ", to_text(values[0]), ", ", to_text(values[1]), ", ",
            to_text(values[2]), " gave ", to_text(got));
    }
    expected.accept(i);
  }
  expected.verify(name_of(op));
}

}  // namespace

void check_copy(Random& random, const Shape& shape, DType dtype) {
  const Guarded input = random_view(random, shape, dtype, true);
  const Guarded output = random_view(random, shape, dtype, false);
  Expected expected(output);
  std::size_t i = 0;
  for (const std::byte* element : input.elements()) expected.set(i++, element);
  copy(output.tensor(), input.tensor());
  expected.verify(detail::concat("a copy of ", input.tensor().blob()));
}

void check_cast(Random& random, const Shape& shape, DType from, DType to, bool saturate) {
  const Guarded input = random_values(random, shape, from);
  const Guarded output = random_view(random, shape, to, false);
  Expected expected(output);
  copy(output.tensor(), input.tensor(), {.saturate = saturate});
  std::size_t i = 0;
  for (const std::byte* element : input.elements()) {
    verify_cast(from, element, to, expected.actual(i), saturate);
    expected.accept(i++);
  }
  expected.verify(detail::concat("a cast of ", input.tensor().blob()));
}

void check_cast(const Tensor& values, DType to, bool saturate) {
  const Tensor result = Tensor::empty(values.shape(), to);
  copy(result, values, {.saturate = saturate});
  const DType from = values.dtype();
  const auto* source = static_cast<const std::byte*>(values.data());
  const auto* target = static_cast<const std::byte*>(result.data());
  for (std::int64_t i = values.count() - 1; i >= 0; --i)
    verify_cast(from, source + i * itemsize(from), to, target + i * itemsize(to), saturate);
}

void check_operation(Random& random, const Shape& shape, tb_op op, DType dtype) {
  std::vector<Guarded> inputs;
  inputs.reserve(inputs_of(op));
  for (int k = 0; k < inputs_of(op); ++k)
    inputs.push_back(random_values(random, shape, input_dtype(op, k, dtype)));
  verify_operation(random, op, dtype, inputs);
}

void check_special_values(tb_op op, DType dtype) {
  Random random(op);
  const std::vector<Scalar> values = special_values(dtype);
  const auto count = std::ssize(values);
  std::vector<Guarded> inputs;
  for (int k = 0; k < inputs_of(op); ++k) {
    inputs.emplace_back(random, Layout::contiguous({inputs_of(op) == 1 ? count : count * count}),
                        input_dtype(op, k, dtype));
    std::int64_t i = 0;
    for (std::byte* element : inputs.back().elements()) {
      encode(input_dtype(op, k, dtype),
             values[std::array{i, i / count, i / count + 3 * i}[k] % count], element);
      ++i;
    }
  }
  verify_operation(random, op, dtype, inputs);
}

void check_expression(Random& random, const Shape& shape) {
  static const Expr kExpr("a * b + c, (a ^ c) - 3", {"a", "b", "c"});
  const bool in_place = random.one_in(3);
  const Guarded a = random_view(random, shape, DType::kUInt32, !in_place);
  const Guarded b = random_view(random, shape, DType::kUInt8, true);
  const Guarded c = random_view(random, shape, DType::kUInt16, true);
  const Guarded first = in_place ? a : random_view(random, shape, DType::kUInt32, false);
  const Guarded second = random_view(random, shape, DType::kUInt64, false);
  Expected sums(first);
  Expected differences(second);
  const std::array elements{a.elements(), b.elements(), c.elements()};
  for (std::size_t i = 0; i < sums.count(); ++i) {
    const auto x = read<std::uint32_t>(elements[0][i]);
    const auto z = read<std::uint16_t>(elements[2][i]);
    const std::uint32_t sum = x * read<std::uint8_t>(elements[1][i]) + z;
    const std::uint64_t difference = (x ^ z) - 3U;
    sums.set(i, &sum);
    differences.set(i, &difference);
  }
  kExpr.run({first.tensor(), second.tensor()}, {a.tensor(), b.tensor(), c.tensor()});
  const std::string what = detail::concat("an expression of ", a.tensor().blob(), "; ",
                                          b.tensor().blob(), "; ", c.tensor().blob());
  sums.verify(what);
  differences.verify(what);
}

void check_overlap(Random& random, const Shape& shape) {
  const std::array layouts{random_layout(random, shape, false), random_layout(random, shape, true)};
  std::int64_t length = 0;
  for (const Layout& layout : layouts)
    length = std::max(length, layout.reach().high - layout.reach().low + 4);
  std::vector<std::uint16_t> buffer(length);
  for (std::uint16_t& value : buffer) value = static_cast<std::uint16_t>(random.bits());
  std::array placed{layouts[0], random.one_in(3) ? layouts[0] : layouts[1]};
  for (Layout& layout : placed) layout.offset = random.between(0, 3) - layout.reach().low;

  const bool adds = random.one_in(2);
  std::vector<std::uint16_t> expected = buffer;
  const std::vector<std::int64_t> to = offsets_of(placed[0]);
  const std::vector<std::int64_t> from = offsets_of(placed[1]);
  for (std::size_t i = 0; i < to.size(); ++i)
    expected[to[i]] = buffer[from[i]] + (adds ? buffer[to[i]] : 0);
  const Tensor output = Tensor::borrow({buffer.data(), placed[0], DType::kUInt16});
  const Tensor input = Tensor::borrow({buffer.data(), placed[1], DType::kUInt16});
  if (adds) {
    apply(TB_OP_ADD, output, {output, input});
  } else {
    copy(output, input);
  }
  if (buffer != expected) wrong("overlapping ", input.blob(), " into ", output.blob());
}

void check_something(Random& random, std::int64_t most_elements) {
  const std::vector<DType> dtypes = all_dtypes();
  const int kind = random.below(10);
  const DType dtype = random.pick(dtypes);
  // The reference is slow on values, so those checks get smaller tensors.
  const Shape shape = random_shape(
      random, kind < 2 || kind > 7 ? std::max<std::int64_t>(most_elements / 32, 1) : most_elements);
  switch (kind) {
    case 0: {
      const DType to = random.pick(dtypes);
      return check_cast(random, shape, is_complex(to) ? dtype : part_of(dtype), to,
                        random.one_in(2));
    }
    case 1: return check_operation(random, shape, random.below(tb_op_count()), dtype);
    case 2: return check_expression(random, shape);
    case 3: return check_overlap(random, shape);
    case 4: return check_arithmetic(random, shape);
    case 8:
    case 9:
      return check_reduction(random, shape, random.below(TB_REDUCE_CUMULATIVE_PROD + 1), dtype);
    default: return check_copy(random, shape, dtype);
  }
}

}  // namespace tblob::reference
