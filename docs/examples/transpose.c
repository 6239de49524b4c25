#include <stdio.h>
#include <tblob/tblob.h>

int main(void) {
  uint8_t pixels[2][3] = {{1, 2, 3}, {4, 5, 6}};
  float out[3][2] = {{0}};
  tb_tensor *src = NULL, *view = NULL, *dst = NULL;
  const int failed = tb_wrap(pixels, (int64_t[]){2, 3}, 2, TB_UINT8, NULL, &src) ||
                     tb_wrap(out, (int64_t[]){3, 2}, 2, TB_FLOAT32, NULL, &dst) ||
                     tb_transpose(src, &view) || tb_copy(dst, view, NULL);
  if (failed) puts(tb_last_error());
  tb_release(dst);
  tb_release(view);
  tb_release(src);
  return failed || out[0][1] != 4;
}
