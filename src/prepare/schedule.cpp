#include "prepare/schedule.hpp"

#include <list>
#include <numeric>

#include "prepare/level_phases.hpp"
#include "prepare/scatter_phase.hpp"
#include "prepare/slab_steps.hpp"

namespace tblob::core {
namespace {

/// Intermediates of up to this many bytes together are stored whole. Together with a thread's
/// tiles, that stays well under the scratch limit in the manual.
constexpr std::int64_t kWholeBytes = 512 * kKiB;
/// So is one with this share of them, beside larger ones. Cutting the axes that only it has would
/// repeat the work of those.
constexpr double kSmallShare = 1.0 / 16;

/// A job that gets phases of its own.
struct Sink {
  int number;
  std::optional<LevelPhases> levels{};
  std::optional<ScatterPhase> scatter{};
  std::vector<std::optional<Feed>> feeds{};  ///< For each phase; or none at all.
  Shape slab{};                              ///< If it is elementwise and fed.
};

class JobScheduler {
 public:
  JobScheduler(Jobs& jobs, const Overwriting& overwriting, Assembler& assembler)
      : jobs_(jobs),
        overwriting_(overwriting),
        assembler_(assembler),
        caches_(assembler.machine().caches),
        last_reader_(jobs.tensors + jobs.intermediates.size(), -1) {}

  /// Returns whether the last job ends in an elementwise step.
  bool run() && {
    // Backward, so that all readers of an intermediate have decided before its writers' turn.
    for (int number = static_cast<int>(jobs_.list.size()) - 1; number >= 0; --number) {
      const int holder = jobs_.list[number].locations[0].holder;
      if (holder < jobs_.tensors || last_reader_[holder] >= 0)
        plan(sinks_.emplace_front(Sink{number}));
    }
    for (Sink& sink : sinks_) {
      add_phases(sink);
      for (int holder = jobs_.tensors; holder < std::ssize(last_reader_); ++holder) {
        if (last_reader_[holder] == sink.number) assembler_.release(holder);
      }
    }
    const std::optional<LevelPhases>& last = sinks_.back().levels;
    return last ? last->ends_elementwise() : jobs_.list.back().kind == Job::Kind::kElementwise;
  }

 private:
  void plan(Sink& sink) {
    Job& job = jobs_.list[sink.number];
    BufferList inputs(job.domain.inputs(), 0);
    std::iota(inputs.begin(), inputs.end(), job.domain.outputs);
    const auto note_whole = [&](const Job& reader, std::span<const int> operands,
                                const Feed::Member* member) {
      for (const int operand : operands) {
        const int holder = reader.locations[operand].holder;
        if (holder >= 0 && (member == nullptr || member->use_of(operand) == nullptr))
          last_reader_[holder] = std::max(last_reader_[holder], sink.number);
      }
    };
    const auto note_reads = [&](const std::optional<Feed>& feed, const BufferList& operands) {
      note_whole(job, operands, feed ? feed->members().data() : nullptr);
      for (std::size_t i = 1; feed && i < feed->members().size(); ++i) {
        const Feed::Member& member = feed->members()[i];
        BufferList all(member.job->domain.inputs(), 0);
        std::iota(all.begin(), all.end(), 1);
        note_whole(*member.job, all, &member);
      }
    };
    if (job.kind == Job::Kind::kScatter) {
      const ScatterPhase& scatter = sink.scatter.emplace(job, assembler_);
      const auto suits = [&](const Feed& feed) {
        return feeds_well(feed, scatter.slabs(&feed), scratch_budget(caches_));
      };
      return note_reads(sink.feeds.emplace_back(find_feed(sink, scatter.lists(), suits)), inputs);
    }
    if (job.kind != Job::Kind::kLevels) {
      const auto suits = [&](const Feed& feed) {
        const bool overwrites = overwriting_.inputs != 0;
        sink.slab = overwrites ? choose_overwriting_slab(feed, overwriting_, caches_)
                               : choose_slab(feed, caches_, assembler_.team());
        return overwrites
                   ? sink.slab != job.domain.extents
                   : feeds_well(feed,
                                {job.domain.extents, sink.slab, job.domain.memory_order(), &feed},
                                scratch_budget(caches_));
      };
      const bool may_feed = job.kind == Job::Kind::kElementwise &&
                            (overwriting_.inputs == 0 || sink.number + 1 == std::ssize(jobs_.list));
      return note_reads(
          sink.feeds.emplace_back(may_feed ? find_feed(sink, inputs, suits) : std::nullopt),
          inputs);
    }
    const LevelPhases& levels = sink.levels.emplace(job, assembler_);
    for (const PhasePlan& phase : levels.phases()) {
      const BufferList operands = levels.inputs_of(phase);
      const auto suits = [&](const Feed& feed) {
        return feeds_well(feed, {job.domain.extents, phase.slab, phase.order, &feed},
                          scratch_budget(caches_) - levels.local_bytes(phase));
      };
      note_reads(sink.feeds.emplace_back(find_feed(sink, operands, suits)), operands);
    }
  }

  /// Feeds as many of the large intermediates as `suits(feed)` allows, from the nearest on.
  template <class Suits>
  std::optional<Feed> find_feed(const Sink& sink, const BufferList& operands, const Suits& suits) {
    if (jobs_.intermediates.empty() || !assembler_.machine().optimize) return std::nullopt;
    const auto whole = static_cast<double>(std::min(kWholeBytes, caches_.per_core));
    std::vector<bool> may_feed(last_reader_.size());
    for (int holder = jobs_.tensors; holder < std::ssize(may_feed); ++holder) {
      const Intermediate& own = jobs_.intermediate(holder);
      may_feed[holder] =
          last_reader_[holder] < 0 && (own.is_saved || own.bytes() > kSmallShare * whole);
    }
    while (true) {
      Feed feed(jobs_, sink.number, operands, may_feed);
      const std::vector<Feed::FedValue>& values = feed.values();
      double bytes = 0;
      for (const Feed::FedValue& value : values) bytes += value.whole->bytes();
      if (values.empty() || (bytes <= whole && overwriting_.inputs == 0)) return std::nullopt;
      if (suits(feed)) return feed;
      for (std::size_t i = values.size() / 2; i < values.size(); ++i)
        may_feed[values[i].holder] = false;
    }
  }

  void add_phases(Sink& sink) {
    const Job& job = jobs_.list[sink.number];
    if (sink.scatter)
      return sink.scatter->add(sink.feeds[0].value_or(Feed(jobs_, sink.number, {}, {})));
    if (!sink.levels)
      return sink.feeds[0] ? add_fed_phase(job, *sink.feeds[0], sink.slab)
                           : add_plain_phase(job, assembler_);
    for (std::size_t i = 0; i < sink.feeds.size(); ++i)
      sink.levels->add_phase(sink.levels->phases()[i], sink.feeds[i] ? &*sink.feeds[i] : nullptr);
  }

  void add_fed_phase(const Job& job, const Feed& feed, const Shape& slab) {
    const Domain& domain = job.domain;
    const bool overwrites = overwriting_.inputs != 0;
    const Slabs slabs(domain.extents, slab, domain.memory_order(), &feed);
    Feeders feeders(feed, slabs, assembler_, overwrites);
    Phase phase{.order = overwriting_.order};
    if (phase.order == SlabOrder::kMirrored) phase.mirror_offset = assembler_.double_locals();
    const std::span<SlabAxis> axes = assembler_.axes_of(slabs);
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const int axis = slabs.cuts()[i].axis;
      // Swapped axes that are not cut keep equal places, so that each slab is its own mirror.
      for (const int k : {0, 1}) {
        if (axis == overwriting_.swapped[k]) phase.swapped[k] = i;
      }
      axes[i].is_reversed =
          phase.order == (domain.stride(axis, 0) > 0 ? SlabOrder::kFalling : SlabOrder::kRising);
    }
    phase.axes = axes;

    Target target = assembler_.target_for(assembler_.bind(job.locations[0]), slabs.count());
    // Elements that have just been saved are in the cache.
    if (overwrites) target = {caches_, 1, target.output_address, 1, false};
    detail::SmallVector<SlabKind, 8> kinds;
    for (int kind = 0; kind < slabs.kinds(); ++kind) {
      SlabSteps steps(assembler_.machine(), assembler_.arena());
      feeders.select(kind);
      feeders.add_steps(steps);
      steps.add(feeders.make_step(target),
                element_count(slabs.box_at(slabs.first_of(kind)).extents));
      kinds.push_back(steps.finish());
    }
    phase.kinds = assembler_.arena().copy<SlabKind>(kinds);
    phase.division = Division::of(slabs.count(), assembler_.team(), slabs.count());
    // In each round, a share is one slab.
    if (phase.has_rounds()) phase.division.shares = phase.division.threads;
    assembler_.add_phase(phase);
  }

  Jobs& jobs_;
  const Overwriting& overwriting_;
  Assembler& assembler_;
  const CacheSizes& caches_;
  /// For each holder, the last job that reads it whole; -1 if none does.
  std::vector<int> last_reader_;
  std::list<Sink> sinks_;
};

/// A bit for each input that may be exactly the only output of the only job, whose last step then
/// reads each element before it writes that one.
std::uint64_t find_overwritable(const Jobs& jobs) {
  const Job& job = jobs.list.back();
  if (jobs.outputs > 1 || !job.transfers.empty() || job.locations[0] != Location{0}) return 0;
  std::uint64_t inputs = ~std::uint64_t{0};
  for (const Job& other : jobs.list) {
    if (&other != &job && other.locations[0].holder == 0) return 0;
    for (int operand = other.domain.outputs; operand < other.domain.operands(); ++operand) {
      const auto [holder, offset] = other.locations[operand];
      const bool is_same =
          &other == &job && offset == 0 &&
          std::ranges::equal(job.domain.strides_of(operand), job.domain.strides_of(0));
      if (holder > 0 && holder < jobs.tensors && !is_same)
        inputs &= ~(std::uint64_t{1} << (holder - 1));
    }
  }
  return inputs;
}

}  // namespace

void add_plain_phase(const Job& job, Assembler& assembler, const OperandSet& trailing) {
  detail::SmallVector<Binding, 8> operands;
  for (const Location& location : job.locations) operands.push_back(assembler.bind(location));
  Target target = assembler.target_for(assembler.bind(job.locations[0]), 1);
  for (std::size_t i = 0; i < operands.size() && trailing.any(); ++i)
    target.trailing[i] = trailing[job.locations[i].holder];
  assembler.add_phase(assembler.make_step(job, job.domain, operands, target, true));
}

std::uint64_t schedule_jobs(Jobs& jobs, const Overwriting& overwriting, Assembler& assembler) {
  return JobScheduler(jobs, overwriting, assembler).run() ? find_overwritable(jobs) : 0;
}

}  // namespace tblob::core
