// Measures the worst error of each inexact function, on every instruction set: over all float32
// inputs of those with one input, and over random samples otherwise.
// Usage: accuracy [step between float32 inputs [random samples [function]]]
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

#include "kernels/machine.hpp"
#include "reference/operations.hpp"
#include "reference/random.hpp"
#include "tblob/tblob.hpp"

namespace tblob::reference {
namespace {

constexpr std::int64_t kBatch = 1 << 18;

/// The C library's double functions judge float32, since long double's would take many hours.
double fast_value(tb_op op, double x) {
  switch (op) {
    case TB_OP_RSQRT: return 1 / std::sqrt(x);
    case TB_OP_EXP: return std::exp(x);
    case TB_OP_EXPM1: return std::expm1(x);
    case TB_OP_LOG: return std::log(x);
    case TB_OP_LOG1P: return std::log1p(x);
    case TB_OP_LOG2: return std::log2(x);
    case TB_OP_LOG10: return std::log10(x);
    case TB_OP_SIN: return std::sin(x);
    case TB_OP_COS: return std::cos(x);
    case TB_OP_TAN: return std::tan(x);
    case TB_OP_ASIN: return std::asin(x);
    case TB_OP_ACOS: return std::acos(x);
    case TB_OP_ATAN: return std::atan(x);
    case TB_OP_SINH: return std::sinh(x);
    case TB_OP_COSH: return std::cosh(x);
    case TB_OP_TANH: return std::tanh(x);
    case TB_OP_ASINH: return std::asinh(x);
    case TB_OP_ACOSH: return std::acosh(x);
    case TB_OP_ATANH: return std::atanh(x);
    case TB_OP_ERF: return std::erf(x);
    case TB_OP_ELU: return x > 0 ? x : std::expm1(x);
    case TB_OP_SIGMOID: return 1 / (1 + std::exp(-x));
    case TB_OP_SOFTPLUS: return x > 20 ? x : std::log1p(std::exp(x));
    case TB_OP_SILU: return x / (1 + std::exp(-x));
    case TB_OP_GELU: return x / 2 * std::erfc(-x / std::sqrt(2.0));
    case TB_OP_GELU_TANH:
      return x / (1 + std::exp(-2 * std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
    case TB_OP_SOFTSIGN: return x / (1 + std::abs(x));
    case TB_OP_HARD_SIGMOID: return std::isnan(x) ? x : std::clamp(x + 3, 0.0, 6.0) / 6;
    default: return static_cast<double>(real_value(op, x));
  }
}

/// error_of(), with a short way for the ordinary cases of float32. An error that cannot be above
/// `worst` may come out higher than it is, which spares a logarithm.
template <class T, class Truth>
double quick_error_of(tb_op op, bool composite, T got, Truth truth, double worst) {
  if constexpr (std::is_same_v<Truth, double>) {
    if (std::isnan(got) && std::isnan(truth)) return 0;
    if (std::abs(truth) < 1e38 && std::isfinite(got) && (truth != 0 || composite)) {
      const double size = std::max(
          std::abs(truth), 0x1p-126 * (composite ? static_cast<double>(kTailAboveSubnormals) : 1));
      const double ulps =
          std::abs(got - truth) /
          (std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) >> 52 << 52) * 0x1p-23);
      return composite && ulps > worst ? ulps / std::max(-std::log(size), 1.0) : ulps;
    }
    if (got == static_cast<T>(truth) && std::signbit(got) == std::signbit(truth) &&
        (got == 0 || std::isinf(got)))
      return 0;
  }
  return static_cast<double>(error_of(op, dtype_of<T>, got, truth));
}

template <class T, class Truth>
double worst_in_batch(tb_op op, int inputs, std::vector<T>& x, std::vector<T>& y,
                      Truth true_value) {
  const std::int64_t count = std::ssize(x);
  std::vector<decltype(true_value(0, 0))> truths(count);
#pragma omp parallel for
  for (std::int64_t i = 0; i < count; ++i) truths[i] = true_value(x[i], y[i]);
  std::vector operands{Tensor::borrow(Blob(x.data(), {count})),
                       Tensor::borrow(Blob(y.data(), {count}))};
  operands.resize(inputs);
  const bool composite = accuracy_of(op) == Accuracy::kComposite;
  double worst = 0;
  Tensor judged;
  for (const core::Kernels* kernels : core::supported_kernels()) {
    core::machine().kernels = kernels;
    const Tensor result = apply_new(Op{op}, operands);
    const T* got = static_cast<const T*>(result.data());
    const auto bytes = static_cast<std::size_t>(count) * sizeof(T);
    // AVX2 and AVX-512 mostly give the same bits, which need to be judged only once.
    const bool is_judged = judged.get() != nullptr && std::memcmp(judged.data(), got, bytes) == 0;
    judged = result;
    if (is_judged) continue;
#pragma omp parallel for reduction(max : worst)
    for (std::int64_t i = 0; i < count; ++i)
      worst = std::max(worst, quick_error_of(op, composite, got[i], truths[i], worst));
  }
  return worst;
}

double sweep_floats(tb_op op, std::int64_t step) {
  double worst = 0;
  std::vector<float> x;
  for (std::int64_t bits = 0; bits <= UINT32_MAX;) {
    for (x.clear(); std::ssize(x) < kBatch && bits <= UINT32_MAX; bits += step)
      x.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    worst = std::max(
        worst, worst_in_batch(op, 1, x, x, [&](float a, float) { return fast_value(op, a); }));
  }
  return worst;
}

/// Of any size, of ordinary size, near 1, or near a multiple of pi / 2.
double random_argument(Random& random, int most_exponent) {
  const auto scaled = [&](int low, int high) {
    return std::ldexp(random.uniform(-2, 2), static_cast<int>(random.between(low, high)));
  };
  switch (random.below(6)) {
    case 0: return scaled(-most_exponent - 40, most_exponent);
    case 1: return 1 + scaled(-30, -1);
    case 2: return std::round(scaled(0, 30)) * M_PI_2;
    default: return scaled(-4, 9);
  }
}

template <class T>
double sample(tb_op op, int inputs, std::int64_t samples) {
  Random random(op);
  double worst = 0;
  for (std::int64_t done = 0; done < samples; done += kBatch) {
    std::vector<T> x(std::min(kBatch, samples - done));
    std::vector<T> y(x.size(), 1);
    for (T& value : x)
      value = static_cast<T>(random_argument(random, std::numeric_limits<T>::max_exponent));
    for (std::size_t i = 0; i < y.size() && inputs == 2; ++i) {
      // Half of pow's exponents take the result across its whole range.
      const double reaching =
          random.uniform(-1, 1) * std::numeric_limits<T>::max_exponent / std::log2(std::abs(x[i]));
      y[i] = static_cast<T>(op == TB_OP_POW && i % 2 == 0
                                ? reaching
                                : random_argument(random, std::numeric_limits<T>::max_exponent));
    }
    worst = std::max(worst, worst_in_batch(op, inputs, x, y,
                                           [&](T a, T b) { return real_value(op, a, b, 20); }));
  }
  return worst;
}

bool report(std::int64_t step, std::int64_t samples, const std::string& only) {
  if (!only.empty() &&
      accuracy_of(detail::ask<tb_op>(tb_op_from_name, only.c_str())) == Accuracy::kExact)
    throw std::invalid_argument(only + " is exact, and has no error to measure");
  bool within = true;
  std::puts("| Function | float32 | float64 |\n|---|---|---|");
  for (tb_op op = 0; op < tb_op_count(); ++op) {
    const char* name = detail::ask<const char*>(tb_op_name, op);
    if (accuracy_of(op) == Accuracy::kExact || (!only.empty() && only != name)) continue;
    std::int32_t inputs = 0;
    detail::ask<std::int32_t>(tb_op_arity, op, &inputs);
    const double single = inputs == 1 ? sweep_floats(op, step) : sample<float>(op, inputs, samples);
    const double wide = sample<double>(op, inputs, samples);
    within &= std::max(single, wide) <=
              (accuracy_of(op) == Accuracy::kLibrary ? kLibraryUlps : kCompositeUlps);
    std::printf("| `%s` | %.2f | %.2f |\n", name, single, wide);
    static_cast<void>(std::fflush(stdout));
  }
  return within;
}

}  // namespace
}  // namespace tblob::reference

int main(int argc, char** argv) try {
  return tblob::reference::report(argc > 1 ? std::stoll(argv[1]) : 1,
                                  argc > 2 ? std::stoll(argv[2]) : 4'000'000,
                                  argc > 3 ? argv[3] : "")
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
