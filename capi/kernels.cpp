#include "arguments.hpp"
#include "ops/elementwise.hpp"
#include "ops/join.hpp"
#include "ops/reduce.hpp"

using namespace tblob;
using namespace tblob::capi;

namespace {

tb_status apply(const char* function, tb_op op, tb_tensor* dst, const tb_tensor* const* inputs,
                int32_t count, const tb_options* options) {
  return guard({function, op}, {{"dst", dst}, {"input", inputs, count}}, [&] {
    core::apply(op, deref(dst, "dst"), tensors_of(inputs, count, "the inputs"),
                options_of(options));
  });
}

}  // namespace

int32_t tb_op_count() { return core::kOpCount; }

tb_status tb_op_from_name(const char* name, tb_op* out) {
  return give(__func__, {}, out, [&] {
    const std::optional<tb_op> op = core::find_op(core::own_name(text_of(name, "the name")));
    if (!op)
      fail(TB_ERROR_NAME, "there is no operation called ", core::quoted(name),
           core::function_suggestion(name, false));
    return *op;
  });
}

tb_status tb_op_name(tb_op op, const char** out) {
  return give(__func__, {}, out, [&] { return core::op_info(op).name.data(); });
}

tb_status tb_op_arity(tb_op op, int32_t* least, int32_t* most) {
  return give(__func__, {}, least, [&] {
    const core::OpInfo& info = core::op_info(op);
    deref(most, "most") = info.inputs;
    return info.required_inputs();
  });
}

tb_status tb_copy(tb_tensor* dst, const tb_tensor* src, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"src", src}},
               [&] { core::copy(deref(dst, "dst"), deref(src, "src"), options_of(options)); });
}

tb_status tb_fill(tb_tensor* dst, tb_dtype dtype, const void* value, const tb_options* options) {
  return guard(__func__, {{"dst", dst}}, [&] {
    core::copy(deref(dst, "dst"), element_of(dtype, value), options_of(options));
  });
}

tb_status tb_apply(tb_op op, tb_tensor* dst, const tb_tensor* const* inputs, int32_t count,
                   const tb_options* options) {
  return apply(__func__, op, dst, inputs, count, options);
}

tb_status tb_unary(tb_op op, tb_tensor* dst, const tb_tensor* x) {
  return apply(__func__, op, dst, &x, 1, nullptr);
}

tb_status tb_binary(tb_op op, tb_tensor* dst, const tb_tensor* a, const tb_tensor* b) {
  const std::array inputs{a, b};
  return apply(__func__, op, dst, inputs.data(), 2, nullptr);
}

tb_status tb_apply_new(tb_op op, const tb_tensor* const* inputs, int32_t count,
                       const tb_options* options, tb_tensor** out) {
  return give_tensor({__func__, op}, {{"input", inputs, count}}, out, [&] {
    return core::apply_new(op, tensors_of(inputs, count, "the inputs"), options_of(options));
  });
}

tb_status tb_result_dtype(tb_op op, const tb_tensor* const* inputs, int32_t count, tb_dtype* out) {
  return give({__func__, op}, {{"input", inputs, count}}, out,
              [&] { return core::result_dtype(op, tensors_of(inputs, count, "the inputs")); });
}

tb_status tb_result_shape(const tb_tensor* const* inputs, int32_t count, int64_t* shape,
                          int32_t capacity, int32_t* ndim) {
  return give(__func__, {{"input", inputs, count}}, ndim, [&] {
    const Layout result = result_layout(core::layouts_of(tensors_of(inputs, count, "the inputs")));
    store_per_axis(result.shape, shape, capacity);
    return result.ndim();
  });
}

tb_status tb_reduce(tb_reduction reduction, tb_tensor* dst, const tb_tensor* x,
                    const tb_reduce_options* how, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"x", x}}, [&] {
    core::TensorList inputs{&deref(x, "x")};
    const core::Reduction asked = reduction_of(reduction, how, inputs);
    core::reduce(asked, deref(dst, "dst"), inputs, options_of(options));
  });
}

tb_status tb_reduce_new(tb_reduction reduction, const tb_tensor* x, const tb_reduce_options* how,
                        const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"x", x}}, out, [&] {
    core::TensorList inputs{&deref(x, "x")};
    const core::Reduction asked = reduction_of(reduction, how, inputs);
    return core::reduce_new(asked, inputs, options_of(options));
  });
}

tb_status tb_concat(const tb_tensor* const* inputs, int32_t count, int32_t axis,
                    const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"input", inputs, count}}, out, [&] {
    return core::join(nullptr, tensors_of(inputs, count, "the inputs", kLongestList), axis, false,
                      options_of(options))
        .value();
  });
}

tb_status tb_stack(const tb_tensor* const* inputs, int32_t count, int32_t axis,
                   const tb_options* options, tb_tensor** out) {
  return give_tensor(__func__, {{"input", inputs, count}}, out, [&] {
    return core::join(nullptr, tensors_of(inputs, count, "the inputs", kLongestList), axis, true,
                      options_of(options))
        .value();
  });
}

tb_status tb_concat_into(tb_tensor* dst, const tb_tensor* const* inputs, int32_t count,
                         int32_t axis, const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"input", inputs, count}}, [&] {
    core::join(&deref(dst, "dst"), tensors_of(inputs, count, "the inputs", kLongestList), axis,
               false, options_of(options));
  });
}

tb_status tb_stack_into(tb_tensor* dst, const tb_tensor* const* inputs, int32_t count, int32_t axis,
                        const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"input", inputs, count}}, [&] {
    core::join(&deref(dst, "dst"), tensors_of(inputs, count, "the inputs", kLongestList), axis,
               true, options_of(options));
  });
}

tb_status tb_map(tb_map_fn function, void* context, tb_tensor* dst, tb_dtype out_dtype,
                 const tb_tensor* const* inputs, const tb_dtype* input_dtypes, int32_t count,
                 const tb_options* options) {
  return guard(__func__, {{"dst", dst}, {"input", inputs, count}}, [&] {
    if (function == nullptr) fail(TB_ERROR_ARGUMENT, "the function is NULL");
    const core::Tensor& output = deref(dst, "dst");
    const core::TensorList tensors = tensors_of(inputs, count, "the inputs");
    core::SmallVector<DType, 8> dtypes;
    for (int32_t i = 0; i < count; ++i)
      dtypes.push_back(
          dtype_or(input_dtypes != nullptr ? input_dtypes[i] : TB_DTYPE_AUTO, tensors[i]->dtype()));
    core::map({function, context, dtype_or(out_dtype, output.dtype()), dtypes}, output, tensors,
              options_of(options));
  });
}
