#include "ops/pad.hpp"

#include "ops/assembly.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {
namespace {

constexpr std::array<std::string_view, TB_PAD_WRAP + 1> kPadModes{"constant", "edge", "reflect",
                                                                  "symmetric", "wrap"};

std::int64_t widest_pad(tb_pad_mode mode, std::int64_t extent) {
  if (mode == TB_PAD_CONSTANT || (mode == TB_PAD_EDGE && extent > 0)) return INT64_MAX;
  return mode == TB_PAD_REFLECT ? std::max<std::int64_t>(extent - 1, 0) : extent;
}

Layout padded_layout(const Layout& input, const Padding& padding) {
  const tb_pad_mode mode = padding.mode;
  if (mode < 0 || mode >= std::ssize(kPadModes))
    fail(TB_ERROR_ARGUMENT, "there is no pad mode number ", mode);
  if (mode != TB_PAD_CONSTANT && padding.value != nullptr)
    fail(TB_ERROR_ARGUMENT, "mode ", kPadModes[mode], " takes no value");
  if (padding.before.size() != input.shape.size())
    fail(TB_ERROR_SHAPE, "widths for ", padding.before.size(), " axes do not fit shape ",
         input.shape);
  Shape shape = input.shape;
  for (int axis = 0; axis < input.ndim(); ++axis) {
    const std::int64_t widest = widest_pad(mode, input.shape[axis]);
    for (const std::int64_t width : {padding.before[axis], padding.after[axis]}) {
      if (width < 0)
        fail(TB_ERROR_SHAPE, "the pad width ", width, " on axis ", axis, " is negative");
      if (width > widest) {
        fail(TB_ERROR_SHAPE, "the pad width ", width, " on axis ", axis, " of extent ",
             input.shape[axis], " is above the ", widest, " that mode ", kPadModes[mode],
             " allows");
      }
      shape[axis] = detail::checked_add(shape[axis], width, "the padded extent");
    }
  }
  return with_names(Layout::contiguous(shape), input.names);
}

/// The part of `inside` that a border on one side of an axis repeats.
Layout border_source(const Layout& inside, int axis, tb_pad_mode mode, bool is_after,
                     std::int64_t width) {
  const std::int64_t length = mode == TB_PAD_EDGE ? 1 : width;
  const std::int64_t skipped = mode == TB_PAD_REFLECT ? 1 : 0;
  const bool is_at_end = is_after != (mode == TB_PAD_WRAP);
  const std::int64_t start = is_at_end ? inside.shape[axis] - skipped - length : skipped;
  const Layout part = slice(inside, axis, start, start + length);
  return mode == TB_PAD_WRAP ? part : flip(part, axis);
}

/// Of rank 0, or of the result's shape.
Tensor border_value(const Tensor* given, const Layout& result, const Assembly& assembly) {
  if (given == nullptr)
    return Tensor::allocate({}, assembly.target().dtype(), kDefaultAlignment, Contents::kZeros);
  if (given->ndim() == 0) return assembly.apart(*given);
  const bool has_names = given->layout().is_named() && result.is_named();
  const Tensor value =
      assembly.apart(has_names ? given->view(align_to(given->layout(), result.names)) : *given);
  return value.view(broadcast_to(value.layout(), result.shape));
}

}  // namespace

Tensor pad(const Tensor* output, const Tensor& input, const Padding& padding,
           const Options& options) {
  require_host(input);
  const Layout result = padded_layout(input.layout(), padding);
  Assembly assembly(output, result, input.dtype(), options);
  const Tensor& target = assembly.target();
  const Tensor value = border_value(padding.value, result, assembly);
  // Whole along the axes from `end` on.
  const auto inside = [&](Layout layout, int end) {
    for (int axis = 0; axis < end; ++axis)
      layout =
          slice(layout, axis, padding.before[axis], padding.before[axis] + input.shape()[axis]);
    return layout;
  };
  if (const Layout middle = inside(target.layout(), input.ndim());
      input.dtype() != target.dtype() || !same_elements(target.view(middle).blob(), input.blob())) {
    assembly.copy(middle, assembly.apart(input));
  }
  // The borders of each axis take in those of the later ones, and so fill the corners.
  for (int axis = input.ndim() - 1; axis >= 0; --axis) {
    for (const bool is_after : {false, true}) {
      const std::int64_t width = (is_after ? padding.after : padding.before)[axis];
      if (width == 0) continue;
      const std::int64_t start = is_after ? result.shape[axis] - width : 0;
      const auto border = [&](const Tensor& whole) {
        return slice(inside(whole.layout(), axis), axis, start, start + width);
      };
      if (padding.mode == TB_PAD_CONSTANT) {
        assembly.copy(border(target), value.ndim() == 0 ? value : value.view(border(value)));
      } else {
        assembly.copy_within(border(target), border_source(inside(target.layout(), axis + 1), axis,
                                                           padding.mode, is_after, width));
      }
    }
  }
  return assembly.finish();
}

}  // namespace tblob::core
