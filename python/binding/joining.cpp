// concat and stack.
#include "binding.hpp"

namespace tblob::python {
namespace {

/// From this many arrays of up to this many bytes, importing each would take most of the time.
constexpr std::size_t kManyArrays = 16;
constexpr Py_ssize_t kSmallArrayBytes = 4096;

/// An object's memory, if it is contiguous in row-major order.
struct Buffer : Py_buffer {
  explicit Buffer(nb::handle object) : Py_buffer{} {
    if (PyObject_GetBuffer(object.ptr(), this, PyBUF_ND) != 0) PyErr_Clear();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(this); }
};

/// Joins small arrays along their first axis, or a new first one, through the buffer protocol. No
/// tensor unless all are contiguous, have the first one's type and dtype, and fit together.
Tensor join_small_arrays(const nb::tuple& arrays, bool adds_axis) {
  const nb::handle first = arrays[0];
  const nb::str attribute("dtype");
  const nb::object dtype = nb::getattr(first, attribute, nb::none());
  if (inside<Tensor>(first) != nullptr || dtype.is_none() || !nb::hasattr(first, "__dlpack__"))
    return {};
  const Tensor model = require_tensor(first);
  Shape shape = model.shape();
  if (adds_axis) shape.insert(0, 1);
  if (shape.empty()) return {};
  const int skipped = adds_axis ? 0 : 1;
  std::vector<char> bytes;
  shape[0] = 0;
  for (const nb::handle array : arrays) {
    if (!array.type().is(first.type()) || !nb::getattr(array, attribute).is(dtype)) return {};
    const Buffer buffer(array);
    if (buffer.obj == nullptr || buffer.len > kSmallArrayBytes ||
        buffer.ndim - skipped != std::ssize(shape) - 1 ||
        !std::equal(shape.begin() + 1, shape.end(), buffer.shape + skipped)) {
      return {};
    }
    shape[0] = detail::checked_add(shape[0], adds_axis ? 1 : buffer.shape[0], "the joined extent");
    const char* const start = static_cast<const char*>(buffer.buf);
    bytes.insert(bytes.end(), start, start + buffer.len);
  }
  Tensor result = Tensor::empty(shape, model.dtype());
  if (result.blob().nbytes() != std::ssize(bytes)) return {};
  std::copy(bytes.begin(), bytes.end(), static_cast<char*>(result.data()));
  return result;
}

nb::object join(nb::handle tuple, int axis, bool adds_axis, nb::handle out, bool saturate,
                int threads) {
  const auto items = nb::borrow<nb::tuple>(tuple);
  Tensor joined;
  if (axis == 0 && items.size() >= kManyArrays) joined = join_small_arrays(items, adds_axis);
  if (joined.get() != nullptr && out.is_none()) return box(joined);
  adds_axis &= joined.get() == nullptr;
  const std::vector<Tensor> tensors =
      joined.get() != nullptr ? std::vector{joined} : tensors_of(items);
  std::int64_t elements = 0;
  for (const Tensor& tensor : tensors)
    elements += std::min(tensor.count(), Unlocked::kLeastElements);
  const Options options = result_options(saturate, threads);
  return write_result(
      out, elements,
      [&](const Tensor& dst) {
        (adds_axis ? stack_into : concat_into)(dst, tensors, axis, options);
      },
      [&] { return (adds_axis ? stack : concat)(tensors, axis, options); });
}

}  // namespace

void bind_joining(nb::module_& module) { define(module, "join", join); }

}  // namespace tblob::python
