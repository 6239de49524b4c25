// What tblob/_fuse calls.
#include "binding.hpp"
#include "fuse/dispatch.hpp"
#include "fuse/operations.hpp"

namespace tblob::python {
namespace {

using fuse::Arguments;

nb::object or_not_implemented(nb::object result) {
  return result ? std::move(result) : nb::not_implemented();
}

/// A function whose first `kLeast` arguments are its own, and whose others are for a further call.
template <nb::object (*kBody)(Arguments), Py_ssize_t kLeast>
PyObject* forwarding(PyObject* /*module*/, PyObject* const* values, Py_ssize_t count,
                     PyObject* keywords) {
  return from_slot([&] {
    if (count < kLeast) raise(PyExc_TypeError, "too few arguments");
    return kBody({values, count, keywords});
  });
}

template <nb::object (*kBody)(nb::handle)>
PyObject* hook(PyObject* /*module*/, PyObject* object) {
  return from_slot(
      [&] { return fuse::array_type() != nullptr ? kBody(object) : nb::borrow(object); });
}

/// The axes from the slowest, and whether the array is row-major without gaps. None if it repeats
/// elements, or is no array that could be recorded.
nb::object memory_order(nb::handle array) {
  const auto of = [](const fuse::View& view) -> nb::object {
    const Layout layout = view.layout();
    if (layout.may_overlap_itself()) return nb::none();
    return nb::make_tuple(tuple_of(layout.memory_order()), layout.is_contiguous());
  };
  if (const std::optional<fuse::RealArray> real = fuse::describe(array)) return of(real->view);
  nb::object order = fuse::with_state(
      array,
      [&](fuse::Recording& /*recording*/, fuse::State& state) { return of(view_of(state)); });
  return order ? std::move(order) : nb::none();
}

nb::object run_fused(Arguments all) {
  return fuse::run_fused(all.values[0], all.values[1], all.after(2));
}
nb::object dispatch(Arguments all) { return fuse::dispatch(all.values[0], all.after(1)); }
nb::object dispatch_or(Arguments all) {
  return fuse::dispatch(all.values[0], all.after(2), {}, all.values[1]);
}
template <fuse::Loan::Use kUse>
nb::object call_using(Arguments all) {
  return call_with_real(all.values[0], all.after(1), fuse::Loan(kUse));
}

}  // namespace

PyObject* tensor_behind(nb::handle object) noexcept {
  if (!fuse::is_stand_in(object) || !fuse::stand_in_of(object).state.is_tensor) return nullptr;
  PyObject* const tensor = from_slot([&] { return fuse::plain_array(object); });
  if (tensor == nullptr) PyErr_Clear();
  return tensor;
}

void bind_fuse(nb::module_& module) {
  using Use = fuse::Loan::Use;
  constexpr int kAny = METH_FASTCALL | METH_KEYWORDS;
  static std::array<PyMethodDef, 8> functions{
      {{"run_fused", as_method(forwarding<run_fused, 2>), kAny, nullptr},
       {"dispatch", as_method(forwarding<dispatch, 1>), kAny, nullptr},
       {"dispatch_or", as_method(forwarding<dispatch_or, 2>), kAny, nullptr},
       {"call_reading", as_method(forwarding<call_using<Use::kReading>, 1>), kAny, nullptr},
       {"call_on_layout", as_method(forwarding<call_using<Use::kLayout>, 1>), kAny, nullptr},
       {"callee", hook<fuse::callee>, METH_O, nullptr},
       {"target", hook<fuse::target_of>, METH_O, nullptr}}};
  if (PyModule_AddFunctions(module.ptr(), functions.data()) != 0) nb::raise_python_error();
  module.attr("StandIn") = fuse::make_stand_in_type();
  define(module, "load_numpy", fuse::load_numpy);
  define(module, "set_methods", fuse::set_methods);
  define(
      module, "is_array", +[](nb::handle object) {
        return fuse::is_stand_in(object) || inside<Tensor>(object) != nullptr ||
               PyObject_TypeCheck(object.ptr(), fuse::array_type()) != 0;
      });
  define(
      module, "is_sole_user", +[](nb::handle stand_in) {
        // Its own reference, and this one.
        return Py_REFCNT(fuse::detached(stand_in).ptr()) == 2;
      });
  define(module, "plain_array", fuse::plain_array);
  define(module, "work_of", fuse::work_of);
  define(module, "memory_order", memory_order);
  define(module, "add_operation", fuse::add_operation);
  define(module, "add_handler", fuse::add_handler);
  define(
      module, "record_copy", +[](nb::handle array, DType dtype, bool keeps_order) {
        return or_not_implemented(fuse::record_copy(array, dtype, keeps_order));
      });
  define(
      module, "record_text",
      +[](const std::string& pattern, nb::handle inputs, const Shape& shape, DType dtype,
          const Axes& order, bool is_tensor) {
        return or_not_implemented(
            fuse::record_text(pattern, items_of(inputs), shape, dtype, order, is_tensor));
      });
  define(
      module, "spread_selection", +[](nb::handle array, bool needs_count) {
        nb::object parts = fuse::spread_selection(array, needs_count);
        return parts ? std::move(parts) : nb::none();
      });
}

}  // namespace tblob::python
