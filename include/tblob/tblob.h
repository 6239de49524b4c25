/** @file
 * The C ABI of tblob. C99; the DLPack calls are in tblob_dlpack.h.
 *
 * These rules hold for every function, and its own text gives only what it adds to them.
 *
 * - **Ownership.** Arguments are borrowed for the length of the call. A handle that comes back
 *   through `out` is a new reference, which the caller releases.
 * - **Failure.** A call that fails returns a status other than #TB_OK, leaves a message for
 *   tb_last_error(), changes no tensor and sets its out-handle to NULL. Any call with a status may
 *   return #TB_ERROR_ARGUMENT (a NULL pointer, a negative count, an unknown constant) or
 *   #TB_ERROR_MEMORY.
 * - **Units.** Strides count elements unless a name says bytes. Axes and indices may be negative,
 *   counting from the end.
 * - **Threads.** Only a tensor's elements ever change, and nothing in an expression or a graph, so
 *   threads may share their handles.
 * - **Structs** start with their own size. Zero them, then set `size` to their `sizeof`.
 * - **Text** goes into the caller's `buffer`, cut to `capacity` bytes with its final NUL, but not
 *   within a UTF-8 character. `length`, unless NULL, gets the whole length without the NUL. With
 *   a capacity of 0, `buffer` may be NULL.
 */
#ifndef TBLOB_TBLOB_H
#define TBLOB_TBLOB_H

#include <stdint.h>

#define TB_VERSION_MAJOR 1 /**< The release of this header; tb_version() gives the library's. */
#define TB_VERSION_MINOR 2 /**< Grows when a release adds something. */
#define TB_VERSION_PATCH 0 /**< Grows when a release only corrects something. */

#ifndef TB_API
/** Marks the exported functions. Only the library's own build defines it, so a program needs no
 * setting to link with the DLL, the shared library or the static one. */
#define TB_API
#endif

#ifdef __cplusplus
/** Gives an enum's constants the type of the arguments that take them, which C99 cannot. A
 * generator of bindings that reads this header as C++ then gets matching types. */
#define TB_SIGNED : int32_t
extern "C" {
#else
#define TB_SIGNED /**< In C++, the type of an enum's constants. */
#endif

/** @defgroup library Library and errors
 * @{ */

/** Versions and limits of this header. */
enum tb_constants TB_SIGNED {
  TB_ABI_VERSION = 1, /**< The number in libtblob.so.1. */
  TB_MAX_NDIM = 64    /**< The highest rank. */
};

/** The outcome of a call: one of #tb_status_values. */
typedef int32_t tb_status;

/** The values of #tb_status. */
enum tb_status_values TB_SIGNED {
  TB_OK = 0,               /**< Success. */
  TB_ERROR_ARGUMENT = 1,   /**< A NULL pointer, a negative count or an unknown constant. */
  TB_ERROR_MEMORY = 2,     /**< An allocation failed. */
  TB_ERROR_SHAPE = 3,      /**< Ranks or extents do not fit together. */
  TB_ERROR_INDEX = 4,      /**< An axis or index is out of range, or an axis is repeated. */
  TB_ERROR_DTYPE = 5,      /**< A dtype is unknown, or the operation lacks it. */
  TB_ERROR_DEVICE = 6,     /**< The CPU cannot read a tensor's memory. */
  TB_ERROR_READ_ONLY = 7,  /**< The call would write, or let others write, a read-only tensor. */
  TB_ERROR_NEEDS_COPY = 8, /**< The strides allow no such view. */
  TB_ERROR_OVERFLOW = 9,   /**< A size exceeds 64 bits, or a scalar exceeds its dtype. */
  TB_ERROR_OVERLAP = 10,   /**< The outputs may address one element twice. */
  TB_ERROR_NAME = 11,      /**< A name is unknown, repeated, malformed or missing. */
  TB_ERROR_SYNTAX = 12,    /**< An expression is malformed or past a limit. */
  TB_ERROR_VERSION = 13,   /**< A struct comes from a version that this library cannot read. */
  TB_ERROR_GRAPH = 14,     /**< A graph would have a cycle, or lacks an input. */
  TB_ERROR_INTERNAL = 15   /**< A fault in tblob itself. */
};

/** This thread's last message, or "". The library owns it until the thread's next failed call. A
 * goroutine or a virtual thread must stay on one system thread from the failed call to this. */
TB_API const char* tb_last_error(void);
/** A static string such as "TB_ERROR_SHAPE", or "unknown status". */
TB_API const char* tb_status_name(tb_status status);
/** The loaded library's version as a static string, "major.minor.patch". */
TB_API const char* tb_version(void);
/** The loaded library's #TB_ABI_VERSION. */
TB_API int32_t tb_abi_version(void);
/** The instruction set in use as a static string: "baseline", "avx2", "avx512" or "neon". */
TB_API const char* tb_isa(void);
/** Sets how many threads kernels may use in the whole process: 1 to 1024, or 0 for the default.
 */
TB_API tb_status tb_set_num_threads(int32_t count);
/** As tb_set_num_threads(), for calls from this thread alone, and in place of that. `previous`,
 * unless NULL, gets what this thread had set before. Since 1.2. */
TB_API tb_status tb_set_local_threads(int32_t count, int32_t* previous);
/** How many threads a kernel called from this thread may use. */
TB_API int32_t tb_get_num_threads(void);

/** A job for a host's pool. Since 1.2. */
typedef void (*tb_job_fn)(void* data, int32_t index);
/** Has `job(data, i)` run for each i below `count`, on any threads and in any order. It may return
 * once they are done, or only queue them: the calling thread then works too, and a job that starts
 * after the work is done does nothing. It must not unwind. Since 1.2. */
typedef void (*tb_pool_fn)(void* context, int32_t count, tb_job_fn job, void* data);

/** Threads that the host lends, so that tblob starts none. Since 1.2. */
typedef struct tb_pool {
  uint64_t size;    /**< `sizeof(tb_pool)`. */
  tb_pool_fn run;   /**< Any thread that calls tblob may call it, and several at once. */
  void* context;    /**< Its first argument. */
  int32_t threads;  /**< The most jobs that it is given at once: 1 to 1024. */
  int32_t reserved; /**< 0. */
} tb_pool;

/** Sets the pool for calls that name none; NULL restores tblob's own threads, as a fork does in the
 * child. The struct is copied, and calls under way may go on with the old pool. Since 1.2. */
TB_API tb_status tb_set_pool(const tb_pool* pool);

/** Sets how many bytes of freed tensors the process keeps for new ones, and frees any more at once.
 * It starts at 128 MiB, and 0 turns reuse off. Since 1.1. */
TB_API tb_status tb_set_reuse_limit(int64_t bytes);

/** @} */
/** @defgroup dtypes Dtypes
 * @{ */

/** An element type: one of #tb_dtype_values, or a value from tb_dtype_from_dlpack(). */
typedef int32_t tb_dtype;

/** The dtypes that kernels compute on. Numbers 0 to 12 are MXNet's type flags. */
enum tb_dtype_values TB_SIGNED {
  TB_DTYPE_AUTO = -1,    /**< Where a call allows it: the dtype of its input. */
  TB_FLOAT32 = 0,        /**< IEEE binary32. */
  TB_FLOAT64 = 1,        /**< IEEE binary64. */
  TB_FLOAT16 = 2,        /**< IEEE binary16. */
  TB_UINT8 = 3,          /**< `uint8_t`. */
  TB_INT32 = 4,          /**< `int32_t`. */
  TB_INT8 = 5,           /**< `int8_t`. */
  TB_INT64 = 6,          /**< `int64_t`. */
  TB_BOOL = 7,           /**< One byte; any value but 0 is true. */
  TB_INT16 = 8,          /**< `int16_t`. */
  TB_UINT16 = 9,         /**< `uint16_t`. */
  TB_UINT32 = 10,        /**< `uint32_t`. */
  TB_UINT64 = 11,        /**< `uint64_t`. */
  TB_BFLOAT16 = 12,      /**< The upper half of a binary32. */
  TB_FLOAT8_E4M3FN = 13, /**< 4 exponent and 3 mantissa bits; no infinity. */
  TB_FLOAT8_E5M2 = 14,   /**< The upper half of a binary16. */
  TB_COMPLEX64 = 15,     /**< Two binary32, the real part first. */
  TB_COMPLEX128 = 16,    /**< Two binary64, the real part first. */
  /** A power of 2, as the scale of a block. It casts, and counts as bfloat16 in operations. It
     has the number that tb_dtype_from_dlpack() gives for it. Since 1.1. */
  TB_FLOAT8_E8M0FNU = 0x4E080001
};

/** Writes NumPy's name for a dtype, such as "float32", as text. Fails with #TB_ERROR_DTYPE. */
TB_API tb_status tb_dtype_name(tb_dtype dtype, char* buffer, int64_t capacity, int64_t* length);
/** The dtype for a name that tb_dtype_name() gives, or for one of NumPy's such as "f4" or "double".
 * Fails with #TB_ERROR_DTYPE. */
TB_API tb_status tb_dtype_from_name(const char* name, tb_dtype* out);
/** The bytes in one element. Fails with #TB_ERROR_DTYPE. */
TB_API tb_status tb_dtype_itemsize(tb_dtype dtype, int64_t* out);

/** @} */
/** @defgroup creation Creating tensors
 * New memory is on the CPU and 64-byte aligned. Calls that take a shape and a dtype fail with
 * #TB_ERROR_SHAPE, #TB_ERROR_OVERFLOW or #TB_ERROR_DTYPE when those describe no tensor.
 * @{ */

/** A reference-counted, immutable description of strided memory. */
typedef struct tb_tensor tb_tensor;

/** An order of elements in memory: one of #tb_order_values. */
typedef int32_t tb_order;

/** The values of #tb_order. As a result they are bits: see tb_info::order. */
enum tb_order_values TB_SIGNED {
  TB_ORDER_ANY = 0, /**< The memory order of the call's input, or C if it has none. */
  TB_ORDER_C = 1,   /**< Row-major: the last axis is the fastest. */
  TB_ORDER_F = 2    /**< Column-major: the first axis is the fastest. */
};

/** Adds a reference. NULL is fine. */
TB_API void tb_retain(tb_tensor* tensor);
/** Drops a reference. The memory is freed with its last handle, view or export. NULL is fine. */
TB_API void tb_release(tb_tensor* tensor);

/** A new tensor whose elements are not set. */
TB_API tb_status tb_empty(const int64_t* shape, int32_t ndim, tb_dtype dtype, tb_order order,
                          tb_tensor** out);
/** A new tensor filled with zeros. A large one takes no new memory until it is written. */
TB_API tb_status tb_zeros(const int64_t* shape, int32_t ndim, tb_dtype dtype, tb_order order,
                          tb_tensor** out);
/** A new tensor filled with `*value`, which is one element of `dtype`. */
TB_API tb_status tb_full(const int64_t* shape, int32_t ndim, tb_dtype dtype, tb_order order,
                         const void* value, tb_tensor** out);
/** A new row-major tensor whose rows start on multiples of `row_alignment` bytes, a power of 2. */
TB_API tb_status tb_empty_pitched(const int64_t* shape, int32_t ndim, tb_dtype dtype,
                                  int64_t row_alignment, tb_tensor** out);
/** A new tensor with the shape and axis names of `like`, its elements not set: see tb_fill().
 * Fails with #TB_ERROR_DEVICE unless the CPU can read `like`. */
TB_API tb_status tb_empty_like(const tb_tensor* like, tb_dtype dtype, tb_order order,
                               tb_tensor** out);
/** The integers from `start` up to but not including `stop`, `step` apart, cast to `dtype`. */
TB_API tb_status tb_arange(int64_t start, int64_t stop, int64_t step, tb_dtype dtype,
                           tb_tensor** out);
/** `start + i * step`, in binary64, for i below `ceil((stop - start) / step)`, cast to `dtype`. */
TB_API tb_status tb_arange_float(double start, double stop, double step, tb_dtype dtype,
                                 tb_tensor** out);

/** A read-only, weakly typed scalar: like a Python number in NumPy 2, it takes the other operands'
 * dtype. Its views and copies are ordinary tensors. */
TB_API tb_status tb_scalar_int(int64_t value, tb_tensor** out);
/** As tb_scalar_int(), for integers up to 2^64 - 1. */
TB_API tb_status tb_scalar_uint(uint64_t value, tb_tensor** out);
/** As tb_scalar_int(), for a real number. */
TB_API tb_status tb_scalar_float(double value, tb_tensor** out);
/** As tb_scalar_int(), for a complex number. */
TB_API tb_status tb_scalar_complex(double real, double imag, tb_tensor** out);
/** As tb_scalar_int(), for a truth value. */
TB_API tb_status tb_scalar_bool(int32_t value, tb_tensor** out);
/** As tb_scalar_int(), for a number as Python writes it, with an optional sign. An integer may have
 * any size. Beyond 64 bits it still promotes as an integer, but its element is the nearest
 * binary64. Fails with #TB_ERROR_SYNTAX. Since 1.1. */
TB_API tb_status tb_scalar_from_text(const char* text, tb_tensor** out);

/** The optional parts of tb_wrap(). Fields of 0 mean writable, row-major, borrowed CPU memory. */
typedef struct tb_wrap_options {
  uint64_t size;                  /**< `sizeof(tb_wrap_options)`. */
  const int64_t* strides;         /**< One per axis, or NULL for row-major. */
  int64_t byte_offset;            /**< From `data` to the element whose indices are all 0. */
  int64_t buffer_bytes;           /**< The buffer's size, to check the layout against; or 0. */
  int32_t strides_in_bytes;       /**< Not 0: `strides` count bytes, and must be whole elements. */
  int32_t read_only;              /**< Not 0: writing through the tensor or its views fails. */
  int32_t device_type;            /**< DLPack's number for the device; 0 means the CPU. */
  int32_t device_id;              /**< Which such device; -1 means unspecified. */
  void (*deleter)(void* context); /**< Unless NULL, runs once when the last reference goes. */
  void* context;                  /**< The deleter's argument. */
} tb_wrap_options;

/** A tensor over the caller's memory. `options` may be NULL.
 *
 * With a deleter the tensor owns the memory, but only on success. Without one, the caller keeps the
 * memory alive for the tensor, its views and their exports. Fails with #TB_ERROR_SHAPE when the
 * layout leaves `buffer_bytes` or a byte stride is not a whole number of elements. */
TB_API tb_status tb_wrap(void* data, const int64_t* shape, int32_t ndim, tb_dtype dtype,
                         const tb_wrap_options* options, tb_tensor** out);

/** A dense, writable copy, cast to `dtype` unless that is #TB_DTYPE_AUTO. #TB_ORDER_ANY keeps the
 * source's memory order, so pass #TB_ORDER_C for a row-major copy of a transposed view. Fails as
 * tb_copy() does. */
TB_API tb_status tb_clone(const tb_tensor* tensor, tb_dtype dtype, tb_order order, tb_tensor** out);

/** Bits for the `needs` of tb_require(). */
enum tb_need_values {
  TB_NEED_WRITABLE = 1,            /**< Not read-only, and no element addressed twice. */
  TB_NEED_NO_NEGATIVE_STRIDES = 2, /**< As PyTorch needs. */
  TB_NEED_DENSE = 4                /**< A permutation of a contiguous tensor, as JAX needs. */
};

/** The tensor itself, with one more reference, if it meets all needs; else a copy that does.
 * #TB_DTYPE_AUTO, #TB_ORDER_ANY and an `alignment` of 0 ask for nothing; any other alignment is a
 * power of 2, in bytes. Making the copy fails as tb_copy(). */
TB_API tb_status tb_require(const tb_tensor* tensor, tb_dtype dtype, tb_order order,
                            int64_t alignment, uint32_t needs, tb_tensor** out);

/** @} */
/** @defgroup queries Queries
 * @{ */

/** The number of axes. */
TB_API tb_status tb_get_ndim(const tb_tensor* tensor, int32_t* out);
/** The extents, slowest axis first. The array is the tensor's, and lives as long as it does. */
TB_API tb_status tb_get_shape(const tb_tensor* tensor, const int64_t** out);
/** The strides in elements. The array is the tensor's, and lives as long as it does. */
TB_API tb_status tb_get_strides(const tb_tensor* tensor, const int64_t** out);
/** Writes the strides in bytes. Fails with #TB_ERROR_SHAPE if `capacity` is below the rank. */
TB_API tb_status tb_get_byte_strides(const tb_tensor* tensor, int64_t* out, int32_t capacity);
/** The element type. */
TB_API tb_status tb_get_dtype(const tb_tensor* tensor, tb_dtype* out);
/** DLPack's number for the device, and which such device. */
TB_API tb_status tb_get_device(const tb_tensor* tensor, int32_t* device_type, int32_t* device_id);
/** The number of elements. */
TB_API tb_status tb_get_count(const tb_tensor* tensor, int64_t* out);
/** The number of elements times the bytes in one. */
TB_API tb_status tb_get_nbytes(const tb_tensor* tensor, int64_t* out);
/** The address of the element whose indices are all 0, valid while the tensor lives. On devices
 * that have buffer handles in place of addresses, such as OpenCL, it is the handle. */
TB_API tb_status tb_get_data(const tb_tensor* tensor, void** out);
/** The bytes from the start of the storage to the element whose indices are all 0. */
TB_API tb_status tb_get_byte_offset(const tb_tensor* tensor, int64_t* out);
/** 1 if writing to the tensor is refused, else 0. */
TB_API tb_status tb_is_read_only(const tb_tensor* tensor, int32_t* out);
/** 1 if the elements are adjacent in row-major order, else 0. */
TB_API tb_status tb_is_contiguous(const tb_tensor* tensor, int32_t* out);
/** 1 if the elements are adjacent in column-major order, else 0. */
TB_API tb_status tb_is_f_contiguous(const tb_tensor* tensor, int32_t* out);
/** 0 if no byte belongs to an element of both, as with different columns of a matrix; else 1. Where
 * the strides are too intricate for a quick answer, it is 1. Reads no memory. Since 1.2. */
TB_API tb_status tb_may_share_memory(const tb_tensor* a, const tb_tensor* b, int32_t* out);

/** Everything about a layout. Its pointers are valid while the tensor lives. */
typedef struct tb_info {
  uint64_t size;          /**< `sizeof(tb_info)`, set by the caller. */
  void* data;             /**< As tb_get_data(). */
  const int64_t* shape;   /**< As tb_get_shape(). */
  const int64_t* strides; /**< As tb_get_strides(). */
  int64_t byte_offset;    /**< As tb_get_byte_offset(). */
  int64_t count;          /**< As tb_get_count(); 0 for an empty tensor. */
  int64_t itemsize;       /**< The bytes in one element. */
  int64_t c_step;      /**< The one stride that visits all elements in C order, if there is one. */
  int64_t f_step;      /**< The same in F order. */
  int32_t has_c_step;  /**< Whether `c_step` exists: 0 and -1 are real steps. */
  int32_t has_f_step;  /**< Whether `f_step` exists. */
  int32_t ndim;        /**< The number of axes. */
  tb_dtype dtype;      /**< The element type. */
  int32_t order;       /**< A bit of #tb_order_values for each order that is contiguous. */
  int32_t device_type; /**< DLPack's number for the device. */
  int32_t device_id;   /**< Which such device. */
  int32_t read_only;   /**< As tb_is_read_only(). */
  /** 1 if it came in DLPack's legacy struct, which cannot say that memory is read-only. Since 1.1.
   */
  int32_t unflagged;
  int32_t foreign; /**< 1 unless tblob allocated the memory. Since 1.1. */
} tb_info;

/** Fills `*out`, whose `size` the caller has set, and lowers that to the bytes filled if this
 * library is older. Fails with #TB_ERROR_VERSION if it is less than in release 1.0. */
TB_API tb_status tb_get_info(const tb_tensor* tensor, tb_info* out);

/** Reads one element into `*value`, cast to `dtype`. Fails with #TB_ERROR_INDEX, or as tb_copy().
 */
TB_API tb_status tb_get_item(const tb_tensor* tensor, const int64_t* index, int32_t ndim,
                             tb_dtype dtype, void* value);
/** Writes `*value`, which has `dtype`, to one element. Fails as tb_get_item(). */
TB_API tb_status tb_set_item(tb_tensor* tensor, const int64_t* index, int32_t ndim, tb_dtype dtype,
                             const void* value);

/** Explains the layout in words, as text. Reads no memory. */
TB_API tb_status tb_describe(const tb_tensor* tensor, char* buffer, int64_t capacity,
                             int64_t* length);
/** Prints the values as text, shortened above 1000 of them. Fails with #TB_ERROR_DEVICE. */
TB_API tb_status tb_format(const tb_tensor* tensor, char* buffer, int64_t capacity,
                           int64_t* length);

/** @} */
/** @defgroup views Views
 * A view shares its parent's memory, keeps that memory alive and works on any device. An axis that
 * is out of range or repeated fails with #TB_ERROR_INDEX.
 * @{ */

/** When a call may copy: one of #tb_copy_mode_values. */
typedef int32_t tb_copy_mode;

/** The values of #tb_copy_mode. */
enum tb_copy_mode_values TB_SIGNED {
  TB_COPY_NEVER = 0,     /**< Give a view, or fail with #TB_ERROR_NEEDS_COPY. */
  TB_COPY_IF_NEEDED = 1, /**< Give a view where there is one. */
  TB_COPY_ALWAYS = 2     /**< Give new memory. */
};

/** The same elements, in row-major order, with a new shape. One extent may be -1. Drops
 * axis names. Fails with #TB_ERROR_SHAPE or #TB_ERROR_NEEDS_COPY. */
TB_API tb_status tb_reshape(const tb_tensor* tensor, const int64_t* shape, int32_t ndim,
                            tb_tensor** out);
/** As tb_reshape(), counting elements in `order`, and copying as `copy` says. #TB_ORDER_ANY is F
 * for a tensor that is contiguous in that order alone, and else C. */
TB_API tb_status tb_reshape_with(const tb_tensor* tensor, const int64_t* shape, int32_t ndim,
                                 tb_order order, tb_copy_mode copy, tb_tensor** out);
/** Merges axes `first` to `last`, both included, into one. Fails with #TB_ERROR_NEEDS_COPY. */
TB_API tb_status tb_flatten(const tb_tensor* tensor, int32_t first, int32_t last, tb_tensor** out);
/** A view of rank `ndim`, made by merging leading axes or by adding leading axes of extent 1. Fails
 * as tb_flatten() does. */
TB_API tb_status tb_flatten_to(const tb_tensor* tensor, int32_t ndim, tb_tensor** out);
/** Three axes: all before `first`, `first` to `last`, all after `last`. Fails as tb_flatten(). */
TB_API tb_status tb_flatten_around(const tb_tensor* tensor, int32_t first, int32_t last,
                                   tb_tensor** out);
/** Axis i of the view is axis `axes[i]` of the tensor. Fails with #TB_ERROR_SHAPE on a wrong rank.
 */
TB_API tb_status tb_permute(const tb_tensor* tensor, const int32_t* axes, int32_t ndim,
                            tb_tensor** out);
/** Reverses the order of the axes, as `.T` does. */
TB_API tb_status tb_transpose(const tb_tensor* tensor, tb_tensor** out);
/** Python's `start:stop:step` on one axis. Bounds are clamped, so `INT64_MAX` and `INT64_MIN` are
 * the two open ends. A step of 0 fails with #TB_ERROR_ARGUMENT. */
TB_API tb_status tb_slice(const tb_tensor* tensor, int32_t axis, int64_t start, int64_t stop,
                          int64_t step, tb_tensor** out);
/** tb_slice() on `count` distinct axes at once. NULL for `axes` means the first `count`, and for
 * `steps`, 1 on each. Since 1.1. */
TB_API tb_status tb_slice_axes(const tb_tensor* tensor, const int32_t* axes, const int64_t* starts,
                               const int64_t* stops, const int64_t* steps, int32_t count,
                               tb_tensor** out);
/** Every window of `lengths[i]` elements along `axes[i]`, as NumPy's sliding_window_view gives
 * them: those axes count the windows, and a new last axis for each runs through one. Drops axis
 * names. Fails with #TB_ERROR_SHAPE if a window is empty or longer than its axis. Since 1.1. */
TB_API tb_status tb_sliding_windows(const tb_tensor* tensor, const int32_t* axes,
                                    const int64_t* lengths, int32_t count, tb_tensor** out);
/** Fixes one axis at `index` and removes it. */
TB_API tb_status tb_select(const tb_tensor* tensor, int32_t axis, int64_t index, tb_tensor** out);
/** Reverses the elements along one axis. */
TB_API tb_status tb_flip(const tb_tensor* tensor, int32_t axis, tb_tensor** out);
/** Repeats the tensor to `shape` by NumPy's rule, with strides of 0. Fails with #TB_ERROR_SHAPE. */
TB_API tb_status tb_broadcast_to(const tb_tensor* tensor, const int64_t* shape, int32_t ndim,
                                 tb_tensor** out);
/** Removes the listed axes. NULL with a count of 0, unlike an empty array, means every axis of
 * extent 1. Fails with #TB_ERROR_SHAPE if a listed axis has another extent. */
TB_API tb_status tb_squeeze(const tb_tensor* tensor, const int32_t* axes, int32_t count,
                            tb_tensor** out);
/** Adds an axis of extent 1, which is axis `axis` of the view. Drops axis names. */
TB_API tb_status tb_expand_dims(const tb_tensor* tensor, int32_t axis, tb_tensor** out);
/** The same bytes as another dtype. If its size differs, the last axis must be contiguous and
 * changes its extent. Fails with #TB_ERROR_DTYPE, #TB_ERROR_SHAPE or #TB_ERROR_NEEDS_COPY. */
TB_API tb_status tb_reinterpret(const tb_tensor* tensor, tb_dtype dtype, tb_tensor** out);
/** The sub-tensor that keeps the listed axes and fixes the others. `index` numbers the positions on
 * those other axes in row-major order. */
TB_API tb_status tb_along(const tb_tensor* tensor, const int32_t* axes, int32_t count,
                          int64_t index, tb_tensor** out);
/** How many sub-tensors tb_along() has for these axes. */
TB_API tb_status tb_count_along(const tb_tensor* tensor, const int32_t* axes, int32_t count,
                                int64_t* out);

/** @} */
/** @defgroup names Named axes
 * A list of names is one string. Capitals alone are a name each, as in "NHWC". Otherwise commas or
 * spaces separate the names, as in "batch,time,feature"; "HW," is the single name HW. A name has up
 * to 31 letters, digits and underscores. A name that is malformed, repeated or not the tensor's
 * fails with #TB_ERROR_NAME.
 * @{ */

/** A view whose axes have these names, by position. NULL removes the names. */
TB_API tb_status tb_with_names(const tb_tensor* tensor, const char* names, tb_tensor** out);
/** Writes the list of names as text, which is empty if there are none. */
TB_API tb_status tb_get_names(const tb_tensor* tensor, char* buffer, int64_t capacity,
                              int64_t* length);
/** The position of the axis with this name, at which to read its extent and stride. */
TB_API tb_status tb_find_axis(const tb_tensor* tensor, const char* name, int32_t* out);
/** A view with the same axes in the order of `names`. */
TB_API tb_status tb_permute_named(const tb_tensor* tensor, const char* names, tb_tensor** out);
/** A view with the same axes in the order of those of `like`. */
TB_API tb_status tb_permute_like(const tb_tensor* tensor, const tb_tensor* like, tb_tensor** out);
/** The same values, contiguous in the order of `new_names`; a view if they are already, and else a
 * copy. `old_names` names the tensor's axes, or is NULL if it has names. An added name gets extent
 * 1, and dropping an axis of another extent fails with #TB_ERROR_SHAPE. */
TB_API tb_status tb_rearrange(const tb_tensor* tensor, const char* old_names, const char* new_names,
                              tb_tensor** out);
/** tb_reshape_with() in row-major order to the shape of `like`, taking its names. */
TB_API tb_status tb_reshape_like(const tb_tensor* tensor, const tb_tensor* like, tb_copy_mode copy,
                                 tb_tensor** out);
/** Adds an axis of extent 1 called `name`, which is axis `axis` of the view. */
TB_API tb_status tb_expand_dims_named(const tb_tensor* tensor, const char* name, int32_t axis,
                                      tb_tensor** out);
/** Removes the named axes, or with NULL every axis of extent 1. Fails as tb_squeeze(). */
TB_API tb_status tb_squeeze_named(const tb_tensor* tensor, const char* names, tb_tensor** out);
/** Merges adjacent axes, the first listed being the slowest, into one called `name`. Fails with
 * #TB_ERROR_SHAPE if they are not adjacent, or with #TB_ERROR_NEEDS_COPY. */
TB_API tb_status tb_combine_axes(const tb_tensor* tensor, const char* names, const char* name,
                                 tb_copy_mode copy, tb_tensor** out);

/** @} */
/** @defgroup kernels Kernels
 * Inputs broadcast to the shape of `dst`, by name if they have names, and the result is cast to its
 * dtype. Operands may overlap: the result is as if all inputs were read first. Every kernel may
 * fail with #TB_ERROR_SHAPE, #TB_ERROR_NAME, #TB_ERROR_DTYPE, #TB_ERROR_DEVICE,
 * #TB_ERROR_READ_ONLY, #TB_ERROR_OVERLAP, or #TB_ERROR_OVERFLOW for a scalar that does not fit.
 * @{ */

/** How to run a kernel. NULL gives the defaults, and so does 0 in a field. */
typedef struct tb_options {
  uint64_t size;    /**< `sizeof(tb_options)`. */
  int32_t saturate; /**< Not 0: the final cast to an output clamps, and does not wrap. */
  int32_t threads;  /**< The most threads to use; 0 means tb_get_num_threads(). */
  void* stream;     /**< A device's stream. CPU kernels ignore it. */
  /** Not 0: that cast fails with #TB_ERROR_DTYPE if it goes to a lower kind and does not saturate.
   * As in NumPy, the kinds rise from bool through unsigned and signed integers to floats.
   * Since 1.2. */
  int32_t same_kind;
  /** Not 0: a new result is not row-major if the inputs of its rank share another memory order, but
   * has that order, as in NumPy. This spares a transpose. Since 1.2. */
  int32_t keep_order;
  const tb_pool* pool; /**< Whose threads to use; NULL means as tb_set_pool() has set. Since 1.2. */
} tb_options;

/** An elementwise operation: one of #tb_op_values. */
typedef int32_t tb_op;

/** The operations, under the names of the Python array API standard and PyTorch. */
enum tb_op_values TB_SIGNED {
  TB_OP_ADD = 0,                  /**< a + b */
  TB_OP_SUBTRACT = 1,             /**< a - b */
  TB_OP_MULTIPLY = 2,             /**< a * b */
  TB_OP_DIVIDE = 3,               /**< a / b, always in floating point */
  TB_OP_FLOOR_DIVIDE = 4,         /**< a // b */
  TB_OP_REMAINDER = 5,            /**< a % b, with the sign of b */
  TB_OP_POW = 6,                  /**< a ** b */
  TB_OP_NEGATIVE = 7,             /**< -x */
  TB_OP_POSITIVE = 8,             /**< +x */
  TB_OP_ABS = 9,                  /**< |x| */
  TB_OP_SIGN = 10,                /**< -1, 0, 1 or NaN */
  TB_OP_SQUARE = 11,              /**< x * x */
  TB_OP_RECIPROCAL = 12,          /**< 1 / x in the dtype of x */
  TB_OP_SQRT = 13,                /**< The square root */
  TB_OP_RSQRT = 14,               /**< 1 / sqrt(x) */
  TB_OP_MINIMUM = 15,             /**< The lesser, or NaN */
  TB_OP_MAXIMUM = 16,             /**< The greater, or NaN */
  TB_OP_CLIP = 17,                /**< minimum(maximum(x, low), high) */
  TB_OP_WHERE = 18,               /**< a if condition else b */
  TB_OP_CEIL = 19,                /**< Rounds up */
  TB_OP_FLOOR = 20,               /**< Rounds down */
  TB_OP_TRUNC = 21,               /**< Rounds toward zero */
  TB_OP_ROUND = 22,               /**< Rounds to nearest, ties to even */
  TB_OP_COPYSIGN = 23,            /**< |a| with the sign of b */
  TB_OP_NEXTAFTER = 24,           /**< The neighbour of a toward b */
  TB_OP_REAL = 25,                /**< The real part */
  TB_OP_IMAG = 26,                /**< The imaginary part */
  TB_OP_CONJ = 27,                /**< The complex conjugate */
  TB_OP_EQUAL = 28,               /**< a == b */
  TB_OP_NOT_EQUAL = 29,           /**< a != b */
  TB_OP_LESS = 30,                /**< a < b */
  TB_OP_LESS_EQUAL = 31,          /**< a <= b */
  TB_OP_GREATER = 32,             /**< a > b */
  TB_OP_GREATER_EQUAL = 33,       /**< a >= b */
  TB_OP_ISFINITE = 34,            /**< Neither infinite nor NaN */
  TB_OP_ISINF = 35,               /**< Infinite */
  TB_OP_ISNAN = 36,               /**< Not a number */
  TB_OP_SIGNBIT = 37,             /**< The sign bit is set */
  TB_OP_LOGICAL_AND = 38,         /**< a and b */
  TB_OP_LOGICAL_OR = 39,          /**< a or b */
  TB_OP_LOGICAL_XOR = 40,         /**< One of a and b */
  TB_OP_LOGICAL_NOT = 41,         /**< not x */
  TB_OP_BITWISE_AND = 42,         /**< a & b */
  TB_OP_BITWISE_OR = 43,          /**< a | b */
  TB_OP_BITWISE_XOR = 44,         /**< a ^ b */
  TB_OP_BITWISE_INVERT = 45,      /**< ~x */
  TB_OP_BITWISE_LEFT_SHIFT = 46,  /**< a << b */
  TB_OP_BITWISE_RIGHT_SHIFT = 47, /**< a >> b */
  TB_OP_EXP = 48,                 /**< e ** x */
  TB_OP_EXPM1 = 49,               /**< exp(x) - 1 */
  TB_OP_LOG = 50,                 /**< The natural logarithm */
  TB_OP_LOG1P = 51,               /**< log(1 + x) */
  TB_OP_LOG2 = 52,                /**< The logarithm to base 2 */
  TB_OP_LOG10 = 53,               /**< The logarithm to base 10 */
  TB_OP_LOGADDEXP = 54,           /**< log(exp(a) + exp(b)) */
  TB_OP_SIN = 55,                 /**< The sine */
  TB_OP_COS = 56,                 /**< The cosine */
  TB_OP_TAN = 57,                 /**< The tangent */
  TB_OP_ASIN = 58,                /**< The inverse sine */
  TB_OP_ACOS = 59,                /**< The inverse cosine */
  TB_OP_ATAN = 60,                /**< The inverse tangent */
  TB_OP_ATAN2 = 61,               /**< The angle of the point (b, a) */
  TB_OP_HYPOT = 62,               /**< sqrt(a * a + b * b) */
  TB_OP_SINH = 63,                /**< The hyperbolic sine */
  TB_OP_COSH = 64,                /**< The hyperbolic cosine */
  TB_OP_TANH = 65,                /**< The hyperbolic tangent */
  TB_OP_ASINH = 66,               /**< The inverse of sinh */
  TB_OP_ACOSH = 67,               /**< The inverse of cosh */
  TB_OP_ATANH = 68,               /**< The inverse of tanh */
  TB_OP_ERF = 69,                 /**< The error function */
  TB_OP_RELU = 70,                /**< maximum(x, 0) */
  TB_OP_LEAKY_RELU = 71,          /**< x if x > 0 else slope * x; slope = 0.01 */
  TB_OP_ELU = 72,                 /**< x if x > 0 else alpha * expm1(x); alpha = 1 */
  TB_OP_SIGMOID = 73,             /**< 1 / (1 + exp(-x)) */
  TB_OP_HARD_SIGMOID = 74,        /**< clip(x + 3, 0, 6) / 6 */
  TB_OP_SOFTPLUS = 75,            /**< log1p(exp(beta * x)) / beta; beta = 1, threshold = 20 */
  TB_OP_SOFTSIGN = 76,            /**< x / (1 + |x|) */
  TB_OP_SILU = 77,                /**< x * sigmoid(x) */
  TB_OP_GELU = 78,                /**< x * (1 + erf(x / sqrt(2))) / 2 */
  TB_OP_GELU_TANH = 79,           /**< gelu by its tanh approximation */
  TB_OP_FMIN = 80,                /**< The lesser, or the one that is not NaN. Since 1.2 */
  TB_OP_FMAX = 81                 /**< Likewise, the greater. Since 1.2 */
};

/** The number of operations. They are numbered from 0. */
TB_API int32_t tb_op_count(void);
/** The operation called `name`, such as "add", here or in NumPy. Fails with #TB_ERROR_NAME. */
TB_API tb_status tb_op_from_name(const char* name, tb_op* out);
/** The operation's name, a static string. */
TB_API tb_status tb_op_name(tb_op op, const char** out);
/** How many inputs the operation takes. Those past `*least` are parameters with defaults. */
TB_API tb_status tb_op_arity(tb_op op, int32_t* least, int32_t* most);

/** Copies `src` into `dst`, casting it in the same pass. */
TB_API tb_status tb_copy(tb_tensor* dst, const tb_tensor* src, const tb_options* options);
/** Sets every element to `*value`, which has `dtype`. */
TB_API tb_status tb_fill(tb_tensor* dst, tb_dtype dtype, const void* value,
                         const tb_options* options);
/** `dst = op(inputs...)`. */
TB_API tb_status tb_apply(tb_op op, tb_tensor* dst, const tb_tensor* const* inputs, int32_t count,
                          const tb_options* options);
/** Short for tb_apply() with one input. */
TB_API tb_status tb_unary(tb_op op, tb_tensor* dst, const tb_tensor* x);
/** Short for tb_apply() with two inputs. */
TB_API tb_status tb_binary(tb_op op, tb_tensor* dst, const tb_tensor* a, const tb_tensor* b);
/** As tb_apply(), into a new row-major tensor of the result's shape, dtype and names. */
TB_API tb_status tb_apply_new(tb_op op, const tb_tensor* const* inputs, int32_t count,
                              const tb_options* options, tb_tensor** out);
/** The dtype of `op(inputs...)`. Reads no tensor's elements. */
TB_API tb_status tb_result_dtype(tb_op op, const tb_tensor* const* inputs, int32_t count,
                                 tb_dtype* out);
/** The shape of any elementwise result on these inputs. Reads no memory. Fails with
 * #TB_ERROR_SHAPE if they do not broadcast, or `shape` has room for fewer than `*ndim` extents. */
TB_API tb_status tb_result_shape(const tb_tensor* const* inputs, int32_t count, int64_t* shape,
                                 int32_t capacity, int32_t* ndim);

/** Joins tensors along an existing axis, into a new row-major tensor of their promoted dtype. */
TB_API tb_status tb_concat(const tb_tensor* const* inputs, int32_t count, int32_t axis,
                           const tb_options* options, tb_tensor** out);
/** Joins tensors of one shape along a new axis, which is axis `axis` of the unnamed result. */
TB_API tb_status tb_stack(const tb_tensor* const* inputs, int32_t count, int32_t axis,
                          const tb_options* options, tb_tensor** out);
/** As tb_concat(), into `dst`, which has exactly the result's shape. Each input is cast straight to
 * the dtype of `dst`. Since 1.1. */
TB_API tb_status tb_concat_into(tb_tensor* dst, const tb_tensor* const* inputs, int32_t count,
                                int32_t axis, const tb_options* options);
/** As tb_stack(), in the manner of tb_concat_into(). Since 1.1. */
TB_API tb_status tb_stack_into(tb_tensor* dst, const tb_tensor* const* inputs, int32_t count,
                               int32_t axis, const tb_options* options);

/** A caller's kernel: computes `length` elements of `out` from those of each of `inputs`.
 *
 * The runs are contiguous and aligned for their dtypes, and `out` overlaps no input. It is called
 * from several threads at once, on runs in any order, and must not unwind. */
typedef void (*tb_map_fn)(void* out, const void* const* inputs, int64_t length, void* context);

/** Runs `function` over `dst` and up to 64 inputs. It sees the inputs cast to `input_dtypes` and
 * produces `out_dtype`; NULL and #TB_DTYPE_AUTO mean the tensors' own dtypes. */
TB_API tb_status tb_map(tb_map_fn function, void* context, tb_tensor* dst, tb_dtype out_dtype,
                        const tb_tensor* const* inputs, const tb_dtype* input_dtypes, int32_t count,
                        const tb_options* options);

/** @} */
/** @defgroup reductions Reductions and scans
 * Since 1.1. They follow the rules of kernels, except that `dst` has exactly the result's shape.
 * They also fail with #TB_ERROR_INDEX for an axis that is out of range or repeated, and with
 * #TB_ERROR_SHAPE for a minimum or maximum of no elements.
 * @{ */

/** A reduction or a scan: one of #tb_reduction_values. */
typedef int32_t tb_reduction;

/** The reductions and scans, under the names of the Python array API standard. */
enum tb_reduction_values TB_SIGNED {
  TB_REDUCE_SUM = 0,            /**< The sum, in 64 bits for integers and bool */
  TB_REDUCE_PROD = 1,           /**< The product, likewise */
  TB_REDUCE_MEAN = 2,           /**< The mean, in float64 for integers and bool */
  TB_REDUCE_VAR = 3,            /**< The variance, likewise */
  TB_REDUCE_STD = 4,            /**< The standard deviation, likewise */
  TB_REDUCE_MIN = 5,            /**< The least element, or NaN */
  TB_REDUCE_MAX = 6,            /**< The greatest element, or NaN */
  TB_REDUCE_ARGMIN = 7,         /**< The int64 index of the first NaN, or else of the first least */
  TB_REDUCE_ARGMAX = 8,         /**< Likewise, of the first greatest */
  TB_REDUCE_ANY = 9,            /**< Whether any element is not 0 */
  TB_REDUCE_ALL = 10,           /**< Whether no element is 0 */
  TB_REDUCE_COUNT_NONZERO = 11, /**< How many elements are not 0, as int64 */
  TB_REDUCE_CUMULATIVE_SUM = 12,  /**< The running sum along one axis */
  TB_REDUCE_CUMULATIVE_PROD = 13, /**< The running product along one axis */
  TB_REDUCE_NANSUM = 14,  /**< The sum of the elements that are not NaN. From here on, since 1.2 */
  TB_REDUCE_NANMEAN = 15, /**< Their mean */
  TB_REDUCE_NANVAR = 16,  /**< Their variance */
  TB_REDUCE_NANSTD = 17,  /**< Their standard deviation */
  TB_REDUCE_NANMIN = 18,  /**< The least of them, or NaN if there is none */
  TB_REDUCE_NANMAX = 19,  /**< Likewise, the greatest */
  TB_REDUCE_LOGSUMEXP = 20,  /**< log(sum(exp(x))), without overflow */
  TB_REDUCE_SOFTMAX = 21,    /**< exp(x) / sum(exp(x)), in the shape of x */
  TB_REDUCE_LOG_SOFTMAX = 22 /**< The logarithm of that */
};

/** What a reduction takes beside its input. NULL, or 0 in every field, reduces all axes. A field
 * that the reduction does not take must be 0. */
typedef struct tb_reduce_options {
  uint64_t size;           /**< `sizeof(tb_reduce_options)`. */
  const int32_t* axes;     /**< The axes to reduce, by position. NULL means all: see `has_axes`. */
  const char* names;       /**< The axes to reduce by name, in place of `axes` or beside them. */
  const tb_dtype* dtype;   /**< For sums, products, mean, var and std: the dtype to compute in. */
  double correction;       /**< For var and std: what to subtract from the number of elements. */
  int32_t axis_count;      /**< The length of `axes`. */
  int32_t keepdims;        /**< Not 0: the reduced axes stay, with extent 1. Not for scans. */
  int32_t include_initial; /**< Not 0: a scan starts with its 0 or 1, and is one element longer. */
  int32_t reserved;        /**< 0. */
  /** Only the elements count at which this, broadcast to the input, is not 0. Not for scans, argmin
   * and argmax. Since 1.2. */
  const tb_tensor* where;
  /** One more element, of rank 0, for sums, products, minima and maxima. The last two need it with
   * `where`. Since 1.2. */
  const tb_tensor* initial;
  /** Not 0: `axes` is a list even if it is NULL, as that of an empty vector or slice may be. An
   * empty list reduces no axis. Since 1.2. */
  int64_t has_axes;
} tb_reduce_options;

/** `dst = reduction(x)`. */
TB_API tb_status tb_reduce(tb_reduction reduction, tb_tensor* dst, const tb_tensor* x,
                           const tb_reduce_options* how, const tb_options* options);
/** As tb_reduce(), into a new row-major tensor that keeps the names of the remaining axes. */
TB_API tb_status tb_reduce_new(tb_reduction reduction, const tb_tensor* x,
                               const tb_reduce_options* how, const tb_options* options,
                               tb_tensor** out);

/** @} */
/** @defgroup indexing Indices, masks and padding
 * Since 1.1. They follow the rules of kernels, except that `dst` has exactly the result's shape,
 * and they move elements of any dtype. New tensors are row-major. Indices have any integer dtype.
 * One that is out of range fails with #TB_ERROR_INDEX, and the message names it.
 * @{ */

/** Bits for the `flags` of tb_take() and tb_put(). */
enum tb_index_flag_values {
  /** As take_along_axis: the indices have the tensor's rank, and broadcast with its other axes. */
  TB_INDEX_ALONG_AXIS = 1,
  TB_INDEX_CLIP = 2, /**< An index below 0 or past the end is the first or the last. */
  TB_INDEX_WRAP = 4, /**< Indices count modulo the extent. */
  /** Indices count all elements in row-major order, and `axis` is ignored. Since 1.2. */
  TB_INDEX_FLAT = 8,
  /** A put adds each value to what is there, in a fixed order. From here on, since 1.2. */
  TB_INDEX_ADD = 16,
  TB_INDEX_MULTIPLY = 32, /**< Likewise, it multiplies. */
  TB_INDEX_MINIMUM = 64,  /**< It keeps the lesser. */
  TB_INDEX_MAXIMUM = 128  /**< It keeps the greater. */
};

/** `dst = x[..., indices, ...]`: the axes of `indices` stand in place of `axis`. */
TB_API tb_status tb_take(tb_tensor* dst, const tb_tensor* x, const tb_tensor* indices, int32_t axis,
                         uint32_t flags, const tb_options* options);
/** As tb_take(), into a new tensor. */
TB_API tb_status tb_take_new(const tb_tensor* x, const tb_tensor* indices, int32_t axis,
                             uint32_t flags, const tb_options* options, tb_tensor** out);
/** `dst[..., indices, ...] = values`, which broadcast to the shape that tb_take() would give. Of
 * several writes to one element, the last in row-major order wins, unless a flag combines them. */
TB_API tb_status tb_put(tb_tensor* dst, const tb_tensor* indices, const tb_tensor* values,
                        int32_t axis, uint32_t flags, const tb_options* options);
/** `x[..., arrays[0], arrays[1], ...]`, from `axis` on. An array of integers stands for one axis,
 * and a bool mask for as many as it has. They broadcast together, and their axes stand in place of
 * those. `flags` may clip or wrap. Since 1.2. */
TB_API tb_status tb_take_at(const tb_tensor* x, const tb_tensor* const* arrays, int32_t count,
                            int32_t axis, uint32_t flags, const tb_options* options,
                            tb_tensor** out);
/** Writes `values` where tb_take_at() would read, as tb_put() does. No other element is written, so
 * other threads may write those meanwhile. Since 1.2. */
TB_API tb_status tb_put_at(tb_tensor* dst, const tb_tensor* const* arrays, int32_t count,
                           const tb_tensor* values, int32_t axis, uint32_t flags,
                           const tb_options* options);
/** `x[..., mask, ...]`. The mask has the extents of `x` from `axis` on, for as many axes as it has,
 * or the call fails with #TB_ERROR_INDEX. Those become one axis, with an entry for each element of
 * the mask that is not 0, in row-major order. */
TB_API tb_status tb_compress(const tb_tensor* x, const tb_tensor* mask, int32_t axis,
                             const tb_options* options, tb_tensor** out);
/** The int64 indices of the elements that are not 0, in row-major order: a row for each axis of
 * `x`, and a column for each element. Fails with #TB_ERROR_SHAPE on rank 0. */
TB_API tb_status tb_nonzero(const tb_tensor* x, const tb_options* options, tb_tensor** out);

/** What fills a border: one of #tb_pad_mode_values. */
typedef int32_t tb_pad_mode;

/** NumPy's modes, each with what it makes of `a b c` and widths of 2. Wider borders repeat the
 * pattern. */
enum tb_pad_mode_values TB_SIGNED {
  TB_PAD_CONSTANT = 0,  /**< `v v a b c v v` */
  TB_PAD_EDGE = 1,      /**< `a a a b c c c` */
  TB_PAD_REFLECT = 2,   /**< `c b a b c b a` */
  TB_PAD_SYMMETRIC = 3, /**< `b a a b c c b` */
  TB_PAD_WRAP = 4       /**< `b c a b c a b` */
};

/** `x` with `before[i]` and `after[i]` more elements around each axis i. `value` is only for
 * #TB_PAD_CONSTANT: it broadcasts to `dst`, and NULL means 0. If `x` is the middle of `dst`
 * already, only the borders are written. A negative width, or a border that would repeat an axis of
 * no elements, fails with #TB_ERROR_SHAPE. */
TB_API tb_status tb_pad(tb_tensor* dst, const tb_tensor* x, const int64_t* before,
                        const int64_t* after, int32_t ndim, tb_pad_mode mode,
                        const tb_tensor* value, const tb_options* options);
/** As tb_pad(), into a new tensor. */
TB_API tb_status tb_pad_new(const tb_tensor* x, const int64_t* before, const int64_t* after,
                            int32_t ndim, tb_pad_mode mode, const tb_tensor* value,
                            const tb_options* options, tb_tensor** out);
/** A new tensor with `counts[i]` copies of `x` along each of the last `ndim` axes. If `x` has
 * fewer, it gains leading ones and loses its axis names. */
TB_API tb_status tb_tile(const tb_tensor* x, const int64_t* counts, int32_t ndim,
                         const tb_options* options, tb_tensor** out);
/** A new tensor in which each entry along `axis` is repeated. `counts` has one integer for all of
 * them, or one for each. */
TB_API tb_status tb_repeat(const tb_tensor* x, const tb_tensor* counts, int32_t axis,
                           const tb_options* options, tb_tensor** out);
/** A new tensor whose elements have moved `shifts[i]` places along `axes[i]`, wrapping around.
 */
TB_API tb_status tb_roll(const tb_tensor* x, const int32_t* axes, const int64_t* shifts,
                         int32_t count, const tb_options* options, tb_tensor** out);

/** @} */
/** @defgroup expressions Fused expressions
 * @{ */

/** A parsed expression. It is immutable, and runs on inputs of any shapes and dtypes. */
typedef struct tb_expr tb_expr;

/** Parses `text`, such as "(x - mean) / std", whose inputs are called `names`. Commas separate
 * several outputs. Fails with #TB_ERROR_SYNTAX, giving the column, or with #TB_ERROR_NAME if
 * `names` are not distinct identifiers. Release the result with tb_expr_release(). */
TB_API tb_status tb_expr_parse(const char* text, const char* const* names, int32_t count,
                               tb_expr** out);
/** Writes, as text with commas between them, the names that `text` reads and does not assign, and
 * so may have as inputs. `pi`, `e`, `inf` and `nan` count too. Fails with #TB_ERROR_SYNTAX.
 * Since 1.2. */
TB_API tb_status tb_expr_find_inputs(const char* text, char* buffer, int64_t capacity,
                                     int64_t* length);
/** Frees an expression. NULL is fine. */
TB_API void tb_expr_release(tb_expr* expr);
/** The number of outputs. */
TB_API tb_status tb_expr_output_count(const tb_expr* expr, int32_t* out);
/** Computes all outputs, which have one shape, in one pass. Fails as any kernel. If the expression
 * reduces, indexes, moves or packs elements, each output has the shape of its own formula, and it
 * fails as tb_reduce() or tb_take(). */
TB_API tb_status tb_expr_run(const tb_expr* expr, tb_tensor* const* dsts, int32_t dst_count,
                             const tb_tensor* const* inputs, int32_t count,
                             const tb_options* options);
/** As tb_expr_run(), into `out_count` new row-major tensors. */
TB_API tb_status tb_expr_run_new(const tb_expr* expr, const tb_tensor* const* inputs, int32_t count,
                                 const tb_options* options, tb_tensor** outs, int32_t out_count);
/** Writes the dtype of each output. Reads no tensor's elements. */
TB_API tb_status tb_expr_result_dtypes(const tb_expr* expr, const tb_tensor* const* inputs,
                                       int32_t count, tb_dtype* outs, int32_t out_count);
/** Writes the shape that tb_expr_run_new() gives output number `output`, as tb_result_shape() does.
 * Since 1.1. */
TB_API tb_status tb_expr_result_shape(const tb_expr* expr, const tb_tensor* const* inputs,
                                      int32_t count, int32_t output, int64_t* shape,
                                      int32_t capacity, int32_t* ndim);
/** Explains, as text, the plan that tb_expr_run() would follow, and fails as it would. A copy is
 * planned as the expression "x" is, and an operation as "add(x, y)" is. */
TB_API tb_status tb_expr_explain(const tb_expr* expr, tb_tensor* const* dsts, int32_t dst_count,
                                 const tb_tensor* const* inputs, int32_t count,
                                 const tb_options* options, char* buffer, int64_t capacity,
                                 int64_t* length);

/** @} */
/** @defgroup graphs Graphs
 * A variable is a tensor that has a shape, axis names and a dtype, but no values yet. Each
 * operation on variables makes a new one, and fails at once, naming its inputs, where the same call
 * on tensors would. Variables are mutable, so only one thread at a time may use or release those
 * that are connected. A compiled graph no longer depends on them, and any number of threads may run
 * it.
 * @{ */

/** A reference-counted node of a graph. It keeps its inputs alive, but not its readers. */
typedef struct tb_var tb_var;
/** A compiled graph. */
typedef struct tb_graph tb_graph;

/** Adds a reference. NULL is fine. */
TB_API void tb_var_retain(tb_var* var);
/** Drops a reference. NULL is fine. */
TB_API void tb_var_release(tb_var* var);

/** A variable whose values are given when the graph runs. `name` and `axis_names` may be NULL. */
TB_API tb_status tb_var_input(const char* name, const int64_t* shape, int32_t ndim,
                              const char* axis_names, tb_dtype dtype, tb_var** out);
/** A variable that reads `tensor`, whose memory it shares. A weak scalar stays weak. */
TB_API tb_status tb_var_constant(const tb_tensor* tensor, tb_var** out);
/** Records tb_apply_new(). */
TB_API tb_status tb_var_apply(tb_op op, tb_var* const* inputs, int32_t count, tb_var** out);
/** Records tb_reduce_new(). Since 1.1. */
TB_API tb_status tb_var_reduce(tb_reduction reduction, tb_var* var, const tb_reduce_options* how,
                               tb_var** out);
/** Records a cast. */
TB_API tb_status tb_var_cast(tb_var* var, tb_dtype dtype, tb_var** out);
/** Records tb_slice(). Since 1.1. */
TB_API tb_status tb_var_slice(tb_var* var, int32_t axis, int64_t start, int64_t stop, int64_t step,
                              tb_var** out);
/** Records tb_select(). Since 1.1. */
TB_API tb_status tb_var_select(tb_var* var, int32_t axis, int64_t index, tb_var** out);
/** Records tb_flip(). Since 1.1. */
TB_API tb_status tb_var_flip(tb_var* var, int32_t axis, tb_var** out);
/** Records tb_broadcast_to(). Since 1.1. */
TB_API tb_status tb_var_broadcast_to(tb_var* var, const int64_t* shape, int32_t ndim, tb_var** out);
/** Records tb_permute(). Since 1.1. */
TB_API tb_status tb_var_permute(tb_var* var, const int32_t* axes, int32_t ndim, tb_var** out);
/** Records tb_permute_named(). */
TB_API tb_status tb_var_permute_named(tb_var* var, const char* names, tb_var** out);
/** Records tb_rearrange(). */
TB_API tb_status tb_var_rearrange(tb_var* var, const char* names, tb_var** out);
/** Records a row-major reshape, which copies where it must. `names` may be NULL. */
TB_API tb_status tb_var_reshape(tb_var* var, const int64_t* shape, int32_t ndim, const char* names,
                                tb_var** out);
/** Records tb_with_names(). */
TB_API tb_status tb_var_with_names(tb_var* var, const char* names, tb_var** out);
/** Records tb_expand_dims_named(). */
TB_API tb_status tb_var_expand_dims_named(tb_var* var, const char* name, int32_t axis,
                                          tb_var** out);
/** Records tb_squeeze_named(). */
TB_API tb_status tb_var_squeeze_named(tb_var* var, const char* names, tb_var** out);
/** Records tb_combine_axes(), which copies where it must. */
TB_API tb_status tb_var_combine_axes(tb_var* var, const char* names, const char* name,
                                     tb_var** out);
/** Records an expression, with a variable for each of its inputs, and gives one for each output. So
 * variables have every operation that text has: pads, rolls, joins and takes too. Since 1.2. */
TB_API tb_status tb_expr_record(const tb_expr* expr, tb_var* const* inputs, int32_t count,
                                tb_var** outs, int32_t out_count);

/** Sets the name under which messages and listings show the variable. */
TB_API tb_status tb_var_set_name(tb_var* var, const char* name);
/** Writes the variable's name as text. */
TB_API tb_status tb_var_get_name(const tb_var* var, char* buffer, int64_t capacity,
                                 int64_t* length);
/** Writes the list of axis names as text. */
TB_API tb_status tb_var_get_axis_names(const tb_var* var, char* buffer, int64_t capacity,
                                       int64_t* length);
/** Writes the extents. Fails with #TB_ERROR_SHAPE if `capacity` is below the rank. */
TB_API tb_status tb_var_get_shape(const tb_var* var, int64_t* shape, int32_t capacity,
                                  int32_t* ndim);
/** The extent of a named axis, and its stride in row-major order. Fails with #TB_ERROR_NAME. */
TB_API tb_status tb_var_get_axis(const tb_var* var, const char* name, int64_t* extent,
                                 int64_t* stride);
/** The element type. */
TB_API tb_status tb_var_get_dtype(const tb_var* var, tb_dtype* out);
/** The static name of the operator that makes the variable, such as "add", "cast" or "constant";
 * NULL for an input. Each operator has one output, so the calls below identify it by that variable.
 */
TB_API tb_status tb_var_get_operator(const tb_var* var, const char** out);
/** The inputs of the operator that makes the variable. `*count` is their number, and the first
 * `capacity` of them are written to `outs` as new references. */
TB_API tb_status tb_var_get_inputs(const tb_var* var, tb_var** outs, int32_t capacity,
                                   int32_t* count);
/** The variables whose operators read this one, each once, in the manner of tb_var_get_inputs(). */
TB_API tb_status tb_var_get_readers(const tb_var* var, tb_var** outs, int32_t capacity,
                                    int32_t* count);
/** Makes every reader of `var` read `other`. If `other` is an input, it also takes over the
 * operator that made `var`, and with it that one's shape and dtype. Everything downstream gets its
 * shape and dtype anew.
 *
 * Fails with #TB_ERROR_SHAPE if `check` is not 0 and the two differ in shape or axis names, with
 * #TB_ERROR_GRAPH if there would be a cycle, or as an operator downstream does on `other`. */
TB_API tb_status tb_var_replace(tb_var* var, tb_var* other, int32_t check);

/** Compiles what 1 to 32 `outputs` need. Any variable can be one of `inputs`, and its operator is
 * then left out. Fails with #TB_ERROR_GRAPH if an input is missing or repeated. Release the result
 * with tb_graph_release(). */
TB_API tb_status tb_graph_compile(tb_var* const* inputs, int32_t input_count,
                                  tb_var* const* outputs, int32_t output_count, tb_graph** out);
/** Frees a graph, and the temporaries that it keeps between runs. NULL is fine. */
TB_API void tb_graph_release(tb_graph* graph);
/** Computes the outputs into `dsts`. Each tensor has the shape of its variable, matched by name if
 * both have names, and each input has its dtype. Fails with #TB_ERROR_GRAPH on a wrong number of
 * inputs, or as any kernel. */
TB_API tb_status tb_graph_run(const tb_graph* graph, tb_tensor* const* dsts, int32_t dst_count,
                              const tb_tensor* const* inputs, int32_t count,
                              const tb_options* options);
/** As tb_graph_run(), into `out_count` new row-major tensors. */
TB_API tb_status tb_graph_run_new(const tb_graph* graph, const tb_tensor* const* inputs,
                                  int32_t count, const tb_options* options, tb_tensor** outs,
                                  int32_t out_count);
/** Lists, as text, the variables, and the plan that would run on row-major tensors. */
TB_API tb_status tb_graph_format(const tb_graph* graph, char* buffer, int64_t capacity,
                                 int64_t* length);
/** Lists the variables in Graphviz's DOT language. */
TB_API tb_status tb_graph_format_dot(const tb_graph* graph, char* buffer, int64_t capacity,
                                     int64_t* length);

/** @} */

#undef TB_SIGNED
#ifdef __cplusplus
}
#endif

#endif
