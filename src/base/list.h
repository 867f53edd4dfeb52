// Growable arrays on the heap.
#ifndef UR_BASE_LIST_H
#define UR_BASE_LIST_H

#include <stdbool.h>
#include <stdlib.h>

// Zero-initialise to get an empty list. Growing moves the items.
#define UR_LIST(type)                                                                              \
  struct {                                                                                         \
    __typeof__(type) *items;                                                                       \
    size_t count, capacity;                                                                        \
  }

// These two give false, and leave the list as it was, when memory runs out.
#define UR_LIST_RESERVE(list, total)                                                               \
  ((total) <= (list)->capacity ||                                                                  \
   ur_list_grow(&(list)->items, &(list)->capacity, total, sizeof(__typeof__(*(list)->items))))
#define UR_LIST_PUSH(list, ...)                                                                    \
  (UR_LIST_RESERVE(list, (list)->count + 1) &&                                                     \
   ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true))

#define UR_LIST_FREE(list)                                                                         \
  (free((list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

#define UR_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

bool ur_list_grow(void *items_address, size_t *capacity, size_t total, size_t item_size);

#endif
