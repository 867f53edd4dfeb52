// A cycle is found from its least rank, so a walk may end as soon as it falls below its start. As
// ranks look random, that takes about ln(states) steps on average, and needs no mark for each
// state. The lowest ranks would walk furthest; they are landmarks, and walk only to the next
// landmark.
//
// A walk goes by full strides until it ends. If its length is wanted, it redoes the last stride one
// step at a time.
#include "search/states/census.h"

enum { QUEUE_ROOM = 2 * UR_LEAP_BATCH, SPACING_BITS = 8, MOST_LANDMARK_BITS = 22 };

typedef struct {
  uint32_t start, steps;
  uint32_t low; // The least rank of an earlier stride. To meet it again is to be in a loop.
} walk;

typedef struct {
  walk walks[QUEUE_ROOM];
  uint32_t ranks[QUEUE_ROOM]; // Where they stand.
  size_t count;
} queue;

typedef struct {
  _Alignas(128) ur_census *census;
  unsigned number;
  queue striding, stepping;
  ur_leap leaps[UR_LEAP_ROOM];
  ur_cycle_tally tally;
  bool some_leave;
} walker;

static void enqueue(queue *q, walk w, uint32_t rank) {
  q->walks[q->count] = w;
  q->ranks[q->count++] = rank;
}

// The highest rank at which a walk ends.
static uint32_t bound_of(const ur_census *census, uint32_t start) {
  return start < census->landmark_count ? census->landmark_count - 1 : start;
}

static ur_status arrive(walker *w, walk done, uint32_t rank) {
  if (done.start >= w->census->landmark_count)
    return ur_cycle_tally_add(&w->tally, done.steps, done.start) ? UR_OK : UR_ERR_MEMORY;
  w->census->landmarks[done.start] = (ur_landmark){rank, done.steps};
  return UR_OK;
}

// Every walk in this queue ends within a stride.
static ur_status finish_stepping(walker *w) {
  queue *q = &w->stepping;
  while (q->count) {
    size_t count = q->count;
    UR_TRY(ur_leap_each(w->leaps, w->census->leaper, w->number, UR_ONE_STEP, q->ranks, count));
    q->count = 0;
    for (size_t i = 0; i < count; i++) {
      walk now = q->walks[i];
      uint32_t rank = ur_leap_last(w->leaps[i]);
      now.steps++;
      if (ur_leap_failed(w->leaps[i]))
        w->some_leave |= w->leaps[i] == UR_LEAP_LEFT;
      else if (rank <= bound_of(w->census, now.start))
        UR_TRY(arrive(w, now, rank));
      else
        enqueue(q, now, rank);
    }
  }
  return UR_OK;
}

// Sends on a walk that has made `leap` from `rank`.
static inline ur_status route(walker *w, walk now, uint32_t rank, ur_leap leap) {
  const ur_census *census = w->census;
  uint32_t least = ur_leap_least(leap), stride = census->leaper->stride;
  bool is_landmark = now.start < census->landmark_count;
  w->some_leave |= leap == UR_LEAP_LEFT;
  if (is_landmark ? least < census->landmark_count || ur_leap_failed(leap) : least == now.start) {
    if (stride == 1 && !ur_leap_failed(leap))
      return arrive(w, (walk){now.start, now.steps + 1, 0}, least);
    enqueue(&w->stepping, now, rank);
    return UR_OK;
  }
  bool goes_on = (least > now.start) & (least != now.low);
  // Brent's method: `low` starts afresh whenever the steps have doubled.
  now.low = !(now.steps & (now.steps - 1)) || least < now.low ? least : now.low;
  now.steps += stride;
  enqueue(&w->striding, now, ur_leap_last(leap));
  w->striding.count -= !goes_on; // With no branch, which could not be predicted.
  return UR_OK;
}

// Works until fewer than `most` walks are striding.
static ur_status drain(walker *w, size_t most) {
  ur_leaper *leaper = w->census->leaper;
  queue *q = &w->striding;
  UR_TRY(finish_stepping(w));
  while (q->count >= most) {
    size_t end = q->count, first = end > UR_LEAP_BATCH ? end - UR_LEAP_BATCH : 0;
    UR_TRY(
        ur_leap_each(w->leaps, leaper, w->number, UR_FULL_STRIDE, q->ranks + first, end - first));
    q->count = first;
    for (size_t i = first; i < end; i++)
      UR_TRY(route(w, q->walks[i], q->ranks[i], w->leaps[i - first]));
    UR_TRY(finish_stepping(w));
  }
  return UR_OK;
}

static ur_status start_walks(void *context, unsigned worker, uint32_t first, size_t count) {
  walker *w = (walker *)context + worker;
  UR_TRY(ur_leap_run(w->leaps, w->census->leaper, worker, UR_FULL_STRIDE, first, count));
  uint16_t kept[UR_LEAP_BATCH];
  uint32_t is_landmark = first < w->census->landmark_count;
  size_t found = 0;
  for (uint32_t i = 0; i < count; i++) {
    kept[found] = (uint16_t)i;
    found += is_landmark | (ur_leap_least(w->leaps[i]) >= first) | (w->leaps[i] == UR_LEAP_LEFT);
  }
  for (size_t i = 0; i < found; i++)
    UR_TRY(route(w, (walk){.start = first + kept[i]}, first + kept[i], w->leaps[kept[i]]));
  return drain(w, UR_LEAP_BATCH / 2);
}

static ur_status finish_walks(void *context, unsigned worker) {
  return drain((walker *)context + worker, 1);
}

static ur_status walk_everywhere(ur_census *census, ur_diag *diag) {
  unsigned threads = census->leaper->threads;
  walker *walkers = aligned_alloc(_Alignof(walker), threads * sizeof *walkers);
  if (!walkers)
    return ur_fail_memory(diag);
  memset(walkers, 0, threads * sizeof *walkers);
  for (unsigned i = 0; i < threads; i++) {
    walkers[i].census = census;
    walkers[i].number = i;
    walkers[i].tally.limit = census->tally.limit;
  }
  ur_rank_sweep sweep = {start_walks, finish_walks, walkers, "walking every state", 0, 1};
  ur_status status = ur_leaper_sweep(census->leaper, &sweep, diag);
  for (unsigned i = 0; i < threads; i++) {
    census->some_leave |= walkers[i].some_leave;
    if (status == UR_OK && !ur_cycle_tally_merge(&census->tally, &walkers[i].tally))
      status = ur_fail_memory(diag);
    ur_cycle_tally_release(&walkers[i].tally);
  }
  free(walkers);
  return status;
}

static bool tally_cycle(ur_census *census, uint32_t member) {
  uint64_t length = 0;
  uint32_t at = member, least = member;
  do {
    length += census->landmarks[at].steps;
    at = census->landmarks[at].next;
    least = at < least ? at : least;
  } while (at != member);
  return ur_cycle_tally_add(&census->tally, length, least);
}

// A path that runs into its own marks has closed a cycle.
static ur_status join_landmarks(ur_census *census, ur_diag *diag) {
  const ur_landmark *landmarks = census->landmarks;
  uint32_t *marks = calloc(census->landmark_count, sizeof *marks);
  bool ok = marks != NULL;
  for (uint32_t start = 0; ok && start < census->landmark_count; start++) {
    uint32_t at = start;
    for (; !marks[at] && landmarks[at].steps; at = landmarks[at].next)
      marks[at] = start + 1;
    if (marks[at] == start + 1)
      ok = tally_cycle(census, at);
  }
  free(marks);
  return ok ? UR_OK : ur_fail_memory(diag);
}

// Walks could be long among sorted ranks, so there every rank is a landmark.
static unsigned landmark_bits(unsigned bits) {
  if (bits <= UR_SORTED_RANK_BITS)
    return bits;
  return bits - SPACING_BITS < MOST_LANDMARK_BITS ? bits - SPACING_BITS : MOST_LANDMARK_BITS;
}

ur_status ur_census_take(ur_census *census, ur_leaper *leaper, size_t limit, ur_diag *diag) {
  *census = (ur_census){.leaper = leaper, .tally.limit = limit};
  census->landmark_count = 1u << landmark_bits(leaper->ranks.bits);
  census->landmarks = calloc(census->landmark_count, sizeof *census->landmarks);
  if (!census->landmarks)
    return ur_fail_memory(diag);
  UR_TRY(walk_everywhere(census, diag));
  return join_landmarks(census, diag);
}

void ur_census_release(ur_census *census) {
  free(census->landmarks);
  ur_cycle_tally_release(&census->tally);
}

// Goes to the next landmark if that is at most `most` steps, and otherwise one step.
static ur_status hop(uint32_t *rank, uint64_t *taken, const ur_census *census, uint64_t most,
                     ur_diag *diag) {
  ur_landmark way = *rank < census->landmark_count ? census->landmarks[*rank] : (ur_landmark){0};
  if (!way.steps || way.steps > most) {
    ur_leap leap = 0;
    UR_TRY(ur_leap_once(&leap, census->leaper, *rank, diag));
    if (ur_leap_failed(leap))
      return UR_NO;
    way = (ur_landmark){ur_leap_last(leap), 1};
  }
  *rank = way.next;
  *taken += way.steps;
  return UR_OK;
}

ur_status ur_census_advance(uint32_t *rank, const ur_census *census, uint64_t steps,
                            ur_diag *diag) {
  for (uint64_t taken = 0; taken < steps;)
    UR_TRY(hop(rank, &taken, census, steps - taken, diag));
  return UR_OK;
}

static ur_status measure_cycle(uint64_t *length, const ur_census *census, uint32_t rank,
                               ur_diag *diag) {
  uint32_t saved = rank;
  for (uint64_t hops = 0;; hops++) {
    if (!(hops & (hops - 1))) {
      saved = rank;
      *length = 0;
    }
    UR_TRY(hop(&rank, length, census, UINT64_MAX, diag));
    if (rank == saved)
      return UR_OK;
  }
}

// Two walkers a lap apart meet where the cycle begins. Their strides grow, then close in.
ur_status ur_census_period(uint64_t *length, uint64_t *tail, const ur_census *census, uint32_t rank,
                           ur_diag *diag) {
  uint32_t ahead = rank;
  UR_TRY(measure_cycle(length, census, rank, diag));
  UR_TRY(ur_census_advance(&ahead, census, *length, diag));
  *tail = rank != ahead;
  bool has_overshot = false;
  for (uint64_t stride = *tail; stride; stride = has_overshot ? stride / 2 : stride * 2) {
    uint32_t a = rank, b = ahead;
    UR_TRY(ur_census_advance(&a, census, stride, diag));
    UR_TRY(ur_census_advance(&b, census, stride, diag));
    has_overshot |= a == b;
    if (a != b) {
      rank = a;
      ahead = b;
      *tail += stride;
    }
  }
  return UR_OK;
}
