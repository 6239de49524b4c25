// Takes that have no gather of their own, against the same with every optimisation off.
#include "support.hpp"

namespace tblob::test {
namespace {

Tensor random_indices(Random& random, const Shape& shape, std::int64_t entries, DType dtype) {
  std::vector<std::int64_t> indices(element_count(shape));
  for (std::int64_t& index : indices) index = random.between(0, entries - 1);
  Tensor result = Tensor::empty(shape, dtype);
  copy(result, tensor_of(indices).reshape(shape));
  return result;
}

/// Returns the plan.
std::string check_formula(const std::string& text, const Tensor& table, const Tensor& indices) {
  const Expr expr(text, {"t", "i"});
  const std::vector<Tensor> results = expr.run_new({table, indices});
  CHECK(same_bits(results[0], unoptimized([&] { return expr.run_new({table, indices})[0]; })));
  return expr.explain(results, {table, indices});
}

TEST_CASE("a routine loads the entries of a small table", "[lookups]") {
  const Setting setting(EVERY_ISA(), 2);
  Random random(1);
  for (const DType dtype : {DType::kFloat32, DType::kFloat64, DType::kInt32}) {
    for (const char* text : {"take(t, i) * 3", "sum(abs(take(t, i)), axis=-1)",
                             "take(t, i) + float64(take(t, i[:, :1])) * take(t, i[0, 0])"}) {
      const auto [entries, index] = random.pick(
          {std::pair(700, DType::kInt64), std::pair(300, DType::kInt16), {5000, DType::kUInt32}});
      const Tensor table = random_tensor(random, {entries}, dtype);
      const Shape shape{random.between(1, 40), random.pick({2, 7, 64, 333})};
      CAPTURE(text, dtype, shape);
      const std::string plan =
          check_formula(text, table, random_indices(random, shape, entries, index));
      CHECK_THAT(plan, ContainsSubstring("look up") && !ContainsSubstring("gather"));
    }
  }
  const Tensor bytes = random_indices(random, {9, 1001}, 200, DType::kUInt8);
  CHECK_THAT(check_formula("take(t, i) - 1", counting({200}, DType::kFloat64), bytes),
             ContainsSubstring("look up"));
  CHECK(values_of(Expr("take(t, i) - 1", {"t", "i"}).run_new({counting({256}) + 1, bytes})[0]) ==
        values_of(bytes));
}

TEST_CASE("a reduction reads taken rows in their table", "[lookups]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 5), kTinyCaches);
  Random random(2);
  for (int round = 0; round < 40; ++round) {
    const std::string text =
        detail::concat(random.pick({"sum", "mean", "max"}), "(take(t, i, axis=0), axis=-2)");
    const DType dtype = random.pick({DType::kFloat32, DType::kFloat64});
    const Tensor table = random_tensor(random, {300, random.pick({16, 19, 64, 100})}, dtype);
    const Shape shape{random.between(1, 30), random.pick({5, 8, 21, 64, 700})};
    CAPTURE(round, text, table.shape(), shape);
    const std::string plan = check_formula(
        text, table,
        random_indices(random, shape, 256, random.pick({DType::kUInt8, DType::kInt64})));
    CHECK_THAT(plan, ContainsSubstring("input 0 at ") && !ContainsSubstring("gather"));
  }
  const Tensor bags = tensor_of<int>({2, 0, 2, 1, 1, 1, 0, 0, 0, 0}).reshape({2, 5});
  const Tensor sums =
      Expr("sum(t[i], axis=1)[:, 1]", {"t", "i"}).run_new({counting({3, 16}), bags})[0];
  CHECK(values_of(sums) == Values{101, 21});
}

}  // namespace
}  // namespace tblob::test
