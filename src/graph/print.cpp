#include "graph/print.hpp"

namespace tblob::core {
namespace {

/// The listing by stage; the first group holds the inputs and constants.
std::vector<std::vector<int>> by_stage(const Compiled& graph) {
  std::vector<std::vector<int>> groups(graph.stages.size() + 1);
  for (int n = 0; n < std::ssize(graph.listing); ++n)
    groups[graph.listing[n].stage + 1].push_back(n);
  return groups;
}

std::string title_of(const Compiled& graph, int number) {
  const GraphStep& stage = graph.stages[number];
  if (stage.pick) return concat("stage ", number, ": a view");
  return stage.expr ? concat("stage ", number, ": one pass over ", stage.shape)
                    : concat("stage ", number, ": a view, or else a copy");
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) result += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return result;
}

}  // namespace

std::string to_text(const Compiled& graph) {
  std::string text;
  int stage = -1;
  for (const std::vector<int>& group : by_stage(graph)) {
    if (stage >= 0) text += title_of(graph, stage) + "\n";
    for (const int n : group) {
      const Listing& listed = graph.listing[n];
      SmallVector<std::string_view, kMaxOpInputs> inputs;
      for (const int input : listed.inputs) inputs.push_back(graph.listing[input].name);
      text += concat(stage >= 0 ? "  " : "", listed.name, " = ", listed.op,
                     inputs.empty() ? "" : concat(inputs), " ", listed.type, "\n");
    }
    ++stage;
  }
  std::vector<std::string_view> outputs;
  outputs.reserve(graph.listed_outputs.size());
  for (const int n : graph.listed_outputs) outputs.emplace_back(graph.listing[n].name);
  return concat(text, "outputs: ", outputs, "\ntemporaries, in bytes: ", graph.buffer_bytes);
}

std::string to_graphviz(const Compiled& graph) {
  std::string text = "digraph tblob {\n  node [shape=box];\n";
  int stage = -1;
  for (const std::vector<int>& group : by_stage(graph)) {
    if (stage >= 0)
      text +=
          concat("  subgraph cluster_", stage, " {\n  label=\"", title_of(graph, stage), "\";\n");
    for (const int n : group) {
      const Listing& listed = graph.listing[n];
      text += concat("  n", n, " [label=\"", escaped(listed.name), " = ", listed.op, "\\n",
                     listed.type, "\"];\n");
    }
    if (stage++ >= 0) text += "  }\n";
  }
  for (int n = 0; n < std::ssize(graph.listing); ++n) {
    for (const int input : graph.listing[n].inputs) text += concat("  n", input, " -> n", n, ";\n");
  }
  for (const int n : graph.listed_outputs) text += concat("  n", n, " [peripheries=2];\n");
  return text + "}\n";
}

}  // namespace tblob::core
