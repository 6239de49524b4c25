/* A C99 program written against release 1.2, which uses every function and field that it added.
 * NEVER EDIT THIS FILE: like frozen.c, it stands for the programs that users have written. */
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <tblob/tblob.h>

#if TB_VERSION_MAJOR != 1 || TB_VERSION_MINOR < 2
#error "This needs release 1.2 or a later one"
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

/* The size that a struct had in 1.2, as a program that was compiled then still passes it. */
#define SIZE_UP_TO(type, last) (offsetof(type, last) + sizeof(((type*)NULL)->last))
#define OPTIONS_SIZE (offsetof(tb_options, pool) + sizeof(void*))

static tb_tensor* made;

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

static void run_backward(void* calls, int32_t count, tb_job_fn job, void* data) {
  ++*(int*)calls;
  while (count > 0) job(data, --count);
}

static void threads(void) {
  int calls = 0;
  int32_t previous = -1;
  const tb_pool pool = {
      .size = SIZE_UP_TO(tb_pool, reserved), .run = run_backward, .context = &calls, .threads = 3};
  const tb_options lent = {.size = OPTIONS_SIZE, .threads = 3, .pool = &pool};
  tb_tensor* large = NULL;
  OK(tb_arange(0, 4000000, 1, TB_INT32, &large));
  GIVES(tb_reduce_new(TB_REDUCE_MAX, large, NULL, &lent, &made), "3999999");
  EXPECT(calls > 0);
  calls = 0;
  EXPECT(tb_set_pool(&pool) == TB_OK && tb_get_num_threads() == 3);
  GIVES(tb_reduce_new(TB_REDUCE_ARGMAX, large, NULL, NULL, &made), "3999999");
  EXPECT(calls > 0);
  EXPECT(tb_set_local_threads(2, &previous) == TB_OK && previous == 0 && tb_get_num_threads() == 2);
  EXPECT(tb_set_local_threads(0, &previous) == TB_OK && previous == 2);
  OK(tb_set_pool(NULL));
  tb_release(large);
}

static void layouts_and_casts(tb_tensor* x) {
  const tb_options strict = {.size = OPTIONS_SIZE, .same_kind = 1, .keep_order = 1};
  tb_tensor* left = NULL;
  tb_tensor* right = NULL;
  tb_tensor* turned = NULL;
  int32_t answer = -1;
  OK(tb_select(x, 1, 0, &left) || tb_select(x, 1, 2, &right) || tb_transpose(x, &turned));
  EXPECT(tb_may_share_memory(left, right, &answer) == TB_OK && answer == 0);
  EXPECT(tb_may_share_memory(left, turned, &answer) == TB_OK && answer == 1);
  EXPECT(tb_apply(TB_OP_DIVIDE, x, (const tb_tensor*[]){x, x}, 2, &strict) == TB_ERROR_DTYPE);
  OK(tb_apply_new(TB_OP_NEGATIVE, (const tb_tensor*[]){turned}, 1, &strict, &made));
  EXPECT(tb_is_f_contiguous(made, &answer) == TB_OK && answer == 1);
  EXPECT(take("[[0,-3],[-1,-4],[-2,-5]]"));
  tb_release(turned);
  tb_release(right);
  tb_release(left);
}

static void reductions(const tb_tensor* x) {
  float memory[] = {1, NAN, 3};
  tb_reduce_options how = {.size = SIZE_UP_TO(tb_reduce_options, has_axes), .has_axes = 1};
  tb_tensor* gappy = NULL;
  tb_tensor* mask = NULL;
  tb_tensor* two = NULL;
  OK(tb_wrap(memory, (int64_t[]){3}, 1, TB_FLOAT32, NULL, &gappy) || tb_scalar_int(2, &two) ||
     tb_apply_new(TB_OP_GREATER, (const tb_tensor*[]){x, two}, 2, NULL, &mask));
  GIVES(tb_apply_new(TB_OP_FMIN, (const tb_tensor*[]){gappy, two}, 2, NULL, &made), "[1,2,2]");
  GIVES(tb_apply_new(TB_OP_FMAX, (const tb_tensor*[]){gappy, two}, 2, NULL, &made), "[2,2,3]");
  GIVES(tb_reduce_new(TB_REDUCE_NANSUM, gappy, NULL, NULL, &made), "4");
  GIVES(tb_reduce_new(TB_REDUCE_NANVAR, gappy, NULL, NULL, &made), "1");
  GIVES(tb_reduce_new(TB_REDUCE_NANMAX, gappy, NULL, NULL, &made), "3");
  GIVES(tb_reduce_new(TB_REDUCE_SOFTMAX, x, &how, NULL, &made), "[[1,1,1],[1,1,1]]");
  how.has_axes = 0;
  how.where = mask;
  how.initial = two;
  GIVES(tb_reduce_new(TB_REDUCE_SUM, x, &how, NULL, &made), "14");
  tb_release(two);
  tb_release(mask);
  tb_release(gappy);
}

static void indices(const tb_tensor* x) {
  int8_t memory[] = {1, 0, 1};
  tb_tensor* at = NULL;
  tb_tensor* nine = NULL;
  tb_tensor* y = NULL;
  OK(tb_wrap(memory, (int64_t[]){3}, 1, TB_INT8, NULL, &at) || tb_scalar_int(9, &nine) ||
     tb_clone(x, TB_DTYPE_AUTO, TB_ORDER_C, &y));
  const tb_tensor* both[] = {at, at};
  GIVES(tb_take_at(x, both, 2, 0, 0, NULL, &made), "[4,0,4]");
  WRITES(tb_put_at(y, both, 2, nine, 0, 0, NULL), y, "[[9,1,2],[3,9,5]]");
  WRITES(tb_put(y, at, nine, 0, TB_INDEX_FLAT | TB_INDEX_ADD, NULL), y, "[[18,19,2],[3,9,5]]");
  WRITES(tb_put(y, at, nine, 1, TB_INDEX_MINIMUM, NULL), y, "[[9,9,2],[3,9,5]]");
  tb_release(y);
  tb_release(nine);
  tb_release(at);
}

static void text(const tb_tensor* x) {
  const char* formula = "p = pad(x, ((0, 0), (1, 0))); top_k(p[:, :-1] + x, 2)[0]";
  char found[8] = "";
  const char* name = found;
  tb_expr* expr = NULL;
  tb_var* input = NULL;
  tb_var* output = NULL;
  tb_graph* graph = NULL;
  EXPECT(tb_expr_find_inputs(formula, found, sizeof(found), NULL) == TB_OK && !strcmp(found, "x"));
  OK(tb_expr_parse(formula, &name, 1, &expr) ||
     tb_var_input("x", (int64_t[]){2, 3}, 2, NULL, TB_INT32, &input) ||
     tb_expr_record(expr, &input, 1, &output, 1) ||
     tb_graph_compile(&input, 1, &output, 1, &graph));
  GIVES(tb_expr_run_new(expr, &x, 1, NULL, &made, 1), "[[3,1],[9,7]]");
  GIVES(tb_graph_run_new(graph, &x, 1, NULL, &made, 1), "[[3,1],[9,7]]");
  tb_graph_release(graph);
  tb_var_release(output);
  tb_var_release(input);
  tb_expr_release(expr);
}

int main(void) {
  int32_t memory[] = {0, 1, 2, 3, 4, 5};
  tb_tensor* x = NULL;
  OK(tb_wrap(memory, (int64_t[]){2, 3}, 2, TB_INT32, NULL, &x));
  threads();
  layouts_and_casts(x);
  reductions(x);
  indices(x);
  text(x);
  tb_release(x);
  return failures == 0 ? 0 : 1;
}
