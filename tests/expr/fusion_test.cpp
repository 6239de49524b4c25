// Random formulas of all operations and dtypes, computed in three ways that must agree bit for bit:
// fused, fused with every optimisation off, and one step at a time.
#include "support.hpp"

namespace tblob::test {
namespace {

struct Term {
  std::string text;
  Tensor value;
};

class Formulas {
 public:
  Formulas(Random& random, const std::vector<Tensor>& inputs) : random_(random) {
    for (std::size_t i = 0; i < inputs.size(); ++i) terms_.push_back({{"abc"[i]}, inputs[i]});
  }

  /// Each step reads any earlier ones, so that terms are shared and many are alive at once.
  Term grow(int steps) {
    for (const std::size_t end = terms_.size() + steps; terms_.size() < end;) {
      try {
        terms_.push_back(random_.one_in(6) ? cast() : operation());
      } catch (const Error& error) {
        if (error.status() != TB_ERROR_DTYPE && error.status() != TB_ERROR_OVERFLOW) throw;
      }
    }
    return terms_.back();
  }

 private:
  Term earlier() {
    const Term term = random_.one_in(2) ? terms_.back() : random_.pick(terms_);
    return term.text.size() < 2000 ? term : terms_[0];
  }

  Term literal() {
    if (random_.one_in(2)) {
      const int value = random_.pick({0, 1, 2, 3, 7, 8, -1, -3, 100});
      return {std::to_string(value), Tensor::scalar(value)};
    }
    const double value = random_.pick({0.0, 0.5, -1.5, 4.0, 255.0});
    return {std::to_string(value), Tensor::scalar(value)};
  }

  Term cast() {
    const Term x = earlier();
    const DType dtype = random_.pick(reference::all_dtypes());
    return {detail::concat(dtype, "(", x.text, ")"), x.value.clone(dtype)};
  }

  Term operation() {
    tb_op op = random_.one_in(2)
                   ? random_.pick({TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY, TB_OP_WHERE})
                   : random_.below(tb_op_count());
    // These two would show a NaN's sign, which is left open.
    if (op == TB_OP_COPYSIGN || op == TB_OP_SIGNBIT) op = TB_OP_LESS;
    std::int32_t least = 0;
    std::int32_t most = 0;
    detail::check(tb_op_arity(op, &least, &most));
    const int tensor_at = random_.below(least);
    std::vector<Tensor> values;
    std::string text = detail::ask<const char*>(tb_op_name, op);
    for (int i = 0; i < least; ++i) {
      const Term argument = i != tensor_at && random_.one_in(3) ? literal() : earlier();
      text += (i == 0 ? "(" : ", ") + argument.text;
      values.push_back(argument.value);
    }
    return {text + ")", apply_new(Op{op}, values)};
  }

  Random& random_;
  std::vector<Term> terms_;
};

/// The first has the whole shape. The others may be broadcast along any axes, or transposed.
std::vector<Tensor> random_inputs(Random& random, const Shape& shape) {
  const DType usual = random.pick(
      {DType::kFloat32, DType::kFloat32, DType::kFloat64, DType::kBFloat16, DType::kInt32});
  std::vector<Tensor> inputs;
  for (int i = 0; i < 3; ++i) {
    Shape own = shape;
    const bool is_broadcast = i > 0 && random.one_in(2);
    for (std::int64_t& extent : own) extent = is_broadcast && random.one_in(2) ? 1 : extent;
    const DType dtype = random.one_in(3) ? random.pick(reference::all_dtypes()) : usual;
    inputs.push_back(
        random_tensor(random, own, dtype).clone(random.one_in(5) ? Order::kF : Order::kC));
  }
  return inputs;
}

void check_formula(Random& random, const Shape& shape) {
  const std::vector<Tensor> inputs = random_inputs(random, shape);
  Formulas formulas(random, inputs);
  std::vector<Term> results{formulas.grow(1 + random.below(8))};
  if (random.one_in(4)) results.push_back(formulas.grow(2));
  const std::string text = results[0].text + (results.size() > 1 ? ", " + results[1].text : "");
  CAPTURE(text, to_string(inputs[0].blob()), to_string(inputs[1].blob()),
          to_string(inputs[2].blob()));
  const Expr expr(text, {"a", "b", "c"});

  const std::vector<Tensor> plain = unoptimized([&] { return expr.run_new(inputs); });
  std::vector<Tensor> fused;
  fused.reserve(results.size());
  for (const Term& result : results) {
    const int skipped = random.below(20);  // so that rows start anywhere in a cache line
    fused.push_back(Tensor::empty({skipped + element_count(shape)}, result.value.dtype())
                        .slice(0, skipped, INT64_MAX)
                        .reshape(shape));
  }
  if (fused.back().dtype() == inputs[0].dtype() && random.one_in(2)) fused.back() = inputs[0];
  for (Term& result : results) result.value = result.value.broadcast_to(shape).clone();
  expr.run(fused, inputs);
  for (std::size_t i = 0; i < results.size(); ++i) {
    REQUIRE(same_bits(fused[i], results[i].value));
    REQUIRE(same_bits(plain[i], results[i].value));
  }
}

TEST_CASE("any formula equals its steps, with optimisations or without", "[fusion]") {
  const Setting setting(EVERY_ISA());
  Random random(1);
  for (int round = 0; round < 700; ++round)
    check_formula(random, reference::random_shape(random, random.pick({40, 3000})));
}

TEST_CASE("that holds on several threads, with streaming stores and in place", "[fusion]") {
  const Setting setting(EVERY_ISA(), GENERATE(1, 3), kTinyCaches);
  Random random(2 + tb_get_num_threads());
  for (int round = 0; round < 40; ++round) {
    const std::int64_t columns = random.pick({3, 64, 100, 1000, 4100});
    check_formula(random, {random.between(40'000, 50'000) / columns, columns});
  }
}

TEST_CASE("a formula keeps its values across thousands of stages", "[fusion]") {
  const Setting setting(EVERY_ISA());
  std::string text = "x";
  for (int i = 0; i < 1000; ++i) text += " + x - 3";
  const Tensor result = Expr(text, {"x"}).run_new({counting({700}, DType::kInt32)})[0];
  CHECK(same_values(result,
                    Tensor::arange<std::int64_t>(-3000, 1001 * 700 - 3000, 1001, DType::kInt32)));
}

}  // namespace
}  // namespace tblob::test
