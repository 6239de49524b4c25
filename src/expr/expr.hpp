// An expression, with no dtypes or shapes yet.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "call/run.hpp"

namespace tblob::core {

/// A graph in which equal subexpressions are one node, and every node follows its inputs. It
/// must not change once it has run.
class Expr final : public Formula {
 public:
  using Id = std::int32_t;
  enum class Saturation : std::uint8_t { kNever, kAlways, kByOption };

  /// Bounds the program's tables, and with them its scratch.
  static constexpr int kMaxNodes = 4096;

  explicit Expr(int inputs) : inputs_(inputs) {}

  Id input(int index) { return add({Kind::kInput, index}); }
  Id number(const Number& number);
  Id cast(Id value, DType dtype, Saturation saturation = Saturation::kNever) {
    return add({Kind::kCast, static_cast<std::int32_t>(dtype), 1, {value}, saturation});
  }
  Id bit_cast(Id value, DType dtype) {
    return add({Kind::kBitCast, static_cast<std::int32_t>(dtype), 1, {value}});
  }
  /// The value, but if it is a cast or a pack, one that heeds the caller's option.
  Id as_output(Id value);
  /// See Builder::bound().
  Id bound(tb_op op, Id value, Id limit) { return add({Kind::kBound, op, 2, {value, limit}}); }
  Id apply(tb_op op, std::span<const Id> inputs);
  Id reduce(const Reduction& reduction, Id value) {
    return add_shaped({Kind::kReduction, intern(reductions_, reduction), 1, {value}});
  }
  Id take(const Indexing& how, Id table, Id indices) {
    return add_shaped({Kind::kTake, intern(indexings_, how), 2, {table, indices}});
  }
  Id pack(Id value, FourBits format, Saturation saturation) {
    return add_shaped({Kind::kPack, static_cast<std::int32_t>(format), 1, {value}, saturation});
  }
  Id unpack(Id value, FourBits format) {
    return add_shaped({Kind::kUnpack, static_cast<std::int32_t>(format), 1, {value}});
  }
  void add_output(Id value) { outputs_.push_back(value); }

  int size() const { return static_cast<int>(nodes_.size()); }
  /// Of the nodes that are not elementwise.
  int shaped_count() const { return shaped_count_; }
  int output_count() const { return static_cast<int>(outputs_.size()); }

  Terms build(Builder& builder, std::span<const Term> inputs) const override;
  /// Named axes come in the order that the steps would give one by one.
  Layout broadcast_layout(Layouts inputs, std::size_t result) const override;

  void run(Tensors outputs, Tensors inputs, const Options& options) const;
  std::vector<Tensor> run_new(Tensors inputs, const Options& options) const;
  std::string explain(Tensors outputs, Tensors inputs, const Options& options) const;
  void check_output_count(std::int64_t count) const;

 private:
  enum class Kind : std::uint8_t {
    kInput,
    kNumber,
    kCast,
    kBitCast,
    kOp,
    kBound,
    kReduction,
    kTake,
    kPack,
    kUnpack
  };

  struct Subexpression {
    Kind kind;
    std::int32_t
        which;  ///< The input, the dtype or format, the operation, or a place in a list below.
    std::int32_t count = 0;
    std::array<Id, kMaxOpInputs> inputs{};
    Saturation saturation{};

    bool operator<(const Subexpression& other) const {
      return std::tie(kind, which, count, inputs, saturation) <
             std::tie(other.kind, other.which, other.count, other.inputs, other.saturation);
    }
  };

  void check_input_count(std::int64_t count) const;
  Id add(const Subexpression& node);
  Id add_shaped(const Subexpression& node);
  Term build_node(Builder& builder, const Subexpression& node, const Terms& arguments,
                  bool saturates) const;

  int inputs_;
  std::vector<Subexpression> nodes_;
  std::vector<Number> numbers_;
  std::vector<Reduction> reductions_;
  std::vector<Indexing> indexings_;
  int shaped_count_ = 0;
  std::vector<Id> outputs_;
  std::map<Subexpression, Id> known_nodes_;
  std::map<std::pair<Kinds, Int128>, std::int32_t> known_numbers_;
};

}  // namespace tblob::core
