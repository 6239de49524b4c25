// What the C++ API adds to the C calls: operators, conversions, printing and iteration.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "support.hpp"

namespace tblob::test {
namespace {

template <class... Parts>
std::string streamed(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

TEST_CASE("operators on tensors follow NumPy", "[cpp]") {
  const Tensor x = Tensor::arange(-2, 3);
  CHECK(streamed(2 * x + 1, x - x.flip(0), -x) ==
        "[-3, -1, 1, 3, 5][-4, -2, 0, 2, 4][2, 1, 0, -1, -2]");
  CHECK(streamed(x / 2, x % 3) == "[-1, -0.5, 0, 0.5, 1][1, 2, 0, 1, 2]");
  CHECK(streamed((x << 2) >> 1, ~x ^ 1, (x & 6) | 1) ==
        "[-4, -2, 0, 2, 4][0, 1, -2, -1, -4][7, 7, 1, 1, 3]");
  const Tensor two = x.slice(0, 2, 4);
  CHECK(streamed(two == 0, two != 0, two < 1) == "[true, false][false, true][true, false]");
  CHECK(streamed(two <= 0, 0 > two, two >= 1) == "[true, false][false, false][false, true]");
  CHECK((Tensor::full({1}, 1.0F) * 0.1).dtype() == DType::kFloat32);
  CHECK(streamed(two * std::complex(0.0, 2.0)) == "[0+0j, 0+2j]");
  CHECK_THROWS_AS(x + two, Error);

  two += 10;
  x.slice(0, 0, 2) *= two;
  CHECK(streamed(x) == "[-20, -11, 10, 11, 2]");
}

TEST_CASE("one function serves tensors and variables", "[cpp]") {
  const Tensor weights = Tensor::arange(1.0, 5.0);
  const auto formula = [&](auto x) {
    x *= weights;
    return where(x > 0, sqrt(abs(x)), exp(x) - 1) +
           clip(pow(x, 2), 1, 4) * leaky_relu(weights - x, 0.5);
  };
  const Variable input({4}, "", DType::kFloat64);
  const Graph graph({input}, {formula(input)});
  const Tensor values = Tensor::arange(-1.0, 3.0);
  const Tensor fused = graph.run_new({values})[0];
  const Tensor eager = formula(values.clone());
  for (int i = 0; i < 4; ++i) {
    const double x = (i - 1.0) * (i + 1);
    const double gap = i + 1 - x;
    const double expected = (x > 0 ? std::sqrt(x) : std::exp(x) - 1) +
                            std::clamp(x * x, 1.0, 4.0) * (gap > 0 ? gap : gap / 2);
    CHECK(std::abs(eager.item<double>({i}) - expected) < 1e-14);
    CHECK(std::abs(fused.item<double>({i}) - expected) < 1e-14);
  }
}

TEST_CASE("numbers are operands of an expression", "[cpp]") {
  const Expr expr("a * x + b", {"a", "x", "b"});
  const Tensor x = Tensor::arange<std::uint8_t>(0, 3);
  const Operands kept{2, x, true};
  const Tensor result = expr.run_new(kept)[0];
  CHECK(streamed(result, result.dtype(), result.shape()) == "[1, 3, 5]uint8(3)");
  CHECK(streamed(Expr("1", {}).run_new({})[0]) == "1");
}

TEST_CASE("a descriptor takes a pointer to const, and a shape from a vector", "[cpp]") {
  const std::vector<float> memory{0, 1, 2, 3, 4, 5};
  const Blob blob(memory.data(), std::vector<std::size_t>{2, 3});
  CHECK(blob.permute(std::vector{1, 0}).get<Cpu, 2, const float>()(2, 1) == 5);
  CHECK_THROWS_AS(blob.data<float>(), Error);
  CHECK(Tensor::borrow(blob).is_read_only());
  CHECK(Blob(blob.get<Cpu, 2, const float>()).is_const());
  CHECK(Blob(static_cast<const void*>(memory.data()), blob.layout(), DType::kInt32).is_const());
  float writable = 0;
  CHECK_FALSE(Blob(&writable, Layout{}, DType::kFloat32).is_const());
  CHECK_THROWS_AS(Shape(std::vector<std::uint64_t>{UINT64_MAX}), Error);
}

template <class T>
void check_every_code() {
  std::vector<T> codes(std::size_t{1} << 8 * sizeof(T));
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i].bits = static_cast<decltype(T::bits)>(i);
  const Tensor cast =
      Tensor::borrow(Blob(codes.data(), {std::ssize(codes)})).clone(DType::kFloat32);
  CHECK(std::ranges::equal(codes, cast.blob().get<Cpu, 1, float>(), [](float own, float kernels) {
    return std::isnan(kernels) ? std::isnan(own)
                               : own == kernels && std::signbit(own) == std::signbit(kernels);
  }));
}

TEST_CASE("narrow floats convert to float as the kernels cast them", "[cpp]") {
  static_assert(Float16{0x7BFF} == 65504 && Float16{1} == 0x1p-24F && Float8E4M3FN{0xFE} == -448);
  check_every_code<Float16>();
  check_every_code<BFloat16>();
  check_every_code<Float8E4M3FN>();
  check_every_code<Float8E5M2>();
}

TEST_CASE("typed views iterate along their slowest axis", "[cpp]") {
  const Tensor x = Tensor::zeros({2, 3}, DType::kInt32);
  const auto columns = x.transpose().blob().get<Cpu, 2, int>();
  static_assert(std::ranges::random_access_range<decltype(columns)>);
  int next = 0;
  for (const auto column : columns) {
    for (int& element : column) element = next++;
  }
  CHECK(streamed(x.flatten()) == "[0, 2, 4, 1, 3, 5]");
  const auto odd = x.flatten().slice(0, 5, 0, -2).blob().get<Cpu, 1, int>();
  std::sort(odd.begin(), odd.end());
  CHECK(streamed(x.flatten()) == "[0, 5, 4, 2, 3, 1]");
  CHECK(std::accumulate(columns[1].begin(), columns[1].end(), 0) == 8);
  CHECK(std::ranges::empty(columns.slice(1, 1)));
}

}  // namespace
}  // namespace tblob::test
