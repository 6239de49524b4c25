// An expression, with no dtypes or shapes yet.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "call/run.hpp"
#include "expr/operation.hpp"

namespace tblob::core {

/// A graph in which equal subexpressions are one node, and every node follows its inputs. It
/// must not change once it has run.
class Expr final : public Formula {
 public:
  using Id = std::int32_t;
  using Ids = SmallVector<Id, kMaxOpInputs>;
  using Kind = Operation::Kind;
  using Saturation = Operation::Saturation;

  struct Node {
    Operation operation;
    Ids inputs;
  };

  /// Bounds the program's tables, and with them its scratch.
  static constexpr int kMaxNodes = 4096;

  explicit Expr(int inputs) : inputs_(inputs) {}

  Id add(Operation operation, const Ids& inputs);
  /// An index past the last adds an input.
  Id input(int index);
  Id number(const Number& number) { return add(Operation::of(Kind::kNumber, number), {}); }
  Id cast(Id value, DType dtype, Saturation saturation = Saturation::kNever) {
    return add(Operation::with(Kind::kCast, dtype, saturation), {value});
  }
  Id apply(tb_op op, const Ids& inputs) { return add({Kind::kElementwise, op}, inputs); }
  /// The value, but if it is a cast or a pack, or a view of one, one that heeds the caller's
  /// option.
  Id as_output(Id value);
  void add_output(Id value) { outputs_.push_back(value); }
  /// Gives each output a shape of its own, even if all is elementwise.
  using Formula::set_shaped;

  const std::vector<Node>& nodes() const { return nodes_; }
  const std::vector<Id>& outputs() const { return outputs_; }
  int size() const { return static_cast<int>(nodes_.size()); }
  /// Of the nodes that count against kMaxReductions.
  int limited_count() const { return limited_count_; }
  int output_count() const { return static_cast<int>(outputs_.size()); }
  /// For each node, whether an output needs it.
  std::vector<bool> find_needed() const;

  Terms build(Builder& builder, std::span<const Term> inputs) const override;
  /// Named axes come in the order that the steps would give one by one.
  Layout broadcast_layout(Layouts inputs, std::size_t result) const override;

  void run(Tensors outputs, Tensors inputs, const Options& options) const;
  std::vector<Tensor> run_new(Tensors inputs, const Options& options) const;
  std::string explain(Tensors outputs, Tensors inputs, const Options& options) const;
  void check_input_count(std::int64_t count) const;
  void check_output_count(std::int64_t count) const;

 private:
  int inputs_;
  std::vector<Node> nodes_;
  int limited_count_ = 0;
  std::vector<Id> outputs_;
  /// By all of a node but its details, and then by a number's value.
  std::multimap<std::pair<std::vector<std::int32_t>, Int128>, Id> known_;
};

}  // namespace tblob::core
