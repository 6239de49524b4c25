#include "ops/shortcut.hpp"

#include "kernels/machine.hpp"
#include "plan/plan.hpp"
#include "platform/float_mode.hpp"
#include "program/op_table.hpp"
#include "threads/threads.hpp"

namespace tblob::core {
namespace {

/// Less than a plan needs, since a thread here has only a few words to fetch.
constexpr std::int64_t kWorkPerThread = 128 * kKiB;
/// Beyond any cache; it keeps the products below from overflowing.
constexpr std::int64_t kLongest = std::int64_t{1} << 32;

struct FlatCall {
  Kernel kernel;
  std::int64_t count;
  int workers = 1;
  std::array<std::byte*, kMaxOpInputs + 1> data{};  ///< The output, then the inputs.
  std::array<std::int64_t, kMaxOpInputs + 1> sizes{};

  void run(std::int64_t first, std::int64_t end) const {
    const DefaultFloatMode mode;
    const auto strip = [&](int i) { return Strip{data[i] + first * sizes[i], 0, 1}; };
    kernel(strip(0), strip(1), strip(2), strip(3), {1, end - first});
  }

  static void run_share(void* context, int worker) {
    const auto& call = *static_cast<const FlatCall*>(context);
    const std::int64_t share = round_up(ceil_div(call.count, call.workers), kCacheLine);
    if (worker * share < call.count)
      call.run(worker * share, std::min((worker + 1) * share, call.count));
  }
};

bool is_plain(const Tensor& tensor) {
  return tensor.is_contiguous() && !tensor.is_weak() && !tensor.layout().is_named() &&
         tensor.blob().device().is_host() && is_computable(tensor.dtype());
}

/// Null unless the table has a kernel for exactly these dtypes.
Kernel find_kernel(tb_op op, DType result, Tensors inputs, bool saturate) {
  const Kernels& kernels = *machine().kernels;
  const DType source = inputs.back()->dtype();
  if (op == kCopy) return saturate ? nullptr : kernels.casts[source][result];
  if (std::ssize(inputs) != kOps[op].inputs) return nullptr;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i]->dtype() != (i == 0 && kOps[op].rule == Rule::kSelect ? DType::kBool : source))
      return nullptr;
  }
  const OpKernel& kernel = kernels.ops[op][source];
  return kernel.result == result ? kernel.run : nullptr;
}

}  // namespace

bool try_shortcut(tb_op op, const Tensor& output, Tensors inputs, const Options& options) {
  const std::int64_t count = output.count();
  if (count == 0 || inputs.empty() || inputs.size() > kMaxOpInputs || output.is_read_only() ||
      !is_plain(output) || count > kLongest)
    return false;
  for (const Tensor* input : inputs) {
    if (!is_plain(*input) || input->shape() != output.shape()) return false;
  }
  FlatCall call{find_kernel(op, output.dtype(), inputs, options.saturate), count};
  const std::int64_t out_size = call.sizes[0] = output.blob().itemsize();
  const auto out = reinterpret_cast<std::uintptr_t>(call.data[0] = output.data());
  std::int64_t bytes = out_size;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::int64_t size = call.sizes[i + 1] = inputs[i]->blob().itemsize();
    const auto in = reinterpret_cast<std::uintptr_t>(call.data[i + 1] = inputs[i]->data());
    if (in < out + count * out_size && out < in + count * size && (in != out || size != out_size))
      return false;
    bytes += size;
  }
  if (call.kernel == nullptr) return false;
  const std::int64_t work = bytes + out_size * (op == kCopy ? 0 : kOps[op].traits.cost);
  int team = 1;
  if (count * work >= kWorkPerThread) {
    team = available_threads(options.threads);
    call.workers = threads_for(count, work, kWorkPerThread, team);
    if (count * bytes > cached_bytes(machine().caches, call.workers)) return false;
  }
  if (call.workers == 1) {
    call.run(0, count);
  } else {
    run_workers(team, call.workers, FlatCall::run_share, &call);
  }
  return true;
}

}  // namespace tblob::core
