// The typed program: what to compute for each element. It knows nothing of the processor.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "program/number.hpp"
#include "program/op_table.hpp"
#include "tblob/layout.hpp"

namespace tblob::core {

/// Bounded by Line::operand, and by the scratch that each operand takes.
inline constexpr int kMaxInputs = 64;
inline constexpr int kMaxOutputs = 32;

/// A public operation (a tb_op), or one of the constants below.
using Opcode = std::int32_t;
enum : Opcode {
  /// An element of input number `source`. With a `row`, of the view of its memory in that row.
  kInput = kOpCount,
  kConstant,  ///< `bytes`.
  kCast,
  kSaturatingCast,
  kBitCast,        ///< The same bits as another real dtype of their size.
  kConstantPower,  ///< Its argument to the power of the float64 in `bytes`: see passes/powers.hpp.
  kFromParts,      ///< A complex number from its real and its imaginary part.
  kMultiplyHigh,   ///< The upper half of the product of two unsigned integers.
  // a * b + c and a * b - c, rounded once where the processor can. Only complex products use them.
  kMultiplyAdd,
  kMultiplySubtract,
  kExponent,  ///< Of a float64 or of a complex128's larger part, as a float64. Finite for any
              ///< input.
  kScale,     ///< A float64 or complex128 times 2 to the power of a whole float64, rounded once.
  /// The entry at the position in its first argument, of a contiguous table that starts at its
  /// second, an input. It is a kTake that a routine can do: see plan/lookups.hpp.
  kLookUp,
  // These three combine elements with Instruction::combiner(), along Instruction::axes(). Their
  // results keep those axes.
  kReduce,
  kLocate,  ///< The index of the extreme that kReduce gives.
  kScan,
  /// The elements of its second argument at the positions in its first, which are unsigned and in
  /// range, along Instruction::axis().
  kTake,
  /// For each element of its first argument, how many entries of its second, a sorted vector, are
  /// less.
  kSearch,
  // These two map each *fiber* along Instruction::axis() to one of another length.
  /// The Instruction::count() greatest elements, best first. Each is a complex number whose parts
  /// have the bits of the element and of its index.
  kTop,
  /// Weighted sums. For each result, its second argument has the index of the first term, and a
  /// column of its third has the weights.
  kResample,
  kRegroup,  ///< The same bytes as integers of another size, which changes the last extent.
  // No job that has stages holds any of the rest: see passes/materialize.hpp.
  kView,    ///< The view of its argument in its `row` of Program::views.
  kConcat,  ///< Its two arguments, joined along Instruction::axis().
  kIota,    ///< 0, 1, 2 and so on, below the int64 in `bytes`.
  /// Its third argument, with its second combined into it at the positions in its first, along
  /// Instruction::axis() and in row-major order. All have one rank, and the first two broadcast.
  /// One that adds to a vector skips the position after the last, which with a Instruction::count()
  /// is a bad bin.
  kPut,
  /// For each of Instruction::count() bins, the sum of its second argument where its first, of the
  /// same shape, has that position. The position after the last stands for a bad bin.
  kCount,
  kTypedOpcodes,  ///< A back end numbers its own opcodes from here.
};

/// The combiner of a plain kPut.
inline constexpr tb_op kOverwrite = TB_OP_WHERE;

/// An instruction's result, as that instruction's place in the program.
using Value = std::int32_t;
using Values = detail::SmallVector<Value, 8>;

/// Nothing is promoted here: an operation's arguments already have the dtype in which it computes,
/// except for the condition of `where`, which is bool.
struct Instruction {
  using Words = std::array<std::uint64_t, 2>;

  Opcode opcode;
  DType dtype;              ///< Of the result.
  DType argument_dtype{};   ///< Of the last argument.
  std::int32_t source = 0;  ///< Of a kInput.
  std::int32_t argument_count = 0;
  std::array<Value, kMaxOpInputs> slots{};  ///< See arguments().
  Constant::Bytes bytes{};
  /// Its place in a table: in Program::views, or in one of its job's.
  std::int32_t row = -1;

  std::span<const Value> arguments() const { return std::span(slots).first(argument_count); }
  std::span<Value> arguments() { return std::span(slots).first(argument_count); }
  bool is_leaf() const { return argument_count == 0; }
  /// Whether an element of the result depends on several of the argument.
  bool combines() const { return opcode == kReduce || opcode == kLocate || opcode == kScan; }
  bool transfers() const { return opcode >= kTake && opcode <= kRegroup; }
  bool maps_fibers() const { return opcode == kTop || opcode == kResample; }
  /// Whether it reads that argument where it lies in memory, anywhere along table_axis().
  bool is_table(int argument) const {
    if (opcode == kResample) return argument == 2 || (argument == 0 && has_flag());
    return argument == 1 && (opcode == kTake || opcode == kSearch);
  }
  int table_axis(int argument) const { return argument == 2 ? 0 : axis(); }
  /// Whether a kernel of its own computes it, from memory to memory.
  bool has_levels() const { return combines() || transfers(); }
  Constant constant() const { return {dtype, bytes}; }
  /// A bit for each of some axes of the argument.
  std::uint64_t axes() const { return std::bit_cast<Words>(bytes)[0]; }
  /// The only one of those.
  int axis() const { return std::countr_zero(axes()); }
  tb_op combiner() const { return static_cast<tb_op>(std::bit_cast<Words>(bytes)[1] >> 1 & 127); }
  std::int64_t count() const {
    return static_cast<std::int64_t>(std::bit_cast<Words>(bytes)[1] >> 8);
  }
  /// For a kReduce that adds in float64: float32's accuracy is enough, though not its range. For
  /// one that multiplies: the factors are values of float32.
  bool is_rough() const { return has_flag(); }
  /// For a kTake: see Indexing::is_along.
  bool is_along() const { return has_flag(); }
  /// For a kPut: its values repeat along the table's rows, and are best stored as such a row.
  bool stores_values() const { return has_flag(); }
  /// With it, a kSearch counts equal entries too, a kTop takes the least elements, and the first
  /// argument of a kResample is a table.
  bool has_flag() const { return (std::bit_cast<Words>(bytes)[1] & 1) != 0; }
  /// `count` is below 2^56.
  void set_axes(std::uint64_t set, bool flag = false, tb_op combiner = 0, std::int64_t count = 0) {
    static_assert(kOpCount <= 128);
    const std::int64_t rest = (count << 7 | combiner) << 1 | (flag ? 1 : 0);
    bytes = std::bit_cast<Constant::Bytes>(Words{set, static_cast<std::uint64_t>(rest)});
  }
  /// The time per vector, in units of an addition's.
  int cost() const;

  static Instruction of_input(int source, DType dtype) { return {kInput, dtype, {}, source}; }
  static Instruction of_constant(const Constant& constant) {
    return {.opcode = kConstant, .dtype = constant.dtype, .bytes = constant.bytes};
  }

  bool operator==(const Instruction&) const = default;
};

/// Every instruction comes after its arguments.
struct Program {
  detail::SmallVector<Instruction, 16> code;
  Values results;
  /// Null if it has none. Programs that are made from this one share it, and only add rows.
  std::shared_ptr<std::vector<Layout>> views{};

  const Layout& view(const Instruction& instruction) const { return (*views)[instruction.row]; }
  Value size() const { return static_cast<Value>(code.size()); }
  const Instruction& operator[](Value value) const { return code[value]; }
  DType dtype(Value value) const { return code[value].dtype; }
  /// Whether the only result is an input as it is.
  bool is_copy() const { return results.size() == 1 && code[results[0]].opcode == kInput; }

  // Each of these appends an instruction, and returns its value.
  Value add(const Instruction& instruction);
  Value add(Opcode opcode, DType result, std::span<const Value> arguments);
  Value add(Opcode opcode, DType result, std::initializer_list<Value> arguments) {
    return add(opcode, result, {arguments.begin(), arguments.size()});
  }
  /// For an operation whose result has the dtype of its last argument.
  Value add(Opcode opcode, std::initializer_list<Value> arguments) {
    return add(opcode, dtype(arguments.end()[-1]), arguments);
  }
  Value constant(const Constant& constant) { return add(Instruction::of_constant(constant)); }
  /// The value itself if it has that dtype.
  Value cast(Value value, DType target) {
    return dtype(value) == target ? value : add(kCast, target, {value});
  }
};

/// The instructions that `results` need, as a program of their own.
Program extract(const Program& program, std::span<const Value> results);

/// For each value, whether `root` needs it. The arguments of values for which `is_given(value)`
/// holds are not followed.
template <class IsGiven>
std::vector<bool> needed_by(const Program& program, Value root, IsGiven is_given) {
  std::vector<bool> needed(program.size());
  needed[root] = true;
  for (Value value = root; value >= 0; --value) {
    if (!needed[value] || is_given(value)) continue;
    for (const Value argument : program[value].arguments()) needed[argument] = true;
  }
  return needed;
}

/// A program with the one result `root`. Each value for which `is_given(value)` holds, as it must
/// for inputs, becomes an input of that program, and is appended to `given`.
template <class IsGiven>
Program cut_out(const Program& program, Value root, IsGiven is_given, Values& given) {
  const std::vector<bool> needed = needed_by(program, root, is_given);
  std::vector<Value> moved(program.size());
  Program part;
  for (Value value = 0; value <= root; ++value) {
    if (!needed[value]) continue;
    Instruction instruction = program[value];
    if (is_given(value)) {
      instruction = Instruction::of_input(static_cast<int>(given.size()), instruction.dtype);
      given.push_back(value);
    }
    for (Value& argument : instruction.arguments()) argument = moved[argument];
    moved[value] = part.add(instruction);
  }
  part.results = {moved[root]};
  return part;
}

/// A new program, in which each instruction has become the value that `translate(out, instruction)`
/// returns. That instruction's arguments are already values of `out`.
template <class Translate>
Program rewrite(const Program& program, Translate translate) {
  Program out;
  out.views = program.views;
  detail::SmallVector<Value, 32> translated;
  for (Instruction instruction : program.code) {
    for (Value& argument : instruction.arguments()) argument = translated[argument];
    translated.push_back(translate(out, instruction));
  }
  for (const Value result : program.results) out.results.push_back(translated[result]);
  return out;
}

/// The place of a row in a table to which instructions refer. Equal rows are entered once, so that
/// equal instructions stay equal.
template <class Row>
int intern(std::vector<Row>& table, const Row& row) {
  const auto place = std::find(table.begin(), table.end(), row) - table.begin();
  if (place == std::ssize(table)) table.push_back(row);
  return static_cast<int>(place);
}

/// Runs a program that has no inputs. A back end supplies this, so that a folded constant has the
/// bits that its kernels would give.
using Evaluate = void (*)(const Program& program, std::span<Constant> results);

}  // namespace tblob::core
