#include "support.hpp"

namespace tblob::test {
namespace {

std::string explain(const std::string& text, const Tensor& x) {
  return Expr(text, {"x"}).explain({evaluate(text, x)}, {x});
}

TEST_CASE("dividing by a constant integer equals dividing by a tensor", "[passes]") {
  const Setting setting(EVERY_ISA());
  Random random(1);
  for (const DType dtype : {DType::kInt8, DType::kUInt8, DType::kInt16, DType::kUInt16,
                            DType::kInt32, DType::kUInt32, DType::kInt64, DType::kUInt64}) {
    const Tensor x = random_tensor(random, {1009}, dtype);
    const Tensor divisors = concat({random_tensor(random, {100}, dtype), counting({20}, dtype)});
    for (std::int64_t i = 0; i < divisors.count(); ++i) {
      const std::string divisor = dtype == DType::kUInt64
                                      ? std::to_string(divisors.item<std::uint64_t>({i}))
                                      : std::to_string(divisors.item<std::int64_t>({i}));
      CAPTURE(dtype, divisor);
      REQUIRE(same_bits(evaluate("x // " + divisor, x),
                        apply_new(TB_OP_FLOOR_DIVIDE, {x, divisors.select(0, i)})));
      REQUIRE(same_bits(evaluate("x % " + divisor, x),
                        apply_new(TB_OP_REMAINDER, {x, divisors.select(0, i)})));
    }
    CHECK_THAT(explain("x // 3", x),
               ContainsSubstring("multiply_high") && !ContainsSubstring("floor_divide"));
  }
}

TEST_CASE("a branch on a block in memory needs no spill, and changes no bit", "[passes]") {
  const Setting setting(EVERY_ISA());
  Random random(5);
  std::vector<std::string> texts;
  for (const std::string branch :
       {"a + b", "a + 3", "a * b", "a * 3", "a - b", "a - 3", "3 - a", "a * a"}) {
    for (const char* op : {" + ", " * ", " - "}) {
      texts.push_back(detail::concat("(", branch, ")", op, "abs(b)"));
      texts.push_back(detail::concat("abs(abs(b) * 2 + a * 5)", op, "(", branch, ")"));
      texts.push_back(detail::concat("t = abs(abs(b) * 2 + a * 5); (t", op, "(", branch, ")) / t"));
    }
  }
  for (const char* test : {"(a < 1)", "(a <= 1)", "(a > 1)", "(a >= 1)"}) {
    for (const char* op : {" & ", " | "}) {
      texts.push_back(detail::concat("(b > 0)", op, test));
      texts.push_back(detail::concat(test, op, "(b > 0)"));
    }
  }
  for (const DType dtype : {DType::kFloat32, DType::kFloat64}) {
    const std::vector inputs{random_tensor(random, {1003}, dtype),
                             random_tensor(random, {1003}, dtype)};
    copy(inputs[0].slice(0, 0, 50), Tensor::scalar(1));
    std::size_t branches = 0;
    for (const std::string& text : texts) {
      const Expr expr(text, {"a", "b"});
      const std::vector<Tensor> results = expr.run_new(inputs);
      CAPTURE(dtype, text);
      CHECK(same_values(results[0], unoptimized([&] { return expr.run_new(inputs)[0]; })));
      branches += expr.explain(results, inputs).find("the registers") != std::string::npos ? 1 : 0;
    }
    CHECK(branches > texts.size() / 2);
  }
}

TEST_CASE("constant powers keep pow's bound and its special values", "[passes]") {
  const Setting setting(EVERY_ISA());
  Random random(2);
  for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
    const Tensor x = random_tensor(random, {600}, dtype);
    const auto bases = values_of<reference::Real>(x);
    for (const double exponent :
         {0.0, 0.5, 1.0, 1.5, 3.0, 4.0, 5.0, 7.5, 33.0, -0.5, -1.0, -2.0, -2.5, -3.0, -64.0}) {
      const auto powers =
          values_of<reference::Real>(apply_new(TB_OP_POW, {x, Tensor::scalar(exponent)}));
      for (std::size_t i = 0; i < bases.size(); ++i) {
        if (!reference::accepts(TB_OP_POW, dtype, {bases[i], exponent}, powers[i]))
          FAIL(to_string(dtype) << " " << bases[i] << " ** " << exponent << " gave " << powers[i]);
      }
    }
    CHECK_THAT(explain("x ** 0.5 + x ** -1 + x ** 3", x), !ContainsSubstring("pow"));
  }
}

TEST_CASE("the remainder of a float is exact whatever the quotient", "[passes]") {
  const Setting setting(EVERY_ISA());
  Random random(3);
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> expected;
  for (int i = 0; i < 5000; ++i) {
    x.push_back(std::ldexp(static_cast<float>(random.uniform(1, 2)), random.below(127)));
    y.push_back(std::ldexp(static_cast<float>(random.uniform(1, 2)), random.below(150) - 135));
    expected.push_back(std::fmod(x.back(), y.back()));
  }
  CHECK(values_of<float>(apply_new(TB_OP_REMAINDER, {tensor_of(x), tensor_of(y)})) == expected);
}

TEST_CASE("short paths give the bits of the full ones", "[passes]") {
  const Setting setting(EVERY_ISA());
  // Rising bit patterns, so that whole blocks lie on either side of every limit.
  const Tensor steps = counting({1 << 18}, DType::kUInt64);
  const Tensor floats = evaluate("uint32(x * 16381)", steps).reinterpret(DType::kFloat32);
  for (const Tensor& x : {floats, evaluate("float64(x) * 1.0000001", floats),
                          evaluate("x * 70368744177643", steps).reinterpret(DType::kFloat64)}) {
    for (const std::string function : {"exp", "log", "sin", "cos", "tanh", "sigmoid", "silu"}) {
      CAPTURE(function);
      const std::string text = "-" + function + "(x)";
      CHECK(same_bits(evaluate(text, x), unoptimized([&] { return evaluate(text, x); })));
    }
  }
}

TEST_CASE("what is constant along an axis is computed once for each of its values", "[passes]") {
  const Expr expr("x * exp(column) + log(row)", {"x", "column", "row"});
  const Tensor x = counting({300, 500});
  const std::string text = expr.explain({x.clone()}, {x, counting({300, 1}), counting({500})});
  const std::size_t main = text.find("step 2");
  REQUIRE(main != std::string::npos);
  CHECK_THAT(text.substr(0, main),
             ContainsSubstring("merged axes: (300)") && ContainsSubstring("merged axes: (500)"));
  CHECK_THAT(text.substr(main), !ContainsSubstring("exp") && !ContainsSubstring("log"));

  const std::string scalar = Expr("x / (1 - b ** t)", {"x", "b", "t"})
                                 .explain({x.clone()}, {x, counting({}), counting({})});
  CHECK(scalar.find("pow") < scalar.find("for each block"));
}

TEST_CASE("hoisted values that are too many to keep are made a slab at a time", "[passes]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 3), GENERATE(core::CacheSizes(), kTinyCaches));
  Random random(4);
  const Expr expr("x * exp(y) + sin(z)", {"x", "y", "z"});
  const std::vector<std::array<Shape, 3>> cases{
      {{{200'001, 2}, {200'001, 1}, {2}}},
      {{{3, 140'001}, {140'001}, {3, 1}}},
      {{{3, 2, 50'001, 2}, {3, 2, 50'001, 1}, {2, 50'001, 1}}}};
  for (const auto& [x, y, z] : cases) {
    const std::vector inputs{random_tensor(random, x, DType::kFloat32),
                             random_tensor(random, y, DType::kFloat32),
                             random_tensor(random, z, DType::kFloat32).flip(0)};
    const Tensor output = Tensor::empty(x, DType::kFloat32);
    CHECK_THAT(expr.explain({output}, inputs), ContainsSubstring("slabs"));
    expr.run({output}, inputs);
    CHECK(same_bits(output, unoptimized([&] { return expr.run_new(inputs)[0]; })));
  }
}

TEST_CASE("without optimisations, none of the passes runs", "[passes]") {
  const std::string text = "x // 3 + x * (2 + int32(1)) * x";
  const Tensor x = counting({100}, DType::kInt32);
  CHECK_THAT(explain(text, x), !ContainsSubstring("once:"));
  CHECK_THAT(unoptimized([&] { return explain(text, x); }),
             ContainsSubstring("once:") && ContainsSubstring("floor_divide"));
}

}  // namespace
}  // namespace tblob::test
