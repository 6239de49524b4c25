#include <stddef.h>
#include <tblob/tblob.h>

/* tblob does the tiling, casts, broadcasting and threads; this sees only contiguous runs. */
static void look_up(void* out, const void* const* inputs, int64_t length, void* table) {
  const uint8_t* codes = inputs[0];
  for (int64_t i = 0; i < length; ++i) ((float*)out)[i] = ((const float*)table)[codes[i] % 4];
}

int main(void) {
  float table[4] = {0.0F, 0.1F, 0.5F, 1.0F};
  int32_t codes[2][2] = {{0, 3}, {2, 1}};
  double values[2][2] = {{0}};
  tb_tensor* input = NULL;
  tb_tensor* output = NULL;
  const int failed = tb_wrap(codes, (int64_t[]){2, 2}, 2, TB_INT32, NULL, &input) ||
                     tb_wrap(values, (int64_t[]){2, 2}, 2, TB_FLOAT64, NULL, &output) ||
                     tb_map(look_up, table, output, TB_FLOAT32, (const tb_tensor*[]){input},
                            (tb_dtype[]){TB_UINT8}, 1, NULL);
  tb_release(input);
  tb_release(output);
  return failed || values[1][0] != 0.5;
}
