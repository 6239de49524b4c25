// The few calls of NumPy 2's C API that fusing needs. They are found by their fixed numbers, so
// that tblob builds without NumPy.
#pragma once

#include "fuse/view.hpp"
#include "ndarrays.hpp"

namespace tblob::python::fuse {

/// Room for one element of any dtype.
struct RawNumber {
  std::byte* data() { return reinterpret_cast<std::byte*>(this); }
  bool operator==(const RawNumber&) const = default;

  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

/// Call once, before all below. `error_state` is the context variable behind numpy.errstate.
void load_numpy(nb::handle api, nb::handle error_state);

PyTypeObject* array_type();
nb::handle descriptor_of(DType dtype);
/// Nothing unless it is one of NumPy's scalars.
std::optional<DType> scalar_type_of(nb::handle object);

/// A new array that owns its memory. The view has no gaps.
nb::object new_array(const View& view);
/// An array over memory that `base` keeps alive.
nb::object array_over(const Place& place, nb::handle base, bool is_read_only);
nb::object scalar_at(std::byte* data, DType dtype);
/// Converts a number as NumPy's assignment does. False where that raises.
bool convert_number(nb::handle number, DType dtype, RawNumber& element);

/// Whether numpy.errstate asks for more than a warning, which only NumPy can give.
bool watches_float_errors();

/// A NumPy array or a Tensor that a stand-in could stand for.
struct RealArray {
  std::byte* data;
  View view;
  bool is_read_only;
  bool is_tensor;
};

std::optional<RealArray> describe(nb::handle object);
/// Of any array, subclass's array or Tensor, whatever its dtype. Empty for other objects.
Range range_of(nb::handle object);

}  // namespace tblob::python::fuse
