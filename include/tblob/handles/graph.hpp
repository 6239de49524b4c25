/// @file
/// Variables, compiled to the plan of their formula.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tblob/handles/variable.hpp"

namespace tblob {

/// A compiled graph. Copies share it, and any number of threads may run it.
class Graph {
 public:
  /// See tb_graph_compile().
  Graph(const std::vector<Variable>& inputs, const std::vector<Variable>& outputs)
      : handle_(
            detail::ask<tb_graph*>(tb_graph_compile, Variable::handles_of(inputs).data(),
                                   detail::length_of(inputs), Variable::handles_of(outputs).data(),
                                   detail::length_of(outputs)),
            tb_graph_release),
        output_count_(detail::length_of(outputs)) {}

  /// The handle, which stays this object's.
  const tb_graph* get() const { return handle_.get(); }

  /// See tb_graph_run().
  void run(const Operands& dsts, const Operands& inputs, const Options& options = {}) const {
    const tb_options given = detail::to_c(options);
    detail::check(
        tb_graph_run(get(), dsts.data(), dsts.size(), inputs.data(), inputs.size(), &given));
  }
  /// See tb_graph_run_new().
  std::vector<Tensor> run_new(const Operands& inputs, const Options& options = {}) const {
    const tb_options given = detail::to_c(options);
    return detail::ask_tensors(output_count_, tb_graph_run_new, get(), inputs.data(), inputs.size(),
                               &given);
  }
  /// See tb_graph_format().
  std::string format() const { return detail::ask_text(tb_graph_format, get()); }
  /// See tb_graph_format_dot().
  std::string format_dot() const { return detail::ask_text(tb_graph_format_dot, get()); }

 private:
  std::shared_ptr<tb_graph> handle_;
  std::int32_t output_count_;
};

}  // namespace tblob
