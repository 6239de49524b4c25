#include <array>

#include "arguments.hpp"
#include "kernels/machine.hpp"

using namespace tblob;
using namespace tblob::capi;

const char* tb_last_error() { return last_error(); }

const char* tb_status_name(tb_status status) {
  static constexpr std::array kNames{"TB_OK",
                                     "TB_ERROR_ARGUMENT",
                                     "TB_ERROR_MEMORY",
                                     "TB_ERROR_SHAPE",
                                     "TB_ERROR_INDEX",
                                     "TB_ERROR_DTYPE",
                                     "TB_ERROR_DEVICE",
                                     "TB_ERROR_READ_ONLY",
                                     "TB_ERROR_NEEDS_COPY",
                                     "TB_ERROR_OVERFLOW",
                                     "TB_ERROR_OVERLAP",
                                     "TB_ERROR_NAME",
                                     "TB_ERROR_SYNTAX",
                                     "TB_ERROR_VERSION",
                                     "TB_ERROR_GRAPH",
                                     "TB_ERROR_INTERNAL"};
  static_assert(kNames.size() == TB_ERROR_INTERNAL + 1);
  return status >= 0 && status < std::ssize(kNames) ? kNames[status] : "unknown status";
}

const char* tb_version() { return TBLOB_VERSION; }

int32_t tb_abi_version() { return TB_ABI_VERSION; }

// The first call of these two reads files, and so may run out of memory.
const char* tb_isa() {
  const char* name = "baseline";
  give(__func__, {}, &name, [] { return core::machine().kernels->isa; });
  return name;
}

int32_t tb_get_num_threads() {
  int32_t count = 1;
  give(__func__, {}, &count, [] { return core::available_threads(); });
  return count;
}

tb_status tb_set_num_threads(int32_t count) {
  return guard(__func__, {}, [&] { core::set_thread_count(thread_count_of(count)); });
}

tb_status tb_set_local_threads(int32_t count, int32_t* previous) {
  return guard(__func__, {}, [&] {
    const int before = core::set_local_thread_count(thread_count_of(count));
    if (previous != nullptr) *previous = before;
  });
}

tb_status tb_set_pool(const tb_pool* pool) {
  return guard(__func__, {}, [&] { core::set_default_pool(pool_of(pool)); });
}

tb_status tb_set_reuse_limit(int64_t bytes) {
  return guard(__func__, {}, [&] {
    if (bytes < 0) fail(TB_ERROR_ARGUMENT, "the limit of ", bytes, " bytes is negative");
    core::set_reuse_limit(bytes);
  });
}

tb_status tb_dtype_name(tb_dtype dtype, char* buffer, int64_t capacity, int64_t* length) {
  return give_text(__func__, {}, buffer, capacity, length,
                   [&] { return to_string(dtype_from_flag(dtype)); });
}

tb_status tb_dtype_from_name(const char* name, tb_dtype* out) {
  return give(__func__, {}, out, [&] {
    const std::optional<DType> dtype = core::dtype_called(text_of(name, "the name"));
    if (!dtype) fail(TB_ERROR_DTYPE, "there is no dtype called ", core::quoted(name));
    return *dtype;
  });
}

tb_status tb_dtype_itemsize(tb_dtype dtype, int64_t* out) {
  return give(__func__, {}, out, [&] { return itemsize(dtype_from_flag(dtype)); });
}
