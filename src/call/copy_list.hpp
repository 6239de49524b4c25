// Copies that happen all or not at all: everything that can fail comes before the first of them.
#pragma once

#include <forward_list>
#include <list>
#include <memory>

#include "call/slot.hpp"
#include "pipeline/execution.hpp"

namespace tblob::core {

class CopyList {
 public:
  explicit CopyList(const Options& options) : options_(options) {}

  /// The two have no names, and share no element. The input may be an earlier copy's output.
  void add(const Tensor& output, const Tensor& input);
  /// Takes the memory that running needs, after the last add().
  void reserve();
  void run() noexcept;

 private:
  struct Copy {
    Copy(Tensor to, Tensor from, const PreparedCall& prepared)
        : output(std::move(to)), input(std::move(from)), call(prepared) {}

    Tensor output;
    Tensor input;
    const PreparedCall& call;
    std::optional<Execution> execution{};
  };

  Options options_;
  std::forward_list<CallSlot> slots_;  ///< The newest is first, and serves the next copy if it can.
  std::unique_ptr<Scratch> scratch_;
  std::list<Copy> copies_;
};

}  // namespace tblob::core
