// Selecting, counting and resampling: against the reference, inside formulas, and from C++.
#include "statements.hpp"

namespace tblob::test {
namespace {

TEST_CASE("each function follows its definition on random views", "[functions]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(29);
  for (int round = 0; round < 150; ++round) {
    const Setting setting(kernels, random.pick({1, 2, 5}),
                          random.pick({kTinyCaches, core::CacheSizes()}));
    REQUIRE_NOTHROW(reference::check_top(random));
    REQUIRE_NOTHROW(reference::check_search(random));
    REQUIRE_NOTHROW(reference::check_resample(random));
    REQUIRE_NOTHROW(reference::check_accumulation(random));
    if (round % 3 == 0) REQUIRE_NOTHROW(reference::check_counts(random));
  }
}

/// Each step takes a float32 matrix to another, and `w` is a sorted vector.
Statements random_steps(Random& random, Shape shape) {
  Statements steps;
  for (std::string last = "x"; steps.size() < 4; last = steps.back().first) {
    const int axis = random.below(2);
    const std::int64_t length = random.between(1, std::min<std::int64_t>(shape[axis], 40));
    const std::int64_t size = random.between(shape[axis] / 3 + 1, shape[axis] + 9);
    const std::string bins = detail::concat("int32(abs($) * 9) % ", length);
    const std::array<std::pair<std::string, std::int64_t>, 12> choices{{
        {detail::concat("top_k($, ", length, ", ", axis, ").values"), length},
        {detail::concat("float32(top_k($, ", length, ", ", axis, ", 'smallest').indices)"), length},
        {detail::concat("resample($, ", size, ", ", axis, ")"), size},
        {detail::concat("resample($, (", axis == 0 ? size : shape[0], ", ",
                        axis == 1 ? size : shape[1], "), (0, 1), 'cubic')"),
         size},
        {"float32(searchsorted(w, $))", 0},
        {"take(w, int32($ * 5), mode='wrap') + $", 0},
        {detail::concat("take(float32(bincount(", bins, ", $, ", length, ")), ", bins, ")"), 0},
        {"$ / float32(1 + histogram($, 9, (-1, 2)).counts[4])", 0},
        {detail::concat("log_softmax($, ", axis, ")"), 0},
        {detail::concat("$ - nanmean(where($ > 1, nan, $), ", axis,
                        ", keepdims=True, where=$ < 3)"),
         0},
        {"sin($ * 3)", 0},
        {"$[::-1] - roll($, 1, 1)", 0},
    }};
    const auto& [text, extent] = choices[random.below(choices.size())];
    shape[axis] = extent > 0 ? extent : shape[axis];
    steps.emplace_back(detail::concat("s", steps.size()),
                       std::regex_replace(text, std::regex("\\$"), last));
  }
  return steps;
}

TEST_CASE("fusion and threads change no bit of a function", "[functions]") {
  Random random(5);
  for (int round = 0; round < 120; ++round) {
    const Shape shape =
        random.pick({Shape{5, 7}, Shape{64, 33}, Shape{300, 257}, Shape{2, 70'001}});
    const std::vector inputs{waves(shape), evaluate("x / 9 - 2", counting({37}))};
    const Statements steps = random_steps(random, shape);
    CAPTURE(shape, joined(steps));
    const Expr expr(joined(steps), {"x", "w"});
    const Tensor expected = one_by_one(steps, inputs);
    for (const int threads : {1, 2, 5, 64}) {
      const Setting setting(core::machine().kernels, threads,
                            threads == 5 ? kTinyCaches : core::CacheSizes());
      REQUIRE(same_bits(expr.run_new(inputs)[0], expected));
    }
    REQUIRE(same_bits(unoptimized([&] { return expr.run_new(inputs)[0]; }), expected));
  }
}

TEST_CASE("C++ has each function on tensors and on variables", "[functions]") {
  const Tensor given = tensor_of<float>({3, 0, 1.25, 3});
  const auto results = [](const auto& x) {
    const auto bins = detail::evaluate("int8(x0)", x)[0];
    return std::vector{top_k(x, 2).indices,
                       top_k(x, 1, 0, Best::kSmallest).values,
                       searchsorted(x.slice(0, 1, 4), x, Side::kRight),
                       bincount(bins, 4),
                       bincount(bins, x, 4),
                       histogram(x, 2, 0, 3).counts,
                       histogram(x, x.slice(0, 1, 4), x).counts,
                       resample(x, {2}, {0}, Interpolation::kLinear, false),
                       fmod(-x, 2),
                       round(x, 1),
                       nan_to_num(x / x, 7),
                       isclose(x, 3),
                       split(x, 2)[1],
                       diagonal(x.reshape({2, 2}), -1)};
  };
  const std::vector<Values> expected{
      {0, 3},    {0},          {3, 1, 2, 3},       {1, 1, 0, 2},    {0, 1.25, 0, 6}, {2, 2},
      {0, 7.25}, {1.5, 2.125}, {-1, 0, -1.25, -1}, {3, 0, 1.2F, 3}, {1, 7, 1, 1},    {1, 0, 0, 1},
      {1.25, 3}, {1.25}};
  const Variable x(given.shape(), Names());
  for (const std::vector<Tensor>& got : {results(given), Graph({x}, results(x)).run_new({given})}) {
    for (std::size_t i = 0; i < expected.size(); ++i) CHECK(values_of(got[i]) == expected[i]);
  }
}

TEST_CASE("C reaches them through the constants and options of its calls", "[functions]") {
  const Tensor x = tensor_of<float>({1, NAN, 5, 9});
  const ReduceOptions small{.where = x < 6, .initial = Tensor::scalar(2)};
  CHECK(values_of(reduce_new(TB_REDUCE_NANMEAN, x)) == Values{5});
  CHECK(values_of(reduce_new(TB_REDUCE_SUM, x, small)) == Values{8});
  CHECK(values_of(Graph({}, {Variable(x).reduce(TB_REDUCE_MAX, small)}).run_new({})[0]) ==
        Values{5});
  CHECK(values_of(reduce_new(TB_REDUCE_SOFTMAX, x * 0, {.where = x > 2})) ==
        Values{0, 0, 0.5, 0.5});
  CHECK_REFUSED(reduce_new(TB_REDUCE_ARGMAX, x, small), TB_ERROR_ARGUMENT, "argmax takes no where");

  const Tensor table = counting({3});
  const Tensor indices = tensor_of<int>({2, 2});
  put_at(table, std::vector{table > 0}, Tensor::scalar(3), 0, TB_INDEX_MULTIPLY);
  CHECK(values_of(Graph({}, {put_new(table, indices, 1, 0, TB_INDEX_ADD)}).run_new({})[0]) ==
        Values{0, 3, 8});
  CHECK_REFUSED(put(table, indices, table, 0, TB_INDEX_ADD | TB_INDEX_MINIMUM), TB_ERROR_ARGUMENT,
                "contradict");
  CHECK_REFUSED(take_new(table, indices, 0, TB_INDEX_ADD), TB_ERROR_ARGUMENT, "unknown bit");
}

}  // namespace
}  // namespace tblob::test
