// The nodes of a graph. Each has at most one operator behind it, so a node stands for both.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/operation.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

/// What is known of a value before it is computed.
struct Type {
  Layout layout;  ///< Row-major.
  DType dtype{};
};

/// What makes a variable: an operation, a constant, or for an input neither.
struct Operator {
  Operation operation{};
  std::optional<Tensor> constant{};

  static Operator of(const Tensor& tensor) {
    Operator result;
    result.constant = tensor;
    return result;
  }
};

/// Counted references run from a variable to its inputs; its readers are only linked.
class Variable {
 public:
  using List = SmallVector<Variable*, kMaxOpInputs>;

  /// An input. An empty name is replaced with one such as "v7".
  Variable(std::string name, Type type);
  /// Throws, naming the inputs, if the operator cannot take them.
  Variable(Operator op, std::span<Variable* const> inputs);
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  virtual ~Variable() = default;

  void retain() { ++references_; }
  /// Frees whatever that leaves unreferenced, without recursion.
  void release();

  const std::string& name() const { return name_; }
  void set_name(std::string name) { name_ = std::move(name); }
  const Type& type() const { return type_; }
  const Operation& operation() const { return operator_.operation; }
  const std::optional<Tensor>& constant() const { return operator_.constant; }
  bool is_weak() const { return constant() && constant()->is_weak(); }
  /// Null for an input.
  const char* operator_name() const { return constant() ? "constant" : operation().name(); }
  List inputs() const;
  /// Each once, in the order in which they began to read.
  std::vector<Variable*> readers() const;

  /// See tb_var_replace().
  void replace(Variable& other, bool check);

 private:
  /// One input of a reader, in the list of all that read the same variable.
  struct Edge {
    Variable* input = nullptr;
    Variable* reader = nullptr;
    Edge* older = nullptr;
    Edge* newer = nullptr;

    void link(Variable& to);
    /// Returns the input, whose reference the caller now has.
    Variable* unlink();
  };

  std::string name_;
  Type type_;
  Operator operator_;
  std::vector<Edge> edges_;  ///< Never resized while they are linked.
  Edge* newest_reader_ = nullptr;
  std::int64_t references_ = 1;
  Variable* next_to_free_ = nullptr;
};

/// Such as "(float32 shape (2, 3) names NC)".
std::string to_string(const Type& type);
inline std::string to_string(const Variable& variable) {
  return concat(variable.name(), " ", variable.type());
}

}  // namespace tblob::core
