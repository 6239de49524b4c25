#include "lower/schedule.hpp"

#include <optional>

#include "lower/link.hpp"
#include "lower/order.hpp"

namespace tblob::core {
namespace {

constexpr Value kNothing = -1;

std::uint64_t repeated(const Constant& constant) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, constant.bytes.data(), sizeof(bits));
  for (std::int64_t filled = itemsize(constant.dtype); filled < 8; filled *= 2)
    bits |= bits << (8 * filled);
  return bits;
}

bool is_one_kernel(std::span<const Stage> stages) {
  if (stages.size() == 3) {
    return stages[0].is_whole(kCast) && stages[0].kernel != nullptr && stages[0].a.port != 0 &&
           stages[1].is_whole(kStore);
  }
  return stages.size() == 4 && stages[0].is_whole(kLoad) && stages[1].kernel != nullptr &&
         stages[1].opcode != kCast && !stages[1].is_reversed && !stages[1].second &&
         stages[2].is_whole(kStore);
}

bool is_shuffled_copy(std::span<const Stage> stages) {
  return stages.size() == 3 && stages[0].is_whole(kLoadShuffled) &&
         stages[0].shuffle->copy != nullptr && stages[1].is_whole(kStore);
}

class Scheduler {
 public:
  Scheduler(const Lowered& lowered, std::span<const InputAccess> inputs, const Machine& machine)
      : lowered_(lowered),
        program_(lowered.program),
        inputs_(inputs),
        width_(lowered.width),
        machine_(machine),
        kernels_(*machine.kernels),
        states_(program_.size(), {}) {
    for (Value value = 0; value < program_.size(); ++value) {
      const Instruction& instruction = program_[value];
      Rate rate = instruction.opcode == kInput ? inputs[instruction.source].rate : Rate::kOnce;
      for (const Value argument : instruction.arguments()) {
        rate = std::max(rate, rates_[argument]);
        ++states_[argument].uses;
      }
      if (instruction.opcode == kLookUp) --states_[instruction.slots[1]].uses;  // never loaded
      rates_.push_back(rate);
      if (instruction.opcode != kConstant) continue;
      constants_.push_back(repeated(instruction.constant()));
      states_[value].saved = new_scalar();
    }
    for (const Value result : program_.results) ++states_[result].uses;
  }

  Routine run(std::span<const DType> dtypes, Arena& arena) {
    Routine routine{.constants = arena.copy<std::uint64_t>(constants_),
                    .outputs = outputs(),
                    .block = lowered_.block(kernels_)};
    for (const Rate rate : {Rate::kOnce, Rate::kEachRow, Rate::kEachElement}) {
      rate_ = rate;
      prefers_stage_ = false;
      rate == Rate::kEachElement ? compute_blocks() : compute_scalars();
      routine.stages[static_cast<std::size_t>(rate)] = link(stages_, machine_, arena);
      stages_.resize(0);
    }
    const std::span<Port> ports = arena.take<Port>(std::ssize(dtypes));
    for (int i = 0; i < std::ssize(ports); ++i) {
      const auto bytes = static_cast<std::int32_t>(itemsize(dtypes[i]));
      const bool has_blocks = i < outputs() || has_contiguous_blocks(i - outputs());
      ports[i] = {bytes,
                  has_blocks ? reserve(routine.block * std::max<std::int64_t>(bytes, width_)) : 0};
    }
    routine.stores_trees = lowered_.store_tree != nullptr;
    routine.is_one_kernel =
        machine_.optimize && !prefers_stage_ && is_one_kernel(routine.at(Rate::kEachElement));
    if (routine.is_one_kernel) routine.block /= kRegisters;
    routine.is_shuffled_copy = is_shuffled_copy(routine.at(Rate::kEachElement));
    routine.ports = ports;
    routine.frame_bytes = frame_bytes_;
    return routine;
  }

 private:
  struct State {
    int uses = 0;                  ///< Those that are still to come.
    std::optional<Place> saved{};  ///< Its copy in the frame.
  };

  int outputs() const { return static_cast<int>(program_.results.size()); }
  bool is_input(Value value) const { return program_[value].opcode == kInput; }
  bool has_contiguous_blocks(int input) const {
    return inputs_[input].rate == Rate::kEachElement && inputs_[input].shuffle == nullptr;
  }
  /// Whether stages can read the value's block in its tensor.
  bool is_in_place(Value value) const {
    return is_input(value) && has_contiguous_blocks(program_[value].source);
  }
  std::int64_t size_of(Value value) const { return lowered_.size_of(value); }

  std::int32_t reserve(std::int64_t bytes) {
    return static_cast<std::int32_t>(std::exchange(frame_bytes_, frame_bytes_ + bytes));
  }
  Place new_scalar() { return {.offset = reserve(kernels_.vector_bytes), .is_scalar = true}; }
  Place new_spill() {
    if (free_spills_.empty()) return {reserve(kRegisters * kernels_.vector_bytes)};
    const Place place = free_spills_.back();
    free_spills_.pop_back();
    return place;
  }
  static Place in_operand(int operand, DType dtype) {
    return {0, static_cast<std::uint8_t>(1 + operand), static_cast<std::uint8_t>(itemsize(dtype))};
  }
  /// For a value that is saved, or an input.
  Place place_of(Value value) const {
    return states_[value].saved.value_or(
        in_operand(outputs() + program_[value].source, program_.dtype(value)));
  }

  /// Appends a stage that makes, saves or stores `value`.
  Stage& emit(StageFunction function, Opcode opcode, Value value, Place a = {}, Place b = {}) {
    const std::int64_t size = size_of(value);
    const std::int64_t registers = rate_ == Rate::kEachElement ? kRegisters * size / width_ : 1;
    if (registers == 0)
      detail::fail(TB_ERROR_INTERNAL, "a block of ", program_.dtype(value), " fills no register");
    stages_.push_back({function,
                       a,
                       b,
                       nullptr,
                       nullptr,
                       static_cast<std::uint8_t>(registers),
                       static_cast<std::uint8_t>(size),
                       static_cast<std::uint8_t>(opcode),
                       false,
                       {},
                       false,
                       false,
                       program_.dtype(value)});
    return stages_.back();
  }

  /// Copies the registers to the frame.
  void save_held() {
    const bool is_scalar = rate_ != Rate::kEachElement;
    const Place place = is_scalar ? new_scalar() : new_spill();
    states_[held_].saved = place;
    emit(is_scalar ? kernels_.basic.keep : nullptr, is_scalar ? kKeep : kSpill, held_, place);
  }

  /// Before the registers change, saves what they hold if nothing else could give it back.
  void vacate() {
    if (held_ != kNothing && states_[held_].uses > 0 && !states_[held_].saved &&
        !is_in_place(held_)) {
      save_held();
    }
    held_ = kNothing;
  }

  /// Null unless the value is an input that has such a load.
  const ShuffledLoad* shuffle_of(Value value) const {
    return is_input(value) ? inputs_[program_[value].source].shuffle : nullptr;
  }

  void load_shuffled(Value value, Value input) {
    const ShuffledLoad* const load = shuffle_of(input);
    emit(kernels_.shuffled_load(*load, std::ssize(load->offsets)), kLoadShuffled, value,
         place_of(input))
        .shuffle = load;
  }

  void bring(Value value) {
    if (held_ == value) return;
    vacate();
    const Place place = place_of(value);
    if (place.is_scalar) {
      emit(kernels_.basic.load_scalar, kLoadScalar, value, place);
    } else if (rate_ != Rate::kEachElement) {
      emit(kernels_.basic.load_element, kLoadElement, value, place);
    } else if (states_[value].saved || is_in_place(value)) {
      emit(nullptr, kLoad, value, place);
    } else {
      load_shuffled(value, value);
    }
    held_ = value;
  }

  /// Whether an operation may read all kRegisters vectors at the value's place.
  bool is_operand(Value value) const {
    return states_[value].saved || (is_in_place(value) && size_of(value) == width_);
  }

  void save(Value value) {
    if (states_[value].saved) return;
    bring(value);
    save_held();
  }

  void release(Value value) {
    State& state = states_[value];
    if (--state.uses == 0 && state.saved && !state.saved->is_scalar)
      free_spills_.push_back(*state.saved);
  }

  /// For a stage that fills the registers from memory: a cast that widens, or a complex part.
  void compute_by_load(Value value, StageFunction function) {
    const Instruction& instruction = program_[value];
    const Value source = instruction.slots[0];
    if (shuffle_of(source) != nullptr && shuffle_of(source)->gives_floats) {
      vacate();
      load_shuffled(value, source);
      return release(source);
    }
    const bool is_part = instruction.opcode != kCast;
    const bool is_stored = is_in_place(source) || states_[source].saved;
    if (!is_part && !is_stored && rate_ == Rate::kEachElement && machine_.optimize) {
      gather({&source, 1});
      emit(function, kCast, value);
      return release(source);
    }
    if (!is_part && !is_in_place(source)) save(source);
    vacate();
    Place place = place_of(source);
    if (is_part && rate_ != Rate::kEachElement) {
      function = kernels_.basic.load_element;
      place.offset = instruction.opcode == TB_OP_IMAG ? size_of(value) : 0;
    }
    Stage& stage = emit(function, instruction.opcode, value, place);
    if (!is_part)
      stage.kernel = kernels_.widening_kernels[instruction.argument_dtype][instruction.dtype];
    release(source);
  }

  void look_up(Value value) {
    const auto [positions, table, unused] = program_[value].slots;
    if (!is_in_place(positions)) save(positions);
    vacate();
    emit(kernels_.indexed_loads[size_of(positions) == 4 ? 1 : 0][size_of(value) == 8 ? 1 : 0],
         kLookUp, value, place_of(positions),
         in_operand(outputs() + program_[table].source, program_.dtype(table)));
    release(positions);
  }

  /// Puts the first argument in the registers, and the others where a stage can read them.
  void gather(std::span<const Value> arguments) {
    // What is in the registers is saved before anything else is loaded over it.
    for (const Value other : arguments.subspan(1)) {
      if (other == held_ && !is_operand(other)) save(other);
    }
    for (const Value other : arguments.subspan(1)) {
      if (!is_operand(other)) save(other);
    }
    bring(arguments[0]);
    --states_[held_].uses;
    vacate();
    ++states_[arguments[0]].uses;
  }

  /// Reversing spares a spill or a load where the second argument is in the registers, or can only
  /// be read from there.
  bool should_reverse(const Instruction& instruction) const {
    if (!is_reversible(instruction, kernels_)) return false;
    const Value first = instruction.slots[0];
    const Value second = instruction.slots[1];
    if (second == held_) return first != held_ && (is_operand(first) || is_operand(second));
    if (!is_operand(second)) return true;
    return first != held_ && place_of(first).is_scalar;
  }

  void compute_operation(Value value) {
    Instruction instruction = program_[value];
    const bool reversed = should_reverse(instruction);
    if (reversed) std::swap(instruction.slots[0], instruction.slots[1]);
    const std::span<const Value> arguments = instruction.arguments();
    gather(arguments);

    const Place a = arguments.size() > 1 ? place_of(arguments[1]) : Place{};
    const Place b = arguments.size() > 2 ? place_of(arguments[2]) : Place{};
    const OpStages& op = kernels_.ops[instruction.opcode][instruction.argument_dtype];
    StageFunction function =
        op.forms[(a.is_scalar ? OpStages::kScalar : 0) | (reversed ? OpStages::kReversed : 0) |
                 (b.is_scalar ? OpStages::kThirdScalar : 0)];
    if (instruction.opcode == kCast)
      function = kernels_.casts[instruction.argument_dtype][instruction.dtype];
    if (instruction.opcode == kRoundToOdd)
      function = kernels_.round_to_odd[instruction.argument_dtype];
    if (instruction.opcode == kRoundingCast) function = kernels_.rounding_casts[instruction.dtype];
    // A kernel skips the registers that are not in use, and a short path cannot.
    const bool fills_registers = rate_ == Rate::kEachElement && size_of(value) == width_;
    const bool is_short_path =
        arguments.size() == 1 && instruction.cost() > kOps[TB_OP_DIVIDE].traits.cost;
    if (op.kernel != nullptr &&
        (function == nullptr || (is_short_path && !(machine_.optimize && fills_registers)))) {
      function = kernels_.basic.call_kernel;
    }
    if (function == nullptr)
      detail::fail(TB_ERROR_INTERNAL, "no stage for opcode ", instruction.opcode, " on ",
                   instruction.argument_dtype);

    Stage& stage = emit(function, instruction.opcode, value, a, b);
    stage.kernel = op.kernel;
    if (op.kernel != nullptr) stage.dtype = instruction.argument_dtype;  // a mask's says little
    prefers_stage_ |= op.is_slower_alone && function != kernels_.basic.call_kernel;
    stage.is_reversed = reversed && op.forms[0] != op.forms[OpStages::kReversed];
    for (const Value argument : arguments) release(argument);
  }

  void compute(Value value) {
    const Instruction& instruction = program_[value];
    const DType source = instruction.argument_dtype;
    if (instruction.opcode == kJoin) return;  // see store()
    if (instruction.opcode == kLookUp) {
      look_up(value);
    } else if (instruction.opcode == TB_OP_REAL || instruction.opcode == TB_OP_IMAG) {
      compute_by_load(value, kernels_.ops[instruction.opcode][source].forms[0]);
    } else if (instruction.opcode == kCast && itemsize(source) < itemsize(instruction.dtype)) {
      compute_by_load(value, kernels_.casts[source][instruction.dtype]);
    } else {
      compute_operation(value);
    }
    held_ = value;
  }

  void compute_scalars() {
    for (Value value = 0; value < program_.size(); ++value) {
      if (rates_[value] == rate_ && !program_[value].is_leaf()) compute(value);
    }
    for (Value value = 0; value < program_.size(); ++value) {
      if (rates_[value] == rate_ && is_input(value) && states_[value].uses > 0) save(value);
    }
    vacate();
  }

  void store(int output) {
    const Value result = program_.results[output];
    const Place to = in_operand(output, program_.dtype(result));
    if (program_[result].opcode != kJoin) {
      bring(result);
      emit(lowered_.store_tree, lowered_.store_tree != nullptr ? kStoreTree : kStore, result, to);
      return release(result);
    }
    const auto [re, im, unused] = program_[result].slots;
    save(im);
    bring(re);
    emit(kernels_.ops[kJoin][program_.dtype(re)].forms[0], kJoin, result, to, place_of(im));
  }

  /// An output may be an input too, so every input is read before the first store.
  void compute_blocks() {
    for (const Value value : evaluation_order(program_, rates_, kernels_)) compute(value);
    for (const Value result : program_.results) {
      const Instruction& last = program_[result];
      for (const Value stored : last.opcode == kJoin ? last.arguments() : std::span(&result, 1)) {
        if (is_input(stored) && outputs() > 1) save(stored);
      }
    }
    for (int output = outputs() - 1; output >= 0; --output) store(output);
  }

  const Lowered& lowered_;
  const Program& program_;
  std::span<const InputAccess> inputs_;
  std::int64_t width_;
  const Machine& machine_;
  const Kernels& kernels_;
  detail::SmallVector<State, 32> states_;
  detail::SmallVector<Rate, 32> rates_;
  detail::SmallVector<std::uint64_t, 16> constants_;
  detail::SmallVector<Place, 8> free_spills_;
  std::int64_t frame_bytes_ = sizeof(Frame);

  // Of the list that is being written.
  Rate rate_ = Rate::kOnce;
  detail::SmallVector<Stage, 24> stages_;
  bool prefers_stage_ = false;  ///< See OpStages::is_slower_alone.
  Value held_ = kNothing;       ///< What the registers hold after its last stage.
};

}  // namespace

Routine schedule(const Lowered& lowered, std::span<const DType> dtypes,
                 std::span<const InputAccess> inputs, const Machine& machine, Arena& arena) {
  return Scheduler(lowered, inputs, machine).run(dtypes, arena);
}

}  // namespace tblob::core
