// Calls at the limits that the manual states, within the stack and the scratch that it promises.
// standalone/faults.cpp runs every function at the highest rank.
#include "prepare/prepare.hpp"
#include "small_stack.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

std::string times(int count, const std::string& part) {
  std::string text;
  for (int i = 0; i < count; ++i) text += part;
  return text;
}

struct ManyInputs {
  std::vector<std::string> names;
  std::vector<const char*> pointers;
  std::string sum = "0";

  explicit ManyInputs(int count) {
    for (int i = 0; i < count; ++i) sum += "+" + names.emplace_back(detail::concat("x", i));
    for (const std::string& name : names) pointers.push_back(name.c_str());
  }
};

TEST_CASE("the deepest and longest text fits the promised stack", "[limits]") {
  const Setting setting(EVERY_ISA(), 2);
  std::string reductions = "x";
  for (int i = 0; i < 32; ++i)
    reductions = detail::concat("x - mean(", reductions, ", axis=", i % 2, ", keepdims=True)");
  const std::string every_level = "1 if 1 or 1 and not 1 < 1 | 1 ^ 1 & 1 << 1 + 1 * -1 ** ";
  const Tensor x = Tensor::full({3, 2}, 1.0F);
  for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{
           {times(100, "1+x*(") + "x" + times(100, ")"), 101},
           {times(100, "clip(x, max=") + "x" + times(100, ")"), 1},
           {times(100, every_level + "(") + "1" + times(100, ") else 0"), 1},
           {times(1300, "0 if x < 0 else ") + "x", 1},
           {times(4000, "x**") + "x", 1},
           {times(100, "-") + "x" + times(3900, "*x"), 1},
           {times(50, "concat([") + "x" + times(50, "[:], x[:0]])"), 1},
           {"x" + times(1000, "[::-1].T.T"), 1},
           {times(20, "pad(roll(") + "x" + times(20, ", 1, 0), 1, 'edge')[1:-1, 1:-1]"), 1},
           {times(100, "nan_to_num(x, nan=") + "x" + times(100, ")"), 1},
           {times(10, "resample(top_k(") + "x" + times(10, ", 2)[0], (3, 2), (0, 1))"), 1},
           {times(16, "resample(resample(") + "x" +
                times(16, ", 4, (0, 1)), (3, 2), (0, 1), nearest)"),
            1},
           {times(32, "x * bincount(int8(") + "x" + times(32, "), minlength=2)[1] / 6"), 1},
           {times(67, "(") + reductions + times(67, ")"), 1}}) {
    CAPTURE(text.substr(0, 80));
    Values got;
    on_promised_stack([&, &text = text] {
      const Expr expr(text, {"x"});
      const Tensor result = expr.run_new({x})[0];
      got = {result.item<double>({0, 0}), expr.explain({result}, {x}).empty() ? 0.0 : 1.0};
    });
    CHECK(got == Values{value, 1});
  }
  CHECK_REFUSED(on_promised_stack([] { Expr(times(101, "abs("), {}); }), TB_ERROR_SYNTAX,
                "100 levels");
}

TEST_CASE("the most inputs, outputs, axes and threads fit the promised stack", "[limits]") {
  const Setting setting(core::machine().kernels, GENERATE(1, 256), kTinyCaches);
  Shape shape(TB_MAX_NDIM, 1);
  std::fill_n(shape.begin(), 16, 2);
  const Tensor x = Tensor::full(shape, 1.0F);
  const Tensor turned = x.transpose().clone(Order::kC).transpose();
  const ManyInputs many(64);
  std::vector<Tensor> inputs(64, x);
  inputs[1] = turned;
  std::vector<Tensor> results;
  std::string text;
  on_promised_stack([&] {
    const Expr expr(many.sum + times(31, ",x0"), many.pointers);
    results = expr.run_new(inputs);
    inputs[2] = results[1].flip(0);
    expr.run(results, inputs);
    copy(turned, turned.flip(3));
    results.push_back(evaluate("sum(sum(x * x, axis=(0, 2, 4, 6, 8, 10, 12, 14)))", turned));
    results.push_back(reduce_new(TB_REDUCE_ARGMAX, turned));
    for (const char* function : {"top_k(x, 2, 3)[1]", "resample(x, 3, (0, 63))",
                                 "histogram(x, 1000, (0, 2))[0]", "searchsorted(arange(3), x)"})
      results.push_back(reduce_new(TB_REDUCE_MAX, evaluate(function, turned)));
    text = Tensor::full({}, true).broadcast_to(Shape(62, 2)).format();
  });
  CHECK(values_of(results[0]) == Values(1 << 16, 64));
  CHECK(results[32].item<int>() == 1 << 16);
  for (int i = 0; i < 4; ++i) CHECK(results[34 + i].item<int>() == (i == 2 ? 1 << 16 : 1));
  CHECK(results[33].item<int>() == 0);
  CHECK(text.starts_with(times(62, "[") + "true, true]"));
}

TEST_CASE("a long graph fits the promised stack", "[limits]") {
  float last = 0;
  on_promised_stack([&] {
    const Variable x(Shape{4}, {});
    Variable y = x;
    for (int i = 0; i < 5000; ++i) y = i % 1500 == 0 ? y.reshape({2, 2}).reshape({4}) + 1 : y + 1;
    const Graph graph({x}, {y});
    last =
        graph.run_new({counting({4})})[0].item<float>({3}) + (graph.format_dot().empty() ? 1 : 0);
  });
  CHECK(last == 5003);
}

TEST_CASE("scratch stays under 2 MiB a thread with any operands", "[limits]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(16);
  for (int round = 0; round < 150; ++round) {
    const core::Machine machine{
        kernels, random.pick({core::CacheSizes(), core::CacheSizes{4 << 20, 64 << 20}})};
    // The first has narrow operands, of which the inputs repeat along short rows.
    const bool is_first = round == 0;
    const Shape shape =
        is_first ? Shape{128, 8} : reference::random_shape(random, random.pick({3000, 3'000'000}));
    const DType narrow = is_first
                             ? DType::kUInt8
                             : random.pick({DType::kUInt8, DType::kFloat32, DType::kComplex128});
    const DType wide = narrow == DType::kComplex128 ? narrow : DType::kFloat64;
    const int inputs = is_first ? 63 : random.pick({8, 64});
    core::Request request{.program = {},
                          .domain = core::Domain{shape, is_first ? 1 : random.pick({1, 32})},
                          .output_addresses = {1}};
    core::Program& program = request.program;
    core::Values terms;
    for (int i = 0; i < request.domain->outputs + inputs; ++i) {
      const bool is_input = i >= request.domain->outputs;
      const Layout given = is_input ? Layout::contiguous({128, 1}) : Layout{shape, {16, 1}};
      request.domain->add(is_first ? given : reference::random_layout(random, shape, is_input),
                          narrow);
      if (is_input)
        terms.push_back(program.cast(
            program.add(core::Instruction::of_input(i - request.domain->outputs, narrow)), wide));
    }
    core::Value total = terms[0];
    for (const core::Value term : terms) total = program.add(TB_OP_ADD, {total, term});
    program.results = core::Values(request.domain->outputs, program.cast(total, narrow));
    if (request.domain->count() == 0) continue;
    CAPTURE(round, shape, narrow, inputs, request.domain->outputs);
    core::PreparedCall call;
    core::prepare(request, machine, call);
    CHECK(call.scratch_bytes < 2 * core::kMiB);
  }
}

}  // namespace
}  // namespace tblob::test
