// Operations on numbers alone, where Python's result is not that of a kernel.
#pragma once

#include "program/number.hpp"

namespace tblob::core {

/// The operation on integers, whose size has no limit in Python and 125 bits here. Nothing if a
/// kernel on floats gives Python's result. An operation of one input ignores `b`.
std::optional<Number> fold_integers(tb_op op, const Number& a, const Number& b);

/// A comparison of integers or real numbers, which rounds neither.
bool compare_numbers(tb_op op, const Number& a, const Number& b);

/// The power of two real numbers by the C library, on which Python's relies.
Number real_power(const Number& base, const Number& exponent);

}  // namespace tblob::core
