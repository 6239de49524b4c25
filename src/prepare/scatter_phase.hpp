// Each element of a scatter's table belongs to one slab, which goes through the positions in order.
// So of several writes to an element the last wins, on any number of threads.
#pragma once

#include "prepare/assembler.hpp"

namespace tblob::core {

void add_scatter_phase(const Job& job, Assembler& assembler);

}  // namespace tblob::core
