// From a typed program to a prepared call. Every call goes this way.
#pragma once

#include <functional>

#include "kernels/machine.hpp"
#include "passes/materialize.hpp"
#include "pipeline/prepared_call.hpp"

namespace tblob::core {

/// Gets the name of each pass, and the program after it as text.
using Trace = std::function<void(std::string_view pass, const std::string& text)>;

struct Request {
  Program program;
  /// Of a program in which every value broadcasts to the outputs, and which so is one job already.
  std::optional<Domain> domain{};
  CallLayouts layouts{};  ///< Of any other.
  /// The call is right for any, and fastest for these.
  detail::SmallVector<std::uintptr_t, 8> output_addresses{};
  OperandSet trailing{};  ///< Likewise. Among the outputs and then the inputs: see Space::trailing.
  const Program* after_callback = nullptr;  ///< See Job::after_callback.
  Overwriting overwriting{};
  Trace trace{};
};

/// Uses up the request. `call` is new.
void prepare(Request& request, const Machine& machine, PreparedCall& call);

}  // namespace tblob::core
