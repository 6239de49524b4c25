// Single reductions and scans: their values, their accuracy, and what they refuse.
#include <cfloat>

#include "reference/checks.hpp"
#include "support.hpp"

namespace tblob::test {
namespace {

constexpr int kReductionCount = TB_REDUCE_CUMULATIVE_PROD + 1;

TEST_CASE("every reduction of every dtype matches the reference on random views", "[reductions]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(15);
  for (tb_reduction kind = 0; kind < kReductionCount; ++kind) {
    for (const DType dtype : reference::all_dtypes()) {
      for (const std::int64_t most : {30, 300, 3000}) {
        const Setting setting(kernels, 1,
                              random.pick({core::CacheSizes(), core::CacheSizes{1024, 1024}}));
        REQUIRE_NOTHROW(
            reference::check_reduction(random, reference::random_shape(random, most), kind, dtype));
      }
    }
  }
}

TEST_CASE("reductions of several levels match the reference on any number of threads",
          "[reductions]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(kernels->vector_bytes);
  const std::vector<Shape> shapes{{70'001},   {3, 20'011},  {20'011, 3},  {4099, 17},
                                  {260, 259}, {9001, 2, 4}, {37, 5, 301}, {130, 2, 129, 2}};
  for (int round = 0; round < 3 * kReductionCount; ++round) {
    const Setting setting(kernels, random.pick({1, 2, 5}),
                          random.pick({core::CacheSizes(), kTinyCaches}));
    const DType dtype = random.pick({DType::kFloat32, DType::kFloat64, DType::kUInt8, DType::kInt64,
                                     DType::kBFloat16, DType::kComplex64});
    REQUIRE_NOTHROW(
        reference::check_reduction(random, random.pick(shapes), round % kReductionCount, dtype));
  }
}

TEST_CASE("rows and columns of every short length match the reference", "[reductions]") {
  const Setting setting(EVERY_ISA());
  Random random(17);
  for (std::int64_t length = 0; length < 140; ++length) {
    for (const Reduction kind :
         {TB_REDUCE_SUM, TB_REDUCE_MIN, TB_REDUCE_ARGMAX, TB_REDUCE_CUMULATIVE_SUM}) {
      const DType dtype =
          random.pick({DType::kFloat32, DType::kFloat64, DType::kInt8, DType::kUInt16});
      const std::int64_t other = random.between(1, 35);
      REQUIRE_NOTHROW(reference::check_reduction(
          random, random.one_in(2) ? Shape{other, length} : Shape{length, other}, kind, dtype));
    }
  }
}

TEST_CASE("long sums stay accurate along any axis", "[reductions]") {
  const Setting setting(EVERY_ISA());
  constexpr std::int64_t kLength = (1 << 25) + 3;
  const Tensor one = Tensor::full({}, 1.0F);
  CHECK(reduce_new(TB_REDUCE_MEAN, one.broadcast_to({1 << 25})).item<float>() == 1);
  const Tensor pair = Tensor::full({2}, 1.0F).broadcast_to({1 << 25, 2});
  CHECK(values_of(reduce_new(TB_REDUCE_MEAN, pair, {.axes = Axes{0}})) == Values{1, 1});
  CHECK(reduce_new(TB_REDUCE_SUM, one.clone(DType::kBFloat16).broadcast_to({4096})).item<float>() ==
        4096);

  // Every addition of a tenth rounds the same way, which is the worst case for a running sum.
  const auto error_of = [](const Tensor& sum, const Tensor& term, std::int64_t count) {
    const long double exact = static_cast<long double>(term.item<double>()) * count;
    return static_cast<double>(std::abs(sum.item<double>() - exact) / exact);
  };
  for (const auto& [dtype, epsilon] :
       {std::pair{DType::kFloat32, double{FLT_EPSILON}}, std::pair{DType::kFloat64, DBL_EPSILON}}) {
    const Tensor tenth = Tensor::full({}, 0.1).clone(dtype);
    CHECK(error_of(reduce_new(TB_REDUCE_SUM, tenth.broadcast_to({kLength})), tenth, kLength) <
          32 * epsilon);
    const Tensor rows = tenth.broadcast_to({80}).clone().broadcast_to({300'001, 80});
    CHECK(error_of(reduce_new(TB_REDUCE_SUM, rows, {.axes = Axes{0}}).select(0, 79), tenth,
                   300'001) < 32 * epsilon);
    const Tensor running = reduce_new(TB_REDUCE_CUMULATIVE_SUM, tenth.broadcast_to({2'000'003}));
    CHECK(error_of(running.select(0, -1), tenth, 2'000'003) < 32 * epsilon);
  }
}

TEST_CASE("a large mean does not cancel a variance", "[reductions]") {
  // Noise of -1, 0 and 1 in turn has a variance of 2 / 3.
  const Tensor x = evaluate("float32(x % 3) + 9999", counting({300'000, 2}, DType::kInt32));
  for (const ReduceOptions& how : {ReduceOptions(), ReduceOptions{.axes = Axes{0}}}) {
    for (const double var : values_of(reduce_new(TB_REDUCE_VAR, x, how)))
      CHECK(std::abs(var - 2.0 / 3) < 1e-4);
  }
}

TEST_CASE("no elements give the identity, NaN or an error", "[reductions]") {
  const Tensor none = Tensor::zeros({0, 2}, DType::kFloat32);
  const ReduceOptions down{.axes = Axes{0}};
  for (const auto& [kind, value] : {std::pair{TB_REDUCE_SUM, 0.0},
                                    {TB_REDUCE_PROD, 1},
                                    {TB_REDUCE_ANY, 0},
                                    {TB_REDUCE_ALL, 1},
                                    {TB_REDUCE_COUNT_NONZERO, 0}})
    CHECK(values_of(reduce_new(kind, none, down)) == Values{value, value});
  for (const Reduction kind : {TB_REDUCE_MEAN, TB_REDUCE_VAR, TB_REDUCE_STD})
    CHECK(std::isnan(reduce_new(kind, none).item<float>()));
  for (const Reduction kind : {TB_REDUCE_MIN, TB_REDUCE_MAX, TB_REDUCE_ARGMIN, TB_REDUCE_ARGMAX}) {
    CHECK_REFUSED(reduce_new(kind, none, down), TB_ERROR_SHAPE, "of no elements");
    CHECK(reduce_new(kind, none, {.axes = Axes{1}}).shape() == Shape{0});
  }
  CHECK(values_of(reduce_new(TB_REDUCE_CUMULATIVE_PROD, none,
                             {.axes = Axes{0}, .include_initial = true})) == Values{1, 1});
}

TEST_CASE("a dtype to compute in comes before the sum", "[reductions]") {
  const Tensor x = tensor_of<float>({100.9F, 100.9F, 100.9F});
  const Tensor wrapped = reduce_new(TB_REDUCE_SUM, x, {.dtype = DType::kUInt8});
  CHECK(wrapped.dtype() == DType::kUInt8);
  CHECK(wrapped.item<int>() == 300 - 256);
  CHECK(reduce_new(TB_REDUCE_MEAN, tensor_of<int>({1, 2}), {.dtype = DType::kFloat16})
            .item<float>() == 1.5);
  const Tensor byte = Tensor::empty({}, DType::kUInt8);
  reduce(TB_REDUCE_SUM, byte, tensor_of<int>({200, 200}), {}, {.saturate = true});
  CHECK(byte.item<int>() == 255);
  CHECK(reduce_new(TB_REDUCE_MAX, Tensor::scalar(2.5)).item<double>() == 2.5);
}

TEST_CASE("axes may be named, and the others keep their names", "[reductions]") {
  const Tensor x = counting({2, 3, 4}).with_names("NCW");
  const Tensor sums = reduce_new(TB_REDUCE_SUM, x, {.names = "W"});
  CHECK(sums.names() == Names("NC"));
  CHECK(values_of(sums) == Values{6, 22, 38, 54, 70, 86});
  const Tensor turned = Tensor::empty({3, 2}, DType::kFloat32).with_names("CN");
  reduce(TB_REDUCE_SUM, turned, x, {.names = "W"});
  CHECK(values_of(turned) == Values{6, 54, 22, 70, 38, 86});
  CHECK(values_of(reduce_new(TB_REDUCE_MAX, x, {.axes = Axes{0}, .names = "W"})) ==
        Values{15, 19, 23});
  // The same layout under other names must not find this call in the cache.
  CHECK(reduce_new(TB_REDUCE_SUM, x.with_names("ABW"), {.names = "W"}).names() == Names("AB"));
}

TEST_CASE("a bad reduction names its fault and changes nothing", "[reductions]") {
  const Tensor x = counting({2, 3}).with_names("NC");
  const Tensor dst = Tensor::full({2}, 7.0F);
  const auto sum = [&](const ReduceOptions& how) { reduce(TB_REDUCE_SUM, dst, x, how); };
  CHECK_REFUSED(sum({.axes = Axes{2}}), TB_ERROR_INDEX, "axis 2 is out of range");
  CHECK_REFUSED(sum({.axes = Axes{1, -1}}), TB_ERROR_INDEX, "repeated");
  CHECK_REFUSED(sum({.axes = Axes{1}, .names = "C"}), TB_ERROR_INDEX, "repeated");
  CHECK_REFUSED(sum({.names = "W"}), TB_ERROR_NAME, "W");
  CHECK_REFUSED(sum({.axes = Axes{0}}), TB_ERROR_SHAPE,
                "has shape (2), but its result has shape (3)");
  CHECK_REFUSED(sum({}), TB_ERROR_SHAPE, "result has shape ()");
  CHECK_REFUSED(sum({.axes = Axes{1}, .keepdims = true}), TB_ERROR_SHAPE, "(2, 1)");
  CHECK_REFUSED(sum({.correction = 1}), TB_ERROR_ARGUMENT, "sum takes no correction");
  CHECK_REFUSED(sum({.include_initial = true}), TB_ERROR_ARGUMENT, "include_initial");
  CHECK_REFUSED(reduce(Reduction{99}, dst, x), TB_ERROR_ARGUMENT, "no reduction number 99");
  CHECK_REFUSED(reduce(TB_REDUCE_CUMULATIVE_SUM, dst, x), TB_ERROR_INDEX, "exactly one axis");
  CHECK_REFUSED(reduce(TB_REDUCE_MAX, dst, x.clone(DType::kComplex64), {.axes = Axes{1}}),
                TB_ERROR_DTYPE, "max is not defined for complex64");
  CHECK_REFUSED(reduce_new(TB_REDUCE_MEAN, x, {.dtype = DType::kInt32}), TB_ERROR_DTYPE, "int32");
  CHECK_REFUSED(
      reduce_new(TB_REDUCE_SUM, Tensor::full<std::uint8_t>({}, 1).broadcast_to({INT64_MAX})),
      TB_ERROR_OVERFLOW, "too many");
  CHECK(values_of(dst) == Values{7, 7});
}

}  // namespace
}  // namespace tblob::test
