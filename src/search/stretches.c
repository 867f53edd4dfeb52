#include "search/stretches.h"

// Joining stops here, so that it takes bounded time and a damaged record costs bounded work.
enum { MOST_JOINED_MATCHES = 256 };

// The index of the first item that ends at or after `number`.
static size_t position(const ur_stretches *stretches, ur_u128 number) {
  size_t low = 0, high = stretches->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (stretches->items[middle].last < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool ur_stretches_overlap(const ur_stretches *stretches, const ur_stretch *stretch) {
  size_t at = position(stretches, stretch->first);
  return at < stretches->count && stretches->items[at].first <= stretch->last;
}

static bool append_matches(ur_stretch *to, const ur_stretch *from) {
  if (!from->match_count)
    return true;
  size_t count = to->match_count + from->match_count;
  ur_u128 *matches = reallocarray((void *)to->matches, count, sizeof *matches);
  if (!matches)
    return false;
  memcpy(matches + to->match_count, from->matches, from->match_count * sizeof *matches);
  to->matches = matches;
  to->match_count = count;
  return true;
}

// Leaves the two apart if they do not touch, or if memory runs out.
static void join_with_next(ur_stretches *stretches, size_t at) {
  if (at + 1 >= stretches->count)
    return;
  ur_stretch *left = &stretches->items[at], *right = left + 1;
  bool crowded = right->match_count && left->match_count + right->match_count > MOST_JOINED_MATCHES;
  if (left->last + 1 != right->first || crowded ||
      right->unfinished > UINT64_MAX - left->unfinished || !append_matches(left, right))
    return;
  left->last = right->last;
  left->unfinished += right->unfinished;
  free((void *)right->matches);
  stretches->count--;
  memmove(right, right + 1, (stretches->count - at - 1) * sizeof *right);
}

bool ur_stretches_add(ur_stretches *stretches, const ur_stretch *stretch) {
  ur_stretch copy = {stretch->first, stretch->last, NULL, 0, stretch->unfinished};
  if (!UR_LIST_RESERVE(stretches, stretches->count + 1) || !append_matches(&copy, stretch))
    return false;
  size_t at = position(stretches, copy.first);
  memmove(&stretches->items[at + 1], &stretches->items[at], (stretches->count - at) * sizeof copy);
  stretches->items[at] = copy;
  stretches->count++;
  join_with_next(stretches, at);
  if (at > 0)
    join_with_next(stretches, at - 1);
  return true;
}

void ur_stretches_release(ur_stretches *stretches) {
  for (size_t i = 0; i < stretches->count; i++)
    free((void *)stretches->items[i].matches);
  UR_LIST_FREE(stretches);
}
