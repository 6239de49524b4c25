#include "plan/feed.hpp"

#include <numeric>

namespace tblob::core {
namespace {

std::optional<Coordinates> coordinates_of(const Job& job, int operand, const Intermediate& whole) {
  const std::int64_t size = itemsize(whole.dtype);
  Layout view{job.domain.extents, job.domain.strides_of(operand),
              job.locations[operand].offset / size};
  for (std::int64_t& stride : view.strides) stride /= size;
  const auto is_packed = [](std::int64_t grain) { return grain > 1; };
  if (!job.grains.empty() && std::ranges::any_of(job.grains[operand], is_packed))
    return std::nullopt;
  return Coordinates::of(view, whole.shape);
}

/// Whether each axis of the job is one of its output's, so that a box of that is a box of the job.
bool writes_a_box(const Job& job, const Intermediate& whole) {
  const std::optional<Coordinates> output = coordinates_of(job, 0, whole);
  if ((job.kind == Job::Kind::kLevels && !job.is_gather) || job.kind == Job::Kind::kScatter ||
      !output)
    return false;
  int matched = 0;
  for (int axis = 0; axis < std::ssize(whole.shape); ++axis) {
    if (output->bounds().extents[axis] == 1) continue;
    const std::optional<int> own = output->only_mover(axis);
    if (!own || output->step(*own, axis) != 1) return false;
    ++matched;
  }
  return matched == std::ranges::count_if(job.domain.extents, [](std::int64_t n) { return n > 1; });
}

}  // namespace

const Feed::Use* Feed::Member::use_of(int operand) const {
  const auto found = std::ranges::find(uses, operand, &Use::operand);
  return found != uses.end() ? &*found : nullptr;
}

// A value's readers all come after its writers, so they are known when the last writer is reached.
Feed::Feed(const Jobs& jobs, int sink, std::span<const int> operands,
           const std::vector<bool>& may_feed) {
  struct Reader {
    std::size_t member;
    int operand;
  };
  std::vector<std::vector<Reader>> readers(jobs.intermediates.size());
  std::vector<int> fed_as(jobs.intermediates.size(), -1);
  const auto add_member = [&](const Job& job, std::span<const int> read) -> Member& {
    for (const int operand : read) {
      if (const int holder = job.locations[operand].holder; holder >= jobs.tensors)
        readers[holder - jobs.tensors].push_back({members_.size(), operand});
    }
    return members_.emplace_back(Member{&job, {}, intervals_, Axes(job.domain.rank(), -1)});
  };
  Member& fed = add_member(jobs.list[sink], operands);
  std::iota(fed.intervals.begin(), fed.intervals.end(), 0);
  intervals_ = fed.job->domain.rank();

  for (int number = sink - 1; number >= 0; --number) {
    const Job& job = jobs.list[number];
    const int holder = job.locations[0].holder;
    if (holder < jobs.tensors) continue;
    const Intermediate& whole = jobs.intermediate(holder);
    const std::vector<Reader> own = std::exchange(readers[holder - jobs.tensors], {});
    const auto reads_boxes = [&](Reader reader) {
      return coordinates_of(*members_[reader.member].job, reader.operand, whole).has_value();
    };
    const auto can_run_in_parts = [&](const Job& other) {
      return other.locations[0].holder != holder || writes_a_box(other, whole);
    };
    int& value = fed_as[holder - jobs.tensors];
    if (!own.empty() && may_feed[holder] && !whole.is_whole &&
        std::ranges::all_of(own, reads_boxes) && std::ranges::all_of(jobs.list, can_run_in_parts)) {
      value = static_cast<int>(values_.size());
      values_.push_back({holder, &whole, intervals_});
      intervals_ += static_cast<int>(whole.shape.size());
      for (const auto [member, operand] : own) {
        members_[member].uses.push_back(
            {operand, value, coordinates_of(*members_[member].job, operand, whole).value()});
      }
    }
    if (value < 0) continue;

    detail::SmallVector<int, 8> inputs(job.domain.inputs(), 0);
    std::iota(inputs.begin(), inputs.end(), 1);
    Member& member = add_member(job, inputs);
    const Use& output =
        member.uses.emplace_back(Use{0, value, coordinates_of(job, 0, whole).value()});
    for (int axis = 0; axis < std::ssize(whole.shape); ++axis, ++intervals_) {
      if (const auto mover = output.coordinates.only_mover(axis))
        member.intervals[*mover] = intervals_;
    }
  }
}

// Each axis is worked out apart from the others. So a job that has no work, for lack of one axis,
// still adds its needs along the rest.
Feed::Parts Feed::parts(const Box& slab) const {
  Parts parts(intervals_);
  for (std::size_t axis = 0; axis < slab.start.size(); ++axis)
    parts[axis] = {slab.start[axis], slab.start[axis] + slab.extents[axis], AxisSet{1} << axis};
  for (const Member& member : members_) {
    std::span<const Use> reads = member.uses;
    if (&member != members_.data()) {
      const Box& written = reads[0].coordinates.bounds();
      for (int axis = 0; axis < std::ssize(written.start); ++axis) {
        const Interval& needed = parts[values_[reads[0].value].first + axis];
        parts[member.first + axis] = {
            std::max<std::int64_t>(needed.start - written.start[axis], 0),
            std::min(needed.end - written.start[axis], written.extents[axis]), needed.moved_by};
      }
      reads = reads.subspan(1);
    }
    for (const Use& use : reads) {
      const Index& origin = use.coordinates.origin();
      for (int axis = 0; axis < std::ssize(origin); ++axis) {
        Interval& needed = parts[values_[use.value].first + axis];
        Interval own{origin[axis], origin[axis] + 1};
        bool is_empty = false;
        for (int mover = 0; mover < std::ssize(member.intervals); ++mover) {
          const std::int64_t step = use.coordinates.step(mover, axis);
          if (step == 0) continue;
          const Interval& along = parts[member.intervals[mover]];
          own.start += step * (step > 0 ? along.start : along.end - 1);
          own.end += step * (step > 0 ? along.end - 1 : along.start);
          needed.moved_by |= along.moved_by;
          is_empty |= along.length() == 0;
        }
        if (is_empty) continue;
        if (needed.length() > 0)
          own = {std::min(own.start, needed.start), std::max(own.end, needed.end)};
        needed = {own.start, own.end, needed.moved_by};
      }
    }
  }
  return parts;
}

Box Feed::box_of(const Parts& parts, const FedValue& value) {
  Box box;
  for (const Interval& along : std::span(parts).subspan(value.first, value.whole->shape.size())) {
    box.start.push_back(along.start);
    box.extents.push_back(along.length());
  }
  return box;
}

std::optional<Box> Feed::box_of(const Parts& parts, const Member& member) const {
  const std::size_t own =
      &member == members_.data() ? 0 : member.uses[0].coordinates.origin().size();
  for (const Interval& along : std::span(parts).subspan(member.first, own)) {
    if (along.length() == 0) return std::nullopt;
  }
  Box box;
  for (const int interval : member.intervals) {
    box.start.push_back(interval < 0 ? 0 : parts[interval].start);
    box.extents.push_back(interval < 0 ? 1 : parts[interval].length());
  }
  return box;
}

}  // namespace tblob::core
