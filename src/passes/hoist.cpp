#include "passes/hoist.hpp"

#include "passes/costs.hpp"

namespace tblob::core {
namespace {

/// A cheap value is stored only if it is this small, and so stays cached, and its domain this
/// large.
constexpr std::int64_t kMostCheapElements = 16384;
constexpr std::int64_t kLeastCheapDomain = 65536;

/// What is known of each value.
struct Facts {
  AxisSet axes = 0;
  int cost = 0;              ///< Of it and of all that it reads.
  bool is_repeated = false;  ///< Something that changes along more axes reads it.
};

}  // namespace

void hoist(Job& job, Jobs& jobs) {
  const Program& program = job.program;
  const Domain& domain = job.domain;
  detail::SmallVector<Facts, 16> facts;
  for (const Instruction& instruction : program.code) {
    Facts own{instruction.opcode == kInput ? domain.axes_of(domain.outputs + instruction.source)
                                           : 0};
    for (const Value argument : instruction.arguments()) own.axes |= facts[argument].axes;
    for (const Value argument : instruction.arguments())
      facts[argument].is_repeated |= facts[argument].axes != own.axes;
    facts.push_back(own);
  }
  for (const Value result : program.results)
    facts[result].is_repeated |= facts[result].axes != domain.axes_of(0);

  for (Value value = 0, hoisted = 0; value < program.size() && hoisted < kMaxHoisted; ++value) {
    Facts& own = facts[value];
    if (own.axes == 0) continue;
    own.cost = program[value].cost();
    for (const Value argument : program[value].arguments())
      own.cost = add_costs(own.cost, facts[argument].cost);
    const std::int64_t count = domain.count(own.axes);
    if (!own.is_repeated ||
        !pays_to_store(own.cost, static_cast<double>(count), static_cast<double>(domain.count())) ||
        (own.cost < kStoreCost &&
         (count > kMostCheapElements || domain.count() < kLeastCheapDomain)))
      continue;
    store_apart(job, value, own.axes, jobs);
    own.cost = 0;
    ++hoisted;
  }
}

void store_apart(Job& job, Value value, AxisSet axes, Jobs& jobs) {
  Domain& domain = job.domain;
  const DType dtype = job.program.dtype(value);
  // It lies without gaps, in the order of the output.
  const Axes order = domain.memory_order();
  Shape extents(order.size(), 1);
  Strides strides(order.size(), 0);
  Intermediate room{{}, dtype};
  std::int64_t bytes = itemsize(dtype);
  for (std::size_t i = order.size(); i-- > 0;) {
    const int axis = order[i];
    if (!detail::has_axis(axes, axis)) continue;
    room.shape.insert(0, extents[axis] = domain.extents[axis]);
    strides[axis] = std::exchange(
        bytes, detail::checked_multiply(bytes, extents[axis], "a temporary's size in bytes"));
  }
  const Location location{jobs.add(room)};

  Job& own = jobs.list.emplace_back(Job{.program = extract(job.program, {&value, 1}),
                                        .domain = {extents, 1},
                                        .locations = {location}});
  own.domain.add(strides, dtype);
  for (int input = domain.outputs; input < domain.operands(); ++input) {
    own.domain.add(domain.strides_of(input), domain.dtypes[input]);
    own.locations.push_back(job.locations[input]);
  }
  drop_unused(own);

  job.program.code[value] = Instruction::of_input(domain.inputs(), dtype);
  domain.add(strides, dtype);
  job.locations.push_back(location);
}

void drop_unused(Job& job) {
  // The routine before a caller's kernel has a port for every input.
  if (job.after_callback != nullptr) return;
  job.program = extract(job.program, job.program.results);
  const Domain& all = job.domain;
  detail::SmallVector<int, 8> kept;
  for (int output = 0; output < all.outputs; ++output) kept.push_back(output);
  bool is_same = true;
  for (Instruction& instruction : job.program.code) {
    if (instruction.opcode != kInput) continue;
    const int operand = all.outputs + instruction.source;
    const auto place = std::find(kept.begin(), kept.end(), operand) - kept.begin();
    if (place == std::ssize(kept)) kept.push_back(operand);
    instruction.source = static_cast<int>(place) - all.outputs;
    is_same &= place == operand;
  }
  if (is_same && std::ssize(kept) == all.operands()) return;
  Domain domain{all.extents, all.outputs};
  detail::SmallVector<Location, 8> locations;
  for (const int operand : kept) {
    domain.add(all.strides_of(operand), all.dtypes[operand]);
    locations.push_back(job.locations[operand]);
  }
  job.domain = domain;
  job.locations = locations;
}

}  // namespace tblob::core
