/* Turns a binary PPM photograph (u8, HWC) into normalised f16 planes (CHW).
 * Usage: photo INPUT.ppm OUTPUT.f16 */
#include <stdio.h>
#include <stdlib.h>
#include <tblob/tblob.h>

static int normalize(uint8_t* pixels, int64_t height, int64_t width, uint16_t* planes) {
  float mean[] = {0.485F, 0.456F, 0.406F};
  float std[] = {0.229F, 0.224F, 0.225F};
  tb_tensor* hwc = NULL;
  tb_tensor* chw = NULL;
  tb_tensor* inputs[3] = {NULL, NULL, NULL};
  tb_expr* expr = NULL;
  const int failed =
      tb_wrap(pixels, (int64_t[]){height, width, 3}, 3, TB_UINT8, NULL, &hwc) ||
      tb_permute(hwc, (int32_t[]){2, 0, 1}, 3, &inputs[0]) ||
      tb_wrap(mean, (int64_t[]){3, 1, 1}, 3, TB_FLOAT32, NULL, &inputs[1]) ||
      tb_wrap(std, (int64_t[]){3, 1, 1}, 3, TB_FLOAT32, NULL, &inputs[2]) ||
      tb_wrap(planes, (int64_t[]){3, height, width}, 3, TB_FLOAT16, NULL, &chw) ||
      tb_expr_parse("(float32(x) / 255 - m) / s", (const char*[]){"x", "m", "s"}, 3, &expr) ||
      tb_expr_run(expr, &chw, 1, (const tb_tensor* const*)inputs, 3, NULL);
  if (failed) puts(tb_last_error());
  tb_expr_release(expr);
  for (int i = 0; i < 3; ++i) tb_release(inputs[i]);
  tb_release(hwc);
  tb_release(chw);
  return failed;
}

/* The header is three lines: "P6", the width and height, and "255". */
static int read_header(FILE* file, long* width, long* height) {
  char lines[3][64];
  for (int i = 0; i < 3; ++i) {
    if (fgets(lines[i], sizeof(lines[i]), file) == NULL) return 0;
  }
  char* rest = NULL;
  *width = strtol(lines[1], &rest, 10);
  *height = strtol(rest, NULL, 10);
  return lines[0][1] == '6' && *width > 0 && *width < 65536 && *height > 0 && *height < 65536;
}

int main(int argc, char** argv) {
  long width = 0;
  long height = 0;
  FILE* input = argc == 3 ? fopen(argv[1], "rb") : NULL;
  if (input == NULL || !read_header(input, &width, &height)) {
    puts("usage: photo INPUT.ppm OUTPUT.f16");
    return argc == 1 ? 0 : 1;
  }
  const size_t count = (size_t)(width * height * 3);
  uint8_t* pixels = malloc(count);
  uint16_t* planes = malloc(count * sizeof(uint16_t));
  FILE* output = fopen(argv[2], "wb");
  const int failed = pixels == NULL || output == NULL || fread(pixels, 1, count, input) != count ||
                     normalize(pixels, height, width, planes) ||
                     fwrite(planes, sizeof(uint16_t), count, output) != count ||
                     fclose(output) != 0;
  free(pixels);
  free(planes);
  return fclose(input) != 0 || failed;
}
