// Tensors of more than 2^32 elements, and so offsets past 4 GiB, on each kind of mover and in
// reductions.
#include <iostream>

#include "tblob/tblob.hpp"

namespace {

using namespace tblob;

constexpr std::int64_t kRows = 65'539;
constexpr std::int64_t kColumns = 65'543;

std::uint8_t value_at(std::int64_t row, std::int64_t column) {
  return static_cast<std::uint8_t>(row % 251 + column);
}

/// Checks whole rows, spread over the tensor and ending with its last.
template <class Expected>
void verify(const Tensor& tensor, const char* what, Expected expected) {
  const auto view = tensor.blob().get<Cpu, 2, std::uint8_t>();
  for (std::int64_t row = view.extent(0) - 1; row >= 0; row -= 97) {
    for (std::int64_t column = 0; column < view.extent(1); ++column) {
      if (view(row, column) != expected(row, column))
        throw std::runtime_error(detail::concat(what, " is wrong at ", row, ", ", column));
    }
  }
}

void check_reductions(const Tensor& x) {
  std::vector<std::uint64_t> row_sums(251);
  for (std::int64_t row = 0; row < 251; ++row) {
    for (std::int64_t column = 0; column < kColumns; ++column)
      row_sums[row] += value_at(row, column);
  }
  std::uint64_t sum = 0;
  for (std::int64_t row = 0; row < kRows; ++row) sum += row_sums[row % 251];
  if (reduce_new(TB_REDUCE_SUM, x).item<std::uint64_t>() != sum)
    throw std::runtime_error("the sum is wrong");
  if (Expr("sum(sum(x, axis=0))", {"x"}).run_new({x})[0].item<std::uint64_t>() != sum)
    throw std::runtime_error("the sums of columns are wrong");

  // Only the last row has a true element, whose index is past 2^32.
  const Tensor rows = Tensor::arange<std::int32_t>(0, kRows).expand_dims(1);
  const Tensor found = Expr("argmax((x == 255) & (r == max(r)))", {"x", "r"}).run_new({x, rows})[0];
  if (found.item<std::int64_t>() != (kRows - 1) * kColumns + 255 - value_at(kRows - 1, 0))
    throw std::runtime_error("argmax is wrong");
}

void check_indices(const Tensor& x) {
  const Tensor flat = x.flatten();
  const Tensor indices = Tensor::arange<std::int64_t>(-1, flat.count(), flat.count() - 1);
  const Tensor taken = take_new(flat, indices, 0);
  for (const int i : {0, 1}) {
    if (taken.item<int>({i}) != value_at(kRows - 1, kColumns - 1 - i))
      throw std::runtime_error("a take is wrong");
  }
  const Tensor mask = Tensor::zeros(flat.shape(), DType::kBool);
  put(mask, indices, Tensor::scalar(true), 0);
  const Tensor found = nonzero(mask);
  if (found.count() != 2 || found.item<std::int64_t>({0, 0}) != flat.count() - 2 ||
      compress(flat, mask).item<int>({1}) != taken.item<int>({0}))
    throw std::runtime_error("a put or a mask is wrong");
}

}  // namespace

int main() try {
  const Tensor rows =
      apply_new(TB_OP_REMAINDER, {Tensor::arange<std::int64_t>(0, kRows), Tensor::scalar(251)})
          .clone(DType::kUInt8);
  const Tensor x =
      apply_new(TB_OP_ADD,
                {rows.expand_dims(1), Tensor::arange<std::int64_t>(0, kColumns, 1, DType::kUInt8)});
  verify(x, "a broadcast sum", value_at);

  check_reductions(x);
  check_indices(x);

  const Tensor y = x.transpose().clone(Order::kC);
  verify(y, "a transpose",
         [](std::int64_t row, std::int64_t column) { return value_at(column, row); });

  copy(y.flatten(), x.flatten().flip(0));
  verify(y.reshape(x.shape()), "a flip", [](std::int64_t row, std::int64_t column) {
    return value_at(kRows - 1 - row, kColumns - 1 - column);
  });

  apply(TB_OP_BITWISE_INVERT, x, {x});
  verify(x, "an inversion in place",
         [](std::int64_t row, std::int64_t column) { return 255 - value_at(row, column); });

  const Tensor corners =
      x.slice(0, 0, kRows, kRows - 1).slice(1, 0, kColumns, kColumns - 1).clone();
  verify(corners, "a step of over 4 GiB", [](std::int64_t row, std::int64_t column) {
    return 255 - value_at(row * (kRows - 1), column * (kColumns - 1));
  });
  std::cout << "large: 10 passed, 0 failed\n";
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
