// What a caller asks of a view, a join, a pad or another operation that only moves elements.
#pragma once

#include <array>
#include <optional>

#include "tblob/dtype.hpp"
#include "tblob/named.hpp"

namespace tblob::core {

inline constexpr std::array<std::string_view, TB_PAD_WRAP + 1> kPadModes{
    "constant", "edge", "reflect", "symmetric", "wrap"};

/// One of the items between the brackets of `x[...]`.
enum Subscript : std::uint8_t {
  kEllipsis,
  kNewAxis,
  kIndexItem,  ///< An integer, or an array of them.
  kSliceItem = 8,
  // Added to kSliceItem for each part that it has.
  kHasStart = 1,
  kHasStop = 2,
  kHasStep = 4,
};

struct Movement {
  /// Each follows the function on tensors of the same name. It takes `axes` or else `names` as that
  /// takes axes, and its other integers in `numbers`.
  enum class Kind : std::uint8_t {
    kSlice,
    kSelect,
    kFlip,
    kBroadcastTo,
    kPermute,
    kPermuteNamed,
    kRearrange,
    kReshape,
    kWithNames,
    kExpandDims,
    kExpandDimsNamed,
    kSqueeze,
    kSqueezeNamed,
    kCombineAxes,
    kStrided,  ///< `numbers` are an offset, the extents and the strides.
    kWindows,
    kConcat,
    kStack,
    kPad,  ///< The widths before and after each axis, or all. It may have a value to pad with.
    kRoll,
    kTile,
    kRepeat,
    kArange,
    kSubscript,  ///< `numbers` are Subscript items, whose integers and arrays are its arguments.
  };

  Kind kind;
  Axes axes{};
  Shape numbers{};
  Names names{};
  bool has_axes = true;  ///< False for NumPy's `axis=None`.
  tb_pad_mode mode = TB_PAD_CONSTANT;
  std::string new_name{};  ///< Of the axis that it adds or combines.

  const char* name() const;
  /// For the kinds up to kWindows: the view of a row-major layout.
  Layout view_of(const Layout& layout) const;
  /// Those that it names, counted from the first, or all.
  Axes axes_in(const Layout& layout) const;

  bool operator==(const Movement&) const = default;
};

/// Throws if a count of repeats is negative.
std::int64_t require_count(std::int64_t count);

DType joined_dtype(std::span<const DType> pieces);

/// Checks the layouts of the pieces of a join one by one.
class JoinedLayout {
 public:
  /// Along an axis that the pieces have, or along a new one.
  JoinedLayout(const Layout& first, int axis, bool adds_axis);

  /// Returns where along the axis it ends.
  std::int64_t add(const Layout& piece);
  /// A piece with the axes of the result, in their order.
  Layout part_of(const Layout& piece) const;
  int axis() const { return axis_; }
  /// Row-major, of the pieces that were added.
  Layout result() const { return with_names(Layout::contiguous(shape_), names_); }

 private:
  const Layout& first_;
  bool adds_axis_;
  int axis_;
  int count_ = 0;
  Shape shape_;
  Names names_;
};

}  // namespace tblob::core
