// Stands between unroll and its allocators, by the linker's --wrap, so other libraries are spared.
// A piece of an arena counts as an allocation, since any may be the one that needs a new block.
#ifndef UR_TESTS_FAILING_ALLOCATOR_H
#define UR_TESTS_FAILING_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Which allocations fail, numbered from 1. Zero-initialise for none.
typedef struct {
  size_t first, last;
} allocation_range;

// Numbers the allocations afresh. Unless `places` is NULL, places[N - 1] gets a hash of the calls
// that led to allocation N, for N up to `room`.
void allocator_start(allocation_range failing, uint64_t *places, size_t room);

// Gives the number of allocations since the start. No more fail.
size_t allocator_stop(void);

// How many of the blocks allocated since the start have not been freed.
size_t allocator_live_blocks(void);

// Prints the calls that led to the first failure, for addr2line. Safe in a signal handler.
void allocator_print_failure(void);

#endif
