// Google Benchmark over the kernel families. Rates count the bytes read and written.
#include <benchmark/benchmark.h>

#include <array>
#include <functional>
#include <string>

#include "tblob/tblob.hpp"

namespace tblob::bench {
namespace {

using enum DType;

/// Values from 0.1 to 4, or any byte, in no order. With one value throughout, every branch of a
/// kernel would be predicted, and most never taken.
void scramble(const Tensor& tensor) {
  const Expr hashed(tensor.dtype() == kUInt8 ? "uint8(i * 2654435761 >> 11)"
                                             : "(i * 2654435761 >> 11 & 1023) / 262 + 0.1",
                    {"i"});
  hashed.run({tensor}, {Tensor::arange<std::int64_t>(0, tensor.count()).reshape(tensor.shape())});
}

Tensor noise(const Shape& shape, DType dtype = kFloat32) {
  Tensor tensor = Tensor::empty(shape, dtype);
  scramble(tensor);
  return tensor;
}

/// A call that fails is quick, and must not pass for a fast one.
void check(tb_status status) {
  if (status != TB_OK) throw Error(status, tb_last_error());
}

/// Tensors are made only when a benchmark runs. A copy is the expression "a".
void add(const std::string& name, const std::string& text,
         const std::function<std::vector<Tensor>()>& make, std::optional<DType> result = {},
         const std::function<Tensor(const Shape&, DType)>& make_output = noise) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        const std::vector<Tensor> inputs = make();
        const std::array names{"a", "b", "c"};
        const Expr expr(text, {names.begin(), names.begin() + std::ssize(inputs)});
        const Tensor output = make_output(inputs[0].shape(), result.value_or(inputs[0].dtype()));
        std::int64_t bytes = output.blob().nbytes();
        for (const Tensor& input : inputs) bytes += input.blob().nbytes();
        while (state.KeepRunning()) expr.run({output}, inputs);
        state.SetBytesProcessed(state.iterations() * bytes);
      })
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

void add_kernels() {
  using List = std::vector<Tensor>;
  constexpr std::int64_t kLong = 1 << 24;
  for (const DType dtype : {kUInt8, kFloat16, kFloat32, kFloat64, kComplex128}) {
    const std::int64_t rows = 16384 / itemsize(dtype);
    add("transpose/" + to_string(dtype), "a", [=] {
      return List{noise({rows, 4096}, dtype).transpose()};
    });
    add("split_channels/" + to_string(dtype), "a", [=] {
      return List{noise({rows * 1024, 3}, dtype).transpose()};
    });
    add("interleave/" + to_string(dtype), "a", [=] {
      return List{noise({3, rows * 1024}, dtype).transpose()};
    });
    add("flip/" + to_string(dtype), "a", [=] { return List{noise({rows, 4096}, dtype).flip(1)}; });
  }
  add("transpose/in_cache", "a", [] { return List{noise({256, 256}).transpose()}; });
  add("permute/rank_6", "a", [] {
    return List{noise({16, 15, 17, 16, 15, 17}).permute({4, 2, 5, 0, 3, 1})};
  });
  add("copy/contiguous", "a", [] { return List{noise({kLong})}; });
  add("fill", "a", [] { return List{noise({}).broadcast_to({kLong})}; });
  for (const DType dtype : {kUInt8, kFloat8E4M3FN, kBFloat16, kFloat16, kFloat64}) {
    add(
        "cast/float32_to_" + to_string(dtype), "a", [] { return List{noise({kLong})}; }, dtype);
  }
  const auto pitched = [](const Shape& shape, DType dtype) {
    Tensor tensor = Tensor::empty_pitched(shape, dtype, 256);
    scramble(tensor);
    return tensor;
  };
  add("add/contiguous", "a + b", [] { return List{noise({4096, 4001}), noise({4096, 4001})}; });
  add(
      "add/pitched", "a + b",
      [=] {
        return List{pitched({4096, 4001}, kFloat32), pitched({4096, 4001}, kFloat32)};
      },
      {}, pitched);
  add("add/transposed", "a + b", [] {
    return List{noise({4096, 4096}), noise({4096, 4096}).transpose()};
  });
  add("add/row", "a + b", [] { return List{noise({4096, 4096}), noise({4096})}; });
  add("add/column", "a + b", [] { return List{noise({4096, 4096}), noise({4096, 1})}; });
  for (const std::string function : {"exp", "log", "sin", "tanh", "erf", "gelu"}) {
    add("function/" + function, function + "(a)", [] { return List{noise({kLong})}; });
  }
  add("fused/multiply_add", "a * b + c", [] {
    return List{noise({kLong}), noise({kLong}), noise({kLong})};
  });
}

/// The argument is 0 for an expression, and 1 for a graph that does the same.
void normalize_image(benchmark::State& state) {
  const Tensor image = noise({4, 1080, 1920, 3}, kUInt8).with_names("NHWC");
  const Tensor mean = noise({3}).with_names("C");
  const Tensor scale = noise({3}).with_names("C");
  const Tensor output = noise({4, 3, 1080, 1920}).with_names("NCHW");
  const Expr expr("(x - m) * s", {"x", "m", "s"});
  const Variable x(image.shape(), "NHWC", kUInt8);
  const Graph graph({x}, {((x - mean) * scale).rearrange("NCHW")});
  state.SetLabel(state.range() == 0 ? "expression" : "graph");
  while (state.KeepRunning())
    state.range() == 0 ? expr.run({output}, {image, mean, scale}) : graph.run({output}, {image});
}

void compile_chain(benchmark::State& state) {
  const Variable x({4}, "C");
  Variable y = x;
  for (std::int64_t i = 0; i < state.range(); ++i) y = y * x;
  while (state.KeepRunning()) benchmark::DoNotOptimize(Graph({x}, {y}).get());
}

void small_add(benchmark::State& state) {
  const std::array tensors{noise({state.range()}), noise({state.range()}), noise({state.range()})};
  while (state.KeepRunning())
    check(tb_binary(TB_OP_ADD, tensors[0].get(), tensors[1].get(), tensors[2].get()));
}

void small_sum(benchmark::State& state) {
  const Tensor x = noise({state.range()});
  const Tensor sum = noise({1}).squeeze();
  while (state.KeepRunning()) check(tb_reduce(TB_REDUCE_SUM, sum.get(), x.get(), nullptr, nullptr));
}

/// The scalar has another value in each call, which must not cost a new plan.
void small_scaling(benchmark::State& state) {
  const Tensor x = noise({16});
  std::vector<Tensor> scalars(256);
  for (std::size_t i = 0; i < scalars.size(); ++i)
    scalars[i] = Tensor::scalar(0.5 + static_cast<double>(i));
  const Tensor output = noise({16});
  for (std::size_t i = 0; state.KeepRunning(); ++i)
    check(tb_binary(TB_OP_MULTIPLY, output.get(), x.get(), scalars[i % scalars.size()].get()));
}

/// The argument is 0 for an expression, and 1 for a graph that does the same.
void small_formula(benchmark::State& state) {
  const std::array tensors{noise({16}), noise({16}), noise({16})};
  const Expr expr("abs(a - b) * 2 + a", {"a", "b"});
  const Variable a({16}, "N");
  const Variable b({16}, "N");
  const Graph graph({a, b}, {abs(a - b) * 2 + a});
  tb_tensor* const output = tensors[0].get();
  const std::array<const tb_tensor*, 2> inputs{tensors[1].get(), tensors[2].get()};
  const bool as_graph = state.range() == 1;
  state.SetLabel(as_graph ? "graph" : "expression");
  while (state.KeepRunning()) {
    check(as_graph ? tb_graph_run(graph.get(), &output, 1, inputs.data(), 2, nullptr)
                   : tb_expr_run(expr.get(), &output, 1, inputs.data(), 2, nullptr));
  }
}

/// So many shapes take turns that each call is planned afresh.
void unrepeated_call(benchmark::State& state) {
  std::vector<Tensor> tensors(1000);
  for (std::size_t i = 0; i < tensors.size(); ++i)
    tensors[i] =
        noise({static_cast<std::int64_t>(i % 40 + 1), static_cast<std::int64_t>(i / 40 + 1)});
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    tb_tensor* const x = tensors[i % tensors.size()].get();
    check(tb_binary(TB_OP_MAXIMUM, x, x, x));
  }
}

void small_transpose(benchmark::State& state) {
  const std::array tensors{noise({state.range(), state.range()}),
                           noise({state.range(), state.range()}).transpose()};
  while (state.KeepRunning()) check(tb_copy(tensors[0].get(), tensors[1].get(), nullptr));
}

void reshape_and_release(benchmark::State& state) {
  const Tensor tensor = noise({16});
  const std::array<std::int64_t, 2> shape{4, 4};
  while (state.KeepRunning()) {
    tb_tensor* view = nullptr;
    check(tb_reshape(tensor.get(), shape.data(), 2, &view));
    tb_release(view);
  }
}

[[gnu::noinline]] void scale_pointer(float* data, std::int64_t rows, std::int64_t columns) {
  for (std::int64_t i = 0; i < rows; ++i) {
    for (std::int64_t j = 0; j < columns; ++j)
      data[i * columns + j] = data[i * columns + j] * 0.5F + 1;
  }
}

template <class View>
[[gnu::noinline]] void scale_view(View view) {
  for (std::int64_t i = 0; i < view.extent(0); ++i) {
    for (std::int64_t j = 0; j < view.extent(1); ++j) view[i][j] = view[i][j] * 0.5F + 1;
  }
}

/// The argument is 0 for a raw pointer, 1 for a typed view, and 2 for one known to have unit
/// stride.
void typed_view_loop(benchmark::State& state) {
  const Tensor tensor = noise({32, 256});
  const auto view = tensor.blob().get<Cpu, 2, float>();
  const auto rows = view.unit_stride();
  const std::int64_t variant = state.range();
  state.SetLabel(std::array{"raw pointer", "typed view", "unit stride"}[variant]);
  while (state.KeepRunning()) {
    if (variant == 0) scale_pointer(view.data(), view.extent(0), view.extent(1));
    if (variant == 1) scale_view(view);
    if (variant == 2) scale_view(rows);
  }
}

}  // namespace
}  // namespace tblob::bench

int main(int argc, char** argv) try {
  using namespace tblob::bench;
  benchmark::Initialize(&argc, argv);
  benchmark::RegisterBenchmark("call/add", small_add)->Arg(16)->Arg(32768)->UseRealTime();
  benchmark::RegisterBenchmark("call/sum", small_sum)
      ->RangeMultiplier(16)
      ->Range(16, 1 << 28)
      ->UseRealTime();
  benchmark::RegisterBenchmark("call/scale", small_scaling);
  benchmark::RegisterBenchmark("call/formula", small_formula)->DenseRange(0, 1);
  benchmark::RegisterBenchmark("call/unrepeated", unrepeated_call);
  benchmark::RegisterBenchmark("call/transpose", small_transpose)->Arg(4)->Arg(256)->UseRealTime();
  benchmark::RegisterBenchmark("call/reshape_and_release", reshape_and_release);
  benchmark::RegisterBenchmark("typed_view_loop", typed_view_loop)->DenseRange(0, 2);
  benchmark::RegisterBenchmark("graph/normalize_image", normalize_image)
      ->DenseRange(0, 1)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
  benchmark::RegisterBenchmark("graph/compile_chain", compile_chain)
      ->Arg(25'000)
      ->Arg(100'000)
      ->Unit(benchmark::kMillisecond);
  add_kernels();
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
