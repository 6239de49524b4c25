#include "ops/pad.hpp"

#include "ops/assembly.hpp"
#include "tensor/overlap.hpp"

namespace tblob::core {
namespace {

constexpr std::array<std::string_view, TB_PAD_WRAP + 1> kPadModes{"constant", "edge", "reflect",
                                                                  "symmetric", "wrap"};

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
    for (const std::int64_t width : {padding.before[axis], padding.after[axis]}) {
      if (width < 0)
        fail(TB_ERROR_SHAPE, "the pad width ", width, " on axis ", axis, " is negative");
      if (width > 0 && input.shape[axis] == 0 && mode != TB_PAD_CONSTANT) {
        fail(TB_ERROR_SHAPE, "mode ", kPadModes[mode], " has nothing to repeat on axis ", axis,
             " of extent 0");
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

/// Fills one border of an axis from the elements between `start` and `end`. `whole` is the part of
/// the target that has all of that axis.
void repeat_into_border(Assembly& assembly, const Layout& whole, int axis, std::int64_t start,
                        std::int64_t end, tb_pad_mode mode, bool is_after) {
  const std::int64_t extent = end - start;
  const std::int64_t width = is_after ? whole.shape[axis] - end : start;
  // Both ends count outward from the inside's edge.
  const auto part = [&](std::int64_t near, std::int64_t far) {
    return is_after ? slice(whole, axis, end + near, end + far)
                    : slice(whole, axis, start - far, start - near);
  };
  if (extent == 1) mode = TB_PAD_EDGE;
  const std::int64_t most = mode == TB_PAD_REFLECT ? extent - 1 : extent;
  std::int64_t done = mode == TB_PAD_EDGE ? width : std::min(width, most);
  assembly.copy_within(part(0, done),
                       border_source(slice(whole, axis, start, end), axis, mode, is_after, done));
  // The inside and that much border hold a whole period. Each further copy doubles what there is.
  const std::int64_t period = mode == TB_PAD_WRAP ? extent : 2 * most;
  while (done < width) {
    const std::int64_t shift = (extent + done) / period * period;
    const std::int64_t next = done + std::min(shift, width - done);
    assembly.copy_within(part(done, next), part(done - shift, next - shift));
    done = next;
  }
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
      if (padding.mode != TB_PAD_CONSTANT) {
        repeat_into_border(assembly, inside(target.layout(), axis), axis, padding.before[axis],
                           padding.before[axis] + input.shape()[axis], padding.mode, is_after);
        continue;
      }
      const std::int64_t start = is_after ? result.shape[axis] - width : 0;
      const auto border = [&](const Tensor& whole) {
        return slice(inside(whole.layout(), axis), axis, start, start + width);
      };
      assembly.copy(border(target), value.ndim() == 0 ? value : value.view(border(value)));
    }
  }
  return assembly.finish();
}

}  // namespace tblob::core
