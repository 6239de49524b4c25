#pragma once

#include <atomic>
#include <vector>

#include "graph/compiled.hpp"

namespace tblob::core {

/// What a graph keeps from run to run: its temporaries, and a prepared call for each part.
struct GraphState;

/// Runs a compiled graph, from any number of threads at once.
class Graph {
 public:
  explicit Graph(Compiled compiled) : compiled_(std::move(compiled)) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  const Compiled& compiled() const { return compiled_; }
  int output_count() const { return static_cast<int>(compiled_.outputs().size()); }
  void check_output_count(std::int64_t count) const;

  void run(Tensors outputs, Tensors inputs, const Options& options) const;
  std::vector<Tensor> run_new(Tensors inputs, const Options& options) const;

 private:
  void run_parts(Operands& operands, const Options& options) const;

  Compiled compiled_;
  /// That of the last run, which the next one takes over.
  mutable std::atomic<GraphState*> idle_state_{nullptr};
};

}  // namespace tblob::core
