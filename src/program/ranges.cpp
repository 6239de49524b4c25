#include "program/ranges.hpp"

#include "program/domain.hpp"

namespace tblob::core {
namespace {

/// How many instructions back it looks. Each may double the work.
constexpr int kRangeDepth = 8;

/// The least number of all ones that is not below this.
Int128 filled(Int128 value) {
  return (Int128{1} << std::bit_width(static_cast<std::uint64_t>(value))) - 1;
}

class RangeFinder {
 public:
  RangeFinder(const Program& program, Shapes& shapes) : program_(program), shapes_(shapes) {}

  /// A result that leaves its dtype has wrapped, and may be anything.
  Range of(Value value, int depth) {
    const DType dtype = program_.dtype(value);
    if (dtype == DType::kBool) return {0, 1};
    const Range whole{lowest_of(dtype), highest_of(dtype)};
    const std::optional<Range> known = depth > 0 ? exact(program_[value], depth - 1) : whole;
    return known && known->is_within(whole.low, whole.high) ? *known : whole;
  }

 private:
  std::optional<Range> exact(const Instruction& made, int depth) {
    if (made.opcode == kConstant)
      return Range{made.constant().integer(), made.constant().integer()};
    if (made.opcode == kIota) return Range{0, std::max<Int128>(made.constant().integer() - 1, 0)};
    if (made.opcode == kLocate) {
      const Domain searched{shapes_.of(program_, made.slots[0]).shape};
      return Range{0, searched.count(made.axes()) - 1};
    }
    if (made.opcode == kSearch) return Range{0, shapes_.of(program_, made.slots[1]).count()};
    if (made.opcode == kCount || (made.opcode == kPut && made.combiner() != kOverwrite))
      return std::nullopt;
    if (made.is_leaf() || !is_computable(made.argument_dtype) ||
        !is_kind(made.argument_dtype, kWhole)) {
      return std::nullopt;
    }
    const Range b = of(made.arguments().back(), depth);
    if (made.opcode == kCast || made.opcode == kView || made.opcode == kTake) return b;
    if (made.opcode == kRegroup) return regrouped(made, depth);
    if (made.argument_count == 1) return std::nullopt;
    const Range a = of(made.arguments().end()[-2], depth);
    switch (made.opcode) {
      case TB_OP_ADD: return Range{a.low + b.low, a.high + b.high};
      case TB_OP_SUBTRACT: return Range{a.low - b.high, a.high - b.low};
      case TB_OP_MINIMUM: return Range{std::min(a.low, b.low), std::min(a.high, b.high)};
      case TB_OP_MAXIMUM: return Range{std::max(a.low, b.low), std::max(a.high, b.high)};
      case TB_OP_CLIP: return Range{std::min(a.low, b.low), b.high};
      case kConcat:
      case kPut:
      case TB_OP_WHERE: return Range{std::min(a.low, b.low), std::max(a.high, b.high)};
      default: return b.low >= 0 ? with_natural(made.opcode, a, b) : std::nullopt;
    }
  }

  /// For a second argument that is not negative.
  static std::optional<Range> with_natural(Opcode opcode, Range a, Range b) {
    if (opcode == TB_OP_BITWISE_AND) return Range{0, b.high};
    if (opcode == TB_OP_REMAINDER && b.low > 0) return Range{0, b.high - 1};
    if (a.low < 0) return std::nullopt;
    if (opcode == TB_OP_BITWISE_OR) return Range{0, filled(std::max(a.high, b.high))};
    if (opcode == TB_OP_FLOOR_DIVIDE && b.low > 0) return Range{0, a.high / b.low};
    if (opcode == TB_OP_BITWISE_RIGHT_SHIFT && b.low < 64) return Range{0, a.high >> b.low};
    return std::nullopt;
  }

  /// The bytes of a masked uint16, which is how four-bit values are unpacked.
  std::optional<Range> regrouped(const Instruction& made, int depth) {
    const Instruction& pairs = program_[made.slots[0]];
    if (made.dtype != DType::kUInt8 || pairs.opcode != TB_OP_BITWISE_AND) return std::nullopt;
    const Range mask = of(pairs.slots[1], depth);
    if (mask.low != mask.high) return std::nullopt;
    return Range{0, std::max(mask.low & 0xFF, mask.low >> 8)};
  }

  const Program& program_;
  Shapes& shapes_;
};

}  // namespace

Range range_of(const Program& program, Shapes& shapes, Value value) {
  return RangeFinder(program, shapes).of(value, kRangeDepth);
}

}  // namespace tblob::core
