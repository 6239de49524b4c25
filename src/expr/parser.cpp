#include "expr/parser.hpp"

#include <algorithm>
#include <forward_list>
#include <limits>
#include <numbers>
#include <optional>

#include "expr/calls.hpp"
#include "expr/keyword_calls.hpp"
#include "expr/movements.hpp"
#include "program/quoting.hpp"
#include "program/spelling.hpp"

namespace tblob::core {
namespace {

/// Python's precedence, from the loosest.
enum Level : int {
  kConditional,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kUnary,
  kPower
};

struct Operator {
  std::string_view text;
  Level level;
  tb_op op;
};

constexpr std::array<Operator, 20> kInfix{{
    {"or", kOr, TB_OP_LOGICAL_OR},
    {"and", kAnd, TB_OP_LOGICAL_AND},
    {"==", kComparison, TB_OP_EQUAL},
    {"!=", kComparison, TB_OP_NOT_EQUAL},
    {"<", kComparison, TB_OP_LESS},
    {"<=", kComparison, TB_OP_LESS_EQUAL},
    {">", kComparison, TB_OP_GREATER},
    {">=", kComparison, TB_OP_GREATER_EQUAL},
    {"|", kBitOr, TB_OP_BITWISE_OR},
    {"^", kBitXor, TB_OP_BITWISE_XOR},
    {"&", kBitAnd, TB_OP_BITWISE_AND},
    {"<<", kShift, TB_OP_BITWISE_LEFT_SHIFT},
    {">>", kShift, TB_OP_BITWISE_RIGHT_SHIFT},
    {"+", kSum, TB_OP_ADD},
    {"-", kSum, TB_OP_SUBTRACT},
    {"*", kProduct, TB_OP_MULTIPLY},
    {"/", kProduct, TB_OP_DIVIDE},
    {"//", kProduct, TB_OP_FLOOR_DIVIDE},
    {"%", kProduct, TB_OP_REMAINDER},
    {"**", kPower, TB_OP_POW},
}};

constexpr std::array<Operator, 4> kPrefix{{
    {"not", kNot, TB_OP_LOGICAL_NOT},
    {"-", kUnary, TB_OP_NEGATIVE},
    {"+", kUnary, TB_OP_POSITIVE},
    {"~", kUnary, TB_OP_BITWISE_INVERT},
}};

constexpr std::array<std::string_view, 7> kKeywords{"and",  "or",   "not",  "if",
                                                    "else", "True", "False"};

bool is_keyword(std::string_view name) {
  return std::find(kKeywords.begin(), kKeywords.end(), name) != kKeywords.end();
}

std::optional<Number> find_constant(std::string_view name) {
  if (name == "True" || name == "False") return Number::of_bool(name == "True");
  if (name == "pi") return Number::of_real(std::numbers::pi);
  if (name == "e") return Number::of_real(std::numbers::e);
  if (name == "inf") return Number::of_real(std::numeric_limits<double>::infinity());
  if (name == "nan") return Number::of_real(std::numeric_limits<double>::quiet_NaN());
  return std::nullopt;
}

/// How many expressions a take or a put starts with; 0 for any other function.
int arrays_of_indexing(std::string_view function) {
  if (function == "take" || function == "take_along_axis") return 2;
  return function == "put" || function == "put_along_axis" ? 3 : 0;
}

class Parser {
 public:
  Parser(std::string_view text, std::span<const std::string_view> names)
      : lexer_(text), names_(names.begin(), names.end()), expr_(static_cast<int>(names.size())) {
    if (text.size() > kMaxExpressionLength)
      fail(TB_ERROR_SYNTAX, "the text is longer than the limit of ", kMaxExpressionLength,
           " bytes");
  }

  std::vector<std::string_view> find_inputs() && {
    takes_any_name_ = true;
    parse();
    return std::move(names_);
  }

  Expr parse() {
    while (lexer_.is_at_targets()) assignment();
    do {
      const Token first = lexer_.peek();
      for (const Id value : item().values) {
        if (expr_.output_count() == kMaxOutputs)
          Lexer::fail_at(first, concat("expected at most ", kMaxOutputs, " outputs"));
        expr_.add_output(expr_.as_output(value));
      }
    } while (lexer_.accept(",") && lexer_.peek().kind != Token::Kind::kEnd);
    if (lexer_.peek().kind != Token::Kind::kEnd) lexer_.expected("an operator, a comma or the end");
    return std::move(expr_);
  }

 private:
  using Id = Expr::Id;

  /// An operator that waits for its last operand.
  struct Pending {
    enum class Kind : std::uint8_t { kPrefix, kInfix, kIf, kElse };

    Kind kind;
    int operand_level;  ///< The loosest operator that the operand may have.
    const Operator* op = nullptr;
    Id left = 0;
    /// In `a < b < c`, b. Of `a if b else c`, b too.
    std::optional<Id> middle{};
  };

  /// One value, or the several results of a function.
  struct Tuple {
    Expr::Ids values;
    std::span<const std::string_view> names{};  ///< Of the results.
    bool is_one = false;
  };

  /// An expression, or a whole tuple, where a statement may have one.
  Tuple item() {
    item_start_ = lexer_.peek().text.data();
    const Id value = expression();
    return whole_tuple_ ? *std::exchange(whole_tuple_, std::nullopt) : Tuple{{value}, {}, true};
  }

  void assignment() {
    std::vector<std::string_view> targets;
    do {
      const Token name = lexer_.take();
      if (is_keyword(name.text))
        Lexer::fail_at(name, concat("\"", name.text, "\" cannot name a value"));
      targets.push_back(name.text);
    } while (lexer_.accept(",") && lexer_.peek().text != "=");
    const Token sign = lexer_.take();
    is_assigning_ = true;
    Tuple given = item();
    while (targets.size() > 1 && given.is_one && lexer_.accept(","))
      given.values.push_back(expression());
    if (targets.size() == 1) {
      locals_.insert_or_assign(targets[0], given);
    } else if (targets.size() != given.values.size()) {
      Lexer::fail_at(sign,
                     concat("expected ", targets.size(), " values, found ", given.values.size()));
    }
    for (std::size_t i = 0; targets.size() > 1 && i < targets.size(); ++i)
      locals_.insert_or_assign(targets[i], Tuple{{given.values[i]}, {}, true});
    if (lexer_.peek().kind == Token::Kind::kEnd)
      Lexer::fail_at(sign, "expected \"==\", or an assignment and then the outputs, found \"=\"");
    if (!is_at_next_statement() && !lexer_.accept(";"))
      lexer_.expected("an operator, or \";\" and then the outputs");
    is_assigning_ = false;
  }

  /// As in Python, a line's end also ends an assignment, except within parentheses. In the outputs
  /// it is only a space.
  bool is_at_next_statement() const {
    return is_assigning_ && parentheses_ == 0 && lexer_.peek().starts_line;
  }

  /// Takes the next token if it is one of these operators and binds at least as tightly as `level`.
  const Operator* accept(std::span<const Operator> operators, int level) {
    for (const Operator& candidate : operators) {
      if (candidate.level >= level && lexer_.accept(candidate.text)) return &candidate;
    }
    return nullptr;
  }

  Id apply(tb_op op, const Expr::Ids& inputs) { return counted(expr_.apply(op, inputs)); }

  Id counted(Id id) {
    if (expr_.size() > Expr::kMaxNodes) too_many(Expr::kMaxNodes, " distinct terms");
    if (expr_.limited_count() > kMaxReductions)
      too_many(kMaxReductions, " reductions, scans, takes, puts and the like");
    return id;
  }

  // The functions that build messages stay out of line, to keep the recursion's frames small.
  [[noreturn, gnu::noinline]] void too_many(int limit, const char* what) const {
    Lexer::fail_at(lexer_.peek(), concat("expected at most ", limit, what));
  }

  /// Operators wait in a list, so that only parentheses take stack.
  Id expression() {
    const std::size_t outer = pending_.size();
    while (true) {
      take_prefixes(outer);
      if (const std::optional<Id> whole = take_operator(counted(with_suffixes(operand())), outer))
        return *whole;
    }
  }

  int level(std::size_t outer) const {
    return pending_.size() > outer ? pending_.back().operand_level : kConditional;
  }

  [[gnu::noinline]] void take_prefixes(std::size_t outer) {
    for (int count = 0; const Operator* prefix = accept(kPrefix, level(outer)); ++count) {
      if (count == kMaxNesting) too_many(kMaxNesting, " levels of nesting");
      pending_.push_back({Pending::Kind::kPrefix, prefix->level, prefix});
    }
  }

  /// After an operand, applies the operators that it completes, and takes the next. Returns the
  /// expression if there is none.
  [[gnu::noinline]] std::optional<Id> take_operator(Id value, std::size_t outer) {
    for (std::optional<Id> compared;;) {
      if (const Operator* infix = is_at_next_statement() ? nullptr : accept(kInfix, level(outer))) {
        // The exponent in `a ** -b` is parsed at kUnary, so a sign may stand there.
        pending_.push_back({Pending::Kind::kInfix,
                            infix->level == kPower ? kUnary : infix->level + 1, infix, value,
                            infix->level == kComparison ? compared : std::nullopt});
        return std::nullopt;
      }
      if (level(outer) == kConditional && lexer_.accept("if")) {
        pending_.push_back({Pending::Kind::kIf, kOr, nullptr, value});
        return std::nullopt;
      }
      if (pending_.size() == outer) return value;
      if (Pending& last = pending_.back(); last.kind == Pending::Kind::kIf) {
        if (!lexer_.accept("else")) lexer_.expected("\"else\"");
        last = {Pending::Kind::kElse, kConditional, nullptr, last.left, value};
        return std::nullopt;
      }
      const Pending last = pending_.back();
      pending_.pop_back();
      compared =
          last.op != nullptr && last.op->level == kComparison ? std::optional(value) : std::nullopt;
      value = complete(last, value);
    }
  }

  Id complete(const Pending& pending, Id value) {
    if (pending.kind == Pending::Kind::kPrefix) return apply(pending.op->op, {value});
    if (!pending.middle) return apply(pending.op->op, {pending.left, value});
    if (pending.kind == Pending::Kind::kElse)
      return apply(TB_OP_WHERE, {*pending.middle, pending.left, value});
    return apply(TB_OP_LOGICAL_AND,
                 {pending.left, apply(pending.op->op, {*pending.middle, value})});
  }

  Id enclosed() {
    if (++parentheses_ > kMaxNesting) too_many(kMaxNesting, " levels of nesting");
    const Id inner = expression();
    --parentheses_;
    return inner;
  }

  Id operand() {
    if (lexer_.accept("(")) {
      const Id inner = enclosed();
      if (!lexer_.accept(")")) lexer_.expected("an operator or \")\"");
      return inner;
    }
    const Token& next = lexer_.peek();
    if (next.kind == Token::Kind::kNumber) return expr_.number(lexer_.take().number);
    if (next.kind != Token::Kind::kName || (is_keyword(next.text) && !find_constant(next.text))) {
      lexer_.expected("a name, a number or \"(\"");
    }
    return named();
  }

  Id named() {
    const Token name = lexer_.take();
    if (is_at_next_statement() || !lexer_.accept("(")) return variable(name);
    if (KeywordCall::knows(name.text)) {
      KeywordCall& call = keyword_calls_.emplace_front(name);
      while (call.find_argument(lexer_, !is_defined("None"))) call.set_argument(enclosed());
      return finish_keyword_call(name);
    }
    if (const int arrays = arrays_of_indexing(name.text); arrays > 0) return index(name, arrays);
    if (find_movement(name.text)) return move(name);
    if (name.text == "bitcast" || name.text == "pack" || name.text == "unpack")
      return recode(name, enclosed());
    FunctionCall& call = calls_.emplace_front(name);
    while (call.find_argument(lexer_, !is_defined("None"))) call.set_argument(enclosed());
    const Id result = call.finish(expr_);
    calls_.pop_front();
    return result;
  }

  [[gnu::noinline]] bool is_defined(std::string_view name) const {
    return locals_.contains(name) || std::find(names_.begin(), names_.end(), name) != names_.end();
  }

  [[gnu::noinline]] Id finish_keyword_call(const Token& name) {
    KeywordCall& call = keyword_calls_.front();
    Tuple results{call.finish(expr_), call.result_names()};
    results.is_one = results.names.empty() && name.text != "split";
    keyword_calls_.pop_front();
    return choose(name, results);
  }

  /// Takes the `[1]` or `.indices` after a tuple. Without those, it must be a whole item.
  Id choose(const Token& name, const Tuple& tuple) {
    if (tuple.is_one) return tuple.values[0];
    const std::int64_t count = std::ssize(tuple.values);
    if (!is_at_next_statement() && lexer_.accept("[")) {
      const std::int64_t place = parse_integer(lexer_);
      if (place < -count || place >= count)
        Lexer::fail_at(name, concat(name.text, " has ", count, " results, and none at ", place));
      if (!lexer_.accept("]")) lexer_.expected("\"]\"");
      return tuple.values[(place + count) % count];
    }
    if (!tuple.names.empty() && lexer_.accept("."))
      return tuple.values[parse_choice(lexer_, tuple.names)];
    const Token& next = lexer_.peek();
    if (name.text.data() != item_start_ || (next.kind != Token::Kind::kEnd && next.text != "," &&
                                            next.text != ";" && !is_at_next_statement()))
      Lexer::fail_at(name, concat(name.text, " has ", count,
                                  " results: choose one, as with [0], or assign them to names"));
    whole_tuple_ = tuple;
    return tuple.values[0];
  }

  /// Removes the operands of a function that has ended, from `first` on.
  Expr::Ids take_operands(std::size_t first) {
    Expr::Ids own = std::span<const Id>(operands_).subspan(first);
    if (own.size() > kMaxInputs) too_many(kMaxInputs, " operands of one function");
    operands_.resize(first);
    return own;
  }

  /// A take or a put.
  Id index(const Token& name, int arrays) {
    const std::size_t first = operands_.size();
    for (int i = 0; i < arrays; ++i) {
      if (i > 0 && !lexer_.accept(","))
        lexer_.expected(i == 1 ? "a comma and the indices" : "a comma and the values");
      operands_.push_back(enclosed());
    }
    return finish_index(name, first);
  }

  [[gnu::noinline]] Id finish_index(const Token& name, std::size_t first) {
    Expr::Ids arrays = take_operands(first);
    if (arrays.size() == 3) std::swap(arrays[1], arrays[2]);
    return expr_.add(Operation::of(arrays.size() == 3 ? Expr::Kind::kPut : Expr::Kind::kTake,
                                   parse_indexing(lexer_, name.text)),
                     arrays);
  }

  Id move(const Token& name) {
    const std::size_t first = operands_.size();
    const std::optional<Movement::Kind> kind = find_movement(name.text);
    if (kind == Movement::Kind::kConcat || kind == Movement::Kind::kStack) {
      const std::string_view closing = open_list(lexer_);
      if (closing.empty()) lexer_.expected("a tuple or a list of the tensors to join");
      do {
        operands_.push_back(enclosed());
      } while (lexer_.accept(",") && lexer_.peek().text != closing);
      if (!lexer_.accept(closing)) lexer_.expected("an operator, a comma or the end of the list");
    } else if (kind != Movement::Kind::kArange) {
      operands_.push_back(enclosed());
    }
    return finish_move(name, first);
  }

  [[gnu::noinline]] Id finish_move(const Token& name, std::size_t first) {
    // A whole expression here would put this function's large frame into the recursion.
    const auto read_value = [&] {
      const bool is_negative = lexer_.accept("-");
      const Token::Kind kind = lexer_.peek().kind;
      if (kind != Token::Kind::kNumber && kind != Token::Kind::kName)
        lexer_.expected("a number or a name");
      const Token token = lexer_.take();
      const Id value = kind == Token::Kind::kNumber ? expr_.number(token.number) : variable(token);
      operands_.push_back(is_negative ? apply(TB_OP_NEGATIVE, {value}) : value);
    };
    const Movement how = parse_movement(lexer_, name.text, read_value);
    return expr_.add(Operation::of(Expr::Kind::kMovement, how), take_operands(first));
  }

  /// Takes each `[...]` and `.T` after an operand.
  Id with_suffixes(Id value) {
    while (!is_at_next_statement()) {
      if (lexer_.accept("[")) {
        value = counted(subscript(value));
      } else if (lexer_.accept(".")) {
        value = counted(transposed(value));
      } else {
        break;
      }
    }
    return value;
  }

  [[gnu::noinline]] Id transposed(Id value) {
    if (!lexer_.accept("T")) lexer_.expected("T, the only attribute that text has");
    return expr_.add(Operation::of(Expr::Kind::kMovement,
                                   Movement{.kind = Movement::Kind::kPermute, .has_axes = false}),
                     {value});
  }

  [[gnu::noinline]] Id subscript(Id value) {
    const std::size_t first = operands_.size();
    const std::size_t first_item = items_.size();
    operands_.push_back(value);
    do {
      items_.push_back(subscript_item());
    } while (lexer_.accept(",") && lexer_.peek().text != "]");
    if (!lexer_.accept("]")) lexer_.expected("an operator, a comma or \"]\"");
    return finish_subscript(first, first_item);
  }

  std::int64_t subscript_item() {
    if (lexer_.accept("...")) return kEllipsis;
    std::int64_t item = kSliceItem;
    for (const Subscript part : {kHasStart, kHasStop, kHasStep}) {
      const std::string_view next = lexer_.peek().text;
      const bool is_none = !is_defined("None") && lexer_.accept("None");
      const bool is_given =
          !is_none && next != ":" && (part == kHasStart || (next != "," && next != "]"));
      if (is_given) operands_.push_back(enclosed());
      item += is_given ? part : 0;
      if (part != kHasStep && lexer_.accept(":")) continue;
      if (part == kHasStart) return is_none ? kNewAxis : kIndexItem;
      break;
    }
    return item;
  }

  [[gnu::noinline]] Id finish_subscript(std::size_t first, std::size_t first_item) {
    const Movement how{.kind = Movement::Kind::kSubscript,
                       .numbers = std::span<const std::int64_t>(items_).subspan(first_item)};
    items_.resize(first_item);
    return expr_.add(Operation::of(Expr::Kind::kMovement, how), take_operands(first));
  }

  [[gnu::noinline]] Id recode(const Token& name, Id value) {
    if (name.text == "bitcast")
      return expr_.add(Operation::with(Expr::Kind::kBitCast, parse_bit_cast(lexer_)), {value});
    const auto [format, saturate] = parse_packing(lexer_, name.text);
    return expr_.add(
        Operation::with(name.text == "pack" ? Expr::Kind::kPack : Expr::Kind::kUnpack, format,
                        saturate ? Expr::Saturation::kAlways : Expr::Saturation::kNever),
        {value});
  }

  [[gnu::noinline]] Id variable(const Token& name) {
    if (const auto local = locals_.find(name.text); local != locals_.end())
      return choose(name, local->second);
    const auto input = std::find(names_.begin(), names_.end(), name.text);
    if (input != names_.end()) return expr_.input(static_cast<int>(input - names_.begin()));
    if (takes_any_name_ && !is_keyword(name.text)) {
      names_.push_back(name.text);
      return expr_.input(static_cast<int>(names_.size()) - 1);
    }
    if (const std::optional<Number> constant = find_constant(name.text))
      return expr_.number(*constant);
    std::vector<std::string_view> known(names_.begin(), names_.end());
    for (const auto& local : locals_) known.push_back(local.first);
    Lexer::fail_at(name, concat("expected one of the inputs ", names_, ", found ",
                                quoted(name.text), suggestion(name.text, known)));
  }

  Lexer lexer_;
  std::vector<std::string_view> names_;
  bool takes_any_name_ = false;
  Expr expr_;
  std::map<std::string_view, Tuple> locals_;
  const char* item_start_ = nullptr;  ///< In the text.
  std::optional<Tuple> whole_tuple_;  ///< That which is the whole of that item.
  std::vector<Pending> pending_;
  std::forward_list<FunctionCall> calls_;  ///< Those that are open, which would crowd the stack.
  std::forward_list<KeywordCall> keyword_calls_;
  // Likewise, what the open takes, movements and subscripts have so far.
  std::vector<Id> operands_;
  std::vector<std::int64_t> items_;
  int parentheses_ = 0;
  bool is_assigning_ = false;
};

}  // namespace

Number parse_number(std::string_view text) {
  Lexer lexer(text);
  const bool is_negative = !lexer.accept("+") && lexer.accept("-");
  if (lexer.peek().kind != Token::Kind::kNumber) lexer.expected("a number");
  const Number number = lexer.take().number;
  if (lexer.peek().kind != Token::Kind::kEnd) lexer.expected("the end");
  if (!is_negative) return number;
  if (number.kind == kSignedKind)
    return {kSignedKind, -number.integer, number.is_huge() ? -number.re : 0};
  return {number.kind, 0, -number.re, number.kind == kComplexKind ? -number.im : 0};
}

Expr parse(std::string_view text, std::span<const std::string_view> names) {
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (!is_identifier(*name) || is_keyword(*name))
      fail(TB_ERROR_NAME, quoted(*name), " cannot name an input");
    if (std::find(names.begin(), name, *name) != name)
      fail(TB_ERROR_NAME, "input name ", *name, " is repeated");
  }
  return Parser(text, names).parse();
}

std::vector<std::string_view> find_inputs(std::string_view text) {
  return Parser(text, {}).find_inputs();
}

}  // namespace tblob::core
