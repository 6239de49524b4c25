#include <stdio.h>
#include <tblob/tblob.h>

int main(void) {
  /* A 2 x 2 RGB image in our own memory, and a mean and a deviation per channel. */
  uint8_t pixels[2][2][3] = {{{255, 0, 0}, {0, 255, 0}}, {{0, 0, 255}, {255, 255, 255}}};
  float mean[3] = {0.485F, 0.456F, 0.406F};
  float std[3] = {0.229F, 0.224F, 0.225F};
  const char* names[] = {"x", "mean", "std"};

  tb_tensor* hwc = NULL;
  tb_tensor* inputs[3] = {NULL, NULL, NULL};
  tb_tensor* result = NULL;
  tb_expr* expr = NULL;
  char text[256];

  /* TB_OK is 0, so the first failure ends the chain. */
  const int failed =
      tb_wrap(pixels, (int64_t[]){2, 2, 3}, 3, TB_UINT8, NULL, &hwc) ||
      tb_permute(hwc, (int32_t[]){2, 0, 1}, 3, &inputs[0]) || /* a view: nothing moves yet */
      tb_wrap(mean, (int64_t[]){3, 1, 1}, 3, TB_FLOAT32, NULL, &inputs[1]) ||
      tb_wrap(std, (int64_t[]){3, 1, 1}, 3, TB_FLOAT32, NULL, &inputs[2]) ||
      tb_expr_parse("float16((float32(x) / 255 - mean) / std)", names, 3, &expr) ||
      tb_expr_run_new(expr, (const tb_tensor* const*)inputs, 3, NULL, &result, 1) ||
      tb_format(result, text, sizeof(text), NULL);
  puts(failed ? tb_last_error() : text);

  tb_expr_release(expr); /* releasing NULL is fine */
  tb_release(result);
  for (int i = 0; i < 3; ++i) tb_release(inputs[i]);
  tb_release(hwc);
  return failed;
}
