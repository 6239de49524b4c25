// The builder's movements. All are made of three instructions: a view, a join of two values, and an
// iota.
#include "program/builder.hpp"
#include "program/views.hpp"

namespace tblob::core {
namespace {

using detail::fail;

/// The width before or after an axis.
std::int64_t width_of(const Movement& pad, int axis, bool is_after) {
  return pad.numbers[(2 * axis + (is_after ? 1 : 0)) % pad.numbers.size()];
}

Layout padded_layout(const Layout& input, const Movement& pad, bool has_value) {
  if (pad.mode < 0 || pad.mode >= std::ssize(kPadModes))
    fail(TB_ERROR_ARGUMENT, "there is no pad mode number ", pad.mode);
  if (pad.mode != TB_PAD_CONSTANT && has_value)
    fail(TB_ERROR_ARGUMENT, "mode ", kPadModes[pad.mode], " takes no value");
  if (pad.has_axes && pad.numbers.size() != 2 * input.shape.size()) {
    fail(TB_ERROR_SHAPE, "widths for ", pad.numbers.size() / 2, " axes do not fit shape ",
         input.shape);
  }
  Shape shape = input.shape;
  for (int axis = 0; axis < input.ndim(); ++axis) {
    for (const std::int64_t width : {width_of(pad, axis, false), width_of(pad, axis, true)}) {
      if (width < 0)
        fail(TB_ERROR_SHAPE, "the pad width ", width, " on axis ", axis, " is negative");
      if (width > 0 && input.shape[axis] == 0 && pad.mode != TB_PAD_CONSTANT) {
        fail(TB_ERROR_SHAPE, "mode ", kPadModes[pad.mode], " has nothing to repeat on axis ", axis,
             " of extent 0");
      }
      shape[axis] = detail::checked_add(shape[axis], width, "the padded extent");
    }
  }
  return with_names(Layout::contiguous(shape), input.names);
}

}  // namespace

Term Builder::move(const Movement& how, std::span<const Term> arguments) {
  using Kind = Movement::Kind;
  if (how.kind == Kind::kArange) return arange(how.numbers[0], how.numbers[1], how.numbers[2]);
  if (how.kind == Kind::kConcat || how.kind == Kind::kStack) return join(how, arguments);
  const Term x = cast(arguments[0], dtype(arguments[0]));  // a view of a number is not weak
  switch (how.kind) {
    case Kind::kCombineAxes: {
      const detail::Combination plan = detail::plan_combination(layout(x), how.names, how.new_name);
      return view(view(x, permute(layout(x), plan.permutation)),
                  with_names(Layout::contiguous(plan.shape), plan.names));
    }
    case Kind::kPad: return pad(how, x, arguments.subspan(1));
    case Kind::kRoll: return roll(how, x);
    case Kind::kTile: {
      Layout source = layout(x);
      while (source.shape.size() < how.numbers.size()) source = expand_dims(source, 0);
      Shape counts(source.shape.size() - how.numbers.size(), 1);
      counts.append(how.numbers);
      return repeat(view(x, source), counts, false);
    }
    case Kind::kRepeat: {
      const Term along = how.has_axes ? x : flattened(x);
      Shape counts(layout(along).shape.size(), 1);
      counts[how.axes_in(layout(along))[0]] = how.numbers[0];
      return repeat(along, counts, true);
    }
    case Kind::kSubscript: return subscript(how.numbers, x, arguments.subspan(1));
    default: return view(x, how.view_of(layout(x)));
  }
}

Term Builder::view(Term x, const Layout& how) {
  return how == layout(x) ? x : Term{add_view(program_, *shapes_, x.value, how)};
}

Term Builder::sliced(Term x, int axis, std::int64_t start, std::int64_t stop) {
  return view(x, slice(layout(x), axis, start, stop));
}

Term Builder::flattened(Term x) { return view(x, Layout::contiguous({layout(x).count()})); }

Term Builder::arange(std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (step == 0) fail(TB_ERROR_ARGUMENT, "the step of arange cannot be 0");
  const Int128 count = (Int128{stop} - start + step + (step > 0 ? -1 : 1)) / step;
  if (count > INT64_MAX) fail(TB_ERROR_OVERFLOW, "the length of arange overflows 64 bits");
  Instruction iota{kIota, DType::kInt64};
  iota.bytes = Constant::of_integer(DType::kInt64, std::max<Int128>(count, 0)).bytes;
  Term result{program_.add(iota)};
  if (step != 1) result = with_integer(TB_OP_MULTIPLY, result, step);
  return start != 0 ? with_integer(TB_OP_ADD, result, start) : result;
}

Term Builder::join(const Movement& how, std::span<const Term> pieces) {
  detail::SmallVector<DType, 8> dtypes;
  for (const Term piece : pieces) dtypes.push_back(dtype(piece));
  const DType common = joined_dtype(dtypes);
  Terms parts;
  for (const Term piece : pieces)
    parts.push_back(how.has_axes ? cast(piece, common) : flattened(cast(piece, common)));
  const Layout& first = layout(parts[0]);
  JoinedLayout joined(first, how.axes.empty() ? how.axes_in(first)[0] : how.axes[0],
                      how.kind == Movement::Kind::kStack);
  for (Term& part : parts) {
    joined.add(layout(part));
    part = view(part, joined.part_of(layout(part)));
  }
  joined.result();  // refuses too many elements
  return join_along(joined.axis(), parts);
}

// As a balanced tree, so that no piece lies deep.
Term Builder::join_along(int axis, std::span<const Term> pieces) {
  if (pieces.size() == 1) return pieces[0];
  const Term a = join_along(axis, pieces.first(pieces.size() / 2));
  const Term b = join_along(axis, pieces.subspan(pieces.size() / 2));
  if (layout(a).shape[axis] == 0) return b;
  if (layout(b).shape[axis] == 0) return a;
  const Value result = program_.add(kConcat, {a.value, b.value});
  program_.code[result].set_axes(AxisSet{1} << axis);
  return {result};
}

Term Builder::pad(const Movement& how, Term x, std::span<const Term> given) {
  const Layout result = padded_layout(layout(x), how, !given.empty());
  if (given.empty() && how.mode == TB_PAD_CONSTANT && !has_constants(dtype(x)))
    require_castable(dtype(x));
  Term value =
      given.empty() ? Term{program_.constant({dtype(x)})} : cast(given[0], dtype(x), saturates_);
  if (layout(value).is_named() && result.is_named())
    value = view(value, align_to(layout(value), result.names));
  Layout values = with_names(broadcast_to(layout(value), result.shape), result.names);
  // The borders of each axis take in those of the later ones, and so fill the corners.
  for (int axis = result.ndim() - 1; axis >= 0; --axis) {
    Layout inside = values;
    for (int earlier = 0; earlier < axis; ++earlier) {
      const std::int64_t start = width_of(how, earlier, false);
      inside = slice(inside, earlier, start, start + layout(x).shape[earlier]);
    }
    Terms pieces{x};
    for (const bool is_after : {false, true}) {
      const std::int64_t width = width_of(how, axis, is_after);
      if (width == 0) continue;
      const std::int64_t start = is_after ? result.shape[axis] - width : 0;
      pieces.insert(is_after ? pieces.size() : 0,
                    how.mode == TB_PAD_CONSTANT
                        ? view(value, slice(inside, axis, start, start + width))
                        : border(x, axis, how.mode, width, is_after));
    }
    x = join_along(axis, pieces);
  }
  return x;
}

Term Builder::border(Term x, int axis, tb_pad_mode mode, std::int64_t width, bool is_after) {
  const std::int64_t extent = layout(x).shape[axis];
  if (mode == TB_PAD_EDGE || extent == 1) {
    Layout edge = slice(layout(x), axis, is_after ? -1 : 0, is_after ? extent : 1);
    edge.shape[axis] = width;
    edge.strides[axis] = 0;
    return view(x, edge);
  }
  // One period, as it follows the end or precedes the start.
  Term period = x;
  if (mode != TB_PAD_WRAP) {
    const std::int64_t skipped = mode == TB_PAD_REFLECT ? 1 : 0;
    const auto without_end = [&](Term whole) {
      return is_after ? sliced(whole, axis, skipped, extent)
                      : sliced(whole, axis, 0, extent - skipped);
    };
    const Term mirrored = without_end(view(x, flip(layout(x), axis)));
    period = mirrored;
    if (width > extent - skipped) {
      const Term straight = without_end(x);
      period = join_along(axis, is_after ? Terms{mirrored, straight} : Terms{straight, mirrored});
    }
  }
  while (layout(period).shape[axis] < width) period = join_along(axis, Terms{period, period});
  return is_after ? sliced(period, axis, 0, width) : sliced(period, axis, -width, INT64_MAX);
}

Term Builder::roll(const Movement& how, Term given) {
  Term x = how.has_axes ? given : flattened(given);
  const Axes axes = how.axes_in(layout(x));
  if (axes.size() != 1 && how.numbers.size() != 1)
    detail::require_one_each(axes, how.numbers, "shifts");
  Shape offsets(layout(x).shape.size(), 0);
  const std::size_t count = axes.size() == 1 ? how.numbers.size() : axes.size();
  for (std::size_t i = 0; i < count; ++i) {
    const int axis = axes[i % axes.size()];
    const Int128 extent = std::max<std::int64_t>(layout(x).shape[axis], 1);
    offsets[axis] = static_cast<std::int64_t>(
        (offsets[axis] + how.numbers[i % how.numbers.size()] % extent + extent) % extent);
  }
  // The slowest axis comes last, since its pieces are the first to be cut apart.
  for (int axis = layout(x).ndim() - 1; axis >= 0; --axis) {
    const std::int64_t offset = offsets[axis];
    if (offset == 0) continue;
    x = layout(x).shape[axis] == 2 ? view(x, flip(layout(x), axis))
                                   : join_along(axis, Terms{sliced(x, axis, -offset, INT64_MAX),
                                                            sliced(x, axis, 0, -offset)});
  }
  return view(x, layout(given));
}

/// Each axis `counts` times: as a whole, or element by element.
Term Builder::repeat(Term x, const Shape& counts, bool by_element) {
  const Layout& source = layout(x);
  Shape shape;
  for (int axis = 0; axis < source.ndim(); ++axis) {
    shape.push_back(detail::checked_multiply(source.shape[axis], require_count(counts[axis]),
                                             "the repeated extent"));
  }
  const Layout result = with_names(Layout::contiguous(shape), source.names);
  if (result.count() == 0) return view(x, result);
  // Without the axes of extent 1, the rank stays within its limit.
  Layout repeated;
  for (int axis = 0; axis < source.ndim(); ++axis) {
    for (const bool is_repeat : {!by_element, by_element}) {
      const std::int64_t extent = is_repeat ? counts[axis] : source.shape[axis];
      if (extent == 1) continue;
      repeated.shape.push_back(extent);
      repeated.strides.push_back(is_repeat ? 0 : source.strides[axis]);
    }
  }
  return view(view(x, repeated), result);
}

}  // namespace tblob::core
