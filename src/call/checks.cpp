#include "call/checks.hpp"

#include "call/formula.hpp"
#include "pipeline/execution.hpp"
#include "prepare/prepare.hpp"

namespace tblob::core {

Checks::Checks(const Builder& builder, Tensors inputs, const Machine& machine)
    : checks_(builder.checks()) {
  const std::vector<Layout> outputs(checks_.size());
  const auto layouts = layouts_of(inputs);
  Request request{builder.finish_checks(), {}, {outputs, layouts}};
  request.output_addresses.resize(checks_.size());
  prepare(request, machine, call_);
}

void Checks::run(Tensors inputs) const {
  SmallVector<Constant, 4> indices;
  for (const Check& check : checks_) indices.push_back({check.dtype});
  SmallVector<std::byte*, 4> outputs;
  for (Constant& index : indices) outputs.push_back(index.bytes.data());
  Scratch scratch(call_.threads, call_.scratch_bytes);
  Execution(call_, scratch, outputs, inputs).run();
  for (std::size_t i = 0; i < checks_.size(); ++i) checks_[i].require(indices[i]);
}

}  // namespace tblob::core
