// Builds a typed program from operations on inputs of any dtypes and on weak numbers.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>

#include "platform/float_mode.hpp"
#include "program/four_bits.hpp"
#include "program/indexing.hpp"
#include "program/movement.hpp"
#include "program/program.hpp"
#include "program/ranges.hpp"
#include "program/reduction.hpp"
#include "program/shapes.hpp"
#include "program/type_rules.hpp"

namespace tblob::core {

/// What a builder's calls take and return: a value of the program, which may still be weak.
struct Term {
  Value value;
  std::int32_t weak = -1;  ///< Its place in the builder's list of weak numbers.

  bool is_weak() const { return weak >= 0; }
};
using Terms = detail::SmallVector<Term, 8>;

/// A weak scalar is an input, so that one program serves many values. Where the value did matter,
/// as whether 200 fits in int8 does, the program is right only while Number::key() stays in a
/// range.
struct Assumption {
  int source;
  Int128 low;
  Int128 high;
};
using Assumptions = detail::SmallVector<Assumption, 2>;

/// Promotes dtypes, makes the casts explicit, and throws on what a dtype lacks. The handling of
/// weak numbers is in weak_numbers.cpp, reductions are in statistics.cpp, takes and puts in
/// takes.cpp, movements in moves.cpp and subscripts.cpp, and bit casts and packing in bits.cpp.
class Builder {
 public:
  /// `saturates` is the caller's option for the casts that end its outputs.
  explicit Builder(Evaluate evaluate, bool saturates = false)
      : evaluate_(evaluate), saturates_(saturates) {}

  bool saturates() const { return saturates_; }

  Term input(int source, DType dtype) {
    return {program_.add(Instruction::of_input(source, dtype))};
  }
  /// An input that is a weak scalar, whose present `value` is at `element` too.
  Term parameter(int source, DType dtype, const void* element, const Number& value);
  Term number(const Number& number);
  /// The value of a weak number. The program is then right for no other.
  Number pin(Term term);

  /// For a weak number, the dtype that it takes alone.
  DType dtype(Term term) const { return program_.dtype(term.value); }

  Term cast(Term term, DType target, bool saturate = false);
  /// Throws if that cast would go to a lower kind: see tb_options::same_kind.
  void require_same_kind(Term term, DType target) const;
  Term bit_cast(Term term, DType target);
  /// From two floats of one dtype. Unlike `re + im * 1j`, it keeps infinities and signs of zeros.
  Term from_parts(Term re, Term im);
  Term apply(tb_op op, std::span<const Term> inputs);
  Term apply(tb_op op, std::initializer_list<Term> inputs) {
    return apply(op, {inputs.begin(), inputs.size()});
  }

  /// A clip with one bound: `op` is the maximum for a lower one, and the minimum for an upper one.
  Term bound(tb_op op, Term term, Term limit);

  /// Allows the calls of this group. The inputs' layouts, by source, must outlive the builder.
  void track_shapes(Layouts inputs) { shapes_.emplace(inputs); }
  const Layout& layout(Term term) { return shapes_->of(program_, term.value); }
  /// `extras` are the mask and the initial value, as far as the reduction has them.
  Term reduce(const Reduction& reduction, Term term, std::span<const Term> extras = {});
  /// Several arrays of indices broadcast together, and choose along as many neighbouring axes.
  Term take(const Indexing& how, Term given, std::span<const Term> indices);
  /// The given table with the values where take() would read. With `is_in_place`, the result is to
  /// be written over the table, which is an input, and may be any view of its memory.
  Term put(const Indexing& how, Term given, std::span<const Term> indices, Term values,
           bool is_in_place = false);
  Term move(const Movement& how, std::span<const Term> arguments);
  Term pack(Term term, FourBits format, bool saturate);
  Term unpack(Term term, FourBits format);

  // What reductions and the functions of program/functions.hpp are made of, beside the above.
  Term view(Term x, const Layout& how);
  Term sliced(Term x, int axis, std::int64_t start, std::int64_t stop);
  Term arange(std::int64_t start, std::int64_t stop, std::int64_t step);
  Term join_along(int axis, std::span<const Term> pieces);
  const Instruction& instruction(Term term) const { return program_[term.value]; }
  /// Adds an instruction. See Instruction::set_axes() for the last four.
  Term add(Opcode opcode, DType dtype, const Values& arguments, AxisSet axes, bool flag,
           tb_op combiner, std::int64_t count = 0) {
    const Value result = program_.add(opcode, dtype, arguments);
    program_.code[result].set_axes(axes, flag, combiner, count);
    return {result};
  }
  const Layout& view_of(const Instruction& view) const { return program_.view(view); }
  /// Where the elements of an input lie.
  Layout memory_of(Term input) const { return shapes_->memory_of(program_, instruction(input)); }
  Range range_of(Term term) { return core::range_of(program_, *shapes_, term.value); }
  /// The value of a weak integer, clamped to 64 bits. Throws that `what` must be one otherwise.
  std::int64_t integer_in(Term term, std::string_view what);
  /// Has the call fail unless all of the integers pass. There is at least one.
  void check_range(Term integers, Check check);
  /// Has it fail if any of a vector of truth values holds.
  void check_none(Term faults, Check::Kind kind);

  Program finish(std::span<const Term> results) const;
  const Assumptions& assumptions() const { return assumptions_; }
  const std::vector<Check>& checks() const { return checks_; }
  /// Has a result of rank 0 for each check: the number that it looks at.
  Program finish_checks() const { return finish(checked_); }

 private:
  struct Weak {
    /// Integers are always known. Other results of folding are evaluated only if they are needed.
    std::optional<Number> number;
    int source = -1;               ///< If it is a parameter as it came.
    std::uint64_t parameters = 0;  ///< A bit for each that it depends on.
  };

  // In builder.cpp.
  std::optional<Term> compare_exactly(const OpInfo& info, Term a, Term b, DType promoted);
  std::optional<Term> raise_to_number(Term base, Term exponent, DType promoted);
  Term in_shape_of(Term input, Term constant);
  Term emit(const OpInfo& info, const Terms& inputs, DType promoted);

  // In weak_numbers.cpp.
  Term weaken(Value value, const Weak& weak);
  bool is_weak_integer(Term term) const;
  /// -1, 0 or 1 for a weak integer below, within or above the range. The program assumes that side.
  int side_of(Term term, Int128 low, Int128 high);
  /// The same for the range of a dtype. 0 unless both the term and the dtype are integers.
  int side_of(Term term, DType dtype);
  void assume(int source, Int128 low, Int128 high);
  Term cast_number(Term term, DType target, bool saturate);
  Kinds weak_kind(Term term) const;
  bool is_literal(Term term) const { return weaks_[term.weak].parameters == 0; }
  std::optional<Term> fold_as_python(const OpInfo& info, Terms inputs);
  Term fold_numbers(const OpInfo& info, std::span<const Term> inputs);

  // In statistics.cpp.
  Term with_initial(Term scan, tb_op op, AxisSet axes);

  // In moves.cpp.
  Term flattened(Term x);
  Term join(const Movement& how, std::span<const Term> pieces);
  Term pad(const Movement& how, Term x, std::span<const Term> given);
  Term border(Term x, int axis, tb_pad_mode mode, std::int64_t width, bool is_after);
  Term roll(const Movement& how, Term given);
  Term repeat(Term x, const Shape& counts, bool by_element);

  // In subscripts.cpp.
  Term subscript(const Shape& items, Term x, std::span<const Term> arguments);

  // In takes.cpp.
  /// A table with one axis to choose along, and the positions on that.
  struct Lookup {
    Term table;
    Term positions;
    int axis;
  };
  /// Whether a table whose axes do not merge is copied, or with kIfSmaller, if it has no more
  /// entries than are taken.
  enum class TableCopy : std::uint8_t { kNever, kIfSmaller, kAlways };
  Lookup look_up(const Indexing& how, Term table, std::span<const Term> indices, TableCopy copy);
  Lookup look_up_in_memory(Term table, int axis, std::span<const Term> positions);
  Term weighted_sum(std::span<const Term> positions, const Shape& weights, std::int64_t start,
                    std::int64_t extent);
  /// The indices as uint8, uint32 or uint64 below `extent`. It may add a check, for which `axis`
  /// is.
  Term positions(Term indices, int axis, std::int64_t extent, IndexMode mode);
  Term with_integer(tb_op op, Term x, std::int64_t integer);

  DefaultFloatMode mode_;  ///< Numbers are converted and folded all through a builder's life.
  Evaluate evaluate_;
  bool saturates_;
  std::optional<Shapes> shapes_;
  Program program_;
  detail::SmallVector<Weak, 4> weaks_;
  Assumptions assumptions_;
  std::vector<Check> checks_;
  Terms checked_;
};

}  // namespace tblob::core
