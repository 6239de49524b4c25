#include "reference/operations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>

#include "reference/complex.hpp"

#ifdef __MINGW32__
#include <quadmath.h>
#endif

namespace tblob::reference {
namespace {

constexpr Real kWrong = std::numeric_limits<Real>::infinity();

bool among(tb_op op, std::initializer_list<tb_op> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

/// Decides an operation's dtypes and its tolerance.
enum class Family : std::uint8_t {
  kExact,          ///< Exact or correctly rounded, on integers too.
  kExactOnFloats,  ///< The same, but integers are first cast to a float.
  kPredicate,
  kBitwise,
  kPower,  ///< Exact on integers, and a library function on floats.
  kLibrary,
  kComposite,
};

/// Every operation is listed by name, so that a new one fails until it has been given a tolerance.
Family family_of(tb_op op) {
  if (among(op,
            {TB_OP_ADD,       TB_OP_SUBTRACT,   TB_OP_MULTIPLY, TB_OP_DIVIDE,  TB_OP_FLOOR_DIVIDE,
             TB_OP_REMAINDER, TB_OP_NEGATIVE,   TB_OP_POSITIVE, TB_OP_ABS,     TB_OP_SIGN,
             TB_OP_SQUARE,    TB_OP_RECIPROCAL, TB_OP_MINIMUM,  TB_OP_MAXIMUM, TB_OP_CLIP,
             TB_OP_WHERE,     TB_OP_CEIL,       TB_OP_FLOOR,    TB_OP_TRUNC,   TB_OP_ROUND,
             TB_OP_REAL,      TB_OP_IMAG,       TB_OP_CONJ,     TB_OP_RELU,    TB_OP_FMIN,
             TB_OP_FMAX}))
    return Family::kExact;
  if (among(op, {TB_OP_SQRT, TB_OP_COPYSIGN, TB_OP_NEXTAFTER, TB_OP_LEAKY_RELU}))
    return Family::kExactOnFloats;
  if (among(op, {TB_OP_EQUAL, TB_OP_NOT_EQUAL, TB_OP_LESS, TB_OP_LESS_EQUAL, TB_OP_GREATER,
                 TB_OP_GREATER_EQUAL, TB_OP_ISFINITE, TB_OP_ISINF, TB_OP_ISNAN, TB_OP_SIGNBIT,
                 TB_OP_LOGICAL_AND, TB_OP_LOGICAL_OR, TB_OP_LOGICAL_XOR, TB_OP_LOGICAL_NOT}))
    return Family::kPredicate;
  if (among(op, {TB_OP_BITWISE_AND, TB_OP_BITWISE_OR, TB_OP_BITWISE_XOR, TB_OP_BITWISE_INVERT,
                 TB_OP_BITWISE_LEFT_SHIFT, TB_OP_BITWISE_RIGHT_SHIFT}))
    return Family::kBitwise;
  if (op == TB_OP_POW) return Family::kPower;
  if (among(op, {TB_OP_RSQRT, TB_OP_EXP,   TB_OP_EXPM1, TB_OP_LOG,  TB_OP_LOG1P, TB_OP_LOG2,
                 TB_OP_LOG10, TB_OP_SIN,   TB_OP_COS,   TB_OP_TAN,  TB_OP_ASIN,  TB_OP_ACOS,
                 TB_OP_ATAN,  TB_OP_ATAN2, TB_OP_HYPOT, TB_OP_SINH, TB_OP_COSH,  TB_OP_TANH,
                 TB_OP_ASINH, TB_OP_ACOSH, TB_OP_ATANH, TB_OP_ERF}))
    return Family::kLibrary;
  if (among(op, {TB_OP_LOGADDEXP, TB_OP_ELU, TB_OP_SIGMOID, TB_OP_HARD_SIGMOID, TB_OP_SOFTPLUS,
                 TB_OP_SOFTSIGN, TB_OP_SILU, TB_OP_GELU, TB_OP_GELU_TANH}))
    return Family::kComposite;
  throw std::logic_error("an operation has no tolerance");
}

bool is_predicate(tb_op op) { return family_of(op) == Family::kPredicate; }
bool is_bitwise(tb_op op) { return family_of(op) == Family::kBitwise; }
bool needs_float(tb_op op) {
  const Family family = family_of(op);
  return family == Family::kExactOnFloats || family == Family::kLibrary ||
         family == Family::kComposite;
}

template <class T>
T lesser(T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return a + b;
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class T>
T greater(T a, T b) {
  return -lesser(-a, -b);
}

/// As Python's floats do it.
template <class T>
std::pair<T, T> divmod(T a, T b) {
  T rest = std::fmod(a, b);
  if (b == 0) return {a / b, rest};
  T quotient = (a - rest) / b;
  if (rest == 0) rest = std::copysign(T{0}, b);
  if (rest != 0 && (rest < 0) != (b < 0)) {
    rest += b;
    quotient -= 1;
  }
  if (quotient == 0) return {std::copysign(T{0}, a / b), rest};
  return {std::floor(quotient) + (quotient - std::floor(quotient) > 0.5 ? 1 : 0), rest};
}

/// In `T` itself, since rounding a long double's result again could differ from rounding once.
template <class T>
T exact_value(tb_op op, T a, T b, T c) {
  switch (op) {
    case TB_OP_ADD: return a + b;
    case TB_OP_SUBTRACT: return a - b;
    case TB_OP_MULTIPLY: return a * b;
    case TB_OP_DIVIDE: return a / b;
    case TB_OP_FLOOR_DIVIDE: return divmod(a, b).first;
    case TB_OP_REMAINDER: return divmod(a, b).second;
    case TB_OP_NEGATIVE: return -a;
    case TB_OP_POSITIVE:
    case TB_OP_REAL:
    case TB_OP_CONJ: return a;
    case TB_OP_IMAG: return 0;
    case TB_OP_ABS: return std::abs(a);
    case TB_OP_SIGN: return std::isnan(a) ? a : static_cast<T>((a > 0 ? 1 : 0) - (a < 0 ? 1 : 0));
    case TB_OP_SQUARE: return a * a;
    case TB_OP_RECIPROCAL: return 1 / a;
    case TB_OP_SQRT: return std::sqrt(a);
    case TB_OP_MINIMUM: return lesser(a, b);
    case TB_OP_MAXIMUM: return greater(a, b);
    case TB_OP_FMIN: return std::isnan(a) ? b : std::isnan(b) ? a : lesser(a, b);
    case TB_OP_FMAX: return std::isnan(a) ? b : std::isnan(b) ? a : greater(a, b);
    case TB_OP_CLIP: return lesser(greater(a, b), c);
    case TB_OP_WHERE: return a != 0 ? b : c;
    case TB_OP_CEIL: return std::ceil(a);
    case TB_OP_FLOOR: return std::floor(a);
    case TB_OP_TRUNC: return std::trunc(a);
    case TB_OP_ROUND: return std::rint(a);
    case TB_OP_COPYSIGN: return std::copysign(a, b);
    case TB_OP_RELU: return greater(a, T{0});
    case TB_OP_LEAKY_RELU: return a > 0 ? a : a * b;
    default: throw std::logic_error("an operation has no reference");
  }
}

bool truth_value(tb_op op, Scalar x, Scalar y) {
  const Real a = x.real();
  const Real b = y.real();
  switch (op) {
    case TB_OP_EQUAL: return x == y;
    case TB_OP_NOT_EQUAL: return x != y;
    case TB_OP_LESS: return a < b;
    case TB_OP_LESS_EQUAL: return a <= b;
    case TB_OP_GREATER: return a > b;
    case TB_OP_GREATER_EQUAL: return a >= b;
    case TB_OP_ISFINITE: return std::isfinite(a) && std::isfinite(x.imag());
    case TB_OP_ISINF: return std::isinf(a) || std::isinf(x.imag());
    case TB_OP_ISNAN: return std::isnan(a) || std::isnan(x.imag());
    case TB_OP_SIGNBIT: return std::signbit(a);
    case TB_OP_LOGICAL_AND: return a != 0 && b != 0;
    case TB_OP_LOGICAL_OR: return a != 0 || b != 0;
    case TB_OP_LOGICAL_XOR: return (a != 0) != (b != 0);
    case TB_OP_LOGICAL_NOT: return a == 0;
    default: throw std::logic_error("a predicate has no reference");
  }
}

std::uint64_t wrapping_power(std::uint64_t base, std::uint64_t exponent) {
  return exponent == 0 ? 1
                       : wrapping_power(base * base, exponent / 2) * (exponent % 2 == 1 ? base : 1);
}

Int128 integer_value(tb_op op, int bits, Int128 a, Int128 b, Int128 c) {
  const auto product = [](Int128 x, Int128 y) {
    return static_cast<std::uint64_t>(x) * static_cast<std::uint64_t>(y);
  };
  const Int128 rest = b == 0 ? 0 : (a % b + b) % b;
  const bool shifts_out = b < 0 || b >= bits;
  switch (op) {
    case TB_OP_ADD: return a + b;
    case TB_OP_SUBTRACT: return a - b;
    case TB_OP_MULTIPLY: return product(a, b);
    case TB_OP_SQUARE: return product(a, a);
    case TB_OP_FLOOR_DIVIDE: return b == 0 ? 0 : (a - rest) / b;
    case TB_OP_REMAINDER: return rest;
    case TB_OP_RECIPROCAL: return a == 0 ? 0 : 1 / a;
    case TB_OP_POW: return b < 0 && a != 1 && a != -1 ? 0 : wrapping_power(a, b);
    case TB_OP_BITWISE_AND: return a & b;
    case TB_OP_BITWISE_OR: return a | b;
    case TB_OP_BITWISE_XOR: return a ^ b;
    case TB_OP_BITWISE_INVERT: return bits == 1 ? 1 - a : ~a;
    case TB_OP_BITWISE_LEFT_SHIFT: return shifts_out ? 0 : product(a, Int128{1} << b);
    case TB_OP_BITWISE_RIGHT_SHIFT: return a >> (shifts_out ? 100 : b);
    default:
      return static_cast<Int128>(
          exact_value(op, static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c)));
  }
}

Real next_after(DType dtype, Real from, Real toward) {
  if (std::isnan(from) || std::isnan(toward)) return from + toward;
  if (from == toward) return toward;
  if (std::isinf(from)) return std::copysign(highest(dtype), from);
  const Real direction = toward > from ? 1 : -1;
  const Real next = from + direction * ulp(dtype, from + direction * ulp(dtype, from) / 4);
  return cast(next == 0 ? std::copysign(next, from) : next, DType::kFloat64, dtype).real();
}

Real sigmoid(Real x) { return 1 / (1 + std::exp(-x)); }

Real log_add_exp(Real a, Real b) {
  return a == b ? a + std::numbers::ln2_v<Real>
                : greater(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

bool is_moderate(Scalar z) { return std::abs(z) > 1e-15L && std::abs(z) < 1e15L; }

bool accepts_complex(tb_op op, DType dtype, const Inputs& inputs, Scalar got) {
  const auto [a, b, c] = inputs;
  const DType part = part_of(dtype);
  if (is_complex_function(op)) return accepts_complex_function(op, part, a, b, got);
  const auto by_parts = [&](Real x, Real y) {
    return part == DType::kFloat32
               ? Real{exact_value(op, static_cast<float>(x), static_cast<float>(y), 0.0F)}
               : Real{exact_value(op, static_cast<double>(x), static_cast<double>(y), 0.0)};
  };
  // Products and quotients are promised only where no intermediate overflows or underflows.
  const auto near = [&](Scalar truth, Scalar other) {
    return !is_moderate(inputs[0]) || !is_moderate(other) ||
           std::abs(got - truth) <= kLibraryUlps * ulp(part, std::abs(truth));
  };
  switch (op) {
    case TB_OP_MULTIPLY: return near(a * b, b);
    case TB_OP_DIVIDE: return near(a / b, b);
    case TB_OP_SQUARE: return near(a * a, a);
    case TB_OP_RECIPROCAL: return near(Real{1} / a, a);
    case TB_OP_ABS:
      return error_of(TB_OP_HYPOT, part, got.real(), std::hypot(a.real(), a.imag())) <=
             kLibraryUlps;
    case TB_OP_REAL: return identical(got, a.real());
    case TB_OP_IMAG: return identical(got, a.imag());
    case TB_OP_CONJ: return identical(got, std::conj(a));
    case TB_OP_WHERE: return identical(got, a != Real{0} ? b : c);
    default: return identical(got, {by_parts(a.real(), b.real()), by_parts(a.imag(), b.imag())});
  }
}

bool accepts_float(tb_op op, DType dtype, Real a, Real b, Real c, Real got) {
  if (op == TB_OP_NEXTAFTER) return identical(got, next_after(dtype, a, b));
  const DType computed = dtype == DType::kFloat64 ? dtype : DType::kFloat32;
  const Accuracy accuracy = accuracy_of(op);
  if (accuracy == Accuracy::kExact) {
    const Real exact = dtype == DType::kFloat64
                           ? Real{exact_value(op, static_cast<double>(a), static_cast<double>(b),
                                              static_cast<double>(c))}
                           : Real{exact_value(op, static_cast<float>(a), static_cast<float>(b),
                                              static_cast<float>(c))};
    return identical(got, cast(exact, computed, dtype));
  }
  // The product decides which branch softplus takes, so it is rounded as the kernel's is.
  if (op == TB_OP_SOFTPLUS) {
    const Real scaled = cast(a * b, DType::kFloat64, computed).real();
    if (scaled > c) return identical(got, a);
    if (!is_moderate(b) || std::isinf(scaled) || std::abs(b) < 0.125)
      return true;  // outside the stated bound
    c = kWrong;
  }
  const Real truth = real_value(op, a, b, c);
  const Real limit = accuracy == Accuracy::kComposite ? kCompositeUlps : kLibraryUlps;
  if (computed == dtype) return error_of(op, dtype, got, truth) <= limit;
  if (identical(got, cast(truth, DType::kFloat64, dtype))) return true;
  // Otherwise the rounding of some float32 within the bound.
  if (!std::isfinite(truth)) return false;
  const Real slack = limit * unit_of(op, computed, truth);
  const Scalar low = cast(truth - slack, DType::kFloat64, dtype);
  const Scalar high = cast(truth + slack, DType::kFloat64, dtype);
  return identical(got, low) || identical(got, high) || (got >= low.real() && got <= high.real());
}

}  // namespace

Accuracy accuracy_of(tb_op op) {
  switch (family_of(op)) {
    case Family::kPower:
    case Family::kLibrary: return Accuracy::kLibrary;
    case Family::kComposite: return Accuracy::kComposite;
    default: return Accuracy::kExact;
  }
}

std::optional<DType> result_of(tb_op op, DType dtype) {
  if (is_complex(dtype)) {
    if (among(op, {TB_OP_ABS, TB_OP_REAL, TB_OP_IMAG})) return part_of(dtype);
    if (among(op, {TB_OP_EQUAL, TB_OP_NOT_EQUAL, TB_OP_ISFINITE, TB_OP_ISINF, TB_OP_ISNAN}))
      return DType::kBool;
    const bool has = is_complex_function(op) ||
                     among(op, {TB_OP_ROUND, TB_OP_ADD, TB_OP_SUBTRACT, TB_OP_MULTIPLY,
                                TB_OP_DIVIDE, TB_OP_NEGATIVE, TB_OP_POSITIVE, TB_OP_SQUARE,
                                TB_OP_RECIPROCAL, TB_OP_CONJ, TB_OP_WHERE});
    return has ? std::optional(dtype) : std::nullopt;
  }
  if (is_predicate(op)) return DType::kBool;
  if (is_float(dtype)) return is_bitwise(op) ? std::nullopt : std::optional(dtype);
  if (op == TB_OP_DIVIDE) return DType::kFloat64;
  if (needs_float(op))
    return std::array{DType::kFloat16, DType::kFloat32,
                      DType::kFloat64}[std::min<std::int64_t>(itemsize(dtype) / 2, 2)];
  if (dtype != DType::kBool) return dtype;
  if (among(op, {TB_OP_SUBTRACT, TB_OP_NEGATIVE, TB_OP_POSITIVE, TB_OP_SIGN, TB_OP_RELU}))
    return std::nullopt;
  const bool counts =
      among(op, {TB_OP_FLOOR_DIVIDE, TB_OP_REMAINDER, TB_OP_POW, TB_OP_SQUARE, TB_OP_RECIPROCAL,
                 TB_OP_CONJ, TB_OP_BITWISE_LEFT_SHIFT, TB_OP_BITWISE_RIGHT_SHIFT});
  return counts ? DType::kInt8 : dtype;
}

Real real_value(tb_op op, Real a, Real b, Real c) {
  constexpr Real kSqrt2 = std::numbers::sqrt2_v<Real>;
#ifdef __MINGW32__  // whose own versions of these are less accurate than the kernels
  if (op == TB_OP_SIN) return static_cast<Real>(sinq(a));
  if (op == TB_OP_COS) return static_cast<Real>(cosq(a));
  if (op == TB_OP_TAN) return static_cast<Real>(tanq(a));
  if (op == TB_OP_POW) return static_cast<Real>(powq(a, b));
  if (op == TB_OP_ACOSH) return static_cast<Real>(acoshq(a));
#endif
  switch (op) {
    // glibc's powl takes -2^63 for an odd exponent, and musl's loses the sign of an underflow.
    case TB_OP_POW:
      if (std::abs(std::fmod(b, 2)) == 1) return std::copysign(std::pow(std::abs(a), b), a);
      return std::pow(std::fmod(b, 2) == 0 ? std::abs(a) : a, b);
    case TB_OP_RSQRT: return 1 / std::sqrt(a);
    case TB_OP_EXP: return std::exp(a);
    case TB_OP_EXPM1: return std::expm1(a);
    case TB_OP_LOG: return std::log(a);
    case TB_OP_LOG1P: return std::log1p(a);
    case TB_OP_LOG2: return std::log2(a);
    case TB_OP_LOG10: return std::log10(a);
    case TB_OP_LOGADDEXP: return log_add_exp(a, b);
    case TB_OP_SIN: return std::sin(a);
    case TB_OP_COS: return std::cos(a);
    case TB_OP_TAN: return std::tan(a);
    case TB_OP_ASIN: return std::asin(a);
    case TB_OP_ACOS: return std::acos(a);
    case TB_OP_ATAN: return std::atan(a);
    case TB_OP_ATAN2: return std::atan2(a, b);
    case TB_OP_HYPOT: return std::hypot(a, b);
    case TB_OP_SINH: return std::sinh(a);
    case TB_OP_COSH: return std::cosh(a);
    case TB_OP_TANH: return std::tanh(a);
    case TB_OP_ASINH: return std::asinh(a);
    case TB_OP_ACOSH: return a < 1 ? NAN : std::acosh(a);  // musl's takes some negative numbers
    case TB_OP_ATANH: return std::atanh(a);
    case TB_OP_ERF: return std::erf(a);
    case TB_OP_ELU: return a > 0 ? a : b * std::expm1(a);
    case TB_OP_SIGMOID: return sigmoid(a);
    case TB_OP_HARD_SIGMOID: return lesser<Real>(greater<Real>(a + 3, 0), 6) / 6;
    case TB_OP_SOFTPLUS: return a * b > c ? a : log_add_exp(a * b, 0) / b;
    case TB_OP_SOFTSIGN: return a / (1 + std::abs(a));
    case TB_OP_SILU: return a * sigmoid(a);
    case TB_OP_GELU: return a / 2 * std::erfc(-a / kSqrt2);
    case TB_OP_GELU_TANH:
      // (1 + tanh(u)) / 2 would cancel in the tail.
      return a *
             sigmoid(2 * kSqrt2 * std::numbers::inv_sqrtpi_v<Real> * (a + 0.044715L * a * a * a));
    default: return exact_value(op, a, b, c);
  }
}

Real unit_of(tb_op op, DType dtype, Real truth) {
  const Real size = std::abs(truth);
  if (accuracy_of(op) != Accuracy::kComposite || size >= 1) return ulp(dtype, size);
  if (op == TB_OP_LOGADDEXP) return ulp(dtype, 1);
  const Real tail = std::max(size, kTailAboveSubnormals * ulp(dtype, 0) / ulp(dtype, 1));
  return ulp(dtype, tail) * std::max<Real>(-std::log(tail), 1);
}

Real error_of(tb_op op, DType dtype, Real got, Real truth) {
  if (std::isnan(got) || std::isnan(truth) || std::isinf(truth) ||
      (truth == 0 && accuracy_of(op) != Accuracy::kComposite)) {
    return identical(got, truth) ? 0 : kWrong;
  }
  // Infinity stands one step above the largest number, and so does everything that rounds to it.
  const Real beyond = highest(dtype) + ulp(dtype, highest(dtype));
  return std::abs(std::clamp(got, -beyond, beyond) - std::clamp(truth, -beyond, beyond)) /
         unit_of(op, dtype, truth);
}

bool accepts(tb_op op, DType dtype, const Inputs& inputs, Scalar got) {
  if (is_predicate(op)) return got == Scalar(truth_value(op, inputs[0], inputs[1]) ? 1 : 0);
  if (is_complex(dtype)) return accepts_complex(op, dtype, inputs, got);
  const DType result = result_of(op, dtype).value_or(dtype);
  std::array<Real, 3> in{};
  for (std::size_t i = 0; i < in.size(); ++i)
    in[i] = (result == dtype ? inputs[i] : cast(inputs[i], dtype, result)).real();
  if (is_float(result)) return accepts_float(op, result, in[0], in[1], in[2], got.real());
  const int bits = result == DType::kBool ? 1 : dtype_to_dlpack(result).bits;
  const Int128 value = integer_value(op, bits, static_cast<Int128>(in[0]),
                                     static_cast<Int128>(in[1]), static_cast<Int128>(in[2]));
  return got.real() == (bits == 1 ? static_cast<Real>(value != 0) : wrap(result, value));
}

}  // namespace tblob::reference
