// top_k and searchsorted.
#include "program/functions.hpp"

namespace tblob::core {
namespace {

/// A longer fiber is cut into pieces of about half as many bytes, which stay in the cache and give
/// the threads work. The best of those pieces are then chosen from in turn.
constexpr std::int64_t kLongestFiber = 256 * kKiB;
/// That pays only if a piece has so many times the elements that it keeps.
constexpr std::int64_t kLeastThinning = 64;
/// Checking the order of a table takes no longer than a small call up to this many entries.
constexpr std::int64_t kAlwaysChecked = 4096;

/// The narrowest dtype with kernels that holds an operand's values, or else its own.
DType compared_as(DType dtype, bool needs_64_bits) {
  if (is_kind(dtype, kFloatKind))
    return needs_64_bits || dtype == DType::kFloat64 ? DType::kFloat64 : DType::kFloat32;
  if (dtype == DType::kUInt64) return dtype;
  return needs_64_bits || dtype == DType::kUInt32 || dtype == DType::kInt64 ? DType::kInt64
                                                                            : DType::kInt32;
}

/// Swaps between uint64 and the int64 that has the same order.
Symbol with_other_sign(const Symbol& x) {
  const auto flipped = [](const Symbol& bits) { return bits(TB_OP_BITWISE_XOR, INT64_MIN); };
  return x.is(kUnsignedKind) ? flipped(x.bits_as(DType::kInt64))
                             : flipped(x).bits_as(DType::kUInt64);
}

struct Chosen {
  Symbol values;
  Symbol indices;
};

class Chooser {
 public:
  Chooser(std::int64_t k, bool is_least) : k_(k), is_least_(is_least) {}

  /// `x` has a dtype with kernels, and no names.
  Chosen choose(const Symbol& x, int axis) const {
    const std::int64_t length = x.shape()[axis];
    const std::int64_t longest = kLongestFiber / itemsize(x.dtype());
    const std::int64_t wanted =
        std::max(longest / 2, 2 * kLeastThinning * std::min(k_, length / kLeastThinning));
    if (length <= 2 * wanted || x.layout().ndim() == TB_MAX_NDIM) return from_whole(x, axis);
    return from_pieces(x, axis, count_pieces(length, ceil_div(length, wanted)));
  }

 private:
  /// Up to twice as many are better, if they leave no rest.
  static std::int64_t count_pieces(std::int64_t length, std::int64_t least) {
    constexpr std::int64_t kMostTries = 64;
    for (std::int64_t pieces = least; pieces < least + std::min(least, kMostTries); ++pieces) {
      if (length % pieces == 0) return pieces;
    }
    return least;
  }

  Chosen from_whole(const Symbol& x, int axis) const {
    const bool is_wide = itemsize(x.dtype()) == 8;
    const Symbol pairs =
        x.with(x.builder().add(kTop, is_wide ? DType::kComplex128 : DType::kComplex64, {x.value()},
                               AxisSet{1} << axis, is_least_, 0, k_));
    return {pairs(TB_OP_REAL).bits_as(x.dtype()),
            pairs(TB_OP_IMAG).bits_as(is_wide ? DType::kInt64 : DType::kInt32).as(DType::kInt64)};
  }

  /// Equal candidates stay in the order of their indices, so ties still go by those.
  Chosen from_pieces(const Symbol& x, int axis, std::int64_t pieces) const {
    Builder& builder = x.builder();
    const std::int64_t length = x.shape()[axis];
    const std::int64_t piece = length / pieces;
    Shape shape = x.shape();
    shape[axis] = piece;
    shape.insert(axis, pieces);
    const Chosen best = from_whole(x.sliced(axis, 0, pieces * piece).reshaped(shape), axis + 1);

    const auto along = [&](std::int64_t start, std::int64_t stop, std::int64_t step,
                           const Symbol& like) {
      const Symbol steps = x.with(builder.arange(start, stop, step));
      Shape own(like.shape().size() - axis, 1);
      own[0] = steps.shape()[0];
      return steps.reshaped(own);
    };
    shape.erase(axis + 1);
    shape[axis] = pieces * k_;
    const auto joined = [&](const Symbol& candidates, const Symbol& rest) {
      return x.with(
          builder.join_along(axis, Terms{candidates.reshaped(shape).term(), rest.term()}));
    };
    const Symbol rest = x.sliced(axis, pieces * piece);
    const Symbol indices =
        joined(best.indices + along(0, pieces * piece, piece, best.indices),
               along(pieces * piece, length, 1, x).broadcast_like(rest.layout()));
    const Chosen last = choose(joined(best.values, rest), axis);
    return {last.values,
            x.with(builder.take({.axis = axis, .is_along = true, .mode = IndexMode::kClip},
                                indices.term(), Terms{last.indices.term()}))};
  }

  std::int64_t k_;
  bool is_least_;
};

Symbol zeros_like(const Symbol& x) {
  return x.with(0).as(DType::kInt64).broadcast_like(x.layout());
}

void require_real(const Symbol& x, const char* function) {
  if (x.is(kComplexKind)) detail::fail(TB_ERROR_DTYPE, function, " is not defined for ", x.dtype());
}

}  // namespace

Symbol top_k(const Function& how, const Arguments& arguments) {
  const Symbol x = arguments.first().as_operand();
  require_real(x, "top_k");
  const int axis = how.axis_in(x.layout(), -1);
  const std::int64_t length = x.shape()[axis];
  const std::int64_t k = arguments.integer(0);
  if (k < 0 || k > length)
    detail::fail(TB_ERROR_SHAPE, "k is ", k, ", and not between 0 and the extent ", length,
                 " of axis ", axis);
  require_reducible(x.layout(), "top_k");
  if (length == 1 || k == 0 || x.layout().count() == 0)
    return how.result == 0 ? x.sliced(axis, 0, k) : zeros_like(x.sliced(axis, 0, k));

  const Symbol wide = x.reshaped(x.shape()).as(compared_as(x.dtype(), length > INT32_MAX));
  const bool is_unsigned = wide.is(kUnsignedKind);
  const auto [values, indices] =
      Chooser(k, how.choice == 1).choose(is_unsigned ? with_other_sign(wide) : wide, axis);
  const Symbol result =
      how.result == 1 ? indices : (is_unsigned ? with_other_sign(values) : values).as(x.dtype());
  return result.view(with_names(result.layout(), x.layout().names));
}

Symbol count_below(const Symbol& table, const Symbol& x, bool is_right) {
  const std::int64_t entries = table.shape()[0];
  if (entries == 0) return zeros_like(x);
  // As in NumPy, both are compared in a dtype that holds them, even if `x` is a number.
  Promotion promotion;
  for (const Symbol& own : {table, x}) promotion.add(own.dtype());
  const DType dtype = compared_as(promotion.common(), false);
  return x.with(x.builder().add(kSearch, entries < UINT32_MAX ? DType::kUInt32 : DType::kUInt64,
                                {x.as(dtype).value(), table.as(dtype).value()}, 1, is_right, 0));
}

Symbol search_sorted(const Function& how, const Arguments& arguments) {
  Symbol table = arguments.first().as_operand();
  const Symbol x = arguments.get(0).as_operand();
  for (const Symbol& own : {table, x}) require_real(own, "searchsorted");
  if (table.layout().ndim() != 1)
    detail::fail(TB_ERROR_SHAPE, "searchsorted needs a sorted vector, not shape ", table.shape());
  if (arguments.has(2)) {
    const Symbol sorter = arguments.get(2);
    if (sorter.shape() != table.shape())
      detail::fail(TB_ERROR_SHAPE, "a sorter of shape ", sorter.shape(), " does not fit shape ",
                   table.shape());
    table = x.with(x.builder().take({.axis = 0}, table.term(), Terms{sorter.term()}));
  }
  // Checking a long table for the sake of a few searches would take far longer than those.
  if (table.shape()[0] <= std::max(kAlwaysChecked, x.layout().count())) {
    const Symbol before = table.sliced(0, 0, -1);
    const Symbol after = table.sliced(0, 1);
    x.builder().check_none(((!(before <= after)) & after.equals(after)).term(),
                           Check::Kind::kOrder);
  }
  return count_below(table, x, how.choice == 1).as(DType::kInt64);
}

}  // namespace tblob::core
