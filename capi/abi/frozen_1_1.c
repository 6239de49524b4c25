/* A C99 program written against release 1.1, which calls every function that it added.
 * NEVER EDIT THIS FILE: like frozen.c, it stands for the programs that users have written. */
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <tblob/tblob.h>

#if TB_VERSION_MAJOR != 1 || TB_VERSION_MINOR < 1 || TB_VERSION_PATCH < 0
#error "This needs release 1.1 or a later one"
#endif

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
#define WRITES(call, dst, values) EXPECT((call) == TB_OK && prints(dst, values))
/* The call sets `made_var`, which must give `values` when `input` is `x`. */
#define RECORDS(call, values) EXPECT((call) == TB_OK && run_var(input, x, values))

/* The size that a struct had in 1.1, as a program that was compiled then still passes it. */
#define SIZE_UP_TO(type, last) (offsetof(type, last) + sizeof(((type*)NULL)->last))

static const int32_t kLast[] = {1};
static const int64_t kNone[] = {0, 0};
static tb_tensor* made;
static tb_var* made_var;

/* Compares without white space. */
static int prints(const tb_tensor* tensor, const char* values) {
  char text[256];
  if (tb_format(tensor, text, sizeof(text), NULL) != TB_OK) return 0;
  for (const char* c = text; *c != 0; ++c) {
    if (*c != ' ' && *c != '\n' && *c != *values++) return 0;
  }
  return *values == 0;
}

static int take(const char* values) {
  const int right = prints(made, values);
  tb_release(made);
  return right;
}

static int run_var(tb_var* input, const tb_tensor* x, const char* values) {
  tb_graph* graph = NULL;
  const int right = tb_graph_compile(&input, 1, &made_var, 1, &graph) == TB_OK &&
                    tb_graph_run_new(graph, &x, 1, NULL, &made, 1) == TB_OK && take(values);
  tb_graph_release(graph);
  tb_var_release(made_var);
  return right;
}

static void library(const tb_tensor* x) {
  const char* name = "x";
  tb_info info = {.size = SIZE_UP_TO(tb_info, foreign)};
  tb_dtype dtype = 0;
  tb_expr* expr = NULL;
  int64_t shape[2] = {0, 0};
  int32_t ndim = 0;
  OK(tb_set_reuse_limit(0));
  GIVES(tb_scalar_from_text("-0x10", &made), "-16");
  EXPECT(tb_dtype_from_name("float8_e8m0fnu", &dtype) == TB_OK && dtype == TB_FLOAT8_E8M0FNU);
  EXPECT(tb_get_info(x, &info) == TB_OK && info.foreign == 1 && info.unflagged == 0);
  OK(tb_expr_parse("s = sum(x, axis=0); s * s", &name, 1, &expr));
  EXPECT(tb_expr_result_shape(expr, &x, 1, 0, shape, 2, &ndim) == TB_OK && ndim == 1 &&
         shape[0] == 3);
  GIVES(tb_expr_run_new(expr, &x, 1, NULL, &made, 1), "[9,25,49]");
  tb_expr_release(expr);
}

static void views_and_graphs(const tb_tensor* x) {
  const tb_reduce_options rows = {
      .size = SIZE_UP_TO(tb_reduce_options, reserved), .axes = kLast, .axis_count = 1};
  tb_var* input = NULL;
  GIVES(tb_slice_axes(x, NULL, (int64_t[]){1, 1}, (int64_t[]){2, 3}, NULL, 2, &made), "[[4,5]]");
  GIVES(tb_sliding_windows(x, kLast, (int64_t[]){2}, 1, &made), "[[[0,1],[1,2]],[[3,4],[4,5]]]");
  OK(tb_var_input("x", (int64_t[]){2, 3}, 2, NULL, TB_INT32, &input));
  RECORDS(tb_var_reduce(TB_REDUCE_MAX, input, &rows, &made_var), "[2,5]");
  RECORDS(tb_var_slice(input, 1, 0, 3, 2, &made_var), "[[0,2],[3,5]]");
  RECORDS(tb_var_select(input, 0, -1, &made_var), "[3,4,5]");
  RECORDS(tb_var_flip(input, 0, &made_var), "[[3,4,5],[0,1,2]]");
  RECORDS(tb_var_permute(input, (int32_t[]){1, 0}, 2, &made_var), "[[0,3],[1,4],[2,5]]");
  RECORDS(tb_var_broadcast_to(input, (int64_t[]){1, 2, 3}, 3, &made_var), "[[[0,1,2],[3,4,5]]]");
  tb_var_release(input);
}

static void reductions(tb_tensor* y, const tb_tensor* x) {
  tb_reduce_options how = {
      .size = SIZE_UP_TO(tb_reduce_options, reserved), .axes = kLast, .axis_count = 1};
  WRITES(tb_reduce(TB_REDUCE_CUMULATIVE_SUM, y, x, &how, NULL), y, "[[0,1,3],[3,7,12]]");
  GIVES(tb_reduce_new(TB_REDUCE_SUM, x, NULL, NULL, &made), "15");
  how.correction = 1;
  how.keepdims = 1;
  GIVES(tb_reduce_new(TB_REDUCE_VAR, x, &how, NULL, &made), "[[1],[1]]");
}

static void movements(tb_tensor* y, const tb_tensor* x) {
  tb_tensor* row = NULL;
  tb_tensor* first = NULL;
  tb_tensor* indices = NULL;
  OK(tb_select(x, 0, 0, &row) || tb_slice(x, 0, 0, 1, 1, &first) ||
     tb_arange(3, 0, -1, TB_INT8, &indices));
  GIVES(tb_take_new(x, indices, 1, TB_INDEX_CLIP, NULL, &made), "[[2,2,1],[5,5,4]]");
  WRITES(tb_take(y, x, indices, 1, TB_INDEX_WRAP, NULL), y, "[[0,2,1],[3,5,4]]");
  WRITES(tb_put(y, indices, row, 1, TB_INDEX_WRAP, NULL), y, "[[0,2,1],[0,2,1]]");
  EXPECT(tb_take(y, x, indices, 1, 0, NULL) == TB_ERROR_INDEX);
  GIVES(tb_compress(x, row, 1, NULL, &made), "[[1,2],[4,5]]");
  GIVES(tb_nonzero(row, NULL, &made), "[[1,2]]");
  WRITES(tb_pad(y, first, (int64_t[]){1, 0}, kNone, 2, TB_PAD_CONSTANT, NULL, NULL), y,
         "[[0,0,0],[0,1,2]]");
  GIVES(tb_pad_new(row, (int64_t[]){2}, kNone, 1, TB_PAD_REFLECT, NULL, NULL, &made),
        "[2,1,0,1,2]");
  GIVES(tb_tile(row, (int64_t[]){2}, 1, NULL, &made), "[0,1,2,0,1,2]");
  GIVES(tb_repeat(row, indices, 0, NULL, &made), "[0,0,0,1,1,2]");
  GIVES(tb_roll(x, kLast, (int64_t[]){1}, 1, NULL, &made), "[[2,0,1],[5,3,4]]");
  WRITES(tb_stack_into(y, (const tb_tensor*[]){indices, row}, 2, 0, NULL), y, "[[3,2,1],[0,1,2]]");
  WRITES(tb_concat_into(y, (const tb_tensor*[]){first, first}, 2, 0, NULL), y, "[[0,1,2],[0,1,2]]");
  tb_release(indices);
  tb_release(first);
  tb_release(row);
}

int main(void) {
  int32_t memory[] = {0, 1, 2, 3, 4, 5};
  tb_tensor* x = NULL;
  tb_tensor* y = NULL;
  OK(tb_wrap(memory, (int64_t[]){2, 3}, 2, TB_INT32, NULL, &x) ||
     tb_empty_like(x, TB_DTYPE_AUTO, TB_ORDER_C, &y));
  library(x);
  views_and_graphs(x);
  reductions(y, x);
  movements(y, x);
  tb_release(x);
  tb_release(y);
  return failures == 0 ? 0 : 1;
}
