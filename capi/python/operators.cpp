// The operators of Tensor and Variable.
#include "binding.hpp"

namespace tblob::python {
namespace {

/// Text must not get its turn, in which it would be repeated or joined to the tensor's bytes.
nb::object decline(tb_op op, nb::handle object) {
  if (op != TB_OP_EQUAL && op != TB_OP_NOT_EQUAL &&
      (PyUnicode_Check(object.ptr()) || PyBytes_Check(object.ptr())))
    raise(PyExc_TypeError, "an operand of a Tensor cannot be ", class_name(object));
  return nb::not_implemented();
}

int rank_of_kind(DType dtype) {
  switch (dtype_to_dlpack(dtype).code) {
    case kDLBool: return 0;
    case kDLUInt: return 1;
    case kDLInt: return 2;
    case kDLComplex: return 4;
    default: return 3;
  }
}

/// Warns where NumPy refuses: the result is of a higher kind than the tensor that takes it.
void check_in_place(tb_op op, const Tensor& self, const Tensor& other) {
  const DType own = self.dtype();
  const bool is_plain = own != DType::kBool && op != TB_OP_DIVIDE && other.dtype() == own;
  if (is_plain || rank_of_kind(own) >= rank_of_kind(DType::kFloat32)) return;
  tb_dtype flag = TB_DTYPE_AUTO;
  if (tb_result_dtype(op, Operands{self, other}.data(), 2, &flag) != TB_OK) return;
  const auto result = static_cast<DType>(flag);
  if (rank_of_kind(result) > rank_of_kind(own) && dtype_to_dlpack(result).code != kDLComplex) {
    warn(detail::concat("an operator in place casts its ", result, " result to ", own,
                        "; write `x = x ...` to keep it, or pass out= to mean the cast"));
  }
}

/// `out` is None or `left`.
PyObject* operate(tb_op op, nb::handle left, nb::handle right, nb::handle out = Py_None) {
  return from_slot([&]() -> nb::object {
    const std::array sides{left, right};
    std::array<nb::object, 2> operands;
    for (const int i : {0, 1}) {
      if (inside<Tensor>(sides[i]) != nullptr || inside<Variable>(sides[i]) != nullptr) {
        operands[i] = nb::borrow(sides[i]);
      } else if (Tensor tensor = to_tensor(sides[i]); tensor.get() != nullptr) {
        operands[i] = box(std::move(tensor));
      } else {
        return decline(op, sides[i]);
      }
    }
    const Tensor* const a = inside<Tensor>(operands[0]);
    const Tensor* const b = inside<Tensor>(operands[1]);
    if (a == nullptr || b == nullptr) return record(op, nb::make_tuple(operands[0], operands[1]));
    if (!out.is_none()) check_in_place(op, *a, *b);
    return apply_to_tensors(op, {*a, *b}, out);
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
  return operate(kOp, left, right, kInPlace ? left : Py_None);
}

template <bool kInPlace>
PyObject* power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
  return binary<TB_OP_POW, kInPlace>(base, exponent);
}

PyObject* compare(PyObject* left, PyObject* right, int comparison) {
  // In the order of Py_LT to Py_GE.
  constexpr std::array kOps{TB_OP_LESS,      TB_OP_LESS_EQUAL, TB_OP_EQUAL,
                            TB_OP_NOT_EQUAL, TB_OP_GREATER,    TB_OP_GREATER_EQUAL};
  return operate(kOps[comparison], left, right);
}

template <tb_op kOp>
void add_binary(Slots& slots, int plain, int in_place, bool has_in_place) {
  slots.push_back(slot(plain, binary<kOp, false>));
  if (has_in_place) slots.push_back(slot(in_place, binary<kOp, true>));
}

}  // namespace

void add_operators(Slots& slots, bool in_place) {
  add_binary<TB_OP_ADD>(slots, Py_nb_add, Py_nb_inplace_add, in_place);
  add_binary<TB_OP_SUBTRACT>(slots, Py_nb_subtract, Py_nb_inplace_subtract, in_place);
  add_binary<TB_OP_MULTIPLY>(slots, Py_nb_multiply, Py_nb_inplace_multiply, in_place);
  add_binary<TB_OP_DIVIDE>(slots, Py_nb_true_divide, Py_nb_inplace_true_divide, in_place);
  add_binary<TB_OP_FLOOR_DIVIDE>(slots, Py_nb_floor_divide, Py_nb_inplace_floor_divide, in_place);
  add_binary<TB_OP_REMAINDER>(slots, Py_nb_remainder, Py_nb_inplace_remainder, in_place);
  add_binary<TB_OP_BITWISE_AND>(slots, Py_nb_and, Py_nb_inplace_and, in_place);
  add_binary<TB_OP_BITWISE_OR>(slots, Py_nb_or, Py_nb_inplace_or, in_place);
  add_binary<TB_OP_BITWISE_XOR>(slots, Py_nb_xor, Py_nb_inplace_xor, in_place);
  add_binary<TB_OP_BITWISE_LEFT_SHIFT>(slots, Py_nb_lshift, Py_nb_inplace_lshift, in_place);
  add_binary<TB_OP_BITWISE_RIGHT_SHIFT>(slots, Py_nb_rshift, Py_nb_inplace_rshift, in_place);
  if (in_place) slots.push_back(slot(Py_nb_inplace_power, power<true>));
  slots.insert(
      slots.end(),
      {slot(Py_nb_power, power<false>), slot(Py_tp_richcompare, compare),
       slot(Py_nb_negative, unary<TB_OP_NEGATIVE>), slot(Py_nb_positive, unary<TB_OP_POSITIVE>),
       slot(Py_nb_absolute, unary<TB_OP_ABS>), slot(Py_nb_invert, unary<TB_OP_BITWISE_INVERT>)});
}

}  // namespace tblob::python
