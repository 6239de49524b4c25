/* What `make demo` runs: four jobs, each checked against a plain loop and timed beside it. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tblob/tblob_dlpack.h>
#include <time.h>

enum { kHeight = 1080, kWidth = 1920, kChannels = 3, kSide = 4096, kRounds = 5 };

static void check(tb_status status) {
  if (status == TB_OK) return;
  printf("%s\n", tb_last_error());
  exit(1);
}

static void* data_of(const tb_tensor* tensor) {
  void* data = NULL;
  check(tb_get_data(tensor, &data));
  return data;
}

typedef struct Job {
  const char* title;
  tb_tensor* dst;
  const tb_tensor* src;
  const tb_tensor* row; /* added to src, unless NULL */
  const tb_expr* expr;  /* applied to src, unless NULL */
  void (*loop)(const struct Job* job);
  void* expected; /* where the loop writes */
  size_t bytes;   /* read and written */
} Job;

static void with_tblob(const Job* job) {
  if (job->expr != NULL) {
    check(tb_expr_run(job->expr, &job->dst, 1, &job->src, 1, NULL));
  } else if (job->row != NULL) {
    check(tb_binary(TB_OP_ADD, job->dst, job->src, job->row));
  } else {
    check(tb_copy(job->dst, job->src, NULL));
  }
}

/* Moves as many bytes as the job reads and writes. */
static void with_memcpy(const Job* job) {
  memcpy(job->expected, data_of(job->dst), job->bytes / 2);
}

static void split_by_loop(const Job* job) {
  const uint8_t* pixels = data_of(job->src);
  uint8_t* planes = job->expected;
  for (int c = 0; c < kChannels; ++c) {
    for (int i = 0; i < kHeight * kWidth; ++i) *planes++ = pixels[i * kChannels + c];
  }
}

/* The nearest float16, for a value within the range of its normal numbers. */
static uint16_t to_float16(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof(bits));
  const uint32_t size = (bits & 0x7FFFFFFF) - ((127 - 15) << 23);
  return (uint16_t)((bits >> 16 & 0x8000) | (size + 0xFFF + (size >> 13 & 1)) >> 13);
}

static void normalize_by_loop(const Job* job) {
  const uint8_t* pixels = data_of(job->src);
  uint16_t* planes = job->expected;
  for (int c = 0; c < kChannels; ++c) {
    for (int i = 0; i < kHeight * kWidth; ++i)
      *planes++ = to_float16(((float)pixels[i * kChannels + c] / 255 - 0.45F) / 0.225F);
  }
}

static void transpose_by_loop(const Job* job) {
  const float* matrix = data_of(job->src);
  float* result = job->expected;
  for (int i = 0; i < kSide; ++i) {
    for (int j = 0; j < kSide; ++j) *result++ = matrix[j * kSide + i];
  }
}

static void add_by_loop(const Job* job) {
  const float* matrix = data_of(job->src);
  const float* row = data_of(job->row);
  float* result = job->expected;
  for (int i = 0; i < kSide; ++i) {
    for (int j = 0; j < kSide; ++j) *result++ = *matrix++ + row[j];
  }
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Gigabytes read and written per second, in the best round. */
static double rate(void (*run)(const Job*), const Job* job) {
  double best = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double start = seconds();
    run(job);
    const double speed = 1e-9 * (double)job->bytes / (seconds() - start);
    if (speed > best) best = speed;
  }
  return best;
}

static void show(Job job) {
  int64_t read = 0;
  int64_t written = 0;
  tb_tensor* expected = NULL;
  check(tb_get_nbytes(job.src, &read));
  check(tb_get_nbytes(job.dst, &written));
  check(tb_empty_like(job.dst, TB_DTYPE_AUTO, TB_ORDER_C, &expected));
  job.expected = data_of(expected);
  job.bytes = (size_t)(read + written);
  const double ours = rate(with_tblob, &job);
  const double plain_copy = rate(with_memcpy, &job);
  printf("%-32s %8.1f %8.1f %8.1f\n", job.title, ours, rate(job.loop, &job), plain_copy);
  if (memcmp(data_of(job.dst), job.expected, (size_t)written) != 0) {
    printf("The result is wrong.\n");
    exit(1);
  }
  tb_release(expected);
}

/* 0, 1, 2 and so on, in this shape. */
static tb_tensor* counting(const int64_t* shape, int32_t ndim, tb_dtype dtype) {
  int64_t count = 1;
  for (int32_t axis = 0; axis < ndim; ++axis) count *= shape[axis];
  tb_tensor* flat = NULL;
  tb_tensor* shaped = NULL;
  check(tb_arange(0, count, 1, dtype, &flat));
  check(tb_reshape(flat, shape, ndim, &shaped));
  tb_release(flat); /* the view keeps the memory */
  return shaped;
}

int main(void) {
  printf("tblob %s, %s, %d threads\n", tb_version(), tb_isa(), (int)tb_get_num_threads());
  printf("%-32s %8s %8s %8s\n", "GB/s", "tblob", "loop", "memcpy");

  tb_tensor* image = counting((int64_t[]){kHeight, kWidth, kChannels}, 3, TB_UINT8);
  tb_tensor* by_channel = NULL;
  tb_tensor* planes = NULL;
  check(tb_permute(image, (int32_t[]){2, 0, 1}, 3, &by_channel));
  check(tb_empty_like(by_channel, TB_DTYPE_AUTO, TB_ORDER_C, &planes));
  show((Job){.title = "1080p image, HWC to planes",
             .dst = planes,
             .src = by_channel,
             .loop = split_by_loop});

  tb_tensor* halves = NULL;
  tb_expr* normalize = NULL;
  check(tb_empty_like(planes, TB_FLOAT16, TB_ORDER_C, &halves));
  check(tb_expr_parse("(float32(x) / 255 - 0.45) / 0.225", (const char*[]){"x"}, 1, &normalize));
  show((Job){.title = "and normalised to float16",
             .dst = halves,
             .src = by_channel,
             .expr = normalize,
             .loop = normalize_by_loop});
  tb_expr_release(normalize);

  tb_tensor* matrix = counting((int64_t[]){kSide, kSide}, 2, TB_FLOAT32);
  tb_tensor* flipped = NULL;
  tb_tensor* transposed = NULL;
  check(tb_transpose(matrix, &flipped));
  check(tb_empty_like(flipped, TB_DTYPE_AUTO, TB_ORDER_C, &transposed));
  show((Job){.title = "64 MiB matrix, transposed",
             .dst = transposed,
             .src = flipped,
             .loop = transpose_by_loop});

  tb_tensor* row = counting((int64_t[]){kSide}, 1, TB_FLOAT32);
  show((Job){.title = "plus a broadcast row",
             .dst = matrix,
             .src = transposed,
             .row = row,
             .loop = add_by_loop});

  DLManagedTensorVersioned* exported = NULL;
  tb_tensor* imported = NULL;
  float element = 0;
  check(tb_to_dlpack(matrix, &exported));
  check(tb_from_dlpack(exported, &imported));
  check(tb_get_item(imported, (int64_t[]){1, 2}, 2, TB_FLOAT32, &element));
  const int shared = data_of(imported) == data_of(matrix) && element == 2 * kSide + 1 + 2;
  printf("Through DLPack and back: %s\n", shared ? "the same memory and values." : "WRONG.");

  tb_tensor* all[] = {image,   by_channel, planes, halves,  matrix,
                      flipped, transposed, row,    imported};
  for (size_t i = 0; i < sizeof(all) / sizeof(all[0]); ++i) tb_release(all[i]);
  return shared ? 0 : 1;
}
