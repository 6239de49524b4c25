// Memory straight from the operating system.
#pragma once

#include <cstddef>

namespace tblob::core {

/// Zeroed pages, which cost nothing until they are touched; null if there are none. With `huge`
/// they are huge pages, where the system grants those. `bytes` is a multiple of 64 KiB.
void* map_pages(std::size_t bytes, bool huge);

void unmap_pages(void* start, std::size_t bytes);

}  // namespace tblob::core
