// The operators of Tensor and Variable.
#include "binding.hpp"
#include "fuse/dispatch.hpp"

namespace tblob::python {
namespace {

bool is_text(nb::handle object) {
  return PyUnicode_Check(object.ptr()) || PyBytes_Check(object.ptr());
}

/// As NumPy's integers do, `[0] * n` repeats the list.
bool repeats(nb::handle count, nb::handle items) {
  if (!is_number(count)) return false;
  const PySequenceMethods* const sequence = Py_TYPE(items.ptr())->tp_as_sequence;
  const std::uint8_t code = dtype_to_dlpack(inside<Tensor>(count)->dtype()).code;
  return sequence != nullptr && sequence->sq_repeat != nullptr &&
         (code == kDLInt || code == kDLUInt);
}

/// The usual operands, none of which has operators that must come first.
bool is_plain(nb::handle object) {
  return inside<Tensor>(object) != nullptr || inside<Variable>(object) != nullptr ||
         PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr()) || is_plain_array(object);
}

/// Whether a variable may be one that a tensor would share memory with.
bool is_view(const Operator& source) {
  constexpr std::array kViews{"slice",
                              "select",
                              "flip",
                              "broadcast_to",
                              "permute",
                              "permute_named",
                              "rearrange",
                              "reshape",
                              "with_names",
                              "expand_dims_named",
                              "squeeze_named",
                              "combine_axes",
                              "sliding_window_view",
                              "diagonal",
                              "bitcast",
                              "real",
                              "imag"};
  return std::find(kViews.begin(), kViews.end(), source.name()) != kViews.end();
}

/// `x += y` on a Variable. A graph has no memory, so this can do what a Tensor does only if the
/// change would show through nothing but this object.
nb::object record_in_place(tb_op op, nb::handle self, nb::handle other) {
  const VariableLock lock;
  Variable& x = reinterpret_cast<Object<Variable>*>(self.ptr())->value;
  const std::optional<Operator> source = x.output_from();
  const std::vector<Operator> readers = x.input_to();
  const bool is_computed = source && !is_view(*source);
  Variable result = Variable::apply(Op{op}, variables_of(nb::make_tuple(self, other)));
  if (is_computed && x.shape().empty()) return box(std::move(result));  // it stands for a number
  if (!is_computed || std::any_of(readers.begin(), readers.end(), is_view)) {
    raise(PyExc_TypeError,
          "an operator in place cannot change a Variable that is an input or a "
          "view, or that has views: write `x = x + y` for a new one");
  }
  if (result.shape() != x.shape())
    raise(PyExc_ValueError, "a result of shape ", result.shape(), " does not fit in place of ",
          x.shape());
  // A copy of no elements raises where a Tensor would refuse the cast.
  copy(Tensor::empty({0}, x.dtype()), Tensor::empty({0}, result.dtype()), result_options());
  x = result.dtype() == x.dtype() ? result : result.cast(x.dtype());
  return nb::borrow(self);
}

PyObject* operate(tb_op op, nb::handle left, nb::handle right, bool is_in_place = false) {
  return from_slot([&]() -> nb::object {
    is_in_place = is_in_place && !is_number(left);
    if ((fuse::is_stand_in(left) && inside<Variable>(right) == nullptr) ||
        (fuse::is_stand_in(right) && inside<Variable>(left) == nullptr))
      return fuse::operate(op, std::array{left.ptr(), right.ptr()}, is_in_place);
    if (is_in_place && inside<Variable>(left) != nullptr) return record_in_place(op, left, right);
    if (op == TB_OP_MULTIPLY && (repeats(left, right) || repeats(right, left)))
      return nb::not_implemented();
    const std::array sides{left, right};
    std::array<nb::object, 2> operands;
    for (const int i : {0, 1}) {
      if (inside<Tensor>(sides[i]) != nullptr || inside<Variable>(sides[i]) != nullptr) {
        operands[i] = nb::borrow(sides[i]);
        continue;
      }
      if (is_text(sides[i])) {
        if (op == TB_OP_EQUAL || op == TB_OP_NOT_EQUAL) return nb::not_implemented();
        // It must not get its turn, in which it would be repeated or joined to the tensor's bytes.
        raise(PyExc_TypeError, "an operand of a Tensor cannot be ", class_name(sides[i]));
      }
      if (!is_plain(sides[i]) && !is_in_place && inside<Tensor>(sides[1 - i]) != nullptr) {
        nb::object theirs = call_python("tblob._dispatch", "by_other_library",
                                        detail::ask<const char*>(tb_op_name, op), left, right);
        if (!theirs.is_none()) return theirs;
      }
      // Declining an operator in place would have Python drop the update, and make a new object.
      Tensor tensor = is_in_place ? require_tensor(sides[i]) : to_tensor(sides[i]);
      if (tensor.get() == nullptr) return nb::not_implemented();
      operands[i] = box(std::move(tensor));
    }
    const Tensor* const a = inside<Tensor>(operands[0]);
    const Tensor* const b = inside<Tensor>(operands[1]);
    if (a != nullptr && b != nullptr)
      return apply_to_tensors(op, {*a, *b}, is_in_place ? left : Py_None);
    if (is_in_place)
      raise(PyExc_TypeError, "a Variable has no values to write into a Tensor: write `x = x + y`");
    return record(op, nb::make_tuple(operands[0], operands[1]));
  });
}

template <tb_op kOp>
PyObject* unary(PyObject* x) {
  return from_slot([&] {
    const Tensor* const tensor = inside<Tensor>(x);
    return tensor != nullptr ? apply_to_tensors(kOp, {*tensor})
                             : record(kOp, nb::make_tuple(nb::handle(x)));
  });
}

template <tb_op kOp, bool kInPlace>
PyObject* binary(PyObject* left, PyObject* right) {
  return operate(kOp, left, right, kInPlace);
}

template <bool kInPlace>
PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
  return binary<TB_OP_POW, kInPlace>(base, exponent);
}

PyObject* compare(PyObject* left, PyObject* right, int comparison) {
  return operate(kComparisons[comparison], left, right);
}

}  // namespace

void add_operators(Slots& slots) {
  for_each_binary_operator([&]<tb_op kOp>(int plain, int in_place) {
    slots.insert(slots.end(), {slot(plain, binary<kOp, false>), slot(in_place, binary<kOp, true>)});
  });
  slots.push_back(slot(Py_nb_inplace_power, power<true>));
  slots.insert(
      slots.end(),
      {slot(Py_nb_power, power<false>), slot(Py_tp_richcompare, compare),
       slot(Py_nb_negative, unary<TB_OP_NEGATIVE>), slot(Py_nb_positive, unary<TB_OP_POSITIVE>),
       slot(Py_nb_absolute, unary<TB_OP_ABS>), slot(Py_nb_invert, unary<TB_OP_BITWISE_INVERT>)});
}

}  // namespace tblob::python
