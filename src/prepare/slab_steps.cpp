#include "prepare/slab_steps.hpp"

#include <cmath>
#include <numeric>

namespace tblob::core {
namespace {

/// A step with this much of a slab's time keeps the hardware's prefetcher busy, if it reads in
/// order. That is up to a fifth faster than ours, for a plain sum.
constexpr double kSteadyShare = 0.9;
/// The lanes of a segment that is reduced along take as long to combine as so many vectors.
constexpr double kSegmentEndVectors = 6;
/// An element takes about as long to gather, to scatter or to choose from as this many bytes take
/// to add.
constexpr double kGatheredBytes = 16;

/// As the bytes that additions would get through.
double time_of(const Step& step, std::int64_t elements, std::int64_t vector_bytes) {
  if (step.is_same_on_every_slab || step.iota > 0) return 0;
  const auto count = static_cast<double>(elements);
  if (step.nest != nullptr) return count * static_cast<double>(step.nest->cost);
  if (step.reducer == nullptr) return count * kGatheredBytes;
  const Reducer& reducer = *step.reducer;
  const double bytes = count * static_cast<double>(itemsize(reducer.dtype));
  if (!reducer.is_along) return bytes;
  const double ends = count / static_cast<double>(reducer.segment) * kSegmentEndVectors *
                      static_cast<double>(vector_bytes);
  return bytes / (reducer.has_trees ? kRowsAtOnce : 1) + std::min(ends, bytes);
}

bool reads_in_order(const Step& step) {
  if (step.reducer != nullptr) return step.reducer->is_along;
  return step.nest != nullptr && step.nest->plan.space.rank() == 1;
}

}  // namespace

void SlabSteps::add(const Step& step, std::int64_t elements) {
  steps_.push_back(step);
  times_.push_back(time_of(step, elements, machine_.kernels->vector_bytes));
}

void SlabSteps::prefetch(const Binding& operand, DType dtype, const Shape& extents,
                         const Strides& strides) {
  lister_.add(static_cast<int>(prefetched_.size()), itemsize(dtype), extents, strides);
  prefetched_.push_back(operand);
}

SlabKind SlabSteps::finish(bool is_steady) {
  const double total = std::accumulate(times_.begin(), times_.end(), 0.0);
  is_steady |= times_[0] >= kSteadyShare * total && reads_in_order(steps_[0]);
  const Lines lines = is_steady && lister_.are_runs_whole() ? Lines() : lister_.lines();
  for (std::size_t i = 0; i < steps_.size() && lines.count() > 0; ++i)
    steps_[i].lines = std::llround(static_cast<double>(lines.count()) * times_[i] / total);
  return {arena_.copy<Step>(steps_), arena_.copy<Binding>(prefetched_), lines};
}

Feeders::Feeders(const Feed& feed, const Slabs& slabs, Assembler& assembler, bool is_saving)
    : feed_(feed), slabs_(slabs), assembler_(assembler), is_saving_(is_saving) {
  for (const Shape& extents : largest_parts(feed, slabs)) {
    const std::int64_t size = itemsize(feed.values()[locals_.size()].whole->dtype);
    Strides strides = Layout::contiguous(extents).strides;
    for (std::int64_t& stride : strides) stride *= size;
    locals_.push_back({assembler.add_local(element_count(extents) * size), strides});
  }
}

void Feeders::select(int kind) {
  first_ = slabs_.first_of(kind);
  parts_ = feed_.parts(slabs_.box_at(first_));
  next_.assign(first_.size(), {});
  for (std::size_t i = 0; i < first_.size(); ++i) {
    const Slabs::Cut& cut = slabs_.cuts()[i];
    Index next = first_;
    if (++next[i] < cut.slabs && std::ranges::find(cut.starts, next[i]) == cut.starts.end())
      next_[i] = feed_.parts(slabs_.box_at(next));
  }
}

void Feeders::add_steps(SlabSteps& steps) {
  const bool are_cached = !is_saving_ && prefetch_inputs(steps);
  const Target target{assembler_.machine().caches, 1, 0, are_cached ? 1 : slabs_.count(), false};
  for (std::size_t i = feed_.members().size(); i-- > 1;) {
    if (const std::optional<Box> box = feed_.box_of(parts_, feed_.members()[i]))
      steps.add(make_step(feed_.members()[i], target), element_count(box->extents));
  }
}

// While a thread works on one slab in its cache, the hardware's prefetcher has nothing to follow.
bool Feeders::prefetch_inputs(SlabSteps& steps) const {
  struct Input {
    const Feed::Member* member;
    int operand;
    Shape extents;
  };
  const auto cache = static_cast<double>(assembler_.machine().caches.per_core);
  std::vector<Input> chosen;
  double bytes = 0;
  for (const Feed::Member& member : std::span(feed_.members()).subspan(1)) {
    const std::optional<Box> box = feed_.box_of(parts_, member);
    const Job& job = *member.job;
    for (int operand = 1; box && job.kind != Job::Kind::kIota && operand < job.domain.operands();
         ++operand) {
      const auto bytes_in = [&](const Shape& extents) {
        return static_cast<double>(Domain{extents}.count(job.domain.axes_of(operand))) *
               static_cast<double>(itemsize(job.domain.dtypes[operand]));
      };
      // Shifted views of one tensor have nearly the same lines.
      const auto is_alike = [&](const Input& other) {
        const Job& theirs = *other.member->job;
        return &theirs == &job &&
               job.locations[other.operand].holder == job.locations[operand].holder &&
               std::ranges::equal(job.domain.strides_of(other.operand),
                                  job.domain.strides_of(operand));
      };
      if (member.use_of(operand) != nullptr || bytes_in(job.domain.extents) < cache ||
          std::ranges::any_of(chosen, is_alike))
        continue;
      chosen.push_back({&member, operand, box->extents});
      bytes += bytes_in(box->extents);
    }
  }
  if (bytes > cache / 2 || chosen.size() > kMaxInputs) return false;
  for (const auto& [member, operand, extents] : chosen)
    steps.prefetch(bind(*member, operand), member->job->domain.dtypes[operand], extents,
                   strides(*member, operand));
  return true;
}

Step Feeders::make_step(const Feed::Member& member, const Target& target) const {
  const Job& job = *member.job;
  Domain domain{feed_.box_of(parts_, member).value().extents, job.domain.outputs};
  detail::SmallVector<Binding, 8> bindings;
  for (int operand = 0; operand < job.domain.operands(); ++operand) {
    domain.add(strides(member, operand), job.domain.dtypes[operand]);
    bindings.push_back(bind(member, operand));
  }
  return assembler_.make_step(job, domain, bindings, target, false);
}

Binding Feeders::bind(const Feed::Member& member, int operand) const {
  const Feed::Use* const use = member.use_of(operand);
  Binding binding =
      use != nullptr ? locals_[use->value].home : assembler_.bind(member.job->locations[operand]);
  const std::int64_t first = offset(parts_, member, operand);
  binding.offset += first;
  Strides steps;
  for (const Feed::Parts& next : next_) {
    steps.push_back(next.empty() ? 0 : offset(next, member, operand) - first);
    binding.offset -= steps.back() * first_[steps.size() - 1];
  }
  binding.steps = assembler_.arena().copy<std::int64_t>(steps);
  return binding;
}

Strides Feeders::strides(const Feed::Member& member, int operand) const {
  const Feed::Use* const use = member.use_of(operand);
  if (use == nullptr) return member.job->domain.strides_of(operand);
  const Strides& local = locals_[use->value].strides;
  Strides result(member.intervals.size(), 0);
  for (int own = 0; own < std::ssize(result); ++own) {
    for (int axis = 0; axis < std::ssize(local); ++axis)
      result[own] += use->coordinates.step(own, axis) * local[axis];
  }
  return result;
}

std::int64_t Feeders::offset(const Feed::Parts& parts, const Feed::Member& member,
                             int operand) const {
  const Index start = feed_.box_of(parts, member).value().start;
  const Strides own = strides(member, operand);
  std::int64_t bytes = std::inner_product(start.begin(), start.end(), own.begin(), std::int64_t{0});
  if (const Feed::Use* const use = member.use_of(operand)) {
    const Index held = Feed::box_of(parts, feed_.values()[use->value]).start;
    for (std::size_t axis = 0; axis < held.size(); ++axis)
      bytes += (use->coordinates.origin()[axis] - held[axis]) * locals_[use->value].strides[axis];
  }
  return bytes;
}

}  // namespace tblob::core
