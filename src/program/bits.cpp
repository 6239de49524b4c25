// The builder's bit casts, and its packing of four-bit values. Between the two sizes of element,
// a pair of values is a uint16 with one in each byte.
#include "program/builder.hpp"

namespace tblob::core {
namespace {

constexpr std::int64_t kLowHalves = 0x0F0F;

std::string_view name_of(FourBits format) {
  return kFourBitNames[static_cast<std::size_t>(format)];
}

void require_an_axis(const Layout& layout, std::string_view verb) {
  if (layout.ndim() == 0) detail::fail(TB_ERROR_SHAPE, "a scalar has no axis to ", verb, " along");
}

}  // namespace

Term Builder::bit_cast(Term term, DType target) {
  const DType source = dtype(term);
  if (itemsize(source) != itemsize(target) || !fits_a_lane(source) || !fits_a_lane(target)) {
    detail::fail(TB_ERROR_DTYPE, "a bit cast needs two real dtypes of one size, not ", source,
                 " and ", target);
  }
  if (source == target) return cast(term, target);
  if (source == DType::kBool) return bit_cast(cast(term, DType::kUInt8), target);
  if (target == DType::kBool) return cast(bit_cast(term, DType::kUInt8), target);
  return {program_.add(kBitCast, target, {term.value})};
}

Term Builder::pack(Term term, FourBits format, bool saturate) {
  require_an_axis(layout(term), "pack");
  if (const std::int64_t extent = layout(term).shape.back(); extent % 2 != 0) {
    detail::fail(TB_ERROR_SHAPE, "cannot pack the odd extent ", extent, " of shape ",
                 layout(term).shape, " into pairs of ", name_of(format));
  }
  require_castable(dtype(term));
  if (is_kind(dtype(term), kComplexKind))
    detail::fail(TB_ERROR_DTYPE, "cannot pack ", dtype(term), " as ", name_of(format));

  Term codes{};
  if (format == FourBits::kFloat4) {
    codes = {program_.add(kCast, kLooseFloat4, {term.value})};
  } else {
    const bool is_signed = format == FourBits::kInt4;
    codes = cast(term, integer_of(1, is_signed), saturate);
    if (saturate || is_kind(dtype(term), kFloatKind)) {
      if (is_signed) codes = with_integer(TB_OP_MAXIMUM, codes, -8);
      codes = with_integer(TB_OP_MINIMUM, codes, is_signed ? 7 : 15);
    }
  }
  const Term pairs = with_integer(
      TB_OP_BITWISE_AND,
      {program_.add(kRegroup, DType::kUInt16, {bit_cast(codes, DType::kUInt8).value})}, kLowHalves);
  return cast(apply(TB_OP_BITWISE_OR, {pairs, with_integer(TB_OP_BITWISE_RIGHT_SHIFT, pairs, 4)}),
              DType::kUInt8);
}

Term Builder::unpack(Term term, FourBits format) {
  const DType given = dtype(term);
  if (given != DType::kUInt8 && given != DType::kInt8 &&
      to_string(given) != detail::concat(name_of(format), "x2")) {
    detail::fail(TB_ERROR_DTYPE, "pairs of ", name_of(format), " come as uint8, int8 or ",
                 name_of(format), "x2, not as ", given);
  }
  require_an_axis(layout(term), "unpack");
  const Term bytes = cast(bit_cast(term, DType::kUInt8), DType::kUInt16);
  Term pairs = with_integer(
      TB_OP_BITWISE_AND,
      apply(TB_OP_BITWISE_OR, {bytes, with_integer(TB_OP_BITWISE_LEFT_SHIFT, bytes, 4)}),
      kLowHalves);
  if (format == FourBits::kInt4) {
    // Each sign bit times 30 is the four bits above it.
    const Term signs = with_integer(TB_OP_BITWISE_AND, pairs, 0x0808);
    pairs = apply(TB_OP_BITWISE_OR, {pairs, with_integer(TB_OP_MULTIPLY, signs, 30)});
  }
  const DType loose =
      format == FourBits::kFloat4 ? kLooseFloat4 : integer_of(1, format == FourBits::kInt4);
  const Value codes = program_.add(kRegroup, loose, {pairs.value});
  return {format == FourBits::kFloat4 ? program_.cast(codes, DType::kFloat32) : codes};
}

}  // namespace tblob::core
