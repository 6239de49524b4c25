// Random formulas against the compiler's own float arithmetic.
#include <cmath>

#include "reference/checks.hpp"
#include "reference/expected.hpp"
#include "tblob/tblob.hpp"

namespace tblob::reference {
namespace {

/// One operator of a formula, whose terms are three inputs, a number, and then these.
struct Term {
  char symbol;
  int left;
  int right;

  template <class T>
  T value(const std::vector<T>& values) const {
    const T a = values[left];
    const T b = values[right];
    if (symbol == '+' || symbol == '-') return symbol == '+' ? a + b : a - b;
    return symbol == '*' ? a * b : a / b;
  }
};

/// Most terms read the one before, on either side or on both. Adds each one's text to `texts`.
std::vector<Term> random_terms(Random& random, std::vector<std::string>& texts) {
  std::vector<Term> terms;
  for (int left = random.pick({2, 3, 8, 40}); left > 0; --left) {
    const int last = static_cast<int>(texts.size()) - 1;
    Term term{"+-*/"[random.below(4)], terms.empty() || random.one_in(5) ? random.below(3) : last,
              random.below(random.one_in(3) ? texts.size() : 4)};
    if (texts[term.right].size() > 200) term.right = 0;  // or the text would double at each step
    if (random.one_in(2)) std::swap(term.left, term.right);
    terms.push_back(term);
    texts.push_back("(" + texts[term.left] + term.symbol + texts[term.right] + ")");
  }
  return terms;
}

template <class T>
void verify_arithmetic(Random& random, const Shape& shape) {
  std::vector<std::string> texts{"a", "b", "c", "1.5"};
  const std::vector<Term> terms = random_terms(random, texts);
  std::vector<int> results{static_cast<int>(texts.size()) - 1};
  if (random.one_in(3)) results.push_back(4 + random.below(terms.size()));
  const bool in_place = random.one_in(3);
  const std::array inputs{random_view(random, shape, dtype_of<T>, !in_place),
                          random_view(random, shape, dtype_of<T>, true),
                          random_view(random, shape, dtype_of<T>, true)};
  const std::array elements{inputs[0].elements(), inputs[1].elements(), inputs[2].elements()};
  for (const std::vector<std::byte*>& list : elements) {
    for (std::byte* element : list) {
      const auto value = static_cast<T>(random.uniform(-2, 2));
      std::memcpy(element, &value, sizeof(T));
    }
  }
  const std::array outputs{in_place ? inputs[0] : random_view(random, shape, dtype_of<T>, false),
                           random_view(random, shape, dtype_of<T>, false)};
  std::array expected{Expected(outputs[0]), Expected(outputs[1])};
  std::vector<T> truths;
  std::vector<T> values;
  for (std::size_t i = 0; i < elements[0].size(); ++i) {
    values = {read<T>(elements[0][i]), read<T>(elements[1][i]), read<T>(elements[2][i]), 1.5};
    for (const Term& term : terms) values.push_back(term.value(values));
    for (const int result : results) truths.push_back(values[result]);
  }

  std::string text;
  std::vector<Tensor> dsts;
  for (const int result : results) {
    text += (dsts.empty() ? "" : ",") + texts[result];
    dsts.push_back(outputs[dsts.size()].tensor());
  }
  Expr(text, {"a", "b", "c"})
      .run(dsts, {inputs[0].tensor(), inputs[1].tensor(), inputs[2].tensor()});
  for (std::size_t k = 0; k < results.size(); ++k) {
    for (std::size_t i = 0; i < expected[k].count(); ++i) {
      const T truth = truths[i * results.size() + k];
      const bool both_nan = std::isnan(truth) && std::isnan(read<T>(expected[k].actual(i)));
      both_nan ? expected[k].accept(i) : expected[k].set(i, &truth);
    }
    expected[k].verify(text);
  }
}

}  // namespace

void check_arithmetic(Random& random, const Shape& shape) {
  random.one_in(2) ? verify_arithmetic<float>(random, shape)
                   : verify_arithmetic<double>(random, shape);
}

}  // namespace tblob::reference
