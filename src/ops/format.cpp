#include "ops/format.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <complex>
#include <cstring>

#include "ops/create.hpp"
#include "platform/float_mode.hpp"

namespace tblob::core {
namespace {

// As in NumPy.
constexpr std::int64_t kShortenAbove = 1000;
constexpr std::int64_t kEdgeItems = 3;

template <class T>
T read_as(const Tensor& element) {
  T value{};
  copy(borrow_element(dtype_of<T>, &value), element);
  return value;
}

/// With `digits` significant digits; with 0, as few as read back to the same value.
template <class T>
std::string to_text(T value, int digits = 0) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> text{};
  const auto result = digits == 0 ? std::to_chars(text.begin(), text.end(), value)
                                  : std::to_chars(text.begin(), text.end(), value,
                                                  std::chars_format::general, digits);
  return {text.begin(), result.ptr};
}

template <class T>
std::string to_text(std::complex<T> z) {
  return concat(to_text(z.real()), std::signbit(z.imag()) && !std::isnan(z.imag()) ? "" : "+",
                to_text(z.imag()), "j");
}

std::string format_element(const Tensor& element) {
  const DType dtype = element.dtype();
  if (!is_computable(dtype)) {
    std::string text = "0x";
    for (std::int64_t i = itemsize(dtype) - 1; i >= 0; --i) {
      const auto byte = static_cast<unsigned>(element.data()[i]);
      text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    return text;
  }
  if (dtype == DType::kBool) return read_as<std::uint8_t>(element) != 0 ? "true" : "false";
  if (is_kind(dtype, kSignedKind)) return std::to_string(read_as<std::int64_t>(element));
  if (is_kind(dtype, kUnsignedKind)) return std::to_string(read_as<std::uint64_t>(element));
  if (dtype == DType::kComplex64) return to_text(read_as<std::complex<float>>(element));
  if (dtype == DType::kComplex128) return to_text(read_as<std::complex<double>>(element));
  if (dtype == DType::kFloat64) return to_text(read_as<double>(element));
  return to_text(read_as<float>(element),
                 is_narrow_float(dtype) ? 5 : 0);  // 5 tell all float16 apart
}

/// `budget` ends the text even where every axis is too short to shorten.
void format_axes(std::string& text, const Tensor& tensor, int depth, bool shorten,
                 std::int64_t& budget) {
  if (tensor.ndim() == 0) {
    text += format_element(tensor);
    --budget;
    return;
  }
  const std::string separator = tensor.ndim() == 1 ? ", " : ",\n" + std::string(depth + 1, ' ');
  const std::int64_t extent = tensor.shape()[0];
  text += '[';
  for (std::int64_t i = 0; i < extent; ++i) {
    if (i > 0) text += separator;
    if (budget <= 0) {
      text += "...";
      break;
    }
    if (shorten && i == kEdgeItems && extent > 2 * kEdgeItems) {
      text += "..." + separator;
      i = extent - kEdgeItems;
    }
    format_axes(text, tensor.view(select(tensor.layout(), 0, i)), depth + 1, shorten, budget);
  }
  text += ']';
}

}  // namespace

std::string format_values(const Tensor& tensor) {
  require_host(tensor);
  if (tensor.count() == 0) return "[]";
  const DefaultFloatMode mode;
  std::string text;
  std::int64_t budget = 2 * kShortenAbove;
  format_axes(text, tensor, 0, tensor.count() > kShortenAbove, budget);
  return text;
}

}  // namespace tblob::core
