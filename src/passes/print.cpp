#include "passes/print.hpp"

namespace tblob::core {
namespace {

using detail::concat;

std::string constant_of(const Constant& constant) {
  if (is_computable(constant.dtype) && is_kind(constant.dtype, kIntegers))
    return to_string(Number::of_integer(constant.integer()));
  if (constant.dtype == DType::kFloat32 || constant.dtype == DType::kFloat64)
    return to_string(Number::of_real(constant.real()));
  return concat("of bits ", std::bit_cast<Instruction::Words>(constant.bytes)[0]);
}

/// `job` may be null.
std::string details_of(const Program& program, const Instruction& made, const Job* job) {
  std::string text = made.opcode == kInput ? concat(" ", made.source) : "";
  if (made.opcode == kConstant || made.opcode == kIota) return " " + constant_of(made.constant());
  if (job != nullptr && made.combines()) {
    const Combination& own = job->combinations[made.row];
    return concat(", by ", kOps[own.op].name, " along ", own.axes);
  }
  if (job != nullptr) return text;
  if (made.row >= 0) {
    const Layout& view = program.view(made);
    return concat(text, ", as shape ", view.shape, " strides ", view.strides, " offset ",
                  view.offset);
  }
  Axes axes;
  for (int axis = 0; made.opcode >= kReduce && axis < TB_MAX_NDIM; ++axis) {
    if (detail::has_axis(made.axes(), axis)) axes.push_back(axis);
  }
  if (made.combines() || (made.opcode == kPut && made.combiner() != kOverwrite))
    text += concat(", by ", kOps[made.combiner()].name);
  return axes.empty() ? text : concat(text, " along ", axes);
}

std::string list(const Program& program, const Job* job) {
  std::string text;
  for (Value value = 0; value < program.size(); ++value) {
    const Instruction& made = program[value];
    text += concat("  v", value, " = ", typed_name(made.opcode), " ", made.dtype);
    for (const Value argument : made.arguments()) text += concat(" v", argument);
    text += details_of(program, made, job) + "\n";
  }
  for (const Value result : program.results) text += concat("  result v", result, "\n");
  return text;
}

}  // namespace

std::string_view typed_name(Opcode opcode) {
  constexpr std::array<std::string_view, kTypedOpcodes - kOpCount> kNames{
      "input",        "constant",
      "cast",         "saturating_cast",
      "bitcast",      "constant_power",
      "complex",      "multiply_high",
      "multiply_add", "multiply_subtract",
      "exponent",     "scale",
      "look up",      "reduce",
      "locate",       "scan",
      "take",         "search",
      "top",          "resample",
      "regroup",      "view",
      "concat",       "iota",
      "put",          "count"};
  static_assert(!kNames.back().empty(), "every opcode has a name");
  return opcode < kOpCount ? kOps[opcode].name : kNames[opcode - kOpCount];
}

std::string to_text(const Program& program) { return list(program, nullptr); }

std::string to_text(const Jobs& jobs, std::span<const Job> all) {
  std::string text;
  for (const Job& job : all) {
    const Domain& domain = job.domain;
    constexpr std::array kKinds{"", "", ", an iota", ", a scatter"};
    text += concat("job over ", domain.extents, kKinds[static_cast<std::size_t>(job.kind)], "\n");
    for (int operand = 0; operand < domain.operands(); ++operand) {
      const auto [holder, offset] = job.locations[operand];
      if (holder == Location::kIndices) continue;
      text +=
          concat(operand < domain.outputs ? "  writes "
                                          : concat("  input ", operand - domain.outputs, " is "),
                 holder < jobs.outputs   ? concat("output ", holder)
                 : holder < jobs.tensors ? concat("tensor ", holder - jobs.outputs)
                                         : concat("intermediate ", holder - jobs.tensors),
                 " from byte ", offset, ", strides ", Strides(domain.strides_of(operand)), "\n");
    }
    if (job.kind <= Job::Kind::kLevels) text += list(job.program, &job);
  }
  return text;
}

}  // namespace tblob::core
