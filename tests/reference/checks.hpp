// Kernels against the reference, through the public API. The Catch2 tests, the conformance program
// and the fuzzers share these. Each throws std::runtime_error to say what was wrong.
#pragma once

#include "reference/operations.hpp"
#include "reference/views.hpp"

namespace tblob::reference {

/// A same-dtype copy between two random views: every byte of the output's memory is checked.
void check_copy(Random& random, const Shape& shape, DType dtype);
/// A cast between two random views.
void check_cast(Random& random, const Shape& shape, DType from, DType to, bool saturate);
/// A cast of the given elements.
void check_cast(const Tensor& values, DType to, bool saturate);
/// An operation on random views and values, or its refusal if the dtype lacks it.
void check_operation(Random& random, const Shape& shape, tb_op op, DType dtype);
/// An operation on every combination of special values.
void check_special_values(tb_op op, DType dtype);
/// An expression with two outputs over mixed dtypes and layouts, at times in place.
void check_expression(Random& random, const Shape& shape);
/// A random formula of float arithmetic with shared terms, at times with two outputs or in place.
void check_arithmetic(Random& random, const Shape& shape);
/// A copy or an addition between random views of one buffer.
void check_overlap(Random& random, const Shape& shape);

/// A reduction or scan over random axes of a random view, into another.
void check_reduction(Random& random, Shape shape, tb_reduction kind, DType dtype);

/// A take from a random view into another, and a put back: every byte of both is checked.
void check_take_and_put(Random& random, std::int64_t most_elements);
/// The elements and the indices that a random mask selects.
void check_mask(Random& random, const Shape& shape);
/// Packing values around the boundaries of each four-bit format, and unpacking them again.
void check_four_bits(Random& random, Shape shape);

/// top_k, searchsorted, bincount and resample on random views, into others.
void check_top(Random& random);
void check_search(Random& random);
void check_counts(Random& random);
void check_resample(Random& random);
/// A put that combines, into a random view.
void check_accumulation(Random& random);

/// One of the random checks above.
void check_something(Random& random, std::int64_t most_elements);

}  // namespace tblob::reference
