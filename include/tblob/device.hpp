/// @file
/// Where a tensor's memory is.
#pragma once

#include <dlpack/dlpack.h>

#include <array>
#include <cstdint>
#include <string>

#include "tblob/error.hpp"

namespace tblob {

/// Tags a typed view of memory that the host can read.
struct Cpu {
  static constexpr int kMask = 1;  ///< MXNet's device mask.
};

/// Tags a typed view of any other memory.
struct Gpu {
  static constexpr int kMask = 2;  ///< MXNet's device mask.
};

/// A DLPack device.
struct Device {
  std::int32_t type = kDLCPU;  ///< A `DLDeviceType`.
  std::int32_t id = -1;        ///< Which such device; -1 means unspecified.

  /// The CPU for Cpu::kMask, a CUDA device for Gpu::kMask. Throws on any other mask.
  static Device from_mask(int mask, int id = -1) {
    if (mask != Cpu::kMask && mask != Gpu::kMask) {
      detail::fail(TB_ERROR_DEVICE, "device mask ", mask, " is neither 1 (cpu) nor 2 (gpu)");
    }
    return {mask == Cpu::kMask ? kDLCPU : kDLCUDA, id};
  }

  /// Whether the CPU can read this memory.
  constexpr bool is_host() const {
    return type == kDLCPU || type == kDLCUDAHost || type == kDLROCMHost || type == kDLCUDAManaged;
  }

  /// Whether `data` is an address here, and not an opaque handle.
  constexpr bool has_addresses() const {
    return is_host() || type == kDLCUDA || type == kDLROCM || type == kDLOneAPI;
  }

  /// Cpu::kMask or Gpu::kMask.
  constexpr int mask() const { return is_host() ? Cpu::kMask : Gpu::kMask; }

  /// Compares type and id.
  bool operator==(const Device&) const = default;
};

/// A name such as "cpu" or "cuda:1".
inline std::string to_string(Device device) {
  constexpr std::array<std::string_view, 19> kNames{
      "",       "cpu",    "cuda",    "cuda_host", "opencl",    "",    "",
      "vulkan", "metal",  "vpi",     "rocm",      "rocm_host", "ext", "cuda_managed",
      "oneapi", "webgpu", "hexagon", "maia",      "trn"};
  const auto type = static_cast<std::size_t>(device.type);
  const std::string name = type < kNames.size() && !kNames[type].empty()
                               ? std::string(kNames[type])
                               : detail::concat("device", device.type);
  return device.type == kDLCPU || device.id < 0 ? name : detail::concat(name, ":", device.id);
}

}  // namespace tblob
