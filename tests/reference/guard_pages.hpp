#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace tblob::reference {

struct GuardedPages {
  std::shared_ptr<void> mapping;
  std::span<std::byte> readable;
};

/// Whole pages that hold at least `bytes`, between two that fault when they are touched.
GuardedPages map_between_guards(std::size_t bytes);

}  // namespace tblob::reference
