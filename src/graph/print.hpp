#pragma once

#include "graph/compiled.hpp"

namespace tblob::core {

std::string to_text(const Compiled& graph);
std::string to_graphviz(const Compiled& graph);

}  // namespace tblob::core
