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

[[gnu::noinline]] std::string format_element(const Tensor& element) {
  const DType dtype = element.dtype();
  if (!is_castable(dtype)) {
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

class Formatter {
 public:
  explicit Formatter(const Tensor& tensor) : tensor_(tensor) {}

  std::string text() && {
    add_axis(0, tensor_.data());
    return std::move(text_);
  }

 private:
  // These two are apart from the recursion, whose frames must be small at rank 64.
  [[gnu::noinline]] void add_element(const std::byte* element) {
    text_ += format_element(borrow_element(tensor_.dtype(), element));
    --budget_;
  }
  [[gnu::noinline]] void add_separator(int axis) {
    text_ += axis + 1 == tensor_.ndim() ? ", " : ",\n" + std::string(axis + 1, ' ');
  }

  void add_axis(int axis, const std::byte* first) {
    if (axis == tensor_.ndim()) return add_element(first);
    const std::int64_t extent = tensor_.shape()[axis];
    text_ += '[';
    for (std::int64_t i = 0; i < extent; ++i) {
      if (i > 0) add_separator(axis);
      if (budget_ <= 0) {
        text_ += "...";
        break;
      }
      if (tensor_.count() > kShortenAbove && i == kEdgeItems && extent > 2 * kEdgeItems) {
        text_ += "...";
        add_separator(axis);
        i = extent - kEdgeItems;
      }
      add_axis(axis + 1, first + i * tensor_.layout().strides[axis] * itemsize(tensor_.dtype()));
    }
    text_ += ']';
  }

  const Tensor& tensor_;
  std::string text_;
  /// In elements. It ends the text even where every axis is too short to shorten.
  std::int64_t budget_ = 2 * kShortenAbove;
};

}  // namespace

std::string format_values(const Tensor& tensor) {
  require_host(tensor);
  if (tensor.count() == 0) return "[]";
  const DefaultFloatMode mode;
  return Formatter(tensor).text();
}

}  // namespace tblob::core
