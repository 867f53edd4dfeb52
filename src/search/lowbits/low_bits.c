// Each axis's range is covered by a few aligned blocks, within which its open bits vary freely. A
// choice of one block on each axis is a root, from which the levels are descended.
#include "search/lowbits/low_bits.h"

#include <math.h>
#include <stdio.h>

#include "base/workers.h"
#include "search/lowbits/descent.h"
#include "sweep/walk/filter.h"

enum {
  MOST_TERMS = 1 << 17,
  MOST_ROOTS = 1 << 12,
  MOST_REMEMBERED = 256,
  MOST_WAITING = 1 << 16,
  MOST_MULTIPLIED = 1000000, // Solutions, where they differ in bits that nothing reads.
};

static const double RARE_CASES_SECONDS = 20;
static const double NEGLIGIBLE_MISS = 1e-4; // Once there is a solution.

// A coset of single bits.
typedef struct {
  ur_axis_words base, rest;
} swept;

typedef struct {
  const ur_problem *problem;
  ur_graph graph;
  ur_hints hints;
  ur_levels levels;
  unsigned block_bits[UR_HINT_AXES], blocks[UR_HINT_AXES];
  unsigned roots;
  const ur_sink *sink;
  ur_value directions[64 * UR_HINT_AXES];
  UR_LIST(swept) swept;
  size_t swept_before; // By earlier cases. The survivors of one case all differ.
  bool puts_off;
  UR_LIST(ur_axis_words) waiting;
  uint64_t survivors;
  ur_diag *diag;
} solver;

// False if there would be too many roots.
static bool cover_axes(solver *s) {
  const ur_space *space = s->problem->space;
  s->roots = 1;
  for (size_t i = 0; i < space->axes.count && s->roots <= MOST_ROOTS; i++) {
    const ur_axis *axis = &space->axes.items[i];
    ur_u128 width = axis->range.high - axis->range.low;
    unsigned bits = ur_bit_length(width);
    bool aligned = width == ur_mask(bits) && !(axis->range.low & width);
    if (axis->type.kind == UR_FLOAT)
      return false;
    s->block_bits[i] = aligned ? bits : bits > 2 ? bits - 2 : 0;
    s->blocks[i] = aligned ? 1
                           : (unsigned)((axis->range.high >> s->block_bits[i]) -
                                        (axis->range.low >> s->block_bits[i]) + 1);
    s->roots *= s->blocks[i];
    s->hints.open.on[i] = ur_mask(s->block_bits[i]) & axis->live;
  }
  return s->roots <= MOST_ROOTS;
}

static ur_axis_words root_numbered(const solver *s, unsigned number) {
  const ur_space *space = s->problem->space;
  ur_axis_words root = {0};
  for (size_t i = 0; i < space->axes.count; number /= s->blocks[i++]) {
    const ur_axis *axis = &space->axes.items[i];
    ur_u128 within = ur_mask(s->block_bits[i]);
    ur_u128 key = (axis->range.low & ~within) + number % s->blocks[i] * (within + 1);
    root.on[i] = ur_from_key(axis->type, key) & ~within;
  }
  return root;
}

static bool was_swept(const solver *s, const ur_axis_words *base) {
  for (size_t i = 0; i < s->swept_before; i++) {
    const swept *done = &s->swept.items[i];
    ur_axis_words decided = ur_words_without(base, &done->rest);
    if (memcmp(&decided, &done->base, sizeof decided) != 0)
      continue;
    ur_axis_words wider = ur_words_without(&s->levels.rest, &done->rest);
    if (!ur_words_count(&wider))
      return true;
  }
  return false;
}

static const char *param_name(const ur_program *program, uint32_t address) {
  for (uint32_t i = 0; i < program->variable_count; i++)
    if (address - program->variables[i]->address < program->variables[i]->type->cells)
      return program->variables[i]->name;
  return "NAME";
}

// Seeds and params never merge, so top bits that nothing reads multiply the solutions.
static ur_status refuse_unread_bits(const solver *s) {
  const ur_space *space = s->problem->space;
  for (size_t i = 0; i < space->axes.count; i++) {
    const ur_axis *axis = &space->axes.items[i];
    unsigned read = ur_bit_length(s->hints.read.on[i]);
    if (axis->kind == UR_AXIS_STATE || read > 64 || read >= ur_bit_length(s->hints.open.on[i]))
      continue;
    bool is_seed = axis->kind == UR_AXIS_SEED;
    ur_diag_set(s->diag, UR_NOWHERE,
                "over a million %ss fit, since these observations read only the low %u bits",
                ur_space_noun(space), read);
    ur_diag_hint(s->diag, "search those alone, with %s%s%s0..0x%llx",
                 is_seed ? "--seeds" : "--unknown ",
                 is_seed ? "" : param_name(s->problem->start->program, axis->address),
                 is_seed ? " " : "=", (unsigned long long)ur_mask(read));
    return UR_ERR_LIMIT;
  }
  return UR_OK;
}

static ur_status propose_rest(solver *s, const ur_axis_words *survivor) {
  ur_coset coset = {survivor->on, s->directions, ur_words_count(&s->levels.rest)};
  return ur_sink_propose_coset(s->sink, s->problem, &coset);
}

// Puts off a survivor whose other bits nothing has read, and tries one setting of them, so that a
// refusal need not wait for a million replays.
static ur_status put_off(solver *s, const ur_axis_words *survivor) {
  if (!UR_LIST_PUSH(&s->waiting, *survivor))
    return UR_ERR_MEMORY;
  UR_TRY(ur_sink_propose_coset(s->sink, s->problem, &(ur_coset){.base = survivor->on}));
  double solutions = (double)s->sink->confirmed(s->sink->context);
  return ldexp(solutions, (int)ur_words_count(&s->levels.rest)) > MOST_MULTIPLIED
             ? refuse_unread_bits(s)
             : UR_OK;
}

static ur_status take_survivor(void *context, const ur_axis_words *survivor) {
  solver *s = context;
  if (was_swept(s, survivor))
    return UR_OK;
  if (s->swept.count < MOST_REMEMBERED &&
      !UR_LIST_PUSH(&s->swept, (swept){*survivor, s->levels.rest}))
    return UR_ERR_MEMORY;
  s->survivors++;
  return s->puts_off && s->waiting.count < MOST_WAITING ? put_off(s, survivor)
                                                        : propose_rest(s, survivor);
}

static ur_status solve_case(solver *s) {
  ur_axis_words unread = ur_words_without(&s->levels.rest, &s->hints.read);
  s->puts_off = ur_words_count(&unread) == ur_words_count(&s->levels.rest) &&
                !s->sink->confirmed(s->sink->context);
  s->waiting.count = 0;
  s->swept_before = s->swept.count;
  ur_bits_as_directions(s->directions, &s->levels.rest, s->problem->space->axes.count);
  ur_descent *descent;
  ur_status status = ur_descent_new(&descent, &s->hints, &s->levels, s->diag);
  for (unsigned i = 0; i < s->roots && status == UR_OK; i++) {
    ur_axis_words root = root_numbered(s, i);
    status = ur_descent_run(descent, &root, take_survivor, s);
  }
  ur_descent_free(descent);
  for (size_t i = 0; i < s->waiting.count && status == UR_OK; i++)
    status = propose_rest(s, &s->waiting.items[i]);
  if (status == UR_ERR_CANCELLED)
    ur_diag_set(s->diag, UR_NOWHERE, "interrupted");
  return status == UR_ERR_MEMORY ? ur_fail_memory(s->diag) : status;
}

static bool may_stop(const solver *s, double miss_chance) {
  bool settles = s->problem->effort == UR_EFFORT_LIKELY || s->sink->confirmed(s->sink->context);
  return settles && miss_chance < NEGLIGIBLE_MISS;
}

// Solves the cases in which just one of the escapes happens. Each escape is left with the chance
// that it happens in a case that is still not covered.
static ur_status solve_rare_cases(solver *s, ur_escape *escapes, size_t count,
                                  double *miss_chance) {
  double deadline = ur_seconds() + RARE_CASES_SECONDS;
  for (size_t i = 0; i < count && !may_stop(s, *miss_chance) && ur_seconds() < deadline; i++) {
    if (escapes[i].chance == 0)
      continue;
    UR_TRY(ur_hints_find(&s->hints, escapes[i].holds, s->diag));
    UR_TRY(ur_levels_choose(&s->levels, &s->hints, s->roots, s->diag));
    if (!s->levels.list.count || ur_seconds() + s->levels.seconds / s->problem->threads > deadline)
      continue;
    UR_TRY(solve_case(s));
    escapes[i].chance *= ur_hints_miss_chance(&s->hints, s->levels.escapes);
    *miss_chance = 0;
    for (size_t n = 0; n < count; n++)
      *miss_chance += escapes[n].chance;
  }
  return UR_OK;
}

static ur_status run(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag) {
  solver *s = work;
  s->sink = sink;
  s->diag = diag;
  size_t count = s->levels.escapes, levels = s->levels.list.count;
  unsigned rest = ur_words_count(&s->levels.rest);
  coverage->miss_chance = ur_hints_miss_chance(&s->hints, count);
  UR_TRY(solve_case(s));
  snprintf(coverage->detail, sizeof coverage->detail,
           "%u bits in %zu level%s left %llu survivor%s, with %u bits to try for each",
           ur_words_count(&s->hints.open) - rest, levels, levels == 1 ? "" : "s",
           (unsigned long long)s->survivors, s->survivors == 1 ? "" : "s", rest);
  ur_escape *escapes = calloc(count + 1, sizeof *escapes);
  if (!escapes)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < count; i++)
    escapes[i] = s->hints.escapes.items[i];
  ur_status status = solve_rare_cases(s, escapes, count, &coverage->miss_chance);
  free(escapes);
  coverage->left_out = coverage->miss_chance > 0;
  return status;
}

static void release(void *work) {
  solver *s = work;
  UR_LIST_FREE(&s->swept);
  UR_LIST_FREE(&s->waiting);
  ur_levels_release(&s->levels);
  ur_hints_release(&s->hints);
  ur_graph_release(&s->graph);
  free(s);
}

static ur_status plan(ur_plan *out, const ur_problem *problem, ur_diag *diag) {
  size_t width = problem->space->axes.count;
  if (width == 0 || width > UR_HINT_AXES || ur_space_advance(problem->space) ||
      problem->start->budget < UR_LEAST_FILTER_BUDGET)
    return UR_OK;
  solver *s = out->work = calloc(1, sizeof *s);
  if (!s)
    return ur_fail_memory(diag);
  s->problem = problem;
  s->hints = (ur_hints){.problem = problem, .graph = &s->graph};
  if (!cover_axes(s))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "these ranges cannot be taken bit by bit");
  UR_TRY(ur_graph_init(&s->graph, diag));
  s->graph.limit = MOST_TERMS;
  UR_TRY(ur_hints_find(&s->hints, UR_NO_TERM, diag));
  UR_TRY(ur_levels_choose(&s->levels, &s->hints, s->roots, diag));
  if (!s->levels.list.count)
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "no bits can be decided before the others");
  out->seconds = s->levels.seconds;
  snprintf(out->structure, sizeof out->structure,
           "part of what was seen depends on only %u unknown bits",
           ur_words_count(&s->levels.list.items[0].bits));
  return UR_OK;
}

const ur_method ur_method_low_bits = {"low-bits", plan, run, release, NULL};
