#include "graph/buffers.hpp"

#include <map>

namespace tblob::core {

void assign_buffers(Compiled& graph) {
  const int parts = static_cast<int>(graph.parts.size());
  std::vector<int> last_read(graph.values.size());
  for (int part = 0; part < parts; ++part) {
    for (const int read : graph.parts[part].reads) last_read[read] = part;
  }

  std::vector<std::vector<int>> freed_after(parts);
  std::multimap<std::int64_t, int> idle;  // by size
  for (int part = 0; part + 1 < parts; ++part) {
    for (const int write : graph.parts[part].writes) {
      StoredValue& value = graph.values[write];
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
      freed_after[last_read[write]].push_back(value.buffer);
    }
    for (const int buffer : freed_after[part]) idle.emplace(graph.buffer_bytes[buffer], buffer);
  }
}

}  // namespace tblob::core
