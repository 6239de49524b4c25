#include "expr/calls.hpp"

#include "expr/keywords.hpp"
#include "program/quoting.hpp"
#include "program/spelling.hpp"

namespace tblob::core {
namespace {

/// For the keywords of NumPy and PyTorch, and the manual's names of the bounds.
std::string_view own_keyword(std::string_view keyword) {
  if (keyword == "a_min" || keyword == "low") return "min";
  if (keyword == "a_max" || keyword == "high") return "max";
  return keyword == "negative_slope" ? "slope" : keyword;
}

}  // namespace

FunctionCall::FunctionCall(const Token& name) : name_(name) {
  constexpr std::size_t kLongestTypeString = 2;  // f(x) is no cast
  if (const std::optional<tb_op> op = find_op(own_name(name.text))) {
    op_ = &kOps[*op];
    return;
  }
  const std::optional<DType> dtype = dtype_called(name.text);
  if (!dtype || !is_castable(*dtype) || name.text.size() <= kLongestTypeString) {
    Lexer::fail_at(name, concat("expected an operation or a dtype, found ", quoted(name.text),
                                function_suggestion(name.text, true)));
  }
  dtype_ = *dtype;
}

bool FunctionCall::find_argument(Lexer& lexer, bool has_none) {
  while (true) {
    if (place_ >= 0 && !lexer.accept(",") && lexer.peek().text != ")")
      lexer.expected("an operator, a comma or \")\"");
    if (lexer.accept(")")) return false;
    if (lexer.is_at_assignment()) {
      take_keyword(lexer);
      if (op_ == nullptr) continue;
    } else {
      if (has_keywords_) lexer.expected("a keyword");
      place_ = count_++;
    }
    const bool is_bound = op_ != nullptr && op_->op == TB_OP_CLIP && place_ > 0;
    if (!is_bound || !has_none || !lexer.accept("None")) return true;
    set_argument(kNone);
  }
}

void FunctionCall::set_argument(Expr::Id value) {
  if (place_ < kMaxOpInputs) arguments_[place_] = value;
}

void FunctionCall::take_keyword(Lexer& lexer) {
  const Token keyword = lexer.take();
  lexer.take();
  constexpr std::array<std::string_view, 2> kOfCasts{"saturate"};
  const std::array<std::string_view, 2>& known = op_ != nullptr ? op_->traits.keywords : kOfCasts;
  const auto* const found = std::find(known.begin(), known.end(), own_keyword(keyword.text));
  if (found == known.end()) {
    Lexer::fail_at(keyword, concat(name_.text, " takes no argument ", quoted(keyword.text),
                                   suggestion(keyword.text, known)));
  }
  place_ = 1 + static_cast<int>(found - known.begin());
  if (arguments_[place_] != kMissing) Lexer::fail_at(keyword, concat(*found, " is given twice"));
  has_keywords_ = true;
  if (op_ != nullptr) return;
  saturates_ = parse_truth(lexer);
  set_argument(kNone);
}

Expr::Id FunctionCall::finish(Expr& expr) const {
  if (op_ == nullptr) {
    if (count_ != 1) Lexer::fail_at(name_, concat("a cast takes 1 input, not ", count_));
    return expr.cast(arguments_[0], dtype_,
                     saturates_ ? Expr::Saturation::kAlways : Expr::Saturation::kNever);
  }
  if (op_->op == TB_OP_CLIP && count_ >= 1 && count_ <= op_->inputs) return finish_clip(expr);
  if (const std::string complaint = arity_complaint(*op_, count_); !complaint.empty())
    Lexer::fail_at(name_, complaint);
  std::array<Expr::Id, kMaxOpInputs> all = arguments_;
  std::size_t count = all.size();
  while (all[count - 1] == kMissing) --count;
  for (std::size_t i = op_->required_inputs(); i < count; ++i) {
    if (all[i] == kMissing)
      all[i] = expr.number(Number::of_real(op_->traits.defaults[i - op_->required_inputs()]));
  }
  return expr.apply(op_->op, std::span<const Expr::Id>(all).first(count));
}

Expr::Id FunctionCall::finish_clip(Expr& expr) const {
  const auto [x, low, high] = arguments_;
  if (low >= 0 && high >= 0) return expr.apply(TB_OP_CLIP, {x, low, high});
  if (low >= 0) return expr.add({Expr::Kind::kBound, TB_OP_MAXIMUM}, {x, low});
  return high >= 0 ? expr.add({Expr::Kind::kBound, TB_OP_MINIMUM}, {x, high}) : x;
}

}  // namespace tblob::core
