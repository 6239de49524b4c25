#include "ops/indexing.hpp"

#include "arguments.hpp"
#include "ops/arrange.hpp"
#include "ops/masks.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

/// `flags` has none of the bits that combine.
core::Indexing indexing_of(int32_t axis, uint32_t flags) {
  const uint32_t mode = flags & ~uint32_t{TB_INDEX_ALONG_AXIS | TB_INDEX_FLAT};
  if (mode != 0 && mode != TB_INDEX_CLIP && mode != TB_INDEX_WRAP)
    fail(TB_ERROR_ARGUMENT, "the flags ", flags, " have an unknown bit, or two that contradict");
  const bool is_flat = (flags & TB_INDEX_FLAT) != 0;
  return {.axis = is_flat ? std::nullopt : std::optional(axis),
          .is_along = (flags & TB_INDEX_ALONG_AXIS) != 0 && !is_flat,
          .mode = mode == 0               ? core::IndexMode::kRaise
                  : mode == TB_INDEX_CLIP ? core::IndexMode::kClip
                                          : core::IndexMode::kWrap};
}

core::Indexing putting_of(int32_t axis, uint32_t flags) {
  for (std::size_t i = 0; i < core::kPutCombiners.size(); ++i) {
    if ((flags & TB_INDEX_ADD << i) == 0) continue;
    core::Indexing how = indexing_of(axis, flags ^ TB_INDEX_ADD << i);
    how.combiner = core::kPutCombiners[i];
    return how;
  }
  return indexing_of(axis, flags);
}

core::Movement padding_of(const int64_t* before, const int64_t* after, int32_t ndim,
                          tb_pad_mode mode) {
  core::Movement pad{.kind = core::Movement::Kind::kPad, .mode = mode};
  const std::array widths{per_axis(before, ndim, "the widths before"),
                          per_axis(after, ndim, "the widths after")};
  for (int axis = 0; axis < ndim; ++axis)
    pad.numbers.append(std::array{widths[0][axis], widths[1][axis]});
  return pad;
}

core::TensorList one(const tb_tensor* tensor, const char* name) { return {&deref(tensor, name)}; }

}  // namespace

tb_status tb_take(tb_tensor* dst, const tb_tensor* x, const tb_tensor* indices, int32_t axis,
                  uint32_t flags, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"x", x}, {"indices", indices}}, [&] {
    core::take(indexing_of(axis, flags), deref(dst, "dst"), deref(x, "x"), one(indices, "indices"),
               options_of(options));
  });
}

tb_status tb_take_new(const tb_tensor* x, const tb_tensor* indices, int32_t axis, uint32_t flags,
                      const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}, {"indices", indices}}, out, [&] {
    return core::take_new(indexing_of(axis, flags), deref(x, "x"), one(indices, "indices"),
                          options_of(options));
  });
}

tb_status tb_put(tb_tensor* dst, const tb_tensor* indices, const tb_tensor* values, int32_t axis,
                 uint32_t flags, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"indices", indices}, {"values", values}}, [&] {
    core::put(putting_of(axis, flags), deref(dst, "dst"), one(indices, "indices"),
              deref(values, "values"), options_of(options));
  });
}

tb_status tb_take_at(const tb_tensor* x, const tb_tensor* const* arrays, int32_t count,
                     int32_t axis, uint32_t flags, const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}, {"array", arrays, count}}, out, [&] {
    return core::take_at(indexing_of(axis, flags), deref(x, "x"),
                         tensors_of(arrays, count, "the arrays"), options_of(options));
  });
}

tb_status tb_put_at(tb_tensor* dst, const tb_tensor* const* arrays, int32_t count,
                    const tb_tensor* values, int32_t axis, uint32_t flags,
                    const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"array", arrays, count}, {"values", values}}, [&] {
    core::put_at(putting_of(axis, flags), deref(dst, "dst"),
                 tensors_of(arrays, count, "the arrays"), deref(values, "values"),
                 options_of(options));
  });
}

tb_status tb_compress(const tb_tensor* x, const tb_tensor* mask, int32_t axis,
                      const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}, {"mask", mask}}, out, [&] {
    return core::compress(deref(x, "x"), deref(mask, "the mask"), axis, options_of(options));
  });
}

tb_status tb_nonzero(const tb_tensor* x, const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out,
                     [&] { return core::nonzero(deref(x, "x"), options_of(options)); });
}

tb_status tb_pad(tb_tensor* dst, const tb_tensor* x, const int64_t* before, const int64_t* after,
                 int32_t ndim, tb_pad_mode mode, const tb_tensor* value,
                 const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"x", x}}, [&] {
    core::pad(padding_of(before, after, ndim, mode), &deref(dst, "dst"), deref(x, "x"), value,
              options_of(options));
  });
}

tb_status tb_pad_new(const tb_tensor* x, const int64_t* before, const int64_t* after, int32_t ndim,
                     tb_pad_mode mode, const tb_tensor* value, const tb_options* options,
                     tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out, [&] {
    return core::pad(padding_of(before, after, ndim, mode), nullptr, deref(x, "x"), value,
                     options_of(options))
        .value();
  });
}

tb_status tb_tile(const tb_tensor* x, const int64_t* counts, int32_t ndim,
                  const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out, [&] {
    return core::arrange({core::Movement::Kind::kTile, {}, per_axis(counts, ndim, "the counts")},
                         nullptr, one(x, "x"), options_of(options))
        .value();
  });
}

tb_status tb_repeat(const tb_tensor* x, const tb_tensor* counts, int32_t axis,
                    const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}, {"counts", counts}}, out, [&] {
    return core::repeat(deref(x, "x"), deref(counts, "counts"), axis, options_of(options));
  });
}

tb_status tb_roll(const tb_tensor* x, const int32_t* axes, const int64_t* shifts, int32_t count,
                  const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out, [&] {
    return core::arrange({core::Movement::Kind::kRoll, per_axis(axes, count, "the axes"),
                          per_axis(shifts, count, "the shifts")},
                         nullptr, one(x, "x"), options_of(options))
        .value();
  });
}
