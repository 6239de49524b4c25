// What a call computes, before the dtypes of its inputs are known.
#pragma once

#include <span>

#include "program/builder.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

/// Its threads and its pool reach a call through a ThreadScope.
struct Options {
  bool saturate = false;
  // See tb_options.
  bool same_kind = false;
  bool keep_order = false;
};

/// See tb_map().
struct CallerKernel {
  tb_map_fn function;
  void* context;
  DType result;
  std::span<const DType> inputs;
};

class Formula {
 public:
  /// A public operation's id is its number.
  enum : std::int64_t {
    kCopyId = kOpCount,
    kCallerKernelId,
    kReductionId,
    kTakeId,
    kPutId,
    kMovementId,
    kFirstFreeId
  };

  /// Applies the operations. With a caller's kernel, the results are that kernel's inputs.
  virtual Terms build(Builder& builder, std::span<const Term> inputs) const = 0;

  /// Formulas with the same id build the same program, which lets their calls be cached.
  std::int64_t id() const { return id_; }
  const CallerKernel* kernel() const { return kernel_; }
  /// Whether its values have shapes of their own, as with reductions, takes and views. Its
  /// builder then tracks them.
  bool is_shaped() const { return is_shaped_; }
  /// What else decides the program of a shaped formula, beside its id and its inputs.
  virtual std::span<const std::uint64_t> parameters() const { return {}; }
  /// If its first input is known to be a part of its only output: how many elements into it that
  /// starts. Those elements are written only where they change.
  virtual std::optional<std::int64_t> first_input_at() const { return std::nullopt; }
  /// The row-major layout of a result of a formula that is not shaped. All results have the same
  /// axes, but named ones may come in different orders.
  virtual Layout broadcast_layout(Layouts inputs, std::size_t /*result*/) const {
    return tblob::result_layout(inputs);
  }

 protected:
  constexpr explicit Formula(std::int64_t id, const CallerKernel* kernel = nullptr)
      : id_(id), kernel_(kernel) {}
  /// Takes an id that no other has had.
  Formula();
  ~Formula() = default;

  void set_shaped() { is_shaped_ = true; }

 private:
  std::int64_t id_;
  const CallerKernel* kernel_ = nullptr;
  bool is_shaped_ = false;
};

/// Its one input as it is.
inline constexpr struct CopyFormula final : Formula {
  constexpr CopyFormula() : Formula(kCopyId) {}
  Terms build(Builder& /*builder*/, std::span<const Term> inputs) const override { return inputs; }
} kCopy;

/// The cast that ends a value which goes to a caller's tensor.
Term cast_to_output(Builder& builder, Term term, DType output, const Options& options);

Tensor scalar_of(const Number& number);
/// The value of a weak scalar.
Number number_in(const Tensor& scalar);

inline SmallVector<const Layout*, 8> layouts_of(Tensors tensors) {
  SmallVector<const Layout*, 8> layouts;
  for (const Tensor* tensor : tensors) layouts.push_back(&tensor->layout());
  return layouts;
}

using DTypes = SmallVector<DType, 8>;

/// A formula applied to the dtypes of some inputs. It borrows both.
class Application {
 public:
  Application(const Formula& formula, Tensors inputs, const Options& options = {});

  DTypes result_dtypes() const;
  /// Row-major, but for Options::keep_order. Throws if the inputs do not broadcast.
  Layout result_layout(std::size_t result);
  /// The program whose results are cast to the outputs' dtypes.
  Program finish(Tensors outputs);
  /// The program whose results are as they come.
  Program finish();
  const Builder& builder() const { return builder_; }

 private:
  const Formula& formula_;
  Tensors inputs_;
  Options options_;
  Builder builder_;
  Terms results_;
};

}  // namespace tblob::core
