// Any text is parsed or refused. What parses gives the same values on any layout and as a graph, or
// is refused on all layouts. A sum's last bits may depend on the order of the axes, so there only
// their direction changes.
#include <optional>
#include <regex>

#include "fuzz.hpp"
#include "reference/views.hpp"

namespace {

/// Such text is right to take any time or memory.
bool may_be_huge(const std::string& text) {
  static const std::regex kGrowth(
      "arange|tile|repeat|pad|broadcast_to|sliding|resample|bincount|histogram");
  static const std::regex kLongNumber("[0-9][0-9a-zA-Z_]");
  const auto growths = std::distance(std::sregex_iterator(text.begin(), text.end(), kGrowth), {});
  return growths > 2 ||
         (growths > 0 && (text.size() > 200 || std::regex_search(text, kLongNumber)));
}

void compare(const std::vector<tblob::Tensor>& first, const std::vector<tblob::Tensor>& second,
             const char* what) {
  using namespace tblob;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const DType dtype = first[i].dtype();
    fuzz::expect(second[i].dtype() == dtype && second[i].shape() == first[i].shape(), what);
    if (!is_computable(dtype)) continue;  // the reference cannot decode it
    const auto value = [&](const Tensor& dense, std::int64_t at) {
      return reference::decode(dtype, static_cast<std::byte*>(dense.data()) + at * itemsize(dtype));
    };
    for (std::int64_t at = 0; at < first[i].count(); ++at)
      fuzz::expect(reference::identical(value(first[i], at), value(second[i], at)), what);
  }
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tblob;
  const std::string text(data, data + size);
  std::optional<Expr> expr;
  if (!fuzz::attempt([&] { expr.emplace(text, std::vector{"a", "b", "c"}); }) || !expr) return 0;
  if (may_be_huge(text)) return 0;

  reference::Random random(size);
  const auto input = [&](int start) {
    return Tensor::arange(start, start + 35, 1, random.pick(reference::all_dtypes()))
        .reshape({5, 7});
  };
  const std::vector rows{input(-9), input(0), random.one_in(3) ? Tensor::scalar(-3) : input(100)};
  constexpr std::array kInexact{"sum",     "prod",     "mean",     "var",      "std",
                                "softmax", "resample", "bincount", "histogram"};
  const bool is_ordered = std::any_of(kInexact.begin(), kInexact.end(), [&](const char* name) {
    return text.find(name) != std::string::npos;
  });
  const std::vector columns{
      is_ordered ? rows[0].flip(0).clone(Order::kC).flip(0) : rows[0].clone(Order::kF),
      rows[1].flip(1).clone().flip(1), rows[2]};
  std::array<std::vector<Tensor>, 2> results;
  const bool ran = fuzz::attempt([&] { results[0] = expr->run_new(rows); });
  fuzz::expect(ran == fuzz::attempt([&] { results[1] = expr->run_new(columns); }),
               "only one layout was refused");
  compare(results[0], results[1], "layouts disagree");
  if (!ran || rows[2].ndim() == 0) return 0;
  std::vector<Variable> variables;
  variables.reserve(rows.size());
  for (const Tensor& row : rows) variables.emplace_back(row.shape(), Names(), row.dtype());
  if (!fuzz::attempt(
          [&] { results[1] = Graph(variables, Variable::record(*expr, variables)).run_new(rows); }))
    return 0;
  // Text broadcasts an output to the shape of its other inputs, and a graph does not.
  for (std::size_t i = 0; i < results[1].size(); ++i)
    results[1][i] = results[1][i].broadcast_to(results[0][i].shape()).clone(Order::kC);
  compare(results[0], results[1], "the graph disagrees");
  return 0;
}
