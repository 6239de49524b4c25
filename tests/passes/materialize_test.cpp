// Views, joins and pads inside formulas.
#include "reference/arrays.hpp"
#include "reference/views.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

/// The plan for new, row-major outputs.
std::string plan_of(const std::string& text, const Tensor& x) {
  const Expr expr(text, {"x"});
  return expr.explain(expr.run_new({x}), {x});
}

bool holds(const Tensor& tensor, const reference::Array& expected) {
  return tensor.shape() == expected.shape &&
         std::memcmp(tensor.clone(Order::kC).data(), expected.values.data(),
                     4 * expected.values.size()) == 0;
}

TEST_CASE("random formulas that move elements equal the reference", "[materialize]") {
  const auto [rounds, elements, steps] =
      GENERATE(table<int, int, int>({{400, 60, 7}, {60, 600, 14}, {120, 24'000, 5}}));
  for (int round = 0; round < rounds; ++round) {
    Random random(round);
    const Setting setting(core::machine().kernels, random.pick({1, 2, 5}), kTinyCaches);
    const reference::RandomFormula formula = reference::random_formula(random, elements, steps);
    const auto in_random_memory = [&](const Shape& shape) {
      return reference::Guarded(random,
                                random.one_in(2) ? Layout::contiguous(shape)
                                                 : reference::random_layout(random, shape, false),
                                DType::kInt32);
    };
    std::vector<reference::Guarded> memory;
    std::vector<Tensor> inputs;
    std::vector<Variable> variables;
    for (const reference::Array& input : formula.inputs) {
      inputs.push_back(memory.emplace_back(in_random_memory(input.shape)).tensor());
      copy(inputs.back(), Tensor::borrow(Blob(input.values.data(), input.shape)));
      variables.emplace_back(input.shape, Names(), DType::kInt32);
    }
    std::vector<Tensor> outputs;
    for (const reference::Array& output : formula.outputs)
      outputs.push_back(memory.emplace_back(in_random_memory(output.shape)).tensor());
    CAPTURE(round, formula.text, inputs[0].shape());

    const Expr expr(formula.text + " a[...] + b", {"a", "b"});
    outputs.push_back(Tensor::empty_like(inputs[0]));
    expr.run(outputs, inputs);
    const std::vector<Tensor> plain = unoptimized([&] { return expr.run_new(inputs); });
    const std::vector<Tensor> recorded =
        Graph(variables, Variable::record(expr, variables)).run_new(inputs);
    for (std::size_t i = 0; i < formula.outputs.size(); ++i) {
      REQUIRE(holds(outputs[i], formula.outputs[i]));
      REQUIRE(holds(plain[i], formula.outputs[i]));
      REQUIRE(holds(recorded[i], formula.outputs[i]));
    }
    if (outputs[0].shape() != inputs[0].shape()) continue;
    outputs[0] = inputs[0];
    expr.run(outputs, inputs);
    REQUIRE(holds(outputs[0], formula.outputs[0]));
  }
}

TEST_CASE("a view of a cheap value is pushed onto its inputs", "[materialize]") {
  const Tensor x = counting({600, 700});
  for (const char* text :
       {"d = x[1:] - x[:-1]; d[1:] - d[:-1]", "exp(x)[::2, 5:].T", "reshape(exp(x.T), -1) * 2",
        "t = x[:, :600] * 2; t + t.T", "sum(sliding_window_view(x, (5, 5)), axis=(2, 3))",
        "sum(reshape(x, (-1, 3)) * x[0, :3], axis=1)"}) {
    CAPTURE(text);
    const std::string plan = plan_of(text, x);
    CHECK(count_of(plan, "temporary") == 0);
    CHECK(count_of(plan, "merged axes") == 1);
  }
  CHECK(count_of(plan_of("concat((x, x * 2)) + 1", x), "temporary") == 0);
}

TEST_CASE("a costly value is computed once, a slab at a time", "[materialize]") {
  const Tensor x = counting({1000, 1500});
  for (const char* text : {"d = tanh(x[1:] - x[:-1]); d[1:] - d[:-1]",
                           "t = tanh(x); t[2:, 1:-1] + t[:-2, 1:-1] + t[1:-1, 2:] + t[1:-1, :-2]",
                           "sum(sliding_window_view(tanh(pad(x, 1, 'edge')), (3, 3)), axis=(2, 3))",
                           "t = tanh(x); sum(abs(t[1:] - t[:-1]), axis=1)"}) {
    CAPTURE(text);
    const std::string plan = plan_of(text, x);
    INFO(plan);
    CHECK(count_of(plan, "shared temporaries") == 0);
    CHECK(count_of(plan, " slabs") == 1);
    const Expr expr(text, {"x"});
    CHECK(same_bits(expr.run_new({x})[0], unoptimized([&] { return expr.run_new({x})[0]; })));
  }
}

TEST_CASE("takes, unpacks and scans keep no temporary of full size", "[materialize]") {
  const Tensor x = counting({1 << 21}, DType::kUInt8);
  for (const char* text :
       {"var(take(float32(x[:256]), x))", "var(unpack(x, int4))",
        "cumulative_sum(reshape(x, (-1, 512)), axis=1, include_initial=True) * 2",
        "sum(roll(x, 1) ^ x)", "sum(x * arange(2097152))"}) {
    CAPTURE(text);
    const std::string plan = plan_of(text, x);
    INFO(plan);
    const std::size_t note = plan.find("shared temporaries: ");
    CHECK((note == plan.npos || std::stoll(plan.substr(note + 20)) < x.count() / 4));
  }
  CHECK_THAT(plan_of("take(x * 2, x)", x), ContainsSubstring("shared temporaries: 2097"));
}

TEST_CASE("a graph gets the plan of its text", "[materialize]") {
  const Tensor values = counting({700, 900});
  const Variable x(values.shape(), {});
  const Variable d = tanh(x.slice(0, 1, 700) - x.slice(0, 0, 699));
  const Variable p = exp(x - x.reduce(TB_REDUCE_MAX, {.axes = Axes{1}, .keepdims = true}));
  const std::pair<Variable, const char*> cases[]{
      {x * 2 + 1, "x * 2 + 1"},
      {d.slice(0, 1, 699) - d.slice(0, 0, 698), "d = tanh(x[1:] - x[:-1]); d[1:] - d[:-1]"},
      {p / p.reduce(TB_REDUCE_SUM, {.axes = Axes{1}, .keepdims = true}),
       "p = exp(x - max(x, axis=1, keepdims=True)); p / sum(p, axis=1, keepdims=True)"},
      {roll(x, {1}, {3}) - pad_new(x, {{1, 0}, {0, 0}, TB_PAD_EDGE}).slice(0, 0, 700),
       "roll(x, 3, 1) - pad(x, ((1, 0), (0, 0)), 'edge')[:700]"},
      {stack({concat({x, -x}, 1), tile(x, {2})}), "stack((concat((x, -x), 1), tile(x, 2)))"}};
  for (const auto& [variable, text] : cases)
    CHECK_THAT(Graph({x}, {variable}).format(), ContainsSubstring(plan_of(text, values)));
}

TEST_CASE("explain can print the program after each pass", "[materialize]") {
  const Tensor x = counting({9});
  CHECK_THAT(plan_of("(x * 2)[1:]", x), !ContainsSubstring("after "));
  REQUIRE(setenv("TBLOB_EXPLAIN_PASSES", "1", 1) == 0);  // NOLINT(concurrency-mt-unsafe)
  const std::string text = plan_of("(x * 2)[1:]", x);
  unsetenv("TBLOB_EXPLAIN_PASSES");  // NOLINT(concurrency-mt-unsafe)
  const std::size_t jobs = text.find("after materialize:\njob over (8)");
  REQUIRE(jobs != text.npos);
  CHECK(text.rfind("= view") < jobs);
}

TEST_CASE("a long written-out filter is cut into jobs that fit", "[materialize]") {
  const Tensor x = counting({40, 50}, DType::kInt32);
  std::string text = "0";
  for (int i = 0; i < 17 * 17; ++i)
    text += detail::concat(" + x[", i / 17, ":", i / 17 + 24, ", ", i % 17, ":", i % 17 + 34, "]");
  CHECK(same_values(evaluate(text, x), evaluate("sum(x, axis=(2, 3), dtype=int32)",
                                                x.sliding_windows({0, 1}, {17, 17}))));
}

TEST_CASE("text says what is wrong with a movement", "[materialize]") {
  const Tensor x = counting({3, 4});
  CHECK_REFUSED(evaluate("x[3]", x), TB_ERROR_INDEX, "index 3");
  CHECK_REFUSED(evaluate("x[0, 0, 0]", x), TB_ERROR_INDEX, "too many indices");
  CHECK_REFUSED(evaluate("x[::0]", x), TB_ERROR_ARGUMENT, "step");
  CHECK_REFUSED(evaluate("x[x:]", x), TB_ERROR_DTYPE, "bound of a slice");
  CHECK_REFUSED(evaluate("x[x > 1]", x), TB_ERROR_DTYPE, "indices must be integers");
  CHECK_REFUSED(evaluate("x[arange(2), arange(3)]", x), TB_ERROR_INDEX, "do not broadcast");
  CHECK_REFUSED(evaluate("x[1", x), TB_ERROR_SYNTAX, "\"]\"");
  CHECK_REFUSED(evaluate("x.shape", x), TB_ERROR_SYNTAX, "only attribute");
  CHECK_REFUSED(evaluate("reshape(x, 5)", x), TB_ERROR_SHAPE, "12 elements");
  CHECK_REFUSED(evaluate("concat(x, x)", x), TB_ERROR_SYNTAX, "a tuple or a list");
  CHECK_REFUSED(evaluate("concat((x, x.T))", x), TB_ERROR_SHAPE, "input 1");
  CHECK_REFUSED(evaluate("pad(x, (1, 2, 3))", x), TB_ERROR_SYNTAX, "as pairs");
  CHECK_REFUSED(evaluate("roll(x, (1, 2, 3), (0, 1))", x), TB_ERROR_SHAPE, "differ in number");
  CHECK_REFUSED(evaluate("arange(0, 5, 0)", x), TB_ERROR_ARGUMENT, "step");
}

}  // namespace
}  // namespace tblob::test
