<abi-corpus version='2.1' architecture='elf-amd-x86_64'>
  <elf-variable-symbols>
    <elf-symbol name='TBLOB_1_1_tb_compress' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_concat_into' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_expr_result_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_nonzero' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_pad' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_pad_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_put' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_reduce' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_reduce_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_repeat' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_roll' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_scalar_from_text' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_set_reuse_limit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_slice_axes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_sliding_windows' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_stack_into' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_take' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_take_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_tile' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_var_broadcast_to' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_var_flip' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_var_permute' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_var_reduce' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_var_select' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_1_tb_var_slice' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_expr_find_inputs' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_expr_record' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_may_share_memory' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_put_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_set_local_threads' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_set_pool' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_2_tb_take_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_abi_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_along' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_apply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_apply_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_arange' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_arange_float' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_binary' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_broadcast_to' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_clone' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_combine_axes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_concat' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_copy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_count_along' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_describe' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_dtype_from_dlpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_dtype_from_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_dtype_itemsize' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_dtype_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_dtype_to_dlpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_empty' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_empty_like' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_empty_pitched' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expand_dims' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expand_dims_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_explain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_output_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_parse' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_result_dtypes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_expr_run_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_fill' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_find_axis' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_flatten' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_flatten_around' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_flatten_to' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_flip' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_from_dlpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_from_dlpack_legacy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_from_dltensor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_full' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_byte_offset' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_byte_strides' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_dtype' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_item' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_names' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_nbytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_ndim' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_num_threads' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_get_strides' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_graph_compile' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_graph_format' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_graph_format_dot' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_graph_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_graph_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_graph_run_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_is_contiguous' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_is_f_contiguous' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_is_read_only' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_isa' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_last_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_map' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_op_arity' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_op_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_op_from_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_op_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_permute' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_permute_like' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_permute_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_rearrange' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_reinterpret' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_require' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_reshape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_reshape_like' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_reshape_with' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_result_dtype' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_result_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_scalar_bool' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_scalar_complex' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_scalar_float' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_scalar_int' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_scalar_uint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_select' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_set_item' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_set_num_threads' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_slice' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_squeeze' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_squeeze_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_stack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_status_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_to_dlpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_to_dlpack_legacy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_to_dltensor' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_transpose' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_unary' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_apply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_cast' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_combine_axes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_constant' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_expand_dims_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_axis' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_axis_names' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_dtype' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_inputs' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_operator' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_readers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_get_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_input' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_permute_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_rearrange' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_replace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_reshape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_set_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_squeeze_named' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_var_with_names' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_with_names' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='TBLOB_1_tb_zeros' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_constants' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_copy_mode_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_dtype_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_index_flag_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_need_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_op_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_order_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_pad_mode_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_reduction_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='values_of_tb_status_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='probe.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-1'/>
    <type-decl name='double' size-in-bits='64' id='type-id-2'/>
    <enum-decl name='DLDeviceType' naming-typedef-id='type-id-3' id='type-id-4'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='kDLCPU' value='1'/>
      <enumerator name='kDLCUDA' value='2'/>
      <enumerator name='kDLCUDAHost' value='3'/>
      <enumerator name='kDLOpenCL' value='4'/>
      <enumerator name='kDLVulkan' value='7'/>
      <enumerator name='kDLMetal' value='8'/>
      <enumerator name='kDLVPI' value='9'/>
      <enumerator name='kDLROCM' value='10'/>
      <enumerator name='kDLROCMHost' value='11'/>
      <enumerator name='kDLExtDev' value='12'/>
      <enumerator name='kDLCUDAManaged' value='13'/>
      <enumerator name='kDLOneAPI' value='14'/>
      <enumerator name='kDLWebGPU' value='15'/>
      <enumerator name='kDLHexagon' value='16'/>
      <enumerator name='kDLMAIA' value='17'/>
      <enumerator name='kDLTrn' value='18'/>
    </enum-decl>
    <enum-decl name='tb_constants' id='type-id-6'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_ABI_VERSION' value='1'/>
      <enumerator name='TB_MAX_NDIM' value='64'/>
    </enum-decl>
    <enum-decl name='tb_copy_mode_values' id='type-id-7'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_COPY_NEVER' value='0'/>
      <enumerator name='TB_COPY_IF_NEEDED' value='1'/>
      <enumerator name='TB_COPY_ALWAYS' value='2'/>
    </enum-decl>
    <enum-decl name='tb_dtype_values' id='type-id-8'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_DTYPE_AUTO' value='-1'/>
      <enumerator name='TB_FLOAT32' value='0'/>
      <enumerator name='TB_FLOAT64' value='1'/>
      <enumerator name='TB_FLOAT16' value='2'/>
      <enumerator name='TB_UINT8' value='3'/>
      <enumerator name='TB_INT32' value='4'/>
      <enumerator name='TB_INT8' value='5'/>
      <enumerator name='TB_INT64' value='6'/>
      <enumerator name='TB_BOOL' value='7'/>
      <enumerator name='TB_INT16' value='8'/>
      <enumerator name='TB_UINT16' value='9'/>
      <enumerator name='TB_UINT32' value='10'/>
      <enumerator name='TB_UINT64' value='11'/>
      <enumerator name='TB_BFLOAT16' value='12'/>
      <enumerator name='TB_FLOAT8_E4M3FN' value='13'/>
      <enumerator name='TB_FLOAT8_E5M2' value='14'/>
      <enumerator name='TB_COMPLEX64' value='15'/>
      <enumerator name='TB_COMPLEX128' value='16'/>
      <enumerator name='TB_FLOAT8_E8M0FNU' value='1309147137'/>
    </enum-decl>
    <enum-decl name='tb_index_flag_values' id='type-id-9'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_INDEX_ALONG_AXIS' value='1'/>
      <enumerator name='TB_INDEX_CLIP' value='2'/>
      <enumerator name='TB_INDEX_WRAP' value='4'/>
      <enumerator name='TB_INDEX_FLAT' value='8'/>
      <enumerator name='TB_INDEX_ADD' value='16'/>
      <enumerator name='TB_INDEX_MULTIPLY' value='32'/>
      <enumerator name='TB_INDEX_MINIMUM' value='64'/>
      <enumerator name='TB_INDEX_MAXIMUM' value='128'/>
    </enum-decl>
    <enum-decl name='tb_need_values' id='type-id-10'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_NEED_WRITABLE' value='1'/>
      <enumerator name='TB_NEED_NO_NEGATIVE_STRIDES' value='2'/>
      <enumerator name='TB_NEED_DENSE' value='4'/>
    </enum-decl>
    <enum-decl name='tb_op_values' id='type-id-11'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_OP_ADD' value='0'/>
      <enumerator name='TB_OP_SUBTRACT' value='1'/>
      <enumerator name='TB_OP_MULTIPLY' value='2'/>
      <enumerator name='TB_OP_DIVIDE' value='3'/>
      <enumerator name='TB_OP_FLOOR_DIVIDE' value='4'/>
      <enumerator name='TB_OP_REMAINDER' value='5'/>
      <enumerator name='TB_OP_POW' value='6'/>
      <enumerator name='TB_OP_NEGATIVE' value='7'/>
      <enumerator name='TB_OP_POSITIVE' value='8'/>
      <enumerator name='TB_OP_ABS' value='9'/>
      <enumerator name='TB_OP_SIGN' value='10'/>
      <enumerator name='TB_OP_SQUARE' value='11'/>
      <enumerator name='TB_OP_RECIPROCAL' value='12'/>
      <enumerator name='TB_OP_SQRT' value='13'/>
      <enumerator name='TB_OP_RSQRT' value='14'/>
      <enumerator name='TB_OP_MINIMUM' value='15'/>
      <enumerator name='TB_OP_MAXIMUM' value='16'/>
      <enumerator name='TB_OP_CLIP' value='17'/>
      <enumerator name='TB_OP_WHERE' value='18'/>
      <enumerator name='TB_OP_CEIL' value='19'/>
      <enumerator name='TB_OP_FLOOR' value='20'/>
      <enumerator name='TB_OP_TRUNC' value='21'/>
      <enumerator name='TB_OP_ROUND' value='22'/>
      <enumerator name='TB_OP_COPYSIGN' value='23'/>
      <enumerator name='TB_OP_NEXTAFTER' value='24'/>
      <enumerator name='TB_OP_REAL' value='25'/>
      <enumerator name='TB_OP_IMAG' value='26'/>
      <enumerator name='TB_OP_CONJ' value='27'/>
      <enumerator name='TB_OP_EQUAL' value='28'/>
      <enumerator name='TB_OP_NOT_EQUAL' value='29'/>
      <enumerator name='TB_OP_LESS' value='30'/>
      <enumerator name='TB_OP_LESS_EQUAL' value='31'/>
      <enumerator name='TB_OP_GREATER' value='32'/>
      <enumerator name='TB_OP_GREATER_EQUAL' value='33'/>
      <enumerator name='TB_OP_ISFINITE' value='34'/>
      <enumerator name='TB_OP_ISINF' value='35'/>
      <enumerator name='TB_OP_ISNAN' value='36'/>
      <enumerator name='TB_OP_SIGNBIT' value='37'/>
      <enumerator name='TB_OP_LOGICAL_AND' value='38'/>
      <enumerator name='TB_OP_LOGICAL_OR' value='39'/>
      <enumerator name='TB_OP_LOGICAL_XOR' value='40'/>
      <enumerator name='TB_OP_LOGICAL_NOT' value='41'/>
      <enumerator name='TB_OP_BITWISE_AND' value='42'/>
      <enumerator name='TB_OP_BITWISE_OR' value='43'/>
      <enumerator name='TB_OP_BITWISE_XOR' value='44'/>
      <enumerator name='TB_OP_BITWISE_INVERT' value='45'/>
      <enumerator name='TB_OP_BITWISE_LEFT_SHIFT' value='46'/>
      <enumerator name='TB_OP_BITWISE_RIGHT_SHIFT' value='47'/>
      <enumerator name='TB_OP_EXP' value='48'/>
      <enumerator name='TB_OP_EXPM1' value='49'/>
      <enumerator name='TB_OP_LOG' value='50'/>
      <enumerator name='TB_OP_LOG1P' value='51'/>
      <enumerator name='TB_OP_LOG2' value='52'/>
      <enumerator name='TB_OP_LOG10' value='53'/>
      <enumerator name='TB_OP_LOGADDEXP' value='54'/>
      <enumerator name='TB_OP_SIN' value='55'/>
      <enumerator name='TB_OP_COS' value='56'/>
      <enumerator name='TB_OP_TAN' value='57'/>
      <enumerator name='TB_OP_ASIN' value='58'/>
      <enumerator name='TB_OP_ACOS' value='59'/>
      <enumerator name='TB_OP_ATAN' value='60'/>
      <enumerator name='TB_OP_ATAN2' value='61'/>
      <enumerator name='TB_OP_HYPOT' value='62'/>
      <enumerator name='TB_OP_SINH' value='63'/>
      <enumerator name='TB_OP_COSH' value='64'/>
      <enumerator name='TB_OP_TANH' value='65'/>
      <enumerator name='TB_OP_ASINH' value='66'/>
      <enumerator name='TB_OP_ACOSH' value='67'/>
      <enumerator name='TB_OP_ATANH' value='68'/>
      <enumerator name='TB_OP_ERF' value='69'/>
      <enumerator name='TB_OP_RELU' value='70'/>
      <enumerator name='TB_OP_LEAKY_RELU' value='71'/>
      <enumerator name='TB_OP_ELU' value='72'/>
      <enumerator name='TB_OP_SIGMOID' value='73'/>
      <enumerator name='TB_OP_HARD_SIGMOID' value='74'/>
      <enumerator name='TB_OP_SOFTPLUS' value='75'/>
      <enumerator name='TB_OP_SOFTSIGN' value='76'/>
      <enumerator name='TB_OP_SILU' value='77'/>
      <enumerator name='TB_OP_GELU' value='78'/>
      <enumerator name='TB_OP_GELU_TANH' value='79'/>
      <enumerator name='TB_OP_FMIN' value='80'/>
      <enumerator name='TB_OP_FMAX' value='81'/>
    </enum-decl>
    <enum-decl name='tb_order_values' id='type-id-12'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_ORDER_ANY' value='0'/>
      <enumerator name='TB_ORDER_C' value='1'/>
      <enumerator name='TB_ORDER_F' value='2'/>
    </enum-decl>
    <enum-decl name='tb_pad_mode_values' id='type-id-13'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_PAD_CONSTANT' value='0'/>
      <enumerator name='TB_PAD_EDGE' value='1'/>
      <enumerator name='TB_PAD_REFLECT' value='2'/>
      <enumerator name='TB_PAD_SYMMETRIC' value='3'/>
      <enumerator name='TB_PAD_WRAP' value='4'/>
    </enum-decl>
    <enum-decl name='tb_reduction_values' id='type-id-14'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_REDUCE_SUM' value='0'/>
      <enumerator name='TB_REDUCE_PROD' value='1'/>
      <enumerator name='TB_REDUCE_MEAN' value='2'/>
      <enumerator name='TB_REDUCE_VAR' value='3'/>
      <enumerator name='TB_REDUCE_STD' value='4'/>
      <enumerator name='TB_REDUCE_MIN' value='5'/>
      <enumerator name='TB_REDUCE_MAX' value='6'/>
      <enumerator name='TB_REDUCE_ARGMIN' value='7'/>
      <enumerator name='TB_REDUCE_ARGMAX' value='8'/>
      <enumerator name='TB_REDUCE_ANY' value='9'/>
      <enumerator name='TB_REDUCE_ALL' value='10'/>
      <enumerator name='TB_REDUCE_COUNT_NONZERO' value='11'/>
      <enumerator name='TB_REDUCE_CUMULATIVE_SUM' value='12'/>
      <enumerator name='TB_REDUCE_CUMULATIVE_PROD' value='13'/>
      <enumerator name='TB_REDUCE_NANSUM' value='14'/>
      <enumerator name='TB_REDUCE_NANMEAN' value='15'/>
      <enumerator name='TB_REDUCE_NANVAR' value='16'/>
      <enumerator name='TB_REDUCE_NANSTD' value='17'/>
      <enumerator name='TB_REDUCE_NANMIN' value='18'/>
      <enumerator name='TB_REDUCE_NANMAX' value='19'/>
      <enumerator name='TB_REDUCE_LOGSUMEXP' value='20'/>
      <enumerator name='TB_REDUCE_SOFTMAX' value='21'/>
      <enumerator name='TB_REDUCE_LOG_SOFTMAX' value='22'/>
    </enum-decl>
    <enum-decl name='tb_status_values' id='type-id-15'>
      <underlying-type type-id='type-id-5'/>
      <enumerator name='TB_OK' value='0'/>
      <enumerator name='TB_ERROR_ARGUMENT' value='1'/>
      <enumerator name='TB_ERROR_MEMORY' value='2'/>
      <enumerator name='TB_ERROR_SHAPE' value='3'/>
      <enumerator name='TB_ERROR_INDEX' value='4'/>
      <enumerator name='TB_ERROR_DTYPE' value='5'/>
      <enumerator name='TB_ERROR_DEVICE' value='6'/>
      <enumerator name='TB_ERROR_READ_ONLY' value='7'/>
      <enumerator name='TB_ERROR_NEEDS_COPY' value='8'/>
      <enumerator name='TB_ERROR_OVERFLOW' value='9'/>
      <enumerator name='TB_ERROR_OVERLAP' value='10'/>
      <enumerator name='TB_ERROR_NAME' value='11'/>
      <enumerator name='TB_ERROR_SYNTAX' value='12'/>
      <enumerator name='TB_ERROR_VERSION' value='13'/>
      <enumerator name='TB_ERROR_GRAPH' value='14'/>
      <enumerator name='TB_ERROR_INTERNAL' value='15'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-16'/>
    <type-decl name='long int' size-in-bits='64' id='type-id-17'/>
    <class-decl name='DLDataType' size-in-bits='32' is-struct='yes' naming-typedef-id='type-id-18' visibility='default' id='type-id-19'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8'>
        <var-decl name='bits' type-id='type-id-20' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='16'>
        <var-decl name='lanes' type-id='type-id-21' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='DLDevice' size-in-bits='64' is-struct='yes' naming-typedef-id='type-id-22' visibility='default' id='type-id-23'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='device_type' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='device_id' type-id='type-id-24' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='DLManagedTensor' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-25'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dl_tensor' type-id='type-id-26' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='manager_ctx' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='deleter' type-id='type-id-28' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='DLManagedTensorVersioned' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-29'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='version' type-id='type-id-30' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='manager_ctx' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='deleter' type-id='type-id-31' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='flags' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dl_tensor' type-id='type-id-26' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='DLPackVersion' size-in-bits='64' is-struct='yes' naming-typedef-id='type-id-30' visibility='default' id='type-id-33'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='major' type-id='type-id-34' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='minor' type-id='type-id-34' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='DLTensor' size-in-bits='384' is-struct='yes' naming-typedef-id='type-id-26' visibility='default' id='type-id-35'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='device' type-id='type-id-22' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='ndim' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='dtype' type-id='type-id-18' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='shape' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='strides' type-id='type-id-36' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='byte_offset' type-id='type-id-32' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tb_info' size-in-bits='896' is-struct='yes' visibility='default' id='type-id-37'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='strides' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='byte_offset' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='count' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='itemsize' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='c_step' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='f_step' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='has_c_step' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='608'>
        <var-decl name='has_f_step' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='ndim' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='672'>
        <var-decl name='dtype' type-id='type-id-40' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='order' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='device_type' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='device_id' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='800'>
        <var-decl name='read_only' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='unflagged' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='864'>
        <var-decl name='foreign' type-id='type-id-24' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tb_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='saturate' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='threads' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stream' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='same_kind' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='keep_order' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='pool' type-id='type-id-42' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tb_pool' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-43'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='run' type-id='type-id-44' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='context' type-id='type-id-27' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='threads' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='reserved' type-id='type-id-24' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tb_reduce_options' size-in-bits='640' is-struct='yes' visibility='default' id='type-id-45'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='axes' type-id='type-id-46' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='names' type-id='type-id-47' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dtype' type-id='type-id-48' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='correction' type-id='type-id-2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='axis_count' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='keepdims' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='include_initial' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='reserved' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='where' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='initial' type-id='type-id-49' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='has_axes' type-id='type-id-39' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='tb_wrap_options' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-50'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='type-id-32' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='strides' type-id='type-id-38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='byte_offset' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='buffer_bytes' type-id='type-id-39' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='strides_in_bytes' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='read_only' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='device_type' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='device_id' type-id='type-id-24' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='deleter' type-id='type-id-51' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='context' type-id='type-id-27' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='DLDataType' type-id='type-id-19' id='type-id-18'/>
    <typedef-decl name='DLDevice' type-id='type-id-23' id='type-id-22'/>
    <typedef-decl name='DLDeviceType' type-id='type-id-4' id='type-id-3'/>
    <typedef-decl name='DLManagedTensor' type-id='type-id-25' id='type-id-52'/>
    <typedef-decl name='DLPackVersion' type-id='type-id-33' id='type-id-30'/>
    <typedef-decl name='DLTensor' type-id='type-id-35' id='type-id-26'/>
    <typedef-decl name='__int32_t' type-id='type-id-16' id='type-id-53'/>
    <typedef-decl name='__int64_t' type-id='type-id-17' id='type-id-54'/>
    <typedef-decl name='__uint16_t' type-id='type-id-55' id='type-id-56'/>
    <typedef-decl name='__uint32_t' type-id='type-id-57' id='type-id-58'/>
    <typedef-decl name='__uint64_t' type-id='type-id-59' id='type-id-60'/>
    <typedef-decl name='__uint8_t' type-id='type-id-61' id='type-id-62'/>
    <typedef-decl name='int32_t' type-id='type-id-53' id='type-id-24'/>
    <typedef-decl name='int64_t' type-id='type-id-54' id='type-id-39'/>
    <typedef-decl name='tb_copy_mode' type-id='type-id-24' id='type-id-63'/>
    <typedef-decl name='tb_dtype' type-id='type-id-24' id='type-id-40'/>
    <typedef-decl name='tb_expr' type-id='type-id-64' id='type-id-65'/>
    <typedef-decl name='tb_graph' type-id='type-id-66' id='type-id-67'/>
    <typedef-decl name='tb_info' type-id='type-id-37' id='type-id-68'/>
    <typedef-decl name='tb_job_fn' type-id='type-id-69' id='type-id-70'/>
    <typedef-decl name='tb_map_fn' type-id='type-id-71' id='type-id-72'/>
    <typedef-decl name='tb_op' type-id='type-id-24' id='type-id-73'/>
    <typedef-decl name='tb_options' type-id='type-id-41' id='type-id-74'/>
    <typedef-decl name='tb_order' type-id='type-id-24' id='type-id-75'/>
    <typedef-decl name='tb_pad_mode' type-id='type-id-24' id='type-id-76'/>
    <typedef-decl name='tb_pool' type-id='type-id-43' id='type-id-77'/>
    <typedef-decl name='tb_pool_fn' type-id='type-id-78' id='type-id-44'/>
    <typedef-decl name='tb_reduce_options' type-id='type-id-45' id='type-id-79'/>
    <typedef-decl name='tb_reduction' type-id='type-id-24' id='type-id-80'/>
    <typedef-decl name='tb_status' type-id='type-id-24' id='type-id-81'/>
    <typedef-decl name='tb_tensor' type-id='type-id-82' id='type-id-83'/>
    <typedef-decl name='tb_var' type-id='type-id-84' id='type-id-85'/>
    <typedef-decl name='tb_wrap_options' type-id='type-id-50' id='type-id-86'/>
    <typedef-decl name='uint16_t' type-id='type-id-56' id='type-id-21'/>
    <typedef-decl name='uint32_t' type-id='type-id-58' id='type-id-34'/>
    <typedef-decl name='uint64_t' type-id='type-id-60' id='type-id-32'/>
    <typedef-decl name='uint8_t' type-id='type-id-62' id='type-id-20'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-5'/>
    <type-decl name='unsigned char' size-in-bits='8' id='type-id-61'/>
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-57'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-59'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='type-id-55'/>
    <pointer-type-def type-id='type-id-18' size-in-bits='64' id='type-id-87'/>
    <pointer-type-def type-id='type-id-25' size-in-bits='64' id='type-id-88'/>
    <pointer-type-def type-id='type-id-52' size-in-bits='64' id='type-id-89'/>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-90'/>
    <pointer-type-def type-id='type-id-29' size-in-bits='64' id='type-id-91'/>
    <pointer-type-def type-id='type-id-91' size-in-bits='64' id='type-id-92'/>
    <pointer-type-def type-id='type-id-26' size-in-bits='64' id='type-id-93'/>
    <pointer-type-def type-id='type-id-1' size-in-bits='64' id='type-id-94'/>
    <qualified-type-def type-id='type-id-18' const='yes' id='type-id-95'/>
    <pointer-type-def type-id='type-id-95' size-in-bits='64' id='type-id-96'/>
    <qualified-type-def type-id='type-id-26' const='yes' id='type-id-97'/>
    <pointer-type-def type-id='type-id-97' size-in-bits='64' id='type-id-98'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-99'/>
    <pointer-type-def type-id='type-id-99' size-in-bits='64' id='type-id-47'/>
    <pointer-type-def type-id='type-id-100' size-in-bits='64' id='type-id-101'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-103'/>
    <qualified-type-def type-id='type-id-47' const='yes' id='type-id-104'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-105'/>
    <pointer-type-def type-id='type-id-47' size-in-bits='64' id='type-id-106'/>
    <qualified-type-def type-id='type-id-24' const='yes' id='type-id-107'/>
    <pointer-type-def type-id='type-id-107' size-in-bits='64' id='type-id-46'/>
    <qualified-type-def type-id='type-id-39' const='yes' id='type-id-108'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-38'/>
    <pointer-type-def type-id='type-id-38' size-in-bits='64' id='type-id-109'/>
    <qualified-type-def type-id='type-id-40' const='yes' id='type-id-110'/>
    <pointer-type-def type-id='type-id-110' size-in-bits='64' id='type-id-48'/>
    <qualified-type-def type-id='type-id-65' const='yes' id='type-id-111'/>
    <pointer-type-def type-id='type-id-111' size-in-bits='64' id='type-id-112'/>
    <qualified-type-def type-id='type-id-67' const='yes' id='type-id-113'/>
    <pointer-type-def type-id='type-id-113' size-in-bits='64' id='type-id-114'/>
    <qualified-type-def type-id='type-id-74' const='yes' id='type-id-115'/>
    <pointer-type-def type-id='type-id-115' size-in-bits='64' id='type-id-116'/>
    <qualified-type-def type-id='type-id-77' const='yes' id='type-id-117'/>
    <pointer-type-def type-id='type-id-117' size-in-bits='64' id='type-id-42'/>
    <qualified-type-def type-id='type-id-79' const='yes' id='type-id-118'/>
    <pointer-type-def type-id='type-id-118' size-in-bits='64' id='type-id-119'/>
    <qualified-type-def type-id='type-id-83' const='yes' id='type-id-120'/>
    <pointer-type-def type-id='type-id-120' size-in-bits='64' id='type-id-49'/>
    <qualified-type-def type-id='type-id-49' const='yes' id='type-id-121'/>
    <pointer-type-def type-id='type-id-121' size-in-bits='64' id='type-id-122'/>
    <qualified-type-def type-id='type-id-85' const='yes' id='type-id-123'/>
    <pointer-type-def type-id='type-id-123' size-in-bits='64' id='type-id-124'/>
    <qualified-type-def type-id='type-id-86' const='yes' id='type-id-125'/>
    <pointer-type-def type-id='type-id-125' size-in-bits='64' id='type-id-126'/>
    <pointer-type-def type-id='type-id-24' size-in-bits='64' id='type-id-127'/>
    <pointer-type-def type-id='type-id-39' size-in-bits='64' id='type-id-36'/>
    <pointer-type-def type-id='type-id-40' size-in-bits='64' id='type-id-128'/>
    <pointer-type-def type-id='type-id-65' size-in-bits='64' id='type-id-129'/>
    <pointer-type-def type-id='type-id-129' size-in-bits='64' id='type-id-130'/>
    <pointer-type-def type-id='type-id-67' size-in-bits='64' id='type-id-131'/>
    <pointer-type-def type-id='type-id-131' size-in-bits='64' id='type-id-132'/>
    <pointer-type-def type-id='type-id-68' size-in-bits='64' id='type-id-133'/>
    <pointer-type-def type-id='type-id-73' size-in-bits='64' id='type-id-134'/>
    <pointer-type-def type-id='type-id-83' size-in-bits='64' id='type-id-135'/>
    <qualified-type-def type-id='type-id-135' const='yes' id='type-id-136'/>
    <pointer-type-def type-id='type-id-136' size-in-bits='64' id='type-id-137'/>
    <pointer-type-def type-id='type-id-135' size-in-bits='64' id='type-id-138'/>
    <pointer-type-def type-id='type-id-85' size-in-bits='64' id='type-id-139'/>
    <qualified-type-def type-id='type-id-139' const='yes' id='type-id-140'/>
    <pointer-type-def type-id='type-id-140' size-in-bits='64' id='type-id-141'/>
    <pointer-type-def type-id='type-id-139' size-in-bits='64' id='type-id-142'/>
    <pointer-type-def type-id='type-id-143' size-in-bits='64' id='type-id-144'/>
    <pointer-type-def type-id='type-id-145' size-in-bits='64' id='type-id-146'/>
    <pointer-type-def type-id='type-id-147' size-in-bits='64' id='type-id-148'/>
    <pointer-type-def type-id='type-id-149' size-in-bits='64' id='type-id-150'/>
    <pointer-type-def type-id='type-id-151' size-in-bits='64' id='type-id-152'/>
    <pointer-type-def type-id='type-id-153' size-in-bits='64' id='type-id-154'/>
    <pointer-type-def type-id='type-id-155' size-in-bits='64' id='type-id-156'/>
    <pointer-type-def type-id='type-id-157' size-in-bits='64' id='type-id-158'/>
    <pointer-type-def type-id='type-id-159' size-in-bits='64' id='type-id-160'/>
    <pointer-type-def type-id='type-id-161' size-in-bits='64' id='type-id-162'/>
    <pointer-type-def type-id='type-id-163' size-in-bits='64' id='type-id-164'/>
    <pointer-type-def type-id='type-id-165' size-in-bits='64' id='type-id-166'/>
    <pointer-type-def type-id='type-id-167' size-in-bits='64' id='type-id-168'/>
    <pointer-type-def type-id='type-id-169' size-in-bits='64' id='type-id-170'/>
    <pointer-type-def type-id='type-id-171' size-in-bits='64' id='type-id-172'/>
    <pointer-type-def type-id='type-id-173' size-in-bits='64' id='type-id-174'/>
    <pointer-type-def type-id='type-id-175' size-in-bits='64' id='type-id-176'/>
    <pointer-type-def type-id='type-id-177' size-in-bits='64' id='type-id-178'/>
    <pointer-type-def type-id='type-id-179' size-in-bits='64' id='type-id-180'/>
    <pointer-type-def type-id='type-id-181' size-in-bits='64' id='type-id-182'/>
    <pointer-type-def type-id='type-id-183' size-in-bits='64' id='type-id-184'/>
    <pointer-type-def type-id='type-id-185' size-in-bits='64' id='type-id-186'/>
    <pointer-type-def type-id='type-id-187' size-in-bits='64' id='type-id-188'/>
    <pointer-type-def type-id='type-id-189' size-in-bits='64' id='type-id-190'/>
    <pointer-type-def type-id='type-id-191' size-in-bits='64' id='type-id-192'/>
    <pointer-type-def type-id='type-id-193' size-in-bits='64' id='type-id-194'/>
    <pointer-type-def type-id='type-id-195' size-in-bits='64' id='type-id-196'/>
    <pointer-type-def type-id='type-id-197' size-in-bits='64' id='type-id-198'/>
    <pointer-type-def type-id='type-id-199' size-in-bits='64' id='type-id-200'/>
    <pointer-type-def type-id='type-id-201' size-in-bits='64' id='type-id-202'/>
    <pointer-type-def type-id='type-id-203' size-in-bits='64' id='type-id-204'/>
    <pointer-type-def type-id='type-id-205' size-in-bits='64' id='type-id-206'/>
    <pointer-type-def type-id='type-id-207' size-in-bits='64' id='type-id-208'/>
    <pointer-type-def type-id='type-id-209' size-in-bits='64' id='type-id-210'/>
    <pointer-type-def type-id='type-id-211' size-in-bits='64' id='type-id-212'/>
    <pointer-type-def type-id='type-id-213' size-in-bits='64' id='type-id-214'/>
    <pointer-type-def type-id='type-id-215' size-in-bits='64' id='type-id-216'/>
    <pointer-type-def type-id='type-id-217' size-in-bits='64' id='type-id-218'/>
    <pointer-type-def type-id='type-id-219' size-in-bits='64' id='type-id-220'/>
    <pointer-type-def type-id='type-id-221' size-in-bits='64' id='type-id-222'/>
    <pointer-type-def type-id='type-id-223' size-in-bits='64' id='type-id-224'/>
    <pointer-type-def type-id='type-id-225' size-in-bits='64' id='type-id-226'/>
    <pointer-type-def type-id='type-id-227' size-in-bits='64' id='type-id-228'/>
    <pointer-type-def type-id='type-id-229' size-in-bits='64' id='type-id-230'/>
    <pointer-type-def type-id='type-id-231' size-in-bits='64' id='type-id-232'/>
    <pointer-type-def type-id='type-id-233' size-in-bits='64' id='type-id-234'/>
    <pointer-type-def type-id='type-id-235' size-in-bits='64' id='type-id-236'/>
    <pointer-type-def type-id='type-id-237' size-in-bits='64' id='type-id-238'/>
    <pointer-type-def type-id='type-id-239' size-in-bits='64' id='type-id-240'/>
    <pointer-type-def type-id='type-id-241' size-in-bits='64' id='type-id-242'/>
    <pointer-type-def type-id='type-id-243' size-in-bits='64' id='type-id-244'/>
    <pointer-type-def type-id='type-id-245' size-in-bits='64' id='type-id-246'/>
    <pointer-type-def type-id='type-id-247' size-in-bits='64' id='type-id-248'/>
    <pointer-type-def type-id='type-id-249' size-in-bits='64' id='type-id-250'/>
    <pointer-type-def type-id='type-id-251' size-in-bits='64' id='type-id-252'/>
    <pointer-type-def type-id='type-id-253' size-in-bits='64' id='type-id-254'/>
    <pointer-type-def type-id='type-id-255' size-in-bits='64' id='type-id-256'/>
    <pointer-type-def type-id='type-id-257' size-in-bits='64' id='type-id-258'/>
    <pointer-type-def type-id='type-id-259' size-in-bits='64' id='type-id-260'/>
    <pointer-type-def type-id='type-id-261' size-in-bits='64' id='type-id-262'/>
    <pointer-type-def type-id='type-id-263' size-in-bits='64' id='type-id-264'/>
    <pointer-type-def type-id='type-id-265' size-in-bits='64' id='type-id-266'/>
    <pointer-type-def type-id='type-id-267' size-in-bits='64' id='type-id-268'/>
    <pointer-type-def type-id='type-id-269' size-in-bits='64' id='type-id-270'/>
    <pointer-type-def type-id='type-id-271' size-in-bits='64' id='type-id-272'/>
    <pointer-type-def type-id='type-id-273' size-in-bits='64' id='type-id-274'/>
    <pointer-type-def type-id='type-id-275' size-in-bits='64' id='type-id-276'/>
    <pointer-type-def type-id='type-id-277' size-in-bits='64' id='type-id-278'/>
    <pointer-type-def type-id='type-id-279' size-in-bits='64' id='type-id-280'/>
    <pointer-type-def type-id='type-id-281' size-in-bits='64' id='type-id-282'/>
    <pointer-type-def type-id='type-id-283' size-in-bits='64' id='type-id-284'/>
    <pointer-type-def type-id='type-id-285' size-in-bits='64' id='type-id-286'/>
    <pointer-type-def type-id='type-id-287' size-in-bits='64' id='type-id-288'/>
    <pointer-type-def type-id='type-id-289' size-in-bits='64' id='type-id-290'/>
    <pointer-type-def type-id='type-id-291' size-in-bits='64' id='type-id-292'/>
    <pointer-type-def type-id='type-id-293' size-in-bits='64' id='type-id-294'/>
    <pointer-type-def type-id='type-id-295' size-in-bits='64' id='type-id-296'/>
    <pointer-type-def type-id='type-id-297' size-in-bits='64' id='type-id-298'/>
    <pointer-type-def type-id='type-id-299' size-in-bits='64' id='type-id-300'/>
    <pointer-type-def type-id='type-id-301' size-in-bits='64' id='type-id-302'/>
    <pointer-type-def type-id='type-id-303' size-in-bits='64' id='type-id-304'/>
    <pointer-type-def type-id='type-id-305' size-in-bits='64' id='type-id-306'/>
    <pointer-type-def type-id='type-id-307' size-in-bits='64' id='type-id-308'/>
    <pointer-type-def type-id='type-id-309' size-in-bits='64' id='type-id-310'/>
    <pointer-type-def type-id='type-id-311' size-in-bits='64' id='type-id-312'/>
    <pointer-type-def type-id='type-id-313' size-in-bits='64' id='type-id-314'/>
    <pointer-type-def type-id='type-id-315' size-in-bits='64' id='type-id-316'/>
    <pointer-type-def type-id='type-id-317' size-in-bits='64' id='type-id-318'/>
    <pointer-type-def type-id='type-id-319' size-in-bits='64' id='type-id-320'/>
    <pointer-type-def type-id='type-id-321' size-in-bits='64' id='type-id-322'/>
    <pointer-type-def type-id='type-id-323' size-in-bits='64' id='type-id-324'/>
    <pointer-type-def type-id='type-id-325' size-in-bits='64' id='type-id-326'/>
    <pointer-type-def type-id='type-id-327' size-in-bits='64' id='type-id-328'/>
    <pointer-type-def type-id='type-id-329' size-in-bits='64' id='type-id-330'/>
    <pointer-type-def type-id='type-id-331' size-in-bits='64' id='type-id-332'/>
    <pointer-type-def type-id='type-id-333' size-in-bits='64' id='type-id-334'/>
    <pointer-type-def type-id='type-id-335' size-in-bits='64' id='type-id-336'/>
    <pointer-type-def type-id='type-id-337' size-in-bits='64' id='type-id-338'/>
    <pointer-type-def type-id='type-id-339' size-in-bits='64' id='type-id-340'/>
    <pointer-type-def type-id='type-id-341' size-in-bits='64' id='type-id-342'/>
    <pointer-type-def type-id='type-id-343' size-in-bits='64' id='type-id-344'/>
    <pointer-type-def type-id='type-id-345' size-in-bits='64' id='type-id-346'/>
    <pointer-type-def type-id='type-id-347' size-in-bits='64' id='type-id-348'/>
    <pointer-type-def type-id='type-id-349' size-in-bits='64' id='type-id-350'/>
    <pointer-type-def type-id='type-id-351' size-in-bits='64' id='type-id-352'/>
    <pointer-type-def type-id='type-id-353' size-in-bits='64' id='type-id-354'/>
    <pointer-type-def type-id='type-id-355' size-in-bits='64' id='type-id-356'/>
    <pointer-type-def type-id='type-id-357' size-in-bits='64' id='type-id-358'/>
    <pointer-type-def type-id='type-id-359' size-in-bits='64' id='type-id-360'/>
    <pointer-type-def type-id='type-id-361' size-in-bits='64' id='type-id-362'/>
    <pointer-type-def type-id='type-id-363' size-in-bits='64' id='type-id-364'/>
    <pointer-type-def type-id='type-id-365' size-in-bits='64' id='type-id-366'/>
    <pointer-type-def type-id='type-id-367' size-in-bits='64' id='type-id-368'/>
    <pointer-type-def type-id='type-id-369' size-in-bits='64' id='type-id-370'/>
    <pointer-type-def type-id='type-id-371' size-in-bits='64' id='type-id-372'/>
    <pointer-type-def type-id='type-id-373' size-in-bits='64' id='type-id-374'/>
    <pointer-type-def type-id='type-id-375' size-in-bits='64' id='type-id-376'/>
    <pointer-type-def type-id='type-id-377' size-in-bits='64' id='type-id-378'/>
    <pointer-type-def type-id='type-id-379' size-in-bits='64' id='type-id-380'/>
    <pointer-type-def type-id='type-id-381' size-in-bits='64' id='type-id-382'/>
    <pointer-type-def type-id='type-id-383' size-in-bits='64' id='type-id-28'/>
    <pointer-type-def type-id='type-id-384' size-in-bits='64' id='type-id-31'/>
    <pointer-type-def type-id='type-id-385' size-in-bits='64' id='type-id-386'/>
    <pointer-type-def type-id='type-id-387' size-in-bits='64' id='type-id-388'/>
    <pointer-type-def type-id='type-id-389' size-in-bits='64' id='type-id-390'/>
    <pointer-type-def type-id='type-id-391' size-in-bits='64' id='type-id-392'/>
    <pointer-type-def type-id='type-id-393' size-in-bits='64' id='type-id-51'/>
    <pointer-type-def type-id='type-id-394' size-in-bits='64' id='type-id-69'/>
    <pointer-type-def type-id='type-id-395' size-in-bits='64' id='type-id-78'/>
    <pointer-type-def type-id='type-id-396' size-in-bits='64' id='type-id-71'/>
    <pointer-type-def type-id='type-id-397' size-in-bits='64' id='type-id-27'/>
    <qualified-type-def type-id='type-id-27' const='yes' id='type-id-398'/>
    <pointer-type-def type-id='type-id-398' size-in-bits='64' id='type-id-399'/>
    <pointer-type-def type-id='type-id-27' size-in-bits='64' id='type-id-400'/>
    <class-decl name='tb_expr' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-64'/>
    <class-decl name='tb_graph' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-66'/>
    <class-decl name='tb_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-82'/>
    <class-decl name='tb_var' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-84'/>
    <type-decl name='void' id='type-id-397'/>
    <var-decl name='TBLOB_1_tb_abi_version' type-id='type-id-144' mangled-name='TBLOB_1_tb_abi_version' visibility='default' elf-symbol-id='TBLOB_1_tb_abi_version'/>
    <var-decl name='TBLOB_1_tb_along' type-id='type-id-226' mangled-name='TBLOB_1_tb_along' visibility='default' elf-symbol-id='TBLOB_1_tb_along'/>
    <var-decl name='TBLOB_1_tb_apply' type-id='type-id-366' mangled-name='TBLOB_1_tb_apply' visibility='default' elf-symbol-id='TBLOB_1_tb_apply'/>
    <var-decl name='TBLOB_1_tb_apply_new' type-id='type-id-360' mangled-name='TBLOB_1_tb_apply_new' visibility='default' elf-symbol-id='TBLOB_1_tb_apply_new'/>
    <var-decl name='TBLOB_1_tb_arange' type-id='type-id-348' mangled-name='TBLOB_1_tb_arange' visibility='default' elf-symbol-id='TBLOB_1_tb_arange'/>
    <var-decl name='TBLOB_1_tb_arange_float' type-id='type-id-294' mangled-name='TBLOB_1_tb_arange_float' visibility='default' elf-symbol-id='TBLOB_1_tb_arange_float'/>
    <var-decl name='TBLOB_1_tb_binary' type-id='type-id-370' mangled-name='TBLOB_1_tb_binary' visibility='default' elf-symbol-id='TBLOB_1_tb_binary'/>
    <var-decl name='TBLOB_1_tb_broadcast_to' type-id='type-id-234' mangled-name='TBLOB_1_tb_broadcast_to' visibility='default' elf-symbol-id='TBLOB_1_tb_broadcast_to'/>
    <var-decl name='TBLOB_1_tb_clone' type-id='type-id-276' mangled-name='TBLOB_1_tb_clone' visibility='default' elf-symbol-id='TBLOB_1_tb_clone'/>
    <var-decl name='TBLOB_1_tb_combine_axes' type-id='type-id-208' mangled-name='TBLOB_1_tb_combine_axes' visibility='default' elf-symbol-id='TBLOB_1_tb_combine_axes'/>
    <var-decl name='TBLOB_1_1_tb_compress' type-id='type-id-248' mangled-name='TBLOB_1_1_tb_compress' visibility='default' elf-symbol-id='TBLOB_1_1_tb_compress'/>
    <var-decl name='TBLOB_1_tb_concat' type-id='type-id-196' mangled-name='TBLOB_1_tb_concat' visibility='default' elf-symbol-id='TBLOB_1_tb_concat'/>
    <var-decl name='TBLOB_1_1_tb_concat_into' type-id='type-id-304' mangled-name='TBLOB_1_1_tb_concat_into' visibility='default' elf-symbol-id='TBLOB_1_1_tb_concat_into'/>
    <var-decl name='TBLOB_1_tb_copy' type-id='type-id-308' mangled-name='TBLOB_1_tb_copy' visibility='default' elf-symbol-id='TBLOB_1_tb_copy'/>
    <var-decl name='TBLOB_1_tb_count_along' type-id='type-id-222' mangled-name='TBLOB_1_tb_count_along' visibility='default' elf-symbol-id='TBLOB_1_tb_count_along'/>
    <var-decl name='TBLOB_1_tb_describe' type-id='type-id-204' mangled-name='TBLOB_1_tb_describe' visibility='default' elf-symbol-id='TBLOB_1_tb_describe'/>
    <var-decl name='TBLOB_1_tb_dtype_from_dlpack' type-id='type-id-150' mangled-name='TBLOB_1_tb_dtype_from_dlpack' visibility='default' elf-symbol-id='TBLOB_1_tb_dtype_from_dlpack'/>
    <var-decl name='TBLOB_1_tb_dtype_from_name' type-id='type-id-160' mangled-name='TBLOB_1_tb_dtype_from_name' visibility='default' elf-symbol-id='TBLOB_1_tb_dtype_from_name'/>
    <var-decl name='TBLOB_1_tb_dtype_itemsize' type-id='type-id-354' mangled-name='TBLOB_1_tb_dtype_itemsize' visibility='default' elf-symbol-id='TBLOB_1_tb_dtype_itemsize'/>
    <var-decl name='TBLOB_1_tb_dtype_name' type-id='type-id-352' mangled-name='TBLOB_1_tb_dtype_name' visibility='default' elf-symbol-id='TBLOB_1_tb_dtype_name'/>
    <var-decl name='TBLOB_1_tb_dtype_to_dlpack' type-id='type-id-350' mangled-name='TBLOB_1_tb_dtype_to_dlpack' visibility='default' elf-symbol-id='TBLOB_1_tb_dtype_to_dlpack'/>
    <var-decl name='TBLOB_1_tb_empty' type-id='type-id-168' mangled-name='TBLOB_1_tb_empty' visibility='default' elf-symbol-id='TBLOB_1_tb_empty'/>
    <var-decl name='TBLOB_1_tb_empty_like' type-id='type-id-276' mangled-name='TBLOB_1_tb_empty_like' visibility='default' elf-symbol-id='TBLOB_1_tb_empty_like'/>
    <var-decl name='TBLOB_1_tb_empty_pitched' type-id='type-id-166' mangled-name='TBLOB_1_tb_empty_pitched' visibility='default' elf-symbol-id='TBLOB_1_tb_empty_pitched'/>
    <var-decl name='TBLOB_1_tb_expand_dims' type-id='type-id-270' mangled-name='TBLOB_1_tb_expand_dims' visibility='default' elf-symbol-id='TBLOB_1_tb_expand_dims'/>
    <var-decl name='TBLOB_1_tb_expand_dims_named' type-id='type-id-214' mangled-name='TBLOB_1_tb_expand_dims_named' visibility='default' elf-symbol-id='TBLOB_1_tb_expand_dims_named'/>
    <var-decl name='TBLOB_1_tb_expr_explain' type-id='type-id-182' mangled-name='TBLOB_1_tb_expr_explain' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_explain'/>
    <var-decl name='TBLOB_1_2_tb_expr_find_inputs' type-id='type-id-154' mangled-name='TBLOB_1_2_tb_expr_find_inputs' visibility='default' elf-symbol-id='TBLOB_1_2_tb_expr_find_inputs'/>
    <var-decl name='TBLOB_1_tb_expr_output_count' type-id='type-id-178' mangled-name='TBLOB_1_tb_expr_output_count' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_output_count'/>
    <var-decl name='TBLOB_1_tb_expr_parse' type-id='type-id-156' mangled-name='TBLOB_1_tb_expr_parse' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_parse'/>
    <var-decl name='TBLOB_1_2_tb_expr_record' type-id='type-id-184' mangled-name='TBLOB_1_2_tb_expr_record' visibility='default' elf-symbol-id='TBLOB_1_2_tb_expr_record'/>
    <var-decl name='TBLOB_1_tb_expr_release' type-id='type-id-386' mangled-name='TBLOB_1_tb_expr_release' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_release'/>
    <var-decl name='TBLOB_1_tb_expr_result_dtypes' type-id='type-id-174' mangled-name='TBLOB_1_tb_expr_result_dtypes' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_result_dtypes'/>
    <var-decl name='TBLOB_1_1_tb_expr_result_shape' type-id='type-id-176' mangled-name='TBLOB_1_1_tb_expr_result_shape' visibility='default' elf-symbol-id='TBLOB_1_1_tb_expr_result_shape'/>
    <var-decl name='TBLOB_1_tb_expr_run' type-id='type-id-180' mangled-name='TBLOB_1_tb_expr_run' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_run'/>
    <var-decl name='TBLOB_1_tb_expr_run_new' type-id='type-id-172' mangled-name='TBLOB_1_tb_expr_run_new' visibility='default' elf-symbol-id='TBLOB_1_tb_expr_run_new'/>
    <var-decl name='TBLOB_1_tb_fill' type-id='type-id-312' mangled-name='TBLOB_1_tb_fill' visibility='default' elf-symbol-id='TBLOB_1_tb_fill'/>
    <var-decl name='TBLOB_1_tb_find_axis' type-id='type-id-210' mangled-name='TBLOB_1_tb_find_axis' visibility='default' elf-symbol-id='TBLOB_1_tb_find_axis'/>
    <var-decl name='TBLOB_1_tb_flatten' type-id='type-id-276' mangled-name='TBLOB_1_tb_flatten' visibility='default' elf-symbol-id='TBLOB_1_tb_flatten'/>
    <var-decl name='TBLOB_1_tb_flatten_around' type-id='type-id-276' mangled-name='TBLOB_1_tb_flatten_around' visibility='default' elf-symbol-id='TBLOB_1_tb_flatten_around'/>
    <var-decl name='TBLOB_1_tb_flatten_to' type-id='type-id-270' mangled-name='TBLOB_1_tb_flatten_to' visibility='default' elf-symbol-id='TBLOB_1_tb_flatten_to'/>
    <var-decl name='TBLOB_1_tb_flip' type-id='type-id-270' mangled-name='TBLOB_1_tb_flip' visibility='default' elf-symbol-id='TBLOB_1_tb_flip'/>
    <var-decl name='TBLOB_1_tb_format' type-id='type-id-204' mangled-name='TBLOB_1_tb_format' visibility='default' elf-symbol-id='TBLOB_1_tb_format'/>
    <var-decl name='TBLOB_1_tb_from_dlpack' type-id='type-id-148' mangled-name='TBLOB_1_tb_from_dlpack' visibility='default' elf-symbol-id='TBLOB_1_tb_from_dlpack'/>
    <var-decl name='TBLOB_1_tb_from_dlpack_legacy' type-id='type-id-146' mangled-name='TBLOB_1_tb_from_dlpack_legacy' visibility='default' elf-symbol-id='TBLOB_1_tb_from_dlpack_legacy'/>
    <var-decl name='TBLOB_1_tb_from_dltensor' type-id='type-id-152' mangled-name='TBLOB_1_tb_from_dltensor' visibility='default' elf-symbol-id='TBLOB_1_tb_from_dltensor'/>
    <var-decl name='TBLOB_1_tb_full' type-id='type-id-170' mangled-name='TBLOB_1_tb_full' visibility='default' elf-symbol-id='TBLOB_1_tb_full'/>
    <var-decl name='TBLOB_1_tb_get_byte_offset' type-id='type-id-258' mangled-name='TBLOB_1_tb_get_byte_offset' visibility='default' elf-symbol-id='TBLOB_1_tb_get_byte_offset'/>
    <var-decl name='TBLOB_1_tb_get_byte_strides' type-id='type-id-260' mangled-name='TBLOB_1_tb_get_byte_strides' visibility='default' elf-symbol-id='TBLOB_1_tb_get_byte_strides'/>
    <var-decl name='TBLOB_1_tb_get_count' type-id='type-id-258' mangled-name='TBLOB_1_tb_get_count' visibility='default' elf-symbol-id='TBLOB_1_tb_get_count'/>
    <var-decl name='TBLOB_1_tb_get_data' type-id='type-id-280' mangled-name='TBLOB_1_tb_get_data' visibility='default' elf-symbol-id='TBLOB_1_tb_get_data'/>
    <var-decl name='TBLOB_1_tb_get_device' type-id='type-id-256' mangled-name='TBLOB_1_tb_get_device' visibility='default' elf-symbol-id='TBLOB_1_tb_get_device'/>
    <var-decl name='TBLOB_1_tb_get_dtype' type-id='type-id-262' mangled-name='TBLOB_1_tb_get_dtype' visibility='default' elf-symbol-id='TBLOB_1_tb_get_dtype'/>
    <var-decl name='TBLOB_1_tb_get_info' type-id='type-id-264' mangled-name='TBLOB_1_tb_get_info' visibility='default' elf-symbol-id='TBLOB_1_tb_get_info'/>
    <var-decl name='TBLOB_1_tb_get_item' type-id='type-id-236' mangled-name='TBLOB_1_tb_get_item' visibility='default' elf-symbol-id='TBLOB_1_tb_get_item'/>
    <var-decl name='TBLOB_1_tb_get_names' type-id='type-id-204' mangled-name='TBLOB_1_tb_get_names' visibility='default' elf-symbol-id='TBLOB_1_tb_get_names'/>
    <var-decl name='TBLOB_1_tb_get_nbytes' type-id='type-id-258' mangled-name='TBLOB_1_tb_get_nbytes' visibility='default' elf-symbol-id='TBLOB_1_tb_get_nbytes'/>
    <var-decl name='TBLOB_1_tb_get_ndim' type-id='type-id-254' mangled-name='TBLOB_1_tb_get_ndim' visibility='default' elf-symbol-id='TBLOB_1_tb_get_ndim'/>
    <var-decl name='TBLOB_1_tb_get_num_threads' type-id='type-id-144' mangled-name='TBLOB_1_tb_get_num_threads' visibility='default' elf-symbol-id='TBLOB_1_tb_get_num_threads'/>
    <var-decl name='TBLOB_1_tb_get_shape' type-id='type-id-228' mangled-name='TBLOB_1_tb_get_shape' visibility='default' elf-symbol-id='TBLOB_1_tb_get_shape'/>
    <var-decl name='TBLOB_1_tb_get_strides' type-id='type-id-228' mangled-name='TBLOB_1_tb_get_strides' visibility='default' elf-symbol-id='TBLOB_1_tb_get_strides'/>
    <var-decl name='TBLOB_1_tb_graph_compile' type-id='type-id-314' mangled-name='TBLOB_1_tb_graph_compile' visibility='default' elf-symbol-id='TBLOB_1_tb_graph_compile'/>
    <var-decl name='TBLOB_1_tb_graph_format' type-id='type-id-186' mangled-name='TBLOB_1_tb_graph_format' visibility='default' elf-symbol-id='TBLOB_1_tb_graph_format'/>
    <var-decl name='TBLOB_1_tb_graph_format_dot' type-id='type-id-186' mangled-name='TBLOB_1_tb_graph_format_dot' visibility='default' elf-symbol-id='TBLOB_1_tb_graph_format_dot'/>
    <var-decl name='TBLOB_1_tb_graph_release' type-id='type-id-388' mangled-name='TBLOB_1_tb_graph_release' visibility='default' elf-symbol-id='TBLOB_1_tb_graph_release'/>
    <var-decl name='TBLOB_1_tb_graph_run' type-id='type-id-190' mangled-name='TBLOB_1_tb_graph_run' visibility='default' elf-symbol-id='TBLOB_1_tb_graph_run'/>
    <var-decl name='TBLOB_1_tb_graph_run_new' type-id='type-id-188' mangled-name='TBLOB_1_tb_graph_run_new' visibility='default' elf-symbol-id='TBLOB_1_tb_graph_run_new'/>
    <var-decl name='TBLOB_1_tb_is_contiguous' type-id='type-id-254' mangled-name='TBLOB_1_tb_is_contiguous' visibility='default' elf-symbol-id='TBLOB_1_tb_is_contiguous'/>
    <var-decl name='TBLOB_1_tb_is_f_contiguous' type-id='type-id-254' mangled-name='TBLOB_1_tb_is_f_contiguous' visibility='default' elf-symbol-id='TBLOB_1_tb_is_f_contiguous'/>
    <var-decl name='TBLOB_1_tb_is_read_only' type-id='type-id-254' mangled-name='TBLOB_1_tb_is_read_only' visibility='default' elf-symbol-id='TBLOB_1_tb_is_read_only'/>
    <var-decl name='TBLOB_1_tb_isa' type-id='type-id-101' mangled-name='TBLOB_1_tb_isa' visibility='default' elf-symbol-id='TBLOB_1_tb_isa'/>
    <var-decl name='TBLOB_1_tb_last_error' type-id='type-id-101' mangled-name='TBLOB_1_tb_last_error' visibility='default' elf-symbol-id='TBLOB_1_tb_last_error'/>
    <var-decl name='TBLOB_1_tb_map' type-id='type-id-356' mangled-name='TBLOB_1_tb_map' visibility='default' elf-symbol-id='TBLOB_1_tb_map'/>
    <var-decl name='TBLOB_1_2_tb_may_share_memory' type-id='type-id-244' mangled-name='TBLOB_1_2_tb_may_share_memory' visibility='default' elf-symbol-id='TBLOB_1_2_tb_may_share_memory'/>
    <var-decl name='TBLOB_1_1_tb_nonzero' type-id='type-id-240' mangled-name='TBLOB_1_1_tb_nonzero' visibility='default' elf-symbol-id='TBLOB_1_1_tb_nonzero'/>
    <var-decl name='TBLOB_1_tb_op_arity' type-id='type-id-364' mangled-name='TBLOB_1_tb_op_arity' visibility='default' elf-symbol-id='TBLOB_1_tb_op_arity'/>
    <var-decl name='TBLOB_1_tb_op_count' type-id='type-id-144' mangled-name='TBLOB_1_tb_op_count' visibility='default' elf-symbol-id='TBLOB_1_tb_op_count'/>
    <var-decl name='TBLOB_1_tb_op_from_name' type-id='type-id-162' mangled-name='TBLOB_1_tb_op_from_name' visibility='default' elf-symbol-id='TBLOB_1_tb_op_from_name'/>
    <var-decl name='TBLOB_1_tb_op_name' type-id='type-id-358' mangled-name='TBLOB_1_tb_op_name' visibility='default' elf-symbol-id='TBLOB_1_tb_op_name'/>
    <var-decl name='TBLOB_1_1_tb_pad' type-id='type-id-306' mangled-name='TBLOB_1_1_tb_pad' visibility='default' elf-symbol-id='TBLOB_1_1_tb_pad'/>
    <var-decl name='TBLOB_1_1_tb_pad_new' type-id='type-id-230' mangled-name='TBLOB_1_1_tb_pad_new' visibility='default' elf-symbol-id='TBLOB_1_1_tb_pad_new'/>
    <var-decl name='TBLOB_1_tb_permute' type-id='type-id-224' mangled-name='TBLOB_1_tb_permute' visibility='default' elf-symbol-id='TBLOB_1_tb_permute'/>
    <var-decl name='TBLOB_1_tb_permute_like' type-id='type-id-246' mangled-name='TBLOB_1_tb_permute_like' visibility='default' elf-symbol-id='TBLOB_1_tb_permute_like'/>
    <var-decl name='TBLOB_1_tb_permute_named' type-id='type-id-212' mangled-name='TBLOB_1_tb_permute_named' visibility='default' elf-symbol-id='TBLOB_1_tb_permute_named'/>
    <var-decl name='TBLOB_1_1_tb_put' type-id='type-id-310' mangled-name='TBLOB_1_1_tb_put' visibility='default' elf-symbol-id='TBLOB_1_1_tb_put'/>
    <var-decl name='TBLOB_1_2_tb_put_at' type-id='type-id-302' mangled-name='TBLOB_1_2_tb_put_at' visibility='default' elf-symbol-id='TBLOB_1_2_tb_put_at'/>
    <var-decl name='TBLOB_1_tb_rearrange' type-id='type-id-206' mangled-name='TBLOB_1_tb_rearrange' visibility='default' elf-symbol-id='TBLOB_1_tb_rearrange'/>
    <var-decl name='TBLOB_1_1_tb_reduce' type-id='type-id-376' mangled-name='TBLOB_1_1_tb_reduce' visibility='default' elf-symbol-id='TBLOB_1_1_tb_reduce'/>
    <var-decl name='TBLOB_1_1_tb_reduce_new' type-id='type-id-374' mangled-name='TBLOB_1_1_tb_reduce_new' visibility='default' elf-symbol-id='TBLOB_1_1_tb_reduce_new'/>
    <var-decl name='TBLOB_1_tb_reinterpret' type-id='type-id-270' mangled-name='TBLOB_1_tb_reinterpret' visibility='default' elf-symbol-id='TBLOB_1_tb_reinterpret'/>
    <var-decl name='TBLOB_1_tb_release' type-id='type-id-390' mangled-name='TBLOB_1_tb_release' visibility='default' elf-symbol-id='TBLOB_1_tb_release'/>
    <var-decl name='TBLOB_1_1_tb_repeat' type-id='type-id-248' mangled-name='TBLOB_1_1_tb_repeat' visibility='default' elf-symbol-id='TBLOB_1_1_tb_repeat'/>
    <var-decl name='TBLOB_1_tb_require' type-id='type-id-278' mangled-name='TBLOB_1_tb_require' visibility='default' elf-symbol-id='TBLOB_1_tb_require'/>
    <var-decl name='TBLOB_1_tb_reshape' type-id='type-id-234' mangled-name='TBLOB_1_tb_reshape' visibility='default' elf-symbol-id='TBLOB_1_tb_reshape'/>
    <var-decl name='TBLOB_1_tb_reshape_like' type-id='type-id-252' mangled-name='TBLOB_1_tb_reshape_like' visibility='default' elf-symbol-id='TBLOB_1_tb_reshape_like'/>
    <var-decl name='TBLOB_1_tb_reshape_with' type-id='type-id-238' mangled-name='TBLOB_1_tb_reshape_with' visibility='default' elf-symbol-id='TBLOB_1_tb_reshape_with'/>
    <var-decl name='TBLOB_1_tb_result_dtype' type-id='type-id-362' mangled-name='TBLOB_1_tb_result_dtype' visibility='default' elf-symbol-id='TBLOB_1_tb_result_dtype'/>
    <var-decl name='TBLOB_1_tb_result_shape' type-id='type-id-194' mangled-name='TBLOB_1_tb_result_shape' visibility='default' elf-symbol-id='TBLOB_1_tb_result_shape'/>
    <var-decl name='TBLOB_1_tb_retain' type-id='type-id-390' mangled-name='TBLOB_1_tb_retain' visibility='default' elf-symbol-id='TBLOB_1_tb_retain'/>
    <var-decl name='TBLOB_1_1_tb_roll' type-id='type-id-218' mangled-name='TBLOB_1_1_tb_roll' visibility='default' elf-symbol-id='TBLOB_1_1_tb_roll'/>
    <var-decl name='TBLOB_1_tb_scalar_bool' type-id='type-id-342' mangled-name='TBLOB_1_tb_scalar_bool' visibility='default' elf-symbol-id='TBLOB_1_tb_scalar_bool'/>
    <var-decl name='TBLOB_1_tb_scalar_complex' type-id='type-id-296' mangled-name='TBLOB_1_tb_scalar_complex' visibility='default' elf-symbol-id='TBLOB_1_tb_scalar_complex'/>
    <var-decl name='TBLOB_1_tb_scalar_float' type-id='type-id-298' mangled-name='TBLOB_1_tb_scalar_float' visibility='default' elf-symbol-id='TBLOB_1_tb_scalar_float'/>
    <var-decl name='TBLOB_1_1_tb_scalar_from_text' type-id='type-id-164' mangled-name='TBLOB_1_1_tb_scalar_from_text' visibility='default' elf-symbol-id='TBLOB_1_1_tb_scalar_from_text'/>
    <var-decl name='TBLOB_1_tb_scalar_int' type-id='type-id-346' mangled-name='TBLOB_1_tb_scalar_int' visibility='default' elf-symbol-id='TBLOB_1_tb_scalar_int'/>
    <var-decl name='TBLOB_1_tb_scalar_uint' type-id='type-id-380' mangled-name='TBLOB_1_tb_scalar_uint' visibility='default' elf-symbol-id='TBLOB_1_tb_scalar_uint'/>
    <var-decl name='TBLOB_1_tb_select' type-id='type-id-272' mangled-name='TBLOB_1_tb_select' visibility='default' elf-symbol-id='TBLOB_1_tb_select'/>
    <var-decl name='TBLOB_1_tb_set_item' type-id='type-id-300' mangled-name='TBLOB_1_tb_set_item' visibility='default' elf-symbol-id='TBLOB_1_tb_set_item'/>
    <var-decl name='TBLOB_1_2_tb_set_local_threads' type-id='type-id-340' mangled-name='TBLOB_1_2_tb_set_local_threads' visibility='default' elf-symbol-id='TBLOB_1_2_tb_set_local_threads'/>
    <var-decl name='TBLOB_1_tb_set_num_threads' type-id='type-id-338' mangled-name='TBLOB_1_tb_set_num_threads' visibility='default' elf-symbol-id='TBLOB_1_tb_set_num_threads'/>
    <var-decl name='TBLOB_1_2_tb_set_pool' type-id='type-id-192' mangled-name='TBLOB_1_2_tb_set_pool' visibility='default' elf-symbol-id='TBLOB_1_2_tb_set_pool'/>
    <var-decl name='TBLOB_1_1_tb_set_reuse_limit' type-id='type-id-344' mangled-name='TBLOB_1_1_tb_set_reuse_limit' visibility='default' elf-symbol-id='TBLOB_1_1_tb_set_reuse_limit'/>
    <var-decl name='TBLOB_1_tb_slice' type-id='type-id-274' mangled-name='TBLOB_1_tb_slice' visibility='default' elf-symbol-id='TBLOB_1_tb_slice'/>
    <var-decl name='TBLOB_1_1_tb_slice_axes' type-id='type-id-216' mangled-name='TBLOB_1_1_tb_slice_axes' visibility='default' elf-symbol-id='TBLOB_1_1_tb_slice_axes'/>
    <var-decl name='TBLOB_1_1_tb_sliding_windows' type-id='type-id-220' mangled-name='TBLOB_1_1_tb_sliding_windows' visibility='default' elf-symbol-id='TBLOB_1_1_tb_sliding_windows'/>
    <var-decl name='TBLOB_1_tb_squeeze' type-id='type-id-224' mangled-name='TBLOB_1_tb_squeeze' visibility='default' elf-symbol-id='TBLOB_1_tb_squeeze'/>
    <var-decl name='TBLOB_1_tb_squeeze_named' type-id='type-id-212' mangled-name='TBLOB_1_tb_squeeze_named' visibility='default' elf-symbol-id='TBLOB_1_tb_squeeze_named'/>
    <var-decl name='TBLOB_1_tb_stack' type-id='type-id-196' mangled-name='TBLOB_1_tb_stack' visibility='default' elf-symbol-id='TBLOB_1_tb_stack'/>
    <var-decl name='TBLOB_1_1_tb_stack_into' type-id='type-id-304' mangled-name='TBLOB_1_1_tb_stack_into' visibility='default' elf-symbol-id='TBLOB_1_1_tb_stack_into'/>
    <var-decl name='TBLOB_1_tb_status_name' type-id='type-id-103' mangled-name='TBLOB_1_tb_status_name' visibility='default' elf-symbol-id='TBLOB_1_tb_status_name'/>
    <var-decl name='TBLOB_1_1_tb_take' type-id='type-id-310' mangled-name='TBLOB_1_1_tb_take' visibility='default' elf-symbol-id='TBLOB_1_1_tb_take'/>
    <var-decl name='TBLOB_1_2_tb_take_at' type-id='type-id-242' mangled-name='TBLOB_1_2_tb_take_at' visibility='default' elf-symbol-id='TBLOB_1_2_tb_take_at'/>
    <var-decl name='TBLOB_1_1_tb_take_new' type-id='type-id-250' mangled-name='TBLOB_1_1_tb_take_new' visibility='default' elf-symbol-id='TBLOB_1_1_tb_take_new'/>
    <var-decl name='TBLOB_1_1_tb_tile' type-id='type-id-232' mangled-name='TBLOB_1_1_tb_tile' visibility='default' elf-symbol-id='TBLOB_1_1_tb_tile'/>
    <var-decl name='TBLOB_1_tb_to_dlpack' type-id='type-id-200' mangled-name='TBLOB_1_tb_to_dlpack' visibility='default' elf-symbol-id='TBLOB_1_tb_to_dlpack'/>
    <var-decl name='TBLOB_1_tb_to_dlpack_legacy' type-id='type-id-198' mangled-name='TBLOB_1_tb_to_dlpack_legacy' visibility='default' elf-symbol-id='TBLOB_1_tb_to_dlpack_legacy'/>
    <var-decl name='TBLOB_1_tb_to_dltensor' type-id='type-id-202' mangled-name='TBLOB_1_tb_to_dltensor' visibility='default' elf-symbol-id='TBLOB_1_tb_to_dltensor'/>
    <var-decl name='TBLOB_1_tb_transpose' type-id='type-id-266' mangled-name='TBLOB_1_tb_transpose' visibility='default' elf-symbol-id='TBLOB_1_tb_transpose'/>
    <var-decl name='TBLOB_1_tb_unary' type-id='type-id-368' mangled-name='TBLOB_1_tb_unary' visibility='default' elf-symbol-id='TBLOB_1_tb_unary'/>
    <var-decl name='TBLOB_1_tb_var_apply' type-id='type-id-372' mangled-name='TBLOB_1_tb_var_apply' visibility='default' elf-symbol-id='TBLOB_1_tb_var_apply'/>
    <var-decl name='TBLOB_1_1_tb_var_broadcast_to' type-id='type-id-328' mangled-name='TBLOB_1_1_tb_var_broadcast_to' visibility='default' elf-symbol-id='TBLOB_1_1_tb_var_broadcast_to'/>
    <var-decl name='TBLOB_1_tb_var_cast' type-id='type-id-336' mangled-name='TBLOB_1_tb_var_cast' visibility='default' elf-symbol-id='TBLOB_1_tb_var_cast'/>
    <var-decl name='TBLOB_1_tb_var_combine_axes' type-id='type-id-318' mangled-name='TBLOB_1_tb_var_combine_axes' visibility='default' elf-symbol-id='TBLOB_1_tb_var_combine_axes'/>
    <var-decl name='TBLOB_1_tb_var_constant' type-id='type-id-268' mangled-name='TBLOB_1_tb_var_constant' visibility='default' elf-symbol-id='TBLOB_1_tb_var_constant'/>
    <var-decl name='TBLOB_1_tb_var_expand_dims_named' type-id='type-id-322' mangled-name='TBLOB_1_tb_var_expand_dims_named' visibility='default' elf-symbol-id='TBLOB_1_tb_var_expand_dims_named'/>
    <var-decl name='TBLOB_1_1_tb_var_flip' type-id='type-id-336' mangled-name='TBLOB_1_1_tb_var_flip' visibility='default' elf-symbol-id='TBLOB_1_1_tb_var_flip'/>
    <var-decl name='TBLOB_1_tb_var_get_axis' type-id='type-id-286' mangled-name='TBLOB_1_tb_var_get_axis' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_axis'/>
    <var-decl name='TBLOB_1_tb_var_get_axis_names' type-id='type-id-282' mangled-name='TBLOB_1_tb_var_get_axis_names' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_axis_names'/>
    <var-decl name='TBLOB_1_tb_var_get_dtype' type-id='type-id-290' mangled-name='TBLOB_1_tb_var_get_dtype' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_dtype'/>
    <var-decl name='TBLOB_1_tb_var_get_inputs' type-id='type-id-292' mangled-name='TBLOB_1_tb_var_get_inputs' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_inputs'/>
    <var-decl name='TBLOB_1_tb_var_get_name' type-id='type-id-282' mangled-name='TBLOB_1_tb_var_get_name' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_name'/>
    <var-decl name='TBLOB_1_tb_var_get_operator' type-id='type-id-284' mangled-name='TBLOB_1_tb_var_get_operator' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_operator'/>
    <var-decl name='TBLOB_1_tb_var_get_readers' type-id='type-id-292' mangled-name='TBLOB_1_tb_var_get_readers' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_readers'/>
    <var-decl name='TBLOB_1_tb_var_get_shape' type-id='type-id-288' mangled-name='TBLOB_1_tb_var_get_shape' visibility='default' elf-symbol-id='TBLOB_1_tb_var_get_shape'/>
    <var-decl name='TBLOB_1_tb_var_input' type-id='type-id-158' mangled-name='TBLOB_1_tb_var_input' visibility='default' elf-symbol-id='TBLOB_1_tb_var_input'/>
    <var-decl name='TBLOB_1_1_tb_var_permute' type-id='type-id-324' mangled-name='TBLOB_1_1_tb_var_permute' visibility='default' elf-symbol-id='TBLOB_1_1_tb_var_permute'/>
    <var-decl name='TBLOB_1_tb_var_permute_named' type-id='type-id-320' mangled-name='TBLOB_1_tb_var_permute_named' visibility='default' elf-symbol-id='TBLOB_1_tb_var_permute_named'/>
    <var-decl name='TBLOB_1_tb_var_rearrange' type-id='type-id-320' mangled-name='TBLOB_1_tb_var_rearrange' visibility='default' elf-symbol-id='TBLOB_1_tb_var_rearrange'/>
    <var-decl name='TBLOB_1_1_tb_var_reduce' type-id='type-id-378' mangled-name='TBLOB_1_1_tb_var_reduce' visibility='default' elf-symbol-id='TBLOB_1_1_tb_var_reduce'/>
    <var-decl name='TBLOB_1_tb_var_release' type-id='type-id-392' mangled-name='TBLOB_1_tb_var_release' visibility='default' elf-symbol-id='TBLOB_1_tb_var_release'/>
    <var-decl name='TBLOB_1_tb_var_replace' type-id='type-id-330' mangled-name='TBLOB_1_tb_var_replace' visibility='default' elf-symbol-id='TBLOB_1_tb_var_replace'/>
    <var-decl name='TBLOB_1_tb_var_reshape' type-id='type-id-326' mangled-name='TBLOB_1_tb_var_reshape' visibility='default' elf-symbol-id='TBLOB_1_tb_var_reshape'/>
    <var-decl name='TBLOB_1_tb_var_retain' type-id='type-id-392' mangled-name='TBLOB_1_tb_var_retain' visibility='default' elf-symbol-id='TBLOB_1_tb_var_retain'/>
    <var-decl name='TBLOB_1_1_tb_var_select' type-id='type-id-332' mangled-name='TBLOB_1_1_tb_var_select' visibility='default' elf-symbol-id='TBLOB_1_1_tb_var_select'/>
    <var-decl name='TBLOB_1_tb_var_set_name' type-id='type-id-316' mangled-name='TBLOB_1_tb_var_set_name' visibility='default' elf-symbol-id='TBLOB_1_tb_var_set_name'/>
    <var-decl name='TBLOB_1_1_tb_var_slice' type-id='type-id-334' mangled-name='TBLOB_1_1_tb_var_slice' visibility='default' elf-symbol-id='TBLOB_1_1_tb_var_slice'/>
    <var-decl name='TBLOB_1_tb_var_squeeze_named' type-id='type-id-320' mangled-name='TBLOB_1_tb_var_squeeze_named' visibility='default' elf-symbol-id='TBLOB_1_tb_var_squeeze_named'/>
    <var-decl name='TBLOB_1_tb_var_with_names' type-id='type-id-320' mangled-name='TBLOB_1_tb_var_with_names' visibility='default' elf-symbol-id='TBLOB_1_tb_var_with_names'/>
    <var-decl name='TBLOB_1_tb_version' type-id='type-id-101' mangled-name='TBLOB_1_tb_version' visibility='default' elf-symbol-id='TBLOB_1_tb_version'/>
    <var-decl name='TBLOB_1_tb_with_names' type-id='type-id-212' mangled-name='TBLOB_1_tb_with_names' visibility='default' elf-symbol-id='TBLOB_1_tb_with_names'/>
    <var-decl name='TBLOB_1_tb_wrap' type-id='type-id-382' mangled-name='TBLOB_1_tb_wrap' visibility='default' elf-symbol-id='TBLOB_1_tb_wrap'/>
    <var-decl name='TBLOB_1_tb_zeros' type-id='type-id-168' mangled-name='TBLOB_1_tb_zeros' visibility='default' elf-symbol-id='TBLOB_1_tb_zeros'/>
    <var-decl name='values_of_tb_constants' type-id='type-id-6' mangled-name='values_of_tb_constants' visibility='default' elf-symbol-id='values_of_tb_constants'/>
    <var-decl name='values_of_tb_status_values' type-id='type-id-15' mangled-name='values_of_tb_status_values' visibility='default' elf-symbol-id='values_of_tb_status_values'/>
    <var-decl name='values_of_tb_dtype_values' type-id='type-id-8' mangled-name='values_of_tb_dtype_values' visibility='default' elf-symbol-id='values_of_tb_dtype_values'/>
    <var-decl name='values_of_tb_order_values' type-id='type-id-12' mangled-name='values_of_tb_order_values' visibility='default' elf-symbol-id='values_of_tb_order_values'/>
    <var-decl name='values_of_tb_need_values' type-id='type-id-10' mangled-name='values_of_tb_need_values' visibility='default' elf-symbol-id='values_of_tb_need_values'/>
    <var-decl name='values_of_tb_copy_mode_values' type-id='type-id-7' mangled-name='values_of_tb_copy_mode_values' visibility='default' elf-symbol-id='values_of_tb_copy_mode_values'/>
    <var-decl name='values_of_tb_op_values' type-id='type-id-11' mangled-name='values_of_tb_op_values' visibility='default' elf-symbol-id='values_of_tb_op_values'/>
    <var-decl name='values_of_tb_reduction_values' type-id='type-id-14' mangled-name='values_of_tb_reduction_values' visibility='default' elf-symbol-id='values_of_tb_reduction_values'/>
    <var-decl name='values_of_tb_index_flag_values' type-id='type-id-9' mangled-name='values_of_tb_index_flag_values' visibility='default' elf-symbol-id='values_of_tb_index_flag_values'/>
    <var-decl name='values_of_tb_pad_mode_values' type-id='type-id-13' mangled-name='values_of_tb_pad_mode_values' visibility='default' elf-symbol-id='values_of_tb_pad_mode_values'/>
    <function-type size-in-bits='64' id='type-id-100'>
      <return type-id='type-id-47'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-102'>
      <parameter type-id='type-id-81'/>
      <return type-id='type-id-47'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-143'>
      <return type-id='type-id-24'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-145'>
      <parameter type-id='type-id-89'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-147'>
      <parameter type-id='type-id-91'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-149'>
      <parameter type-id='type-id-96'/>
      <parameter type-id='type-id-128'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-151'>
      <parameter type-id='type-id-98'/>
      <parameter type-id='type-id-32'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-153'>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-94'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-155'>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-105'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-130'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-157'>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-159'>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-128'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-161'>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-134'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-163'>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-165'>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-167'>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-75'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-169'>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-75'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-171'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-175'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-173'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-128'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-177'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-179'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-137'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-181'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-137'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-94'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-183'>
      <parameter type-id='type-id-112'/>
      <parameter type-id='type-id-141'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-142'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-185'>
      <parameter type-id='type-id-114'/>
      <parameter type-id='type-id-94'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-187'>
      <parameter type-id='type-id-114'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-189'>
      <parameter type-id='type-id-114'/>
      <parameter type-id='type-id-137'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-191'>
      <parameter type-id='type-id-42'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-195'>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-193'>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-197'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-90'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-199'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-92'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-201'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-93'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-203'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-94'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-207'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-63'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-205'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-213'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-209'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-211'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-215'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-217'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-219'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-225'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-221'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-223'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-227'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-109'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-229'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-231'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-237'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-75'/>
      <parameter type-id='type-id-63'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-235'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-27'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-233'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-239'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-241'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-247'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-251'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-63'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-249'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-243'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-245'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-273'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-277'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-75'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-271'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-275'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-75'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-269'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-253'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-255'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-257'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-259'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-261'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-128'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-263'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-133'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-265'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-267'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-279'>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-400'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-281'>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-94'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-283'>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-106'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-285'>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-287'>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-36'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-289'>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-128'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-291'>
      <parameter type-id='type-id-124'/>
      <parameter type-id='type-id-142'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-293'>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-295'>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-297'>
      <parameter type-id='type-id-2'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-337'>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-343'>
      <parameter type-id='type-id-39'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-349'>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-87'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-351'>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-94'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-357'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-106'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-359'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-361'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-128'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-373'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-119'/>
      <parameter type-id='type-id-116'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-347'>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-339'>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-363'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-127'/>
      <parameter type-id='type-id-127'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-353'>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-36'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-341'>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-345'>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-365'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-367'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-49'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-375'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-119'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-369'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-371'>
      <parameter type-id='type-id-73'/>
      <parameter type-id='type-id-141'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-377'>
      <parameter type-id='type-id-80'/>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-119'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-299'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-27'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-301'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-303'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-305'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-76'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-307'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-309'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-49'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-34'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-311'>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-313'>
      <parameter type-id='type-id-141'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-141'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-132'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-315'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-47'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-317'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-321'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-319'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-323'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-46'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-325'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-47'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-327'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-333'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-331'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-335'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-142'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-329'>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-139'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-379'>
      <parameter type-id='type-id-32'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-355'>
      <parameter type-id='type-id-72'/>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-135'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-122'/>
      <parameter type-id='type-id-48'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-116'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-381'>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-38'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-40'/>
      <parameter type-id='type-id-126'/>
      <parameter type-id='type-id-138'/>
      <return type-id='type-id-81'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-383'>
      <parameter type-id='type-id-88'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-384'>
      <parameter type-id='type-id-91'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-385'>
      <parameter type-id='type-id-129'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-387'>
      <parameter type-id='type-id-131'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-389'>
      <parameter type-id='type-id-135'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-391'>
      <parameter type-id='type-id-139'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-393'>
      <parameter type-id='type-id-27'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-394'>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-24'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-395'>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-24'/>
      <parameter type-id='type-id-70'/>
      <parameter type-id='type-id-27'/>
      <return type-id='type-id-397'/>
    </function-type>
    <function-type size-in-bits='64' id='type-id-396'>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-399'/>
      <parameter type-id='type-id-39'/>
      <parameter type-id='type-id-27'/>
      <return type-id='type-id-397'/>
    </function-type>
  </abi-instr>
</abi-corpus>
