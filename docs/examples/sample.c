/* Takes a language model's logits through temperature, top-k and top-p to a token, in one call. */
#include <stdio.h>
#include <string.h>
#include <tblob/tblob.h>

enum { kSequences = 3, kInputs = 5 };

/* A token stays in the nucleus while those before it have less than top_p between them. `u` has a
 * random number below 1 for each sequence. */
static const char* const kFormula =
    "best, tokens = top_k(logits / temperature, k)\n"
    "p = softmax(best)\n"
    "totals = cumulative_sum(where(cumulative_sum(p, -1) - p < top_p, p, 0), -1)\n"
    "place = count_nonzero(totals <= u * totals[:, -1:], -1, keepdims=True)\n"
    "take_along_axis(tokens, place, mode='clip')[:, 0]";
static const char* const kNames[kInputs] = {"logits", "temperature", "k", "top_p", "u"};

/* In place of a model: token 777 is the likeliest, and its neighbours come next. */
static int make_logits(tb_tensor** out) {
  tb_expr* expr = NULL;
  const int failed =
      tb_expr_parse("broadcast_to(float32(abs(arange(128256) - 777)) * -0.5, (3, 128256))", NULL, 0,
                    &expr) ||
      tb_expr_run_new(expr, NULL, 0, NULL, out, 1);
  tb_expr_release(expr);
  return failed;
}

int main(void) {
  float random[kSequences] = {0, 0.5F, 0.999F};
  int64_t tokens[kSequences] = {0};
  const int64_t shape[] = {kSequences, 1};
  tb_tensor* in[kInputs] = {NULL};
  tb_tensor* out = NULL;
  tb_expr* expr = NULL;
  const int failed = make_logits(&in[0]) || tb_scalar_float(0.8, &in[1]) ||
                     tb_scalar_int(50, &in[2]) || tb_scalar_float(0.9, &in[3]) ||
                     tb_wrap(random, shape, 2, TB_FLOAT32, NULL, &in[4]) ||
                     tb_wrap(tokens, shape, 1, TB_INT64, NULL, &out) ||
                     tb_expr_parse(kFormula, kNames, kInputs, &expr) ||
                     tb_expr_run(expr, &out, 1, (const tb_tensor* const*)in, kInputs, NULL);
  if (failed) puts(tb_last_error());
  tb_expr_release(expr);
  tb_release(out);
  for (int i = 0; i < kInputs; ++i) tb_release(in[i]);
  printf("tokens %d, %d and %d\n", (int)tokens[0], (int)tokens[1], (int)tokens[2]);
  /* The nucleus has 8 tokens: 777, then 776 and 778, and so on down to 773. */
  return failed || memcmp(tokens, (int64_t[]){777, 776, 773}, sizeof(tokens)) != 0;
}
