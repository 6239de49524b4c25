#include "fuse/numpy.hpp"

#include "binding.hpp"

namespace tblob::python::fuse {
namespace {

/// Below this, NumPy's allocator is quicker than a switch to tblob's, which aligns memory and keeps
/// large blocks for reuse.
constexpr std::int64_t kLeastPooledBytes = 1 << 15;

struct Api {
  PyTypeObject* array_type;
  PyObject* (*scalar)(void* data, PyObject* descriptor, PyObject* base);
  int (*pack)(PyObject* descriptor, void* element, PyObject* value);
  PyObject* (*new_array)(PyTypeObject* type, PyObject* descriptor, int ndim,
                         const std::int64_t* shape, const std::int64_t* strides, void* data,
                         int flags, PyObject* parent);
  int (*set_base)(PyObject* array, PyObject* base);
  PyObject* (*set_allocator)(PyObject* capsule);
  PyObject* allocator;
  PyObject* error_state;
  std::array<PyObject*, detail::kDTypes.size()>
      descriptors;  ///< Null where NumPy has no such dtype.
} numpy;

/// What precedes memory that NumPy has from tblob.
struct alignas(64) Header {
  tb_tensor* tensor;
  std::size_t bytes;
};

template <auto kMake>
void* allocate(std::size_t bytes) {
  const auto whole = static_cast<std::int64_t>(bytes + sizeof(Header));
  tb_tensor* tensor = nullptr;
  void* data = nullptr;
  if (kMake(&whole, 1, TB_UINT8, TB_ORDER_C, &tensor) != TB_OK) return nullptr;
  tb_get_data(tensor, &data);
  return new (data) Header{tensor, bytes} + 1;
}

void free_pooled(void* /*context*/, void* data, std::size_t /*bytes*/) {
  if (data != nullptr) tb_release(static_cast<Header*>(data)[-1].tensor);
}

void* reallocate(void* context, void* old, std::size_t bytes) {
  void* const data = allocate<tb_empty>(bytes);
  if (data == nullptr || old == nullptr) return data;
  std::memcpy(data, old, std::min(bytes, static_cast<Header*>(old)[-1].bytes));
  free_pooled(context, old, 0);
  return data;
}

/// NumPy's PyDataMem_Handler.
struct Allocator {
  std::array<char, 127> name{"tblob"};
  std::uint8_t version = 1;
  void* context = nullptr;
  void* (*malloc)(void*, std::size_t) = [](void*, std::size_t bytes) {
    return allocate<tb_empty>(bytes);
  };
  void* (*calloc)(void*, std::size_t, std::size_t) =
      [](void*, std::size_t count, std::size_t size) { return allocate<tb_zeros>(count * size); };
  decltype(&reallocate) realloc = reallocate;
  decltype(&free_pooled) free = free_pooled;
} allocator;

/// While it lives, NumPy's new arrays get their memory from tblob.
class PooledAllocation {
 public:
  // The switch makes objects. A collection that they set off could run any code, amid a statement.
  PooledAllocation()
      : was_collecting_(PyGC_Disable() != 0), previous_(numpy.set_allocator(numpy.allocator)) {}
  PooledAllocation(const PooledAllocation&) = delete;
  PooledAllocation& operator=(const PooledAllocation&) = delete;
  ~PooledAllocation() {
    const nb::error_scope pending;
    if (previous_ != nullptr) Py_XDECREF(numpy.set_allocator(previous_));
    Py_XDECREF(previous_);
    if (was_collecting_) PyGC_Enable();
  }

 private:
  bool was_collecting_;
  PyObject* previous_;
};

nb::object make_array(const View& view, void* data, int flags) {
  PerAxis steps = view.strides;
  for (std::int64_t& step : steps) step *= itemsize(view.dtype);
  return checked(numpy.new_array(numpy.array_type, descriptor_of(view.dtype).inc_ref().ptr(),
                                 view.ndim(), view.shape.data(), steps.data(), data, flags,
                                 nullptr));
}

bool numpy_has(DType dtype) { return is_computable(dtype) && descriptor_of(dtype); }

}  // namespace

void load_numpy(nb::handle api, nb::handle error_state) {
  void* const* const table = static_cast<void**>(PyCapsule_GetPointer(api.ptr(), nullptr));
  if (table == nullptr) nb::raise_python_error();
  const auto find = [&]<class T>(T& entry, int number) {
    entry = reinterpret_cast<T>(table[number]);
  };
  find(numpy.array_type, 2);
  find(numpy.scalar, 60);
  find(numpy.pack, 65);
  find(numpy.new_array, 94);
  find(numpy.set_base, 282);
  find(numpy.set_allocator, 304);
  numpy.allocator = checked(PyCapsule_New(&allocator, "mem_handler", nullptr)).release().ptr();
  numpy.error_state = error_state.inc_ref().ptr();
  const nb::object make = nb::module_::import_("numpy").attr("dtype");
  for (std::size_t i = 0; i < detail::kDTypes.size(); ++i) {
    const auto& [name, type] = detail::kDTypes[i];
    if (type.code <= kDLBool && type.code != kDLBfloat)
      numpy.descriptors[i] = make(std::string(name)).release().ptr();
  }
}

PyTypeObject* array_type() { return numpy.array_type; }

nb::handle descriptor_of(DType dtype) { return numpy.descriptors[static_cast<std::size_t>(dtype)]; }

std::optional<DType> scalar_type_of(nb::handle object) {
  for (std::size_t i = 0; i < numpy.descriptors.size(); ++i) {
    const auto* const known = reinterpret_cast<const NumpyDType*>(numpy.descriptors[i]);
    if (known != nullptr && known->scalar_type == Py_TYPE(object.ptr()))
      return static_cast<DType>(i);
  }
  return std::nullopt;
}

nb::object new_array(const View& view) {
  if (view.bytes() < kLeastPooledBytes) return make_array(view, nullptr, 0);
  const PooledAllocation pooled;
  return make_array(view, nullptr, 0);
}

nb::object array_over(const Place& place, nb::handle base, bool is_read_only) {
  nb::object array =
      make_array(place.view, place.data(), is_read_only ? 0 : NumpyArray::kWriteable);
  if (numpy.set_base(array.ptr(), base.inc_ref().ptr()) != 0) nb::raise_python_error();
  return array;
}

nb::object scalar_at(std::byte* data, DType dtype) {
  return checked(numpy.scalar(data, descriptor_of(dtype).ptr(), nullptr));
}

bool convert_number(nb::handle number, DType dtype, RawNumber& element) {
  if (dtype == DType::kFloat64 && PyFloat_Check(number.ptr())) {
    const double value = PyFloat_AS_DOUBLE(number.ptr());
    std::memcpy(element.data(), &value, sizeof(value));
    return true;
  }
  const bool fits = numpy.pack(descriptor_of(dtype).ptr(), element.data(), number.ptr()) == 0;
  if (!fits) PyErr_Clear();
  return fits;
}

bool watches_float_errors() {
  static nb::ft_mutex mutex;
  static PyObject* last = nullptr;  // kept alive, so that no other state gets its address
  static bool answer = false;
  PyObject* found = nullptr;
  if (PyContextVar_Get(numpy.error_state, nullptr, &found) != 0) nb::raise_python_error();
  nb::object state = nb::steal(found);
  if (const nb::ft_lock_guard lock(mutex); found == last) return answer;
  const bool watches = read<bool>(call_python("tblob._fuse._loops", "watches_float_errors"));
  const nb::ft_lock_guard lock(mutex);
  Py_XDECREF(std::exchange(last, state.release().ptr()));
  return answer = watches;
}

std::optional<RealArray> describe(nb::handle object) {
  if (const NumpyArray* const array = as_array(object.ptr())) {
    const std::optional<DType> dtype = element_type(*array);
    if (!dtype || array->ndim > kMostAxes || (array->flags & NumpyArray::kAligned) == 0)
      return std::nullopt;
    RealArray real{array->data,
                   View(*dtype, PerAxis(std::span(array->shape, array->ndim)),
                        PerAxis(std::span(array->strides, array->ndim))),
                   (array->flags & NumpyArray::kWriteable) == 0, false};
    for (std::int64_t& stride : real.view.strides)
      stride >>= std::countr_zero<std::uint64_t>(itemsize(*dtype));
    return real;
  }
  const Tensor* const tensor = inside<Tensor>(object);
  if (tensor == nullptr || tensor->ndim() > kMostAxes || !numpy_has(tensor->dtype()) ||
      !tensor->names().empty() || !tensor->blob().device().is_host())
    return std::nullopt;
  return RealArray{static_cast<std::byte*>(tensor->data()),
                   View(tensor->dtype(), PerAxis(tensor->shape()), PerAxis(tensor->strides())),
                   tensor->is_read_only(), true};
}

Range range_of(nb::handle object) {
  if (const Tensor* const tensor = inside<Tensor>(object)) {
    if (!tensor->blob().device().is_host()) return {};
    const Blob blob = tensor->blob();
    return Range::of(static_cast<std::byte*>(blob.data()), blob.shape(), blob.strides(),
                     blob.itemsize(), blob.itemsize());
  }
  if (PyObject_TypeCheck(object.ptr(), numpy.array_type) == 0) return {};
  const auto& array = *reinterpret_cast<const NumpyArray*>(object.ptr());
  return Range::of(array.data, std::span(array.shape, array.ndim),
                   std::span(array.strides, array.ndim), 1,
                   read<std::int64_t>(object.attr("itemsize")));
}

}  // namespace tblob::python::fuse
