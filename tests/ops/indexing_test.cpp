// Takes, puts and masks: against the reference, inside expressions, and on bad indices.
#include "statements.hpp"

namespace tblob::test {
namespace {

TEST_CASE("takes, puts and masks on random views", "[indexing]") {
  const core::Kernels* kernels = EVERY_ISA();
  Random random(17);
  for (int round = 0; round < 240; ++round) {
    const Setting setting(kernels, random.pick({1, 2, 5}),
                          round % 2 == 0 ? kTinyCaches : core::CacheSizes());
    const std::int64_t most = round % 6 == 0 ? 100'000 : 3000;
    REQUIRE_NOTHROW(reference::check_take_and_put(random, most));
    if (round % 3 == 0)
      REQUIRE_NOTHROW(reference::check_mask(random, reference::random_shape(random, most)));
  }
}

TEST_CASE("every size of small table gives each of its entries", "[indexing]") {
  const Setting setting(EVERY_ISA());
  for (const DType dtype : {DType::kUInt8, DType::kUInt16, DType::kUInt32}) {
    for (const int entries : {1, 16, 17, 32, 50, 64, 65, 128, 129, 256}) {
      CAPTURE(dtype, entries);
      const Tensor table =
          evaluate("x * 2654435761 >> 7", counting({entries}, DType::kInt64)).clone(dtype);
      const Values all = values_of(table);
      Values expected;
      for (int i = 0; i < 1100; ++i) expected.push_back(all[i * 7 % 256 % entries]);
      const Tensor codes = evaluate("uint8(x * 7)", counting({1100}, DType::kInt32));
      CHECK(values_of(take_new(table, codes, 0, TB_INDEX_WRAP)) == expected);
    }
  }
}

TEST_CASE("fusion changes no bit of a take or a packing", "[indexing]") {
  const core::Kernels* kernels = EVERY_ISA();
  const Shape shape = GENERATE(Shape{2, 2}, Shape{8, 8}, Shape{3000, 32}, Shape{3, 20'002});
  const std::string some = "int32(abs(w) * 50)";
  const std::vector<Statements> formulas{
      {{"i", "uint8(abs(x) * 9) & 1"}, {"t", "take(w, i)"}, {"y", "t * x"}},
      {{"i", some}, {"t", "take(x, i, axis=1, mode='wrap')"}, {"y", "x - t + i"}},
      {{"i", some}, {"u", "exp(x)"}, {"t", "take(u, i, mode='clip')"}, {"y", "t * u"}},
      {{"i", "argmax(x, axis=1, keepdims=True)"}, {"t", "take_along_axis(x, i)"}, {"y", "x / t"}},
      {{"i", "argmin(x, axis=1)"}, {"t", "take(x, i, 0, mode='wrap')"}, {"y", "sum(t, axis=0)"}},
      {{"i", "argmin(x, axis=1) % 2"}, {"t", "take(x, i, axis=0)"}, {"y", "take(t, -i, axis=1)"}},
      {{"i", "argmin(x, axis=0)"},
       {"j", "take(i, i, mode='clip')"},
       {"y", "take(x, j, axis=0, mode='wrap') * 2"}},
      {{"s", "max(abs(x), axis=1, keepdims=True) / 7"},
       {"q", "pack(x / s, int4)"},
       {"y", "unpack(q, int4) * s"}},
      {{"q", "pack(x, float4_e2m1fn)"}, {"y", "sum(q, axis=1)"}},
      {{"u", "unpack(uint8(x * 40), float4_e2m1fn)"}, {"y", "u - mean(u, axis=1, keepdims=True)"}},
      {{"u", "unpack(uint8(x * 40), uint4)"}, {"y", "take(w, u, mode='wrap')"}},
      {{"q", "pack(x, uint4)"},
       {"t", "take(q, argmin(x, axis=1) & 1, axis=0)"},
       {"y", "unpack(t, uint4) + x"}},
      {{"u", "unpack(uint8(w * 40), uint4)"},
       {"v", "unpack(u, int4)"},
       {"y", "pack(pack(v, int4), uint4)"}},
      {{"b", "bitcast(x + 1, int32)"},
       {"c", "b + 1"},
       {"d", "bitcast(c, float32)"},
       {"y", "d * 3 + 1"}},
  };
  const Setting first(kernels, 1);
  const std::vector inputs{waves(shape), waves({shape.back()})};
  for (const Statements& statements : formulas) {
    CAPTURE(shape, joined(statements));
    const Expr expr(joined(statements), {"x", "w"});
    const Tensor expected = one_by_one(statements, inputs);
    for (const int threads : {1, 5}) {
      const Setting setting(kernels, threads, threads == 5 ? kTinyCaches : core::CacheSizes());
      REQUIRE(same_bits(expr.run_new(inputs)[0], expected));
    }
    REQUIRE(same_bits(unoptimized([&] { return expr.run_new(inputs)[0]; }), expected));
  }
}

TEST_CASE("indices may meet their own take on another axis", "[indexing]") {
  const Tensor x = counting({3, 3});
  const Tensor i = tensor_of<int>({2, 0, 1});
  CHECK(values_of(Expr("take(x, i, axis=0) * i", {"x", "i"}).run_new({x, i})[0]) ==
        Values{12, 0, 8, 0, 0, 2, 6, 0, 5});
}

TEST_CASE("a lookup and its formula are one phase, checked only where they must be", "[indexing]") {
  const Setting setting(EVERY_ISA(), 2, {});
  const Tensor codes = Tensor::empty({4096, 4096}, DType::kUInt8);
  const auto plan = [&](const char* text, std::int64_t entries) {
    const Expr expr(text, {"t", "c"});
    const std::vector inputs{Tensor::empty({entries}, DType::kFloat32), codes};
    return expr.explain({Tensor::empty(expr.result_shape(inputs), DType::kBFloat16)}, inputs);
  };
  for (const auto& [text, entries] : {std::pair{"take(t, c) * 3", 256},
                                      {"take(t, c >> 4) * 3", 16},
                                      {"take(t, unpack(c, uint4)) * 3", 16},
                                      {"take(t, c, mode='clip')", 9}}) {
    CAPTURE(text);
    CHECK(count_of(plan(text, entries), "threads: ") == 1);
    CHECK(count_of(plan(text, entries), "checked") == 0);
  }
  CHECK(count_of(plan("take(t, c >> 4)", 15), "checked") == 1);
}

TEST_CASE("an index out of range is named, and changes nothing", "[indexing]") {
  const Setting setting(core::machine().kernels, GENERATE(1, 3));
  const Tensor x = counting({200'000}, DType::kInt64);
  const Tensor before = x.clone();
  const Tensor indices = x.clone();
  for (const std::int64_t bad :
       {std::int64_t{200'000}, std::int64_t{-200'001}, std::int64_t{1} << 32, INT64_MIN}) {
    indices.set_item({199'999}, bad);
    const std::string message =
        detail::concat("index ", bad, " is out of range for axis 0 of extent 200000");
    CHECK_REFUSED(take(x, x.flip(0), indices, 0), TB_ERROR_INDEX, message);
    CHECK_REFUSED(take(x, before.flip(0), indices, 0), TB_ERROR_INDEX, message);
    CHECK_REFUSED(put(x, indices, Tensor::scalar(0), 0), TB_ERROR_INDEX, message);
    CHECK_REFUSED(Expr("take(x, take(x, i)) + 1", {"x", "i"}).run({x}, {x, indices}),
                  TB_ERROR_INDEX, message);
  }
  CHECK(same_bits(x, before));
  CHECK_REFUSED(take_new(x, Tensor::full({1}, UINT64_MAX), 0), TB_ERROR_INDEX,
                "18446744073709551615");
  CHECK_REFUSED(take_new(counting({0, 2}), x, 0, TB_INDEX_WRAP), TB_ERROR_INDEX, "extent 0");
  CHECK_REFUSED(take_new(x, counting({2}), 0), TB_ERROR_DTYPE, "not float32");
  CHECK_REFUSED(take_new(x, counting({1, 2}, DType::kInt8), 0, TB_INDEX_ALONG_AXIS), TB_ERROR_SHAPE,
                "rank");
  CHECK_REFUSED(take_new(x, x, 0, TB_INDEX_CLIP | TB_INDEX_WRAP), TB_ERROR_ARGUMENT, "contradict");
  CHECK_REFUSED(put(x, x.slice(0, 0, 3), counting({2}), 0), TB_ERROR_SHAPE, "broadcast");
  CHECK_REFUSED(put(x.clone(DType::kUInt8), x, Tensor::scalar(300), 0), TB_ERROR_OVERFLOW, "300");
}

TEST_CASE("no formula for an index escapes the check", "[indexing]") {
  const std::vector<std::string> forms{"(@ + #)",
                                       "(@ - #)",
                                       "(@ & #)",
                                       "(@ | #)",
                                       "(@ % #)",
                                       "(@ // #)",
                                       "(@ >> #)",
                                       "minimum(@, #)",
                                       "maximum(@, #)",
                                       "clip(@, #, #)",
                                       "where(x > 9, @, #)",
                                       "uint8(@)",
                                       "int8(@)",
                                       "int32(@)"};
  Random random(3);
  const Tensor table = counting({12}, DType::kInt64);
  for (int round = 0; round < 1500; ++round) {
    std::string text = "@";
    for (int step = 0; step < 3; ++step) text.replace(text.find('@'), 1, random.pick(forms));
    text.replace(text.find('@'), 1, "x");
    for (std::size_t at = 0; (at = text.find('#')) != text.npos;)
      text.replace(at, 1,
                   random.pick({"0", "1", "4", "5", "11", "12", "13", "127", "(x & 3)",
                                "(int8(x) % 3 - 2)"}));
    CAPTURE(text);
    const Tensor x = counting({256}, random.pick({DType::kUInt8, DType::kInt8}));
    const Tensor indices = evaluate(text, x);
    const Values all = values_of(indices);
    const Expr expr("take(t, " + text + ")", {"t", "x"});
    if (std::all_of(all.begin(), all.end(), [](double i) { return i >= -12 && i < 12; })) {
      REQUIRE(values_of(expr.run_new({table, x})[0]) == values_of(evaluate("x % 12", indices)));
    } else {
      CHECK_REFUSED(expr.run_new({table, x}), TB_ERROR_INDEX, "out of range");
    }
  }
}

TEST_CASE("a mask of no axes adds an axis of one entry or none", "[indexing]") {
  const Tensor x = counting({2, 3});
  CHECK(compress(x, Tensor::scalar(false), 1).shape() == Shape{2, 0, 3});
  CHECK(same_bits(compress(x, Tensor::scalar(true), 2), x.expand_dims(2)));
}

TEST_CASE("rows are added to a large table by threads that each own a part", "[indexing]") {
  const Setting setting(EVERY_ISA(), 3, kTinyCaches);
  constexpr int kRows = 3001;
  constexpr int kWidth = 37;
  constexpr int kPuts = 2 * kRows + 5;
  const Tensor table = Tensor::zeros({kRows, kWidth}, DType::kFloat32);
  put(table, Tensor::arange(0, kPuts) * 7 % kRows, counting({kPuts, kWidth}), 0, TB_INDEX_ADD);
  Values expected(table.count(), 0);
  for (int i = 0; i < kPuts * kWidth; ++i)
    expected[i / kWidth * 7 % kRows * kWidth + i % kWidth] += i;
  CHECK(values_of(table) == expected);
}

TEST_CASE("takes and puts in place read first", "[indexing]") {
  const Tensor x = tensor_of<int>({2, 0, 3, 1});
  take(x, x, x, 0);
  CHECK(values_of(x) == Values{3, 2, 1, 0});
  put(x, x, x, 0);
  CHECK(values_of(x) == Values{0, 1, 2, 3});
  Expr("x + take(x, 3 - x)", {"x"}).run({x}, {x});
  CHECK(values_of(x) == Values{3, 3, 3, 3});
}

}  // namespace
}  // namespace tblob::test
