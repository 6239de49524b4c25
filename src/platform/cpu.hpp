// What the processor can do. Each set has every feature that its kernels are compiled with.
#pragma once

namespace tblob::core {

bool cpu_has_avx2();
bool cpu_has_avx512();       ///< As since Skylake-SP.
bool cpu_has_avx512_vbmi();  ///< With the extensions of Ice Lake and Zen 4.
bool cpu_is_like_amd();

}  // namespace tblob::core
