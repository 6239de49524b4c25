/// @file
/// The list of tensors that a call takes.
#pragma once

#include <concepts>
#include <initializer_list>
#include <iterator>
#include <utility>

#include "tblob/handles/tensor.hpp"

namespace tblob {
namespace detail {

template <class List>
using ItemOf = decltype(*std::ranges::begin(std::declval<List&>()));

template <class List>
concept Tensors = std::convertible_to<ItemOf<List>, Tensor>;

/// An entry of a list in braces. Operands takes its reference over, which spares counting one more.
struct TensorOrNumber {
  template <std::convertible_to<Tensor> T>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the concept rules that out
  TensorOrNumber(T&& given) : tensor(std::forward<T>(given)) {}
  template <Number T>
  TensorOrNumber(T number) : tensor(Tensor::scalar(number)) {}

  mutable Tensor tensor;
};

}  // namespace detail

/// The operands of a call, from braces or any range of tensors. It holds a reference to each.
class Operands {
 public:
  /// No operands.
  Operands() = default;
  /// From tensors and numbers, as in `{x, 0.5}`. The numbers are weak: see Tensor::scalar().
  Operands(std::initializer_list<detail::TensorOrNumber> items) : Operands() {
    for (const detail::TensorOrNumber& item : items) add(std::move(item.tensor));
  }
  /// From a range, such as a vector, an array or a view that computes its tensors.
  template <detail::Tensors List>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): Operands is no range
  Operands(List&& tensors) : Operands() {
    for (Tensor tensor : tensors) add(std::move(tensor));
  }
  /// Shares the tensors.
  Operands(const Operands& other) : handles_(other.handles_) {
    for (tb_tensor* handle : handles_) tb_retain(handle);
  }
  /// Leaves no operands behind.
  Operands(Operands&& other) noexcept = default;
  /// Shares or takes the other's tensors.
  Operands& operator=(Operands other) noexcept {
    std::swap(handles_, other.handles_);
    return *this;
  }
  ~Operands() {
    for (tb_tensor* handle : handles_) tb_release(handle);
  }

  /// The handles.
  tb_tensor* const* data() const { return handles_.data(); }
  /// How many there are.
  std::int32_t size() const { return detail::length_of(handles_); }

 private:
  void add(Tensor&& tensor) {
    handles_.push_back(tensor.get());
    tensor.release();
  }

  detail::SmallVector<tb_tensor*, 8> handles_;
};

}  // namespace tblob
