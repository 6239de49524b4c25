// Times seeded random layouts against the memory roof, and lists the worst.
// Usage: layout_sweep [cases [MiB per output [seed]]]
#include <malloc.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <string>

#include "roof.h"
#include "timing.hpp"

namespace {

// The library takes its tables and scratch, and nothing else, from the aligned operator new.
std::size_t scratch_bytes = 0;
std::size_t peak_scratch_bytes = 0;

}  // namespace

void* operator new(std::size_t bytes, std::align_val_t alignment) {
  void* block = nullptr;
  if (posix_memalign(&block, static_cast<std::size_t>(alignment), bytes) != 0)
    throw std::bad_alloc();
  peak_scratch_bytes = std::max(peak_scratch_bytes, scratch_bytes += malloc_usable_size(block));
  return block;
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  scratch_bytes -= malloc_usable_size(block);
  std::free(block);
}

namespace tblob::bench {
namespace {

struct Case {
  std::string kind;
  Tensor output;
  std::vector<Tensor> inputs;  // one is copied, two are added
  std::string formula{};       // unless there is this, on one input
  double share = 0;
};

class Generator {
 public:
  Generator(std::int64_t bytes, unsigned seed)
      : bytes_(bytes), random_(seed), output_(4 * bytes), first_(8 * bytes), second_(bytes) {}

  Case next() {
    dtype_ = pick({DType::kUInt8, DType::kInt16, DType::kFloat32, DType::kFloat32, DType::kFloat64,
                   DType::kComplex128});
    switch (between(0, 14)) {
      case 0: return copy_of("transpose", permuted(shape(2, 100)));
      case 1: return copy_of("permute", permuted(shape(between(3, 6), 5)));
      case 2: return copy_of("short axes", permuted(shape(between(8, 14), 2)));
      case 3:
        return copy_of("split channels", source(with_channels(shape(2, 50))).permute({2, 0, 1}));
      case 4:
        return copy_of("interleave", source(with_channels(shape(2, 50), 0)).permute({1, 2, 0}));
      case 5: return copy_of("short runs", source(with_channels(shape(2, 50))).permute({1, 0, 2}));
      case 6:
        return copy_of("flip or drop", flipped_or_dropped(source(with_channels(shape(2, 50)))));
      case 7: return copy_of("step", source(shape(2, 100)).slice(1, 0, INT64_MAX, between(2, 4)));
      case 8: return strided_output();
      case 9: return broadcast();
      case 10: return cast();
      case 11: return reduction(true);
      default: return reduction(false);
    }
  }

  char* roof_output() const {
    return static_cast<char*>(output_.tensor({1}, DType::kUInt8).data());
  }
  const char* roof_input() const {
    return static_cast<const char*>(first_.tensor({1}, DType::kUInt8).data());
  }

 private:
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  DType pick(std::initializer_list<DType> dtypes) {
    return dtypes.begin()[random_() % dtypes.size()];
  }

  /// About `bytes_` in all.
  Shape shape(int rank, std::int64_t shortest) {
    Shape extents;
    std::int64_t left = bytes_ / itemsize(dtype_);
    for (int axis = rank; axis > 1; --axis) {
      const double even = std::pow(static_cast<double>(left), 1.0 / axis);
      extents.push_back(std::min(
          left, std::max(shortest, static_cast<std::int64_t>(even * between(50, 150) / 100))));
      left /= extents.back();
    }
    extents.push_back(left);
    return extents;
  }

  Shape with_channels(Shape extents, std::size_t axis = 2) {
    const int channels = between(2, 8);
    extents[0] /= channels;
    extents.insert(axis, channels);
    return extents;
  }

  Tensor source(const Shape& extents) const { return first_.tensor(extents, dtype_); }

  Tensor permuted(const Shape& extents) {
    Axes axes(extents.size(), 0);
    std::iota(axes.begin(), axes.end(), 0);
    while (std::is_sorted(axes.begin(), axes.end())) {
      for (int i = static_cast<int>(axes.size()) - 1; i > 0; --i)
        std::swap(axes[i], axes[between(0, i)]);
    }
    return source(extents).permute(axes);
  }

  Tensor flipped_or_dropped(const Tensor& image) {
    return between(0, 2) == 0 ? image.slice(2, 0, -1) : image.flip(between(1, 2));
  }

  Case copy_of(const char* kind, const Tensor& input) const {
    return {kind, output_.tensor(input.shape(), dtype_), {input}};
  }

  Case strided_output() {
    const Tensor whole = output_.tensor(with_channels(shape(2, 50)), dtype_);
    const Tensor output = between(0, 1) == 0 ? whole.slice(2, 0, -1) : whole.slice(1, 3, -3);
    return {"strided output", output, {source(output.shape())}};
  }

  Case broadcast() {
    const Shape extents = with_channels(shape(2, 50));
    Shape other = extents;
    const int kept = between(1, 6);
    for (int axis = 0; axis < 3; ++axis) other[axis] = (kept >> axis & 1) != 0 ? other[axis] : 1;
    return {"broadcast",
            output_.tensor(extents, dtype_),
            {source(extents), second_.tensor(other, dtype_)}};
  }

  Case cast() {
    dtype_ = pick({DType::kFloat32, DType::kFloat16, DType::kFloat64});
    const DType target = dtype_;
    const Shape extents = shape(between(2, 4), 3);
    dtype_ = pick({DType::kUInt8, DType::kBFloat16, DType::kInt32});
    const Tensor input = permuted(extents);
    return {"permute and cast", output_.tensor(input.shape(), target), {input}};
  }

  Case reduction(bool normalizes) {
    dtype_ =
        pick({DType::kFloat32, DType::kFloat32, DType::kFloat64, DType::kBFloat16, DType::kUInt8});
    const Shape extents =
        between(0, 2) == 0 ? with_channels(shape(2, 50), between(0, 2)) : shape(between(2, 4), 3);
    const Tensor input = between(0, 3) == 0 ? permuted(extents) : source(extents);
    std::string axes;
    for (int axis = 0, set = between(1, (1 << input.ndim()) - 1); axis < input.ndim(); ++axis)
      axes += (set >> axis & 1) != 0 ? std::to_string(axis) + "," : "";
    const std::string name =
        std::array{"sum", "max", "mean", "argmin", "var"}[between(0, normalizes ? 1 : 4)];
    const std::string formula = normalizes
                                    ? detail::concat("float32(x) / float32(", name, "(x, axis=(",
                                                     axes, "), keepdims=True))")
                                    : detail::concat(name, "(x, axis=(", axes, "))");
    const Expr expr(formula, {"x"});
    return {normalizes ? "normalize" : "reduce",
            output_.tensor(expr.result_shape({input}), expr.result_dtypes({input})[0]),
            {input},
            formula};
  }

  std::int64_t bytes_;
  std::mt19937 random_;
  Pool output_;
  Pool first_;
  Pool second_;
  DType dtype_{};
};

/// Gaps are shorter than a cache line in every case here, and so are moved too.
std::int64_t bytes_spanned(const Tensor& tensor) {
  const Blob blob = tensor.blob();
  return (blob.layout().reach().high - blob.layout().reach().low + 1) * blob.itemsize();
}

double share_of_roof(const Case& work, const Generator& generator) {
  std::int64_t bytes = bytes_spanned(work.output);
  for (const Tensor& input : work.inputs) bytes += bytes_spanned(input);
  const bool only_reads = 16 * bytes_spanned(work.output) < bytes;
  const double roof =
      seconds_per_call([&, to = generator.roof_output(), from = generator.roof_input()] {
        only_reads ? static_cast<void>(roof_read(from, bytes)) : roof_copy(to, from, bytes / 2);
      });
  if (!work.formula.empty()) {
    const Expr expr(work.formula, {"x"});
    return roof / seconds_per_call([&] { expr.run({work.output}, work.inputs); });
  }
  return roof / seconds_per_call([&] {
           work.inputs.size() == 1 ? copy(work.output, work.inputs[0])
                                   : apply(TB_OP_ADD, work.output, work.inputs);
         });
}

void sweep(int count, std::int64_t bytes, unsigned seed) {
  Generator generator(bytes, seed);
  std::vector<Case> cases;
  std::map<std::string, std::vector<double>> logs;
  for (int i = 0; i < count; ++i) {
    Case& work = cases.emplace_back(generator.next());
    work.share = share_of_roof(work, generator);
    for (const std::string& kind : {work.kind, std::string("(all)")})
      logs[kind].push_back(std::log(work.share));
  }
  std::sort(cases.begin(), cases.end(),
            [](const Case& a, const Case& b) { return a.share < b.share; });
  std::puts("The worst shares of the roof:");
  for (const Case& work : std::span(cases).first(std::min<std::size_t>(cases.size(), 20))) {
    std::printf("%4.0f%%  %-16s %s %s\n", 100 * work.share, work.kind.c_str(),
                to_string((work.kind == "strided output" ? work.output : work.inputs.back()).blob())
                    .c_str(),
                work.formula.c_str());
  }
  std::puts("\nGeometric means:");
  for (const auto& [kind, values] : logs) {
    const double mean = std::exp(std::accumulate(values.begin(), values.end(), 0.0) /
                                 static_cast<double>(values.size()));
    std::printf("%4.0f%%  %-16s %zu cases\n", 100 * mean, kind.c_str(), values.size());
  }
  std::printf("\nPeak scratch: %zu KiB for %d threads\n", peak_scratch_bytes / 1024,
              tb_get_num_threads());
}

}  // namespace
}  // namespace tblob::bench

int main(int argc, char** argv) try {
  const auto argument = [&](int i, double otherwise) {
    return i < argc ? std::stod(argv[i]) : otherwise;
  };
  tblob::bench::sweep(static_cast<int>(argument(1, 200)),
                      static_cast<std::int64_t>(argument(2, 64) * (1 << 20)),
                      static_cast<unsigned>(argument(3, 1)));
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
