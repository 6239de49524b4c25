#include "expr/parser.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <optional>

#include "expr/keywords.hpp"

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

class Parser {
 public:
  Parser(std::string_view text, std::span<const std::string_view> names)
      : lexer_(text), names_(names), expr_(static_cast<int>(names.size())) {}

  Expr parse() && {
    while (lexer_.is_at_assignment()) assignment();
    do {
      if (expr_.output_count() == kMaxOutputs)
        lexer_.expected(concat("at most ", kMaxOutputs, " outputs"));
      expr_.add_output(expression(kConditional));
    } while (lexer_.accept(",") && lexer_.peek().kind != Token::Kind::kEnd);
    if (lexer_.peek().kind != Token::Kind::kEnd) lexer_.expected("an operator, a comma or the end");
    return std::move(expr_);
  }

 private:
  using Id = Expr::Id;

  void assignment() {
    const Token name = lexer_.take();
    if (is_keyword(name.text))
      Lexer::fail_at(name, concat("\"", name.text, "\" cannot name a value"));
    const Token sign = lexer_.take();
    is_assigning_ = true;
    const Id value = expression(kConditional);
    locals_[name.text] = value;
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

  Id apply(tb_op op, std::initializer_list<Id> inputs) {
    return counted(expr_.apply(op, {inputs.begin(), inputs.size()}));
  }

  Id counted(Id id) {
    if (expr_.size() > Expr::kMaxNodes) too_many(Expr::kMaxNodes, " distinct terms");
    return id;
  }

  // The functions that build messages stay out of line, to keep the recursion's frames small.
  [[noreturn, gnu::noinline]] void too_many(int limit, const char* what) const {
    Lexer::fail_at(lexer_.peek(), concat("expected at most ", limit, what));
  }

  Id expression(int level) {
    if (++depth_ > kMaxNesting + 1) too_many(kMaxNesting, " levels of nesting");
    // The exponent in `a ** -b` is parsed at kUnary, so a sign may stand there.
    const Operator* prefix = accept(kPrefix, level);
    Id left = prefix != nullptr ? apply(prefix->op, {expression(prefix->level)}) : operand();
    std::optional<Id> compared;  // in `a < b < c`, b
    while (const Operator* infix = is_at_next_statement() ? nullptr : accept(kInfix, level)) {
      const Id right = expression(infix->level == kPower ? kUnary : infix->level + 1);
      const bool chains = infix->level == kComparison && compared;
      left = chains ? apply(TB_OP_LOGICAL_AND, {left, apply(infix->op, {*compared, right})})
                    : apply(infix->op, {left, right});
      compared = infix->level == kComparison ? std::optional(right) : std::nullopt;
    }
    if (level == kConditional && lexer_.accept("if")) {
      const Id condition = expression(kOr);
      if (!lexer_.accept("else")) lexer_.expected("\"else\"");
      left = apply(TB_OP_WHERE, {condition, left, expression(kConditional)});
    }
    --depth_;
    return counted(left);
  }

  Id enclosed() {
    ++parentheses_;
    const Id inner = expression(kConditional);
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
    const Token name = lexer_.take();
    if (is_at_next_statement() || !lexer_.accept("(")) return variable(name);
    if (const std::optional<tb_reduction> kind = find_reduction(name.text))
      return reduction(*kind, enclosed());
    std::array<Id, kMaxOpInputs> arguments{};
    std::size_t count = 0;
    for (; !lexer_.accept(")"); ++count) {
      arguments[std::min(count, arguments.size() - 1)] = enclosed();
      if (!lexer_.accept(",") && lexer_.peek().text != ")")
        lexer_.expected("an operator, a comma or \")\"");
    }
    return call(name, arguments, count);
  }

  [[gnu::noinline]] Id reduction(tb_reduction kind, Id argument) {
    const Id id = expr_.reduce(parse_keywords(lexer_, kind), argument);
    if (expr_.reduction_count() > kMaxReductions) too_many(kMaxReductions, " reductions");
    return id;
  }

  [[gnu::noinline]] Id variable(const Token& name) {
    if (const auto local = locals_.find(name.text); local != locals_.end()) return local->second;
    const auto input = std::find(names_.begin(), names_.end(), name.text);
    if (input != names_.end()) return expr_.input(static_cast<int>(input - names_.begin()));
    if (const std::optional<Number> constant = find_constant(name.text))
      return expr_.number(*constant);
    Lexer::fail_at(name, concat("expected one of the inputs ", names_, ", found \"",
                                name.text.substr(0, 40), "\""));
  }

  [[gnu::noinline]] Id call(const Token& name, std::span<const Id> arguments, std::size_t count) {
    if (const std::optional<DType> dtype = find_dtype(name.text)) {
      if (count != 1) Lexer::fail_at(name, concat("a cast takes 1 input, not ", count));
      return expr_.cast(arguments[0], *dtype);
    }
    const std::optional<tb_op> op = find_op(name.text);
    if (!op)
      Lexer::fail_at(name, concat("expected an operation or a dtype, found \"",
                                  name.text.substr(0, 40), "\""));
    const std::string complaint = arity_complaint(op_info(*op), static_cast<std::int64_t>(count));
    if (!complaint.empty()) Lexer::fail_at(name, complaint);
    return expr_.apply(*op, arguments.first(count));
  }

  Lexer lexer_;
  std::span<const std::string_view> names_;
  Expr expr_;
  std::map<std::string_view, Id> locals_;
  int depth_ = 0;
  int parentheses_ = 0;
  bool is_assigning_ = false;
};

}  // namespace

Expr parse(std::string_view text, std::span<const std::string_view> names) {
  if (text.size() > kMaxExpressionLength)
    fail(TB_ERROR_SYNTAX, "the text is longer than the limit of ", kMaxExpressionLength, " bytes");
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (!is_identifier(*name) || is_keyword(*name))
      fail(TB_ERROR_NAME, "\"", name->substr(0, 40), "\" cannot name an input");
    if (std::find(names.begin(), name, *name) != name)
      fail(TB_ERROR_NAME, "input name ", *name, " is repeated");
  }
  return Parser(text, names).parse();
}

}  // namespace tblob::core
