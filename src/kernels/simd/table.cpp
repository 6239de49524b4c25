#include "kernels/simd/simd.hpp"

namespace tblob::core::TBLOB_ISA {

void fill_table(Kernels& kernels) {
  kernels.isa = HWY_ARCH_ARM ? "neon" : HWY_STR(TBLOB_ISA);
  kernels.vector_bytes = HWY_MAX_BYTES;
  for (const auto add : {add_movers,
                         add_shuffle,
                         add_transpose,
                         add_writer,
                         add_driver,
                         add_basic_stages,
                         add_casts,
                         add_arithmetic,
                         add_pairs,
                         add_complex,
                         add_division,
                         add_logic,
                         add_functions,
                         add_short_paths,
                         add_reductions_across,
                         add_reductions_along,
                         add_searches,
                         add_scans,
                         add_gathers,
                         add_mask_searches,
                         add_accumulations,
                         add_table_searches,
                         add_tops,
                         add_resamplers}) {
    add(kernels);
  }
}

}  // namespace tblob::core::TBLOB_ISA
