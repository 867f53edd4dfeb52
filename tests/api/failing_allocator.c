#include "failing_allocator.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"

enum { FRAMES = 7, MOST_BLOCKS = 1 << 18 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  bool is_on;
  allocation_range failing;
  size_t count;
  uint64_t *places;
  size_t room;
  void *failure[FRAMES];
  int failure_depth;
} plan;

// A list, not a count, because unroll also frees what getline and realpath allocate.
static void *blocks[MOST_BLOCKS];
static size_t block_count;

void allocator_start(allocation_range failing, uint64_t *places, size_t room) {
  plan.is_on = true;
  plan.failing = failing;
  plan.places = places;
  plan.room = places ? room : 0;
  plan.count = block_count = 0;
}

size_t allocator_stop(void) {
  plan.is_on = false;
  return plan.count;
}

size_t allocator_live_blocks(void) { return block_count; }

void allocator_print_failure(void) {
  backtrace_symbols_fd(plan.failure, plan.failure_depth, STDERR_FILENO);
}

static uint64_t hash_of_calls(void) {
  void *frames[FRAMES];
  uint64_t hash = 0;
  for (int i = backtrace(frames, FRAMES); i-- > 0;)
    hash = (hash ^ (uintptr_t)frames[i]) * 0x100000001b3;
  return hash;
}

static bool must_fail(void) {
  pthread_mutex_lock(&lock);
  size_t number = plan.is_on ? ++plan.count : 0;
  if (number && number <= plan.room)
    plan.places[number - 1] = hash_of_calls();
  if (number && number == plan.failing.first)
    plan.failure_depth = backtrace(plan.failure, FRAMES);
  bool fails = number && number >= plan.failing.first && number <= plan.failing.last;
  pthread_mutex_unlock(&lock);
  if (fails)
    errno = ENOMEM;
  return fails;
}

static void *remember(void *block) {
  pthread_mutex_lock(&lock);
  if (block_count == MOST_BLOCKS)
    abort();
  if (block && plan.is_on)
    blocks[block_count++] = block;
  pthread_mutex_unlock(&lock);
  return block;
}

static void *forget(void *block) {
  pthread_mutex_lock(&lock);
  size_t after = block ? block_count : 0;
  while (after > 0 && blocks[after - 1] != block)
    after--;
  if (after > 0)
    blocks[after - 1] = blocks[--block_count];
  pthread_mutex_unlock(&lock);
  return block;
}

// The linker chooses these names. tests/CMakeLists.txt lists the same functions.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(name, parameters, result)                                                             \
  void *__real_##name parameters, *__wrap_##name parameters;                                       \
  void *__wrap_##name parameters { return must_fail() ? NULL : (result); }

WRAP(malloc, (size_t size), remember(__real_malloc(size)))
WRAP(calloc, (size_t count, size_t size), remember(__real_calloc(count, size)))
WRAP(aligned_alloc, (size_t alignment, size_t size),
     remember(__real_aligned_alloc(alignment, size)))
WRAP(realloc, (void *old, size_t size), remember(__real_realloc(forget(old), size)))
WRAP(reallocarray, (void *old, size_t count, size_t size),
     remember(__real_reallocarray(forget(old), count, size)))
WRAP(strdup, (const char *text), remember(__real_strdup(text)))
WRAP(strndup, (const char *text, size_t most), remember(__real_strndup(text, most)))
WRAP(ur_arena_alloc, (ur_arena * arena, size_t size), __real_ur_arena_alloc(arena, size))
WRAP(ur_arena_array, (ur_arena * arena, size_t count, size_t size),
     __real_ur_arena_array(arena, count, size))
WRAP(ur_arena_copy, (ur_arena * arena, const void *from, size_t size),
     __real_ur_arena_copy(arena, from, size))
WRAP(ur_arena_string, (ur_arena * arena, const char *text, size_t length),
     __real_ur_arena_string(arena, text, length))

void __real_free(void *block), __wrap_free(void *block);
void __wrap_free(void *block) { __real_free(forget(block)); }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
