#include "tensor/overlap.hpp"

#include <algorithm>
#include <numeric>

#include "tensor/byte_range.hpp"

namespace tblob::core {
namespace {

/// Views of one dense parent need a few steps per axis.
constexpr int kSearchSteps = 4096;

/// The multiples 0, step, ... most * step.
struct Term {
  std::uint64_t step;
  std::uint64_t most;
};
using Terms = detail::SmallVector<Term, 2 * detail::kInlineRank + 1>;

struct Bytes {
  std::uintptr_t first;
  std::uintptr_t last;
};

Bytes bytes_of(const Blob& blob) {
  const ByteRange range = byte_range(blob);
  const auto base = reinterpret_cast<std::uintptr_t>(blob.base());
  return {base + range.first, base + range.end - 1};
}

void add_term(Terms& terms, Term term) {
  if (term.step == 0 || term.most == 0) return;
  Term* at = std::find_if(terms.begin(), terms.end(), [&](Term t) { return t.step <= term.step; });
  if (at != terms.end() && at->step == term.step) {
    at->most += term.most;
  } else {
    terms.insert(at - terms.begin(), term);
  }
}

std::uint64_t reach_of(std::span<const Term> terms) {
  std::uint64_t reach = 0;
  for (const Term& term : terms) reach += term.step * term.most;
  return reach;
}

/// Whether the larger steps all leave a remainder that the smaller ones cannot make up. That
/// settles views of different columns at once, however their rows are stepped.
bool leaves_gap(std::span<const Term> terms, std::uint64_t target) {
  std::uint64_t reach = reach_of(terms);
  std::uint64_t divisor = 0;
  for (const Term& term : terms) {
    divisor = std::gcd(divisor, term.step);
    reach -= term.step * term.most;
    if (target % divisor > reach) return true;
  }
  return false;
}

/// Whether a multiple from each term, sorted by falling step, can add up to `target`.
bool may_sum_to(std::span<const Term> terms, std::uint64_t target, int& steps_left) {
  if (terms.empty()) return target == 0;
  if (leaves_gap(terms, target)) return false;
  const Term term = terms.front();
  const std::span<const Term> rest = terms.subspan(1);
  const std::uint64_t rest_reach = reach_of(rest);
  const std::uint64_t least = target > rest_reach ? (target - rest_reach - 1) / term.step + 1 : 0;
  for (std::uint64_t n = least; n <= std::min(term.most, target / term.step); ++n) {
    if (--steps_left < 0 || may_sum_to(rest, target - n * term.step, steps_left)) return true;
  }
  return false;
}

}  // namespace

bool may_share_memory(const Blob& a, const Blob& b) {
  if (a.count() == 0 || b.count() == 0) return false;
  const Bytes in_a = bytes_of(a);
  const Bytes in_b = bytes_of(b);
  if (in_a.last < in_b.first || in_b.last < in_a.first) return false;
  // A shared byte is some steps up from a's first byte and some steps down from b's last.
  Terms terms;
  for (const Blob* blob : {&a, &b}) {
    add_term(terms, {1, static_cast<std::uint64_t>(blob->itemsize() - 1)});
    for (int axis = 0; axis < blob->ndim(); ++axis) {
      if (blob->shape()[axis] == 1) continue;
      add_term(terms,
               {static_cast<std::uint64_t>(std::abs(blob->strides()[axis]) * blob->itemsize()),
                static_cast<std::uint64_t>(blob->shape()[axis] - 1)});
    }
  }
  int steps_left = kSearchSteps;
  return may_sum_to(terms, in_b.last - in_a.first, steps_left);
}

bool same_elements(const Blob& output, const Blob& input) {
  if (output.data() != input.data() || output.itemsize() != input.itemsize()) return false;
  const int added = output.ndim() - input.ndim();
  for (int axis = 0; axis < output.ndim(); ++axis) {
    if (output.shape()[axis] == 1) continue;
    if (axis < added || input.shape()[axis - added] == 1 ||
        input.strides()[axis - added] != output.strides()[axis]) {
      return false;
    }
  }
  return true;
}

}  // namespace tblob::core
