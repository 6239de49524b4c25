// The formats whose values lie two to a byte, the first in the low bits.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tblob::core {

enum class FourBits : std::uint8_t { kInt4, kUInt4, kFloat4 };

inline constexpr std::array<std::string_view, 3> kFourBitNames{"int4", "uint4", "float4_e2m1fn"};

}  // namespace tblob::core
