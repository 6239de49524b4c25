#include "arguments.hpp"
#include "ops/masks.hpp"
#include "ops/pad.hpp"
#include "ops/put.hpp"
#include "ops/repeat.hpp"
#include "ops/take.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

core::Indexing indexing_of(int32_t axis, uint32_t flags) {
  const uint32_t mode = flags & ~uint32_t{TB_INDEX_ALONG_AXIS};
  if (mode != 0 && mode != TB_INDEX_CLIP && mode != TB_INDEX_WRAP)
    fail(TB_ERROR_ARGUMENT, "the flags ", flags, " have an unknown bit, or both clip and wrap");
  return {.axis = axis,
          .is_along = flags != mode,
          .mode = mode == 0               ? core::IndexMode::kRaise
                  : mode == TB_INDEX_CLIP ? core::IndexMode::kClip
                                          : core::IndexMode::kWrap};
}

core::Padding padding_of(const int64_t* before, const int64_t* after, int32_t ndim,
                         tb_pad_mode mode, const tb_tensor* value) {
  return {per_axis(before, ndim, "the widths before"), per_axis(after, ndim, "the widths after"),
          mode, value};
}

}  // namespace

tb_status tb_take(tb_tensor* dst, const tb_tensor* x, const tb_tensor* indices, int32_t axis,
                  uint32_t flags, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"x", x}, {"indices", indices}}, [&] {
    core::take(indexing_of(axis, flags), deref(dst, "dst"), deref(x, "x"),
               deref(indices, "indices"), options_of(options));
  });
}

tb_status tb_take_new(const tb_tensor* x, const tb_tensor* indices, int32_t axis, uint32_t flags,
                      const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}, {"indices", indices}}, out, [&] {
    return core::take_new(indexing_of(axis, flags), deref(x, "x"), deref(indices, "indices"),
                          options_of(options));
  });
}

tb_status tb_put(tb_tensor* dst, const tb_tensor* indices, const tb_tensor* values, int32_t axis,
                 uint32_t flags, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"indices", indices}, {"values", values}}, [&] {
    core::put(indexing_of(axis, flags), deref(dst, "dst"), deref(indices, "indices"),
              deref(values, "values"), options_of(options));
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
    core::pad(&deref(dst, "dst"), deref(x, "x"), padding_of(before, after, ndim, mode, value),
              options_of(options));
  });
}

tb_status tb_pad_new(const tb_tensor* x, const int64_t* before, const int64_t* after, int32_t ndim,
                     tb_pad_mode mode, const tb_tensor* value, const tb_options* options,
                     tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out, [&] {
    return core::pad(nullptr, deref(x, "x"), padding_of(before, after, ndim, mode, value),
                     options_of(options));
  });
}

tb_status tb_tile(const tb_tensor* x, const int64_t* counts, int32_t ndim,
                  const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out, [&] {
    return core::tile(deref(x, "x"), per_axis(counts, ndim, "the counts"), options_of(options));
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
    return core::roll(deref(x, "x"), per_axis(axes, count, "the axes"),
                      per_axis(shifts, count, "the shifts"), options_of(options));
  });
}
