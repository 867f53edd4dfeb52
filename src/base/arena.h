// Memory that is released all at once.
#ifndef UR_BASE_ARENA_H
#define UR_BASE_ARENA_H

#include <stddef.h>

// Zero-initialise to get an empty arena. One thread at a time.
typedef struct {
  struct ur_arena_block *newest;
  char *next;
  size_t room;
  size_t total; // Bytes taken from the system, for callers that enforce a limit.
} ur_arena;

// All of these return zeroed memory aligned for any type, or NULL when there is none.
void *ur_arena_alloc(ur_arena *arena, size_t size);
void *ur_arena_array(ur_arena *arena, size_t count, size_t size);
void *ur_arena_copy(ur_arena *arena, const void *from, size_t size);
char *ur_arena_string(ur_arena *arena, const char *text, size_t length);

void ur_arena_release(ur_arena *arena);

#endif
