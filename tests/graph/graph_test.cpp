#include <thread>

#include "support.hpp"

namespace tblob::test {
namespace {

int passes(const Graph& graph) { return count_of(graph.format(), "merged axes"); }

TEST_CASE("variables know their types and their operators at once", "[graph]") {
  const Variable x1({2, 3}, "NC", DType::kInt16, "x1");
  const Variable x2({3, 2}, "CN", DType::kFloat32, "x2");
  const Variable y = abs(x1 + x2);
  CHECK(y.shape() == Shape{2, 3});
  CHECK(y.names() == "NC");
  CHECK(y.dtype() == DType::kFloat32);
  CHECK(std::array{y.count(), x2.extent("C"), x2.stride("C")} ==
        std::array<std::int64_t, 3>{6, 3, 2});
  CHECK(!x1.output_from());
  REQUIRE(x2.input_to().size() == 1);
  const Operator add = x2.input_to()[0];
  CHECK(add.name() == "add");
  CHECK(add.inputs()[0].is(x1));
  CHECK(y.output_from().value_or(add).name() == "abs");
  CHECK(y.output_from().value_or(add).inputs()[0].is(add.output()));
  CHECK((2 * x1 < 3).dtype() == DType::kBool);
  CHECK(x1.input_to().size() == 1);  // readers that were dropped are gone

  const Graph graph({x1, x2}, {-pow(y, 2) / 2 - 1});
  CHECK(passes(graph) == 1);
  CHECK(values_of(graph.run_new({counting({2, 3}, DType::kInt16), counting({3, 2})})[0]) ==
        Values{-1, -5.5, -19, -9, -25.5, -51});
}

TEST_CASE("a mismatch fails when the node is made, and names both variables", "[graph]") {
  const Variable a({2, 3}, "NC", DType::kFloat32, "apples");
  CHECK_REFUSED(a + Variable({4}, "C", DType::kFloat32, "pears"), TB_ERROR_SHAPE,
                "add of apples (float32 shape (2, 3) names NC) and pears (float32 shape (4) names "
                "C): axis C has extents 3 and 4");
  CHECK_REFUSED(a + Variable({3}, {}, DType::kFloat32, "plums"), TB_ERROR_NAME, "plums");
  CHECK_REFUSED(a.permute_named("NX"), TB_ERROR_NAME, "apples");
  CHECK_REFUSED(a.cast(DType::kUInt8) + 300, TB_ERROR_OVERFLOW, "300");
  CHECK(a.input_to().empty());
}

TEST_CASE("replace rewires readers and the operator", "[graph]") {
  const Variable x({2}, "C");
  const Variable z({2}, "C", DType::kFloat64);
  const Variable square = x * x;
  const Variable y = square + 1;
  x.replace(z);
  CHECK(x.input_to().empty());
  CHECK(z.input_to().size() == 1);
  CHECK(y.dtype() == DType::kFloat64);
  const Graph before({z}, {y});

  const Variable fresh({2}, "C");
  square.replace(fresh);
  CHECK(!square.output_from());
  CHECK(z.input_to()[0].output().is(fresh));
  const Tensor values = tensor_of<double>({2, 3});
  CHECK(values_of(Graph({z}, {y}).run_new({values})[0]) == Values{5, 10});

  fresh.replace(-z);
  CHECK(values_of(Graph({z}, {y}).run_new({values})[0]) == Values{-1, -2});
  CHECK(values_of(before.run_new({values})[0]) == Values{5, 10});
}

TEST_CASE("a replace that cannot work changes nothing", "[graph]") {
  const Variable x({2, 3}, "NC");
  const Variable h = abs(x);
  const Variable y = h + Variable(counting({3}).with_names("C"));
  const std::string before = Graph({x}, {y}).format();
  CHECK_REFUSED(x.replace(y), TB_ERROR_GRAPH, "cycle");
  CHECK_REFUSED(y.replace(x), TB_ERROR_GRAPH, "cycle");
  CHECK_REFUSED(x.replace(Variable({3, 2}, "CN")), TB_ERROR_SHAPE, "shape or order");
  CHECK_REFUSED(x.replace(Variable({2, 4}, "NC"), false), TB_ERROR_SHAPE, "axis C");
  CHECK(Graph({x}, {y}).format() == before);
  x.replace(Variable({3, 5}, "CN"), false);
  CHECK(y.shape() == Shape{3, 5});
}

TEST_CASE("a missing or misshapen input changes nothing", "[graph]") {
  const Variable a({2, 3}, "NC", DType::kFloat32, "a");
  const Variable b({3}, "C", DType::kFloat32, "b");
  CHECK_REFUSED(Graph({a}, {a + b}), TB_ERROR_GRAPH, "need b");
  CHECK_REFUSED(Graph({a, a}, {a}), TB_ERROR_GRAPH, "twice");
  const Graph graph({a, b}, {b * 2, a + b});
  const Tensor first = counting({3});
  const Tensor second = counting({2, 3});
  CHECK_REFUSED(graph.run({first, second}, {second}), TB_ERROR_GRAPH, "(a, b)");
  CHECK_REFUSED(graph.run({first, second}, {second, counting({4})}), TB_ERROR_SHAPE, "input b");
  CHECK_REFUSED(graph.run({first, second}, {second, counting({3}, DType::kInt8)}), TB_ERROR_DTYPE,
                "input b");
  CHECK_REFUSED(graph.run({first, Tensor::borrow(second.blob(), true)}, {second, first}),
                TB_ERROR_READ_ONLY, "read-only");
  CHECK_REFUSED(graph.run({second.select(0, 0), second}, {second, first}), TB_ERROR_OVERLAP,
                "outputs 0 and 1");
  CHECK(values_of(first) == Values{0, 1, 2});
  graph.run({first, second}, {second.with_names("NC").transpose(), first});
  CHECK(values_of(first) == Values{0, 2, 4});
  CHECK(values_of(second) == Values{0, 2, 4, 3, 5, 7});
}

TEST_CASE("transposes fuse, and the listing shows it", "[graph]") {
  const Variable image({2, 4, 5, 3}, "NHWC", DType::kUInt8, "image");
  const Variable centred = image.cast(DType::kFloat32) - Variable(counting({3}).with_names("C"));
  centred.set_name("say \"x\"");
  const Variable planes = centred.rearrange("NCHW") * 0.5;
  const Graph graph({image}, {planes, centred});
  CHECK(passes(graph) == 1);
  CHECK_THAT(graph.format(), !ContainsSubstring("temporary") && ContainsSubstring("= cast(image)"));
  CHECK_THAT(graph.format_dot(), ContainsSubstring("subgraph cluster_0") &&
                                     ContainsSubstring("say \\\"x\\\" = subtract") &&
                                     ContainsSubstring("n0 -> n1"));
}

TEST_CASE("the temporaries between the parts of a large graph are reused", "[graph]") {
  const Variable x({6, 4}, "HW");
  Variable y = x;
  for (int i = 0; i < 200; ++i) y = y.reduce(TB_REDUCE_CUMULATIVE_SUM, {.names = "W"}).flip(1);
  const std::string listing = Graph({x}, {y}).format();
  CHECK(count_of(listing, "\npart ") == 7);
  CHECK_THAT(listing, ContainsSubstring("in bytes: (96, 96)"));
}

/// A variable, and its value from running each step on tensors.
struct Twin {
  Variable variable;
  Tensor tensor;
};

Twin random_step(Random& random, const std::vector<Twin>& twins) {
  const Twin& x = twins[twins.size() - 1 - random.below(std::min<std::size_t>(twins.size(), 4))];
  const Twin y = random.one_in(4) ? Twin{2, Tensor::scalar(2)} : random.pick(twins);
  const Names names = x.variable.names();
  Axes order;
  for (int axis = 0; axis < names.size(); ++axis) order.push_back(axis);
  random.shuffle(order);
  const Layout shuffled = permute(x.tensor.blob().layout(), order);
  const std::string fresh(1, "ABCDE"[random.below(5)]);
  switch (random.below(12)) {
    case 0:
      return {x.variable.permute_named(shuffled.names), x.tensor.permute_named(shuffled.names)};
    case 1: return {x.variable.with_names(shuffled.names), x.tensor.with_names(shuffled.names)};
    case 2:
      return {x.variable.reshape(shuffled.shape, shuffled.names),
              x.tensor.reshape(shuffled.shape, Order::kC, TB_COPY_IF_NEEDED)
                  .with_names(shuffled.names)};
    case 3: return {x.variable.expand_dims_named(fresh, 0), x.tensor.expand_dims_named(fresh, 0)};
    case 4: return {x.variable.squeeze(), x.tensor.squeeze()};
    case 5:
      return {x.variable.combine_axes("BA", fresh),
              x.tensor.combine_axes("BA", fresh, TB_COPY_IF_NEEDED)};
    case 6: return {x.variable.rearrange(y.variable.names()), x.tensor.rearrange(y.tensor.names())};
    case 7: {
      const DType dtype = random.pick({DType::kFloat16, DType::kFloat64, DType::kInt16});
      return {x.variable.cast(dtype), x.tensor.clone(dtype)};
    }
    default: {
      const Op op = random.pick({TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY, TB_OP_MINIMUM});
      return {Variable::apply(op, {y.variable, x.variable}), apply_new(op, {y.tensor, x.tensor})};
    }
  }
}

TEST_CASE("a weak constant stays weak when it is listed as an input", "[graph]") {
  const Variable x({2}, "N", DType::kUInt8);
  const Variable c(Tensor::scalar(100));
  const Variable y = (x + c) / 2;
  const Tensor values = Tensor::full<std::uint8_t>({2}, 200);
  CHECK(values_of(Graph({x}, {y}).run_new({values})[0]) == Values{22, 22});
  const Graph listed({x, c}, {y});
  CHECK(values_of(listed.run_new({values, Tensor::scalar(100)})[0]) == Values{22, 22});
  CHECK(values_of(listed.run_new({values, Tensor::full<std::int64_t>({}, 60)})[0]) == Values{2, 2});
  CHECK_REFUSED(listed.run_new({values, Tensor::scalar(300)}), TB_ERROR_OVERFLOW, "300");
}

TEST_CASE("random graphs equal their steps", "[graph]") {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<Twin> twins;
    std::vector<Variable> inputs;
    std::vector<Tensor> given;
    const Shape shape{3, random.pick({3, 3, 4, 1, 0}), random.between(1, 3)};
    for (const Tensor& tensor : {counting(shape).with_names("ABC"),
                                 counting({shape[1], 3}, DType::kInt32).with_names("BA").flip(1),
                                 counting(shape).with_names("ABC").transpose()}) {
      twins.push_back({inputs.emplace_back(tensor.shape(), tensor.names(), tensor.dtype()),
                       given.emplace_back(tensor)});
    }
    while (twins.size() < 25) {
      try {
        const Twin next = random_step(random, twins);
        if (next.tensor.count() < 500) twins.push_back(next);
      } catch (const Error& error) {
        REQUIRE_THAT(error.what(), Catch::Matchers::StartsWith(
                                       "tb_var_"));  // tensors refuse nothing that variables take
      }
    }
    const std::vector wanted{twins.back(), random.pick(twins), random.pick(twins)};
    const Graph graph(inputs, {wanted[0].variable, wanted[1].variable, wanted[2].variable});
    INFO(graph.format());
    const std::vector<Tensor> fresh = graph.run_new(given);
    const std::vector reused{Tensor::empty_like(fresh[0], Order::kF), Tensor::empty_like(fresh[1]),
                             Tensor::empty_like(fresh[2])};
    graph.run(reused, given);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      REQUIRE(fresh[i].names() == wanted[i].tensor.names());
      REQUIRE(same_values(fresh[i], wanted[i].tensor));
      REQUIRE(same_values(reused[i], wanted[i].tensor));
    }
  }
}

TEST_CASE("scalars behave in a graph as they do on tensors", "[graph]") {
  const Variable x({1}, {}, DType::kUInt8);
  const auto results =
      Graph({x}, {x + Variable(100), x + Variable(100).reshape({1}), x + (Variable(50) + 50), 7})
          .run_new({tensor_of<std::uint8_t>({200})});
  CHECK(std::array{values_of(results[0]), values_of(results[1]), values_of(results[2]),
                   values_of(results[3])} == std::array<Values, 4>{{{44}, {300}, {300}, {7}}});
}

TEST_CASE("a chain of 100,000 nodes compiles, runs and is freed", "[graph]") {
  const Variable x({4}, "C", DType::kInt32);
  Variable y = x;
  for (int i = 0; i < 100'000; ++i) y = y + x;
  CHECK(values_of(Graph({x}, {y}).run_new({counting({4}, DType::kInt32)})[0]) ==
        Values{0, 100'001, 200'002, 300'003});
  y = x;
  CHECK(x.input_to().empty());
}

TEST_CASE("more inputs than one expression takes", "[graph]") {
  std::vector<Variable> inputs;
  Variable sum = 0;
  for (int i = 0; i < 200; ++i) sum = sum + inputs.emplace_back(Shape{2}, "C");
  CHECK(values_of(Graph(inputs, {sum}).run_new(std::vector(200, counting({2})))[0]) ==
        Values{0, 200});
}

TEST_CASE("a graph runs on many threads at once", "[graph][threads]") {
  const Variable x({6, 4}, "HW");
  const Graph graph({x}, {(x + 1).combine_axes("WH", "K") * 2});
  std::array<int, 4> right{};
  std::vector<std::thread> threads;
  threads.reserve(right.size());
  for (int t = 0; t < std::ssize(right); ++t) {
    threads.emplace_back([&, t] {
      const Tensor input = Tensor::full({6, 4}, static_cast<float>(t));
      for (int i = 0; i < 200; ++i)
        right[t] += graph.run_new({input})[0].item<int>({23}) == 2 * t + 2 ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(right == std::array{200, 200, 200, 200});
}

TEST_CASE("a graph crops, flips, selects, broadcasts and permutes", "[graph]") {
  const Variable image({5, 6, 3}, "HWC");
  const Tensor pixels = counting({5, 6, 3});
  const auto prepare = [](const auto& x) {
    return x.slice(0, 1, 4).slice(1, 5, 0, -2).flip(-1).permute({-1, 0, 1});
  };
  const Variable planes = prepare(image) * 2;
  CHECK(planes.shape() == Shape{3, 3, 3});
  CHECK(planes.names() == "CHW");
  const Graph crop({image}, {planes});
  CHECK(passes(crop) == 1);
  CHECK_THAT(crop.format(), !ContainsSubstring("temporary"));
  for (const Tensor& given : {pixels, pixels.clone(Order::kF)})
    CHECK(same_values(crop.run_new({given})[0], evaluate("x * 2", prepare(pixels))));

  // Views of a temporary keep it alive, whatever is computed meanwhile.
  const Variable bare = image.with_names({});
  const Variable green = (bare + 1).select(2, 1);
  const Variable other = (bare * 3).flip(0).select(-1, 0);
  const Graph graph({image},
                    {green - other, green.broadcast_to({2, 5, 6}), Variable(4).broadcast_to({2})});
  const std::vector<Tensor> results = graph.run_new({pixels});
  const Tensor expected = evaluate("x + 1", pixels.select(2, 1));
  CHECK(same_values(
      results[0],
      apply_new(TB_OP_SUBTRACT, {expected, evaluate("x * 3", pixels.flip(0).select(2, 0))})));
  CHECK(same_values(results[1], expected.broadcast_to({2, 5, 6})));
  CHECK(values_of(results[2]) == Values{4, 4});

  const Tensor mirrored = pixels.clone();
  Graph({image}, {image.flip(1)}).run({mirrored}, {mirrored});
  CHECK(same_values(mirrored, pixels.flip(1)));
  CHECK_REFUSED(image.select(2, 3), TB_ERROR_INDEX, "index 3");
  CHECK_REFUSED(image.broadcast_to({5, 6, 4}), TB_ERROR_SHAPE, "does not broadcast");
  CHECK_REFUSED(image.permute({0, 0, 1}), TB_ERROR_INDEX, "repeated");
  CHECK_REFUSED(bare.replace(Variable({5, 6, 1}, {}) + 1, false), TB_ERROR_INDEX, "index 1");
}

}  // namespace
}  // namespace tblob::test
