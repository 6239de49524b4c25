#include "kernels/simd/simd.hpp"

namespace tblob::core::TBLOB_ISA {

const Kernels& table() {
  static const Kernels& kernels = []() -> const Kernels& {
    static Kernels filled;  // not on the stack, which may be small
    filled.isa = HWY_ARCH_ARM ? "neon" : HWY_STR(TBLOB_ISA);
    filled.vector_bytes = HWY_MAX_BYTES;
    for (const auto add : {add_movers, add_shuffle, add_transpose, add_writer, add_casts,
                           add_arithmetic, add_chained, add_logic, add_complex, add_functions}) {
      add(filled);
    }
    return filled;
  }();
  return kernels;
}

}  // namespace tblob::core::TBLOB_ISA
