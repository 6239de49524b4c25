#include <cmath>

#include "support.hpp"

namespace tblob::test {
namespace {

using reference::all_dtypes;

template <class To, class From>
auto cast_bits(From value, bool saturate = false) {
  const Tensor result = Tensor::empty({1}, dtype_of<To>);
  copy(result, tensor_of<From>({value}), {.saturate = saturate});
  return result.blob().data<To>()->bits;
}

TEST_CASE("every 8-bit and 16-bit value casts to every dtype", "[casts]") {
  const Setting setting(EVERY_ISA());
  for (const DType from : all_dtypes()) {
    if (itemsize(from) > 2) continue;
    const Tensor values =
        (itemsize(from) == 1 ? counting({256}, DType::kUInt8) : counting({65536}, DType::kUInt16))
            .reinterpret(from);
    for (const DType to : all_dtypes()) {
      CHECK_NOTHROW(reference::check_cast(values, to, false));
      if (itemsize(to) <= 2) CHECK_NOTHROW(reference::check_cast(values, to, true));
    }
  }
}

TEST_CASE("every pair of dtypes casts between random views", "[casts]") {
  const Setting setting(EVERY_ISA());
  Random random(3);
  for (const DType from : all_dtypes()) {
    for (const DType to : all_dtypes()) {
      if (reference::is_complex(from) && !reference::is_complex(to)) {
        CHECK_REFUSED(counting({2}, from).clone(to), TB_ERROR_DTYPE, "imaginary");
        continue;
      }
      for (const bool saturate : {false, true})
        CHECK_NOTHROW(reference::check_cast(random, {37, 41}, from, to, saturate));
    }
  }
}

TEST_CASE("wide values beside a tie are rounded once", "[casts]") {
  const Setting setting(EVERY_ISA());
  const DType to = GENERATE(DType::kFloat32, DType::kFloat16, DType::kBFloat16,
                            DType::kFloat8E4M3FN, DType::kFloat8E5M2);
  Random random(4);
  std::vector<double> reals;
  std::vector<std::uint64_t> integers;
  for (int i = 0; i < 3000; ++i) {
    const auto near = reference::cast(std::ldexp(random.uniform(1, 2),
                                                 static_cast<int>(random.between(-135, 63))),
                                      DType::kFloat64, to)
                          .real();
    if (!std::isfinite(near)) continue;
    const auto tie = static_cast<double>(near + reference::ulp(to, near) / 2);
    reals.insert(reals.end(), {tie, std::nextafter(tie, 0), -std::nextafter(tie, INFINITY)});
    if (tie >= 0x1p64) continue;
    const auto whole = static_cast<std::uint64_t>(tie);
    integers.insert(integers.end(), {whole - 1, whole, whole + 1, -whole - 1, -whole + 1});
  }
  CHECK_NOTHROW(reference::check_cast(tensor_of(reals), to, false));
  for (const DType from : {DType::kUInt64, DType::kInt64, DType::kUInt32, DType::kInt32}) {
    CHECK_NOTHROW(reference::check_cast(tensor_of(integers).clone(from), to, false));
  }
}

TEST_CASE("casts that other libraries got wrong", "[casts]") {
  const Setting setting(EVERY_ISA());
  CHECK(values_of(
            tensor_of<std::uint8_t>({0, 3, 1, 2}).reinterpret(DType::kBool).clone(DType::kInt32)) ==
        Values{0, 1, 1, 1});
  CHECK(values_of(tensor_of<float>({NAN, -2, 300}).clone(DType::kUInt8)) == Values{0, 0, 255});
  CHECK(values_of(tensor_of<float>({0x1p31}).clone(DType::kInt32)) == Values{2147483647});
  CHECK(cast_bits<Float16>(63343.99805) == 0x7BBB);
  CHECK(cast_bits<BFloat16>(16842753) == 0x4B81);
  CHECK(cast_bits<BFloat16>(1 + 0x1p-8 + 0x1p-30) == 0x3F81);
  CHECK(cast_bits<BFloat16>(0x1p-127F) == 0x0040);
  for (const double value : values_of(tensor_of<std::uint32_t>({0x7F800001, 0x7FFFFFFF})
                                          .reinterpret(DType::kFloat32)
                                          .clone(DType::kBFloat16))) {
    CHECK(std::isnan(value));
  }
  CHECK(cast_bits<Float8E4M3FN>(464.0F) == 0x7E);
  CHECK((cast_bits<Float8E4M3FN>(465.0F) & 0x7F) == 0x7F);
  CHECK((cast_bits<Float8E4M3FN>(-1000.0F) & 0x7F) == 0x7F);
  CHECK(cast_bits<Float8E4M3FN>(465.0F, true) == 0x7E);
  CHECK(cast_bits<Float8E4M3FN>(-1000.0F, true) == 0xFE);
}

TEST_CASE("a carried dtype is copied but not cast", "[casts]") {
  const DType e3m4 = dtype_from_dlpack({kDLFloat8_e3m4, 8, 1});
  const Tensor carried = counting({2, 3}, DType::kUInt8).reinterpret(e3m4);
  CHECK(values_of(carried.transpose().clone(Order::kC).reinterpret(DType::kUInt8)) ==
        Values{0, 3, 1, 4, 2, 5});
  CHECK_REFUSED(carried.clone(DType::kFloat32), TB_ERROR_DTYPE, "float8_e3m4");
  CHECK_REFUSED(apply_new(TB_OP_ADD, {carried, carried}), TB_ERROR_DTYPE, "float8_e3m4");
}

}  // namespace
}  // namespace tblob::test
