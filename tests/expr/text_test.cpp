// What text may say beyond operators: names, keywords, saturating casts and numbers alone.
#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("the names that a text reads can be listed", "[expr]") {
  const auto inputs_of = [](const char* text) {
    return detail::ask_text(tb_expr_find_inputs, text);
  };
  CHECK(inputs_of("d = b - a; a = d * pi; float32(sum(a, axis='time')) if True else b.T") ==
        "b,a,pi");
  CHECK(inputs_of("pad(unpack(q, int4), 1, mode='edge') + clip(q, None, top)") == "q,top");
  CHECK(inputs_of("1 + 2").empty());
  CHECK_REFUSED(inputs_of("a +"), TB_ERROR_SYNTAX, "column 4");
}

TEST_CASE("NumPy's spellings work, and a near miss gets a suggestion", "[expr]") {
  const Tensor x = tensor_of<double>({-0.5, 0.25});
  for (const auto& [theirs, ours] :
       std::vector<std::pair<const char*, const char*>>{{"arctan2(x, 2)", "atan2(x, 2)"},
                                                        {"power(x, 3)", "x ** 3"},
                                                        {"mod(x, 0.2)", "x % 0.2"},
                                                        {"cumsum(x)", "cumulative_sum(x)"},
                                                        {"amax(x)", "max(x)"},
                                                        {"half(x)", "float16(x)"},
                                                        {"invert(int(x))", "~int64(x)"},
                                                        {"sum(x, dtype='<f4')", "sum(float32(x))"}})
    CHECK(same_values(evaluate(theirs, x), evaluate(ours, x)));
  CHECK(detail::ask<tb_op>(tb_op_from_name, "arcsinh") == TB_OP_ASINH);
  CHECK_REFUSED(detail::ask<tb_op>(tb_op_from_name, "multipy"), TB_ERROR_NAME, "mean \"multiply\"");
  CHECK_REFUSED(evaluate("sqtr(x)"), TB_ERROR_SYNTAX, "did you mean \"sqrt\"?");
  CHECK_REFUSED(evaluate("sum(x, keepdim=True)"), TB_ERROR_SYNTAX, "did you mean \"keepdims\"?");
  CHECK_REFUSED(Expr("weigth", {"weight"}), TB_ERROR_SYNTAX, "did you mean \"weight\"?");
  CHECK_REFUSED(evaluate("f(x)"), TB_ERROR_SYNTAX, "expected an operation or a dtype");
}

TEST_CASE("dtypes go by their own names and by NumPy's", "[expr]") {
  const auto called = [](const std::string& name) {
    return static_cast<DType>(detail::ask<tb_dtype>(tb_dtype_from_name, name.c_str()));
  };
  CHECK(std::array{called("f4"), called("|u1"), called("longlong"), called("?")} ==
        std::array{DType::kFloat32, DType::kUInt8, DType::kInt64, DType::kBool});
  for (const DLDataType type : {DLDataType{kDLFloat, 32, 4},
                                {kDLInt, 128, 1},
                                {kDLComplex, 32, 1},
                                {kDLFloat8_e4m3fnuz, 8, 1},
                                {kDLFloat4_e2m1fn, 4, 2},
                                {40, 16, 3}})
    CHECK(called(to_string(dtype_from_dlpack(type))) == dtype_from_dlpack(type));
  for (const char* name : {">f4", "int4", "float32x", "float32x01", "<float32", "x4", ""})
    CHECK_REFUSED(called(name), TB_ERROR_DTYPE, "");
}

TEST_CASE("an input may have any of Python's identifiers, and messages keep characters whole",
          "[expr]") {
  const Tensor x = tensor_of<int>({7});
  const Expr expr("größe * 2 + 变量_1 - μ", {"größe", "变量_1", "μ"});
  CHECK(values_of(expr.run_new({x, x, x})[0]) == Values{14});
  CHECK_REFUSED(expr.run_new({x, counting({2}), counting({3})}), TB_ERROR_SHAPE,
                "input μ: float32 shape (3)");
  CHECK_REFUSED(Expr("μ + ∂", {"μ"}), TB_ERROR_SYNTAX, "column 5");
  CHECK_REFUSED(Expr("1", {"\xC3"}), TB_ERROR_NAME, "cannot name");
  std::string name = "x";
  for (int i = 0; i < 1500; ++i) name += "é";
  CHECK_REFUSED(Expr(name, {}), TB_ERROR_SYNTAX, "éé\"");
  for (const std::string& text : {name, "x" + name}) {
    CHECK_THROWS(Expr("y", {text.c_str()}));
    const std::string_view message = tb_last_error();
    CHECK(std::count(message.begin(), message.end(), '\xC3') ==
          std::count(message.begin(), message.end(), '\xA9'));
  }
  CHECK_REFUSED(Expr(std::string("x\0 + 1", 6), {"x"}), TB_ERROR_SYNTAX, "NUL");
  CHECK_REFUSED(x.with_names("N").expand_dims_named(std::string("C\0x", 3)), TB_ERROR_NAME, "NUL");
}

TEST_CASE("operations take keywords, and clip a missing bound", "[expr]") {
  const Tensor x = tensor_of<float>({-4, 0.5, 30});
  for (const auto& [text, plain] : std::vector<std::pair<const char*, const char*>>{
           {"leaky_relu(x, slope=0.2)", "leaky_relu(x, 0.2)"},
           {"elu(x, alpha=2,)", "elu(x, 2)"},
           {"softplus(x, threshold=0)", "softplus(x, 1, 0)"},
           {"clip(x, min=0)", "maximum(x, 0)"},
           {"clip(x, None, 1)", "minimum(x, 1)"},
           {"clip(x, max=1, min=-1)", "clip(x, -1, 1)"},
           {"clip(x, None, None)", "x"},
           {"clip(uint8(x), min=-5)", "uint8(x)"},
           {"clip(uint8(x), max=300)", "uint8(x)"},
           {"clip(int8(x), 0.25)", "maximum(int8(x), 0.25)"}}) {
    CAPTURE(text);
    CHECK(same_values(evaluate(text, x), evaluate(plain, x)));
  }
  for (const auto& [text, message] : std::vector<std::pair<const char*, const char*>>{
           {"clip(x, 0, min=1)", "min is given twice"},
           {"clip(x, min=0, 1)", "expected a keyword"},
           {"exp(x, slope=1)", "exp takes no argument"},
           {"elu(alpha=1)", "not 0"},
           {"add(x, None)", "found \"None\""},
           {"sum(x, axis=0, 1)", "expected a keyword"},
           {"sum(x, axis=(0 1))", "expected a comma"},
           {"reshape(x, 99999999999999999999)", "an integer of 64 bits"},
           {"resample(x, 2, axis=(0, 'W'))", "all positions or all names"},
           {"split(x, 1000)", "text splits into 1 to"},
           {"int8(x, saturate=1)", "True or False"},
           {"int8(saturate=True)", "a cast takes 1 input"}})
    CHECK_REFUSED(Expr(text, {"x"}), TB_ERROR_SYNTAX, message);
}

TEST_CASE("a cast that ends an output heeds the option to saturate", "[expr]") {
  const Tensor x = tensor_of<int>({500});
  const auto saturated = [&](const char* text) {
    Values values;
    for (const Tensor& result : Expr(text, {"x"}).run_new({x}, {.saturate = true}))
      values.push_back(result.item<double>({0}));
    return values;
  };
  CHECK(saturated("float8_e4m3fn(x), uint8(x), uint8(x) + 1, uint8(300)") ==
        Values{448, 255, 245, 255});
  CHECK(values_of(evaluate("uint8(x, saturate=True) - uint8(x, saturate=False)", x)) == Values{11});
  CHECK_REFUSED(evaluate("uint8(300)"), TB_ERROR_OVERFLOW, "300");

  const Variable v({1}, {}, DType::kInt32);
  const Graph graph(
      {v}, {v.cast(DType::kUInt8).reshape({1, 1}), v.cast(DType::kInt8).reshape({1, 1}) + 1});
  const std::vector<Tensor> results = graph.run_new({x}, {.saturate = true});
  CHECK(Values{results[0].item<double>({0, 0}), results[1].item<double>({0, 0})} ==
        Values{255, -11});
}

TEST_CASE("numbers alone give what Python gives", "[expr]") {
  for (const auto& [text, value] : std::vector<std::pair<const char*, double>>{
           {"2**70 == 2**70 + 1", 0},
           {"2**53 + 1 > 2.0**53", 1},
           {"-1 < 2**63", 1},
           {"(-1 if True else 2**63) & 7", 7},
           {"True + True", 2},
           {"-True", -1},
           {"~True", -2},
           {"floor(2**70 + 1) % 2", 1},
           {"clip(2**70 + 1, 0, 2**71) % 2", 1},
           {"10 ** -5", 1e-5},
           {"(2**53 + 1) / 3", 3002399751580331},
           {"100000000000000000001 % 7", 3},
           {"1.0 * -0x1000000000000000000000000000000000001", -0x1p144}}) {
    CAPTURE(text);
    CHECK(values_of(evaluate(text)) == Values{value});
  }
  CHECK_REFUSED(evaluate("0x1000000000000000000000000000000000001 % 7"), TB_ERROR_OVERFLOW,
                "125 bits");
}

TEST_CASE("a scalar may be an integer of any size", "[expr]") {
  const auto scalar = [](const std::string& text) {
    return Tensor::adopt(detail::ask<tb_tensor*>(tb_scalar_from_text, text.c_str()));
  };
  const Tensor floats = tensor_of<float>({2});
  const Tensor whole = tensor_of<std::uint64_t>({UINT64_MAX});
  const std::string endless = "1" + std::string(400, '0');
  for (int round = 0; round < 2; ++round) {
    CHECK(same_values(apply_new(TB_OP_MULTIPLY, {floats, scalar("100000000000000000000")}),
                      tensor_of<float>({2e20F})));
    CHECK(values_of(apply_new(TB_OP_ADD, {whole, scalar("-1e20")})) == Values{0x1p64 - 1e20});
    CHECK_REFUSED(apply_new(TB_OP_ADD, {whole, scalar("-100000000000000000000")}),
                  TB_ERROR_OVERFLOW, "does not fit");
    CHECK(values_of(apply_new(TB_OP_LESS, {whole, scalar("18446744073709551616")})) == Values{1});
    CHECK(values_of(apply_new(TB_OP_LESS, {whole, scalar("-" + endless)})) == Values{0});
    CHECK_REFUSED(apply_new(TB_OP_MULTIPLY, {floats, scalar(endless)}), TB_ERROR_OVERFLOW,
                  "too large");
  }
  CHECK_REFUSED(scalar("1 + 1"), TB_ERROR_SYNTAX, "expected the end");
}

TEST_CASE("a weak constant that a graph lists as an input stays weak", "[expr]") {
  const Variable x({1}, {}, DType::kUInt8);
  const Variable c(100);
  const Tensor value = tensor_of<std::uint8_t>({200});
  for (const Tensor& given : {Tensor::scalar(100), Tensor::full({}, std::int64_t{100})})
    CHECK(values_of(Graph({x, c}, {(x + c) / 2}).run_new({value, given})[0]) == Values{22});
}

}  // namespace
}  // namespace tblob::test
