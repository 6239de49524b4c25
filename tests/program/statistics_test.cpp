// Reductions and scans where rounding or the range of a dtype could show.
#include <cfloat>

#include "statements.hpp"

namespace tblob::test {
namespace {

/// Lines of this length that are scanned along, across, and across few or very few columns.
std::vector<std::pair<Shape, int>> layouts_of_lines(std::int64_t length) {
  return {{{length}, 0}, {{2, length}, 1}, {{length, 3}, 0}, {{length / 20 + 2, 19}, 0}};
}

/// Neighbours along an axis: the earlier ones, and the later ones.
std::pair<Tensor, Tensor> steps_of(const Tensor& x, int axis) {
  return {x.slice(axis, 0, -1), x.slice(axis, 1, INT64_MAX)};
}

std::int64_t count_where(const char* text, const std::vector<Tensor>& inputs) {
  const Expr expr(detail::concat("count_nonzero(", text, ")"), {"a", "b", "term"});
  return expr.run_new(inputs)[0].item<std::int64_t>();
}

TEST_CASE("a running sum never moves against its term", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2);
  const DType dtype = GENERATE(DType::kFloat32, DType::kFloat64, DType::kBFloat16);
  for (const std::int64_t length : {9, 700, 140'001}) {
    for (const auto& [shape, axis] : layouts_of_lines(length)) {
      for (const char* text : {"relu(x)", "x * (abs(x) > 0.3)", "x ** 8 * 1e-9"}) {
        const Tensor terms = evaluate(text, waves(shape, DType::kFloat64)).clone(dtype);
        const auto [a, b] =
            steps_of(reduce_new(TB_REDUCE_CUMULATIVE_SUM, terms, {.axes = Axes{axis}}), axis);
        CAPTURE(dtype, shape, text);
        CHECK(count_where("(term >= 0) & (b < a) | (term <= 0) & (b > a)",
                          {a, b, steps_of(terms, axis).second}) == 0);
      }
    }
  }
}

TEST_CASE("a running product never moves against its factor", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2);
  for (const auto& [shape, axis] : layouts_of_lines(40'001)) {
    const Tensor factors = evaluate("exp(-0.1 * x * (x > 0.3))", waves(shape, DType::kFloat64));
    const auto [a, b] =
        steps_of(reduce_new(TB_REDUCE_CUMULATIVE_PROD, factors, {.axes = Axes{axis}}), axis);
    CHECK(count_where("not (b <= a) or (term == 1 and b != a)",
                      {a, b, steps_of(factors, axis).second}) == 0);
  }
}

TEST_CASE("an infinity stays in a running sum", "[reductions]") {
  const Setting setting(EVERY_ISA());
  const Tensor terms = Tensor::full({5000}, 0.1F);
  terms.set_item({3}, INFINITY);
  CHECK(reduce_new(TB_REDUCE_CUMULATIVE_SUM, terms).item<float>({-1}) == INFINITY);
}

TEST_CASE("a product stays in range if a loop does", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2);
  const DType dtype = GENERATE(DType::kFloat64, DType::kComplex128);
  // Powers of 2 make every order of multiplying exact. A subnormal is among them.
  const Tensor cycle = tensor_of<double>({0x1p1000, 0x1p-1070, -0x1p-900, 0x1p970});
  const Values running{0x1p1000, 0x1p-70, -0x1p-970, -1, -0x1p1000, -0x1p-70, 0x1p-970, 1};
  for (const std::int64_t length : {8, 1000, 40'000}) {
    const Tensor line = tile(cycle, {length / 4}).clone(dtype);
    const Tensor expected = tile(tensor_of(running), {length / 8});
    for (const std::int64_t columns : {1, 2, 19}) {
      for (const Order order : {Order::kC, Order::kF}) {
        const auto in_columns = [&](const Tensor& x) {
          return x.expand_dims(1).broadcast_to({length, columns}).clone(order);
        };
        const Tensor x = in_columns(line);
        CAPTURE(dtype, length, columns, order == Order::kC);
        CHECK(values_of(evaluate("prod(x, axis=0)", x)) == Values(columns, 1));
        CHECK(values_of(evaluate("prod(x)", x)) == Values{1});
        CHECK(same_bits(evaluate("real(cumulative_prod(x, axis=0))", x), in_columns(expected)));
      }
    }
  }
}

TEST_CASE("a product has the zeros, infinities and NaNs that it should", "[reductions]") {
  const Setting setting(EVERY_ISA());
  const Tensor x = counting({5000}, DType::kFloat64);
  for (const auto& [text, value] : {std::pair{"prod(x)", 0.0},
                                    {"max(cumulative_prod(x))", 0},
                                    {"prod(x + 1)", INFINITY},
                                    {"prod(1 / (x + 1))", 0},
                                    {"prod(where(x == 7, -inf, 1e-300))", -INFINITY},
                                    {"prod(where(x < 1074, 0.5, 1))", 0x1p-1074}})
    CHECK(values_of(evaluate(text, x)) == Values{value});
  CHECK(std::isnan(evaluate("prod(where(x == 4000, inf, x))", x).item<double>()));
  CHECK(std::abs(evaluate("prod(where(x % 2, 1e-5, 1e5))", x).item<double>() - 1) < 1e-11);
}

TEST_CASE("means and spreads of narrow floats are right wherever they fit", "[reductions]") {
  const Setting setting(EVERY_ISA(), 2);
  const DType dtype = GENERATE(DType::kFloat32, DType::kBFloat16, DType::kComplex64);
  const double tolerance = dtype == DType::kBFloat16 ? 0x1p-8 : 4 * FLT_EPSILON;
  std::vector layouts = layouts_of_lines(3001);
  for (const std::int64_t length : {2, 3, 5, 64}) layouts.push_back({{70, length}, 1});
  for (const auto& [shape, axis] : layouts) {
    for (const char* text :
         {"x * 1e19", "x * 1e-30", "clip(x + 1, -1, 1) * 3e38", "x * 0 + 3e38", "x * 1e-3 + 1e4"}) {
      const Tensor x = evaluate(text, waves(shape, DType::kFloat64)).clone(dtype);
      const Tensor wide = evaluate("float64(real(x))", x);
      for (const Reduction kind : {TB_REDUCE_MEAN, TB_REDUCE_STD}) {
        const Values got = values_of(reduce_new(kind, x, {.axes = Axes{axis}}));
        const Values wanted = values_of(reduce_new(kind, wide, {.axes = Axes{axis}}));
        CAPTURE(dtype, shape, text, kind);
        CHECK(std::equal(got.begin(), got.end(), wanted.begin(), [&](double a, double b) {
          return std::abs(a - b) <= tolerance * std::abs(b);
        }));
      }
    }
  }
  CHECK(evaluate("var(x)", tensor_of<float>({0x1p24F, 0x1p24F + 2})).item<float>() == 1);
  CHECK(evaluate("var(x)", tensor_of<float>({0x1p63F, -0x1p63F})).item<float>() == 0x1p126F);
}

TEST_CASE("the rest of a formula changes no bit of a reduction", "[reductions]") {
  const Setting setting(EVERY_ISA());
  Axes order{0, 1, 2};
  do {
    const Tensor x = waves({24, 24, 24}, DType::kFloat64).permute(order);
    for (const std::string text : {"var(x, axis=1)", "sum(x * mean(x, axis=0), axis=2)",
                                   "sum(cumulative_sum(x, axis=1), axis=(0, 2))"}) {
      for (const char* other : {", cumulative_sum(x, axis=0, include_initial=True)",
                                ", x - sum(x, axis=2)", ", mean(x, axis=1, keepdims=True)"}) {
        CAPTURE(order, text, other);
        CHECK(same_bits(evaluate(text + other, x), evaluate(text, x)));
      }
    }
  } while (std::next_permutation(order.begin(), order.end()));
}

}  // namespace
}  // namespace tblob::test
