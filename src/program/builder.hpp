#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>

#include "program/op_table.hpp"
#include "program/program.hpp"

namespace tblob::core {

/// Something that a program under construction has: an input, a number or a step's result.
enum class Value : std::int32_t {};
using Values = detail::SmallVector<Value, 8>;

/// Lowers operations and casts to kernel calls. It promotes dtypes, folds what is constant, and
/// throws on what a dtype lacks. Casts are in casts.cpp, operations in operations.cpp, and finish()
/// in linker.cpp.
class Builder {
 public:
  explicit Builder(const Kernels& kernels) : kernels_(kernels) {}

  /// The caller's tensor number `source`.
  Value input(int source, DType dtype);
  Value number(const Number& number);

  /// For a weak number, the dtype that it takes alone.
  DType dtype(Value value) const { return node(value).dtype; }
  bool is_weak(Value value) const { return node(value).role == Role::kNumber; }

  Value cast(Value value, DType target, bool saturate = false);
  Value apply(tb_op op, std::span<const Value> inputs);
  Value apply(tb_op op, std::initializer_list<Value> inputs) {
    return apply(op, {inputs.begin(), inputs.size()});
  }
  /// The result of a caller's kernel, of which a program has at most one.
  Value call(tb_map_fn function, void* context, std::span<const Value> inputs, DType result);

  /// The program that computes these values, which are not weak.
  Program finish(std::span<const Value> outputs);

 private:
  enum class Role : std::uint8_t { kInput, kNumber, kConstant, kStep, kCall };

  class Linker;

  struct Node {
    Role role;
    DType dtype;
    std::int32_t index = 0;  ///< The source, or the place in numbers_ or constants_.
    Kernel kernel = nullptr;
    std::array<Value, kMaxOpInputs> inputs{};
    std::int32_t input_count = 0;
    std::int32_t cost = 0;
    tb_op op = -1;        ///< If the step is this operation alone.
    Value last_cast{-1};  ///< So that a value used twice is cast once.
  };

  static std::size_t at(Value value) { return static_cast<std::size_t>(value); }
  const Node& node(Value value) const { return nodes_[at(value)]; }
  const Number& number_of(Value value) const { return numbers_[node(value).index]; }
  std::span<const Value> inputs_of(const Node& node) const;
  Value add(const Node& node);
  Value constant(const Constant& constant);
  /// A step, or the constant that it comes to if its inputs are constants.
  Value emit(Kernel kernel, DType result, std::span<const Value> inputs, int cost = 1);
  Value emit(Kernel kernel, DType result, Value input) { return emit(kernel, result, {&input, 1}); }
  Value copy(Value value);

  Value cast_number(Number number, DType target, bool saturate);
  Value cast_chain(Value value, DType target, bool saturate);

  Value fold_numbers(const OpInfo& info, std::span<const Value> inputs);
  DType compute_dtype(const OpInfo& info, std::span<const Value> inputs) const;
  std::optional<Value> compare_exactly(const OpInfo& info, Value a, Value b, DType common);
  Value lower(const OpInfo& info, Values inputs, DType dtype);

  const Kernels& kernels_;
  detail::SmallVector<Node, 16> nodes_;
  detail::SmallVector<Number, 4> numbers_;
  detail::SmallVector<Constant, 8> constants_;
  Callback callback_;
  Values callback_inputs_;
};

}  // namespace tblob::core
