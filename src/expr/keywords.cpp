#include "expr/keywords.hpp"

#include <cmath>

#include "program/spelling.hpp"

namespace tblob::core {
namespace {

constexpr std::array<std::string_view, 5> kArguments{"axis", "keepdims", "include_initial",
                                                     "correction", "dtype"};

class KeywordParser {
 public:
  KeywordParser(Lexer& lexer, tb_reduction kind) : lexer_(lexer), reduction_{kind} {}

  Reduction parse() && {
    for (bool is_second = true; lexer_.accept(",") && lexer_.peek().text != ")";
         is_second = false) {
      if (lexer_.is_at_assignment()) {
        const Token keyword = lexer_.take();
        lexer_.take();
        argument(keyword);
        continue;
      }
      // Python's max(x, 0) is not NumPy's, so neither is guessed.
      if (reduction_.kind == TB_REDUCE_MIN || reduction_.kind == TB_REDUCE_MAX) {
        lexer_.expected(detail::concat("a keyword such as axis= (for two operands, use ",
                                       kOps[reduction_.info().combiner].name, ")"));
      }
      if (!is_second) lexer_.expected("a keyword");
      argument({Token::Kind::kName, "axis"});
    }
    if (!lexer_.accept(")")) lexer_.expected("a comma or \")\"");
    return reduction_;
  }

 private:
  void argument(const Token& keyword) {
    const ReductionInfo& info = reduction_.info();
    const std::string_view name = keyword.text == "ddof" ? "correction" : keyword.text;
    if (std::find(seen_.begin(), seen_.end(), name) != seen_.end())
      Lexer::fail_at(keyword, detail::concat(name, " is given twice"));
    seen_.push_back(name);
    if (name == "axis") {
      axes();
    } else if (name == "keepdims" && !info.is_scan) {
      reduction_.keepdims = parse_truth(lexer_);
    } else if (name == "include_initial" && info.is_scan) {
      reduction_.include_initial = parse_truth(lexer_);
    } else if (name == "correction" && info.takes_correction) {
      reduction_.correction = real();
    } else if (name == "dtype" && info.takes_dtype) {
      dtype();
    } else {
      Lexer::fail_at(keyword, detail::concat(info.name, " takes no argument ", quoted(keyword.text),
                                             std::find(kArguments.begin(), kArguments.end(),
                                                       name) == kArguments.end()
                                                 ? suggestion(name, kArguments)
                                                 : ""));
    }
  }

  static std::string_view unquoted(const Token& token) {
    return token.kind == Token::Kind::kString ? token.text.substr(1, token.text.size() - 2)
                                              : token.text;
  }

  /// Takes a sign, and leaves the lexer at the number after it.
  int sign_of_number(Kinds kinds, std::string_view what) {
    const bool is_negative = !lexer_.accept("+") && lexer_.accept("-");
    const Token& token = lexer_.peek();
    if (token.kind != Token::Kind::kNumber || (token.number.kind & kinds) == 0 ||
        token.number.integer > INT32_MAX || std::isinf(token.number.re))
      lexer_.expected(what);
    return is_negative ? -1 : 1;
  }

  double real() {
    const int sign = sign_of_number(kRealNumbers, "a finite real number");
    const Number number = lexer_.take().number;
    return sign * (number.re + static_cast<double>(number.integer));
  }

  void dtype() {
    if (lexer_.accept("None")) return;
    reduction_.dtype = dtype_called(unquoted(lexer_.peek()));
    if (!reduction_.dtype) lexer_.expected("a dtype");
    lexer_.take();
  }

  void axis() {
    if (lexer_.peek().kind == Token::Kind::kString)
      return reduction_.names.push_back(unquoted(lexer_.take()));
    const int sign = sign_of_number(kIntegers, "an axis, as an integer or a name in quotes");
    if (reduction_.axes.size() == TB_MAX_NDIM) lexer_.expected("at most 64 axes");
    reduction_.axes.push_back(sign * static_cast<int>(lexer_.take().number.integer));
  }

  void axes() {
    if (lexer_.accept("None")) return;
    reduction_.has_axes = true;
    if (lexer_.peek().kind == Token::Kind::kString) {
      reduction_.names = unquoted(lexer_.take());
      return;
    }
    const std::string_view closing = lexer_.accept("(") ? ")" : lexer_.accept("[") ? "]" : "";
    if (closing.empty()) return axis();
    while (!lexer_.accept(closing)) {
      axis();
      if (!lexer_.accept(",") && lexer_.peek().text != closing)
        lexer_.expected(detail::concat("a comma or \"", closing, "\""));
    }
  }

  Lexer& lexer_;
  Reduction reduction_;
  detail::SmallVector<std::string_view, 8> seen_;
};

}  // namespace

bool parse_truth(Lexer& lexer) {
  if (lexer.accept("True")) return true;
  if (!lexer.accept("False")) lexer.expected("True or False");
  return false;
}

Reduction parse_keywords(Lexer& lexer, tb_reduction kind) {
  return KeywordParser(lexer, kind).parse();
}

}  // namespace tblob::core
