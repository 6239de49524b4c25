#pragma once

#include <numeric>

#include "kernels/machine.hpp"
#include "ops/elementwise.hpp"
#include "threads/parallel.hpp"

namespace tblob::core {

/// The elements of a mask whose places are listed at a time, on the stack.
inline constexpr std::int64_t kMaskChunk = 1024;
/// An element of a mask takes about as long as this many bytes take to add.
inline constexpr std::int64_t kMaskCost = 8;

/// Contiguous bytes, which are 0 where the tensor's elements are.
inline Tensor as_truths(const Tensor& tensor, const Options& options) {
  check_memory(tensor);
  require_castable(tensor.dtype());
  if (tensor.is_contiguous() && itemsize(tensor.dtype()) == 1 && is_kind(tensor.dtype(), kWhole))
    return tensor;
  const Tensor zero = scalar_of(Number::of_bool(false));
  return apply_new(TB_OP_NOT_EQUAL, std::array{&tensor, &zero}, options);
}

/// Goes through the true elements of a mask on several threads. Those of each share are counted
/// first, which tells where its results start.
class TrueFinder {
 public:
  /// Some true elements that follow each other.
  struct Found {
    std::int64_t before;  ///< How many come before them.
    std::int64_t first;   ///< What each of `places` is counted from.
    std::span<std::uint32_t> places;
  };

  TrueFinder(const Tensor& mask, const Options& options)
      : truths_(as_truths(mask, options)), kernels_(*machine().kernels) {
    const std::int64_t work = truths_.count() / (kWorkPerThread / kMaskCost);
    team_ = work < 2 ? 1 : available_threads();
    division_ = Division::of(work, dividing_threads(team_));
    starts_.resize(division_.shares + 1);
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
      starts_[part + 1] = kernels_.count_true(truths_.data() + first, end - first);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  std::int64_t count() const { return starts_.back(); }

  template <class Use>
  void run(const Use& use) const {
    for_each_part([&](int part, std::int64_t first, std::int64_t end) {
      std::array<std::uint32_t, kMaskChunk + kTrueSlack> places;
      for (std::int64_t before = starts_[part]; first < end; first += kMaskChunk) {
        // The limit holds even if another thread changes the mask meanwhile.
        const std::int64_t found =
            std::min(kernels_.find_true(truths_.data() + first, std::min(kMaskChunk, end - first),
                                        places.data()),
                     starts_[part + 1] - before);
        if (found > 0) use(Found{before, first, std::span(places).first(found)});
        before += found;
      }
    });
  }

 private:
  template <class Work>
  void for_each_part(const Work& work) const {
    for_each_share(division_, team_, [&](int share) {
      work(share, division_.start(truths_.count(), share),
           division_.start(truths_.count(), share + 1));
    });
  }

  Tensor truths_;
  const Kernels& kernels_;
  int team_;
  Division division_;
  SmallVector<std::int64_t, 8> starts_;
};

}  // namespace tblob::core
