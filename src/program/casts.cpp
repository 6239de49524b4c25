// A cast between any two dtypes, as a chain of the casts that have kernels.
#include "program/builder.hpp"

namespace tblob::core {
namespace {

/// Whether a float dtype has finite values that are too large for another.
bool can_overflow(DType source, DType target) {
  constexpr std::array kByLargestValue{DType::kFloat8E4M3FN, DType::kFloat8E5M2, DType::kFloat16,
                                       DType::kBFloat16};
  return std::find(kByLargestValue.begin(), kByLargestValue.end(), source) >
         std::find(kByLargestValue.begin(), kByLargestValue.end(), target);
}

/// Whether that gives the result of a single rounding. An integer which float32 rounds is too large
/// for every narrow float but bfloat16.
bool passes_through_float32(DType source, DType target) {
  return is_narrow_float(source) || (is_kind(source, kIntegers) && is_narrow_float(target) &&
                                     (itemsize(source) < 4 || target != DType::kBFloat16));
}

}  // namespace

Value Builder::cast(Value value, DType target, bool saturate) {
  if (is_weak(value)) return cast_number(number_of(value), target, saturate);
  const DType source = dtype(value);
  if (source == target) return value;
  require_computable(source);
  require_computable(target);
  if (is_kind(source, kComplexKind) && !is_kind(target, kComplexKind)) {
    detail::fail(TB_ERROR_DTYPE, "a cast from ", source, " to ", target,
                 " would drop the imaginary part");
  }
  if (saturate)
    return cast_chain(value, target, !is_narrow_float(source) || can_overflow(source, target));
  const Value earlier = node(value).last_cast;
  if (earlier != Value{-1} && dtype(earlier) == target) return earlier;
  const Value result = cast_chain(value, target, false);
  nodes_[at(value)].last_cast = result;
  return result;
}

Value Builder::cast_number(Number number, DType target, bool saturate) {
  require_computable(target);
  if (!number.fits(target)) {
    if (!saturate)
      detail::fail(TB_ERROR_OVERFLOW, "the scalar ", number, " does not fit in ", target);
    number = number.clamped_to(target);
  }
  return cast(constant(number.to_constant()), target, saturate);
}

Value Builder::cast_chain(Value value, DType target, bool saturate) {
  const DType source = dtype(value);
  if (const Kernel kernel = kernels_.saturating_casts[source][target];
      saturate && kernel != nullptr) {
    return emit(kernel, target, value);
  }
  if (const Kernel kernel = kernels_.casts[source][target]; kernel != nullptr)
    return emit(kernel, target, value);

  if (source == DType::kBool) {
    value = cast(value, DType::kUInt8);
  } else if (passes_through_float32(source, target)) {
    value = cast(value, DType::kFloat32);
  } else if (is_kind(target, kComplexKind)) {
    value = cast(value, target == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64, saturate);
  } else if (itemsize(source) == 8) {  // here and below, on the way to a narrow float
    value = emit(kernels_.round_to_odd[source],
                 source == DType::kFloat64 ? DType::kFloat32 : DType::kFloat64, value);
  } else {
    value = cast(value, DType::kFloat64);  // exact
  }
  return cast_chain(value, target, saturate);
}

}  // namespace tblob::core
