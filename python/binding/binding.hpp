// What the parts of the compiled module share. All of it goes through the C ABI. The module is
// private: the package's Python gives the public functions their names, defaults and docstrings.
#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "ndarrays.hpp"

namespace tblob::python {

/// From a Tensor, any DLPack producer, a buffer, nested lists, or a number, which becomes a weak
/// scalar. No tensor if the object is none of these.
Tensor to_tensor(nb::handle object);
Tensor require_tensor(nb::handle object);
/// The same, for a tensor that goes before the object does, and so need not keep it alive.
Tensor input_of(nb::handle object);
std::vector<Tensor> tensors_of(nb::handle objects);
/// Any other operand becomes a constant.
std::vector<Variable> variables_of(nb::handle objects);
/// The object's own memory, and never a copy.
Tensor require_output(nb::handle object);
/// An operand that is about to be written to elements of this dtype. Python's numbers must fit,
/// unless they may saturate.
Tensor value_for(nb::handle object, DType dtype, bool saturate = false);
/// Whether the library's own cast does what tblob/_lists.py would with this number.
bool is_plain_number(PyObject* object, DType dtype);
bool is_plain_array(nb::handle object);
std::int64_t integer_of(nb::handle object, std::int64_t highest);
std::string text_of(nb::handle object);

/// Converts an argument, and says what is wrong with one that does not fit.
template <class T>
T read(nb::handle object) {
  if constexpr (std::is_same_v<T, nb::handle>) {
    return object;
  } else if constexpr (std::is_same_v<T, bool>) {
    const int truth = PyObject_IsTrue(object.ptr());
    if (truth < 0) nb::raise_python_error();
    return truth != 0;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(integer_of(object, std::numeric_limits<T>::max()));
  } else if constexpr (std::is_same_v<T, double>) {
    const double value = PyFloat_AsDouble(object.ptr());
    if (value == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
    return value;
  } else if constexpr (std::is_same_v<T, Order>) {
    const std::string order = text_of(object);
    if (order != "C" && order != "F" && order != "K")
      raise(PyExc_ValueError, "the order is '", order, "' and not 'C', 'F' or 'K'");
    return order == "C" ? Order::kC : order == "F" ? Order::kF : Order::kAny;
  } else if constexpr (std::is_same_v<T, DType>) {
    static const nb::handle kFlag = interned("_flag");
    if (!PyUnicode_Check(object.ptr()))
      return static_cast<DType>(read<tb_dtype>(object.attr(kFlag)));
    const std::string name = text_of(object);
    return static_cast<DType>(
        detail::ask<tb_dtype>(tb_dtype_from_name, detail::c_text(name, TB_ERROR_DTYPE)));
  } else if constexpr (std::is_same_v<T, Shape> || std::is_same_v<T, Axes>) {
    using Integer = std::decay_t<decltype(T()[0])>;
    T values;
    for (const nb::handle item : object) values.push_back(read<Integer>(item));
    return values;
  } else {
    return T(text_of(object));
  }
}

/// For a call on `model`, which also takes NumPy's order "A": column-major if `model` is only that.
Order order_like(const Tensor& model, nb::handle order);

/// Python's copy=None, False and True.
inline CopyMode copy_mode(nb::handle copy) {
  if (copy.is_none()) return TB_COPY_IF_NEEDED;
  return read<bool>(copy) ? TB_COPY_ALWAYS : TB_COPY_NEVER;
}

/// For a result that may go to an `out`, which must not be of a lower kind, or else keeps its
/// inputs' memory order. Both are as in NumPy.
inline Options result_options(bool saturate = false, int threads = 0) {
  return {.saturate = saturate, .threads = threads, .same_kind = true, .keep_order = true};
}

/// Tensors, variables and the module's own classes choose among overloads, so nanobind reads them.
template <class T>
concept IsDispatched = Array<T> || std::is_same_v<T, Expr> || std::is_same_v<T, Graph>;

template <class T>
using Raw = std::conditional_t<IsDispatched<T>, const T&, nb::handle>;

template <class T>
decltype(auto) read_raw(Raw<T> argument) {
  if constexpr (IsDispatched<T>) {
    return argument;
  } else {
    return read<T>(argument);
  }
}

/// Adds a function whose arguments go by position.
template <class Result, class... Parameters>
void define(nb::module_& module, const char* name, Result (*function)(Parameters...)) {
  module.def(
      name,
      [function](Raw<std::decay_t<Parameters>>... arguments) -> Result {
        [[maybe_unused]] const LockFor<Result, std::decay_t<Parameters>...> lock;
        return function(read_raw<std::decay_t<Parameters>>(arguments)...);
      },
      (std::ignore = sizeof(Parameters), nb::arg().none())...);
}

template <class List>
nb::tuple tuple_of(const List& integers) {
  nb::object items = checked(PyTuple_New(std::ssize(integers)));
  for (Py_ssize_t i = 0; i < std::ssize(integers); ++i)
    PyTuple_SET_ITEM(items.ptr(), i, checked(PyLong_FromLongLong(integers[i])).release().ptr());
  return nb::steal<nb::tuple>(items.release());
}

/// Runs `into(output)`, or `make()` if `out` is None. An `out` that is a Tensor is returned itself.
/// `elements` is as for Unlocked.
template <class Into, class Make>
nb::object write_result(nb::handle out, std::int64_t elements, const Into& into, const Make& make) {
  Tensor result = out.is_none() ? Tensor() : require_output(out);
  {
    const Unlocked unlocked(out.is_none() ? elements : std::max(elements, result.count()));
    if (out.is_none()) {
      result = make();
    } else {
      into(result);
    }
  }
  if (out.is_none()) return box_result(std::move(result));
  return inside<Tensor>(out) != nullptr ? nb::borrow(out) : box(std::move(result));
}

/// No tensor unless the producer's type has DLPack's C exchange table, and that can be used.
Tensor import_through_table(nb::handle producer);
/// From any DLPack producer. No tensor for another kind of object, or for a NumPy array that DLPack
/// cannot describe, since there may be another way.
Tensor from_producer(nb::handle object, CopyMode copy, bool to_cpu = false);
/// A view through which nothing can be written. It has no axis names.
Tensor read_only_view(const Tensor& tensor);
/// An export that from_producer() recognises when it comes back.
DLManagedTensorVersioned* export_versioned(const Tensor& tensor, std::uint64_t flags = 0);
nb::object exchange_table();
int get_buffer(PyObject* self, Py_buffer* view, int flags);
void release_buffer(PyObject* self, Py_buffer* view);

nb::object apply_to_tensors(tb_op op, const Operands& inputs, nb::handle out = nb::none(),
                            const Options& options = result_options());
nb::object record(tb_op op, nb::handle inputs);

using Slots = std::vector<PyType_Slot>;

template <class Function>
PyType_Slot slot(int number, Function* function) {
  return {number, reinterpret_cast<void*>(function)};
}

template <class Function>
PyCFunction as_method(Function* function) {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

/// In the order of Py_LT to Py_GE.
inline constexpr std::array kComparisons{TB_OP_LESS,      TB_OP_LESS_EQUAL, TB_OP_EQUAL,
                                         TB_OP_NOT_EQUAL, TB_OP_GREATER,    TB_OP_GREATER_EQUAL};

/// Calls `add<op>(slot, slot in place)` for the operators of two operands.
template <class Add>
void for_each_binary_operator(const Add& add) {
  add.template operator()<TB_OP_ADD>(Py_nb_add, Py_nb_inplace_add);
  add.template operator()<TB_OP_SUBTRACT>(Py_nb_subtract, Py_nb_inplace_subtract);
  add.template operator()<TB_OP_MULTIPLY>(Py_nb_multiply, Py_nb_inplace_multiply);
  add.template operator()<TB_OP_DIVIDE>(Py_nb_true_divide, Py_nb_inplace_true_divide);
  add.template operator()<TB_OP_FLOOR_DIVIDE>(Py_nb_floor_divide, Py_nb_inplace_floor_divide);
  add.template operator()<TB_OP_REMAINDER>(Py_nb_remainder, Py_nb_inplace_remainder);
  add.template operator()<TB_OP_BITWISE_AND>(Py_nb_and, Py_nb_inplace_and);
  add.template operator()<TB_OP_BITWISE_OR>(Py_nb_or, Py_nb_inplace_or);
  add.template operator()<TB_OP_BITWISE_XOR>(Py_nb_xor, Py_nb_inplace_xor);
  add.template operator()<TB_OP_BITWISE_LEFT_SHIFT>(Py_nb_lshift, Py_nb_inplace_lshift);
  add.template operator()<TB_OP_BITWISE_RIGHT_SHIFT>(Py_nb_rshift, Py_nb_inplace_rshift);
}

void add_operators(Slots& slots);
template <Array T>
void add_indexing(Slots& slots);

void bind_constants(nb::module_& module);
void bind_types(nb::module_& module);
void bind_queries(nb::module_& module);
void bind_views(nb::module_& module);
void bind_creation(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_buffers(nb::module_& module);
void bind_arrow(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_joining(nb::module_& module);
void bind_movements(nb::module_& module);
void bind_fuse(nb::module_& module);

}  // namespace tblob::python
