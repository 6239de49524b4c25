/* Takes a model's logits to probabilities and labels in one call, with no loop of its own. */
#include <stdio.h>
#include <string.h>
#include <tblob/tblob.h>

enum { kWords = 5, kLabels = 9 };

/* What the named-entity model dslim/bert-base-NER (MIT licence) gives for each word of "The Danube
 * flows through Vienna". Label 0 is no entity, and 7 the start of a place's name. */
static float logits[kWords][kLabels] = {
    {7.576F, -0.614F, -1.530F, -1.584F, -2.289F, -1.175F, -1.652F, 0.180F, -0.978F},
    {-1.785F, 1.630F, -2.066F, -0.679F, -2.024F, 0.800F, -1.849F, 7.507F, -1.361F},
    {9.054F, -0.825F, -1.479F, -1.371F, -1.752F, -1.988F, -1.178F, -0.567F, -0.567F},
    {9.768F, -0.647F, -1.635F, -1.031F, -1.907F, -1.918F, -2.065F, -0.791F, -1.059F},
    {-0.828F, -0.397F, -2.376F, -0.449F, -2.110F, 0.036F, -1.840F, 9.063F, -2.005F}};

int main(void) {
  const char* formula = "softmax(x, axis=1), argmax(x, axis=1)";
  float probabilities[kWords][kLabels] = {{0}};
  int64_t labels[kWords] = {0};
  const int64_t shape[] = {kWords, kLabels};
  tb_tensor* x = NULL;
  tb_tensor* outputs[2] = {NULL, NULL};
  tb_expr* expr = NULL;
  char text[128];
  const int failed = tb_wrap(logits, shape, 2, TB_FLOAT32, NULL, &x) ||
                     tb_wrap(probabilities, shape, 2, TB_FLOAT32, NULL, &outputs[0]) ||
                     tb_wrap(labels, shape, 1, TB_INT64, NULL, &outputs[1]) ||
                     tb_expr_parse(formula, (const char*[]){"x"}, 1, &expr) ||
                     tb_expr_run(expr, outputs, 2, (const tb_tensor*[]){x}, 1, NULL) ||
                     tb_format(outputs[1], text, sizeof(text), NULL);
  tb_expr_release(expr);
  tb_release(outputs[0]);
  tb_release(outputs[1]);
  tb_release(x);
  if (failed) {
    puts(tb_last_error());
    return 1;
  }
  const float danube = probabilities[1][7];
  printf("labels %s; the Danube is a place with probability %.5f\n", text, danube);
  /* PyTorch gives 0.995257. */
  return memcmp(labels, (int64_t[]){0, 7, 0, 0, 7}, sizeof(labels)) != 0 || danube < 0.995256F ||
         danube > 0.995258F;
}
