#include "arguments.hpp"
#include "graph/graph.hpp"
#include "graph/partition.hpp"
#include "graph/print.hpp"
#include "variables.hpp"

using namespace tblob;
using namespace tblob::capi;

struct tb_graph : core::Graph {
  using Graph::Graph;
};

namespace {

const core::Graph& graph_of(const tb_graph* graph) { return deref(graph, "the graph"); }

}  // namespace

tb_status tb_graph_compile(tb_var* const* inputs, int32_t input_count, tb_var* const* outputs,
                           int32_t output_count, tb_graph** out) {
  return give_owned(__func__, {}, out, [&] {
    return new tb_graph(
        core::partition(vars_of(inputs, input_count, "the inputs", kLongestList),
                        vars_of(outputs, output_count, "the outputs", core::kMaxOutputs)));
  });
}

void tb_graph_release(tb_graph* graph) { delete graph; }

tb_status tb_graph_run(const tb_graph* graph, tb_tensor* const* dsts, int32_t dst_count,
                       const tb_tensor* const* inputs, int32_t count, const tb_options* options) {
  return guard(__func__, {{"dst", dsts, dst_count}, {"input", inputs, count}}, [&] {
    graph_of(graph).run(tensors_of(dsts, dst_count, "dsts"),
                        tensors_of(inputs, count, "the inputs", kLongestList), options_of(options));
  });
}

tb_status tb_graph_run_new(const tb_graph* graph, const tb_tensor* const* inputs, int32_t count,
                           const tb_options* options, tb_tensor** outs, int32_t out_count) {
  return give_tensors(__func__, {{"input", inputs, count}}, outs, out_count,
                      graph != nullptr ? graph->output_count() : 1, [&] {
                        graph_of(graph).check_output_count(out_count);
                        return graph->run_new(tensors_of(inputs, count, "the inputs", kLongestList),
                                              options_of(options));
                      });
}

tb_status tb_graph_format(const tb_graph* graph, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {}, buffer, capacity, length,
                   [&] { return to_text(graph_of(graph).compiled()); });
}

tb_status tb_graph_format_dot(const tb_graph* graph, char* buffer, int64_t capacity,
                              int64_t* length) {
  return give_text(__func__, {}, buffer, capacity, length,
                   [&] { return to_graphviz(graph_of(graph).compiled()); });
}
