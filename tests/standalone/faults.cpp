// Every C function under failing allocations and bad arguments. Standard input is nm's list of the
// library's symbols, so that a function without an entry here is a failure.
#include "faults.hpp"

#include <cstdlib>
#include <new>

namespace {

using namespace tblob::faults;

void* allocate(std::size_t bytes, std::size_t alignment) noexcept {
  constexpr std::size_t kImpossible = std::size_t{1} << 32;
  void* block = nullptr;
  if (bytes >= kImpossible || (allocations_until_failure >= 0 && allocations_until_failure-- == 0))
    return nullptr;
  live_blocks += posix_memalign(&block, alignment, bytes) == 0 ? 1 : 0;
  return block;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

void deallocate(void* block) noexcept {
  live_blocks -= block != nullptr ? 1 : 0;
  std::free(block);
}

void zero_run(void* out, const void* const* /*inputs*/, std::int64_t length, void* /*context*/) {
  std::memset(out, 0, length);
}

#define NULLABLE(...) (std::set<std::size_t>{__VA_ARGS__})
#define TRY(function, nullable, ...)          \
  try_function(#function, nullable, function, \
               []([[maybe_unused]] Fixture& f) { return arguments_for(function, __VA_ARGS__); })

void try_functions_with_a_status() {
  TRY(tb_set_num_threads, NULLABLE(), 1);
  TRY(tb_set_reuse_limit, NULLABLE(), 1 << 29);
  TRY(tb_dtype_name, NULLABLE(3), TB_BOOL, f.text.data(), 4096, f.numbers.data());
  TRY(tb_dtype_from_name, NULLABLE(), "int8", f.ints.data());
  TRY(tb_dtype_itemsize, NULLABLE(), TB_BOOL, f.numbers.data());
  TRY(tb_empty, NULLABLE(), f.shape.data(), 9, TB_INT8, TB_ORDER_F, f.tensors_out.data());
  TRY(tb_zeros, NULLABLE(), f.shape.data(), 9, TB_INT8, TB_ORDER_C, f.tensors_out.data());
  TRY(tb_full, NULLABLE(), f.shape.data(), 9, TB_INT8, TB_ORDER_C, f.value.data(),
      f.tensors_out.data());
  TRY(tb_empty_pitched, NULLABLE(), f.shape.data(), 9, TB_INT8, 128, f.tensors_out.data());
  TRY(tb_empty_like, NULLABLE(), f.x.get(), TB_INT8, TB_ORDER_ANY, f.tensors_out.data());
  TRY(tb_arange, NULLABLE(), 0, 9, 2, TB_INT8, f.tensors_out.data());
  TRY(tb_arange_float, NULLABLE(), 0, 9, 2, TB_FLOAT16, f.tensors_out.data());
  TRY(tb_scalar_int, NULLABLE(), 1, f.tensors_out.data());
  TRY(tb_scalar_uint, NULLABLE(), 1, f.tensors_out.data());
  TRY(tb_scalar_float, NULLABLE(), 1, f.tensors_out.data());
  TRY(tb_scalar_complex, NULLABLE(), 1, 2, f.tensors_out.data());
  TRY(tb_scalar_bool, NULLABLE(), 1, f.tensors_out.data());
  TRY(tb_wrap, NULLABLE(4), f.text.data(), f.shape.data(), 9, TB_UINT8, &f.wrap,
      f.tensors_out.data());
  TRY(tb_clone, NULLABLE(), f.x.get(), TB_INT8, TB_ORDER_F, f.tensors_out.data());
  TRY(tb_require, NULLABLE(), f.x.get(), TB_DTYPE_AUTO, TB_ORDER_C, 64, 1, f.tensors_out.data());
  TRY(tb_get_ndim, NULLABLE(), f.x.get(), f.ints.data());
  TRY(tb_get_shape, NULLABLE(), f.x.get(), &f.borrowed);
  TRY(tb_get_strides, NULLABLE(), f.x.get(), &f.borrowed);
  TRY(tb_get_byte_strides, NULLABLE(), f.x.get(), f.numbers.data(), 9);
  TRY(tb_get_dtype, NULLABLE(), f.x.get(), f.ints.data());
  TRY(tb_get_device, NULLABLE(), f.x.get(), f.ints.data(), &f.ints[1]);
  TRY(tb_get_count, NULLABLE(), f.x.get(), f.numbers.data());
  TRY(tb_get_nbytes, NULLABLE(), f.x.get(), f.numbers.data());
  TRY(tb_get_data, NULLABLE(), f.x.get(), &f.address);
  TRY(tb_get_byte_offset, NULLABLE(), f.x.get(), f.numbers.data());
  TRY(tb_is_read_only, NULLABLE(), f.x.get(), f.ints.data());
  TRY(tb_is_contiguous, NULLABLE(), f.x.get(), f.ints.data());
  TRY(tb_is_f_contiguous, NULLABLE(), f.x.get(), f.ints.data());
  TRY(tb_get_info, NULLABLE(), f.x.get(), &f.info);
  TRY(tb_get_item, NULLABLE(), f.x.get(), f.numbers.data(), 9, TB_FLOAT64, f.value.data());
  TRY(tb_count_along, NULLABLE(), f.x.get(), f.axes.data(), 2, f.numbers.data());
  TRY(tb_find_axis, NULLABLE(), f.x.get(), "H", f.ints.data());
  TRY(tb_to_dltensor, NULLABLE(), f.x.get(), &f.dltensor);
  TRY(tb_to_dlpack, NULLABLE(), f.x.get(), &f.versioned_out);
  TRY(tb_to_dlpack_legacy, NULLABLE(), f.x.get(), &f.legacy_out);
  TRY(tb_set_item, NULLABLE(), f.dst.get(), f.numbers.data(), 9, TB_FLOAT64, f.value.data());
  TRY(tb_describe, NULLABLE(3), f.x.get(), f.text.data(), 4096, f.numbers.data());
  TRY(tb_format, NULLABLE(3), f.misfits[0].get(), f.text.data(), 4096, f.numbers.data());
  TRY(tb_get_names, NULLABLE(3), f.x.get(), f.text.data(), 4096, f.numbers.data());
  TRY(tb_reshape, NULLABLE(), f.x.get(), f.shape.data(), 9, f.tensors_out.data());
  TRY(tb_reshape_with, NULLABLE(), f.x.get(), f.shape.data(), 9, TB_ORDER_F, TB_COPY_ALWAYS,
      f.tensors_out.data());
  TRY(tb_flatten, NULLABLE(), f.x.get(), 0, 1, f.tensors_out.data());
  TRY(tb_flatten_to, NULLABLE(), f.x.get(), 10, f.tensors_out.data());
  TRY(tb_permute, NULLABLE(), f.x.get(), f.axes.data(), 9, f.tensors_out.data());
  TRY(tb_transpose, NULLABLE(), f.x.get(), f.tensors_out.data());
  TRY(tb_slice, NULLABLE(), f.x.get(), 8, 1, 9, 2, f.tensors_out.data());
  TRY(tb_select, NULLABLE(), f.x.get(), 0, 1, f.tensors_out.data());
  TRY(tb_flip, NULLABLE(), f.x.get(), 0, f.tensors_out.data());
  TRY(tb_broadcast_to, NULLABLE(), f.x.get(), f.shape.data(), 9, f.tensors_out.data());
  TRY(tb_squeeze, NULLABLE(), f.x.get(), f.axes.data(), 2, f.tensors_out.data());
  TRY(tb_expand_dims, NULLABLE(), f.x.get(), 1, f.tensors_out.data());
  TRY(tb_reinterpret, NULLABLE(), f.x.get(), TB_INT32, f.tensors_out.data());
  TRY(tb_along, NULLABLE(), f.x.get(), f.axes.data(), 8, 1, f.tensors_out.data());
  TRY(tb_with_names, NULLABLE(1), f.x.get(), "RSTUVWXYZ", f.tensors_out.data());
  TRY(tb_permute_named, NULLABLE(), f.x.get(), "WHGFEDCBA", f.tensors_out.data());
  TRY(tb_permute_like, NULLABLE(), f.x.get(), f.dst.get(), f.tensors_out.data());
  TRY(tb_rearrange, NULLABLE(1), f.x.get(), "ABCDEFGHW", "WHA", f.tensors_out.data());
  TRY(tb_reshape_like, NULLABLE(), f.x.get(), f.dst.get(), TB_COPY_ALWAYS, f.tensors_out.data());
  TRY(tb_expand_dims_named, NULLABLE(), f.x.get(), "T", 0, f.tensors_out.data());
  TRY(tb_squeeze_named, NULLABLE(1), f.x.get(), "B", f.tensors_out.data());
  TRY(tb_combine_axes, NULLABLE(), f.x.get(), "WH", "K", TB_COPY_IF_NEEDED, f.tensors_out.data());
  TRY(tb_flatten_around, NULLABLE(), f.x.get(), 1, 7, f.tensors_out.data());
  TRY(tb_op_from_name, NULLABLE(), "add", f.ints.data());
  TRY(tb_op_name, NULLABLE(), TB_OP_ADD, &f.static_text);
  TRY(tb_op_arity, NULLABLE(), TB_OP_ELU, f.ints.data(), &f.ints[1]);
  TRY(tb_copy, NULLABLE(2), f.dst.get(), f.overlapping.get(), &f.options);
  TRY(tb_fill, NULLABLE(3), f.dst.get(), TB_FLOAT64, f.value.data(), &f.options);
  TRY(tb_apply, NULLABLE(4), TB_OP_POW, f.dst.get(), f.inputs.data(), 2, &f.options);
  TRY(tb_unary, NULLABLE(), TB_OP_EXP, f.dst.get(), f.x.get());
  TRY(tb_binary, NULLABLE(), TB_OP_ADD, f.dst.get(), f.x.get(), f.overlapping.get());
  TRY(tb_apply_new, NULLABLE(3), TB_OP_LESS, f.inputs.data(), 2, &f.options, f.tensors_out.data());
  TRY(tb_result_dtype, NULLABLE(), TB_OP_ADD, f.inputs.data(), 2, f.ints.data());
  TRY(tb_result_shape, NULLABLE(), f.inputs.data(), 2, f.numbers.data(), 9, f.ints.data());
  TRY(tb_concat, NULLABLE(3), f.inputs.data(), 2, 7, &f.options, f.tensors_out.data());
  TRY(tb_stack, NULLABLE(3), f.inputs.data(), 2, 0, &f.options, f.tensors_out.data());
  TRY(tb_map, NULLABLE(1, 5, 7), zero_run, nullptr, f.dst.get(), TB_DTYPE_AUTO, f.inputs.data(),
      f.ints.data(), 2, &f.options);
  TRY(tb_expr_parse, NULLABLE(), "a * (b + 2.5), -a", f.names.data(), 2, &f.expr_out);
  TRY(tb_expr_output_count, NULLABLE(), f.expr.get(), f.ints.data());
  TRY(tb_expr_run, NULLABLE(5), f.expr.get(), f.dsts.data(), 2, f.inputs.data(), 2, &f.options);
  TRY(tb_expr_run_new, NULLABLE(3), f.expr.get(), f.inputs.data(), 2, &f.options,
      f.tensors_out.data(), 2);
  TRY(tb_expr_result_dtypes, NULLABLE(), f.expr.get(), f.inputs.data(), 2, f.ints.data(), 2);
  TRY(tb_expr_result_shape, NULLABLE(), f.expr.get(), f.inputs.data(), 2, 1, f.numbers.data(), 9,
      f.ints.data());
  TRY(tb_reduce, NULLABLE(3, 4), TB_REDUCE_CUMULATIVE_SUM, f.dst.get(), f.overlapping.get(), &f.how,
      &f.options);
  TRY(tb_reduce_new, NULLABLE(2, 3), TB_REDUCE_STD, f.x.get(), &f.how, &f.options,
      f.tensors_out.data());
  TRY(tb_var_reduce, NULLABLE(2), TB_REDUCE_ARGMAX, f.input.get(), &f.how, f.vars_out.data());
  TRY(tb_expr_parse, NULLABLE(), "m = max(a, axis=('H', -1)); a - m", f.names.data(), 2,
      &f.expr_out);
  TRY(tb_expr_explain, NULLABLE(5, 8), f.expr.get(), f.dsts.data(), 2, f.inputs.data(), 2,
      &f.options, f.text.data(), 4096, f.numbers.data());
  TRY(tb_from_dltensor, NULLABLE(), &f.dltensor, 0, f.tensors_out.data());
  TRY(tb_from_dlpack, NULLABLE(), &f.versioned, f.tensors_out.data());
  TRY(tb_from_dlpack_legacy, NULLABLE(), &f.legacy, f.tensors_out.data());
  TRY(tb_dtype_from_dlpack, NULLABLE(), &f.dltensor.dtype, f.ints.data());
  TRY(tb_dtype_to_dlpack, NULLABLE(), TB_INT8, &f.dltensor.dtype);
  TRY(tb_var_input, NULLABLE(0, 3), "x", f.shape.data(), 9, "ABCDEFGHW", TB_INT8,
      f.vars_out.data());
  TRY(tb_var_constant, NULLABLE(), f.x.get(), f.vars_out.data());
  TRY(tb_var_apply, NULLABLE(), TB_OP_ADD, f.vars.data(), 2, f.vars_out.data());
  TRY(tb_var_cast, NULLABLE(), f.input.get(), TB_INT8, f.vars_out.data());
  TRY(tb_var_permute_named, NULLABLE(), f.input.get(), "WHGFEDCBA", f.vars_out.data());
  TRY(tb_var_rearrange, NULLABLE(), f.input.get(), "WHA", f.vars_out.data());
  TRY(tb_var_reshape, NULLABLE(3), f.input.get(), f.shape.data(), 9, "RSTUVWXYZ",
      f.vars_out.data());
  TRY(tb_var_with_names, NULLABLE(1), f.input.get(), "RSTUVWXYZ", f.vars_out.data());
  TRY(tb_var_expand_dims_named, NULLABLE(), f.input.get(), "T", 0, f.vars_out.data());
  TRY(tb_var_squeeze_named, NULLABLE(1), f.input.get(), "B", f.vars_out.data());
  TRY(tb_var_combine_axes, NULLABLE(), f.input.get(), "WH", "K", f.vars_out.data());
  TRY(tb_var_set_name, NULLABLE(), f.input.get(), "a name that is too long for a short string");
  TRY(tb_var_get_name, NULLABLE(3), f.input.get(), f.text.data(), 4096, f.numbers.data());
  TRY(tb_var_get_axis_names, NULLABLE(3), f.input.get(), f.text.data(), 4096, f.numbers.data());
  TRY(tb_var_get_shape, NULLABLE(), f.input.get(), f.numbers.data(), 9, f.ints.data());
  TRY(tb_var_get_axis, NULLABLE(), f.input.get(), "H", f.numbers.data(), &f.numbers[1]);
  TRY(tb_var_get_dtype, NULLABLE(), f.input.get(), f.ints.data());
  TRY(tb_var_get_operator, NULLABLE(), f.input.get(), &f.static_text);
  TRY(tb_var_get_readers, NULLABLE(), f.input.get(), f.vars_out.data(), 2, f.ints.data());
  TRY(tb_var_get_inputs, NULLABLE(), f.sum.get(), f.vars_out.data(), 2, f.ints.data());
  TRY(tb_var_replace, NULLABLE(), f.sum.get(), f.other.get(), 1);
  TRY(tb_graph_compile, NULLABLE(), f.vars.data(), 1, &f.vars[1], 1, &f.graph_out);
  TRY(tb_graph_run, NULLABLE(5), f.graph.get(), f.dsts.data(), 2, f.inputs.data(), 1, &f.options);
  TRY(tb_graph_run_new, NULLABLE(3), f.graph.get(), f.inputs.data(), 1, &f.options,
      f.tensors_out.data(), 2);
  TRY(tb_graph_format, NULLABLE(3), f.graph.get(), f.text.data(), 4096, f.numbers.data());
  TRY(tb_graph_format_dot, NULLABLE(3), f.graph.get(), f.text.data(), 4096, f.numbers.data());
}

/// These take NULL and any number.
void try_the_others() {
#define ASK(function) (tested.insert(#function), function())
#define CALL(function, ...) (tested.insert(#function), function(__VA_ARGS__))
  CALL(tb_retain, nullptr);
  CALL(tb_release, nullptr);
  CALL(tb_expr_release, nullptr);
  CALL(tb_var_retain, nullptr);
  CALL(tb_var_release, nullptr);
  CALL(tb_graph_release, nullptr);
  for (const tb_status status : {-1, INT32_MIN, INT32_MAX}) {
    expect(std::strcmp(CALL(tb_status_name, status), "unknown status") == 0, "tb_status_name",
           "a bad status has a name");
  }
  const bool answered = *ASK(tb_last_error) != 0 && *ASK(tb_version) != 0 && *ASK(tb_isa) != 0 &&
                        ASK(tb_abi_version) > 0 && ASK(tb_get_num_threads) > 0 &&
                        ASK(tb_op_count) > 0;
  expect(answered, "functions without arguments", "one gave nothing");
}

void small_calls_allocate_nothing() {
  using tblob::Tensor;
  const std::array tensors{Tensor::full({4, 4}, 1.0F), Tensor::full({4, 4}, 2.0F),
                           Tensor::full({4, 4}, 3).transpose(), Tensor::scalar(2)};
  for (const Tensor& operand : tensors) {
    allocations_until_failure = 0;
    const tb_status status =
        tb_binary(TB_OP_ADD, tensors[0].get(), tensors[1].get(), operand.get());
    allocations_until_failure = -1;
    expect(status == TB_OK, "a small add", "it allocated");
  }
}

}  // namespace

void* operator new(std::size_t bytes) { return or_throw(allocate(bytes, 16)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return allocate(bytes, 16);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return or_throw(allocate(bytes, static_cast<std::size_t>(alignment)));
}
void operator delete(void* block) noexcept { deallocate(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { deallocate(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { deallocate(block); }

int main() try {
  try_functions_with_a_status();
  try_the_others();
  small_calls_allocate_nothing();
  std::set<std::string> exported;
  for (std::string word; std::cin >> word;) {
    if (word.starts_with("tb_")) exported.insert(word);
  }
  for (const std::string& name : exported)
    expect(tested.contains(name), name, "exported, but not tested");
  expect(exported.size() == tested.size(), "the list of symbols", "it lacks a tested function");
  std::cout << "faults: " << trials - failures << " passed, " << failures << " failed\n";
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}
