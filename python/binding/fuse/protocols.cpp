// The slots of the stand-in's type.
#include "binding.hpp"
#include "fuse/dispatch.hpp"
#include "fuse/operations.hpp"
// This needs Python.h before it.
#include <structmember.h>

namespace tblob::python::fuse {
namespace {

std::array<nb::handle, 2> methods;

/// The operators that are not recorded, and the conversions.
template <auto kOperator, Loan::Use kUse = Loan::Use::kReading, class... Others>
PyObject* on_real(PyObject* self, Others... others) {
  return from_slot([&] {
    Loan loan(kUse);
    const std::tuple real{loan.keep(loan.lend(self)), loan.keep(loan.lend(others))...};
    return loan.run([&] { return std::apply(kOperator, real); },
                    [] { return "an operator or a conversion"; });
  });
}

template <tb_op kOp>
PyObject* record_unary(PyObject* x) {
  return from_slot([&] { return operate(kOp, std::array{x}, false); });
}

template <tb_op kOp, bool kInPlace>
PyObject* record_binary(PyObject* left, PyObject* right) {
  return from_slot([&] { return operate(kOp, std::array{left, right}, kInPlace); });
}

template <bool kInPlace>
PyObject* record_power(PyObject* base, PyObject* exponent, PyObject* modulus) {
  if (modulus != Py_None) return on_real<PyNumber_Power>(base, exponent, modulus);
  return record_binary<TB_OP_POW, kInPlace>(base, exponent);
}

PyObject* record_comparison(PyObject* left, PyObject* right, int comparison) {
  return from_slot([&] {
    return operate(kComparisons[comparison], std::array{left, right}, false);
  });
}

PyObject* get_subscript(PyObject* self, PyObject* key) {
  return from_slot([&] {
    static const nb::handle kName = interned("__getitem__");
    if (nb::object result = record_get(self, key)) return result;
    if (nb::object result = call_handler(kName, {std::array{self, key}.data(), 2})) return result;
    Loan loan(Loan::Use::kReading);
    const std::array real{loan.keep(loan.lend(self)), loan.keep(loan.lend(key))};
    return loan.run([&] { return PyObject_GetItem(real[0], real[1]); }, [] { return "indexing"; });
  });
}

PyObject* get_entry(PyObject* self, Py_ssize_t index) {
  return from_slot([&] { return checked(get_subscript(self, nb::int_(index).ptr())); });
}

int set_subscript(PyObject* self, PyObject* key, PyObject* value) {
  return from_slot([&] {
    if (value != nullptr && record_set(self, key, value)) return;
    Loan loan(Loan::Use::kAnything);
    const std::array real{loan.keep(loan.lend(self)), loan.keep(loan.lend(key)),
                          value != nullptr ? loan.keep(loan.lend(value)) : nullptr};
    loan.run(
        [&] {
          const int status = value != nullptr ? PyObject_SetItem(real[0], real[1], real[2])
                                              : PyObject_DelItem(real[0], real[1]);
          return status == 0 ? nb::none().release().ptr() : nullptr;
        },
        [] { return "an assignment"; });
  });
}

Py_ssize_t get_length(PyObject* self) {
  const nb::object length = nb::steal(from_slot([&] {
    nb::object known = with_state(self, [](Recording& /*recording*/, State& state) -> nb::object {
      return nb::int_(view_of(state).shape[0]);
    });
    return known ? known : nb::int_(nb::len(detached(self)));
  }));
  return length ? PyLong_AsSsize_t(length.ptr()) : -1;
}

/// Those that need no elements. No object for any other.
nb::object layout_attribute(State& state, nb::handle name) {
  static const std::array kNames{interned("shape"),  interned("ndim"),   interned("size"),
                                 interned("T"),      interned("dtype"),  interned("itemsize"),
                                 interned("nbytes"), interned("strides")};
  enum { kShape, kNdim, kSize, kT, kDType, kItemsize, kNbytes, kStrides };
  const DType dtype = state.view.dtype;
  switch (std::ranges::find(kNames, name.ptr(), &nb::handle::ptr) - kNames.begin()) {
    case kShape: return tuple_of(view_of(state).shape.list());
    case kNdim: return nb::int_(state.view.ndim());
    case kSize: return nb::int_(view_of(state).count());
    case kItemsize: return nb::int_(itemsize(dtype));
    case kNbytes: return nb::int_(view_of(state).bytes());
    case kDType:
      if (state.is_tensor) return call_python("tblob._dtypes", "numbered", static_cast<int>(dtype));
      return state.real ? state.real.attr("dtype") : nb::borrow(descriptor_of(dtype));
    case kT: {
      View view = view_of(state);
      std::ranges::reverse(view.shape);
      std::ranges::reverse(view.strides);
      return view_of(state, view);
    }
    case kStrides: {
      PerAxis strides = state.view.strides;
      for (std::int64_t& stride : strides) stride *= itemsize(dtype);
      return state.is_tensor ? nb::object() : tuple_of(strides.list());
    }
    default: return {};
  }
}

PyObject* get_attribute(PyObject* self, PyObject* name) {
  return from_slot([&]() -> nb::object {
    static const nb::handle kClass = interned("__class__");
    if (nb::object known = with_state(self, [&](Recording& /*recording*/, State& state) {
          return layout_attribute(state, name);
        }))
      return known;
    if (!is_stand_in(self)) return nb::getattr(self, name);
    const bool is_tensor = stand_in_of(self).state.is_tensor;
    const nb::handle real_type(is_tensor ? Object<Tensor>::type : array_type());
    if (kClass.is(name)) return nb::borrow(real_type);
    // A method, or whether a value's use ends with the attribute, which else detaches it.
    const nb::handle found = PyDict_GetItemWithError(methods[is_tensor ? 1 : 0].ptr(), name);
    if (!found)
      raise(PyExc_AttributeError, "'", is_tensor ? "tblob.Tensor" : "numpy.ndarray",
            "' object has no attribute '", text_of(name), "'");
    if (found.is(Py_False)) return nb::getattr(detached(self), name);
    if (!found.is(Py_True)) return checked(PyMethod_New(found.ptr(), self));
    return checked(on_real<PyObject_GetAttr>(self, name));
  });
}

int set_attribute(PyObject* self, PyObject* name, PyObject* value) {
  return from_slot([&] {
    if (PyObject_SetAttr(detached(self).ptr(), name, value) != 0) nb::raise_python_error();
  });
}

int lend_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = nullptr;
  return from_slot([&] {
    if (PyObject_GetBuffer(plain_array(self).ptr(), view, flags) != 0) nb::raise_python_error();
  });
}

PyObject* array_ufunc(PyObject* /*self*/, PyObject* const* values, Py_ssize_t count,
                      PyObject* keywords) {
  return from_slot([&] { return dispatch_ufunc({values, count, keywords}); });
}

}  // namespace

nb::object make_stand_in_type() {
  static std::array<PyMemberDef, 2> members{
      {{"__weaklistoffset__", T_PYSSIZET, offsetof(StandIn, weak_references), READONLY, nullptr}}};
  static std::array<PyMethodDef, 2> own{
      {{"__array_ufunc__", as_method(array_ufunc), METH_FASTCALL | METH_KEYWORDS, nullptr}}};
  constexpr Loan::Use kReading = Loan::Use::kReading;
  Slots slots{slot(Py_tp_dealloc, destroy_stand_in),
              {Py_tp_members, members.data()},
              {Py_tp_methods, own.data()},
              slot(Py_tp_getattro, get_attribute),
              slot(Py_tp_setattro, set_attribute),
              slot(Py_tp_iter, PySeqIter_New),
              slot(Py_tp_richcompare, record_comparison),
              slot(Py_bf_getbuffer, lend_buffer),
              slot(Py_mp_length, get_length),
              slot(Py_sq_length, get_length),
              slot(Py_mp_subscript, get_subscript),
              slot(Py_mp_ass_subscript, set_subscript),
              slot(Py_sq_item, get_entry),
              slot(Py_nb_power, record_power<false>),
              slot(Py_nb_inplace_power, record_power<true>),
              slot(Py_nb_negative, record_unary<TB_OP_NEGATIVE>),
              slot(Py_nb_positive, record_unary<TB_OP_POSITIVE>),
              slot(Py_nb_absolute, record_unary<TB_OP_ABS>),
              slot(Py_nb_invert, record_unary<TB_OP_BITWISE_INVERT>),
              slot(Py_nb_matrix_multiply, &on_real<PyNumber_MatrixMultiply, kReading, PyObject*>),
              slot(Py_nb_inplace_matrix_multiply,
                   &on_real<PyNumber_InPlaceMatrixMultiply, Loan::Use::kAnything, PyObject*>),
              slot(Py_nb_divmod, &on_real<PyNumber_Divmod, kReading, PyObject*>)};
  for_each_binary_operator([&]<tb_op kOp>(int plain, int in_place) {
    slots.insert(slots.end(), {slot(plain, record_binary<kOp, false>),
                               slot(in_place, record_binary<kOp, true>)});
  });
  slots.push_back({});
  PyType_Spec spec{"tblob._StandIn", sizeof(StandIn), 0,
                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots.data()};
  nb::object type = checked(PyType_FromSpec(&spec));
  StandIn::type = reinterpret_cast<PyTypeObject*>(type.inc_ref().ptr());
  return type;
}

void set_methods(nb::handle of_arrays, nb::handle of_tensors) {
  methods = {of_arrays.inc_ref(), of_tensors.inc_ref()};
}

}  // namespace tblob::python::fuse
