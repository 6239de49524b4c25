// Export through Arrow's C data interface, by which PyArrow and Polars take a column.
#include "binding.hpp"

namespace tblob::python {
namespace {

// The interface has no header to include: each library declares these two structs for itself.
struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

constexpr std::int64_t kNullable = 2;

/// What a struct points to. A consumer may move a child out, so each struct owns one of these.
template <class Struct>
struct Held {
  Held() = default;
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() {
    if (child.release != nullptr) child.release(&child);
  }

  static void release(Struct* self) {
    delete static_cast<Held*>(self->private_data);
    self->release = nullptr;
  }

  Struct child{};
  Struct* children = &child;
  std::string format;
  Tensor values;
  std::array<const void*, 2> buffers{};  ///< The first would say which elements are null.
};

/// Each axis after the first is a list of fixed size.
void describe(ArrowSchema& schema, std::span<const std::int64_t> shape, const std::string& format,
              const char* name) {
  auto* const held = new Held<ArrowSchema>;
  const std::int64_t nested = shape.size() > 1 ? 1 : 0;
  schema = {nullptr, name,
            nullptr, kNullable,
            nested,  &held->children,
            nullptr, Held<ArrowSchema>::release,
            held};
  held->format = nested != 0 ? detail::concat("+w:", shape[1]) : format;
  schema.format = held->format.c_str();
  if (nested != 0) describe(held->child, shape.subspan(1), format, "item");
}

void fill(ArrowArray& array, std::span<const std::int64_t> shape, std::int64_t lists,
          const Tensor& values) {
  auto* const held = new Held<ArrowArray>;
  const std::int64_t nested = shape.size() > 1 ? 1 : 0;
  array = {lists * shape[0],
           0,
           0,
           2 - nested,
           nested,
           held->buffers.data(),
           &held->children,
           nullptr,
           Held<ArrowArray>::release,
           held};
  held->values = values;
  held->buffers[1] = values.data();
  if (nested != 0) fill(held->child, shape.subspan(1), array.length, values);
}

template <class Struct>
nb::capsule empty_capsule(const char* name) {
  return nb::capsule(new Struct{}, name, [](void* pointer) noexcept {
    const std::unique_ptr<Struct> own(static_cast<Struct*>(pointer));
    if (own->release != nullptr) own->release(own.get());
  });
}

/// `values` is contiguous, and laid out as Arrow's `format` says.
nb::tuple to_arrow(const Tensor& values, const Shape& shape, const std::string& format) {
  const nb::capsule schema = empty_capsule<ArrowSchema>("arrow_schema");
  const nb::capsule array = empty_capsule<ArrowArray>("arrow_array");
  describe(*static_cast<ArrowSchema*>(schema.data()), shape, format, "");
  fill(*static_cast<ArrowArray*>(array.data()), shape, 1, values);
  return nb::make_tuple(schema, array);
}

}  // namespace

void bind_arrow(nb::module_& module) { define(module, "to_arrow", to_arrow); }

}  // namespace tblob::python
