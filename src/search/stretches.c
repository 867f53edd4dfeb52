#include "search/stretches.h"

#include <math.h>

#include "base/sorted.h"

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

bool ur_stretches_hole(ur_range *out, const ur_stretches *stretches, ur_range within) {
  *out = within;
  for (size_t at = position(stretches, within.low); at < stretches->count; at++) {
    const ur_stretch *next = &stretches->items[at];
    if (next->first > out->low) {
      out->high = next->first > within.high ? within.high : next->first - 1;
      break;
    }
    if (next->last >= within.high)
      return false;
    out->low = next->last + 1;
  }
  return true;
}

double ur_stretches_missing(const ur_stretches *stretches, ur_range within) {
  double count = 0;
  for (ur_range hole; ur_stretches_hole(&hole, stretches, within); within.low = hole.high + 1) {
    count += (double)(hole.high - hole.low) + 1;
    if (hole.high == within.high)
      break;
  }
  return count;
}

ur_stretch ur_stretch_part(const ur_stretch *stretch, ur_range range) {
  ur_stretch part = *stretch;
  if (range.high < part.last) {
    part.last = range.high;
    part.match_count = ur_count_below(stretch->matches, stretch->match_count, range.high + 1);
  }
  if (range.low > part.first)
    part.first = range.low;
  size_t skipped = ur_count_below(part.matches, part.match_count, part.first);
  part.match_count -= skipped;
  part.matches = part.match_count ? part.matches + skipped : NULL;
  return part;
}

static void free_counts(const ur_counts *counts) {
  if (counts)
    ur_counts_release((ur_counts *)counts);
  free((void *)counts);
}

// Sums into a new table, so that a failure changes nothing.
static bool append_counts(ur_stretch *to, const ur_stretch *from) {
  ur_counts *sum = malloc(sizeof *sum);
  if (!sum)
    return false;
  *sum = (ur_counts){.most_values = SIZE_MAX};
  bool summed = (!to->counts || ur_counts_merge(sum, to->counts) == UR_OK) &&
                ur_counts_merge(sum, from->counts) == UR_OK;
  free_counts(summed ? to->counts : sum);
  if (summed)
    to->counts = sum;
  return summed;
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

static bool append(ur_stretch *to, const ur_stretch *from) {
  return from->counts ? append_counts(to, from) : append_matches(to, from);
}

static void release(const ur_stretch *stretch) {
  free((void *)stretch->matches);
  free_counts(stretch->counts);
}

void ur_stretches_remove(ur_stretches *stretches, size_t at) {
  ur_stretch *item = &stretches->items[at];
  release(item);
  memmove(item, item + 1, (--stretches->count - at) * sizeof *item);
}

// Leaves the two apart if they do not touch, or if memory runs out.
static void join_with_next(ur_stretches *stretches, size_t at) {
  if (at + 1 >= stretches->count)
    return;
  ur_stretch *left = &stretches->items[at], *right = left + 1;
  bool crowded = right->match_count && left->match_count + right->match_count > MOST_JOINED_MATCHES;
  if (left->last + 1 != right->first || crowded || left->left_out != right->left_out ||
      right->unfinished > UINT64_MAX - left->unfinished || !append(left, right))
    return;
  left->last = right->last;
  left->unfinished += right->unfinished;
  // The answer lies in just one of them.
  left->miss_chance = fmax(left->miss_chance, right->miss_chance);
  ur_stretches_remove(stretches, at + 1);
}

bool ur_stretches_insert(ur_stretches *stretches, size_t at, const ur_stretch *stretch) {
  ur_stretch copy = *stretch;
  copy.matches = NULL;
  copy.match_count = 0;
  copy.counts = NULL;
  if (!UR_LIST_RESERVE(stretches, stretches->count + 1) || !append(&copy, stretch))
    return false;
  memmove(&stretches->items[at + 1], &stretches->items[at], (stretches->count - at) * sizeof copy);
  stretches->items[at] = copy;
  stretches->count++;
  return true;
}

bool ur_stretches_add(ur_stretches *stretches, const ur_stretch *stretch) {
  size_t at = position(stretches, stretch->first);
  if (!ur_stretches_insert(stretches, at, stretch))
    return false;
  join_with_next(stretches, at);
  if (at > 0)
    join_with_next(stretches, at - 1);
  return true;
}

void ur_stretches_release(ur_stretches *stretches) {
  for (size_t i = 0; i < stretches->count; i++)
    release(&stretches->items[i]);
  UR_LIST_FREE(stretches);
}
