#include "memory/large_allocations.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "support.hpp"

namespace tblob::test {
namespace {

using core::kMiB;

/// Starts with no kept allocation.
struct ReuseLimit {
  explicit ReuseLimit(std::int64_t bytes) {
    tb_set_reuse_limit(0);
    tb_set_reuse_limit(bytes);
  }
  ReuseLimit(const ReuseLimit&) = delete;
  ReuseLimit& operator=(const ReuseLimit&) = delete;
  ~ReuseLimit() { tb_set_reuse_limit(core::kDefaultReuseLimit); }
};

/// -1 if they are not mapped.
std::int64_t resident_pages(void* start, std::int64_t bytes) {
  std::vector<unsigned char> pages(bytes / sysconf(_SC_PAGESIZE));
  if (mincore(start, bytes, pages.data()) != 0) return -1;
  return std::count_if(pages.begin(), pages.end(), [](unsigned char page) { return page & 1; });
}

Tensor sevens(std::int64_t bytes) { return Tensor::full<std::uint8_t>({bytes}, 7); }

TEST_CASE("a freed allocation serves the next tensor of about its size", "[memory]") {
  const ReuseLimit limit(64 * kMiB);
  const std::int64_t bytes = GENERATE(2 * kMiB, 40 * kMiB);
  void* const allocation = sevens(bytes).data();
  CHECK(resident_pages(allocation, bytes) >= 0);
  CHECK(Tensor::empty({bytes / 2}, DType::kUInt8).data() != allocation);
  const Tensor again = Tensor::empty({bytes - 1000}, DType::kUInt8);
  CHECK(again.data() == allocation);
  CHECK(Tensor::empty({bytes}, DType::kUInt8).data() != allocation);
}

TEST_CASE("the oldest allocations go when the limit is passed or lowered", "[memory]") {
  const ReuseLimit limit(9 * kMiB);
  std::vector tensors{sevens(4 * kMiB), sevens(4 * kMiB), sevens(4 * kMiB), sevens(10 * kMiB)};
  std::vector<void*> allocations;
  allocations.reserve(tensors.size());
  for (const Tensor& tensor : tensors) allocations.push_back(tensor.data());
  for (Tensor& tensor : tensors) tensor = {};
  const auto mapped = [&] {
    std::string flags;
    for (void* allocation : allocations)
      flags += resident_pages(allocation, 4 * kMiB) < 0 ? '-' : 'x';
    return flags;
  };
  CHECK(mapped() == "-xx-");
  CHECK(tb_set_reuse_limit(-1) == TB_ERROR_ARGUMENT);
  CHECK(mapped() == "-xx-");
  tb_set_reuse_limit(4 * kMiB);
  CHECK(mapped() == "--x-");
  tb_set_reuse_limit(0);
  CHECK(mapped() == "----");
}

TEST_CASE("by default little is kept, and the system may not take those pages", "[memory]") {
  const ReuseLimit limit(core::kDefaultReuseLimit);
  std::vector tensors{sevens(64 * kMiB), sevens(64 * kMiB), sevens(64 * kMiB)};
  const std::array allocations{tensors[0].data(), tensors[1].data(), tensors[2].data()};
  for (Tensor& tensor : tensors) tensor = {};
  CHECK(resident_pages(allocations[0], 64 * kMiB) < 0);
  CHECK(resident_pages(allocations[2], 64 * kMiB) * sysconf(_SC_PAGESIZE) == 64 * kMiB);
  // Linux counts here the pages that MADV_FREE has marked.
  std::ifstream totals("/proc/self/smaps_rollup");
  std::int64_t kibibytes = -1;
  for (std::string word; totals >> word;) {
    if (word == "LazyFree:") totals >> kibibytes;
  }
  CHECK(kibibytes == 0);
}

TEST_CASE("zeros touches no new page, and never shows a freed tensor's values", "[memory]") {
  const ReuseLimit limit(64 * kMiB);
  CHECK(resident_pages(Tensor::zeros({3 * kMiB}, DType::kUInt8).data(), 3 * kMiB) == 0);
  for (const std::int64_t bytes : {std::int64_t{1000}, kMiB, 8 * kMiB, 40 * kMiB}) {
    sevens(bytes);
    const Tensor zeros = Tensor::zeros({bytes}, DType::kUInt8);
    if (bytes >= kMiB) CHECK((resident_pages(zeros.data(), bytes) == 0) == (bytes > 32 * kMiB));
    const auto* const values = static_cast<const std::uint8_t*>(zeros.data());
    CHECK(std::count(values, values + bytes, 0) == bytes);
  }
}

TEST_CASE("threads never get the same allocation", "[memory]") {
  const ReuseLimit limit(3 * kMiB);
  std::atomic<int> clashes{0};
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int round = 0; round < 500; ++round) {
          const Tensor tensor = Tensor::empty({kMiB}, DType::kUInt8);
          volatile auto* const owner = static_cast<const void**>(tensor.data());
          *owner = &round;
          std::this_thread::yield();
          clashes += *owner != &round ? 1 : 0;
        }
      });
    }
  }
  CHECK(clashes == 0);
}

}  // namespace
}  // namespace tblob::test
