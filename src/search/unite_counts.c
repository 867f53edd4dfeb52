#include "base/hash.h"
#include "search/unite.h"

// A record says how the running counts differ between its two ends. Ends that records link form a
// tree, and a record between two ends of one tree must say what the tree does. So three thirds are
// checked against two halves.
typedef struct {
  size_t parent, size;
  uint64_t above_parent; // The difference of the running counts, as `digest_of` gives it.
} link;

// The digest of a sum is the sum of the digests.
static uint64_t digest_of(const ur_counts *counts) {
  uint64_t sum = counts->excluded * (ur_hash(0, 1) | 1) + counts->stopped * (ur_hash(0, 2) | 1);
  for (size_t i = 0; i < counts->slot_count; i++) {
    ur_value value = counts->slots[i].value;
    uint64_t state = ur_hash(0, (uint64_t)(value >> 64)) ^ (uint64_t)value;
    sum += counts->slots[i].count * (ur_splitmix64(&state) | 1);
  }
  return sum;
}

typedef struct {
  ur_u128 *ends; // Ascending.
  link *links;
  size_t count;
} forest;

static size_t root_of(uint64_t *above, const forest *f, ur_u128 end) {
  const ur_u128 *found = bsearch(&end, f->ends, f->count, sizeof end, ur_numbers_compare);
  size_t at = (size_t)(found - f->ends);
  for (*above = 0; f->links[at].parent != at; at = f->links[at].parent)
    *above += f->links[at].above_parent;
  return at;
}

// False if the record contradicts those linked before.
static bool link_ends(const forest *f, const ur_stretch *record) {
  uint64_t start_above, end_above;
  size_t start = root_of(&start_above, f, record->first);
  size_t end = root_of(&end_above, f, record->last + 1);
  uint64_t rise = start_above + digest_of(record->counts) - end_above;
  if (start == end)
    return rise == 0;
  bool hangs_end = f->links[end].size <= f->links[start].size;
  size_t child = hangs_end ? end : start, parent = hangs_end ? start : end;
  f->links[child].parent = parent;
  f->links[child].above_parent = hangs_end ? rise : -rise;
  f->links[parent].size += f->links[child].size;
  return true;
}

static ur_clash clash_of(const ur_stretches *records, size_t at) {
  const ur_stretch *record = &records->items[at];
  ur_clash clash = {0, at, {record->first, record->last}};
  while (records->items[clash.one].last < record->first ||
         records->items[clash.one].first > record->last)
    clash.one++;
  return clash;
}

static ur_status check_forest(ur_clash *clash, forest *f, const ur_stretches *records) {
  for (size_t i = 0; i < records->count; i++) {
    f->ends[2 * i] = records->items[i].first;
    f->ends[2 * i + 1] = records->items[i].last + 1;
  }
  f->count = ur_numbers_sort(f->ends, 2 * records->count);
  for (size_t i = 0; i < f->count; i++)
    f->links[i] = (link){i, 1, 0};
  for (size_t i = 0; i < records->count; i++)
    if (!link_ends(f, &records->items[i])) {
      *clash = clash_of(records, i);
      return UR_NO;
    }
  return UR_OK;
}

static ur_status check_agreement(ur_clash *clash, const ur_stretches *records) {
  forest f = {calloc(2 * records->count, sizeof *f.ends), calloc(2 * records->count, sizeof(link)),
              0};
  ur_status status = f.ends && f.links ? check_forest(clash, &f, records) : UR_ERR_MEMORY;
  free(f.ends);
  free(f.links);
  return status;
}

static int earliest_end_first(const void *a, const void *b) {
  return ur_numbers_compare(&(*(const ur_stretch *const *)a)->last,
                            &(*(const ur_stretch *const *)b)->last);
}

// How many records end before the one at `at` starts.
static size_t count_before(const ur_stretch *const *order, size_t at) {
  size_t low = 0, high = at;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (order[middle]->last < order[at]->first)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// Weighted interval scheduling: most[n] is the most that the first n records can cover.
static ur_status cover_most(ur_stretches *out, const ur_stretch *const *order, ur_u128 *most,
                            size_t count) {
  for (size_t i = 0; i < count; i++) {
    ur_u128 with = most[count_before(order, i)] + (order[i]->last - order[i]->first + 1);
    most[i + 1] = with > most[i] ? with : most[i];
  }
  for (size_t n = count; n > 0;) {
    bool is_taken = most[n] > most[n - 1];
    if (is_taken && !ur_stretches_add(out, order[n - 1]))
      return UR_ERR_MEMORY;
    n = is_taken ? count_before(order, n - 1) : n - 1;
  }
  return UR_OK;
}

ur_status ur_unite_counts(ur_stretches *out, ur_clash *clash, const ur_stretches *records) {
  UR_TRY(check_agreement(clash, records));
  const ur_stretch **order = ur_records_sorted(records, earliest_end_first);
  ur_u128 *most = calloc(records->count + 1, sizeof *most);
  ur_status status = order && most ? cover_most(out, order, most, records->count) : UR_ERR_MEMORY;
  free(order);
  free(most);
  return status;
}
