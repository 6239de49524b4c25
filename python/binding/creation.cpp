// The calls that make tensors and variables.
#include "binding.hpp"

namespace tblob::python {
namespace {

template <class T>
Tensor arange(T start, T stop, T step, DType dtype) {
  const double count =
      (static_cast<double>(stop) - static_cast<double>(start)) / static_cast<double>(step);
  const Unlocked unlocked(count >= Unlocked::kLeastElements ? Unlocked::kLeastElements : 0);
  return Tensor::arange(start, stop, step, dtype);
}

Tensor convert(const Tensor& x, DType dtype, nb::handle order, bool saturate) {
  Tensor result = Tensor::empty_like(x, dtype, order_like(x, order));
  const Unlocked unlocked(x.count());
  copy(result, x, {.saturate = saturate});
  return result;
}

Tensor require(const Tensor& x, DType dtype, nb::handle order, std::int64_t alignment,
               std::uint32_t needs) {
  const Order wanted = order_like(x, order);
  const Unlocked unlocked(x.count());
  return x.require(dtype, wanted, alignment, needs);
}

}  // namespace

void bind_creation(nb::module_& module) {
  define(module, "tensor", require_tensor);
  define(module, "output", require_output);
  define(module, "value_for", value_for);
  define(
      module, "like_number",
      +[](const Tensor& x, nb::handle model) { return is_number(model) ? box_result(x) : box(x); });
  define(
      module, "array", +[](nb::handle x) {
        const bool is_array = inside<Tensor>(x) != nullptr || inside<Variable>(x) != nullptr;
        return is_array ? nb::borrow(x) : box(require_tensor(x));
      });
  define(module, "arange_of_integers", arange<std::int64_t>);
  define(module, "arange_of_floats", arange<double>);
  define(
      module, "empty", +[](const Shape& shape, DType dtype, Order order) {
        return Tensor::empty(shape, dtype, order);
      });
  define(
      module, "empty_like", +[](const Tensor& x, DType dtype, nb::handle order) {
        return Tensor::empty_like(x, dtype, order_like(x, order));
      });
  define(
      module, "zeros", +[](const Shape& shape, DType dtype, Order order) {
        const Unlocked unlocked(element_count(shape));
        return Tensor::zeros(shape, dtype, order);
      });
  define(module, "require", require);
  define(
      module, "variable",
      +[](const Shape& shape, const Names& names, DType dtype, const std::string& name) {
        return Variable(shape, names, dtype, name);
      });
  define(module, "convert", convert);
  define(
      module, "cast", +[](const Variable& x, DType dtype) { return x.cast(dtype); });
}

}  // namespace tblob::python
