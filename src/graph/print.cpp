#include "graph/print.hpp"

namespace tblob::core {
namespace {

/// The listing by part; the first group holds the inputs and constants.
std::vector<std::vector<int>> by_part(const Compiled& graph) {
  std::vector<std::vector<int>> groups(graph.parts.size() + 1);
  for (int n = 0; n < std::ssize(graph.listing); ++n)
    groups[graph.listing[n].part + 1].push_back(n);
  return groups;
}

/// On row-major tensors, which need no memory for that.
std::string plan_of(const Compiled& graph, const GraphPart& part) {
  Operands operands;
  std::uintptr_t address = 0;
  const auto add = [&](TensorList& list, int number) {
    const auto& [type, constant, buffer] = graph.values[number];
    address += std::uintptr_t{1} << 56;
    list.push_back(nullptr);
    operands.replace(list.back(), constant ? *constant
                                           : Tensor(Blob(std::bit_cast<void*>(address),
                                                         with_names(type.layout, {}), type.dtype),
                                                    {}));
  };
  for (const int value : part.writes) add(operands.outputs, value);
  for (const int value : part.reads) add(operands.inputs, value);
  return part.expr.explain(operands.outputs, operands.inputs, {});
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) result += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return result;
}

}  // namespace

std::string to_text(const Compiled& graph) {
  std::string text;
  int part = -1;
  for (const std::vector<int>& group : by_part(graph)) {
    if (part >= 0) text += concat("part ", part, ":\n");
    for (const int n : group) {
      const Listing& listed = graph.listing[n];
      SmallVector<std::string_view, kMaxOpInputs> inputs;
      for (const int input : listed.inputs) inputs.push_back(graph.listing[input].name);
      text += concat(part >= 0 ? "  " : "", listed.name, " = ", listed.op,
                     inputs.empty() ? "" : concat(inputs), " ", listed.type, "\n");
    }
    if (part >= 0)
      text += concat("its plan, on row-major tensors:\n", plan_of(graph, graph.parts[part]), "\n");
    ++part;
  }
  std::vector<std::string_view> outputs;
  outputs.reserve(graph.listed_outputs.size());
  for (const int n : graph.listed_outputs) outputs.emplace_back(graph.listing[n].name);
  return concat(text, "outputs: ", outputs,
                "\ntemporaries between parts, in bytes: ", graph.buffer_bytes);
}

std::string to_graphviz(const Compiled& graph) {
  std::string text = "digraph tblob {\n  node [shape=box];\n";
  int part = -1;
  for (const std::vector<int>& group : by_part(graph)) {
    if (part >= 0)
      text += concat("  subgraph cluster_", part, " {\n  label=\"part ", part, "\";\n");
    for (const int n : group) {
      const Listing& listed = graph.listing[n];
      text += concat("  n", n, " [label=\"", escaped(listed.name), " = ", listed.op, "\\n",
                     listed.type, "\"];\n");
    }
    if (part++ >= 0) text += "  }\n";
  }
  for (int n = 0; n < std::ssize(graph.listing); ++n) {
    for (const int input : graph.listing[n].inputs) text += concat("  n", input, " -> n", n, ";\n");
  }
  for (const int n : graph.listed_outputs) text += concat("  n", n, " [peripheries=2];\n");
  return text + "}\n";
}

}  // namespace tblob::core
