#include "base/heap.h"

bool ur_heap_push(ur_heap *heap, double priority, void *item) {
  if (!UR_LIST_RESERVE(&heap->items, heap->items.count + 1))
    return false;
  ur_heap_item *items = heap->items.items;
  size_t at = heap->items.count++;
  for (; at > 0 && items[(at - 1) / 2].priority < priority; at = (at - 1) / 2)
    items[at] = items[(at - 1) / 2];
  items[at] = (ur_heap_item){priority, item};
  return true;
}

void *ur_heap_pop(ur_heap *heap) {
  ur_heap_item *items = heap->items.items;
  void *top = items[0].item;
  size_t count = --heap->items.count;
  size_t at = 0;
  for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
    child += child + 1 < count && items[child + 1].priority > items[child].priority;
    if (items[child].priority <= items[count].priority)
      break;
    items[at] = items[child];
  }
  items[at] = items[count];
  return top;
}

void ur_heap_release(ur_heap *heap) { UR_LIST_FREE(&heap->items); }
