/* Loads the library at run time, as an FFI does, on Windows or on any POSIX system.
 * Usage: loader LIBRARY EXPECTED_ISA EXPECTED_THREADS */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tblob/tblob.h>

#ifdef _WIN32
#include <windows.h>
#define OPEN(path) LoadLibraryA(path)
#define FIND(library, name) GetProcAddress(library, name)
#define CLOSE(library) FreeLibrary(library)
typedef HMODULE Library;
typedef FARPROC Symbol;
#else
#include <dlfcn.h>
#define OPEN(path) dlopen(path, RTLD_NOW)
#define FIND(library, name) dlsym(library, name)
#define CLOSE(library) dlclose(library)
typedef void* Library;
typedef void* Symbol;
#endif

#define FUNCTIONS(X)    \
  X(tb_version)         \
  X(tb_isa)             \
  X(tb_last_error)      \
  X(tb_set_num_threads) \
  X(tb_get_num_threads) \
  X(tb_wrap)            \
  X(tb_transpose)       \
  X(tb_release) X(tb_expr_parse) X(tb_expr_run_new) X(tb_expr_release) X(tb_get_item)

#define MEMBER(name) __typeof__(name)*(name);
static struct { FUNCTIONS(MEMBER) } api;

static void expect(int holds, const char* what) {
  if (holds) return;
  printf("failed: %s\n", what);
  exit(1);
}
#define EXPECT(condition) expect(condition, #condition)

static Library load(const char* path) {
  const Library library = OPEN(path);
  Symbol symbol = NULL;
  EXPECT(library != NULL);
#define LOAD(name)               \
  symbol = FIND(library, #name); \
  expect(symbol != NULL, #name); \
  memcpy(&api.name, &symbol, sizeof(symbol));
  FUNCTIONS(LOAD)
  return library;
}

enum { kRows = 1001, kColumns = 1500 };
static float matrix[kRows][kColumns];

/* A transpose inside a formula, and a reduction, large enough for threads and for mapped pages. */
static void* compute(void* unused) {
  const char* name = "x";
  tb_tensor* x = NULL;
  tb_tensor* view = NULL;
  tb_tensor* results[2] = {NULL, NULL};
  tb_expr* expr = NULL;
  double value = 0;
  EXPECT(api.tb_last_error()[0] == 0);
  EXPECT(api.tb_wrap(matrix, (int64_t[]){kRows, kColumns}, 2, TB_FLOAT32, NULL, &x) == TB_OK);
  EXPECT(api.tb_transpose(x, &view) == TB_OK);
  EXPECT(api.tb_expr_parse("sqrt(x * x) * 2 + 1, max(x, axis=1)", &name, 1, &expr) == TB_OK);
  EXPECT(api.tb_expr_run_new(expr, (const tb_tensor* const*)&view, 1, NULL, results, 2) == TB_OK);
  for (int64_t column = 0; column < kColumns; ++column) {
    const int64_t at[] = {column, column * 7 % kRows};
    EXPECT(api.tb_get_item(results[0], at, 2, TB_FLOAT64, &value) == TB_OK);
    EXPECT(value == matrix[at[1]][column] * 2 + 1);
    EXPECT(api.tb_get_item(results[1], at, 1, TB_FLOAT64, &value) == TB_OK);
    EXPECT(value == matrix[kRows - 1][column]);
  }
  /* This throws and catches inside the library, and leaves a message to free with the thread. */
  EXPECT(api.tb_get_item(x, (int64_t[]){kRows, 0}, 2, TB_FLOAT64, &value) == TB_ERROR_INDEX);
  EXPECT(strstr(api.tb_last_error(), "index 1001") != NULL);
  api.tb_expr_release(expr);
  api.tb_release(results[0]);
  api.tb_release(results[1]);
  api.tb_release(view);
  api.tb_release(x);
  return unused;
}

int main(int argc, char** argv) {
  char version[32];
  EXPECT(argc == 4);
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) matrix[i][j] = (float)(i + j);
  }
  snprintf(version, sizeof(version), "%d.%d.%d", TB_VERSION_MAJOR, TB_VERSION_MINOR,
           TB_VERSION_PATCH);
  for (int round = 0; round < 3; ++round) {
    const Library library = load(argv[1]);
    pthread_t callers[3];
    EXPECT(strcmp(api.tb_version(), version) == 0 && strcmp(api.tb_isa(), argv[2]) == 0);
    EXPECT(api.tb_get_num_threads() >= 1 && api.tb_set_num_threads(3) == TB_OK);
    EXPECT(api.tb_get_num_threads() == atoi(argv[3]));
    for (int i = 0; i < 3; ++i) EXPECT(pthread_create(&callers[i], NULL, compute, NULL) == 0);
    for (int i = 0; i < 3; ++i) EXPECT(pthread_join(callers[i], NULL) == 0);
    if (round == 0) compute(NULL);
    EXPECT(api.tb_set_num_threads(0) == TB_OK);
    CLOSE(library);
  }
  printf("loader: %s with %s threads passed\n", argv[2], argv[3]);
  return 0;
}
