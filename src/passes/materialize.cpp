#include "passes/materialize.hpp"

#include <map>

#include "passes/arrangements.hpp"
#include "passes/costs.hpp"
#include "passes/demands.hpp"
#include "passes/splits.hpp"

namespace tblob::core {
namespace {

/// Of one job. The planner adds some of its own, up to the kernels' limit.
constexpr int kMostJobOperands = 112;
/// A value is stored if more jobs would write parts of it, as in a roll along many axes.
constexpr std::size_t kMostPieces = 64;
/// An elementwise result is cut at its joins into no more pieces than this. A stencil on a padded
/// volume needs two cuts on each axis.
constexpr int kMostCuts = 64;
/// Pieces that alternate more often, in bytes, are put together in the cache. Written one by one,
/// each would go through all cache lines of the result.
constexpr std::int64_t kShortPiece = 512;
constexpr std::int64_t kShortCutRow = 2 * kKiB;
/// A smaller join is copied in less time than further jobs take to plan and start.
constexpr std::int64_t kLeastCutBytes = 64 * kKiB;

/// A reduction by this factor is stored apart, at the price of reading its input again, if that
/// saves storing an intermediate of this size.
constexpr std::int64_t kLeastReduction = 16;
constexpr double kLeastFedBytes = 2 * kMiB;

using Storage = Demand::Storage;
using DemandList = detail::SmallVector<int, 4>;

/// A view of a value, and the memory that it must end in.
struct Write {
  Layout view;
  Placed to;
  bool is_output = false;  ///< A whole one, which may share a job with the others.
  int cuts = 1;            ///< Into how many pieces its elementwise result has been cut.
};

/// What combining no elements gives. A minimum or maximum of none is that of `all` or `any`.
Constant of_nothing(tb_op op, DType dtype) {
  const int value = op == TB_OP_MULTIPLY || op == TB_OP_MINIMUM ? 1 : 0;
  if (is_kind(dtype, kIntegers)) return Constant::of_integer(dtype, value);
  return {dtype, Constant::of_real(part_of(dtype), value).bytes};
}

/// Whether it is a take from a vector, or a search. A view of that is the same on a view of its
/// first argument.
bool is_pointwise_gather(const Program& program, Shapes& shapes, const Instruction& made) {
  return made.opcode == kSearch ||
         (made.opcode == kTake && shapes.of(program, made.slots[1]).ndim() == 1);
}

/// Of each value with all that it reads, down to those that are loaded or have other levels.
std::vector<int> find_costs(const Program& program, Shapes& shapes) {
  std::vector<int> costs;
  costs.reserve(program.size());
  for (const Instruction& made : program.code) {
    int cost = made.cost();
    for (const Value argument : made.arguments()) cost = add_costs(cost, costs[argument]);
    if (made.has_levels() || made.opcode == kPut) cost = 0;
    if (is_pointwise_gather(program, shapes, made))
      cost = add_costs(Instruction{kLookUp, {}, {}, 0, 2}.cost(), costs[made.slots[0]]);
    costs.push_back(cost);
  }
  return costs;
}

class Materializer {
 public:
  /// With `keeps_apart`, each value with levels gets a job of its own. Within those, axes only
  /// broadcast, so that they always fit a domain.
  Materializer(const Program& program, const CallLayouts& call, std::int64_t cached_bytes,
               bool keeps_apart)
      : program_(program),
        call_(call),
        cached_bytes_(cached_bytes),
        keeps_apart_(keeps_apart),
        shapes_(call.inputs),
        arrangements_(find_arrangements(program, shapes_)),
        costs_(find_costs(program, shapes_)),
        splits_(program, shapes_, costs_),
        jobs_{static_cast<int>(call.outputs.size()),
              static_cast<int>(call.outputs.size() + call.inputs.size())},
        states_(program.size()) {}

  std::optional<Jobs> run() && {
    for (int output = 0; output < jobs_.outputs; ++output) add_output(output);
    outputs_job_ = demands_.add_job();
    for (value_ = program_.size() - 1; value_ >= 0; --value_) {
      meet_lists();
      place_writes();
      meet_reads();
    }
    for (PlacedProgram& part : demands_.finish()) {
      std::optional<Job> job = make_job(std::move(part));
      if (!job) return std::nullopt;
      jobs_.list.push_back(*std::move(job));
    }
    return std::move(jobs_);
  }

 private:
  struct State {
    std::vector<Write> writes;
    DemandList reads;
  };

  const Instruction& made() const { return program_[value_]; }
  const Layout& layout_of(Value value) { return shapes_.of(program_, value); }
  const Shape& shape() { return layout_of(value_).shape; }
  bool is_pointwise() {
    return !made().has_levels() || is_pointwise_gather(program_, shapes_, made());
  }
  Layout whole_view(Value value) { return with_names(layout_of(value), {}); }

  void add_output(int output) {
    const Value result = program_.results[output];
    const Instruction& last = program_[result];
    Placed to{with_names(call_.outputs[output], {}), output};
    to.layout.offset = 0;
    if (to.layout.count() == 0) return;
    if (call_.first_input_at && last.opcode == kPut) {
      to = memory_of(program_[last.slots[2]]);
    } else if (call_.overlaps) {
      const Layout dense = to.layout.dense_like();
      const Placed room{dense, jobs_.add({{dense.count()}, last.dtype, true})};
      const int job = demands_.add_job();
      const int load = demands_.add({job, dense});
      demands_.settle_as_load(load, last.dtype, room);
      demands_.add_result(job, load, std::exchange(to, room));
    }
    states_[result].writes.push_back({whole_view(result), to, true});
  }

  Placed memory_of(const Instruction& input) const {
    Placed placed{with_names(shapes_.memory_of(program_, input), {}), jobs_.outputs + input.source};
    if (input.source == 0 && call_.first_input_at) {
      placed.holder = 0;
      placed.layout.offset += *call_.first_input_at;
    }
    return placed;
  }

  /// Asks for a view of a value. Equal ones in a job are computed once.
  int read(Value value, int job, Layout view, Storage storage = Storage::kAny) {
    for (int axis = 0; axis < view.ndim(); ++axis) {
      if (view.shape[axis] == 1) view.strides[axis] = 0;
      if (view.strides[axis] == 0 && storage == Storage::kAny) view.shape[axis] = 1;
    }
    view.names = {};
    DemandList& reads = states_[value].reads;
    for (const int known : storage == Storage::kAny ? reads : DemandList()) {
      const Demand& demand = demands_[known];
      if (demand.job == job && demand.storage == storage && demand.view == view) return known;
    }
    reads.push_back(demands_.add({job, view, storage}));
    return reads.back();
  }

  /// The same, for a reader that needs every axis of the view.
  int read_full(Value value, int job, const Layout& view) {
    return demands_.add_full(job, view, read(value, job, view));
  }

  /// Each list that is not in memory is written to an intermediate with its own axes, so that a
  /// slab of the scatter needs a box of that.
  void meet_lists() {
    DemandList& reads = states_[value_].reads;
    for (const int number : std::exchange(reads, {})) {
      if (demands_[number].storage != Storage::kList) {
        reads.push_back(number);
      } else if (!pass_on(number)) {
        Layout view = demands_[number].view;
        for (int axis = 0; axis < view.ndim(); ++axis)
          view.shape[axis] = view.strides[axis] == 0 ? 1 : view.shape[axis];
        const Placed room{Layout::contiguous(view.shape), jobs_.add({view.shape, made().dtype})};
        demands_.settle_as_load(
            number, made().dtype,
            {broadcast_to(room.layout, demands_[number].view.shape), room.holder});
        states_[value_].writes.push_back({view, room});
      }
    }
  }

  /// Sends each write on to an argument, or makes it the result of a job.
  void place_writes() {
    std::vector<Write>& writes = states_[value_].writes;
    const bool is_crowded = writes.size() > kMostPieces && !made().is_leaf();
    is_stored_ = is_crowded;
    if (made().opcode == kPut && writes.size() == 1 && states_[value_].reads.empty() &&
        put(writes[0]))
      writes.clear();
    while (!writes.empty()) {
      const Write write = std::move(writes.back());
      writes.pop_back();
      if (is_crowded || !pass_on(write)) land(write);
    }
  }

  bool pass_on(const Write& write) {
    const auto forward = [&](Value argument, const Layout& view) {
      states_[argument].writes.push_back({view, write.to, write.is_output, write.cuts});
      return true;
    };
    if (made().opcode == kInput) {
      const Placed source = memory_of(made());
      const std::optional<Layout> from = compose(write.view, source.layout);
      if (!from) return split(write, find_rows(write.view, merge_axes(source.layout).shape));
      // Elements that already lie where they must are not written.
      return source.holder == write.to.holder &&
             from == compose(Layout::contiguous(from->shape), write.to.layout);
    }
    if (made().opcode == kView) {
      const Layout& own = program_.view(made());
      const std::optional<Layout> view = compose(write.view, own);
      return view ? forward(made().slots[0], *view)
                  : split(write, find_rows(write.view, merge_axes(own).shape));
    }
    if (made().opcode == kConcat) {
      const SeenJoin join(program_, shapes_, value_, write.view);
      if (const auto piece = join.in_one_piece()) return forward(piece->first, piece->second);
      const std::optional<Split> found = join.find_split();
      return !(found && found->is_cut && has_short_pieces(write, *found)) && split(write, found);
    }
    if (made().opcode >= kReduce)
      return made().has_levels() && split(write, find_rows(write.view, shape()));
    const std::optional<Split> found =
        splits_.find(value_, write.view, long_axes_of(write), write.cuts < kMostCuts);
    return split(write, found, 2);
  }

  std::int64_t bytes_along(const Write& write, int axis, std::int64_t length) const {
    return length * std::abs(write.to.layout.strides[axis]) * itemsize(made().dtype);
  }

  bool has_short_pieces(const Write& write, const Split& cut) const {
    const std::int64_t extent = write.view.shape[cut.axis];
    const std::int64_t size = itemsize(made().dtype);
    return write.to.holder < jobs_.outputs && !call_.first_input_at &&
           write.view.count() > cached_bytes_ / size &&
           bytes_along(write, cut.axis, std::min(cut.length, extent - cut.length)) < kShortPiece &&
           bytes_along(write, cut.axis, extent) / size <= write.view.count() / 2;
  }

  AxisSet long_axes_of(const Write& write) const {
    AxisSet axes = 0;
    if (write.view.count() < kLeastCutBytes / itemsize(made().dtype)) return axes;
    for (int axis = 0; axis < write.view.ndim(); ++axis) {
      if (bytes_along(write, axis, write.view.shape[axis]) >= kShortCutRow)
        axes |= AxisSet{1} << axis;
    }
    return axes;
  }

  /// Replaces a write with its parts, if there is a split.
  bool split(Write write, const std::optional<Split>& how, int growth = 1) {
    if (!how) return false;
    std::vector<Write>& writes = states_[value_].writes;
    if (!how->is_cut) {
      write.view = split_into_rows(write.view, *how);
      write.to.layout = split_into_rows(write.to.layout, *how);
      writes.push_back(write);
      return true;
    }
    for (const auto& [start, stop] :
         {std::pair<std::int64_t, std::int64_t>{0, how->length}, {how->length, INT64_MAX}}) {
      writes.push_back({slice(write.view, how->axis, start, stop),
                        {slice(write.to.layout, how->axis, start, stop), write.to.holder},
                        false,
                        write.cuts * growth});
    }
    return true;
  }

  int add_job_for(const Write& write) {
    const int job = demands_.add_job();
    if (write.to.holder < jobs_.tensors) return job;
    const Intermediate& room = jobs_.intermediate(write.to.holder);
    if (!room.is_whole && room.bytes() >= kLeastFedBytes) feeder_counts_[job] = write.view.count();
    return job;
  }

  /// Whether the value is a small reduction in a job that could run a slab at a time without it.
  bool would_stop_feeding(int job, const Box& box) const {
    const auto feeder = feeder_counts_.find(job);
    return made().combines() && feeder != feeder_counts_.end() &&
           element_count(box.extents) <= feeder->second / kLeastReduction;
  }

  void land(const Write& write) {
    // A copy gains nothing from the other outputs, and may have a dtype that no stage takes.
    const bool is_computed = !made().is_leaf() && made().opcode < kView;
    const bool is_shared = write.is_output && is_computed && !keeps_apart_;
    const int job = is_shared ? outputs_job_ : add_job_for(write);
    demands_.add_result(job, read_full(value_, job, write.view), write.to);
  }

  /// Makes the write a scatter into a copy of the table, unless it is only a part of that.
  bool put(const Write& write) {
    const Layout& view = write.view;
    if (view.offset != 0 || view.count() != element_count(shape()) || !view.is_contiguous())
      return false;
    const std::optional<Layout> table = try_reshape(write.to.layout, shape());
    if (!table) return false;
    const Placed to{*table, write.to.holder};
    const int job = demands_.add_job();
    Instruction scatter = made();
    scatter.argument_count = 2;
    for (const int i : {0, 1}) {
      const bool needs_own = call_.overlaps || (i == 1 && made().stores_values());
      scatter.slots[i] = read(made().slots[i], job, whole_view(made().slots[i]),
                              needs_own ? Storage::kOwnMemory : Storage::kList);
    }
    const int demand = demands_.add({job, to.layout});
    demands_.settle(demand, scatter);
    demands_.add_result(job, demand, to);
    states_[made().slots[2]].writes.push_back({whole_view(made().slots[2]), to});
    return true;
  }

  void meet_reads() {
    DemandList left;
    for (const int demand : std::exchange(states_[value_].reads, {})) {
      if (is_stored_ || demands_[demand].storage == Storage::kOwnMemory || !pass_on(demand))
        left.push_back(demand);
    }
    if (left.empty()) return;
    const Box box = box_for(left);
    if (!is_stored_ && !made().is_leaf() && made().opcode < kView &&
        std::all_of(left.begin(), left.end(),
                    [&](int demand) { return demands_[demand].storage == Storage::kAny; }) &&
        (compute_once(left, box) || compute_each(left, box)))
      return;
    // The first and the last row of a join must not bring in all that lies between them.
    double apart = 0;
    for (const int demand : left)
      apart += static_cast<double>(element_count(box_for({demand}).extents));
    if (2 * apart >= static_cast<double>(element_count(box.extents))) return store(left, box);
    for (const int demand : left) store({demand}, box_for({demand}));
  }

  /// Settles a read of a value that computes nothing, where it can.
  bool pass_on(int number) {
    const Demand& demand = demands_[number];
    const auto forward = [&](Value argument, const Layout& view) {
      demands_.settle_as(number, read(argument, demand.job, view, demand.storage));
      return true;
    };
    if (made().opcode == kConstant && demand.storage == Storage::kAny) {
      demands_.settle(number, made());
      return true;
    }
    if (made().opcode == kConcat) {
      const auto piece = SeenJoin(program_, shapes_, value_, demand.view).in_one_piece();
      return piece && forward(piece->first, piece->second);
    }
    if (made().opcode == kView) {
      const std::optional<Layout> view = compose(demand.view, program_.view(made()));
      return view && forward(made().slots[0], *view);
    }
    if (made().opcode != kInput) return false;
    const Placed source = memory_of(made());
    const std::optional<Layout> from = compose(demand.view, source.layout);
    if (from) demands_.settle_as_load(number, made().dtype, {*from, source.holder});
    return from.has_value();
  }

  /// The part of the value that is computed. Cutting a reduction along its faster axes could change
  /// the order of its additions.
  Box box_for(const DemandList& reads) {
    Box box = Box::whole(shape());
    if ((made().transfers() && !is_pointwise()) || made().opcode == kPut) return box;
    Box needed = bounds_of(demands_[reads[0]].view, shape());
    for (const int demand : std::span(reads).subspan(1))
      needed.include(bounds_of(demands_[demand].view, shape()));
    if (!made().combines()) return needed;
    for (const int axis : arrangements_[made().slots[0]].order(made().axes())) {
      if (detail::has_axis(made().axes(), axis)) break;
      box.start[axis] = needed.start[axis];
      box.extents[axis] = needed.extents[axis];
    }
    return box;
  }

  /// Where each of the value's elements would lie, if those of the box had these strides.
  Layout within(const Box& box, const Strides& strides) {
    Layout layout{shape(), strides};
    for (std::size_t axis = 0; axis < strides.size(); ++axis)
      layout.offset -= box.start[axis] * strides[axis];
    return layout;
  }

  /// Whether a job would get too many operands, if so many more views of the value were computed.
  bool is_crowded(int job, std::size_t views) const {
    return demands_.operands(job) + std::ssize(made().arguments().subspan(1)) * views >
           kMostJobOperands;
  }

  /// For reads in one job that only relabel the same box.
  bool compute_once(const DemandList& reads, const Box& box) {
    const int job = demands_[reads[0]].job;
    const bool is_result = reads.size() == 1 && demands_.is_only_result(reads[0]);
    if ((keeps_apart_ && (!is_result || made().opcode == kRegroup)) || is_crowded(job, 1) ||
        would_stop_feeding(job, box))
      return false;
    const Layout own = Layout::contiguous(box.extents);
    std::vector<Layout> views;
    for (const int demand : reads) {
      const std::optional<Layout> view = compose(demands_[demand].view, within(box, own.strides));
      if (demands_[demand].job != job || !view || !only_relabels(*view, box.extents)) return false;
      views.push_back(*view);
    }
    const int base = demands_.add({job, box.view_in(shape())});
    for (std::size_t i = 0; i < reads.size(); ++i)
      demands_.relabel(reads[i], views[i], base, made().dtype);
    compute(base, box);
    return true;
  }

  /// The view of an argument that a view of a pointwise value needs.
  std::optional<Layout> seen_argument(const Layout& view, int argument) {
    const Layout& theirs = layout_of(made().slots[argument]);
    return compose(view, made().has_levels() ? theirs : alignment_of(theirs, layout_of(value_)));
  }

  bool compute_each(const DemandList& reads, const Box& box) {
    if (made().has_levels() && (keeps_apart_ || !is_pointwise())) return false;
    double computed = 0;
    for (const int number : reads) {
      const Demand& demand = demands_[number];
      if (is_crowded(demand.job, reads.size())) return false;
      for (int i = 0; i < made().argument_count; ++i) {
        if (!made().is_table(i) && !seen_argument(demand.view, i)) return false;
      }
      computed += static_cast<double>(demand.view.count());
    }
    if (pays_to_store(costs_[value_], static_cast<double>(element_count(box.extents)), computed))
      return false;
    for (const int demand : reads) compute(demand, box);
    return true;
  }

  /// Gives the demand the value's own instruction. One with levels is computed over `box`.
  void compute(int number, const Box& box) {
    Demand& demand = demands_[number];
    if (made().combines() && layout_of(made().slots[0]).count() == 0)
      return demands_.settle(number,
                             Instruction::of_constant(of_nothing(made().combiner(), made().dtype)));
    demands_.settle(number, made());
    Instruction& own = demand.instruction.value();
    for (int i = 0; i < own.argument_count; ++i) {
      const Value argument = own.slots[i];
      const Layout& theirs = layout_of(argument);
      if (!made().has_levels()) {
        own.slots[i] = read(argument, demand.job, seen_argument(demand.view, i).value());
      } else if (made().is_table(i) || i > 0) {
        own.slots[i] = read(argument, demand.job, theirs, Storage::kMemory);
      } else if (is_pointwise()) {
        own.slots[i] = read_full(argument, demand.job, seen_argument(demand.view, i).value());
        if (own.opcode == kTake) own.set_axes(own.axes());  // the view may change the rank
      } else {
        Box part = Box::whole(theirs.shape);
        for (int axis = 0; made().combines() && axis < theirs.ndim(); ++axis) {
          if (detail::has_axis(own.axes(), axis)) continue;
          part.start[axis] = box.start[axis];
          part.extents[axis] = box.extents[axis];
        }
        own.slots[i] = read_full(argument, demand.job, part.view_in(theirs.shape));
      }
    }
    if (!is_pointwise()) demand.view.shape = box.extents;
    if (made().combines()) demand.order = arrangements_[made().slots[0]].order(own.axes());
  }

  /// Makes the reads loads from an intermediate, and has that written.
  void store(const DemandList& reads, Box box) {
    const auto serves = [&](const Layout& memory) {
      return std::all_of(reads.begin(), reads.end(), [&](int demand) {
        return compose(demands_[demand].view, within(box, memory.strides)).has_value();
      });
    };
    Layout memory = arrangements_[value_].dense(box.extents);
    if (made().opcode == kPut || made().opcode == kRegroup || !serves(memory)) {
      if (!serves(Layout::contiguous(box.extents))) box = Box::whole(shape());
      memory = Layout::contiguous(box.extents);
    }
    Intermediate room{permute(memory, memory.memory_order()).shape, made().dtype,
                      made().opcode == kPut || made().opcode == kRegroup};
    for (const int demand : reads) room.is_whole |= demands_[demand].storage != Storage::kAny;
    const int holder = jobs_.add(room);
    for (const int demand : reads) {
      demands_.settle_as_load(
          demand, made().dtype,
          {compose(demands_[demand].view, within(box, memory.strides)).value(), holder});
    }
    fill({box.view_in(shape()), {memory, holder}}, box);
  }

  /// Writes a box of the value to its intermediate.
  void fill(const Write& whole, const Box& box) {
    if (made().opcode == kPut) return static_cast<void>(put(whole));
    if (made().opcode == kRegroup) {
      const Layout bytes = whole_view(made().slots[0]);
      return states_[made().slots[0]].writes.push_back({bytes, {bytes, whole.to.holder}});
    }
    std::vector<Write>& writes = states_[value_].writes = {whole};
    while (!writes.empty()) {
      const Write write = std::move(writes.back());
      writes.pop_back();
      if (pass_on(write)) continue;
      const int job = add_job_for(write);
      const int demand = demands_.add({job, write.view});
      demands_.add_result(job, demands_.add_full(job, write.view, demand), write.to);
      if (made().opcode == kIota) {
        demands_.settle_as_load(demand, made().dtype, {write.view, Location::kIndices});
      } else if (!pass_on(demand)) {
        compute(demand, box);
      }
    }
  }

  const Program& program_;
  const CallLayouts& call_;
  std::int64_t cached_bytes_;
  bool keeps_apart_;
  Shapes shapes_;
  std::vector<Arrangement> arrangements_;
  std::vector<int> costs_;
  SplitFinder splits_;
  Jobs jobs_;
  Demands demands_;
  std::vector<State> states_;
  /// The elements that a job writes, if they are a large intermediate that need not be whole.
  std::map<int, std::int64_t> feeder_counts_;
  int outputs_job_ = 0;
  Value value_ = 0;         ///< The one whose turn it is.
  bool is_stored_ = false;  ///< It must be, however it is read.
};

}  // namespace

Jobs materialize(const Program& program, const CallLayouts& call, std::int64_t cached_bytes) {
  for (const bool keeps_apart : {false, true}) {
    if (std::optional<Jobs> jobs = Materializer(program, call, cached_bytes, keeps_apart).run())
      return *std::move(jobs);
  }
  detail::fail(TB_ERROR_INTERNAL, "the axes of a value do not fit one domain");
}

}  // namespace tblob::core
