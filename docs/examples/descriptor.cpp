#include <tblob/blob.hpp>

#include <vector>

int main() try {
  std::vector<float> memory(24);
  const tblob::Blob blob(memory.data(), {2, 3, 4});  // owns nothing, needs no linking

  // Device, rank and dtype are checked once; indexing is then pointer arithmetic.
  const auto rows = blob.flatten_to(2).get<tblob::Cpu, 2, float>();
  for (int i = 0; i < rows.extent(0); ++i) rows[i][0] = static_cast<float>(i);

  const tblob::Blob last = blob.with_names("NHW").permute_named("WHN").flip(1);
  return last.get<tblob::Cpu, 3, float>()(0, 0, 1) == 5 && last.stride("H") == -4 ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
