// One step of a formula, before the dtypes and shapes of its arguments are known. Text and
// variables are both made of these.
#pragma once

#include <memory>
#include <variant>

#include "program/functions.hpp"

namespace tblob::core {

struct Operation {
  enum class Kind : std::uint8_t {
    kInput,
    kNumber,
    kCast,
    kBitCast,
    kElementwise,
    kBound,  ///< See Builder::bound().
    kFunction,
    // The values of these have shapes of their own.
    kMovement,
    kReduction,
    kTake,  ///< Of a table and indices.
    kPut,   ///< Of a table, values and indices.
    kPack,
    kUnpack
  };
  enum class Saturation : std::uint8_t { kNever, kAlways, kByOption };
  using Details = std::variant<Number, Movement, Reduction, Indexing, Function>;

  Kind kind = Kind::kInput;
  std::int32_t which = 0;  ///< The input, the dtype or format, or the tb_op.
  Saturation saturation{};
  std::shared_ptr<const Details> details{};

  static Operation of(Kind kind, Details details) {
    return {kind, 0, {}, std::make_shared<const Details>(std::move(details))};
  }
  template <class Which>
  static Operation with(Kind kind, Which which, Saturation saturation = {}) {
    return {kind, static_cast<std::int32_t>(which), saturation};
  }

  /// Static. Null for an input.
  const char* name() const;
  bool is_shaped() const {
    return kind >= Kind::kMovement || is_limited() || is_function(FunctionInfo::Sort::kView);
  }
  /// Whether it counts against kMaxReductions.
  bool is_limited() const {
    return kind > Kind::kMovement || is_function(FunctionInfo::Sort::kOther);
  }
  bool is_function(FunctionInfo::Sort sort) const {
    return kind == Kind::kFunction && std::get<Function>(*details).info->sort == sort;
  }
  /// Whether it only shows its one argument in another way.
  bool is_view() const;

  /// It is no input. `saturates` is for a cast or a pack.
  Term build(Builder& builder, std::span<const Term> arguments, bool saturates) const;
};

}  // namespace tblob::core
