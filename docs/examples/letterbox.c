/* Prepares a photograph for a detection model: resizes it bilinearly, centres it on a grey square,
 * and turns its BGR bytes into normalised f16 planes of RGB (NCHW).
 * Usage: letterbox HEIGHT WIDTH INPUT.bgr OUTPUT.f16 */
#include <stdio.h>
#include <stdlib.h>
#include <tblob/tblob.h>

enum { kSide = 640, kMostTensors = 32 };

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

/* Where the centres of `count` new pixels lie among `extent` old ones, in a tensor of `shape`. */
static int find_centres(int64_t count, int64_t extent, const int64_t* shape, int32_t ndim,
                        tb_tensor** out) {
  tb_tensor** in = keep(3);
  return tb_arange(0, count, 1, TB_FLOAT64, &in[0]) || tb_reshape(in[0], shape, ndim, &in[1]) ||
         tb_scalar_float((double)extent / (double)count, &in[2]) ||
         tb_empty(shape, ndim, TB_FLOAT32, TB_ORDER_C, out) ||
         run("maximum((i + 0.5) * step - 0.5, 0)", (const char*[]){"i", "step"}, &in[1], 2, *out);
}

/* `y` and `x` choose rows and columns. `v` and `u` are the same, on the axes that they weigh. */
static int resize(tb_tensor* photo, const int64_t* from, const int64_t* to, tb_tensor* output) {
  const char* formula =
      "above = take(p, int32(y), axis=0); below = take(p, int32(y) + 1, axis=0, mode='clip')\n"
      "a = float32(take(above, int32(x), axis=1))\n"
      "b = take(above, int32(x) + 1, axis=1, mode='clip')\n"
      "c = float32(take(below, int32(x), axis=1))\n"
      "d = take(below, int32(x) + 1, axis=1, mode='clip')\n"
      "top = a + (b - a) * (u % 1); bottom = c + (d - c) * (u % 1)\n"
      "round(top + (bottom - top) * (v % 1))";
  tb_tensor** in = keep(4);
  return find_centres(to[0], from[0], &to[0], 1, &in[0]) ||
         find_centres(to[1], from[1], &to[1], 1, &in[1]) ||
         tb_reshape(in[0], (int64_t[]){-1, 1, 1}, 3, &in[2]) ||
         tb_reshape(in[1], (int64_t[]){-1, 1}, 2, &in[3]) ||
         run(formula, (const char*[]){"p", "y", "x", "v", "u"},
             (tb_tensor*[]){photo, in[0], in[1], in[2], in[3]}, 5, output);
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
                     resize(*photo, from, to, *middle) || tb_scalar_int(114, grey) ||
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
