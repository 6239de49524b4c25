// A term with its builder, so that formulas can be written with operators.
#pragma once

#include "program/builder.hpp"

namespace tblob::core {

class Symbol {
 public:
  /// A symbol or a weak number.
  class Operand {
   public:
    // NOLINTBEGIN(google-explicit-constructor)
    Operand(const Symbol& symbol) : term_(symbol.term_) {}
    Operand(Term term) : term_(term) {}
    Operand(double real) : number_(Number::of_real(real)) {}
    template <std::integral T>
    Operand(T integer) : number_(Number::of_integer(integer)) {}
    Operand(const Number& number) : number_(number) {}
    // NOLINTEND(google-explicit-constructor)

    Term in(Builder& builder) const { return term_ ? *term_ : builder.number(number_); }

   private:
    std::optional<Term> term_;
    Number number_;
  };

  Symbol(Builder& builder, const Operand& value) : builder_(&builder), term_(value.in(builder)) {}

  Builder& builder() const { return *builder_; }
  Term term() const { return term_; }
  Value value() const { return term_.value; }
  DType dtype() const { return builder_->dtype(term_); }
  bool is(Kinds kinds) const { return is_kind(dtype(), kinds); }
  /// Row-major.
  const Layout& layout() const { return builder_->layout(term_); }
  const Shape& shape() const { return layout().shape; }

  /// Another symbol of the same builder.
  Symbol with(const Operand& value) const { return {*builder_, value}; }
  Symbol as(DType dtype) const { return with(builder_->cast(term_, dtype)); }
  /// As a tensor that operations take: it is not weak, and computes.
  Symbol as_operand() const {
    require_castable(dtype());
    return as(core::as_operand(dtype()));
  }
  Symbol bits_as(DType dtype) const { return with(builder_->bit_cast(term_, dtype)); }

  Symbol view(const Layout& how) const { return with(builder_->view(as(dtype()).term_, how)); }
  Symbol reshaped(const Shape& shape) const { return view(Layout::contiguous(shape)); }
  Symbol sliced(int axis, std::int64_t start, std::int64_t stop = INT64_MAX) const {
    return view(slice(layout(), axis, start, stop));
  }
  /// Repeated to another's shape, by name if both have names.
  Symbol broadcast_like(const Layout& other) const {
    const bool aligns = layout().is_named() && other.is_named();
    return view(
        with_names(broadcast_to(aligns ? align_to(layout(), other.names) : layout(), other.shape),
                   other.names));
  }

  /// Applies an operation with this as its first input.
  template <class... Rest>
  Symbol operator()(tb_op op, const Rest&... rest) const {
    return with(builder_->apply(op, {term_, Operand(rest).in(*builder_)...}));
  }
  /// `a` where this holds, and else `b`.
  Symbol choose(const Operand& a, const Operand& b) const { return (*this)(TB_OP_WHERE, a, b); }

  Symbol operator+(const Operand& b) const { return (*this)(TB_OP_ADD, b); }
  Symbol operator-(const Operand& b) const { return (*this)(TB_OP_SUBTRACT, b); }
  Symbol operator*(const Operand& b) const { return (*this)(TB_OP_MULTIPLY, b); }
  Symbol operator/(const Operand& b) const { return (*this)(TB_OP_DIVIDE, b); }
  Symbol operator<(const Operand& b) const { return (*this)(TB_OP_LESS, b); }
  Symbol operator<=(const Operand& b) const { return (*this)(TB_OP_LESS_EQUAL, b); }
  Symbol operator>(const Operand& b) const { return (*this)(TB_OP_GREATER, b); }
  Symbol operator>=(const Operand& b) const { return (*this)(TB_OP_GREATER_EQUAL, b); }
  Symbol operator&(const Operand& b) const { return (*this)(TB_OP_LOGICAL_AND, b); }
  Symbol operator|(const Operand& b) const { return (*this)(TB_OP_LOGICAL_OR, b); }
  Symbol operator!() const { return (*this)(TB_OP_LOGICAL_NOT); }
  Symbol equals(const Operand& b) const { return (*this)(TB_OP_EQUAL, b); }

 private:
  Builder* builder_;
  Term term_;
};

}  // namespace tblob::core
