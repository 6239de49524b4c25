#include "binding.hpp"
// This needs Python.h before it.
#include <structmember.h>

namespace tblob::python {
namespace {

template <Array T>
void deallocate(PyObject* self) {
  auto* const object = reinterpret_cast<Object<T>*>(self);
  if (object->weak_references != nullptr) PyObject_ClearWeakRefs(self);
  {
    [[maybe_unused]] const LockFor<T> lock;
    object->value.~T();
  }
  PyObject_Free(self);
  Py_DECREF(Object<T>::type);
}

/// False unless these are Python's own integers, and fit.
bool read_plain_extents(std::span<PyObject* const> items, Shape& shape) {
  for (PyObject* const item : items) {
    int beyond = 0;
    if (!PyLong_CheckExact(item)) return false;
    shape.push_back(PyLong_AsLongLongAndOverflow(item, &beyond));
    if (beyond != 0) return false;
  }
  return true;
}

/// A Python method would take twice as long as NumPy's. So this does the usual case, and leaves
/// every other call, and every refusal, to the method of tblob/_array.py.
PyObject* reshape_quickly(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                          PyObject* keywords) {
  return from_slot([&] {
    std::span extents(arguments, count);
    if (count == 1 && PyTuple_CheckExact(arguments[0])) extents = items_of(arguments[0]);
    Shape shape;
    tb_tensor* view = nullptr;
    if (keywords == nullptr && count > 0 && read_plain_extents(extents, shape) &&
        tb_reshape(inside<Tensor>(self)->get(), shape.data(), detail::length_of(shape), &view) ==
            TB_OK)
      return box(Tensor::adopt(view));
    const nb::object method = nb::handle(self).attr("_reshape");
    return checked(ParkAtExit::around(
        [&] { return PyObject_Vectorcall(method.ptr(), arguments, count, keywords); }));
  });
}

template <Array T>
nb::object make_type(const char* name, Slots slots) {
  static std::array<PyMemberDef, 2> members{
      {{"__weaklistoffset__", T_PYSSIZET, offsetof(Object<T>, weak_references), READONLY,
        nullptr}}};
  add_operators(slots);
  add_indexing<T>(slots);
  slots.insert(slots.end(),
               {slot(Py_tp_dealloc, deallocate<T>), {Py_tp_members, members.data()}, {}});
  PyType_Spec spec{name, sizeof(Object<T>), 0, Py_TPFLAGS_DEFAULT, slots.data()};
  nb::object type = checked(PyType_FromSpec(&spec));
  Object<T>::type = reinterpret_cast<PyTypeObject*>(type.inc_ref().ptr());
  return type;
}

}  // namespace

void bind_types(nb::module_& module) {
  static std::array<PyMethodDef, 2> methods{
      {{"reshape", as_method(reshape_quickly), METH_FASTCALL | METH_KEYWORDS,
        "reshape($self, /, shape, *extents, order='C', copy=None)\n--\n\n"
        "The elements under another shape, given as a tuple or as extents, of which one may be "
        "-1.\n"
        "It is a view where the strides allow. `copy` is as in the function `reshape`."}}};
  VariableLock::holder = nb::list().release();
  module.attr("Variable") = make_type<Variable>("tblob.Variable", {});
  module.attr("Tensor") =
      make_type<Tensor>("tblob.Tensor", {slot(Py_bf_getbuffer, get_buffer),
                                         slot(Py_bf_releasebuffer, release_buffer),
                                         {Py_tp_methods, methods.data()}});
  module.attr("Tensor").attr("__dlpack_c_exchange_api__") = exchange_table();
}

}  // namespace tblob::python
