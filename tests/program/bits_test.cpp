// Four-bit values, scales and bit casts.
#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("four-bit values are packed and unpacked on random views", "[bits]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(4);
  for (int round = 0; round < 120; ++round) {
    const Setting setting(kernels, random.pick({1, 2, 5}),
                          round % 2 == 0 ? kTinyCaches : core::CacheSizes());
    REQUIRE_NOTHROW(reference::check_four_bits(
        random, reference::random_shape(random, round % 6 == 0 ? 60'000 : 2000)));
  }
}

TEST_CASE("a scale is a power of 2", "[bits]") {
  const Setting setting(EVERY_ISA());
  constexpr DType kScale = DType::kFloat8E8M0FNU;
  CHECK(kScale == dtype_from_dlpack({kDLFloat8_e8m0fnu, 8, 1}));
  const Tensor codes = counting({255}, DType::kUInt8);
  Values powers;
  for (int code = 0; code < 255; ++code) powers.push_back(std::ldexp(1, code - 127));
  CHECK(values_of(codes.reinterpret(kScale).clone(DType::kFloat64)) == powers);
  const auto encoded = [&](const std::string& text, const Values& values) {
    return values_of(evaluate("bitcast(" + text + ", uint8)", tensor_of(values)));
  };
  CHECK(encoded("float8_e8m0fnu(x * 0.75)", powers) == values_of(codes));
  CHECK(encoded("float8_e8m0fnu(x * 1.4999999999)", powers) == values_of(codes));
  const Values unheld{0, -1, 0x1.8p127, INFINITY, NAN};
  CHECK(encoded("float8_e8m0fnu(x)", unheld) == Values(5, 255));
  CHECK(encoded("float8_e8m0fnu(float16(x), saturate=True)", unheld) ==
        Values{0, 0, 254, 254, 255});
  CHECK(encoded("float8_e8m0fnu(int64(x))", {3 * 0x1p40 - 1, 3 * 0x1p40}) == Values{168, 169});

  const Tensor scales = tensor_of<float>({0.5, 4}).clone(kScale);
  CHECK(scales.format() == "[0.5, 4]");
  CHECK(evaluate("x * 3", scales).dtype() == DType::kBFloat16);
  CHECK(values_of(evaluate("max(abs(x)) - x", scales)) == Values{3.5, 0});
  CHECK(values_of(evaluate("isnan(float32(float8_e8m0fnu(-float32(x))))", scales)) == Values{1, 1});
  CHECK(values_of(evaluate("isnan(float8_e8m0fnu(float32(x) / 0))", scales)) == Values{1, 1});
}

TEST_CASE("a bit cast keeps the bits", "[bits]") {
  const Setting setting(EVERY_ISA());
  Random random(5);
  for (const DType from : reference::all_dtypes()) {
    for (const DType to : reference::all_dtypes()) {
      if (from == DType::kBool || to == DType::kBool) continue;
      const Tensor x = random_tensor(random, {131}, from);
      const std::string text = detail::concat("bitcast(x, ", to, ")");
      if (itemsize(from) == itemsize(to) && !reference::is_complex(from) &&
          !reference::is_complex(to)) {
        CHECK(std::memcmp(evaluate(text, x).data(), x.data(), x.blob().nbytes()) == 0);
      } else {
        CHECK_REFUSED(evaluate(text, x), TB_ERROR_DTYPE, "two real dtypes of one size");
      }
    }
  }
  CHECK(values_of(evaluate("bitcast(bitcast(x, bool), dtype='int8')",
                           tensor_of<std::uint8_t>({0, 2}))) == Values{0, 1});
  CHECK(values_of(evaluate("x * 0 + bitcast(1.0, int64)")) == Values{0x3FFp52});
  CHECK(to_string(
            evaluate("bitcast(pack(x, float4_e2m1fn), float4_e2m1fnx2)", counting({4})).dtype()) ==
        "float4_e2m1fnx2");
}

TEST_CASE("block formats take one pass each way", "[bits]") {
  const Setting setting(EVERY_ISA(), 2, {});
  const Tensor weights = Tensor::empty({4096, 128, 32}, DType::kBFloat16);
  const Tensor codes = Tensor::empty({4096, 128, 16}, DType::kUInt8);
  const Tensor scales = Tensor::empty({4096, 128, 1}, DType::kFloat8E8M0FNU);
  const std::string there =
      Expr(
          "e = bitcast(float32(max(abs(w), axis=-1, keepdims=True)), int32) >> 23;"
          "s = bitcast(uint8(e - 2, saturate=True), float8_e8m0fnu); pack(w / s, float4_e2m1fn), s",
          {"w"})
          .explain({codes, scales}, {weights});
  CHECK(count_of(there, "phase ") == 1);
  const std::string back =
      Expr("unpack(q, float4_e2m1fn) * s", {"q", "s"}).explain({weights}, {codes, scales});
  CHECK(count_of(back, "phase ") == 1);
}

TEST_CASE("what cannot be packed or unpacked is refused", "[bits]") {
  const Tensor x = counting({2, 3}, DType::kUInt8);
  CHECK_REFUSED(Expr("pack(x, int4)", {"x"}).run({x.slice(1, 0, 1)}, {x}), TB_ERROR_SHAPE,
                "odd extent 3");
  CHECK(values_of(x) == Values{0, 1, 2, 3, 4, 5});
  CHECK_REFUSED(evaluate("pack(1, int4)"), TB_ERROR_SHAPE, "scalar");
  CHECK_REFUSED(evaluate("pack(x * 1j, int4)", x.transpose()), TB_ERROR_DTYPE, "complex");
  CHECK_REFUSED(evaluate("unpack(x, int4)"), TB_ERROR_DTYPE, "not as int32");
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"pack(x)", "a comma and the dtype"},
           {"pack(x, int8)", "int4, uint4, float4_e2m1fn"},
           {"unpack(x, int4, saturate=True)", "takes no argument"},
           {"bitcast(x, quad)", "a dtype"},
           {"take(x)", "the indices"},
           {"take(x, x, mode='fill')", "raise, clip, wrap"},
           {"take(x, x, 0, axis=0)", "given twice"},
           {"tkae(x, x)", "did you mean \"take\""}}) {
    CHECK_REFUSED(evaluate(text), TB_ERROR_SYNTAX, message);
  }
}

}  // namespace
}  // namespace tblob::test
