// What a call computes, before the dtypes of its inputs are known.
#pragma once

#include <span>

#include "program/builder.hpp"
#include "tensor/tensor.hpp"

namespace tblob::core {

struct Options {
  bool saturate = false;
  int threads = 0;  ///< 0 for the default.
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
  enum : std::int64_t { kCopyId = kOpCount, kCallerKernelId, kFirstFreeId };

  /// Applies the operations. With a caller's kernel, the results are that kernel's inputs.
  virtual Terms build(Builder& builder, std::span<const Term> inputs) const = 0;

  /// Formulas with the same id build the same program, which lets their calls be cached.
  std::int64_t id() const { return id_; }
  const CallerKernel* kernel() const { return kernel_; }

 protected:
  constexpr explicit Formula(std::int64_t id, const CallerKernel* kernel = nullptr)
      : id_(id), kernel_(kernel) {}
  /// Takes an id that no other has had.
  Formula();
  ~Formula() = default;

 private:
  std::int64_t id_;
  const CallerKernel* kernel_ = nullptr;
};

/// Its one input as it is.
inline constexpr struct CopyFormula final : Formula {
  constexpr CopyFormula() : Formula(kCopyId) {}
  Terms build(Builder& /*builder*/, std::span<const Term> inputs) const override { return inputs; }
} kCopy;

/// The value of a weak scalar.
inline Number number_in(const Tensor& scalar) {
  return Number::of_element(scalar.dtype(), scalar.data());
}

using DTypes = SmallVector<DType, 8>;

/// A formula applied to the dtypes of some inputs.
class Application {
 public:
  Application(const Formula& formula, Tensors inputs);

  DTypes result_dtypes() const;
  /// The program whose results are cast to the outputs' dtypes.
  Program finish(Tensors outputs, bool saturate);
  /// The program whose results are as they come.
  Program finish();
  const Assumptions& assumptions() const { return builder_.assumptions(); }

 private:
  Builder builder_;
  Terms results_;
};

}  // namespace tblob::core
