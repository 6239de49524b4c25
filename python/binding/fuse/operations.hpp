// What can be recorded. Each function gives no object where NumPy must do the work, and has then
// changed no array.
#pragma once

#include "fuse/operands.hpp"

namespace tblob::python::fuse {

/// Whose operation it is, which decides the type and the layout of the result.
enum class Caller : std::uint8_t { kUfunc, kArrayOperator, kTensor };

/// An operation by its number, into `out` if there is one. One of the objects is a stand-in.
nb::object record_elementwise(int operation, Objects inputs, nb::handle out, Caller caller);
/// A copy in a dtype, which is row-major unless it keeps the order of the array's axes.
nb::object record_copy(nb::handle array, DType dtype, bool keeps_order);
/// A function of text, whose result has this shape and dtype, and its axes in this order.
nb::object record_text(const std::string& pattern, Objects inputs, const Shape& shape, DType dtype,
                       const Axes& order, bool is_tensor);

nb::object record_get(nb::handle array, nb::handle key);
/// None on success.
nb::object record_set(nb::handle array, nb::handle key, nb::handle value);

// `array[mask]` and `array[mask] = value`, where the two have one shape.
nb::object record_selection(Recording& recording, const Operand& array, const Operand& mask);
nb::object record_masked_write(Recording& recording, const Operand& array, const Operand& mask,
                               const Operand& value);
/// Whether two nodes are known to be equal.
bool is_same_mask(const Node& a, const Node& b);
/// Stand-ins for the formula on all elements and for the mask, if the array is a selection. With
/// `needs_count`, the mask is computed first, and a selection of few elements gives no object.
nb::object spread_selection(nb::handle array, bool needs_count);

}  // namespace tblob::python::fuse
