/// @file
/// Tensor, its kernels, and Expr. This needs the library.
#pragma once

#include "tblob/handles/expr.hpp"
#include "tblob/handles/kernels.hpp"
#include "tblob/handles/math.hpp"
