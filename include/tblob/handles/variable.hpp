/// @file
/// Variables, which stand for tensors and record what is done with them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tblob/handles/expr.hpp"
#include "tblob/handles/reductions.hpp"

namespace tblob {

class Operator;

/// A reference to a #tb_var. Copies share it. The operators of math.hpp record nodes, `==`
/// included: compare identity with is(). Each call throws Error where the C function that it names
/// fails.
class Variable : public Reducible<Variable> {
 public:
  /// An input: see tb_var_input().
  Variable(const Shape& shape, const Names& names, DType dtype = DType::kFloat32,
           const std::string& name = "")
      : Variable(make(tb_var_input, detail::c_text(name), shape.data(), detail::length_of(shape),
                      to_string(names).c_str(), static_cast<tb_dtype>(dtype))) {}
  /// A constant: see tb_var_constant().
  Variable(const Tensor& tensor) : Variable(make(tb_var_constant, tensor.get())) {}
  /// A weakly typed scalar.
  template <class T>
  requires std::is_arithmetic_v<T> Variable(T value) : Variable(Tensor::scalar(value)) {}
  Variable(const Variable&) = default;      ///< Shares it.
  Variable(Variable&&) noexcept = default;  ///< Leaves no node behind.
  ~Variable() = default;

  /// Takes the other's node. A variable has no elements to write, so `x[0] = y` does not compile.
  Variable& operator=(const Variable&) & = default;
  /// Likewise.
  Variable& operator=(Variable&&) & noexcept = default;

  /// The handle, which stays this object's.
  tb_var* get() const { return handle_.get(); }
  /// Whether both are the same node.
  bool is(const Variable& other) const { return get() == other.get(); }

  /// See tb_var_get_name().
  std::string name() const { return detail::ask_text(tb_var_get_name, get()); }
  /// See tb_var_set_name().
  void set_name(const std::string& name) const {
    detail::check(tb_var_set_name(get(), detail::c_text(name)));
  }
  /// See tb_var_get_shape().
  Shape shape() const {
    Shape extents(TB_MAX_NDIM, 0);
    extents.resize(detail::to_size(
        detail::ask<std::int32_t>(tb_var_get_shape, get(), extents.data(), TB_MAX_NDIM)));
    return extents;
  }
  /// The axis names, which are the variable's order.
  Names names() const { return detail::ask_text(tb_var_get_axis_names, get()); }
  /// See tb_var_get_dtype().
  DType dtype() const { return static_cast<DType>(detail::ask<tb_dtype>(tb_var_get_dtype, get())); }
  /// The number of axes.
  int ndim() const { return detail::length_of(shape()); }
  /// The extent of one axis.
  std::int64_t extent(int axis) const { return shape()[detail::resolve_axis(axis, ndim())]; }
  /// The number of elements.
  std::int64_t count() const { return element_count(shape()); }
  /// The extent of a named axis.
  std::int64_t extent(const std::string& axis) const { return axis_of(axis).first; }
  /// The stride of a named axis, in elements and row-major order.
  std::int64_t stride(const std::string& axis) const { return axis_of(axis).second; }

  /// The operator that makes this variable; nothing for an input.
  std::optional<Operator> output_from() const;
  /// The operators that read it.
  std::vector<Operator> input_to() const;
  /// See tb_var_replace().
  void replace(const Variable& other, bool check = true) const {
    detail::check(tb_var_replace(get(), other.get(), check ? 1 : 0));
  }

  /// Records any elementwise operation: see tb_var_apply().
  static Variable apply(Op op, const std::vector<Variable>& inputs) {
    return make(tb_var_apply, op, handles_of(inputs).data(), detail::length_of(inputs));
  }
  /// Records any formula: see tb_expr_record().
  static std::vector<Variable> record(const Expr& expr, const std::vector<Variable>& inputs) {
    std::vector<tb_var*> handles(
        detail::to_size(detail::ask<std::int32_t>(tb_expr_output_count, expr.get())));
    std::vector<Variable> outputs;
    outputs.reserve(handles.size());
    detail::check(tb_expr_record(expr.get(), handles_of(inputs).data(), detail::length_of(inputs),
                                 handles.data(), detail::length_of(handles)));
    for (tb_var* handle : handles) outputs.push_back(Variable(Handle(handle)));
    return outputs;
  }
  /// See tb_var_reduce().
  Variable reduce(Reduction reduction, const ReduceOptions& how = {}) const {
    return detail::with_c_options(how, [&](const tb_reduce_options* given) {
      return make(tb_var_reduce, reduction, get(), given);
    });
  }
  /// See tb_var_cast().
  Variable cast(DType dtype) const {
    return make(tb_var_cast, get(), static_cast<tb_dtype>(dtype));
  }
  /// See tb_var_slice().
  Variable slice(int axis, std::int64_t start, std::int64_t stop, std::int64_t step = 1) const {
    return make(tb_var_slice, get(), axis, start, stop, step);
  }
  /// See tb_var_select().
  Variable select(int axis, std::int64_t index) const {
    return make(tb_var_select, get(), axis, index);
  }
  /// select() on the first axis.
  template <detail::Integer T>
  Variable operator[](T index) const {
    return select(0, detail::to_index(index));
  }
  /// See tb_var_flip().
  Variable flip(int axis) const { return make(tb_var_flip, get(), axis); }
  /// See tb_var_broadcast_to().
  Variable broadcast_to(const Shape& shape) const {
    return make(tb_var_broadcast_to, get(), shape.data(), detail::length_of(shape));
  }
  /// See tb_var_permute().
  Variable permute(const Axes& axes) const {
    return make(tb_var_permute, get(), axes.data(), detail::length_of(axes));
  }
  /// Reverses the order of the axes.
  Variable transpose() const {
    Axes reversed;
    for (int axis = ndim(); axis-- > 0;) reversed.push_back(axis);
    return permute(reversed);
  }
  /// See tb_var_permute_named().
  Variable permute_named(const Names& names) const {
    return make(tb_var_permute_named, get(), to_string(names).c_str());
  }
  /// permute_named() into the order of `like`.
  Variable permute_like(const Variable& like) const { return permute_named(like.names()); }
  /// See tb_var_rearrange().
  Variable rearrange(const Names& names) const {
    return make(tb_var_rearrange, get(), to_string(names).c_str());
  }
  /// See tb_var_reshape().
  Variable reshape(const Shape& shape, const Names& names = {}) const {
    return make(tb_var_reshape, get(), shape.data(), detail::length_of(shape),
                to_string(names).c_str());
  }
  /// reshape() to the shape and names of `like`.
  Variable reshape_like(const Variable& like) const { return reshape(like.shape(), like.names()); }
  /// See tb_var_with_names().
  Variable with_names(const Names& names) const {
    return make(tb_var_with_names, get(), to_string(names).c_str());
  }
  /// See tb_var_expand_dims_named().
  Variable expand_dims_named(const std::string& name, int axis = -1) const {
    return make(tb_var_expand_dims_named, get(), detail::c_text(name), axis);
  }
  /// Removes every axis of extent 1.
  Variable squeeze() const { return make(tb_var_squeeze_named, get(), nullptr); }
  /// See tb_var_squeeze_named().
  Variable squeeze_named(const Names& names) const {
    return make(tb_var_squeeze_named, get(), to_string(names).c_str());
  }
  /// See tb_var_combine_axes().
  Variable combine_axes(const Names& names, const std::string& name) const {
    return make(tb_var_combine_axes, get(), to_string(names).c_str(), detail::c_text(name));
  }

 private:
  friend class Operator;
  friend class Graph;
  using Handle = detail::Reference<tb_var, tb_var_retain, tb_var_release>;

  explicit Variable(Handle handle) : handle_(std::move(handle)) {}

  template <class Function, class... Arguments>
  static Variable make(Function function, Arguments... arguments) {
    return Variable(Handle(detail::ask<tb_var*>(function, arguments...)));
  }

  static std::vector<tb_var*> handles_of(const std::vector<Variable>& variables) {
    std::vector<tb_var*> handles(variables.size());
    std::transform(variables.begin(), variables.end(), handles.begin(),
                   [](const Variable& v) { return v.get(); });
    return handles;
  }

  std::pair<std::int64_t, std::int64_t> axis_of(const std::string& name) const {
    std::pair<std::int64_t, std::int64_t> axis;
    detail::check(tb_var_get_axis(get(), detail::c_text(name), &axis.first, &axis.second));
    return axis;
  }

  std::vector<Variable> neighbours(decltype(tb_var_get_inputs)* getter) const {
    std::vector<tb_var*> handles(
        detail::to_size(detail::ask<std::int32_t>(getter, get(), nullptr, 0)));
    std::vector<Variable> variables;
    variables.reserve(handles.size());
    detail::ask<std::int32_t>(getter, get(), handles.data(), detail::length_of(handles));
    for (tb_var* handle : handles) variables.push_back(Variable(Handle(handle)));
    return variables;
  }

  Handle handle_;
};

/// Variable::reduce(), under the name that tensors have for it.
inline Variable reduce_new(Reduction reduction, const Variable& x, const ReduceOptions& how = {}) {
  return x.reduce(reduction, how);
}

/// The operator that makes a variable.
class Operator {
 public:
  /// Such as "add" or "reshape": see tb_var_get_operator().
  std::string name() const {
    const char* text = detail::ask<const char*>(tb_var_get_operator, output_.get());
    return text != nullptr ? text : "";
  }
  /// What it reads.
  std::vector<Variable> inputs() const { return output_.neighbours(tb_var_get_inputs); }
  /// What it makes.
  const Variable& output() const { return output_; }

 private:
  friend class Variable;
  explicit Operator(Variable output) : output_(std::move(output)) {}

  Variable output_;
};

inline std::optional<Operator> Variable::output_from() const {
  Operator source(*this);
  if (source.name().empty()) return std::nullopt;
  return source;
}

inline std::vector<Operator> Variable::input_to() const {
  std::vector<Operator> readers;
  for (const Variable& reader : neighbours(tb_var_get_readers)) readers.push_back(Operator(reader));
  return readers;
}

}  // namespace tblob
