// Any text is parsed or refused. What parses gives the same values on any layout, or is refused on
// all. A sum's last bits may depend on the order of the axes, so there only their direction
// changes.
#include <optional>

#include "fuzz.hpp"
#include "reference/views.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tblob;
  const std::string text(data, data + size);
  std::optional<Expr> expr;
  if (!fuzz::attempt([&] { expr.emplace(text, std::vector{"a", "b", "c"}); }) || !expr) return 0;

  reference::Random random(size);
  const auto input = [&](int start) {
    return Tensor::arange(start, start + 35, 1, random.pick(reference::all_dtypes()))
        .reshape({5, 7});
  };
  const std::vector rows{input(-9), input(0), random.one_in(3) ? Tensor::scalar(-3) : input(100)};
  constexpr std::array kInexact{"sum", "prod", "mean", "var", "std"};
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
  for (std::size_t i = 0; i < results[0].size(); ++i) {
    const DType dtype = results[0][i].dtype();
    if (!is_computable(dtype)) continue;  // the reference cannot decode it
    const auto value = [&](int run, std::int64_t at) {
      return reference::decode(
          dtype, static_cast<std::byte*>(results[run][i].data()) + at * itemsize(dtype));
    };
    for (std::int64_t at = 0; at < results[0][i].count(); ++at)
      fuzz::expect(reference::identical(value(0, at), value(1, at)), "layouts disagree");
  }
  return 0;
}
