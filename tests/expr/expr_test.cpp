#include <cmath>
#include <thread>

#include "support.hpp"

namespace tblob::test {
namespace {

double value_of(const std::string& text) { return values_of(evaluate(text))[0]; }

std::string repeated(const std::string& part, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

TEST_CASE("operators have Python's precedence and meaning", "[expr]") {
  // With x = 7; Python gives these values.
  const std::vector<std::pair<const char*, double>> cases{
      {"1 + 2 * x", 15},
      {"x - 2 - 3", 2},
      {"-x ** 2", -49},
      {"2 ** 3 ** 2 + x", 519},
      {"2 ** -1 * x", 3.5},
      {"x / 2", 3.5},
      {"-x // 2", -4},
      {"-x % 3", 2},
      {"1 << 2 + 1 | x & 3 ^ 1", 10},
      {"~x >> 1", -4},
      {"1 < x <= 7", 1},
      {"1 < x < 5", 0},
      {"x & 1 == 1", 1},
      {"not x > 9 and x != 0", 1},
      {"x < 0 or False", 0},
      {"1 if x < 0 else 2 if x < 5 else 3", 3},
      {"--+x", 7},
      {"clip(x, 0, 5,)", 5},
      {"uint8(x * 40)", 24},
      {"(2 ** 64 - 1) % 10 + x", 12},
      {"-7 // 2 + abs(-3) * ~1", -10},
      {"maximum(1, 2) + minimum(3, 4) + square(2) + (6 & 3 | 8 ^ 1) + (9 >> 1)", 24},
      {"floor(e * pi) + sqrt(True)", 9}};
  for (const auto& [text, value] : cases) {
    CAPTURE(text);
    CHECK(value_of(text) == value);
  }
}

TEST_CASE("numbers are spelled as in Python", "[expr]") {
  const std::vector<std::pair<const char*, double>> cases{
      {"1_000", 1000},       {"0xFf", 255},       {"0x_e+1", 15},
      {"0o17", 15},          {"0b101", 5},        {"00", 0},
      {".5", 0.5},           {"5.", 5},           {"1e3", 1000},
      {"1_0.2_5E-1", 1.025}, {"1e999", INFINITY}, {"1e-999", 0},
      {"-inf", -INFINITY},   {"imag(2.5j)", 2.5}, {"isnan(nan)", 1}};
  for (const auto& [text, value] : cases) {
    CAPTURE(text);
    CHECK(value_of(text) == value);
  }
  CHECK(evaluate("18446744073709551615").item<std::uint64_t>({0}) == UINT64_MAX);
  CHECK(evaluate("-9223372036854775808").item<std::int64_t>({0}) == INT64_MIN);
  for (const char* text : {"1__0", "1_", "012", "0x", "0b2", "1e", "1.2.3", "3x", "1_.5"})
    CHECK_REFUSED(Expr(text, {}), TB_ERROR_SYNTAX, "expected a number");
}

TEST_CASE("a syntax error gives the column and what was expected", "[expr]") {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "column 1: expected a name, a number or \"(\", found the end"},
      {"x +* 2", "column 4: expected a name"},
      {"(x + 1", "column 7: expected an operator or \")\""},
      {"x 2", "column 3: expected an operator, a comma or the end, found \"2\""},
      {"x + y", "column 5: expected one of the inputs (x), found \"y\""},
      {"foo(x)", "column 1: expected an operation or a dtype"},
      {"1 + exp(x, x, x, x)", "column 5: exp takes 1 input, not 4"},
      {"int8()", "a cast takes 1 input"},
      {"x if x", "expected \"else\""},
      {"exp(x x)", "column 7"},
      {"x = 1", "found \"=\""},
      {"x \xC3\x97 2", "found byte 195"},
      {"1 + not x", "column 5"}};
  for (const auto& [text, message] : cases)
    CHECK_REFUSED(Expr(text, {"x"}), TB_ERROR_SYNTAX, message);
  CHECK_REFUSED(Expr("x", {"x", "x"}), TB_ERROR_NAME, "repeated");
  CHECK_REFUSED(Expr("1", {"if"}), TB_ERROR_NAME, "cannot name");
  CHECK_REFUSED(evaluate("x + 9 ** 9 ** 9"), TB_ERROR_OVERFLOW, "125 bits");
  CHECK_REFUSED(evaluate("x + 2 ** 70"), TB_ERROR_OVERFLOW,
                "1180591620717411303424 does not fit in int32");
}

TEST_CASE("limits are generous, and refused past them", "[expr]") {
  CHECK(value_of(repeated("(", 100) + "x" + repeated(")", 100)) == 7);
  CHECK(value_of("x" + repeated("+1", 4000)) == 4007);
  CHECK_REFUSED(evaluate(repeated("(", 30'000)), TB_ERROR_SYNTAX, "100 levels");
  CHECK_REFUSED(evaluate(repeated("-", 30'000)), TB_ERROR_SYNTAX, "100 levels");
  CHECK_REFUSED(evaluate("x" + repeated("+1", 5000)), TB_ERROR_SYNTAX, "4096 distinct terms");
  CHECK_REFUSED(evaluate(repeated(" ", 70'000)), TB_ERROR_SYNTAX, "65536 bytes");
  CHECK_REFUSED(evaluate(repeated("x,", 33)), TB_ERROR_SYNTAX, "32 outputs");
  CHECK_REFUSED(Expr("1", std::vector<const char*>(65, "x")), TB_ERROR_SYNTAX, "limit of 64");
}

TEST_CASE("64 inputs in mixed layouts", "[expr]") {
  const Setting setting(EVERY_ISA(), 2, kTinyCaches);
  std::vector<std::string> names;
  std::vector<Tensor> inputs;
  std::string text = "0";
  const Tensor x = counting({30, 20, 40}, DType::kInt32);
  Axes axes{0, 1, 2};
  for (int i = 0; i < 64; ++i) {
    text += "+" + names.emplace_back("x" + std::to_string(i));
    std::next_permutation(axes.begin(), axes.end());
    inputs.push_back(
        x.with_names("ABC").permute(axes).clone(Order::kC).permute_named("ABC").with_names({}));
  }
  std::vector<const char*> pointers(names.size());
  std::transform(names.begin(), names.end(), pointers.begin(),
                 [](const std::string& name) { return name.c_str(); });
  CHECK(same_values(Expr(text, pointers).run_new(inputs)[0],
                    apply_new(TB_OP_MULTIPLY, {x, Tensor::scalar(64)})));
}

TEST_CASE("literals are weak, constants fold and subexpressions are shared", "[expr]") {
  const Tensor x = counting({100});
  CHECK(evaluate("x * (1 / 3) * sqrt(2 / pi)", x).dtype() == DType::kFloat32);
  CHECK(evaluate("x * float64(2)", x).dtype() == DType::kFloat64);
  CHECK(evaluate("float32(x) / 255", x.clone(DType::kUInt8)).dtype() == DType::kFloat32);
  CHECK_REFUSED(evaluate("x + 300", x.clone(DType::kUInt8)), TB_ERROR_OVERFLOW, "300");
  const auto steps = [&](const char* text) { return Expr(text, {"x"}).explain({x.clone()}, {x}); };
  CHECK_THAT(steps("x * (exp(1) + 2 ** 3)"), ContainsSubstring("kernel steps: 1\n"));
  CHECK_THAT(steps("sin(exp(x)) / exp(x)"), ContainsSubstring("kernel steps: 3\n"));
  CHECK_THAT(steps("2 * x * (1 + tanh(3 * (x + x * x * x)))"),
             ContainsSubstring("kernel steps: 3\n"));
}

TEST_CASE("several outputs, which may swap their inputs or interleave", "[expr]") {
  const Tensor a = counting({5000});
  const Tensor b = Tensor::full({5000}, -1.0F);
  Expr("b, a", {"a", "b"}).run({a, b}, {a, b});
  CHECK(values_of(a) == Values(5000, -1));
  CHECK(same_values(b, counting({5000})));

  const Expr three("x + 1, x + 1, 5", {"x"});
  const Tensor pixels = Tensor::empty({2, 3}, DType::kUInt8);
  three.run({pixels.select(1, 0), pixels.select(1, 2), pixels.select(1, 1)}, {counting({2})});
  CHECK(values_of(pixels) == Values{1, 5, 1, 2, 5, 2});
  std::array<tb_dtype, 3> dtypes{};
  CHECK(tb_expr_result_dtypes(three.get(), Operands{a}.data(), 1, dtypes.data(), 3) == TB_OK);
  CHECK(dtypes == std::array<tb_dtype, 3>{TB_FLOAT32, TB_FLOAT32, TB_INT64});
  CHECK_REFUSED(three.run({a, b, a.flip(0)}, {b}), TB_ERROR_OVERLAP, "outputs 0 and 2");
  CHECK_REFUSED(three.run({a, b, counting({3})}, {b}), TB_ERROR_SHAPE, "differ in shape");
  CHECK_REFUSED(three.run({a}, {b}), TB_ERROR_ARGUMENT, "output count is 3, not 1");
  CHECK_REFUSED(three.run_new({a, b}), TB_ERROR_ARGUMENT, "input count is 1, not 2");
}

/// A random expression, and its value from running its steps one by one.
std::pair<std::string, Tensor> random_term(Random& random, const std::vector<Tensor>& inputs,
                                           int depth) {
  if (depth == 0) {
    const int input = random.below(inputs.size());
    return {std::string(1, "abc"[input]), inputs[input]};
  }
  const auto [left, x] = random_term(random, inputs, depth - 1);
  if (random.one_in(4)) {
    const Op op = random.pick({TB_OP_NEGATIVE, TB_OP_TANH, TB_OP_ABS, TB_OP_EXP, TB_OP_FLOOR});
    return {detail::concat(detail::ask<const char*>(tb_op_name, op), "(", left, ")"),
            apply_new(op, {x})};
  }
  const auto [right, y] = random.one_in(4) ? std::pair{std::string("3"), Tensor::scalar(3)}
                                           : random_term(random, inputs, random.below(depth));
  const Op op =
      random.pick({TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY, TB_OP_DIVIDE, TB_OP_MAXIMUM});
  return {detail::concat(detail::ask<const char*>(tb_op_name, op), "(", right, ",", left, ")"),
          apply_new(op, {y, x})};
}

TEST_CASE("a fused expression equals its steps, bit for bit", "[expr]") {
  const Setting setting(EVERY_ISA());
  Random random(1);
  for (int round = 0; round < 400; ++round) {
    const Shape shape = reference::random_shape(random, 1500);
    const DType usual = random.pick({DType::kFloat32, DType::kFloat64, DType::kBFloat16});
    std::vector<reference::Guarded> views;
    std::vector<Tensor> inputs;
    for (int i = 0; i < 3; ++i) {
      const DType dtype =
          random.one_in(4)
              ? random.pick({DType::kUInt8, DType::kInt32, DType::kFloat16, DType::kFloat8E4M3FN})
              : usual;
      inputs.push_back(
          views.emplace_back(random, reference::random_layout(random, shape, true), dtype)
              .tensor());
      for (std::byte* element : views.back().elements())
        reference::random_element(random, dtype, element);
    }
    const auto [text, expected] = random_term(random, inputs, 5);
    CAPTURE(text);
    REQUIRE(same_values(Expr(text, {"a", "b", "c"}).run_new(inputs)[0], expected));
  }
}

TEST_CASE("one expression serves many threads, shapes and dtypes at once", "[expr][threads]") {
  const Expr expr("where(a > 3, a, 2 * a)", {"a"});
  std::array<int, 4> right{};
  std::vector<std::thread> threads;
  threads.reserve(right.size());
  for (int t = 0; t < std::ssize(right); ++t) {
    threads.emplace_back([&, t] {
      const Tensor a = counting({5 + t, 10}, std::array{DType::kInt8, DType::kFloat16,
                                                        DType::kFloat64, DType::kUInt32}[t])
                           .transpose();
      for (int i = 0; i < 200; ++i) right[t] += expr.run_new({a})[0].item<int>({3, 0}) == 6 ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == std::array{200, 200, 200, 200});
}

}  // namespace
}  // namespace tblob::test
