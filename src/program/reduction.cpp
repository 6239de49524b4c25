#include "program/reduction.hpp"

#include <cmath>

namespace tblob::core {

void Reduction::validate() const {
  if (kind < 0 || kind >= std::ssize(kReductions))
    detail::fail(TB_ERROR_ARGUMENT, "there is no reduction number ", kind);
  const auto refuse = [&](bool is_wrong, const char* what) {
    if (is_wrong) detail::fail(TB_ERROR_ARGUMENT, info().name, " takes no ", what);
  };
  refuse(dtype && !info().takes(kDType), "dtype");
  refuse(correction != 0 && !info().takes(kCorrection), "correction");
  refuse(!std::isfinite(correction), "correction that is not finite");
  refuse(keepdims && !info().takes(kKeepdims), "keepdims");
  refuse(include_initial && !info().takes(kIncludeInitial), "include_initial");
  refuse(has_where && !info().takes(kWhere), "where");
  refuse(has_initial && !info().takes(kInitial), "initial");
}

AxisSet Reduction::axes_in(const Layout& layout) const {
  const int rank = layout.ndim();
  AxisSet set = rank == 0 ? 0 : ~AxisSet{0} >> (64 - rank);
  if (has_axes) {
    Axes all = axes;
    for (int i = 0; i < names.size(); ++i) all.push_back(layout.axis(names[i]));
    set = detail::axis_set(all, rank);
  }
  if (info().is_scan() && !std::has_single_bit(set)) {
    detail::fail(TB_ERROR_INDEX, info().name, " needs exactly one axis of shape ", layout.shape,
                 ", not ", std::popcount(set));
  }
  return set;
}

}  // namespace tblob::core
