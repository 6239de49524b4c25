#include "fuse/dispatch.hpp"

#include <unordered_map>

#include "binding.hpp"
#include "fuse/operations.hpp"

namespace tblob::python::fuse {
namespace {

struct Known {
  int operation = -1;
  int inputs = 0;
  bool takes_out = false;
  nb::handle handler;
  std::int64_t least = 0;
};

/// It is filled while tblob/_fuse is imported, and only read from then on.
std::unordered_map<PyObject*, Known>& known_functions() {
  static auto& known = *new std::unordered_map<PyObject*, Known>;
  return known;
}

const Known* find_known(nb::handle function) {
  const auto found = known_functions().find(function.ptr());
  return found != known_functions().end() ? &found->second : nullptr;
}

bool is_tensor(PyObject* object) {
  return is_stand_in(object) ? stand_in_of(object).state.is_tensor
                             : inside<Tensor>(object) != nullptr;
}

/// Whether no code but NumPy's own will see the arrays that go with this one.
bool is_ordinary(PyObject* object) {
  return is_stand_in(object) || as_array(object) != nullptr || PyFloat_Check(object) ||
         PyLong_Check(object) || object == Py_None || scalar_type_of(object);
}

Loan::Use use_by(Objects operands) {
  return std::ranges::all_of(operands, is_ordinary) ? Loan::Use::kReading : Loan::Use::kAnything;
}

PyObject* call_operator(tb_op op, PyObject* a, PyObject* b, bool is_in_place) {
  switch (op) {
    case TB_OP_ADD: return (is_in_place ? PyNumber_InPlaceAdd : PyNumber_Add)(a, b);
    case TB_OP_SUBTRACT: return (is_in_place ? PyNumber_InPlaceSubtract : PyNumber_Subtract)(a, b);
    case TB_OP_MULTIPLY: return (is_in_place ? PyNumber_InPlaceMultiply : PyNumber_Multiply)(a, b);
    case TB_OP_DIVIDE:
      return (is_in_place ? PyNumber_InPlaceTrueDivide : PyNumber_TrueDivide)(a, b);
    case TB_OP_FLOOR_DIVIDE:
      return (is_in_place ? PyNumber_InPlaceFloorDivide : PyNumber_FloorDivide)(a, b);
    case TB_OP_REMAINDER:
      return (is_in_place ? PyNumber_InPlaceRemainder : PyNumber_Remainder)(a, b);
    case TB_OP_POW: return (is_in_place ? PyNumber_InPlacePower : PyNumber_Power)(a, b, Py_None);
    case TB_OP_BITWISE_AND: return (is_in_place ? PyNumber_InPlaceAnd : PyNumber_And)(a, b);
    case TB_OP_BITWISE_OR: return (is_in_place ? PyNumber_InPlaceOr : PyNumber_Or)(a, b);
    case TB_OP_BITWISE_XOR: return (is_in_place ? PyNumber_InPlaceXor : PyNumber_Xor)(a, b);
    case TB_OP_BITWISE_LEFT_SHIFT:
      return (is_in_place ? PyNumber_InPlaceLshift : PyNumber_Lshift)(a, b);
    case TB_OP_BITWISE_RIGHT_SHIFT:
      return (is_in_place ? PyNumber_InPlaceRshift : PyNumber_Rshift)(a, b);
    case TB_OP_NEGATIVE: return PyNumber_Negative(a);
    case TB_OP_POSITIVE: return PyNumber_Positive(a);
    case TB_OP_ABS: return PyNumber_Absolute(a);
    case TB_OP_BITWISE_INVERT: return PyNumber_Invert(a);
    default:
      return PyObject_RichCompare(
          a, b, static_cast<int>(std::ranges::find(kComparisons, op) - kComparisons.begin()));
  }
}

nb::object try_operation(const Known& known, Arguments arguments) {
  static const nb::handle kOut = interned("out");
  const Objects all = arguments.all();
  if (known.operation < 0 || arguments.count < known.inputs) return {};
  const Objects inputs = all.first(known.inputs);
  nb::handle out;
  if (all.size() > inputs.size()) {
    const bool is_out = all.size() == inputs.size() + 1 && known.takes_out &&
                        (arguments.count > known.inputs ||
                         PyUnicode_Compare(kOut.ptr(), items_of(arguments.keywords)[0]) == 0);
    if (!is_out) return {};
    out = all.back();
    if (arguments.count == known.inputs && PyTuple_CheckExact(out.ptr()) && Py_SIZE(out.ptr()) == 1)
      out = items_of(out)[0];
    if (out.is_none()) out = {};
  }
  if (std::ranges::none_of(inputs, is_stand_in) && !(out && is_stand_in(out))) return {};
  return record_elementwise(known.operation, inputs, out, Caller::kUfunc);
}

nb::object try_handler(const Known& known, nb::handle function, Arguments arguments) {
  const auto is_large = [&](PyObject* value) { return work_of(value) >= known.least; };
  if (!known.handler || std::ranges::none_of(arguments.positional(), is_large)) return {};
  SmallVector<PyObject*, 8> values{function.ptr()};
  values.append(arguments.all());
  const nb::object result = checked(ParkAtExit::around([&] {
    return PyObject_Vectorcall(known.handler.ptr(), values.data(), arguments.count + 1,
                               arguments.keywords);
  }));
  return result.is(Py_NotImplemented) ? nb::object() : result;
}

/// None of the known functions writes its inputs, or a first argument that is no output.
Loan::Use use_by(const Known* known, Arguments arguments) {
  if (known == nullptr || arguments.count == 0) return Loan::Use::kAnything;
  const Objects rest =
      arguments.all().subspan(std::min<Py_ssize_t>(std::max(known->inputs, 1), arguments.count));
  return std::ranges::any_of(rest, is_stand_in) ? Loan::Use::kAnything : use_by(arguments.all());
}

}  // namespace

std::int64_t work_of(nb::handle object) {
  std::int64_t most = -1;
  if (PyList_CheckExact(object.ptr()) || PyTuple_CheckExact(object.ptr())) {
    for (const nb::handle item : object)
      most = std::max(most, is_stand_in(item) ? work_of(item) : -1);
  }
  with_state(object, [&](Recording& /*recording*/, const State& state) {
    const Node* const value = state.buffer->value.get();
    most = value != nullptr && state.is_result ? value->weight.work : state.view.count();
    return nb::object();
  });
  return most;
}

nb::object operate(tb_op op, Objects operands, bool is_in_place) {
  // The first operand that is an array decides, except that NumPy's scalars count as arrays.
  const bool is_number_first = !is_stand_in(operands[0]) &&
                               inside<Tensor>(operands[0]) == nullptr &&
                               as_array(operands[0]) == nullptr && !scalar_type_of(operands[0]);
  const bool gives_tensor = is_tensor(is_number_first ? operands.back() : operands[0]);
  if (nb::object result =
          record_elementwise(op, operands, is_in_place ? operands[0] : nullptr,
                             gives_tensor ? Caller::kTensor : Caller::kArrayOperator))
    return result;
  Loan loan(is_in_place ? Loan::Use::kAnything : use_by(operands));
  const auto real = [&](PyObject* operand) {
    return is_stand_in(operand) ? loan.keep(loan.lend(operand)) : operand;
  };
  PyObject* const a = real(operands[0]);
  PyObject* const b = real(operands.back());
  return loan.run([&] { return call_operator(op, a, b, is_in_place); },
                  [&] { return std::string(detail::ask<const char*>(tb_op_name, op)); });
}

nb::object record_own(tb_op op, Objects inputs) {
  return record_elementwise(op, inputs, {}, Caller::kTensor);
}

nb::object dispatch(nb::handle function, Arguments arguments, std::shared_ptr<Recording> recording,
                    nb::handle instead) {
  const Known* const known = find_known(function);
  if (known != nullptr) {
    if (nb::object result = try_operation(*known, arguments)) return result;
    if (nb::object result = try_handler(*known, function, arguments)) return result;
  }
  return call_with_real(function, arguments, Loan(use_by(known, arguments), std::move(recording)),
                        instead);
}

nb::object call_handler(nb::handle function, Arguments arguments) {
  const Known* const known = find_known(function);
  return known != nullptr ? try_handler(*known, function, arguments) : nb::object();
}

nb::object dispatch_ufunc(Arguments arguments) {
  static const nb::handle kCall = interned("__call__");
  if (arguments.count < 2)
    raise(PyExc_TypeError, "__array_ufunc__ takes a ufunc, a method and inputs");
  const nb::handle ufunc = arguments.values[0];
  if (PyUnicode_Check(arguments.values[1]) &&
      PyUnicode_Compare(arguments.values[1], kCall.ptr()) == 0)
    return dispatch(ufunc, arguments.after(2));
  PyObject* name = nb::handle(arguments.values[1]).inc_ref().ptr();
  if (PyUnicode_CheckExact(name)) PyUnicode_InternInPlace(&name);
  const nb::object method = nb::steal(name);
  const Known* const known = find_known(method);
  if (known != nullptr) {
    if (nb::object result = try_handler(*known, ufunc, arguments.after(2))) return result;
  }
  return call_with_real(nb::getattr(ufunc, method), arguments.after(2),
                        Loan(use_by(known, arguments.after(2))));
}

void add_operation(nb::handle function, int operation, int inputs, bool takes_out) {
  Known& known = known_functions()[function.inc_ref().ptr()];
  known.operation = operation;
  known.inputs = inputs;
  known.takes_out = takes_out;
}

void add_handler(nb::handle function, nb::handle handler, std::int64_t least) {
  Known& known = known_functions()[function.inc_ref().ptr()];
  known.handler = handler.inc_ref();
  known.least = least;
}

}  // namespace tblob::python::fuse
