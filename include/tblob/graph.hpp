/// @file
/// Variable and Graph, and all that they need. This needs the library.
#pragma once

#include "tblob/handles/expr.hpp"
#include "tblob/handles/graph.hpp"
#include "tblob/handles/math.hpp"
