// A cached call must never serve one that differs from it.
#include "call/cache.hpp"

#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("a new value of a scalar needs no new call, unless the value mattered", "[cache]") {
  const Tensor x = tensor_of<std::uint8_t>({10, 200});
  for (int round = 0; round < 2; ++round) {
    CHECK(values_of(apply_new(TB_OP_ADD, {x, Tensor::scalar(1)})) == Values{11, 201});
    CHECK(values_of(apply_new(TB_OP_ADD, {x, Tensor::scalar(55)})) == Values{65, 255});
    CHECK_REFUSED(apply_new(TB_OP_ADD, {x, Tensor::scalar(256)}), TB_ERROR_OVERFLOW, "256");
    for (const auto& [bound, expected] :
         std::vector<std::pair<int, Values>>{{100, {1, 0}}, {300, {1, 1}}, {-1, {0, 0}}})
      CHECK(values_of(apply_new(TB_OP_LESS, {x, Tensor::scalar(bound)})) == expected);
    for (const int divisor : {3, 7, 8})
      CHECK(values_of<int>(apply_new(TB_OP_REMAINDER, {x, Tensor::scalar(divisor)})) ==
            std::vector{10 % divisor, 200 % divisor});
    for (const double exponent : {2.0, 0.5, 0.25, 0.0})
      CHECK(
          apply_new(TB_OP_POW, {Tensor::full({}, 16.0), Tensor::scalar(exponent)}).item<double>() ==
          std::pow(16, exponent));
  }
}

TEST_CASE("a repeated call is found again, whatever its addresses and scalars", "[cache]") {
  const auto slot_for = [](const Tensor& output, const Tensor& x, double factor) {
    struct Multiply final : core::Formula {
      Multiply() : Formula(TB_OP_MULTIPLY) {}
      core::Terms build(core::Builder& /*builder*/,
                        std::span<const core::Term> inputs) const override {
        return inputs;
      }
    } const formula;
    const core::Tensor to(output.blob(), {});
    const core::Tensor from(x.blob(), {});
    const core::Tensor scalar = core::Tensor::weak_scalar(DType::kFloat64, &factor);
    const std::array outputs{&to};
    const std::array inputs{&from, &scalar};
    const core::Call call{formula, outputs, inputs, {}};
    return core::CallCache::of_this_thread().find(core::CallKey(call), call);
  };
  core::CallCache::of_this_thread().clear();
  const Tensor x = counting({4, 4});
  CHECK(slot_for(x, x, 2) == nullptr);
  apply(TB_OP_MULTIPLY, x, {x, Tensor::scalar(2.0)});
  CHECK(slot_for(x.clone(), x.clone(), 3) != nullptr);
  CHECK(slot_for(x, x.transpose(), 2) == nullptr);
  CHECK(slot_for(x.reshape({2, 8}), x.reshape({2, 8}), 2) == nullptr);
}

TEST_CASE("the checks of a cached call still hold for the next", "[cache]") {
  const Tensor x = counting({3, 3});
  const Tensor y = x.clone();
  copy(y, x.transpose());
  CHECK_REFUSED(copy(Tensor::borrow(y.blob(), true), x.transpose()), TB_ERROR_READ_ONLY,
                "read-only");
  copy(x, x.transpose());
  CHECK(same_values(x, y));
  const Tensor bytes = Tensor::empty({1}, DType::kUInt8);
  for (const bool saturate : {false, true, false}) {
    copy(bytes, Tensor::full({1}, 300), {.saturate = saturate});
    CHECK(bytes.item<int>({0}) == (saturate ? 255 : 44));
  }
}

TEST_CASE("a caller's kernel may make more calls than the cache holds", "[cache]") {
  const tb_map_fn twice = [](void* out, const void* const* inputs, std::int64_t length, void*) {
    for (int other = 1; other < 1000; ++other) counting({other});
    const Tensor run =
        Tensor::borrow(Blob(static_cast<float*>(const_cast<void*>(inputs[0])), {length}));
    apply(TB_OP_ADD, Tensor::borrow(Blob(static_cast<float*>(out), {length})), {run, run});
  };
  const Tensor x = counting({3000});
  const Tensor y = Tensor::empty({3000}, DType::kFloat32);
  for (int round = 0; round < 2; ++round) {
    REQUIRE(tb_map(twice, nullptr, y.get(), TB_DTYPE_AUTO, Operands{x}.data(), nullptr, 1,
                   nullptr) == TB_OK);
    CHECK(same_values(y, Tensor::arange(0.0F, 6000.0F, 2.0F)));
  }
}

}  // namespace
}  // namespace tblob::test
