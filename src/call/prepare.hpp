// From a typed program and a domain to a prepared call: optimise, hoist, lower and plan.
#pragma once

#include "kernels/machine.hpp"
#include "pipeline/prepared_call.hpp"

namespace tblob::core {

struct Request {
  Program program;
  Domain domain;
  std::uintptr_t output_address = 0;  ///< The call is right for any, and fastest for this.
  /// With a caller's kernel, `program` makes that kernel's inputs, and this one casts its result.
  const Program* after_callback = nullptr;
  Overwriting overwriting{};
};

/// `call` is new.
void prepare(Request request, const Machine& machine, PreparedCall& call);

}  // namespace tblob::core
