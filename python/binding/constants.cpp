// The numbers of the C headers that the package's Python passes on.
#include "binding.hpp"

namespace tblob::python {

void bind_constants(nb::module_& module) {
#define NAMED(constant) std::pair<const char*, int>(#constant, constant)
  const std::array all{NAMED(TB_MAX_NDIM),
                       NAMED(kDLCPU),
                       NAMED(kDLROCM),
                       NAMED(TB_NEED_WRITABLE),
                       NAMED(TB_NEED_NO_NEGATIVE_STRIDES),
                       NAMED(TB_NEED_DENSE),
                       NAMED(TB_INDEX_ALONG_AXIS),
                       NAMED(TB_INDEX_CLIP),
                       NAMED(TB_INDEX_WRAP),
                       NAMED(TB_INDEX_FLAT),
                       NAMED(TB_INDEX_ADD),
                       NAMED(TB_INDEX_MULTIPLY),
                       NAMED(TB_INDEX_MINIMUM),
                       NAMED(TB_INDEX_MAXIMUM),
                       NAMED(TB_PAD_CONSTANT),
                       NAMED(TB_PAD_EDGE),
                       NAMED(TB_PAD_REFLECT),
                       NAMED(TB_PAD_SYMMETRIC),
                       NAMED(TB_PAD_WRAP),
                       NAMED(TB_REDUCE_SUM),
                       NAMED(TB_REDUCE_PROD),
                       NAMED(TB_REDUCE_MEAN),
                       NAMED(TB_REDUCE_VAR),
                       NAMED(TB_REDUCE_STD),
                       NAMED(TB_REDUCE_MIN),
                       NAMED(TB_REDUCE_MAX),
                       NAMED(TB_REDUCE_ARGMIN),
                       NAMED(TB_REDUCE_ARGMAX),
                       NAMED(TB_REDUCE_ANY),
                       NAMED(TB_REDUCE_ALL),
                       NAMED(TB_REDUCE_COUNT_NONZERO),
                       NAMED(TB_REDUCE_CUMULATIVE_SUM),
                       NAMED(TB_REDUCE_CUMULATIVE_PROD),
                       NAMED(TB_REDUCE_NANSUM),
                       NAMED(TB_REDUCE_NANMEAN),
                       NAMED(TB_REDUCE_NANVAR),
                       NAMED(TB_REDUCE_NANSTD),
                       NAMED(TB_REDUCE_NANMIN),
                       NAMED(TB_REDUCE_NANMAX),
                       NAMED(TB_REDUCE_LOGSUMEXP),
                       NAMED(TB_REDUCE_SOFTMAX),
                       NAMED(TB_REDUCE_LOG_SOFTMAX)};
#undef NAMED
  nb::dict constants;
  for (const auto& [name, value] : all) constants[name] = value;
  module.attr("constants") = constants;
}

}  // namespace tblob::python
