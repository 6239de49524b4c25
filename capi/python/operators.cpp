// The operators of Tensor.
#include "binding.hpp"

namespace tblob::python {
namespace {

using Class = nb::class_<Tensor>;

enum class Side : std::uint8_t { kLeft, kRight, kInPlace };

/// Text must not get its turn, in which it would be repeated or joined to the tensor's bytes.
nb::object decline(tb_op op, nb::handle object) {
  if (op != TB_OP_EQUAL && op != TB_OP_NOT_EQUAL &&
      (PyUnicode_Check(object.ptr()) || PyBytes_Check(object.ptr()))) {
    nb::raise_type_error("an operand of a Tensor cannot be %s", nb::inst_name(object).c_str());
  }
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
  warn_if_unflagged(self);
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

void bind_operator(Class& type, const std::string& name, tb_op op, Side side) {
  const auto run = [op, side](nb::pointer_and_handle<Tensor> self,
                              nb::handle object) -> nb::object {
    const Tensor other = to_tensor(object);
    if (other.get() == nullptr) return decline(op, object);
    if (side == Side::kInPlace) check_in_place(op, *self.p, other);
    if (side == Side::kRight) return nb::cast(run_op(op, {other, *self.p}, nullptr));
    Tensor result = run_op(op, {*self.p, other}, side == Side::kInPlace ? self.p : nullptr);
    return side == Side::kInPlace ? nb::borrow(self.h) : nb::cast(std::move(result));
  };
  const std::string signature = "def " + name + "(self, other: _Operand, /) -> Tensor";
  type.def(name.c_str(), run, "other"_a.none(), nb::sig(signature.c_str()));
}

}  // namespace

void bind_operators(Class& type) {
  using Named = std::initializer_list<std::pair<std::string, tb_op>>;
  for (const auto& [name, op] : Named{{"add", TB_OP_ADD},
                                      {"sub", TB_OP_SUBTRACT},
                                      {"mul", TB_OP_MULTIPLY},
                                      {"truediv", TB_OP_DIVIDE},
                                      {"floordiv", TB_OP_FLOOR_DIVIDE},
                                      {"mod", TB_OP_REMAINDER},
                                      {"pow", TB_OP_POW},
                                      {"and", TB_OP_BITWISE_AND},
                                      {"or", TB_OP_BITWISE_OR},
                                      {"xor", TB_OP_BITWISE_XOR},
                                      {"lshift", TB_OP_BITWISE_LEFT_SHIFT},
                                      {"rshift", TB_OP_BITWISE_RIGHT_SHIFT}}) {
    bind_operator(type, "__" + name + "__", op, Side::kLeft);
    bind_operator(type, "__r" + name + "__", op, Side::kRight);
    bind_operator(type, "__i" + name + "__", op, Side::kInPlace);
  }
  for (const auto& [name, op] : Named{{"__eq__", TB_OP_EQUAL},
                                      {"__ne__", TB_OP_NOT_EQUAL},
                                      {"__lt__", TB_OP_LESS},
                                      {"__le__", TB_OP_LESS_EQUAL},
                                      {"__gt__", TB_OP_GREATER},
                                      {"__ge__", TB_OP_GREATER_EQUAL}}) {
    bind_operator(type, name, op, Side::kLeft);
  }
  for (const auto& unary : Named{{"__neg__", TB_OP_NEGATIVE},
                                 {"__pos__", TB_OP_POSITIVE},
                                 {"__abs__", TB_OP_ABS},
                                 {"__invert__", TB_OP_BITWISE_INVERT}}) {
    type.def(unary.first.c_str(),
             [op = unary.second](const Tensor& t) { return run_op(op, {t}, nullptr); });
  }
  type.attr("__hash__") = nb::none();
}

}  // namespace tblob::python
