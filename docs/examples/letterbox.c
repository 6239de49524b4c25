/* Prepares a photograph for a detection model: resizes it bilinearly, centres it on a grey square,
 * and turns its BGR bytes into normalised f16 planes of RGB (NCHW).
 * Usage: letterbox HEIGHT WIDTH INPUT.bgr OUTPUT.f16 */
#include <stdio.h>
#include <stdlib.h>
#include <tblob/tblob.h>

enum { kSide = 640, kMostTensors = 16 };

/* Every handle is noted here, and released at the end. */
static tb_tensor* tensors[kMostTensors];
static int tensor_count = 0;

static tb_tensor** keep(int count) { return &tensors[(tensor_count += count) - count]; }

static int run(const char* text, const char* const* names, tb_tensor* const* inputs, int count,
               tb_tensor* output) {
  tb_expr* expr = NULL;
  const int failed = tb_expr_parse(text, names, count, &expr) ||
                     tb_expr_run(expr, &output, 1, (const tb_tensor* const*)inputs, count, NULL);
  tb_expr_release(expr);
  return failed;
}

/* Without antialiasing, as OpenCV resizes. */
static int resize(tb_tensor* photo, const int64_t* to, tb_tensor* output) {
  tb_tensor** sizes = keep(2);
  return tb_scalar_int(to[0], &sizes[0]) || tb_scalar_int(to[1], &sizes[1]) ||
         run("round(resample(x, (h, w), axis=(0, 1), antialias=False))",
             (const char*[]){"x", "h", "w"}, (tb_tensor*[]){photo, sizes[0], sizes[1]}, 3, output);
}

static int normalize(tb_tensor* bgr, uint16_t* planes) {
  float mean[] = {0.485F, 0.456F, 0.406F};
  float std[] = {0.229F, 0.224F, 0.225F};
  tb_tensor** rgb = keep(1);
  tb_tensor** nchw = keep(1);
  tb_tensor** in = keep(3);
  return tb_flip(bgr, 2, rgb) || tb_permute(*rgb, (int32_t[]){2, 0, 1}, 3, &in[0]) ||
         tb_wrap(mean, (int64_t[]){3, 1, 1}, 3, TB_FLOAT32, NULL, &in[1]) ||
         tb_wrap(std, (int64_t[]){3, 1, 1}, 3, TB_FLOAT32, NULL, &in[2]) ||
         tb_wrap(planes, (int64_t[]){1, 3, kSide, kSide}, 4, TB_FLOAT16, NULL, nchw) ||
         run("(float32(x) / 255 - m) / s", (const char*[]){"x", "m", "s"}, in, 3, *nchw);
}

/* The extent of a side once the longest is kSide. */
static int64_t scaled(int64_t extent, int64_t longest) {
  const int64_t nearest = (extent * kSide + longest / 2) / longest;
  return nearest > 0 ? nearest : 1;
}

static int letterbox(uint8_t* pixels, int64_t height, int64_t width, uint16_t* planes) {
  const int64_t longest = height > width ? height : width;
  const int64_t from[] = {height, width, 3};
  const int64_t to[] = {scaled(height, longest), scaled(width, longest)};
  const int64_t before[] = {(kSide - to[0]) / 2, (kSide - to[1]) / 2, 0};
  const int64_t stops[] = {before[0] + to[0], before[1] + to[1]};
  const int64_t after[] = {kSide - stops[0], kSide - stops[1], 0};
  tb_tensor** photo = keep(1);
  tb_tensor** canvas = keep(1);
  tb_tensor** middle = keep(1);
  tb_tensor** grey = keep(1);
  /* The photograph is resized straight into the middle, so padding writes only the borders. */
  const int failed = tb_wrap(pixels, from, 3, TB_UINT8, NULL, photo) ||
                     tb_empty((int64_t[]){kSide, kSide, 3}, 3, TB_UINT8, TB_ORDER_C, canvas) ||
                     tb_slice_axes(*canvas, NULL, before, stops, NULL, 2, middle) ||
                     resize(*photo, to, *middle) || tb_scalar_int(114, grey) ||
                     tb_pad(*canvas, *middle, before, after, 3, TB_PAD_CONSTANT, *grey, NULL) ||
                     normalize(*canvas, planes);
  if (failed) puts(tb_last_error());
  while (tensor_count > 0) {
    tb_release(tensors[--tensor_count]);
    tensors[tensor_count] = NULL;
  }
  return failed;
}

int main(int argc, char** argv) {
  static uint16_t planes[3 * kSide * kSide];
  const long height = argc == 5 ? strtol(argv[1], NULL, 10) : 0;
  const long width = argc == 5 ? strtol(argv[2], NULL, 10) : 0;
  const int is_sized = height > 0 && height < 65536 && width > 0 && width < 65536;
  FILE* input = is_sized ? fopen(argv[3], "rb") : NULL;
  if (input == NULL) {
    puts("usage: letterbox HEIGHT WIDTH INPUT.bgr OUTPUT.f16");
    return argc == 1 ? 0 : 1;
  }
  const size_t count = (size_t)height * (size_t)width * 3;
  uint8_t* pixels = malloc(count);
  FILE* output = fopen(argv[4], "wb");
  const int failed = pixels == NULL || output == NULL || fread(pixels, 1, count, input) != count ||
                     letterbox(pixels, height, width, planes) ||
                     fwrite(planes, sizeof(planes), 1, output) != 1 || fclose(output) != 0;
  free(pixels);
  return fclose(input) != 0 || failed;
}
