#include "program/type_rules.hpp"

namespace tblob::core {

DType promote(const OpInfo& info, std::span<const OperandType> inputs) {
  Promotion promotion;
  for (int i = info.rule == Rule::kSelect ? 1 : 0; i < std::ssize(inputs); ++i) {
    if (!inputs[i].is_weak) {
      promotion.add(inputs[i].dtype);
    } else if (i < info.required_inputs()) {
      const Kinds kind = kind_of(inputs[i].dtype);
      promotion.add_weak(kind == kUnsignedKind ? kSignedKind : kind);
    }
  }
  const DType common = promotion.common();
  switch (info.rule) {
    case Rule::kNumber: return common == DType::kBool ? DType::kInt8 : common;
    case Rule::kFloat: return promotion.floating();
    case Rule::kQuotient: return is_kind(common, kWhole) ? DType::kFloat64 : common;
    case Rule::kClassify: return is_kind(common, kWhole) ? DType::kFloat32 : common;
    case Rule::kLogical: return DType::kBool;
    default: return common;
  }
}

Signature signature_of(const OpInfo& info, DType promoted) {
  const OpTraits& traits = info.traits;
  if (!is_kind(promoted, info.kinds))
    detail::fail(TB_ERROR_DTYPE, info.name, " is not defined for ", promoted);
  if (promoted == DType::kBool && traits.on_bool >= 0)
    return signature_of(kOps[traits.on_bool], promoted);

  const bool is_identity = is_kind(promoted, traits.identity_on);
  DType computed = promoted;
  if (promoted == DType::kBool && info.rule != Rule::kLogical) computed = DType::kUInt8;
  if (is_narrow_float(promoted) && !is_identity && !traits.keeps_format) computed = DType::kFloat32;

  if (info.rule == Rule::kCompare || info.rule == Rule::kClassify)
    return {info.op, computed, false, DType::kBool, DType::kBool};
  if (traits.gives_real && is_kind(promoted, kComplexKind))
    return {info.op, computed, false, part_of(promoted), part_of(promoted)};
  return {info.op, computed, is_identity, computed, promoted};
}

}  // namespace tblob::core
