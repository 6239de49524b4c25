// What a user of xtensor or Eigen writes first, and the mistakes that must not compile.
#include <array>
#include <cmath>
#include <list>
#include <memory>

#include "support.hpp"

namespace tblob::test {
namespace {

template <class Kind>
concept Reduces = requires(Kind kind, Tensor x) {
  reduce_new(kind, x);
};
template <class Kind>
concept Applies = requires(Kind kind, Tensor x) {
  apply_new(kind, {x});
};
template <class Kind>
concept Creates = requires(Kind kind) {
  Tensor::zeros({1}, kind);
};
template <class Kind>
concept Orders = requires(Kind kind, Tensor x) {
  x.reshape({1}, kind);
};
template <class Kind>
concept Copies = requires(Kind kind, Tensor x) {
  x.reshape({1}, Order::kC, kind);
};
template <class Kind>
concept Takes = requires(Kind kind, Tensor x) {
  take_new(x, x, 0, kind);
};
template <class Kind>
concept Pads = std::is_assignable_v<decltype(Padding::mode)&, Kind>;

template <class Kind>
constexpr int kUses = Reduces<Kind> + Applies<Kind> + Creates<Kind> + Orders<Kind> + Copies<Kind> +
                      Takes<Kind> + Pads<Kind>;

static_assert(Reduces<decltype(TB_REDUCE_SUM)> && kUses<decltype(TB_REDUCE_SUM)> == 1);
static_assert(Applies<decltype(TB_OP_MULTIPLY)> && kUses<decltype(TB_OP_MULTIPLY)> == 1);
static_assert(Creates<DType> && kUses<DType> == 1 && Orders<Order> && kUses<Order> == 1);
static_assert(Copies<decltype(TB_COPY_NEVER)> && kUses<decltype(TB_COPY_NEVER)> == 1);
static_assert(Takes<decltype(TB_INDEX_WRAP)> && kUses<decltype(TB_INDEX_WRAP)> == 1);
static_assert(Pads<decltype(TB_PAD_WRAP)> && kUses<decltype(TB_PAD_WRAP)> == 1);
static_assert(Takes<decltype(TB_INDEX_WRAP | TB_INDEX_FLAT)> && kUses<int> == 1);

template <class Axis>
concept Sums = requires(Tensor x, Axis axis) {
  sum(x, axis);
};
template <class Position>
concept Subscripts = requires(Tensor x, Position position) {
  x[position];
};

static_assert(Sums<std::size_t> && !Sums<bool> && !Sums<double> && !Sums<Tensor>);
static_assert(Subscripts<std::size_t> && !Subscripts<bool> && !Subscripts<double>);
static_assert(!std::is_assignable_v<Variable, Variable> && !std::is_assignable_v<Tensor&, int>);
static_assert(std::copyable<Tensor> && std::copyable<Variable> && std::copyable<Operands>);

TEST_CASE("reductions are functions and methods", "[cpp]") {
  const Tensor x = counting({2, 3}).with_names("HW");
  CHECK(sum(x).item<float>() == 15);
  CHECK(values_of(x.mean(0)) == Values{1.5, 2.5, 3.5});
  CHECK(values_of(max(x, "W")) == Values{2, 5});
  CHECK(values_of(x.argmin(std::size_t{1})) == Values{0, 0});
  CHECK(sum(x, {0, -1}, {.keepdims = true}).shape() == Shape{1, 1});
  CHECK(values_of(x.var(1, {.correction = 1})) == Values{1, 1});
  CHECK(stddev(x[0], kAllAxes, {.correction = 1}).item<float>() == 1);
  CHECK(x.prod(kAllAxes, {.where = x > 2}).item<float>() == 60);
  CHECK(values_of(cumsum(x, 1)) == Values{0, 1, 3, 3, 7, 12});
  CHECK(values_of(cumsum(x.transpose())) == Values{0, 3, 4, 8, 10, 15});
  CHECK(Variable(x).cumprod().shape() == Shape{6});
  CHECK_THROWS_AS(cumulative_sum(x), Error);
  CHECK(values_of(softmax(Tensor::zeros({2, 2}, DType::kFloat32))) == Values(4, 0.5));
  CHECK(nanmean(where(x == 5, NAN, x)).item<float>() == 2);
  CHECK((all(x >= 0).item<bool>() && !(x > 5).any().item<bool>()));
  CHECK_REFUSED(sum(x, std::int64_t{1} << 32), TB_ERROR_OVERFLOW, "too large");

  const auto centred = [](const auto& y) {
    return (y - y.mean(1, {.keepdims = true})).transpose()[2] * sum(y).cast(DType::kInt32);
  };
  const Variable input(x.shape(), x.names());
  CHECK(values_of(centred(x)) == Values{15, 15});
  CHECK(values_of(Graph({input}, {centred(input)}).run_new({x})[0]) == Values{15, 15});
}

TEST_CASE("an empty list of axes reduces none", "[cpp]") {
  const Tensor x = counting({2, 1});
  std::vector<int> none;
  for (const int capacity : {0, 1}) {
    none.reserve(capacity);
    CHECK(same_values(sum(x, none), x));
    CHECK(same_values(reduce_new(TB_REDUCE_SUM, x, {.axes = none}), x));
    CHECK(same_values(x.squeeze(none), x));
    tb_reduce_options how{};
    how.size = sizeof(how);
    how.axes = none.data();
    how.has_axes = 1;
    CHECK(same_values(detail::ask_new({}, tb_reduce_new, TB_REDUCE_SUM, x.get(), &how), x));
  }
  CHECK(same_values(x.sum({}), x));
  CHECK(same_values(x.sum(""), x));
}

TEST_CASE("a subscript is a view, and assigning to a view writes it", "[cpp]") {
  const Tensor x = counting({3, 2}, DType::kUInt8);
  CHECK(x[-1][0].item<int>() == 4);
  x[0] = x[2];
  x[1][1] = 9;
  x.select(1, 0) = x[1][0] + 1;
  x[2] += 1;
  CHECK(values_of(x) == Values{3, 5, 3, 9, 4, 6});
  Tensor row = x[0];
  row = x[1];
  CHECK_REFUSED(x[0] = 300, TB_ERROR_OVERFLOW, "300");
  CHECK_REFUSED(x[SIZE_MAX], TB_ERROR_INDEX, "out of range");
  CHECK(values_of(x) == Values{3, 5, 3, 9, 4, 6});
}

TEST_CASE("typed pointers and spans are checked", "[cpp]") {
  const Tensor x = counting({2, 3});
  x[1].data<float>()[2] = 7;
  CHECK(std::ranges::equal(x.span<const float>(), std::array{0, 1, 2, 3, 4, 7}));
  CHECK_REFUSED(x.data<double>(), TB_ERROR_DTYPE, "float32");
  CHECK_REFUSED(x.transpose().span<float>(), TB_ERROR_NEEDS_COPY, "not row-major");
  CHECK_REFUSED(Tensor::scalar(1.0).data<double>(), TB_ERROR_READ_ONLY, "const");
}

TEST_CASE("wrapped memory is freed once, with its last view", "[cpp]") {
  int freed = 0;
  std::array<float, 4> memory{1, 2, 3, 4};
  const auto count = [&](const float* given) { freed += given == memory.data() ? 1 : 100; };
  Tensor view = Tensor::wrap(memory.data(), {2, 2}, count)[1];
  CHECK((freed == 0 && values_of(view) == Values{3, 4}));
  view = Tensor();
  CHECK(freed == 1);
  CHECK_REFUSED(Tensor::wrap(memory.data(), {-2}, count), TB_ERROR_SHAPE, "negative");
  CHECK(freed == 1);

  auto owner = std::make_shared<const std::array<int, 3>>(std::array{1, 2, 3});
  view = Tensor::wrap(Blob(owner->data(), {3}).with_names("C").flip(0), [owner] {});
  CHECK((view.is_read_only() && view.names() == Names("C") && owner.use_count() == 2));
  CHECK(values_of(view) == Values{3, 2, 1});

  std::vector<double> values{1, 2};
  const double* const address = values.data();
  view = Tensor::wrap(std::move(values), {2, 1});
  CHECK((view.data<double>() == address && owner.use_count() == 1));
  CHECK_REFUSED(Tensor::wrap(std::vector{1, 2}, {3}), TB_ERROR_SHAPE, "2 values");
}

TEST_CASE("operands keep their tensors, and come from any range", "[cpp]") {
  bool is_freed = false;
  float one = 1;
  const Tensor x = counting({2});
  {
    Operands kept;
    {
      const Operands made{Tensor::wrap(&one, {1}, [&](float*) { is_freed = true; }), x * 2};
      kept = made;
    }
    CHECK(!is_freed);
    CHECK(values_of(apply_new(TB_OP_ADD, kept)) == Values{1, 3});
  }
  CHECK(is_freed);
  const Operands from_temporary = std::vector{x + 1, x * 2};
  CHECK(values_of(concat(from_temporary)) == Values{1, 2, 0, 2});
  CHECK(values_of(concat(std::list{x, x + 2})) == Values{0, 1, 2, 3});
  CHECK(stack(std::array{x, x, x}, 1).shape() == Shape{2, 3});
  const Variable input({2}, "");
  CHECK(concat(std::array{input, input + 1}).shape() == Shape{4});
}

TEST_CASE("the checks for overflow agree with wider arithmetic", "[cpp]") {
  std::vector<std::int64_t> numbers{INT64_MIN, INT64_MIN + 1, INT64_MAX};
  for (const std::int64_t middle : std::array<std::int64_t, 5>{
           0, std::int64_t{1} << 31, std::int64_t{1} << 32, 3'037'000'499, std::int64_t{1} << 62}) {
    for (std::int64_t near = middle - 2; near <= middle + 2; ++near)
      numbers.insert(numbers.end(), {near, -near});
  }
  int wrong = 0;
  for (const std::int64_t a : numbers) {
    for (const std::int64_t b : numbers) {
      const reference::Int128 wide = a;
      std::int64_t result = 0;
      const bool product_overflows = detail::multiply_overflows(a, b, result);
      wrong += product_overflows != (wide * b != result);
      const bool sum_overflows = detail::add_overflows(a, b, result);
      wrong += sum_overflows != (wide + b != result);
      wrong += product_overflows != (wide * b > INT64_MAX || wide * b < INT64_MIN);
    }
  }
  CHECK(wrong == 0);
}

}  // namespace
}  // namespace tblob::test
