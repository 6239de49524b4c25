#include "kernels/simd/map.hpp"

#include "kernels/simd/copy_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace tblob::core::TBLOB_ISA {

void run_padded(Kernel kernel, ElementSizes sizes, std::int64_t lanes, const Strip& out,
                const Strip& a, const Strip& b, const Strip& c, const Chunk& chunk) {
  const std::array<const Strip*, 4> strips{&out, &a, &b, &c};
  alignas(kCacheLine) std::byte buffers[4][2 * kCacheLine];
  const Strip padded[] = {
      {buffers[0], 0, 1}, {buffers[1], 0, 1}, {buffers[2], 0, 1}, {buffers[3], 0, 1}};
  const ScalableTag<std::uint8_t> d;
  for (std::int64_t row = 0; row < chunk.rows; ++row) {
    for (std::size_t i = 1; i < sizes.size() && sizes[i] > 0; ++i) {
      const auto* from =
          reinterpret_cast<const std::uint8_t*>(strips[i]->data + row * strips[i]->pitch);
      const std::int64_t bytes = chunk.columns * sizes[i];
      store(LoadN(d, from, bytes), buffers[i]);
      store(bytes > kVector ? LoadN(d, from + kVector, bytes - kVector) : Zero(d),
            buffers[i] + kVector);
    }
    kernel(padded[0], padded[1], padded[2], padded[3], {1, lanes});
    copy_short<kCacheLine>(buffers[0], out.data + row * out.pitch, chunk.columns * sizes[0]);
  }
  Prefetcher(chunk.ahead).finish();
}

void share_with_signed(Kernels& kernels, tb_op op) {
  constexpr std::pair<DType, DType> kPairs[] = {{DType::kUInt8, DType::kInt8},
                                                {DType::kUInt16, DType::kInt16},
                                                {DType::kUInt32, DType::kInt32},
                                                {DType::kUInt64, DType::kInt64}};
  for (const auto& [unsigned_type, signed_type] : kPairs) {
    const OpKernel kernel = kernels.ops[op][unsigned_type];
    kernels.ops[op][signed_type] = {kernel.run,
                                    kernel.result == unsigned_type ? signed_type : kernel.result};
  }
}

}  // namespace tblob::core::TBLOB_ISA
HWY_AFTER_NAMESPACE();
