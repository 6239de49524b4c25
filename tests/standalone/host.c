/* tblob as a guest. This C99 host has no OpenMP of its own and loads the library with dlopen; each
 * scenario runs in a process of its own. Usage: host LIBRARY SCENARIO */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fenv.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tblob/tblob.h>
#include <unistd.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#define EXPECT(condition) expect(condition, #condition, __LINE__)
/* Calls a function of the loaded library. */
#define TB(name) (*(__typeof__(&tb_##name)*)symbol("tb_" #name, &(void*){NULL}))

enum { kLarge = 1000, kPatience = 60 };

static const char* path;
static void* library;
static useconds_t delay;

static void expect(int holds, const char* condition, int line) {
  if (holds) return;
  printf("line %d: %s does not hold\n", line, condition);
  (void)fflush(stdout);
  _exit(1);
}

static void* symbol(const char* name, void** slot) {
  *slot = dlsym(library, name);
  EXPECT(*slot != NULL);
  return slot;
}

static void load(void) {
  library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  EXPECT(library != NULL);
}

/* The number of this process's threads, and the sum of their ids. */
static long threads(long* id_sum) {
  long count = 0;
  DIR* tasks = opendir("/proc/self/task");
  EXPECT(tasks != NULL);
  for (const struct dirent* task = readdir(tasks); task != NULL; task = readdir(tasks)) {
    count += task->d_name[0] != '.';
    if (id_sum != NULL) *id_sum += strtol(task->d_name, NULL, 10);
  }
  closedir(tasks);
  return count;
}

/* The team starts and ends in its own time. */
static int comes_to_threads(long count) {
  for (int turn = 0; turn < 10000 && threads(NULL) != count; ++turn) usleep(1000);
  return threads(NULL) == count;
}

/* Adds a matrix to its transpose, and checks every element. */
static void work_on(int64_t side, int subnormal) {
  const int64_t shape[] = {side, side};
  float* values = malloc(2 * side * side * sizeof(float));
  EXPECT(values != NULL);
  float* sums = values + side * side;
  /* Subnormals are made and read by their bits, so that the host's own floating-point mode plays no
   * part. */
  for (int64_t i = 0; i < side * side; ++i) {
    const int32_t multiple = (int32_t)i;
    values[i] = (float)multiple;
    if (subnormal) memcpy(&values[i], &multiple, sizeof(float));
  }
  tb_tensor* tensors[3] = {NULL, NULL, NULL};
  EXPECT(TB(wrap)(values, shape, 2, TB_FLOAT32, NULL, &tensors[0]) == TB_OK);
  EXPECT(TB(transpose)(tensors[0], &tensors[1]) == TB_OK);
  EXPECT(TB(wrap)(sums, shape, 2, TB_FLOAT32, NULL, &tensors[2]) == TB_OK);
  EXPECT(TB(binary)(TB_OP_ADD, tensors[2], tensors[0], tensors[1]) == TB_OK);
  for (int64_t i = 0; i < side * side; ++i) {
    int32_t got = 0;
    memcpy(&got, &sums[i], sizeof(got));
    EXPECT((subnormal ? got : (int32_t)sums[i]) == i + i % side * side + i / side);
  }
  for (int i = 0; i < 3; ++i) TB(release)(tensors[i]);
  free(values);
}

static void work(void) { work_on(kLarge, 0); }

static void* work_in_thread(void* unused) {
  work();
  return unused;
}

static void on_threads(int count, size_t stack, void* (*function)(void*)) {
  pthread_t started[8];
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack > 0) EXPECT(pthread_attr_setstacksize(&attributes, stack) == 0);
  for (int i = 0; i < count; ++i)
    EXPECT(pthread_create(&started[i], &attributes, function, NULL) == 0);
  for (int i = 0; i < count; ++i) pthread_join(started[i], NULL);
  pthread_attr_destroy(&attributes);
}

static void in_child(void (*function)(void)) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(kPatience);
    function();
    _exit(0);
  }
  int status = 1;
  EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void load_with_threads(int count) {
  load();
  EXPECT(TB(set_num_threads)(count) == TB_OK);
}

/* With whatever the environment asks of OpenMP. */
static void plain(void) {
  load_with_threads(4);
  work();
}

static void untouched(void) {
  fenv_t before;
  fenv_t after;
  memset(&before, 0, sizeof(before));
  memset(&after, 0, sizeof(after));
  fegetenv(&before);
  load_with_threads(1);
  fegetenv(&after);
  EXPECT(memcmp(&before, &after, sizeof(before)) == 0);
  work();
  EXPECT(threads(NULL) == 1);
}

static void work_with_threads(void) {
  work();
  EXPECT(comes_to_threads(3));
}

static void work_and_fork_again(void) {
  work_with_threads();
  on_threads(1, 0, work_in_thread);
  in_child(work_with_threads);
}

static void forks(void) {
  load_with_threads(3);
  in_child(work_with_threads);
  work_with_threads();
  in_child(work_and_fork_again);
  work();
}

static void* work_for_ever(void* unused) {
  for (;;) work_on(kLarge / 2, 0);
  return unused;
}

static void exit_beside_calls(void) {
  pthread_t caller = 0;
  /* This starts OpenMP's runtime. A child that is forked just then works alone: see forks_early. */
  EXPECT(TB(get_num_threads)() == 3);
  for (int i = 0; i < 2; ++i) EXPECT(pthread_create(&caller, NULL, work_for_ever, NULL) == 0);
  usleep(delay);
  in_child(work_with_threads);
  exit(0);
}

/* Neither a fork nor an exit waits for calls in flight, or breaks them. */
static void interrupts_calls(void) {
  load_with_threads(3);
  for (delay = 0; delay < 20000; delay += 2000) in_child(exit_beside_calls);
}

/* The team ends with its last user, and so the process with its own last thread. */
static void ends_main_thread(void) {
  load_with_threads(3);
  on_threads(6, 0, work_in_thread);
  EXPECT(comes_to_threads(1));
  work_with_threads();
  pthread_exit(NULL);
}

static void count_and_drop(void* calls, int32_t count, tb_job_fn job, void* data) {
  (void)count, (void)job, (void)data;
  ++*(int*)calls;
}

/* A child has not got the threads of its parent's pool, and so starts its own. */
static void lends_pool(void) {
  int calls = 0;
  load_with_threads(3);
  EXPECT(TB(set_local_threads)(1, NULL) == TB_OK);
  work();
  EXPECT(TB(set_local_threads)(0, NULL) == TB_OK);
  EXPECT(TB(set_pool)(&(tb_pool){sizeof(tb_pool), count_and_drop, &calls, 8, 0}) == TB_OK);
  work();
  EXPECT(calls == 1 && threads(NULL) == 1);
  in_child(work_with_threads);
}

/* The states that /proc gives for the other threads: S for asleep. */
static int are_others_asleep(void) {
  int awake = 0;
  DIR* tasks = opendir("/proc/self/task");
  EXPECT(tasks != NULL);
  for (const struct dirent* task = readdir(tasks); task != NULL; task = readdir(tasks)) {
    char text[512];
    (void)snprintf(text, sizeof(text), "/proc/self/task/%s/stat", task->d_name);
    FILE* file = task->d_name[0] == '.' ? NULL : fopen(text, "r");
    if (file == NULL) continue;
    awake += fgets(text, sizeof(text), file) == NULL || strstr(text, ") S ") == NULL;
    (void)fclose(file);
  }
  closedir(tasks);
  return awake == 1;
}

/* Run with OMP_WAIT_POLICY=active, under which OpenMP's own waiting would never end. */
static void sleeps(void) {
  load_with_threads(2);
  work();
  EXPECT(comes_to_threads(2));
  for (int round = 0; round < 10; ++round) {
    work();
    while (!are_others_asleep()) usleep(1000);
  }
}

static void* make_first_calls(void* unused) {
  work_on(2, 0);
  EXPECT(TB(get_num_threads)() >= 1);
  return unused;
}

static void call_soon(void) {
  alarm(kPatience / 6);
  make_first_calls(NULL);
}

static void fork_beside_first_calls(void) {
  pthread_t caller = 0;
  load();
  EXPECT(pthread_create(&caller, NULL, make_first_calls, NULL) == 0);
  usleep(delay);
  in_child(call_soon);
  pthread_join(caller, NULL);
}

/* The first calls look at the machine. A child must not wait for a thread that was doing so. */
static void forks_early(void) {
  for (delay = 0; delay < 600; delay += 10) in_child(fork_beside_first_calls);
}

static void* call_while_cancelled(void* finished) {
  pthread_cancel(pthread_self());
  make_first_calls(NULL);
  EXPECT(TB(set_num_threads)(4) == TB_OK);
  work();
  *(int*)finished = 1;
  pthread_testcancel();
  return NULL;
}

/* A pending cancellation must not act where calls read files or wait for threads. */
static void cancelled(void) {
  pthread_t caller = 0;
  int finished = 0;
  void* result = NULL;
  load();
  EXPECT(pthread_create(&caller, NULL, call_while_cancelled, &finished) == 0);
  EXPECT(pthread_join(caller, &result) == 0 && result == PTHREAD_CANCELED && finished);
}

static void unloads(void) {
  for (int round = 0; round < 3; ++round) {
    plain();
    EXPECT(dlclose(library) == 0);
    usleep(20000);
  }
}

static void keeps_pool(void) {
  plain();
  long before = 0;
  long after = 0;
  EXPECT(comes_to_threads(4) && threads(&before) == 4);
  for (int64_t side = 2; side < kLarge; side += side / 4 + 1) work_on(side, 0);
  work();
  EXPECT(threads(&after) == 4 && before == after);
}

static size_t heap_in_use(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static void* work_on_many_shapes(void* heap_at_end) {
  for (int64_t side = 300; side < 900; ++side) work_on(side, 0);
  *(size_t*)heap_at_end = heap_in_use();
  return NULL;
}

/* A thread's plans take about 1 MiB and end with it. Its block of scratch stays for others. */
static void keeps_little(void) {
  const size_t mebibyte = 1 << 20;
  load_with_threads(1);
  work();
  const size_t before = heap_in_use();
  size_t during = 0;
  pthread_t caller = 0;
  EXPECT(pthread_create(&caller, NULL, work_on_many_shapes, &during) == 0);
  pthread_join(caller, NULL);
  EXPECT(during > before + mebibyte / 8 && during < before + 3 * mebibyte);
  EXPECT(heap_in_use() < before + mebibyte / 8);
}

/* They share one team. */
static void many_callers(void) {
  load_with_threads(3);
  work_with_threads();
  long before = 0;
  long after = 0;
  threads(&before);
  on_threads(6, 0, work_in_thread);
  EXPECT(comes_to_threads(3) && threads(&after) == 3 && before == after);
}

static void* parse_deeply(void* unused) {
  char text[512] = {0};
  for (size_t i = 0; i < 100; ++i) memcpy(text + 4 * i, "abs(", 5);
  text[400] = '1';
  memset(text + 401, ')', 100);
  tb_expr* expr = NULL;
  tb_tensor* result = NULL;
  EXPECT(TB(expr_parse)(text, NULL, 0, &expr) == TB_OK);
  EXPECT(TB(expr_run_new)(expr, NULL, 0, NULL, &result, 1) == TB_OK);
  TB(release)(result);
  TB(expr_release)(expr);
  return work_in_thread(unused);
}

static void small_stack(void) {
  load_with_threads(2);
  const size_t least = (size_t)sysconf(_SC_THREAD_STACK_MIN);
  on_threads(1, least > 65536 ? least : 65536, parse_deeply);
}

/* Rounding upward, trapping and flushing subnormals; the pool's threads inherit all three. */
static void odd_float_mode(void) {
  load_with_threads(3);
  fesetround(FE_UPWARD);
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
#ifdef __x86_64__
  _mm_setcsr(_mm_getcsr() | 0x8040);
  const unsigned mode = _mm_getcsr() & ~0x3FU;
#endif
  work_on(kLarge, 1);
  float values[] = {1, 0, 0x1p-30F, 0, 0, 0};
  tb_tensor* parts[3] = {NULL, NULL, NULL};
  for (int64_t i = 0; i < 3; ++i)
    EXPECT(TB(wrap)(values + 2 * i, (int64_t[]){2}, 1, TB_FLOAT32, NULL, &parts[i]) == TB_OK);
  EXPECT(TB(binary)(TB_OP_ADD, parts[2], parts[0], parts[1]) == TB_OK && values[4] == 1);
  EXPECT(TB(binary)(TB_OP_DIVIDE, parts[2], parts[0], parts[1]) == TB_OK && values[4] == 0x1p30F);
  /* The nearest float64 is below this integer. */
  tb_expr* literal = NULL;
  tb_tensor* sum = NULL;
  double value = 0;
  EXPECT(TB(expr_parse)("float64(x) * 0 + 10**23", (const char*[]){"x"}, 1, &literal) == TB_OK);
  EXPECT(TB(expr_run_new)(literal, (const tb_tensor*[]){parts[0]}, 1, NULL, &sum, 1) == TB_OK);
  EXPECT(TB(get_item)(sum, (int64_t[]){0}, 1, TB_FLOAT64, &value) == TB_OK && value == 1e23);
  EXPECT(fegetround() == FE_UPWARD);
#ifdef __x86_64__
  EXPECT((_mm_getcsr() & ~0x3FU) == mode);
#endif
}

static void one_cpu(void) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(sched_getcpu(), &set);
  load();
  EXPECT(sched_setaffinity(0, sizeof(set), &set) == 0);
  EXPECT(TB(get_num_threads)() == 1);
}

static void* call_pinned(void* unused) {
  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(sched_getcpu(), &set);
  EXPECT(sched_setaffinity(0, sizeof(set), &set) == 0);
  EXPECT(TB(get_num_threads)() == 1);
  return unused;
}

static void tell_threads(void) { _exit(TB(get_num_threads)() % 256); }

/* The count is what a process without the pinned thread gets. */
static void pinned_first(void) {
  load();
  int status = 0;
  const pid_t child = fork();
  if (child == 0) tell_threads();
  EXPECT(waitpid(child, &status, 0) == child);
  on_threads(1, 0, call_pinned);
  EXPECT(TB(get_num_threads)() % 256 == WEXITSTATUS(status));
}

static void* fail_without_memory(void* has_failed_before) {
  tb_tensor* tensor = NULL;
  if (has_failed_before != NULL) EXPECT(TB(transpose)(NULL, &tensor) == TB_ERROR_ARGUMENT);
  const __typeof__(&tb_scalar_int) make = TB(scalar_int);
  const __typeof__(&tb_last_error) last_error = TB(last_error);
  const struct rlimit cap = {0, RLIM_INFINITY};
  EXPECT(setrlimit(RLIMIT_AS, &cap) == 0);
  static void* volatile hoard;
  for (size_t bytes = 1 << 16; bytes > 0; bytes -= bytes > 1024 ? bytes / 2 : 8) {
    while ((hoard = malloc(bytes)) != NULL) continue;
  }
  EXPECT(make(1, &tensor) == TB_ERROR_MEMORY && strstr(last_error(), "memory") != NULL);
  _exit(0);
}

/* Run with the C++ runtime loaded from the start. */
static void no_heap(void) {
  load();
  on_threads(1, 0, fail_without_memory);
}

static void* fail_twice(void* unused) { return fail_without_memory(&unused); }

static void no_heap_later(void) {
  load();
  on_threads(1, 0, fail_twice);
}

/* Run where the environment asks for the baseline, and for more threads than a quota of 3 allows.
 */
static void heeds_environment(void) {
  load();
  EXPECT(strcmp(TB(isa)(), "baseline") == 0 || strcmp(TB(isa)(), "neon") == 0);
  EXPECT(TB(get_num_threads)() == 3);
  work_with_threads();
}

static void memory_cap(void) {
  load_with_threads(1);
  const struct rlimit cap = {1L << 30, 1L << 30};
  EXPECT(setrlimit(RLIMIT_AS, &cap) == 0);
  for (int shift = 31; shift < 63; ++shift) {
    tb_tensor* tensor = NULL;
    EXPECT(TB(zeros)((int64_t[]){1L << shift}, 1, TB_UINT8, TB_ORDER_C, &tensor) ==
           TB_ERROR_MEMORY);
    EXPECT(tensor == NULL && strstr(TB(last_error)(), "cannot allocate") != NULL);
  }
  work();
}

/* No thread can have a stack of this size. */
static void no_room_for_threads(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  EXPECT(pthread_attr_setstacksize(&attributes, (size_t)1 << 60) == 0);
  EXPECT(pthread_setattr_default_np(&attributes) == 0);
  load_with_threads(3);
  work();
  EXPECT(threads(NULL) == 1);
  EXPECT(pthread_attr_setstacksize(&attributes, 1 << 20) == 0);
  EXPECT(pthread_setattr_default_np(&attributes) == 0);
  work_with_threads();
}

static tb_tensor* kept;

static void say_freed(void* text) { puts(text); }

static void release_at_exit(void) {
  work();
  TB(release)(kept);
}

static void exits(void) {
  static float value;
  EXPECT(atexit(release_at_exit) ==
         0); /* before the library's own handlers, so it runs after them */
  load_with_threads(1);
  const tb_wrap_options options = {
      .size = sizeof(options), .deleter = say_freed, .context = "freed"};
  EXPECT(TB(wrap)(&value, NULL, 0, TB_FLOAT32, &options, &kept) == TB_OK);
  work();
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } kScenarios[] = {{"plain", plain},
                    {"untouched", untouched},
                    {"forks", forks},
                    {"forks_early", forks_early},
                    {"interrupts_calls", interrupts_calls},
                    {"ends_main_thread", ends_main_thread},
                    {"lends_pool", lends_pool},
                    {"sleeps", sleeps},
                    {"no_room_for_threads", no_room_for_threads},
                    {"cancelled", cancelled},
                    {"unloads", unloads},
                    {"keeps_pool", keeps_pool},
                    {"many_callers", many_callers},
                    {"small_stack", small_stack},
                    {"odd_float_mode", odd_float_mode},
                    {"one_cpu", one_cpu},
                    {"keeps_little", keeps_little},
                    {"pinned_first", pinned_first},
                    {"no_heap", no_heap},
                    {"no_heap_later", no_heap_later},
                    {"heeds_environment", heeds_environment},
                    {"memory_cap", memory_cap},
                    {"exits", exits}};
  EXPECT(argc == 3);
  path = argv[1];
  alarm(kPatience);
  for (size_t i = 0; i < sizeof(kScenarios) / sizeof(kScenarios[0]); ++i) {
    if (strcmp(argv[2], kScenarios[i].name) != 0) continue;
    kScenarios[i].run();
    return 0;
  }
  return 2;
}
