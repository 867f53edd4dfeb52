// Goes from gap to gap, and keeps each place that the game may have reached once. So many gaps cost
// the sum of their lengths at each gap, and never the product.
#include "observe/align.h"

#include <string.h>

#include "base/sorted.h"

enum { POLL_EVERY = 1 << 12, MOST_PLACE_BYTES = 1 << 28, MOST_LINKS = 1 << 24 };

// A gap, and the entries from there to the next.
typedef struct {
  ur_aligner *aligner;
  ur_machine *machine;
  const ur_stream *stream;
  const ur_entry *entries, *gap;
  size_t from, to, errors;
  size_t bytes; // Of one place.
  uint64_t tried;
} leg;

static bool is_ruled_out(ur_status status) { return status == UR_NO || status == UR_ERR_MODEL; }

static ur_status run_entries(size_t *wrong, const leg *l, ur_diag *diag) {
  for (size_t at = l->from;; at++) {
    ur_replay part;
    ur_status status =
        ur_replay_entries(&part, l->machine, l->stream, l->entries + at, l->to - at, diag);
    at += part.fitted;
    if (status == UR_NO && ++*wrong <= l->errors)
      continue;
    ur_aligner *a = l->aligner;
    if (status == UR_NO && (at > a->furthest.fitted || !a->has_differed)) {
      a->furthest = (ur_replay){at, part.got};
      a->has_differed = true;
    }
    return status;
  }
}

static ur_status refuse_too_many(const leg *l, ur_diag *diag) {
  ur_diag_set(diag, l->gap ? l->gap->span : UR_NOWHERE, "too many lengths of this gap fit");
  ur_diag_hint(diag, "narrow it, or add observations after it");
  return UR_ERR_LIMIT;
}

// Notes that the machine's place can be reached so, unless it has been with no more wrong entries.
static ur_status arrive(bool *is_best, ur_places *places, const leg *l, ur_arrival arrival,
                        ur_diag *diag) {
  size_t at = ur_row_set_find(&places->cells, l->machine->cells);
  *is_best = at == places->cells.count || arrival.wrong < places->arrivals.items[at].wrong;
  if (at < places->cells.count) {
    if (*is_best)
      places->arrivals.items[at] = arrival;
    return UR_OK;
  }
  if (at * (l->bytes + sizeof arrival) > MOST_PLACE_BYTES || arrival.link > MOST_LINKS)
    return refuse_too_many(l, diag);
  return UR_LIST_PUSH(&places->arrivals, arrival) &&
                 ur_row_set_add(&places->cells, l->machine->cells)
             ? UR_OK
             : ur_fail_memory(diag);
}

static ur_status try_length(const leg *l, ur_arrival start, ur_u128 length, ur_diag *diag) {
  ur_aligner *a = l->aligner;
  ur_arrival arrival = {start.wrong, a->links.count};
  ur_status status = run_entries(&arrival.wrong, l, diag);
  if (status != UR_OK)
    return is_ruled_out(status) ? UR_OK : status;
  bool is_best = false;
  UR_TRY(arrive(&is_best, &a->ends, l, arrival, diag));
  return !is_best || UR_LIST_PUSH(&a->links, (ur_gap_link){length, start.link})
             ? UR_OK
             : ur_fail_memory(diag);
}

// Whether the machine stands at a start whose own walk does all that the rest of this one would.
static bool is_taken_over(const leg *l, size_t wrong) {
  const ur_places *starts = &l->aligner->starts;
  if (starts->cells.count == 1)
    return false;
  size_t at = ur_row_set_find(&starts->cells, l->machine->cells);
  return at < starts->cells.count && starts->arrivals.items[at].wrong <= wrong;
}

static ur_status walk_gap(leg *l, size_t number, ur_diag *diag) {
  ur_aligner *a = l->aligner;
  ur_arrival start = a->starts.arrivals.items[number];
  memcpy(l->machine->cells, ur_row_set_at(&a->starts.cells, number), l->bytes);
  for (ur_u128 length = l->gap->least_steps;; length++) {
    memcpy(a->walker.items, l->machine->cells, l->bytes);
    UR_TRY(try_length(l, start, length, diag));
    if (length == l->gap->most_steps)
      return UR_OK;
    if (++l->tried % POLL_EVERY == 0)
      UR_TRY(ur_host_poll(l->machine->host,
                          (ur_work){"trying a gap's lengths", (double)l->tried, 0, 0}, diag));
    memcpy(l->machine->cells, a->walker.items, l->bytes);
    ur_status status = ur_stream_advance(l->stream, l->machine, 1, diag);
    if (status != UR_OK || is_taken_over(l, start.wrong))
      return is_ruled_out(status) ? UR_OK : status;
  }
}

// As walk_gap, but tries only the lengths that end on a landing.
static ur_status jump_gap(leg *l, size_t number, const ur_landings *landings, ur_diag *diag) {
  const ur_places *starts = &l->aligner->starts;
  const ur_value *cells = ur_row_set_at(&starts->cells, number);
  ur_u128 here = 0;
  l->machine->cells[0] = landings->origin;
  ur_status status = ur_stream_distance(&here, l->stream, l->machine, cells, diag);
  if (status != UR_OK)
    return status == UR_NO ? walk_gap(l, number, diag) : status;
  size_t first = ur_count_below(landings->places, landings->count, here);
  for (size_t i = 0; i < landings->count; i++) {
    ur_u128 place = landings->places[(first + i) % landings->count];
    ur_u128 steps = place >= here ? place - here : landings->last - here + 1 + place;
    if (steps > l->gap->most_steps - l->gap->least_steps)
      break;
    memcpy(l->machine->cells, cells, l->bytes);
    UR_TRY(ur_stream_advance(l->stream, l->machine, steps, diag));
    UR_TRY(try_length(l, starts->arrivals.items[number], l->gap->least_steps + steps, diag));
  }
  return UR_OK;
}

static void clear(ur_places *places, size_t width) {
  ur_row_set_clear(&places->cells);
  places->cells.width = width;
  places->arrivals.count = 0;
}

// Takes the gap's least number of steps from each end so far.
static ur_status find_starts(const leg *l, ur_diag *diag) {
  ur_aligner *a = l->aligner;
  ur_entry least = *l->gap;
  least.most_steps = least.least_steps;
  clear(&a->starts, a->ends.cells.width);
  for (size_t i = 0; i < a->ends.cells.count; i++) {
    memcpy(l->machine->cells, ur_row_set_at(&a->ends.cells, i), l->bytes);
    ur_replay outcome;
    bool is_best = false;
    ur_status status = ur_replay_entries(&outcome, l->machine, l->stream, &least, 1, diag);
    if (status == UR_OK)
      UR_TRY(arrive(&is_best, &a->starts, l, a->ends.arrivals.items[i], diag));
    else if (!is_ruled_out(status))
      return status;
  }
  return UR_OK;
}

const ur_landings *ur_landings_of(const ur_landings *all, size_t count, const ur_entry *gap) {
  for (size_t i = 0; i < count; i++)
    if (all[i].gap == gap)
      return &all[i];
  return NULL;
}

static ur_status cross_gap(leg *l, ur_diag *diag) {
  ur_aligner *a = l->aligner;
  UR_TRY(find_starts(l, diag));
  clear(&a->ends, a->ends.cells.width);
  a->gap_count++;
  const ur_landings *landings = ur_landings_of(a->landings, a->landings_count, l->gap);
  for (size_t i = 0; i < a->starts.cells.count; i++)
    UR_TRY(landings ? jump_gap(l, i, landings, diag) : walk_gap(l, i, diag));
  return UR_OK;
}

ur_status ur_align(ur_aligner *a, ur_machine *machine, const ur_stream *stream,
                   const ur_entry *entries, size_t count, size_t errors, ur_diag *diag) {
  size_t width = machine->program->global_end;
  leg l = {a, machine, stream, entries, .errors = errors, .bytes = width * sizeof(ur_value)};
  if (!UR_LIST_RESERVE(&a->walker, width + 1))
    return ur_fail_memory(diag);
  clear(&a->ends, width);
  a->links.count = a->gap_count = 0;
  a->furthest = (ur_replay){0};
  a->has_differed = false;
  l.to = ur_next_gap(entries, 0, count);
  UR_TRY(try_length(&l, (ur_arrival){0}, 0, diag));
  while (a->ends.cells.count && l.to < count) {
    l.gap = &entries[l.to];
    l.from = l.to + 1;
    l.to = ur_next_gap(entries, l.from, count);
    UR_TRY(cross_gap(&l, diag));
  }
  return a->ends.cells.count ? UR_OK : UR_NO;
}

void ur_aligner_lengths(ur_value *out, const ur_aligner *aligner, size_t end) {
  size_t link = aligner->ends.arrivals.items[end].link;
  for (size_t i = aligner->gap_count; i-- > 0; link = aligner->links.items[link].previous)
    out[i] = aligner->links.items[link].length;
}

static void release_places(ur_places *places) {
  ur_row_set_release(&places->cells);
  UR_LIST_FREE(&places->arrivals);
}

void ur_aligner_release(ur_aligner *aligner) {
  release_places(&aligner->ends);
  release_places(&aligner->starts);
  UR_LIST_FREE(&aligner->links);
  UR_LIST_FREE(&aligner->walker);
}
