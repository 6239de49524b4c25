#include "tensor/overlap.hpp"

#include <set>

#include "support.hpp"

namespace tblob::test {
namespace {

TEST_CASE("sharing memory is decided as by listing every byte", "[overlap]") {
  Random random(1);
  std::array<std::byte, 8192> memory{};
  int interleaved = 0;
  for (int round = 0; round < 4000; ++round) {
    std::array<Blob, 2> blobs;
    std::array<std::set<std::int64_t>, 2> bytes;
    for (const int i : {0, 1}) {
      const Layout layout =
          reference::random_layout(random, reference::random_shape(random, 6), true);
      const std::int64_t start = 4096 + random.between(0, 12);
      blobs[i] = Blob(&memory[start], layout,
                      random.pick({DType::kUInt8, DType::kUInt16, DType::kFloat32}));
      for (const std::int64_t offset : reference::offsets_of(layout)) {
        for (int byte = 0; byte < blobs[i].itemsize(); ++byte)
          bytes[i].insert(start + offset * blobs[i].itemsize() + byte);
      }
    }
    const bool shared = std::any_of(bytes[0].begin(), bytes[0].end(),
                                    [&](std::int64_t byte) { return bytes[1].contains(byte); });
    REQUIRE(core::may_share_memory(blobs[0], blobs[1]) == shared);
    REQUIRE(detail::ask<std::int32_t>(tb_may_share_memory, Tensor::borrow(blobs[0]).get(),
                                      Tensor::borrow(blobs[1]).get()) == (shared ? 1 : 0));
    interleaved +=
        !shared && *bytes[0].begin() < *bytes[1].rbegin() && *bytes[1].begin() < *bytes[0].rbegin()
            ? 1
            : 0;
  }
  CHECK(interleaved > 50);
}

TEST_CASE("channels and halves of a large image are known to be apart", "[overlap]") {
  const Blob image(unreadable(), {8, 2160, 3840, 3}, 1, TB_FLOAT32);
  CHECK(!core::may_share_memory(image.select(3, 0), image.select(3, 2)));
  CHECK(!core::may_share_memory(image.slice(2, 0, 1920), image.slice(2, 1920, 3840).flip(1)));
  CHECK(core::may_share_memory(image.slice(2, 0, 1921), image.slice(2, 1920, 3840)));
  for (const std::int64_t step : {2, 3, 1001}) {
    const Blob rows = image.reshape({-1, 64});
    const Blob left = rows.slice(0, 0, 1'000'000).slice(1, 0, 32);
    CHECK(!core::may_share_memory(left, rows.slice(0, 0, INT64_MAX, step).slice(1, 32, 64)));
    CHECK(core::may_share_memory(left, rows.slice(0, 0, INT64_MAX, step).slice(1, 31, 64)));
  }
}

}  // namespace
}  // namespace tblob::test
