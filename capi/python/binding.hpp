// What the parts of the Python binding share. All of it goes through the C ABI.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "interpreter.hpp"
#include "tblob/kernels.hpp"

namespace tblob::python {

namespace nb = nanobind;
using namespace nb::literals;  // NOLINT(google-build-using-namespace)

/// A Tensor, any DLPack producer, a buffer, nested lists, or a number, which becomes a weak scalar.
struct Operand {
  Tensor tensor;
};

/// No tensor if the object is none of the kinds that Operand takes.
Tensor to_tensor(nb::handle object);
Tensor require_tensor(nb::handle object);
std::vector<Tensor> tensors_of(nb::handle objects);
/// The object's own memory, and never a copy. Warns if that may be immutable.
Tensor require_output(nb::handle object);
void warn_if_unflagged(const Tensor& output);
/// What a function returns that has written to `out`, or to a new tensor if that is None.
nb::object result_in(nb::handle out, Tensor result);
/// From a dtype's name, or a NumPy, PyTorch or JAX dtype. None gives `otherwise`.
DType to_dtype(nb::handle object, DType otherwise = DType::kFloat32);
Order to_order(const std::string& order);

/// `copy` is as in the protocol, but for true.
Tensor import_dlpack(nb::handle producer, bool may_copy = true);
Tensor import_buffer(nb::handle exporter);
nb::object export_dlpack(const Tensor& tensor, std::optional<std::int64_t> stream,
                         std::optional<std::vector<int>> max_version,
                         std::optional<std::vector<int>> device, std::optional<bool> copy);
int get_buffer(PyObject* self, Py_buffer* view, int flags);
void release_buffer(PyObject* self, Py_buffer* view);

/// Whether the key has an array of indices or a mask, which tblob/_indexing.py deals with.
bool has_arrays(nb::handle key);
Tensor index_view(Tensor tensor, nb::handle key);
/// Along an axis that the objects have, or along a new one. `out` may be None.
nb::object join(nb::handle objects, int axis, bool adds_axis, nb::handle out,
                const Options& options);

/// Into `out`, or into a new tensor if that is null.
Tensor run_op(tb_op op, const Operands& inputs, const Tensor* out, const Options& options = {});

void bind_operators(nb::class_<Tensor>& type);
void bind_creation(nb::module_& module);
void bind_tensor(nb::module_& module);
void bind_functions(nb::module_& module);
void bind_movements(nb::module_& module);
void bind_reductions(nb::module_& module, nb::class_<Tensor>& type);

}  // namespace tblob::python

namespace nanobind::detail {

/// Takes any object, and converts it only when the call is made: a conversion may throw, and
/// nanobind's first step may not.
template <>
struct type_caster<tblob::python::Operand> {
  using Value = tblob::python::Operand;
  template <class>
  using Cast = Value;
  static constexpr auto Name = const_name("_Operand");
  template <class>
  static constexpr bool can_cast() {
    return true;
  }

  template <class Flags>
  bool from_python(handle source, Flags /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    object = source;
    return true;
  }
  explicit operator Value() const { return {tblob::python::require_tensor(object)}; }

  handle object;
};

/// A shape or a list of axes: an integer or a sequence of them, and a tuple on the way out.
template <class T>
struct type_caster<tblob::detail::SmallVector<T, tblob::detail::kInlineRank>> {
  using List = tblob::detail::SmallVector<T, tblob::detail::kInlineRank>;
  NB_TYPE_CASTER(List, io_name("int | collections.abc.Sequence[int]", "tuple[int, ...]"))

  template <class Flags>
  bool from_python(handle source, Flags flags, cleanup_list* cleanup) noexcept {
    make_caster<std::vector<T>> many;
    make_caster<T> one;
    if (many.from_python(source, flags, cleanup)) {
      value = std::span<const T>(many.value);
    } else if (one.from_python(source, flags, cleanup)) {
      value = {one.value};
    } else {
      return false;
    }
    return true;
  }

  static handle from_cpp(const List& values, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
    list items;
    for (const T item : values) items.append(item);
    return nanobind::tuple(items).release();
  }
};

}  // namespace nanobind::detail
