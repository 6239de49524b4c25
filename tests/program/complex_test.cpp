#include "reference/complex.hpp"

#include <sstream>

#include "support.hpp"

namespace tblob::test {
namespace {

/// Checks each function of one input on every pair of these parts.
template <class T>
void check_complex_functions(const std::vector<T>& parts) {
  std::vector<std::complex<T>> values;
  for (const T re : parts) {
    for (const T im : parts) values.emplace_back(re, im);
  }
  const Tensor input = Tensor::borrow(Blob(values.data(), {std::ssize(values)}));
  for (tb_op op = 0; op < tb_op_count(); ++op) {
    if (op == TB_OP_POW || !reference::is_complex_function(op)) continue;
    const Tensor result = apply_new(Op{op}, {input});
    const auto* got = static_cast<const std::complex<T>*>(result.data());
    std::ostringstream wrong;
    for (std::size_t i = 0; i < values.size() && wrong.tellp() < 300; ++i) {
      if (!reference::accepts_complex_function(op, dtype_of<T>, values[i], {}, got[i]))
        wrong << values[i] << " gave " << got[i] << "; ";
    }
    INFO(detail::ask<const char*>(tb_op_name, op) << " of " << to_string(input.dtype()));
    INFO(wrong.str());
    CHECK(wrong.str().empty());
  }
}

template <class T>
void check_special_and_ordinary_parts() {
  std::vector<T> parts;
  for (const reference::Scalar value : reference::special_values(dtype_of<T>))
    parts.push_back(static_cast<T>(value.real()));
  check_complex_functions(parts);

  Random random(18);
  parts.resize(60);
  for (T& part : parts)
    part = std::ldexp(static_cast<T>(random.between(-1000000, 1000000)) / 999983,
                      static_cast<int>(random.between(-3, 3)));
  check_complex_functions(parts);
}

TEST_CASE("complex functions are accurate and have C's special values", "[operations]") {
  const Setting setting(EVERY_ISA());
  check_special_and_ordinary_parts<float>();
  check_special_and_ordinary_parts<double>();
}

TEST_CASE("arithmetic on interleaved parts has the bits of that on split ones", "[operations]") {
  const Setting setting(EVERY_ISA(), 2, GENERATE(core::machine().caches, kTinyCaches));
  const DType dtype = GENERATE(DType::kComplex64, DType::kComplex128);
  Random random(19);
  for (const std::int64_t columns : {1, 7, 300, 2051}) {
    const Tensor a = random_tensor(random, {9, columns}, dtype);
    const std::array others{random_tensor(random, {9, columns}, dtype),
                            random_tensor(random, {9, 1}, dtype),
                            random_tensor(random, {columns, 9}, dtype).transpose(),
                            random_tensor(random, {}, dtype),
                            Tensor::scalar(std::complex(0.5, -3.0)),
                            Tensor::scalar(3)};
    for (const char* text : {"a * b", "a / b", "b / a", "b - a", "-conj(a) * a + b * b",
                             "a * a / (2 - 1j) + b * 0", "a + b, 1j, a, a / b"}) {
      const Expr formula(text, {"a", "b"});
      for (const Tensor& b : others) {
        INFO(text << " with " << b.shape());
        const auto got = formula.run_new({a, b});
        const auto split = unoptimized([&] { return formula.run_new({a, b}); });
        for (std::size_t i = 0; i < got.size(); ++i) REQUIRE(same_bits(got[i], split[i]));
      }
    }
  }
}

TEST_CASE("complex numbers are split only for what needs their parts", "[operations]") {
  const Tensor z = Tensor::zeros({100}, DType::kComplex64);
  const auto plan_of = [&](const char* text) { return Expr(text, {"z"}).explain({z}, {z}); };
  CHECK_THAT(plan_of("z * z / 2j + z"), !ContainsSubstring("imag"));
  CHECK_THAT(plan_of("z * abs(z)"), ContainsSubstring("imag"));
}

TEST_CASE("a scalar of any dtype may be a result beside complex arithmetic", "[operations]") {
  const Expr expr("z * z, s", {"z", "s"});
  for (const core::Kernels* kernels : tested_kernels()) {
    const Setting setting(kernels);
    for (const DType dtype : {DType::kComplex64, DType::kComplex128}) {
      const Tensor z = Tensor::arange(0, 300, 1, dtype);
      for (const DType other : reference::all_dtypes()) {
        CAPTURE(dtype, other);
        const Tensor squares = Tensor::empty({300}, dtype);
        const Tensor padded = Tensor::zeros({2, 300}, other);
        expr.run({squares, padded.select(0, 0)}, {z, Tensor::arange(1, 2, 1, other)});
        CHECK(same_values(squares, apply_new(TB_OP_MULTIPLY, {z, z})));
        CHECK(values_of(padded.select(0, 0)) == Values(300, 1));
        CHECK(values_of(padded.select(0, 1)) == Values(300, 0));
      }
    }
  }
}

TEST_CASE("a whole power of a complex number is a product", "[operations]") {
  using Number = std::complex<double>;
  const Tensor z = Tensor::full({3}, Number(1, 1));
  for (const auto& [exponent, expected] :
       {std::pair(0, Number(1)), {3, Number(-2, 2)}, {8, Number(16)}, {-2, Number(0, -0.5)}})
    CHECK(apply_new(TB_OP_POW, {z, Tensor::scalar(exponent)}).item<Number>({2}) == expected);
  // i to the power i is exp(-pi / 2).
  const Tensor i = Tensor::scalar(Number(0, 1));
  CHECK(std::abs(apply_new(TB_OP_POW, {i.clone(), i}).item<Number>() - 0.2078795763507619) < 1e-15);
}

}  // namespace
}  // namespace tblob::test
