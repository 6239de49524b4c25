/// @file
/// The whole C++ API. It has two layers. The descriptor Blob and the layout algebra under it are
/// header-only: include blob.hpp for those alone. The classes in `handles/` wrap the C ABI, and
/// need the library.
#pragma once

#include "tblob/detail/standard.hpp"
#ifdef TBLOB_CXX20

#include "tblob/blob.hpp"
#include "tblob/describe.hpp"
#include "tblob/handles/expr.hpp"
#include "tblob/handles/functions.hpp"
#include "tblob/handles/graph.hpp"
#include "tblob/handles/indexing.hpp"
#include "tblob/handles/kernels.hpp"
#include "tblob/handles/math.hpp"
#include "tblob/handles/movements.hpp"
#include "tblob/handles/reductions.hpp"
#include "tblob/handles/tensor.hpp"
#include "tblob/handles/threads.hpp"

#endif
