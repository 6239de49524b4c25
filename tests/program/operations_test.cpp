#include <cmath>

#include "support.hpp"

namespace tblob::test {
namespace {

using reference::all_dtypes;

TEST_CASE("every operation on every dtype matches the reference", "[operations]") {
  const Setting setting(EVERY_ISA());
  Random random(1);
  for (tb_op op = 0; op < tb_op_count(); ++op) {
    for (const DType dtype : all_dtypes()) {
      CHECK_NOTHROW(
          reference::check_operation(random, {itemsize(dtype) >= 4 ? 2000 : 300}, op, dtype));
      CHECK_NOTHROW(
          reference::check_operation(random, reference::random_shape(random, 300), op, dtype));
    }
  }
}

TEST_CASE("every operation is right on special values", "[operations]") {
  const Setting setting(EVERY_ISA());
  for (tb_op op = 0; op < tb_op_count(); ++op) {
    for (const DType dtype : all_dtypes())
      CHECK_NOTHROW(reference::check_special_values(op, dtype));
  }
}

TEST_CASE("every length from 0 to 70 works", "[operations]") {
  const Setting setting(EVERY_ISA());
  Random random(2);
  for (std::int64_t length = 0; length <= 70; ++length) {
    for (const DType dtype : all_dtypes()) {
      for (const Op op : {TB_OP_ADD, TB_OP_ABS, TB_OP_EQUAL, TB_OP_WHERE, TB_OP_EXP}) {
        REQUIRE_NOTHROW(reference::check_operation(random, {length}, op, dtype));
      }
      REQUIRE_NOTHROW(reference::check_cast(random, {length}, DType::kFloat32, dtype, false));
    }
  }
}

TEST_CASE("operations can be listed and found by name", "[operations]") {
  for (tb_op op = 0; op < tb_op_count(); ++op) {
    CHECK(detail::ask<tb_op>(tb_op_from_name, detail::ask<const char*>(tb_op_name, op)) == op);
  }
  CHECK(detail::ask<tb_op>(tb_op_from_name, "bitwise_left_shift") == TB_OP_BITWISE_LEFT_SHIFT);
  CHECK_REFUSED(detail::ask<tb_op>(tb_op_from_name, "matmul"), TB_ERROR_NAME, "matmul");
  CHECK_REFUSED(apply_new(TB_OP_ADD, {counting({2})}), TB_ERROR_ARGUMENT,
                "add takes 2 inputs, not 1");
  CHECK_REFUSED(apply_new(TB_OP_ERF, {counting({2}, DType::kComplex64)}), TB_ERROR_DTYPE,
                "erf is not defined for complex64");
}

TEST_CASE("integers never trap", "[operations]") {
  const Tensor least = tensor_of<std::int32_t>({INT32_MIN, 7});
  const Tensor divisors = tensor_of<std::int32_t>({-1, 0});
  CHECK(values_of(apply_new(TB_OP_FLOOR_DIVIDE, {least, divisors})) == Values{INT32_MIN, 0});
  CHECK(values_of(apply_new(TB_OP_REMAINDER, {least, divisors})) == Values{0, 0});
}

TEST_CASE("activations take PyTorch's defaults, or parameters as operands", "[operations]") {
  const Tensor x = tensor_of<double>({-2, 25});
  CHECK(values_of(apply_new(TB_OP_LEAKY_RELU, {x})) == Values{-0.02, 25});
  CHECK(values_of(apply_new(TB_OP_LEAKY_RELU, {x, Tensor::scalar(0.5)})) == Values{-1, 25});
  CHECK(std::abs(apply_new(TB_OP_ELU, {x}).item<double>({0}) - std::expm1(-2.0)) < 1e-15);
  const Tensor soft = apply_new(TB_OP_SOFTPLUS, {x});
  CHECK(std::abs(soft.item<double>({0}) - std::log1p(std::exp(-2.0))) < 1e-15);
  CHECK(soft.item<double>({1}) == 25);
}

TEST_CASE("activations keep their small tails", "[operations]") {
  const Setting setting(EVERY_ISA());
  const DType dtype = GENERATE(DType::kFloat32, DType::kFloat64);
  // From mpmath, at 50 digits.
  const std::vector<std::tuple<Op, double, double>> cases{
      {TB_OP_SIGMOID, -20, 2.0611536181902036e-9},
      {TB_OP_SILU, -40, -1.6993417021166356e-16},
      {TB_OP_SOFTPLUS, -30, 9.3576229688397368e-14},
      {TB_OP_GELU, -8, -4.9767684594174273e-15},
      {TB_OP_GELU_TANH, -6, -8.4396467007622971e-11}};
  for (const auto& [op, x, truth] : cases) {
    CAPTURE(op);
    const auto got = apply_new(op, {Tensor::full({}, x).clone(dtype)}).item<double>();
    CHECK(std::abs(got / truth - 1) < (dtype == DType::kFloat32 ? 1e-5 : 1e-13));
    CHECK(!reference::accepts(op, dtype, {x, 1, 20}, 0));
  }
}

TEST_CASE("an angle of any size is reduced exactly", "[operations]") {
  // The first is the double that lies nearest to a multiple of pi / 2.
  std::vector<double> angles{std::ldexp(6381956970095103.0, 797), -1e22};
  for (int exponent = 12; exponent < 1024; ++exponent)
    angles.push_back(std::ldexp(exponent % 2 == 0 ? 1.2345678901234567 : -1.9, exponent));
  const Tensor x = Tensor::borrow(Blob(angles.data(), {std::ssize(angles)}));
  const std::array results{sin(x), cos(x), tan(x)};
  for (std::int64_t i = 0; i < std::ssize(angles); ++i) {
    const long double angle = angles[i];
    const std::array expected{std::sin(angle), std::cos(angle), std::tan(angle)};
    for (const int f : {0, 1, 2})
      REQUIRE(std::abs(results[f].item<double>({i}) / expected[f] - 1) < 0x1p-51);
  }
}

TEST_CASE("large angles are accurate beside the multiples of pi / 2", "[operations]") {
  const Setting setting(EVERY_ISA());
  const DType dtype = GENERATE(DType::kFloat32, DType::kFloat64);
  // Numerators of the continued fraction of pi, which are the integers nearest to its multiples.
  Values angles{1, 355, 103993, 5419351, 411557987, 21053343141, 1783366216531, 8958937768937};
  Random random(19);
  for (int i = 0; i < 2000; ++i) {
    const auto turns = static_cast<reference::Real>(random.between(1, std::int64_t{2} << i % 48));
    angles.push_back(
        static_cast<double>(turns * std::numbers::pi_v<reference::Real> / (i % 3 == 0 ? -4 : 2)));
  }
  const Tensor x = tensor_of(angles).clone(dtype);
  angles = values_of(x);
  for (const Op op : {TB_OP_SIN, TB_OP_COS, TB_OP_TAN}) {
    const Values got = values_of(apply_new(op, {x}));
    for (std::size_t i = 0; i < angles.size(); ++i) {
      INFO(op << " of " << angles[i]);
      REQUIRE(reference::accepts(op, dtype, {angles[i]}, got[i]));
    }
  }
}

TEST_CASE("powers and logarithms that are exact come out exact", "[operations]") {
  const Setting setting(EVERY_ISA());
  const DType dtype = GENERATE(DType::kFloat32, DType::kFloat64);
  const Tensor exponents = counting({8}, dtype);
  for (const int base : {2, 3, 5, 7, 10}) {
    Values powers{1};
    while (powers.size() < 8) powers.push_back(powers.back() * base);
    const Tensor result = apply_new(TB_OP_POW, {Tensor::scalar(base), exponents});
    CHECK(values_of(result) == powers);
    if (base == 2 || base == 10)
      CHECK(same_values(apply_new(base == 2 ? TB_OP_LOG2 : TB_OP_LOG10, {result}), exponents));
  }
}

}  // namespace
}  // namespace tblob::test
