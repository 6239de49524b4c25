// DLPack's capsules.
#include "binding.hpp"
#include "fuse/stand_in.hpp"

namespace tblob::python {
namespace {

template <class Managed>
struct Capsule;
template <>
struct Capsule<DLManagedTensorVersioned> {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsed = "used_dltensor_versioned";
};
template <>
struct Capsule<DLManagedTensor> {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsed = "used_dltensor";
};

template <class Managed>
Managed* unused_in(PyObject* capsule) {
  const char* name = Capsule<Managed>::kName;
  return PyCapsule_IsValid(capsule, name) != 0
             ? static_cast<Managed*>(PyCapsule_GetPointer(capsule, name))
             : nullptr;
}

template <class Managed>
Tensor consume(nb::handle capsule, tb_status (*import)(Managed*, tb_tensor**)) {
  auto* managed = unused_in<Managed>(capsule.ptr());
  if (managed == nullptr) return {};
  Tensor tensor = Tensor::adopt(detail::ask<tb_tensor*>(import, managed));
  PyCapsule_SetName(capsule.ptr(), Capsule<Managed>::kUsed);
  return tensor;
}

template <class Managed>
nb::object wrap(Managed* managed) {
  PyObject* capsule = PyCapsule_New(managed, Capsule<Managed>::kName, [](PyObject* self) {
    const nb::error_scope pending;  // the deleter may run Python code
    if (auto* unused = unused_in<Managed>(self)) unused->deleter(unused);
  });
  if (capsule == nullptr) {
    managed->deleter(managed);
    nb::raise_python_error();
  }
  return nb::steal(capsule);
}

/// An export whose tensor the binding can find again.
struct Export {
  DLManagedTensorVersioned managed;
  Tensor tensor;

  static void drop(DLManagedTensorVersioned* self) {
    delete static_cast<Export*>(self->manager_ctx);
  }

  static DLManagedTensorVersioned* of(const Tensor& tensor, std::uint64_t flags) {
    if (tensor.is_read_only()) flags |= DLPACK_FLAG_BITMASK_READ_ONLY;
    const auto described = detail::ask<DLTensor>(tb_to_dltensor, tensor.get());
    auto* const self = new Export{
        {{DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, nullptr, drop, flags, described}, tensor};
    self->managed.manager_ctx = self;
    return &self->managed;
  }

  /// Null for anybody else's struct.
  static const Tensor* behind(const DLManagedTensorVersioned* managed) {
    if (managed == nullptr || managed->deleter != drop) return nullptr;
    return &static_cast<const Export*>(managed->manager_ctx)->tensor;
  }
};

/// The tensor that an array or its parent came from, if that is an import too.
const Tensor* origin_of(nb::handle array) {
  constexpr const char* kName = "numpy_dltensor_versioned";
  nb::object base = array.attr("base");
  if (is_plain_array(base)) base = base.attr("base");
  if (PyCapsule_IsValid(base.ptr(), kName) == 0) return nullptr;
  const Tensor* const origin = Export::behind(
      static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(base.ptr(), kName)));
  return origin != nullptr && origin->info().foreign != 0 ? origin : nullptr;
}

/// Imports a struct that stays its owner's, with the storage of a tensor that has its memory.
/// Round trips then leave no chain of owners behind.
Tensor with_storage_of(const Tensor& owner, const DLManagedTensorVersioned& described) {
  const auto drop = [](DLManagedTensorVersioned* unused) { unused->deleter(unused); };
  std::unique_ptr<DLManagedTensorVersioned, decltype(drop)> own(owner.to_dlpack());
  own->dl_tensor = described.dl_tensor;
  own->flags = described.flags;
  Tensor tensor = Tensor::from_dlpack(own.get());
  std::ignore = own.release();
  return tensor;
}

template <std::uint64_t kFlags>
tb_status from_legacy(DLManagedTensor* legacy, tb_tensor** out) {
  auto* const managed = new DLManagedTensorVersioned{
      {DLPACK_MAJOR_VERSION, 0},
      legacy,
      [](DLManagedTensorVersioned* self) {
        auto* const inner = static_cast<DLManagedTensor*>(self->manager_ctx);
        delete self;
        if (inner->deleter != nullptr) inner->deleter(inner);
      },
      kFlags,
      legacy->dl_tensor};
  const tb_status status = tb_from_dlpack(managed, out);
  if (status != TB_OK) delete managed;
  return status;
}

/// Some producers export memory that does not hold their values.
void check_producer(nb::handle producer) {
  if (nb::hasattr(producer, "resolve_neg") && nb::cast<bool>(call(producer.attr("is_neg"))))
    raise(PyExc_BufferError,
          "DLPack drops the sign of a lazily negated tensor: call resolve_neg() first");
  if (nb::hasattr(producer, "mask") && nb::hasattr(producer, "filled"))
    raise(PyExc_TypeError,
          "a tensor has no mask: pass the masked array's filled(value), or its data");
}

struct Answer {
  nb::object capsule;
  bool has_heard_copy;  ///< The producer has taken that keyword.
};

/// Asks with ever fewer keywords, until the producer knows them all.
Answer ask_for_capsule(nb::handle producer, CopyMode copy, bool to_cpu) {
  const nb::object method = producer.attr("__dlpack__");
  // Without stream=None, PyTorch would not wait for a device's pending work.
  static const nb::handle kNames = nb::make_tuple(interned("stream"), interned("max_version"),
                                                  interned("copy"), interned("dl_device"))
                                       .release();
  static const nb::handle kVersion =
      nb::make_tuple(DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION).release();
  static const nb::handle kCpu = nb::make_tuple(int{kDLCPU}, 0).release();
  const std::array values{Py_None, kVersion.ptr(), std::array{Py_False, Py_None, Py_True}[copy],
                          kCpu.ptr()};
  for (Py_ssize_t count = to_cpu ? 4 : copy == TB_COPY_IF_NEEDED ? 2 : 3;; --count) {
    const nb::object names = checked(PyTuple_GetSlice(kNames.ptr(), 0, count));
    PyObject* const capsule = ParkAtExit::around([&] {
      return PyObject_Vectorcall(method.ptr(), values.data(), 0, count > 0 ? names.ptr() : nullptr);
    });
    if (capsule != nullptr) return {nb::steal(capsule), count >= 3};
    if (count == 0 || PyErr_ExceptionMatches(PyExc_TypeError) == 0) nb::raise_python_error();
    PyErr_Clear();
  }
}

Tensor clone_unlocked(const Tensor& tensor) {
  const Unlocked unlocked(tensor.count());
  return tensor.clone();
}

Tensor import_dlpack(nb::handle producer, CopyMode copy, bool to_cpu) {
  const bool is_array = is_plain_array(producer);
  if (!is_array) check_producer(producer);
  const auto [capsule, has_heard_copy] = ask_for_capsule(producer, copy, to_cpu);
  auto* const managed = unused_in<DLManagedTensorVersioned>(capsule.ptr());
  bool is_copied = false;
  Tensor tensor;
  if (managed == nullptr) {
    // The legacy struct cannot say that memory is immutable. NumPy's and PyTorch's never is.
    const bool is_writable = is_array || nb::hasattr(producer, "copy_");
    tensor =
        consume(capsule, is_writable ? from_legacy<0> : from_legacy<DLPACK_FLAG_BITMASK_READ_ONLY>);
    if (tensor.get() == nullptr)
      raise(PyExc_BufferError, "__dlpack__ did not return an unused DLPack capsule");
  } else if (managed->version.major == DLPACK_MAJOR_VERSION) {
    is_copied = (managed->flags & DLPACK_FLAG_BITMASK_IS_COPIED) != 0;
    if (is_copied && copy == TB_COPY_NEVER)
      raise(PyExc_BufferError, "the producer gave a copy, where its own memory is needed");
    // A write to a copy that nobody asked for would be lost.
    if (is_copied && copy == TB_COPY_IF_NEEDED && !to_cpu)
      managed->flags |= DLPACK_FLAG_BITMASK_READ_ONLY;
    if (const Tensor* const owner = is_array ? origin_of(producer) : Export::behind(managed))
      tensor = with_storage_of(*owner, *managed);
  }
  if (tensor.get() == nullptr) tensor = consume(capsule, tb_from_dlpack);
  if (copy != TB_COPY_ALWAYS) return tensor;
  // Not every producer marks its copies, and only one on a device must be taken on trust.
  const bool is_own =
      tensor.blob().device().is_host() ? is_copied && !tensor.is_read_only() : has_heard_copy;
  return is_own ? tensor : clone_unlocked(tensor);
}

nb::object to_capsule(const Tensor& tensor, bool is_versioned, bool copies) {
  try {
    const Tensor exported = copies ? clone_unlocked(tensor) : tensor;
    if (!is_versioned) {
      return wrap(detail::ask<DLManagedTensor*>(tb_to_dlpack_legacy, exported.get()));
    }
    return wrap(Export::of(exported, copies ? DLPACK_FLAG_BITMASK_IS_COPIED : 0));
  } catch (const Error& error) {
    if (error.status() == TB_ERROR_MEMORY) throw;
    raise(PyExc_BufferError, error.what());
  }
}

}  // namespace

Tensor from_producer(nb::handle object, CopyMode copy, bool to_cpu) {
  static const nb::handle kMethod = interned("__dlpack__");
  if (fuse::is_stand_in(object)) return from_producer(fuse::plain_array(object), copy, to_cpu);
  Tensor tensor = import_ndarray(object);
  if (tensor.get() == nullptr) tensor = import_through_table(object);
  if (tensor.get() != nullptr) return copy == TB_COPY_ALWAYS ? clone_unlocked(tensor) : tensor;
  if (!nb::hasattr(object, kMethod)) return {};
  try {
    return import_dlpack(object, copy, to_cpu);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_BufferError) || !nb::hasattr(object, "__array_struct__")) throw;
    return {};
  }
}

Tensor read_only_view(const Tensor& tensor) {
  return with_storage_of(tensor, {{},
                                  nullptr,
                                  nullptr,
                                  DLPACK_FLAG_BITMASK_READ_ONLY,
                                  detail::ask<DLTensor>(tb_to_dltensor, tensor.get())});
}

DLManagedTensorVersioned* export_versioned(const Tensor& tensor, std::uint64_t flags) {
  return Export::of(tensor, flags);
}

void bind_exchange(nb::module_& module) {
  define(
      module, "from_dlpack", +[](nb::handle producer, nb::handle copy, bool to_cpu) {
        Tensor tensor = from_producer(producer, copy_mode(copy), to_cpu);
        return tensor.get() != nullptr ? box(std::move(tensor)) : nb::none();
      });
  define(module, "to_dlpack", to_capsule);
}

}  // namespace tblob::python
