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
  std::array<std::byte*, kMaxOpInputs + 1> data{};     ///< The output, then the inputs.
  std::array<std::int64_t, kMaxOpInputs + 1> sizes{};  ///< 0 for a scalar.

  void run(std::int64_t first, std::int64_t end) const {
    const DefaultFloatMode mode;
    const auto strip = [&](int i) {
      return Strip{data[i] + first * sizes[i], 0, sizes[i] == 0 ? 0 : 1};
    };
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

/// Whether a weak scalar simply becomes a value of `dtype`, by one cast.
bool takes_dtype(const Tensor& scalar, DType dtype) {
  const Number number = number_in(scalar);
  return is_kind(dtype, number.kind == kSignedKind ? kIntegers | kFloatKind : number.kind) &&
         number.fits(dtype) && machine().kernels->casts[scalar.dtype()][dtype] != nullptr;
}

/// The dtype in which an operation would compute if it needed no promotion.
DType plain_dtype(Tensors inputs) {
  return (inputs.back()->is_weak() ? inputs.front() : inputs.back())->dtype();
}

void splat_scalar(const Tensor& scalar, DType dtype, std::byte* splat) {
  const DefaultFloatMode mode;
  Constant value{dtype};
  const Strip source{scalar.data(), 0, 1};
  machine().kernels->casts[scalar.dtype()][dtype]({value.bytes.data(), 0, 1}, source, source,
                                                  source, {1, 1});
  value.splat(splat);
}

}  // namespace

OpKernel find_direct_kernel(tb_op op, Tensors inputs) {
  if (std::ssize(inputs) != kOps[op].inputs) return {};
  const DType dtype = plain_dtype(inputs);
  if (!is_computable(dtype)) return {};
  // The builder makes a square of one power, so powers by a scalar are left to it.
  const bool takes_scalar =
      inputs.size() == 2 && op != TB_OP_POW && inputs[0]->is_weak() != inputs[1]->is_weak();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const DType wanted = i == 0 && kOps[op].rule == Rule::kSelect ? DType::kBool : dtype;
    if (inputs[i]->is_weak() ? !takes_scalar || !takes_dtype(*inputs[i], dtype)
                             : inputs[i]->dtype() != wanted)
      return {};
  }
  return machine().kernels->ops[op][dtype];
}

bool try_shortcut(tb_op op, const Tensor& output, Tensors inputs, const Options& options) {
  const std::int64_t count = output.count();
  if (count == 0 || count > kLongest || output.is_read_only() || !is_plain(output)) return false;
  for (const Tensor* input : inputs) {
    if (input->is_weak() ? op == kCopy : !is_plain(*input) || input->shape() != output.shape())
      return false;
  }
  const OpKernel kernel =
      op == kCopy
          ? OpKernel{machine().kernels->casts[inputs[0]->dtype()][output.dtype()], output.dtype()}
          : find_direct_kernel(op, inputs);
  if (kernel.run == nullptr || kernel.result != output.dtype() || (op == kCopy && options.saturate))
    return false;

  FlatCall call{kernel.run, count};
  alignas(kCacheLine) std::array<std::byte, kSplatBytes> splat;
  const std::int64_t out_size = call.sizes[0] = output.blob().itemsize();
  const auto out = reinterpret_cast<std::uintptr_t>(call.data[0] = output.data());
  std::int64_t bytes = out_size;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i]->is_weak()) {
      splat_scalar(*inputs[i], plain_dtype(inputs), call.data[i + 1] = splat.data());
      continue;
    }
    const std::int64_t size = call.sizes[i + 1] = inputs[i]->blob().itemsize();
    const auto in = reinterpret_cast<std::uintptr_t>(call.data[i + 1] = inputs[i]->data());
    if (in < out + count * out_size && out < in + count * size && (in != out || size != out_size))
      return false;
    bytes += size;
  }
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
