// Reductions inside expressions and graphs: they give the bits of their steps run one by one.
#include "statements.hpp"

namespace tblob::test {
namespace {

std::vector<Statements> formulas_along(const std::string& axis) {
  const std::string kept = ", axis=" + axis + ", keepdims=True)";
  const std::string dropped = ", axis=" + axis + ")";
  return {
      {{"m", "max(x" + kept}, {"p", "exp(x - m)"}, {"s", "sum(p" + kept}, {"y", "p / s"}},
      {{"m", "mean(x" + kept}, {"v", "var(x" + kept}, {"y", "(x - m) / sqrt(v + 1e-5) * w"}},
      {{"a", "abs(x)"}, {"m", "max(a" + kept}, {"y", "int8(round(x * (127 / m)))"}},
      {{"b", "bfloat16(x)"}, {"a", "abs(float64(b))"}, {"m", "max(a" + kept}, {"y", "m + min(a)"}},
      {{"d", "x > w"}, {"y", "count_nonzero(d" + dropped}},
      {{"d", "(x - w) ** 2"}, {"y", "sum(d" + dropped}},
      {{"d", "float32(float64(x) * 3)"}, {"s", "sum(d" + dropped}, {"y", "std(s)"}},
      {{"d", "x * w"}, {"i", "argmax(d" + dropped}, {"l", "min(x" + dropped}, {"y", "i + l"}},
      {{"d", "x * x"}, {"c", "cumulative_sum(d, axis=-1)"}, {"s", "sum(d" + kept}, {"y", "c / s"}},
      {{"d", "1 + x / 64"},
       {"c", "cumulative_prod(d, axis=0)"},
       {"p", "prod(d" + kept},
       {"y", "c - p"}},
      {{"c", "cumulative_sum(x, axis=0, include_initial=True)"}, {"y", "max(c" + dropped}},
  };
}

TEST_CASE("fusion, threads, addresses and caches change no bit of a reduction", "[reductions]") {
  const core::Kernels* kernels = EVERY_ISA();
  const auto [shape, axis] = GENERATE(table<Shape, std::string>({{{5, 7}, "1"},
                                                                 {{150, 1030}, "1"},
                                                                 {{3, 70'001}, "1"},
                                                                 {{40'000, 3}, "1"},
                                                                 {{9000, 20}, "0"},
                                                                 {{300, 500}, "0"},
                                                                 {{5000, 32}, "-1"},
                                                                 {{70, 1024}, "1"},
                                                                 {{6, 5, 56, 56}, "(0, 2, 3)"},
                                                                 {{9, 30, 700}, "(0, 2)"},
                                                                 {{400, 401}, "None"}}));
  const Setting first(kernels, 1);
  const std::vector inputs{waves(shape), waves({shape.back()})};
  const Tensor shifted =
      Tensor::empty({inputs[0].count() + 3}, DType::kFloat32).slice(0, 3, INT64_MAX).reshape(shape);
  copy(shifted, inputs[0]);
  for (const Statements& statements : formulas_along(axis)) {
    CAPTURE(shape, joined(statements));
    const Expr expr(joined(statements), {"x", "w"});
    const Tensor expected = one_by_one(statements, inputs);
    for (const int threads : {1, 2, 5, 64}) {
      const Setting setting(kernels, threads, threads == 5 ? kTinyCaches : core::CacheSizes());
      REQUIRE(
          same_bits(expr.run_new({threads == 2 ? shifted : inputs[0], inputs[1]})[0], expected));
    }
    REQUIRE(same_bits(unoptimized([&] { return expr.run_new(inputs)[0]; }), expected));
  }
}

TEST_CASE("a narrow input gives what its widened copy gives", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2);
  for (const Shape& shape : {Shape{3000, 3}, Shape{700, 41}, Shape{70, 2100}}) {
    for (const DType dtype : {DType::kUInt8, DType::kInt8, DType::kUInt16, DType::kFloat16,
                              DType::kBFloat16, DType::kFloat8E4M3FN}) {
      const Tensor x = evaluate("x * 9", waves(shape)).clone(dtype);
      const Tensor wide = x.clone(DType::kFloat32);
      for (const char* text :
           {"sum(float32(x), axis=0)", "sum(float32(x), axis=1)", "max(abs(float32(x)), axis=1)",
            "min(abs(float32(x)), axis=1)", "min(float64(x), axis=0)",
            "max(float32(int8(int32(x))))", "max(float16(abs(float32(x))), axis=0)",
            "max(float32(x) * 0.5, axis=1)"}) {
        CAPTURE(shape, dtype, text);
        CHECK(same_bits(evaluate(text, x), unoptimized([&] { return evaluate(text, wide); })));
      }
    }
  }
}

TEST_CASE("the largest magnitude passes NaN on, whatever its sign", "[reductions]") {
  const Setting setting(EVERY_ISA());
  for (const DType dtype : {DType::kFloat8E4M3FN, DType::kFloat8E5M2, DType::kFloat16,
                            DType::kBFloat16, DType::kFloat32, DType::kFloat64}) {
    const Tensor x = tensor_of<float>({1, -NAN, 3, -0.0F, -0.0F, -0.0F, 2, -4, 3}).clone(dtype);
    const Values most = values_of(evaluate("max(abs(x), axis=1)", x.reshape({3, 3})));
    CHECK((std::isnan(most[0]) && most[1] == 0 && !std::signbit(most[1]) && most[2] == 4));
  }
}

TEST_CASE("a row's result does not depend on the other rows", "[reductions]") {
  const Setting setting(EVERY_ISA());
  for (const std::int64_t length : {2, 3, 4, 7, 8, 16, 33, 600, 5000}) {
    const Tensor x = waves({131, length});
    for (const Reduction kind : {TB_REDUCE_SUM, TB_REDUCE_VAR, TB_REDUCE_CUMULATIVE_SUM}) {
      const Tensor all = reduce_new(kind, x, {.axes = Axes{1}});
      for (const int row : {0, 77, 130}) {
        CAPTURE(length, kind, row);
        CHECK(same_bits(reduce_new(kind, x.select(0, row)), all.select(0, row)));
      }
      CHECK(same_bits(reduce_new(kind, x.slice(0, 5, 8), {.axes = Axes{1}}), all.slice(0, 5, 8)));
    }
  }
}

TEST_CASE("a long row is scanned alike in one pass and in two", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2);
  const Tensor row = waves({140'001});
  const Tensor rows = row.broadcast_to({16, row.count()}).clone();
  CHECK(same_bits(evaluate("cumsum(x, axis=1)", rows).select(0, 15), evaluate("cumsum(x)", row)));
  const auto plan = [](const Tensor& x) {
    return Expr("cumsum(x, axis=-1)", {"x"}).explain({x.clone()}, {x});
  };
  CHECK((count_of(plan(row), "carry by") == 2 && count_of(plan(rows), "carry by") == 0));
}

TEST_CASE("a result without its reduced axes broadcasts as in NumPy", "[reductions]") {
  const Tensor square = counting({2, 2});
  CHECK(values_of(evaluate("x - sum(x, axis=1)", square)) == Values{-1, -4, 1, -2});
  CHECK(values_of(evaluate("sum(x, axis=0) * sum(x, axis=1)", square)) == Values{2, 20});
  CHECK(values_of(evaluate("sum(x * sum(x, 1), 1) + sum(x, axis=1, keepdims=True)", square)) ==
        Values{6, 18, 10, 22});
  CHECK(values_of(evaluate("sum(imag(x) + 1, axis=0), x", square)) == Values{2, 2});
  CHECK(values_of(evaluate("sum(x ** 0)", square)) == Values{4});
  CHECK(Expr("sum(a) + max(b)", {"a", "b"})
            .run_new({counting({3}), counting({5, 2})})[0]
            .item<int>() == 12);
  CHECK_REFUSED(evaluate("x - sum(x, axis=1)", counting({2, 3})), TB_ERROR_SHAPE,
                "do not broadcast");
}

TEST_CASE("quantised values and their scales come from one call", "[reductions]") {
  const Expr expr(
      "scale = max(abs(x), axis=1, keepdims=True) / 127\n int8(round(x / scale)), scale, "
      "count_nonzero(x)",
      {"x"});
  const Tensor x = tensor_of<float>({1, -254, 0, 12.7F, 6.4F, -0.1F}).reshape({2, 3});
  CHECK(expr.result_dtypes({x}) == std::vector{DType::kInt8, DType::kFloat32, DType::kInt64});
  CHECK(std::vector{expr.result_shape({x}, 0), expr.result_shape({x}, 1),
                    expr.result_shape({x}, 2)} == std::vector<Shape>{{2, 3}, {2, 1}, {}});
  CHECK_REFUSED(expr.result_shape({x}, 3), TB_ERROR_INDEX, "no output number 3");
  for (int round = 0; round < 2; ++round) {
    const std::vector<Tensor> results = expr.run_new({x});
    CHECK(values_of(results[0]) == Values{0, -127, 0, 127, 64, -1});
    CHECK(results[1].item<float>({0, 0}) == 2);
    CHECK(results[2].item<int>() == 5);
  }
}

TEST_CASE("named axes line up across reductions", "[reductions]") {
  const Tensor x = counting({2, 3}).with_names("NC");
  const Tensor centred = evaluate("x - mean(x, axis='C')", x);
  CHECK(centred.names() == Names("NC"));
  CHECK(values_of(centred) == Values{-1, 0, 1, -1, 0, 1});
  const Tensor y = counting({3, 2}).with_names("CN");
  CHECK(values_of(Expr("sum(a, axis=0) + sum(b, axis=(\"N\",))", {"a", "b"}).run_new({x, y})[0]) ==
        Values{4, 10, 16});
  CHECK(values_of(Expr("sum(b, axis=0) + min(a, axis=1)", {"a", "b"}).run_new({x, y})[0]) ==
        Values{6, 12});
}

TEST_CASE("the order of named axes follows the text alone", "[reductions]") {
  const Tensor a = counting({2, 3}, DType::kUInt64).with_names("NC");
  const Tensor b = counting({3, 2}, DType::kInt64).with_names("CN");
  for (const char* text : {"a - b, b - a, a < b", "a - b, b - a, a < b, sum(b)"}) {
    const std::vector<Tensor> results = Expr(text, {"b", "a"}).run_new({b, a});
    CHECK(std::vector{results[0].names(), results[1].names(), results[2].names()} ==
          std::vector<Names>{"NC", "CN", "NC"});
  }
  const std::vector unnamed{Tensor::empty({2, 3}, DType::kInt32),
                            Tensor::empty({3, 2}, DType::kInt32)};
  Expr("a - b, b - a", {"b", "a"}).run(unnamed, {b, a});
  CHECK(values_of(unnamed[0]) == Values{0, -1, -2, 2, 1, 0});
  CHECK(values_of(unnamed[1]) == Values{0, -2, 1, -1, 2, 0});
}

TEST_CASE("outputs may overlap the inputs of reductions", "[reductions]") {
  const Setting setting(core::machine().kernels, GENERATE(1, 3), kTinyCaches);
  const Shape shape = GENERATE(Shape{6, 6}, Shape{500, 500});
  for (const char* text : {"x / sum(x, axis=1, keepdims=True)", "x - mean(x, axis=0)",
                           "x - sum(x, axis=1)", "cumulative_sum(x, axis=0)"}) {
    const Expr expr(text, {"x"});
    for (const bool is_turned : {false, true}) {
      const Tensor x = waves(shape);
      const Tensor expected = expr.run_new({x})[0];
      const Tensor output = is_turned ? x.transpose() : x;
      expr.run({output}, {x});
      CHECK(same_bits(output, expected));
    }
  }
  const Tensor x = waves(shape);
  const Tensor sums = reduce_new(TB_REDUCE_SUM, x, {.axes = Axes{1}});
  reduce(TB_REDUCE_SUM, x.select(0, -1), x, {.axes = Axes{1}});
  CHECK(same_bits(x.select(0, -1), sums));
}

TEST_CASE("rows that fit the cache go through all phases at once", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2, {});
  // How many phases read the input, and how many passes compute exp.
  const auto phases = [](const char* text, const Shape& shape) {
    const Expr expr(text, {"x"});
    const Tensor x = Tensor::empty(shape, DType::kFloat32);
    std::vector<Tensor> outputs;
    for (const DType dtype : expr.result_dtypes({x}))
      outputs.push_back(
          Tensor::empty(expr.result_shape({x}, static_cast<int>(outputs.size())), dtype));
    const std::string plan = expr.explain(outputs, {x});
    return std::array{phases_with(plan, "input 0"), count_of(plan, "exp float32")};
  };
  const char* const softmax =
      "p = exp(x - max(x, axis=1, keepdims=True)); p / sum(p, axis=1, keepdims=True)";
  using Counts = std::array<int, 2>;
  CHECK(phases(softmax, {4096, 2048}) == Counts{1, 1});
  CHECK(phases(softmax, {64, 50'257}) == Counts{1, 1});
  CHECK(phases(softmax, {2, 4'000'000})[1] == 2);
  CHECK(phases("min(x), max(x)", {4096, 2048})[0] == 1);
  CHECK(phases("(x - mean(x, axis=1, keepdims=True)) / std(x, axis=1, keepdims=True)",
               {4096, 768})[0] == 1);

  // A strip of long columns would fit only if it were a few elements wide, which is far slower.
  const char* const by_columns = "p = exp(x - max(x, axis=0)); p / sum(p, axis=0)";
  CHECK(phases(by_columns, {64, 131'072})[1] == 1);
  CHECK(phases(by_columns, {8192, 2048})[1] == 2);
}

TEST_CASE("local names and keywords follow Python", "[reductions]") {
  const Tensor x = counting({2, 3});
  CHECK(values_of(evaluate("x = x + 1; e = x * 2; sum(e, axis=[0],)", x)) == Values{10, 14, 18});
  CHECK(values_of(evaluate("m = max(x)\n-m + (1\n + 2)", x)) == Values{-2});
  CHECK(values_of(evaluate("m = x\n(sum(m))", x)) == Values{15});
  CHECK(values_of(evaluate("var(x, axis=-1, ddof=1), x", x)) == Values{1, 1});
  CHECK(evaluate("sum(x, dtype=int8, axis=())", x).shape() == x.shape());
  CHECK(Expr("max(max) + sum", {"max", "sum"}).run_new({x, Tensor::scalar(1)})[0].item<int>() == 6);
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"max(x, 0)", "use maximum"},
           {"sum(x, axis=0, axis=1)", "axis is given twice"},
           {"sum(x, ddof=1)", "sum takes no argument \"ddof\""},
           {"sum(x, axis=1.5)", "expected an axis"},
           {"sum(x, keepdims=x)", "True or False"},
           {"sum(x, dtype=float7)", "expected a dtype"},
           {"sum()", "column 5"},
           {"cumulative_sum(x, keepdims=True)", "takes no argument"},
           {"m = x", "and then the outputs"},
           {"if = 1; x", "cannot name a value"},
           {"sum(x, axis='C)", "expected an axis"}})
    CHECK_REFUSED(Expr(text, {"x"}), TB_ERROR_SYNTAX, message);
}

TEST_CASE("an expression may have as many reductions as its limit", "[reductions]") {
  std::string text = "0";
  for (int i = 0; i < 32; ++i)
    text += detail::concat(" + var(x * ", i, ", axis=", i % 2, ", keepdims=True)");
  // Both axes have a variance that is known: 0, 1 and 0, 2.
  double expected = 0;
  for (int i = 0; i < 32; ++i) expected += i * i * (i % 2 == 0 ? 1 : 0.25);
  CHECK(values_of(evaluate(text, counting({2, 2}))) == Values(4, expected));
  CHECK_REFUSED(Expr(text + " + sum(x)", {"x"}), TB_ERROR_SYNTAX, "at most 32 reductions");
}

TEST_CASE("graphs reduce, and fuse as text does", "[reductions]") {
  const Variable x({40, 300}, "NC");
  const Variable p = Variable::apply(TB_OP_EXP, {x - x.reduce(TB_REDUCE_MAX, {.names = "C"})});
  const Variable softmax = p / p.reduce(TB_REDUCE_SUM, {.axes = Axes{1}, .keepdims = true});
  const Variable best = (x * 2).permute_named("CN").reduce(TB_REDUCE_ARGMAX);
  const Variable running =
      x.reduce(TB_REDUCE_CUMULATIVE_SUM, {.names = "N", .include_initial = true});
  const Variable lone = (Variable(2) + 3).reshape({1, 1}).reduce(TB_REDUCE_SUM, {.axes = Axes{1}});
  CHECK(running.shape() == Shape{41, 300});
  CHECK(best.output_from().value().name() == "argmax");
  CHECK_REFUSED(x.reduce(TB_REDUCE_SUM, {.names = "W"}), TB_ERROR_NAME, "sum of");

  const Tensor values = waves({40, 300});
  const std::vector<Tensor> results = Graph({x}, {softmax, best, running, lone}).run_new({values});
  CHECK(same_bits(
      results[0],
      evaluate("p = exp(x - max(x, axis=1, keepdims=True)); p / sum(p, axis=1, keepdims=True)",
               values)));
  CHECK(same_bits(results[1], evaluate("argmax(x)", values.transpose())));
  CHECK(same_bits(results[2], evaluate("cumulative_sum(x, axis=0, include_initial=True)", values)));
  CHECK(values_of(results[3]) == Values{5});
  CHECK(phases_with(Graph({x}, {softmax}).format(), "input 0") == 1);
}

}  // namespace
}  // namespace tblob::test
