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

#define ALLOWS(...) (Allows{__VA_ARGS__})
#define TRY(function, allows, ...)          \
  try_function(#function, allows, function, \
               []([[maybe_unused]] Fixture& f) { return arguments_for(function, __VA_ARGS__); })

void try_functions_with_a_status() {
  TRY(tb_set_num_threads, ALLOWS(), 1);
  TRY(tb_set_local_threads, ALLOWS(.null = {1}), 0, f.ints.data());
  TRY(tb_set_pool, ALLOWS(.null = {0}), &f.pool);
  tb_set_pool(nullptr);
  TRY(tb_set_reuse_limit, ALLOWS(.large = {0}), 1 << 29);
  TRY(tb_dtype_name, ALLOWS(.null = {3}, .large = {2}), TB_BOOL, f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_dtype_from_name, ALLOWS(), "int8", f.ints.data());
  TRY(tb_dtype_itemsize, ALLOWS(), TB_BOOL, f.numbers.data());
  TRY(tb_empty, ALLOWS(), f.shape.data(), f.rank, TB_INT8, TB_ORDER_F, f.tensors_out.data());
  TRY(tb_zeros, ALLOWS(), f.shape.data(), f.rank, TB_INT8, TB_ORDER_C, f.tensors_out.data());
  TRY(tb_full, ALLOWS(), f.shape.data(), f.rank, TB_INT8, TB_ORDER_C, f.value.data(),
      f.tensors_out.data());
  TRY(tb_empty_pitched, ALLOWS(), f.shape.data(), f.rank, TB_INT8, 128, f.tensors_out.data());
  TRY(tb_empty_like, ALLOWS(), f.x.get(), TB_INT8, TB_ORDER_ANY, f.tensors_out.data());
  TRY(tb_arange, ALLOWS(.any = {0, 1, 2}), 0, 9, 2, TB_INT8, f.tensors_out.data());
  TRY(tb_arange_float, ALLOWS(.any = {0, 1, 2}), 0, 9, 2, TB_FLOAT16, f.tensors_out.data());
  TRY(tb_scalar_int, ALLOWS(.any = {0}), 1, f.tensors_out.data());
  TRY(tb_scalar_uint, ALLOWS(.any = {0}), 1, f.tensors_out.data());
  TRY(tb_scalar_float, ALLOWS(.any = {0}), 1, f.tensors_out.data());
  TRY(tb_scalar_complex, ALLOWS(.any = {0, 1}), 1, 2, f.tensors_out.data());
  TRY(tb_scalar_bool, ALLOWS(.any = {0}), 1, f.tensors_out.data());
  TRY(tb_scalar_from_text, ALLOWS(), "-0x10000000000000000", f.tensors_out.data());
  TRY(tb_wrap, ALLOWS(.null = {4}), f.text.data(), f.shape.data(), f.rank, TB_UINT8, &f.wrap,
      f.tensors_out.data());
  TRY(tb_clone, ALLOWS(), f.x.get(), TB_INT8, TB_ORDER_F, f.tensors_out.data());
  TRY(tb_require, ALLOWS(), f.x.get(), TB_DTYPE_AUTO, TB_ORDER_C, 64, 1, f.tensors_out.data());
  TRY(tb_get_ndim, ALLOWS(), f.x.get(), f.ints.data());
  TRY(tb_get_shape, ALLOWS(), f.x.get(), &f.borrowed);
  TRY(tb_get_strides, ALLOWS(), f.x.get(), &f.borrowed);
  TRY(tb_get_byte_strides, ALLOWS(.large = {2}), f.x.get(), f.numbers.data(), f.rank);
  TRY(tb_get_dtype, ALLOWS(), f.x.get(), f.ints.data());
  TRY(tb_get_device, ALLOWS(), f.x.get(), f.ints.data(), &f.ints[1]);
  TRY(tb_get_count, ALLOWS(), f.x.get(), f.numbers.data());
  TRY(tb_get_nbytes, ALLOWS(), f.x.get(), f.numbers.data());
  TRY(tb_get_data, ALLOWS(), f.x.get(), &f.address);
  TRY(tb_get_byte_offset, ALLOWS(), f.x.get(), f.numbers.data());
  TRY(tb_is_read_only, ALLOWS(), f.x.get(), f.ints.data());
  TRY(tb_is_contiguous, ALLOWS(), f.x.get(), f.ints.data());
  TRY(tb_may_share_memory, ALLOWS(), f.x.get(), f.dst.get(), f.ints.data());
  TRY(tb_is_f_contiguous, ALLOWS(), f.x.get(), f.ints.data());
  TRY(tb_get_info, ALLOWS(), f.x.get(), &f.info);
  TRY(tb_get_item, ALLOWS(), f.x.get(), f.numbers.data(), f.rank, TB_FLOAT64, f.value.data());
  TRY(tb_count_along, ALLOWS(), f.x.get(), f.axes.data(), 2, f.numbers.data());
  TRY(tb_find_axis, ALLOWS(), f.x.get(), "H", f.ints.data());
  TRY(tb_to_dltensor, ALLOWS(), f.x.get(), &f.dltensor);
  TRY(tb_to_dlpack, ALLOWS(), f.x.get(), &f.versioned_out);
  TRY(tb_to_dlpack_legacy, ALLOWS(), f.x.get(), &f.legacy_out);
  TRY(tb_set_item, ALLOWS(), f.dst.get(), f.numbers.data(), f.rank, TB_FLOAT64, f.value.data());
  TRY(tb_describe, ALLOWS(.null = {3}, .large = {2}), f.x.get(), f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_format, ALLOWS(.null = {3}, .large = {2}), f.corner.get(), f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_get_names, ALLOWS(.null = {3}, .large = {2}), f.x.get(), f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_reshape, ALLOWS(), f.x.get(), f.shape.data(), f.rank, f.tensors_out.data());
  TRY(tb_reshape_with, ALLOWS(), f.x.get(), f.shape.data(), f.rank, TB_ORDER_F, TB_COPY_ALWAYS,
      f.tensors_out.data());
  TRY(tb_flatten, ALLOWS(), f.x.get(), 0, 1, f.tensors_out.data());
  TRY(tb_flatten_to, ALLOWS(), f.lower.get(), f.rank, f.tensors_out.data());
  TRY(tb_permute, ALLOWS(), f.x.get(), f.axes.data(), f.rank, f.tensors_out.data());
  TRY(tb_transpose, ALLOWS(), f.x.get(), f.tensors_out.data());
  TRY(tb_slice, ALLOWS(.any = {2, 3, 4}), f.x.get(), -1, 1, 9, 2, f.tensors_out.data());
  TRY(tb_select, ALLOWS(), f.x.get(), 0, 1, f.tensors_out.data());
  TRY(tb_flip, ALLOWS(), f.x.get(), 0, f.tensors_out.data());
  TRY(tb_broadcast_to, ALLOWS(), f.x.get(), f.shape.data(), f.rank, f.tensors_out.data());
  TRY(tb_squeeze, ALLOWS(), f.x.get(), f.axes.data(), 2, f.tensors_out.data());
  TRY(tb_expand_dims, ALLOWS(), f.lower.get(), 1, f.tensors_out.data());
  TRY(tb_reinterpret, ALLOWS(), f.x.get(), TB_INT32, f.tensors_out.data());
  TRY(tb_along, ALLOWS(), f.x.get(), f.axes.data(), f.rank - 1, 1, f.tensors_out.data());
  TRY(tb_with_names, ALLOWS(.null = {1}), f.x.get(), f.other_names.c_str(), f.tensors_out.data());
  TRY(tb_permute_named, ALLOWS(), f.x.get(), f.reversed_names.c_str(), f.tensors_out.data());
  TRY(tb_permute_like, ALLOWS(), f.x.get(), f.dst.get(), f.tensors_out.data());
  TRY(tb_rearrange, ALLOWS(.null = {1}), f.x.get(), f.own_names.c_str(), "W,H,a0",
      f.tensors_out.data());
  TRY(tb_reshape_like, ALLOWS(), f.x.get(), f.dst.get(), TB_COPY_ALWAYS, f.tensors_out.data());
  TRY(tb_expand_dims_named, ALLOWS(), f.lower.get(), "T", 0, f.tensors_out.data());
  TRY(tb_squeeze_named, ALLOWS(.null = {1}), f.x.get(), "a1", f.tensors_out.data());
  TRY(tb_combine_axes, ALLOWS(), f.x.get(), "WH", "K", TB_COPY_IF_NEEDED, f.tensors_out.data());
  TRY(tb_flatten_around, ALLOWS(), f.x.get(), 1, -2, f.tensors_out.data());
  TRY(tb_op_from_name, ALLOWS(), "add", f.ints.data());
  TRY(tb_op_name, ALLOWS(), TB_OP_ADD, &f.static_text);
  TRY(tb_op_arity, ALLOWS(), TB_OP_ELU, f.ints.data(), &f.ints[1]);
  TRY(tb_copy, ALLOWS(.null = {2}), f.dst.get(), f.overlapping.get(), &f.options);
  TRY(tb_fill, ALLOWS(.null = {3}), f.dst.get(), TB_FLOAT64, f.value.data(), &f.options);
  TRY(tb_apply, ALLOWS(.null = {4}), TB_OP_POW, f.dst.get(), f.inputs.data(), 2, &f.options);
  TRY(tb_unary, ALLOWS(), TB_OP_EXP, f.dst.get(), f.x.get());
  TRY(tb_binary, ALLOWS(), TB_OP_ADD, f.dst.get(), f.x.get(), f.overlapping.get());
  TRY(tb_apply_new, ALLOWS(.null = {3}), TB_OP_LESS, f.inputs.data(), 2, &f.options,
      f.tensors_out.data());
  TRY(tb_result_dtype, ALLOWS(), TB_OP_ADD, f.inputs.data(), 2, f.ints.data());
  TRY(tb_result_shape, ALLOWS(.large = {3}), f.inputs.data(), 2, f.numbers.data(), f.rank,
      f.ints.data());
  TRY(tb_concat, ALLOWS(.null = {3}), f.inputs.data(), 2, -2, &f.options, f.tensors_out.data());
  TRY(tb_stack, ALLOWS(.null = {3}), f.lower_inputs.data(), 2, 0, &f.options, f.tensors_out.data());
  TRY(tb_map, ALLOWS(.null = {1, 5, 7}), zero_run, nullptr, f.dst.get(), TB_DTYPE_AUTO,
      f.inputs.data(), f.ints.data(), 2, &f.options);
  TRY(tb_expr_parse, ALLOWS(), "a * (b + 2.5), -a", f.names.data(), 2, &f.expr_out);
  TRY(tb_expr_find_inputs, ALLOWS(.null = {3}, .large = {2}), "a * b", f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_expr_output_count, ALLOWS(), f.expr.get(), f.ints.data());
  TRY(tb_expr_run, ALLOWS(.null = {5}), f.expr.get(), f.dsts.data(), 2, f.inputs.data(), 2,
      &f.options);
  TRY(tb_expr_run_new, ALLOWS(.null = {3}), f.expr.get(), f.inputs.data(), 2, &f.options,
      f.tensors_out.data(), 2);
  TRY(tb_expr_result_dtypes, ALLOWS(), f.expr.get(), f.inputs.data(), 2, f.ints.data(), 2);
  TRY(tb_expr_result_shape, ALLOWS(.large = {5}), f.expr.get(), f.inputs.data(), 2, 1,
      f.numbers.data(), f.rank, f.ints.data());
  TRY(tb_reduce, ALLOWS(.null = {3, 4}), TB_REDUCE_CUMULATIVE_SUM, f.dst.get(), f.overlapping.get(),
      &f.how, &f.options);
  TRY(tb_reduce_new, ALLOWS(.null = {2, 3}), TB_REDUCE_STD, f.x.get(), &f.how, &f.options,
      f.tensors_out.data());
  TRY(tb_var_reduce, ALLOWS(.null = {2}), TB_REDUCE_ARGMAX, f.input.get(), &f.how,
      f.vars_out.data());
  TRY(tb_expr_parse, ALLOWS(), "m = max(a, axis=('H', -1)); a - m", f.names.data(), 2, &f.expr_out);
  TRY(tb_expr_explain, ALLOWS(.null = {5, 8}, .large = {7}), f.expr.get(), f.dsts.data(), 2,
      f.inputs.data(), 2, &f.options, f.text.data(), 4096, f.numbers.data());
  TRY(tb_from_dltensor, ALLOWS(.any = {1}), &f.dltensor, 0, f.tensors_out.data());
  TRY(tb_from_dlpack, ALLOWS(), &f.versioned, f.tensors_out.data());
  TRY(tb_from_dlpack_legacy, ALLOWS(), &f.legacy, f.tensors_out.data());
  TRY(tb_dtype_from_dlpack, ALLOWS(), &f.dltensor.dtype, f.ints.data());
  TRY(tb_dtype_to_dlpack, ALLOWS(), TB_INT8, &f.dltensor.dtype);
  TRY(tb_var_input, ALLOWS(.null = {0, 3}, .any = {0}), "x", f.shape.data(), f.rank,
      f.own_names.c_str(), TB_INT8, f.vars_out.data());
  TRY(tb_var_constant, ALLOWS(), f.x.get(), f.vars_out.data());
  TRY(tb_var_apply, ALLOWS(), TB_OP_ADD, f.vars.data(), 2, f.vars_out.data());
  TRY(tb_var_cast, ALLOWS(), f.input.get(), TB_INT8, f.vars_out.data());
  TRY(tb_var_permute_named, ALLOWS(), f.input.get(), f.reversed_names.c_str(), f.vars_out.data());
  TRY(tb_var_rearrange, ALLOWS(), f.input.get(), "W,H,a0", f.vars_out.data());
  TRY(tb_var_reshape, ALLOWS(.null = {3}), f.input.get(), f.shape.data(), f.rank,
      f.other_names.c_str(), f.vars_out.data());
  TRY(tb_var_with_names, ALLOWS(.null = {1}), f.input.get(), f.other_names.c_str(),
      f.vars_out.data());
  TRY(tb_var_expand_dims_named, ALLOWS(), f.lower_input.get(), "T", 0, f.vars_out.data());
  TRY(tb_var_squeeze_named, ALLOWS(.null = {1}), f.input.get(), "a1", f.vars_out.data());
  TRY(tb_var_combine_axes, ALLOWS(), f.input.get(), "WH", "K", f.vars_out.data());
  TRY(tb_var_set_name, ALLOWS(.any = {1}), f.input.get(),
      "a name that is too long for a short string");
  TRY(tb_var_get_name, ALLOWS(.null = {3}, .large = {2}), f.input.get(), f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_var_get_axis_names, ALLOWS(.null = {3}, .large = {2}), f.input.get(), f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_var_get_shape, ALLOWS(.large = {2}), f.input.get(), f.numbers.data(), f.rank,
      f.ints.data());
  TRY(tb_var_get_axis, ALLOWS(), f.input.get(), "H", f.numbers.data(), &f.numbers[1]);
  TRY(tb_var_get_dtype, ALLOWS(), f.input.get(), f.ints.data());
  TRY(tb_var_get_operator, ALLOWS(), f.input.get(), &f.static_text);
  TRY(tb_var_get_readers, ALLOWS(.large = {2}), f.input.get(), f.vars_out.data(), 2, f.ints.data());
  TRY(tb_var_get_inputs, ALLOWS(.large = {2}), f.sum.get(), f.vars_out.data(), 2, f.ints.data());
  TRY(tb_var_replace, ALLOWS(.any = {2}), f.sum.get(), f.other.get(), 1);
  TRY(tb_graph_compile, ALLOWS(), f.vars.data(), 1, &f.vars[1], 1, &f.graph_out);
  TRY(tb_graph_run, ALLOWS(.null = {5}), f.graph.get(), f.dsts.data(), 2, f.inputs.data(), 1,
      &f.options);
  TRY(tb_graph_run_new, ALLOWS(.null = {3}), f.graph.get(), f.inputs.data(), 1, &f.options,
      f.tensors_out.data(), 2);
  TRY(tb_graph_format, ALLOWS(.null = {3}, .large = {2}), f.graph.get(), f.text.data(), 4096,
      f.numbers.data());
  TRY(tb_graph_format_dot, ALLOWS(.null = {3}, .large = {2}), f.graph.get(), f.text.data(), 4096,
      f.numbers.data());
}

void try_indexing() {
  TRY(tb_slice_axes, ALLOWS(.null = {1, 4}), f.x.get(), f.axes.data(), f.numbers.data(),
      f.ones.data(), f.ones.data(), f.rank, f.tensors_out.data());
  TRY(tb_sliding_windows, ALLOWS(), f.lower.get(), f.axes.data(), f.ones.data(), 1,
      f.tensors_out.data());
  TRY(tb_concat_into, ALLOWS(.null = {4}), f.dst.get(), f.halves.data(), 2, 0, &f.options);
  TRY(tb_stack_into, ALLOWS(.null = {4}), f.dst.get(), f.layers.data(), 2, 0, &f.options);
  TRY(tb_take, ALLOWS(.null = {5}), f.dst.get(), f.overlapping.get(), f.indices.get(), -1, 0,
      &f.options);
  TRY(tb_take_new, ALLOWS(.null = {4}), f.x.get(), f.indices.get(), 0, TB_INDEX_WRAP, &f.options,
      f.tensors_out.data());
  TRY(tb_put, ALLOWS(.null = {5}), f.dst.get(), f.indices.get(), f.overlapping.get(), -1, 0,
      &f.options);
  TRY(tb_take_at, ALLOWS(.null = {5}), f.x.get(), f.arrays.data(), 2, -2, 0, &f.options,
      f.tensors_out.data());
  TRY(tb_put_at, ALLOWS(.null = {6}), f.dst.get(), f.arrays.data(), 2, f.counts.get(), -2, 0,
      &f.options);
  TRY(tb_expr_record, ALLOWS(), f.expr.get(), f.vars.data(), 2, f.vars_out.data(), 2);
  TRY(tb_compress, ALLOWS(.null = {3}), f.x.get(), f.indices.get(), -1, &f.options,
      f.tensors_out.data());
  TRY(tb_nonzero, ALLOWS(.null = {1}), f.x.get(), &f.options, f.tensors_out.data());
  TRY(tb_pad, ALLOWS(.null = {6, 7}), f.dst.get(), f.middle.get(), f.widths.data(), f.widths.data(),
      f.rank, TB_PAD_CONSTANT, f.corner.get(), &f.options);
  TRY(tb_pad_new, ALLOWS(.null = {5, 6}), f.x.get(), f.widths.data(), f.numbers.data(), f.rank,
      TB_PAD_REFLECT, nullptr, &f.options, f.tensors_out.data());
  TRY(tb_tile, ALLOWS(.null = {3}), f.x.get(), f.ones.data(), f.rank, &f.options,
      f.tensors_out.data());
  TRY(tb_repeat, ALLOWS(.null = {3}), f.x.get(), f.counts.get(), 0, &f.options,
      f.tensors_out.data());
  TRY(tb_roll, ALLOWS(.null = {4}), f.x.get(), f.axes.data(), f.ones.data(), f.rank, &f.options,
      f.tensors_out.data());
  TRY(tb_expr_parse, ALLOWS(),
      "pack(take(a, unpack(bitcast(b, uint8), uint4), axis='H', mode='clip'), int4)",
      f.names.data(), 2, &f.expr_out);
  TRY(tb_var_slice, ALLOWS(.any = {2, 3, 4}), f.input.get(), -1, 1, 9, 2, f.vars_out.data());
  TRY(tb_var_select, ALLOWS(), f.input.get(), 0, 1, f.vars_out.data());
  TRY(tb_var_flip, ALLOWS(), f.input.get(), 0, f.vars_out.data());
  TRY(tb_var_broadcast_to, ALLOWS(), f.input.get(), f.shape.data(), f.rank, f.vars_out.data());
  TRY(tb_var_permute, ALLOWS(), f.input.get(), f.axes.data(), f.rank, f.vars_out.data());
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

void repeated_calls_allocate_nothing() {
  using namespace tblob;
  const Tensor x = Tensor::full({30, 40}, 1.0F);
  const Tensor wide = Tensor::empty({30, 80}, DType::kFloat32);
  const Tensor rows = Tensor::full({30}, 3);
  const std::array<const tb_tensor*, 2> pieces{x.get(), x.get()};
  const std::array<std::int64_t, 2> widths{0, 20};
  for (const bool is_repeated : {false, true}) {
    allocations_until_failure = is_repeated ? 0 : -1;
    const std::array statuses{tb_pad(wide.get(), x.get(), widths.data(), widths.data(), 2,
                                     TB_PAD_REFLECT, nullptr, nullptr),
                              tb_concat_into(wide.get(), pieces.data(), 2, 1, nullptr),
                              tb_put(wide.get(), rows.get(), rows.get(), 1, 0, nullptr)};
    allocations_until_failure = -1;
    for (const tb_status status : statuses)
      expect(status == TB_OK, "a repeated pad, join or put", "it allocated");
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
  try_indexing();
  try_the_others();
  small_calls_allocate_nothing();
  repeated_calls_allocate_nothing();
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
