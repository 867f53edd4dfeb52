#include "search/stretch.h"

enum { MOST_NOTED_VALUES = 1 << 17 }; // In one stretch. Later matches are replayed again.

// For the candidates of one stretch that use up the step budget: a second or two.
static const double MOST_WASTED_STEPS = 2e8;

typedef struct {
  const ur_scanner *scanner;
  ur_findings *findings;
  const ur_space *space;
  // A method may propose out of order, and going back along an advance axis means starting again.
  // So there, and to keep `notes` in order, proposals wait in `matches` until they are sorted.
  bool defers;
} visit;

// Proposals come in any order, so only in smaller parts can it show whether the limit is reached
// before the scan should give up.
static bool is_too_wasteful(const ur_scan *scan, const ur_findings *findings) {
  double steps = (double)findings->unfinished * (double)scan->confirmer->problem->start->budget;
  return findings->unfinished > UR_MOST_UNFINISHED && steps > MOST_WASTED_STEPS;
}

static ur_status note_cells(const visit *v, const ur_confirm_worker *worker) {
  const ur_program *program = worker->machine.program;
  size_t at = v->findings->notes.count, end = at + ur_note_width(v->scanner->scan);
  if (end > MOST_NOTED_VALUES)
    return UR_OK;
  if (!UR_LIST_RESERVE(&v->findings->notes, end))
    return UR_ERR_MEMORY;
  ur_value *note = &v->findings->notes.items[at];
  memcpy(note, worker->cursor.walker.cells, program->state_end * sizeof *note);
  memcpy(note + program->state_end, worker->machine.cells, program->global_end * sizeof *note);
  v->findings->notes.count = end;
  return UR_OK;
}

// UR_NO if the candidate is no match.
static ur_status confirm(const visit *v, unsigned worker, const ur_value *candidate) {
  if (atomic_load_explicit(&v->scanner->stopped, memory_order_relaxed))
    return UR_ERR_CANCELLED;
  const ur_scan *scan = v->scanner->scan;
  ur_status status = ur_confirmer_try(scan->confirmer, worker, candidate);
  if (status == UR_ERR_BUDGET) {
    v->findings->unfinished++;
    v->findings->overflowed = !scan->force && is_too_wasteful(scan, v->findings);
    return v->findings->overflowed ? UR_ERR_LIMIT : UR_NO;
  }
  if (status == UR_OK && scan->notes_cells)
    return note_cells(v, &scan->confirmer->workers[worker]);
  if (status != UR_OK || !scan->best)
    return status;
  ur_value best = 0;
  status = ur_eval(&best, &scan->confirmer->workers[worker].machine, scan->best, NULL);
  if (status == UR_OK)
    return UR_LIST_PUSH(&v->findings->notes, best) ? UR_OK : UR_ERR_MEMORY;
  return status == UR_ERR_CANCELLED ? status : UR_OK;
}

static ur_status propose(void *context, unsigned worker, const ur_value *candidate) {
  const visit *v = context;
  ur_findings *findings = v->findings;
  ur_status status = v->defers ? UR_OK : confirm(v, worker, candidate);
  if (status != UR_OK)
    return status == UR_NO ? UR_OK : status;
  if (findings->matches.count == UR_MOST_MATCHES) {
    findings->overflowed = true;
    return UR_ERR_LIMIT;
  }
  ur_u128 number = ur_space_number(v->space, candidate);
  return UR_LIST_PUSH(&findings->matches, number) ? UR_OK : UR_ERR_MEMORY;
}

static uint64_t confirmed(void *context) {
  return ((const visit *)context)->findings->matches.count;
}

// One pass of a radix sort, by a byte of the distance from `first`.
static void sort_by_byte(ur_u128 *to, const ur_u128 *from, size_t count, ur_u128 first,
                         unsigned shift) {
  size_t starts[UINT8_MAX + 2] = {0};
  for (size_t i = 0; i < count; i++)
    starts[(uint8_t)((uint64_t)(from[i] - first) >> shift) + 1]++;
  for (size_t i = 1; i <= UINT8_MAX; i++)
    starts[i] += starts[i - 1];
  for (size_t i = 0; i < count; i++)
    to[starts[(uint8_t)((uint64_t)(from[i] - first) >> shift)]++] = from[i];
}

static ur_status sort_matches(ur_findings *f) {
  size_t count = f->matches.count, sorted = 1;
  while (sorted < count && f->matches.items[sorted - 1] < f->matches.items[sorted])
    sorted++;
  if (sorted >= count)
    return UR_OK;
  if (!UR_LIST_RESERVE(&f->matches, 2 * count))
    return UR_ERR_MEMORY;
  ur_u128 *numbers = f->matches.items, *spare = numbers + count;
  for (unsigned shift = 0; shift < 64 && (f->count - 1) >> shift; shift += 16) {
    sort_by_byte(spare, numbers, count, f->first, shift);
    sort_by_byte(numbers, spare, count, f->first, shift + 8);
  }
  return UR_OK;
}

static ur_status confirm_deferred(const visit *v, unsigned worker) {
  ur_findings *findings = v->findings;
  ur_value *candidate = calloc(v->space->axes.count + 1, sizeof *candidate);
  ur_status status = candidate ? UR_OK : UR_ERR_MEMORY;
  size_t kept = 0;
  for (size_t i = 0; i < findings->matches.count && (status == UR_OK || status == UR_NO); i++) {
    ur_space_candidate(candidate, v->space, findings->matches.items[i]);
    status = confirm(v, worker, candidate);
    if (status == UR_OK)
      findings->matches.items[kept++] = findings->matches.items[i];
  }
  findings->matches.count = kept;
  free(candidate);
  return status == UR_NO ? UR_OK : status;
}

ur_status ur_stretch_scan(ur_findings *findings, const ur_scanner *scanner, unsigned worker) {
  const ur_space *space = scanner->scan->confirmer->problem->space;
  bool needs_order = ur_space_advance(space) || scanner->scan->best;
  visit v = {scanner, findings, space, needs_order && scanner->method != &ur_method_interpret};
  findings->matches.count = findings->notes.count = findings->unfinished = 0;
  findings->overflowed = false;
  ur_sink sink = {propose, confirmed, &v, NULL};
  ur_status status =
      scanner->method->scan(scanner->work, worker, findings->first, findings->count, &sink);
  if (status == UR_OK)
    status = sort_matches(findings);
  if (status == UR_OK && v.defers)
    status = confirm_deferred(&v, worker);
  return findings->overflowed ? UR_OK : status;
}

void ur_findings_release(ur_findings *findings) {
  UR_LIST_FREE(&findings->matches);
  UR_LIST_FREE(&findings->notes);
}
