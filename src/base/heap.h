// A priority queue.
#ifndef UR_BASE_HEAP_H
#define UR_BASE_HEAP_H

#include "base/list.h"

typedef struct {
  double priority;
  void *item;
} ur_heap_item;

// Zero-initialise to get an empty one.
typedef struct {
  UR_LIST(ur_heap_item) items;
} ur_heap;

// False when memory runs out.
bool ur_heap_push(ur_heap *heap, double priority, void *item);
// Takes out the item of highest priority. The heap must not be empty.
void *ur_heap_pop(ur_heap *heap);
void ur_heap_release(ur_heap *heap);

#endif
