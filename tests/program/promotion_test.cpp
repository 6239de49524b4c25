#include "support.hpp"

namespace tblob::test {
namespace {

// NumPy's own dtypes are compared with NumPy itself, in python/test_numpy.py.

DType sum_of(DType a, DType b) {
  return result_dtype(TB_OP_ADD, {Tensor::zeros({1}, a), Tensor::zeros({1}, b)});
}

TEST_CASE("narrow floats promote to the narrowest float that holds both sides", "[promotion]") {
  using enum DType;
  const std::vector<std::array<DType, 3>> table{
      {kBFloat16, kFloat16, kFloat32},        {kBFloat16, kFloat32, kFloat32},
      {kBFloat16, kUInt8, kBFloat16},         {kBFloat16, kInt16, kFloat32},
      {kBFloat16, kInt32, kFloat64},          {kBFloat16, kComplex64, kComplex64},
      {kFloat8E4M3FN, kFloat8E5M2, kFloat16}, {kFloat8E4M3FN, kBool, kFloat8E4M3FN},
      {kFloat8E5M2, kInt8, kFloat16},         {kFloat8E5M2, kBFloat16, kBFloat16},
      {kFloat8E4M3FN, kFloat16, kFloat16},    {kFloat8E5M2, kFloat8E5M2, kFloat8E5M2}};
  for (const auto& [a, b, sum] : table) {
    CHECK(sum_of(a, b) == sum);
    CHECK(sum_of(b, a) == sum);
  }
}

TEST_CASE("scalars are weak, and other tensors of rank 0 are not", "[promotion]") {
  const Tensor bytes = tensor_of<std::uint8_t>({200});
  CHECK(values_of(apply_new(TB_OP_ADD, {bytes, Tensor::scalar(100)})) == Values{44});
  CHECK(values_of(apply_new(TB_OP_ADD, {bytes, Tensor::full({}, 100)})) == Values{300});
  CHECK(result_dtype(TB_OP_ADD, {bytes, Tensor::scalar(0.5)}) == DType::kFloat64);
  CHECK(result_dtype(TB_OP_ADD, {bytes.clone(DType::kBFloat16), Tensor::scalar(0.5)}) ==
        DType::kBFloat16);
  CHECK_REFUSED(apply_new(TB_OP_ADD, {bytes, Tensor::scalar(300)}), TB_ERROR_OVERFLOW,
                "300 does not fit in uint8");
  CHECK_REFUSED(copy(bytes, Tensor::scalar(-1)), TB_ERROR_OVERFLOW, "-1 does not fit");
  CHECK(values_of(apply_new(TB_OP_LESS, {bytes, Tensor::scalar(300)})) == Values{1});
  CHECK(values_of(apply_new(TB_OP_CLIP, {bytes, Tensor::scalar(-5), Tensor::scalar(300)})) ==
        Values{200});
  copy(bytes, Tensor::scalar(300), {.saturate = true});
  CHECK(values_of(bytes) == Values{255});
}

TEST_CASE("a scalar gives the same result on contiguous operands as on strided ones",
          "[promotion]") {
  for (const DType dtype : reference::all_dtypes()) {
    const Tensor strided = counting({300}, dtype).flip(0);
    for (const Tensor& scalar : {Tensor::scalar(3), Tensor::scalar(0.1), Tensor::scalar(true)}) {
      for (const Op op : {TB_OP_ADD, TB_OP_DIVIDE, TB_OP_EQUAL}) {
        CHECK(same_values(apply_new(op, {strided.clone(), scalar}),
                          apply_new(op, {strided, scalar})));
        CHECK(same_values(
            apply_new(op, {scalar, strided.clone()}),
            Expr(detail::concat(detail::ask<const char*>(tb_op_name, op), "(s, x)"), {"s", "x"})
                .run_new({scalar, strided})[0]));
      }
    }
  }
}

TEST_CASE("a scalar keeps all 64 bits", "[promotion]") {
  CHECK(apply_new(TB_OP_ADD, {Tensor::zeros({}, DType::kUInt64), Tensor::scalar(UINT64_MAX)})
            .item<std::uint64_t>() == UINT64_MAX);
  CHECK(apply_new(TB_OP_ADD, {Tensor::zeros({}, DType::kInt64), Tensor::scalar(INT64_MIN + 1)})
            .item<std::int64_t>() == INT64_MIN + 1);
}

TEST_CASE("int64 and uint64 compare exactly", "[promotion]") {
  const Tensor a = tensor_of<std::int64_t>({-1, INT64_MAX, INT64_MAX});
  const Tensor b = tensor_of<std::uint64_t>({UINT64_MAX, INT64_MAX, std::uint64_t{1} << 63});
  CHECK(values_of(apply_new(TB_OP_EQUAL, {a, b})) == Values{0, 1, 0});
  CHECK(values_of(apply_new(TB_OP_LESS, {a, b})) == Values{1, 0, 1});
  CHECK(values_of(apply_new(TB_OP_LESS_EQUAL, {b, a})) == Values{0, 1, 0});
}

TEST_CASE("the result is rounded to its own dtype before the cast to the output", "[promotion]") {
  const Tensor output = Tensor::empty({1}, DType::kInt32);
  const Tensor bytes = tensor_of<std::uint8_t>({200});
  apply(TB_OP_ADD, output, {bytes, bytes});
  CHECK(values_of(output) == Values{144});
}

}  // namespace
}  // namespace tblob::test
