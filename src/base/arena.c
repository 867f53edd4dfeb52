#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// ASan sees only whole blocks. For a fuzzer it is told which of their bytes are in use, and a gap
// follows each piece.
#ifdef UR_FUZZING
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)(at), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)(at), (void)(size))
enum { GAP = 0 };
#endif

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20 };

struct ur_arena_block {
  struct ur_arena_block *older;
  _Alignas(ALIGNMENT) char bytes[];
};

void *ur_arena_alloc(ur_arena *arena, size_t size) {
  if (size > SIZE_MAX / 2)
    return NULL;
  size_t wanted = size;
  size = GAP + (size ? (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT);
  bool is_zeroed = false;
  if (size > arena->room) {
    size_t room = arena->total < LARGEST_BLOCK ? arena->total + SMALLEST_BLOCK : LARGEST_BLOCK;
    if (room < size)
      room = size;
    // A shared block is zeroed piece by piece, so that the pages that go unused are never touched.
    is_zeroed = room == size;
    struct ur_arena_block *block =
        is_zeroed ? calloc(1, sizeof *block + room) : malloc(sizeof *block + room);
    if (!block)
      return NULL;
    block->older = arena->newest;
    ASAN_POISON_MEMORY_REGION(block->bytes, room);
    *arena = (ur_arena){block, block->bytes, room, arena->total + room};
  }
  void *memory = arena->next;
  arena->next += size;
  arena->room -= size;
  ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
  return is_zeroed ? memory : memset(memory, 0, wanted);
}

void *ur_arena_array(ur_arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? NULL : ur_arena_alloc(arena, bytes);
}

void *ur_arena_copy(ur_arena *arena, const void *from, size_t size) {
  void *copy = ur_arena_alloc(arena, size);
  return copy && size ? memcpy(copy, from, size) : copy;
}

char *ur_arena_string(ur_arena *arena, const char *text, size_t length) {
  char *copy = ur_arena_alloc(arena, length + 1);
  return copy && length ? memcpy(copy, text, length) : copy;
}

void ur_arena_release(ur_arena *arena) {
  for (struct ur_arena_block *block = arena->newest, *older; block; block = older) {
    older = block->older;
    free(block);
  }
  *arena = (ur_arena){0};
}
