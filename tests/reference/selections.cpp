// Selecting, counting and resampling by their definitions, one element at a time.
#include <cmath>
#include <numeric>

#include "reference/checks.hpp"
#include "reference/expected.hpp"

namespace tblob::reference {
namespace {

using detail::concat;
using Reals = std::vector<Real>;

DType some_real_dtype(Random& random) {
  const DType dtype = random.pick(all_dtypes());
  return is_complex(dtype) || random.one_in(3) ? DType::kFloat32 : dtype;
}

Guarded dense_or_not(Random& random, const Shape& shape, DType dtype, bool is_input) {
  if (random.one_in(2)) return random_view(random, shape, dtype, is_input);
  return {random, Layout::contiguous(shape), dtype};
}

Reals read_all(const Guarded& view) {
  Reals values;
  for (const std::byte* element : view.elements())
    values.push_back(decode(view.tensor().dtype(), element).real());
  return values;
}

/// Returns what it then holds, which differs from what was given where it repeats elements.
template <class Next>
Reals fill_with(const Guarded& view, const Next& next) {
  for (std::byte* element : view.elements()) encode(view.tensor().dtype(), next(), element);
  return read_all(view);
}

Reals fill_with_ties(Random& random, const Guarded& view) {
  const int spread = random.pick({2, 100, 100'000});
  const std::vector<Scalar> special = special_values(view.tensor().dtype());
  const int rarity = random.pick({2, 50, 100'000});
  return fill_with(view, [&] {
    return random.one_in(rarity) ? random.pick(special) : Scalar(random.between(-spread, spread));
  });
}

/// `slack` is an absolute error.
void require_values(const Guarded& output, Expected& expected, const Reals& wanted,
                    const std::string& what, Real slack = 0) {
  const Reals got = read_all(output);
  for (std::size_t i = 0; i < got.size(); ++i) {
    if (!identical(got[i], wanted[i]) && !(slack > 0 && std::abs(got[i] - wanted[i]) <= slack))
      wrong(what, " gives ", to_text(got[i]), " and not ", to_text(wanted[i]), " at ", i);
    expected.accept(i);
  }
  expected.verify(what);
}

bool is_less(Real a, Real b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

/// Replaces each fiber along the middle axis of three.
template <class Map>
Reals map_fibers(const Reals& values, const Shape& shape, std::int64_t length, const Map& map) {
  Reals result(shape[0] * length * shape[2]);
  Reals fiber(shape[1]);
  for (std::int64_t outer = 0; outer < shape[0]; ++outer) {
    for (std::int64_t inner = 0; inner < shape[2]; ++inner) {
      for (std::int64_t i = 0; i < shape[1]; ++i)
        fiber[i] = values[(outer * shape[1] + i) * shape[2] + inner];
      const Reals mapped = map(fiber);
      for (std::int64_t i = 0; i < length; ++i)
        result[(outer * length + i) * shape[2] + inner] = mapped[i];
    }
  }
  return result;
}

Reals resampled(const Reals& fiber, std::int64_t length, const std::string& method,
                bool antialias) {
  const Real scale = static_cast<Real>(fiber.size()) / length;
  Reals result;
  for (std::int64_t i = 0; i < length; ++i) {
    Real sum = 0;
    Real total = 0;
    for (std::size_t j = 0; j < fiber.size(); ++j) {
      const Real d =
          std::abs(j + 0.5L - (i + 0.5L) * scale) / (antialias ? std::max(scale, 1.0L) : 1);
      const Real cubic = d < 1   ? 1 + d * d * (3 * d - 5) / 2
                         : d < 2 ? (2 - d) * (2 - d) * (1 - d) / 2
                                 : 0;
      const Real weight = method == "cubic" ? cubic : std::max(1 - d, 0.0L);
      sum += weight * fiber[j];
      total += weight;
    }
    result.push_back(method == "nearest" ? fiber[(2 * i + 1) * fiber.size() / (2 * length)]
                                         : sum / total);
  }
  return result;
}

}  // namespace

void check_top(Random& random) {
  const DType dtype = some_real_dtype(random);
  const Shape shape{random.between(1, 3), random.pick({2, 7, 33, 128, 500, 3001}),
                    random.pick({1, 1, 3})};
  const std::int64_t k =
      std::min<std::int64_t>(random.pick({1, 2, 8, 50, 128, 129, 400}), shape[1]);
  const bool is_least = random.one_in(2);
  const Guarded x = dense_or_not(random, shape, dtype, true);
  const Reals values = fill_with_ties(random, x);
  const std::string text = concat("top_k(x, ", k, is_least ? ", 1, 'smallest')" : ", 1)");
  const std::array outputs{dense_or_not(random, {shape[0], k, shape[2]}, dtype, false),
                           dense_or_not(random, {shape[0], k, shape[2]}, DType::kInt64, false)};
  std::array expected{Expected(outputs[0]), Expected(outputs[1])};
  Expr(text, {"x"}).run({outputs[0].tensor(), outputs[1].tensor()}, {x.tensor()});
  for (const int part : {0, 1}) {
    const auto best = [&](const Reals& fiber) {
      std::vector<std::size_t> order(fiber.size());
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return is_least ? is_less(fiber[a], fiber[b]) : is_less(fiber[b], fiber[a]);
      });
      Reals chosen;
      for (std::int64_t i = 0; i < k; ++i)
        chosen.push_back(part == 0 ? fiber[order[i]] : static_cast<Real>(order[i]));
      return chosen;
    };
    require_values(outputs[part], expected[part], map_fibers(values, shape, k, best),
                   concat(text, " of ", x.tensor().blob()));
  }
}

void check_search(Random& random) {
  const DType dtype = some_real_dtype(random);
  const Guarded table =
      dense_or_not(random, {random.pick({1, 3, 8, 15, 16, 31, 32, 33, 700})}, dtype, false);
  Reals entries = fill_with_ties(random, table);
  std::stable_sort(entries.begin(), entries.end(), is_less);
  auto entry = entries.begin();
  for (std::byte* element : table.elements()) encode(dtype, *entry++, element, dtype);
  const Guarded x = dense_or_not(random, random_shape(random, 300), dtype, true);
  Reals places = fill_with_ties(random, x);
  const bool is_right = random.one_in(2);
  for (Real& own : places)
    own = static_cast<Real>(std::ranges::count_if(entries, [&](Real entry) {
      return is_right ? !is_less(own, entry) : is_less(entry, own);
    }));
  const Guarded output = dense_or_not(random, x.tensor().shape(), DType::kInt64, false);
  Expected expected(output);
  const std::string text = is_right ? "searchsorted(t, x, 'right')" : "searchsorted(t, x)";
  Expr(text, {"t", "x"}).run({output.tensor()}, {table.tensor(), x.tensor()});
  require_values(output, expected, places, concat(text, " in ", table.tensor().blob()));
}

void check_counts(Random& random) {
  const DType dtype = random.pick({DType::kUInt8, DType::kInt16, DType::kUInt32, DType::kInt64});
  const std::int64_t bins = random.pick({1, 5, 255, 256, 495, 496, 1007, 1008, 2031, 2032});
  const Shape shape =
      random.one_in(4) ? Shape{random.between(60'000, 140'000)} : random_shape(random, 20'000);
  const Guarded x = dense_or_not(random, shape, dtype, true);
  const int run = random.pick({1, 200});
  Scalar last;
  const std::int64_t most = dtype == DType::kUInt8 ? std::min<std::int64_t>(bins, 256) : bins;
  const Reals chosen =
      fill_with(x, [&] { return random.one_in(run) ? last = random.below(most) : last; });
  const bool has_weights = random.one_in(3);
  const Guarded w = dense_or_not(random, has_weights ? shape : Shape(), DType::kFloat32, true);
  const Reals weights = fill_with(w, [&] { return Scalar(random.between(-9, 9)); });
  Reals sums(bins);
  for (std::size_t i = 0; i < chosen.size(); ++i)
    sums[static_cast<std::size_t>(chosen[i])] += has_weights ? weights[i] : 1;
  const Guarded output =
      dense_or_not(random, {bins}, has_weights ? DType::kFloat64 : DType::kInt64, false);
  Expected expected(output);
  const std::string text = concat("bincount(x, ", has_weights ? "w, " : "None, ", bins, ")");
  Expr(text, {"x", "w"}).run({output.tensor()}, {x.tensor(), w.tensor()});
  require_values(output, expected, sums, concat(text, " of ", x.tensor().blob()));
}

void check_resample(Random& random) {
  const DType dtype = random.one_in(3) ? DType::kUInt8 : some_real_dtype(random);
  const auto extent = [&] { return random.pick({1, 2, 5, 12, 23, 41, 70}); };
  const Shape shape{extent(), extent(), random.pick({1, 1, 2, 3, 3, 4, 7, 19})};
  const Shape sizes{random.one_in(3) ? shape[0] : extent(), random.one_in(3) ? shape[1] : extent(),
                    shape[2]};
  const std::string method = random.pick({"nearest", "linear", "cubic"});
  const bool antialias = random.one_in(2);
  const Guarded x = dense_or_not(random, shape, dtype, true);
  Reals values = fill_with(x, [&] { return Scalar(random.between(1, 100)); });
  values =
      map_fibers(values, {1, shape[0], shape[1] * shape[2]}, sizes[0],
                 [&](const Reals& fiber) { return resampled(fiber, sizes[0], method, antialias); });
  values = map_fibers(values, {sizes[0], shape[1], shape[2]}, sizes[1], [&](const Reals& fiber) {
    return resampled(fiber, sizes[1], method, antialias);
  });
  const Guarded output =
      dense_or_not(random, sizes, dtype == DType::kFloat64 ? dtype : DType::kFloat32, false);
  Expected expected(output);
  const std::string text =
      concat(random.one_in(4) ? "resample(abs(x), (" : "resample(x, (", sizes[0], ", ", sizes[1],
             "), (0, 1), ", method, antialias ? ")" : ", False)");
  Expr(text, {"x"}).run({output.tensor()}, {x.tensor()});
  require_values(output, expected, values, concat(text, " of ", x.tensor().blob()),
                 dtype == DType::kFloat64 ? 1e-12 : 1e-4);
}

void check_accumulation(Random& random) {
  const DType dtype = some_real_dtype(random);
  const std::int64_t entries = random.between(1, 40);
  const std::int64_t row = random.pick({1, 1, 3, 16, 70});
  const std::int64_t count = random.between(0, 60);
  const Guarded table = dense_or_not(random, {entries, row}, dtype, false);
  const Guarded list = dense_or_not(random, {count, row}, dtype, true);
  const Guarded indices =
      dense_or_not(random, {count}, random.pick({DType::kUInt8, DType::kInt64}), true);
  const auto small = [&] { return Scalar(random.pick({0, 1, 1, 1, 1, 1, 1, 2})); };
  Reals values = fill_with(table, small);
  const Reals terms = fill_with(list, small);
  const Reals places = fill_with(indices, [&] { return Scalar(random.below(entries)); });
  const int way = random.below(4);
  for (std::int64_t i = 0; i < count * row; ++i) {
    Real& a = values[static_cast<std::int64_t>(places[i / row]) * row + i % row];
    const Real exact =
        std::array{a + terms[i], a * terms[i], std::min(a, terms[i]), std::max(a, terms[i])}[way];
    a = is_integer(dtype) && dtype != DType::kBool ? wrap(dtype, static_cast<Int128>(exact))
                                                   : cast(exact, DType::kFloat64, dtype).real();
  }
  Expected expected(table);
  put(table.tensor(), indices.tensor(), list.tensor(), 0, TB_INDEX_ADD << way);
  require_values(table, expected, values, concat("a put that combines in way ", way));
}

}  // namespace tblob::reference
