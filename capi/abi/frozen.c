/* A C99 program written against release 1.0, which calls every function that it has.
 * NEVER EDIT THIS FILE: it stands for the programs that users have written. A later release adds a
 * file of its own for its new functions. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <tblob/tblob_dlpack.h>

static int failures;

static void expect(int holds, int line) {
  if (holds) return;
  printf("line %d: %s\n", line, tb_last_error());
  ++failures;
}

#define EXPECT(condition) expect(condition, __LINE__)
#define OK(call) EXPECT((call) == TB_OK)
/* The call sets `made`, which must print as `values`, and is then released. */
#define GIVES(call, values) EXPECT((call) == TB_OK && take(values))
#define RECORDS(call, name) EXPECT((call) == TB_OK && take_var(name))

/* The size that a struct had in 1.0, as a program that was compiled then still passes it. */
#define SIZE_UP_TO(type, last) (offsetof(type, last) + sizeof(((type*)NULL)->last))

static const int64_t kShape[] = {1, 3};
static tb_tensor* made;
static tb_var* made_var;
static char text[2048];
static int64_t number;
static int32_t small;

static int prints(const tb_tensor* tensor, const char* values) {
  return tb_format(tensor, text, sizeof(text), NULL) == TB_OK && strcmp(text, values) == 0;
}

static int take(const char* values) {
  const int right = values == NULL ? made != NULL : prints(made, values);
  tb_release(made);
  return right;
}

static int take_var(const char* operator_name) {
  const char* name = NULL;
  const int right =
      tb_var_get_operator(made_var, &name) == TB_OK && strcmp(name, operator_name) == 0;
  tb_var_release(made_var);
  return right;
}

static void library(void) {
  const char* name = NULL;
  int32_t most = 0;
  EXPECT(tb_abi_version() == 1 && tb_version()[0] == '1' && tb_isa()[0] != 0 &&
         tb_op_count() >= 80);
  EXPECT(tb_set_num_threads(1) == TB_OK && tb_get_num_threads() == 1);
  EXPECT(strcmp(tb_status_name(TB_ERROR_SHAPE), "TB_ERROR_SHAPE") == 0);
  EXPECT(tb_dtype_name(TB_INT8, text, sizeof(text), &number) == TB_OK && number == 4);
  EXPECT(tb_dtype_from_name("bfloat16", &small) == TB_OK && small == 12);
  EXPECT(tb_dtype_itemsize(TB_COMPLEX64, &number) == TB_OK && number == 8);
  EXPECT(tb_op_from_name("gelu_tanh", &small) == TB_OK && small == 79);
  EXPECT(tb_op_name(2, &name) == TB_OK && strcmp(name, "multiply") == 0);
  EXPECT(tb_op_arity(TB_OP_ELU, &small, &most) == TB_OK && small == 1 && most == 2);
}

static void creation(const tb_tensor* x) {
  const float seven = 7;
  GIVES(tb_empty(kShape, 2, TB_INT8, TB_ORDER_F, &made), NULL);
  GIVES(tb_empty_pitched(kShape, 2, TB_INT8, 16, &made), NULL);
  GIVES(tb_empty_like(x, TB_DTYPE_AUTO, TB_ORDER_ANY, &made), NULL);
  GIVES(tb_zeros(kShape, 2, TB_INT8, TB_ORDER_C, &made), "[[0, 0, 0]]");
  GIVES(tb_full(kShape, 2, TB_FLOAT32, TB_ORDER_C, &seven, &made), "[[7, 7, 7]]");
  GIVES(tb_arange(1, 6, 2, TB_UINT8, &made), "[1, 3, 5]");
  GIVES(tb_arange_float(0, 1, 0.5, TB_FLOAT64, &made), "[0, 0.5]");
  GIVES(tb_scalar_int(-1, &made), "-1");
  GIVES(tb_scalar_uint(UINT64_MAX, &made), "18446744073709551615");
  GIVES(tb_scalar_float(0.25, &made), "0.25");
  GIVES(tb_scalar_complex(1, 2, &made), "1+2j");
  GIVES(tb_scalar_bool(5, &made), "true");
  GIVES(tb_clone(x, TB_BOOL, TB_ORDER_C, &made), "[[true, true, true]]");
  GIVES(tb_require(x, TB_DTYPE_AUTO, TB_ORDER_C, 64, TB_NEED_WRITABLE, &made), "[[1, 2, 3]]");
}

static void queries(tb_tensor* x) {
  const int64_t index[] = {0, -1};
  const int64_t* numbers = NULL;
  int64_t bytes[2] = {0, 0};
  void* data = NULL;
  double value = 0;
  int32_t id = -1;
  tb_info info = {.size = SIZE_UP_TO(tb_info, read_only)};
  EXPECT(tb_get_ndim(x, &small) == TB_OK && small == 2);
  EXPECT(tb_get_shape(x, &numbers) == TB_OK && numbers[1] == 3);
  EXPECT(tb_get_strides(x, &numbers) == TB_OK && numbers[1] == 1);
  EXPECT(tb_get_byte_strides(x, bytes, 2) == TB_OK && bytes[1] == 4);
  EXPECT(tb_get_dtype(x, &small) == TB_OK && small == TB_INT32);
  EXPECT(tb_get_device(x, &small, &id) == TB_OK && small == 1 && id == 0);
  EXPECT(tb_get_count(x, &number) == TB_OK && number == 3);
  EXPECT(tb_get_nbytes(x, &number) == TB_OK && number == 12);
  EXPECT(tb_get_byte_offset(x, &number) == TB_OK && number == 4);
  EXPECT(tb_is_read_only(x, &small) == TB_OK && small == 0);
  EXPECT(tb_is_contiguous(x, &small) == TB_OK && small == 1);
  EXPECT(tb_is_f_contiguous(x, &small) == TB_OK && small == 1);
  EXPECT(tb_get_data(x, &data) == TB_OK && tb_get_info(x, &info) == TB_OK && info.data == data &&
         info.order == 3);
  EXPECT(tb_get_item(x, index, 2, TB_FLOAT64, &value) == TB_OK && value == 3);
  OK(tb_set_item(x, index, 2, TB_FLOAT64, &value));
  EXPECT(tb_describe(x, NULL, 0, &number) == TB_OK && number > 0);
  EXPECT(tb_get_names(x, text, sizeof(text), NULL) == TB_OK && strcmp(text, "NC") == 0);
  EXPECT(tb_find_axis(x, "C", &small) == TB_OK && small == 1);
}

static void views(const tb_tensor* x) {
  const int32_t axes[] = {1, 0};
  const char* column = "[[1],\n [2],\n [3]]";
  GIVES(tb_reshape(x, kShape + 1, 1, &made), "[1, 2, 3]");
  GIVES(tb_reshape_with(x, kShape + 1, 1, TB_ORDER_F, TB_COPY_ALWAYS, &made), "[1, 2, 3]");
  GIVES(tb_reshape_like(x, x, TB_COPY_NEVER, &made), "[[1, 2, 3]]");
  GIVES(tb_flatten(x, 0, -1, &made), "[1, 2, 3]");
  GIVES(tb_flatten_to(x, 3, &made), "[[[1, 2, 3]]]");
  GIVES(tb_flatten_around(x, 0, 0, &made), "[[[1, 2, 3]]]");
  GIVES(tb_permute(x, axes, 2, &made), column);
  GIVES(tb_transpose(x, &made), column);
  GIVES(tb_slice(x, 1, 0, INT64_MAX, 2, &made), "[[1, 3]]");
  GIVES(tb_select(x, 1, 1, &made), "[2]");
  GIVES(tb_flip(x, 1, &made), "[[3, 2, 1]]");
  GIVES(tb_broadcast_to(x, kShape, 2, &made), "[[1, 2, 3]]");
  GIVES(tb_squeeze(x, NULL, 0, &made), "[1, 2, 3]");
  GIVES(tb_expand_dims(x, 0, &made), "[[[1, 2, 3]]]");
  GIVES(tb_reinterpret(x, TB_UINT32, &made), "[[1, 2, 3]]");
  GIVES(tb_along(x, axes + 1, 1, 2, &made), "[3]");
  EXPECT(tb_count_along(x, axes + 1, 1, &number) == TB_OK && number == 3);
  GIVES(tb_permute_named(x, "CN", &made), column);
  GIVES(tb_permute_like(x, x, &made), "[[1, 2, 3]]");
  GIVES(tb_rearrange(x, "HW", "WH", &made), column);
  GIVES(tb_expand_dims_named(x, "T", 0, &made), "[[[1, 2, 3]]]");
  GIVES(tb_squeeze_named(x, "N", &made), "[1, 2, 3]");
  GIVES(tb_combine_axes(x, "NC", "K", TB_COPY_IF_NEEDED, &made), "[1, 2, 3]");
  EXPECT(tb_select(x, 2, 0, &made) == TB_ERROR_INDEX && made == NULL);
}

static void exchange(const tb_tensor* x) {
  DLTensor plain;
  DLManagedTensor* legacy = NULL;
  DLManagedTensorVersioned* versioned = NULL;
  GIVES(tb_to_dltensor(x, &plain) || tb_from_dltensor(&plain, 0, &made), "[[1, 2, 3]]");
  GIVES(tb_to_dlpack(x, &versioned) || tb_from_dlpack(versioned, &made), "[[1, 2, 3]]");
  GIVES(tb_to_dlpack_legacy(x, &legacy) || tb_from_dlpack_legacy(legacy, &made), "[[1, 2, 3]]");
  OK(tb_dtype_to_dlpack(TB_FLOAT16, &plain.dtype));
  EXPECT(tb_dtype_from_dlpack(&plain.dtype, &small) == TB_OK && small == TB_FLOAT16);
}

static void increment(void* out, const void* const* inputs, int64_t length, void* context) {
  for (int64_t i = 0; i < length; ++i)
    ((int32_t*)out)[i] = ((const int32_t*)inputs[0])[i] + *(int32_t*)context;
}

static void kernels(tb_tensor* y, const tb_tensor* x) {
  const tb_tensor* pair[] = {x, x};
  const char* names[] = {"a", "b"};
  const tb_options options = {.size = SIZE_UP_TO(tb_options, stream), .saturate = 1, .threads = 2};
  int64_t shape[2] = {0, 0};
  int32_t five = 5;
  tb_expr* expr = NULL;
  EXPECT(tb_fill(y, TB_INT32, &five, NULL) == TB_OK && prints(y, "[[5, 5, 5]]"));
  EXPECT(tb_copy(y, x, &options) == TB_OK && prints(y, "[[1, 2, 3]]"));
  EXPECT(tb_unary(TB_OP_NEGATIVE, y, x) == TB_OK && prints(y, "[[-1, -2, -3]]"));
  EXPECT(tb_binary(TB_OP_ADD, y, x, x) == TB_OK && prints(y, "[[2, 4, 6]]"));
  EXPECT(tb_apply(TB_OP_POW, y, pair, 2, NULL) == TB_OK && prints(y, "[[1, 4, 27]]"));
  EXPECT(tb_map(increment, &five, y, TB_INT32, pair, NULL, 1, NULL) == TB_OK &&
         prints(y, "[[6, 7, 8]]"));
  GIVES(tb_apply_new(TB_OP_DIVIDE, pair, 2, NULL, &made), "[[1, 1, 1]]");
  EXPECT(tb_result_dtype(TB_OP_DIVIDE, pair, 2, &small) == TB_OK && small == TB_FLOAT64);
  EXPECT(tb_result_shape(pair, 2, shape, 2, &small) == TB_OK && shape[1] == 3);
  GIVES(tb_concat(pair, 2, 1, &options, &made), "[[1, 2, 3, 1, 2, 3]]");
  GIVES(tb_stack(pair, 1, 0, NULL, &made), "[[[1, 2, 3]]]");

  OK(tb_expr_parse("a * b + 1", names, 2, &expr));
  EXPECT(tb_expr_output_count(expr, &small) == TB_OK && small == 1);
  EXPECT(tb_expr_result_dtypes(expr, pair, 2, &small, 1) == TB_OK && small == TB_INT32);
  EXPECT(tb_expr_run(expr, &y, 1, pair, 2, NULL) == TB_OK && prints(y, "[[2, 5, 10]]"));
  GIVES(tb_expr_run_new(expr, pair, 2, NULL, &made, 1), "[[2, 5, 10]]");
  OK(tb_expr_explain(expr, &y, 1, pair, 2, NULL, text, sizeof(text), NULL));
  tb_expr_release(expr);
}

static void graphs(tb_tensor* y, const tb_tensor* x) {
  tb_var* vars[3] = {NULL, NULL, NULL};
  tb_var* sum = NULL;
  tb_graph* graph = NULL;
  int64_t numbers[2] = {0, 0};
  OK(tb_var_input("a", kShape, 2, "NC", TB_INT32, &vars[0]) || tb_var_constant(x, &vars[1]));
  OK(tb_var_input(NULL, kShape, 2, "NC", TB_INT32, &vars[2]) ||
     tb_var_apply(TB_OP_ADD, vars, 2, &sum));
  RECORDS(tb_var_cast(sum, TB_INT8, &made_var), "cast");
  RECORDS(tb_var_permute_named(sum, "CN", &made_var), "permute_named");
  RECORDS(tb_var_rearrange(sum, "C", &made_var), "rearrange");
  RECORDS(tb_var_reshape(sum, kShape, 2, NULL, &made_var), "reshape");
  RECORDS(tb_var_with_names(sum, "HW", &made_var), "with_names");
  RECORDS(tb_var_expand_dims_named(sum, "T", -1, &made_var), "expand_dims_named");
  RECORDS(tb_var_squeeze_named(sum, NULL, &made_var), "squeeze_named");
  RECORDS(tb_var_combine_axes(sum, "CN", "K", &made_var), "combine_axes");
  RECORDS(tb_var_get_readers(vars[0], &made_var, 1, &small), "add");
  EXPECT(tb_var_get_inputs(sum, NULL, 0, &small) == TB_OK && small == 2);
  EXPECT(tb_var_set_name(sum, "sum") == TB_OK && tb_var_get_name(sum, NULL, 0, &number) == TB_OK &&
         number == 3);
  EXPECT(tb_var_get_axis_names(sum, text, sizeof(text), NULL) == TB_OK && strcmp(text, "NC") == 0);
  EXPECT(tb_var_get_shape(sum, numbers, 2, &small) == TB_OK && numbers[1] == 3);
  EXPECT(tb_var_get_axis(sum, "N", &numbers[0], &numbers[1]) == TB_OK && numbers[0] == 1);
  EXPECT(tb_var_get_dtype(sum, &small) == TB_OK && small == TB_INT32);
  OK(tb_var_replace(vars[0], vars[2], 1) || tb_graph_compile(&vars[2], 1, &sum, 1, &graph));
  tb_var_retain(sum);
  tb_var_release(sum);
  tb_var_release(sum);
  for (int i = 0; i < 3; ++i) tb_var_release(vars[i]);
  EXPECT(tb_graph_run(graph, &y, 1, &x, 1, NULL) == TB_OK && prints(y, "[[2, 4, 6]]"));
  GIVES(tb_graph_run_new(graph, &x, 1, NULL, &made, 1), "[[2, 4, 6]]");
  OK(tb_graph_format(graph, text, sizeof(text), NULL) ||
     tb_graph_format_dot(graph, text, sizeof(text), NULL));
  tb_graph_release(graph);
}

int main(void) {
  int32_t memory[] = {0, 1, 2, 3};
  const tb_wrap_options options = {.size = SIZE_UP_TO(tb_wrap_options, context),
                                   .byte_offset = 4,
                                   .buffer_bytes = sizeof(memory)};
  tb_tensor* x = NULL;
  tb_tensor* y = NULL;
  GIVES(tb_wrap(memory, kShape, 2, TB_INT32, &options, &made) || tb_with_names(made, "NC", &x),
        "[[1, 2, 3]]");
  OK(tb_empty(kShape, 2, TB_INT32, TB_ORDER_C, &y));
  tb_retain(y);
  tb_release(y);
  library();
  creation(x);
  queries(x);
  views(x);
  exchange(x);
  kernels(y, x);
  graphs(y, x);
  tb_release(x);
  tb_release(y);
  return failures == 0 ? 0 : 1;
}
