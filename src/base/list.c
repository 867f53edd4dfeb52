#include "base/list.h"

#include <string.h>

bool ur_list_grow(void *items_address, size_t *capacity, size_t total, size_t item_size) {
  size_t wanted = *capacity ? *capacity * 2 : item_size < 16 ? 16 : 4;
  if (wanted < total)
    wanted = total;
  size_t bytes = 0;
  if (__builtin_mul_overflow(wanted, item_size, &bytes))
    return false;
  void *items = NULL;
  memcpy(&items, items_address, sizeof items);
  items = realloc(items, bytes);
  if (!items)
    return false;
  memcpy(items_address, &items, sizeof items);
  *capacity = wanted;
  return true;
}
