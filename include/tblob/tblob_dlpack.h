/** @file
 * Exchanging tensors through DLPack 1.1 or later. The rules of tblob.h hold here too.
 */
#ifndef TBLOB_TBLOB_DLPACK_H
#define TBLOB_TBLOB_DLPACK_H

#include <dlpack/dlpack.h>

#include "tblob/tblob.h"

#ifdef __cplusplus
extern "C" {
#endif

/** @defgroup dlpack DLPack
 * No call here reads or copies elements. An import copies the shape and strides, and fails with
 * #TB_ERROR_DTYPE, #TB_ERROR_DEVICE, #TB_ERROR_SHAPE or #TB_ERROR_OVERFLOW if they describe no
 * tensor. An export always has strides, and a `byte_offset` of 0 where `data` is an address.
 * @{ */

/** A tensor over memory that the caller keeps alive, for its views and their exports too.
 * `dlpack_flags` are those of `DLManagedTensorVersioned`, such as the read-only bit. */
TB_API tb_status tb_from_dltensor(const DLTensor* borrowed, uint64_t dlpack_flags, tb_tensor** out);
/** Describes the tensor in `*out`, whose pointers are valid while the tensor lives. A `DLTensor`
 * has no flags, so ask tb_is_read_only() before writing through it. */
TB_API tb_status tb_to_dltensor(const tb_tensor* tensor, DLTensor* out);

/** Takes over `owned`, but only on success. Its deleter runs once, on the thread that drops the
 * last reference; that of tblob's own export, at once. Fails with #TB_ERROR_VERSION on another
 * major version of DLPack. */
TB_API tb_status tb_from_dlpack(struct DLManagedTensorVersioned* owned, tb_tensor** out);
/** An export that keeps the memory alive until its receiver calls its deleter. */
TB_API tb_status tb_to_dlpack(const tb_tensor* tensor, struct DLManagedTensorVersioned** out);

/** As tb_from_dlpack(), for the struct of DLPack before 1.0. */
TB_API tb_status tb_from_dlpack_legacy(DLManagedTensor* owned, tb_tensor** out);
/** As tb_to_dlpack(). That struct has no flags, so this may fail with #TB_ERROR_READ_ONLY. */
TB_API tb_status tb_to_dlpack_legacy(const tb_tensor* tensor, DLManagedTensor** out);

/** The dtype for a DLPack type. Types outside #tb_dtype_values can be viewed, copied and exchanged.
 * Fails with #TB_ERROR_DTYPE if an element is not a whole number of bytes. */
TB_API tb_status tb_dtype_from_dlpack(const DLDataType* type, tb_dtype* out);
/** The DLPack type for a dtype. Fails with #TB_ERROR_DTYPE. */
TB_API tb_status tb_dtype_to_dlpack(tb_dtype dtype, DLDataType* out);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
