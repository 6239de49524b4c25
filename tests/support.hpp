// What the Catch2 tests share.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <cstring>
#include <string>
#include <vector>

#include "kernels/machine.hpp"
#include "memory/poison.hpp"
#include "reference/checks.hpp"
#include "tblob/tblob.hpp"
#include "threads/pools.hpp"
#include "threads/settings.hpp"

namespace tblob::test {

using Catch::Matchers::ContainsSubstring;
using reference::Random;

/// Matches an Error with this status whose message holds this text.
class Refusal : public Catch::Matchers::MatcherBase<Error> {
 public:
  Refusal(tb_status status, std::string text) : status_(status), text_(std::move(text)) {}

  bool match(const Error& error) const override {
    return error.status() == status_ && std::string(error.what()).find(text_) != std::string::npos;
  }
  std::string describe() const override {
    return detail::concat("is ", tb_status_name(status_), " and says \"", text_, "\"");
  }

 private:
  tb_status status_;
  std::string text_;
};

/// Sets the instruction set, the thread count and the cache sizes for as long as it lives. The team
/// wakes no more threads than there are cores, so a pool fills the seats of a larger count.
class Setting {
 public:
  explicit Setting(const core::Kernels* kernels, int threads = 0,
                   core::CacheSizes caches = core::machine().caches)
      : saved_(std::exchange(core::machine(), {kernels, caches})),
        saved_threads_(std::exchange(threads_, threads)) {
    apply();
  }
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() {
    core::machine() = saved_;
    threads_ = saved_threads_;
    apply();
  }

 private:
  static void apply() {
    static const Pool kPool(core::kMaxThreads, run_middle_and_last);
    tb_set_num_threads(threads_);
    tb_set_pool(threads_ > 2 ? &kPool : nullptr);
  }

  static inline int threads_ = 0;
  core::Machine saved_;
  int saved_threads_;
};

/// Under AddressSanitizer, which is slow, the baseline is left to the fuzzers if there is another.
inline std::span<const core::Kernels* const> tested_kernels() {
  const auto all = core::supported_kernels();
  return all.subspan(core::kPoisonedGap > 0 && all.size() > 1 ? 1 : 0);
}

/// The result of `compute()` with every optimisation off.
template <class Compute>
auto unoptimized(Compute compute) {
  const Setting setting(core::machine().kernels, tb_get_num_threads());
  core::machine().optimize = false;
  return compute();
}

/// So small that tensors of a test's size are streamed, or at least prefetched.
inline constexpr core::CacheSizes kTinyCaches{64 * core::kKiB, 64 * core::kKiB};
/// The same on an AMD processor, for which other tiles are chosen.
inline constexpr core::CacheSizes kTinyAmdCaches{64 * core::kKiB, 64 * core::kKiB, false};

/// The elements in row-major order, read one by one without the library's kernels.
template <class T = double>
std::vector<T> values_of(const Tensor& tensor) {
  const Blob blob = tensor.blob();
  std::vector<T> values;
  for (const std::int64_t offset : reference::offsets_of(blob.layout())) {
    const std::byte* element =
        static_cast<const std::byte*>(blob.data()) + offset * blob.itemsize();
    values.push_back(static_cast<T>(reference::decode(blob.dtype(), element).real()));
  }
  return values;
}

using Values = std::vector<double>;

template <class T>
Tensor tensor_of(std::vector<T> values) {
  return Tensor::borrow(Blob(values.data(), {std::ssize(values)})).clone();
}

/// The first result of an expression of `x`.
inline Tensor evaluate(const std::string& text, const Tensor& x = tensor_of<int>({7})) {
  return Expr(text, {"x"}).run_new({x})[0];
}

/// 0, 1, 2 and so on, in row-major order.
inline Tensor counting(const Shape& shape, DType dtype = DType::kFloat32) {
  return Tensor::arange<std::int64_t>(0, element_count(shape), 1, dtype).reshape(shape);
}

/// Whether both have one dtype and shape and the same values, taking all NaNs for one.
inline bool same_values(const Tensor& a, const Tensor& b) {
  const auto x = values_of<reference::Real>(a);
  const auto y = values_of<reference::Real>(b);
  return a.dtype() == b.dtype() && a.shape() == b.shape() &&
         std::equal(x.begin(), x.end(), y.begin(), reference::identical);
}

/// As same_values(), but quick enough for large tensors: it decodes only elements that differ.
inline bool same_bits(const Tensor& a, const Tensor& b) {
  const DType dtype = a.dtype();
  if (dtype != b.dtype() || a.shape() != b.shape()) return false;
  const std::array dense{a.clone(Order::kC), b.clone(Order::kC)};
  const auto* const x = static_cast<const std::byte*>(dense[0].data());
  const auto* const y = static_cast<const std::byte*>(dense[1].data());
  const std::int64_t bytes = dense[0].blob().nbytes();
  if (bytes == 0 || std::memcmp(x, y, bytes) == 0) return true;
  const std::int64_t size = itemsize(dtype);
  for (std::int64_t at = 0; at < bytes; at += size) {
    if (std::memcmp(x + at, y + at, size) == 0) continue;
    const std::array values{reference::decode(dtype, x + at), reference::decode(dtype, y + at)};
    if (reference::identical(values[0], values[1])) continue;
    UNSCOPED_INFO("element " << at / size << ": " << reference::to_text(values[0]) << " and "
                             << reference::to_text(values[1]));
    return false;
  }
  return true;
}

/// Row-major, with special values among its random ones. Those repeat after a prime number.
inline Tensor random_tensor(Random& random, const Shape& shape, DType dtype) {
  Tensor tensor = Tensor::empty(shape, dtype);
  auto* const data = static_cast<std::byte*>(tensor.data());
  const std::int64_t period = 1009 * itemsize(dtype);
  const std::int64_t bytes = tensor.blob().nbytes();
  for (std::int64_t at = 0; at < std::min(period, bytes); at += itemsize(dtype))
    reference::random_element(random, dtype, data + at);
  for (std::int64_t at = period; at < bytes; at += period)
    std::memcpy(data + at, data, std::min(period, bytes - at));
  return tensor;
}

inline int count_of(std::string_view text, std::string_view word) {
  int count = 0;
  for (auto at = text.find(word); at != text.npos; at = text.find(word, at + 1)) ++count;
  return count;
}

/// How many phases of a plan from explain() mention a word.
inline int phases_with(std::string_view plan, std::string_view word) {
  int count = 0;
  for (auto at = plan.find(word); at != plan.npos; at = plan.find(word, plan.find("phase ", at)))
    ++count;
  return count;
}

/// An address that faults if anything reads it.
inline void* unreadable() {
  return reinterpret_cast<void*>(0x1000);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace tblob::test

#define CHECK_REFUSED(expression, status, text) \
  CHECK_THROWS_MATCHES(expression, tblob::Error, tblob::test::Refusal(status, text))
#define EVERY_ISA() GENERATE(from_range(tblob::test::tested_kernels()))
