#include "variables.hpp"

#include "expressions.hpp"
#include "graph/record.hpp"

using namespace tblob;
using namespace tblob::capi;
using core::Movement;
using core::Operation;
using Kind = Movement::Kind;

namespace {

const core::Variable& var_of(const tb_var* var) { return deref(var, "the variable"); }

template <class Make>
tb_status record(const char* function, tb_var* input, tb_var** out, Make make_operation) {
  return give_owned(function, {}, out, [&] {
    return new tb_var(core::Operator{make_operation()},
                      core::Variable::List{&deref(input, "the variable")});
  });
}

template <class Make>
tb_status record_view(const char* function, tb_var* input, tb_var** out, Make make_movement) {
  return record(function, input, out,
                [&] { return Operation::of(Operation::Kind::kMovement, make_movement()); });
}

template <class List>
int32_t hand_out(const List& variables, tb_var** outs, int32_t capacity) {
  array_of(outs, capacity, "outs");
  const auto count = static_cast<int32_t>(variables.size());
  for (int32_t i = 0; i < std::min(count, capacity); ++i) {
    variables[i]->retain();
    outs[i] = static_cast<tb_var*>(variables[i]);
  }
  return count;
}

}  // namespace

void tb_var_retain(tb_var* var) {
  if (var != nullptr) var->retain();
}

void tb_var_release(tb_var* var) {
  if (var != nullptr) var->release();
}

tb_status tb_var_input(const char* name, const int64_t* shape, int32_t ndim, const char* axis_names,
                       tb_dtype dtype, tb_var** out) {
  return give_owned(__func__, {}, out, [&] {
    const Layout layout = with_names(Layout::contiguous(per_axis(shape, ndim, "the shape")),
                                     names_or_none(axis_names));
    return new tb_var(name != nullptr ? name : "", {layout, dtype_from_flag(dtype)});
  });
}

tb_status tb_var_constant(const tb_tensor* tensor, tb_var** out) {
  return give_owned(__func__, {{"tensor", tensor}}, out, [&] {
    return new tb_var(core::Operator::of(deref(tensor)), core::Variable::List());
  });
}

tb_status tb_var_apply(tb_op op, tb_var* const* inputs, int32_t count, tb_var** out) {
  return give_owned(__func__, {}, out, [&] {
    return new tb_var(
        core::Operator{Operation{Operation::Kind::kElementwise, core::op_info(op).op}},
        vars_of(inputs, count, "the inputs", core::kMaxOpInputs));
  });
}

tb_status tb_var_reduce(tb_reduction reduction, tb_var* var, const tb_reduce_options* how,
                        tb_var** out) {
  return give_owned(__func__, {}, out, [&] {
    core::TensorList extras;
    const core::Operator op{
        Operation::of(Operation::Kind::kReduction, reduction_of(reduction, how, extras))};
    core::Variable::List inputs{&deref(var, "the variable")};
    std::array<core::VariableReference, 2> constants;
    for (std::size_t i = 0; i < extras.size(); ++i) {
      constants[i].reset(new tb_var(core::Operator::of(*extras[i]), core::Variable::List{}));
      inputs.push_back(constants[i].get());
    }
    return new tb_var(op, inputs);
  });
}

tb_status tb_var_cast(tb_var* var, tb_dtype dtype, tb_var** out) {
  return record(__func__, var, out,
                [&] { return Operation::with(Operation::Kind::kCast, dtype_from_flag(dtype)); });
}

tb_status tb_var_slice(tb_var* var, int32_t axis, int64_t start, int64_t stop, int64_t step,
                       tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kSlice, {axis}, {start, stop, step}};
  });
}

tb_status tb_var_select(tb_var* var, int32_t axis, int64_t index, tb_var** out) {
  return record_view(__func__, var, out, [&] { return Movement{Kind::kSelect, {axis}, {index}}; });
}

tb_status tb_var_flip(tb_var* var, int32_t axis, tb_var** out) {
  return record_view(__func__, var, out, [&] { return Movement{Kind::kFlip, {axis}}; });
}

tb_status tb_var_broadcast_to(tb_var* var, const int64_t* shape, int32_t ndim, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kBroadcastTo, {}, per_axis(shape, ndim, "the shape")};
  });
}

tb_status tb_var_permute(tb_var* var, const int32_t* axes, int32_t ndim, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kPermute, per_axis(axes, ndim, "the axes")};
  });
}

tb_status tb_var_permute_named(tb_var* var, const char* names, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kPermuteNamed, {}, {}, names_of(names)};
  });
}

tb_status tb_var_rearrange(tb_var* var, const char* names, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kRearrange, {}, {}, names_of(names)};
  });
}

tb_status tb_var_reshape(tb_var* var, const int64_t* shape, int32_t ndim, const char* names,
                         tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kReshape, {}, per_axis(shape, ndim, "the shape"), names_or_none(names)};
  });
}

tb_status tb_var_with_names(tb_var* var, const char* names, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kWithNames, {}, {}, names_or_none(names)};
  });
}

tb_status tb_var_expand_dims_named(tb_var* var, const char* name, int32_t axis, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{.kind = Kind::kExpandDimsNamed,
                    .axes = {axis},
                    .new_name = std::string(text_of(name, "the name"))};
  });
}

tb_status tb_var_squeeze_named(tb_var* var, const char* names, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{Kind::kSqueezeNamed, {}, {}, names_or_none(names), names != nullptr};
  });
}

tb_status tb_var_combine_axes(tb_var* var, const char* names, const char* name, tb_var** out) {
  return record_view(__func__, var, out, [&] {
    return Movement{.kind = Kind::kCombineAxes,
                    .names = names_of(names),
                    .new_name = std::string(text_of(name, "the name"))};
  });
}

tb_status tb_expr_record(const tb_expr* expr, tb_var* const* inputs, int32_t count, tb_var** outs,
                         int32_t out_count) {
  return guard(__func__, {}, [&] {
    expr_of(expr).check_output_count(out_count);
    tb_var** next = &deref(outs, "outs");
    std::fill_n(next, out_count, nullptr);
    const auto make = [](core::Operator op,
                         std::span<core::Variable* const> arguments) -> core::Variable* {
      return new tb_var(std::move(op), arguments);
    };
    for (core::VariableReference& made :
         core::record(expr->parsed, vars_of(inputs, count, "the inputs", core::kMaxInputs), make))
      *next++ = static_cast<tb_var*>(made.release());
  });
}

tb_status tb_var_set_name(tb_var* var, const char* name) {
  return guard(__func__, {}, [&] {
    deref(var, "the variable").set_name(std::string(text_of(name, "the name")));
  });
}

tb_status tb_var_get_name(const tb_var* var, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {}, buffer, capacity, length, [&] { return var_of(var).name(); });
}

tb_status tb_var_get_axis_names(const tb_var* var, char* buffer, int64_t capacity,
                                int64_t* length) {
  return give_text(__func__, {}, buffer, capacity, length,
                   [&] { return to_string(var_of(var).type().layout.names); });
}

tb_status tb_var_get_shape(const tb_var* var, int64_t* shape, int32_t capacity, int32_t* ndim) {
  return give(__func__, {}, ndim, [&] {
    store_per_axis(var_of(var).type().layout.shape, shape, capacity);
    return var->type().layout.ndim();
  });
}

tb_status tb_var_get_axis(const tb_var* var, const char* name, int64_t* extent, int64_t* stride) {
  return give(__func__, {}, extent, [&] {
    const Layout& layout = var_of(var).type().layout;
    const int axis = layout.axis(text_of(name, "the name"));
    deref(stride, "stride") = layout.strides[axis];
    return layout.shape[axis];
  });
}

tb_status tb_var_get_dtype(const tb_var* var, tb_dtype* out) {
  return give(__func__, {}, out, [&] { return var_of(var).type().dtype; });
}

tb_status tb_var_get_operator(const tb_var* var, const char** out) {
  return give(__func__, {}, out, [&] { return var_of(var).operator_name(); });
}

tb_status tb_var_get_inputs(const tb_var* var, tb_var** outs, int32_t capacity, int32_t* count) {
  return give(__func__, {}, count, [&] { return hand_out(var_of(var).inputs(), outs, capacity); });
}

tb_status tb_var_get_readers(const tb_var* var, tb_var** outs, int32_t capacity, int32_t* count) {
  return give(__func__, {}, count, [&] { return hand_out(var_of(var).readers(), outs, capacity); });
}

tb_status tb_var_replace(tb_var* var, tb_var* other, int32_t check) {
  return guard(__func__, {}, [&] {
    deref(var, "the variable").replace(deref(other, "the other variable"), check != 0);
  });
}
