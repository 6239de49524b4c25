// A result whose pieces alternate every few bytes, such as rows and their borders. Copied one by
// one, each piece would go through all of its cache lines. So each thread puts a slab together in
// its scratch, and streams that out whole.
#pragma once

#include "call/formula.hpp"

namespace tblob::core {

struct Piece {
  Layout part;  ///< Of the output's layout.
  Tensor input;
  bool is_within;  ///< The input is a view of earlier pieces of the output.
};

/// The pieces have no names and do not overlap. Returns false, having done nothing, if copying them
/// one by one is as fast.
bool copy_in_slabs(const Tensor& output, std::span<const Piece> pieces, const Options& options);

}  // namespace tblob::core
