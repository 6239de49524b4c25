/// @file
/// The whole C++ API. For the descriptor alone, which needs no linking, include blob.hpp.
#pragma once

#include "tblob/blob.hpp"
#include "tblob/describe.hpp"
#include "tblob/graph.hpp"
#include "tblob/indexing.hpp"
#include "tblob/kernels.hpp"
#include "tblob/reductions.hpp"
#include "tblob/tensor.hpp"
