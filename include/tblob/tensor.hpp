/// @file
/// Tensor, with its operators and math functions. This needs the library.
#pragma once

#include "tblob/handles/math.hpp"
#include "tblob/handles/tensor.hpp"
