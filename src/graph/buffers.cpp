#include "graph/buffers.hpp"

#include <map>

namespace tblob::core {

void assign_buffers(Compiled& graph) {
  const int stages = static_cast<int>(graph.stages.size());
  std::vector<int> last_read(graph.values.size(), -1);
  for (int s = stages - 1; s >= 0; --s) {
    const GraphStep& stage = graph.stages[s];
    // A reshape may be a view, and then keeps its source alive.
    const int until = stage.expr ? s : std::max(s, last_read[stage.writes[0].value]);
    for (const Use& read : stage.reads)
      last_read[read.value] = std::max(last_read[read.value], until);
  }

  std::vector<std::vector<int>> freed_after(stages);
  std::multimap<std::int64_t, int> idle;  // by size
  for (int s = 0; s < stages; ++s) {
    for (const Use& write : graph.stages[s].writes) {
      StoredValue& value = graph.values[write.value];
      if (value.output >= 0 || graph.stages[s].pick) continue;
      const std::int64_t bytes = value.type.layout.count() * itemsize(value.type.dtype);
      if (idle.empty()) {
        idle.emplace(0, graph.buffer_bytes.size());
        graph.buffer_bytes.push_back(0);
      }
      // The smallest that is large enough, else the largest, which grows.
      const auto best = idle.lower_bound(std::min(bytes, idle.rbegin()->first));
      value.buffer = best->second;
      idle.erase(best);
      graph.buffer_bytes[value.buffer] = std::max(graph.buffer_bytes[value.buffer], bytes);
      freed_after[std::max(last_read[write.value], s)].push_back(value.buffer);
    }
    for (const int buffer : freed_after[s]) idle.emplace(graph.buffer_bytes[buffer], buffer);
  }
}

}  // namespace tblob::core
