// Lists covers with a lower bound on what each costs, and has the planner cost the most promising.
#include "search/cover.h"

#include <math.h>

#include "base/workers.h"

enum { MOST_STARTS = 256, MOST_ENDS = 40, MOST_PLANNED = 200, SAMPLED_PARTS = 10 };

// No part is planned and solved in less.
static const double LEAST_PART_SECONDS = 1e-4;
// The choice is settled when it has taken this share of the best cover's time, or this long.
static const double CHOOSING_SHARE = 0.3, CHOOSING_SECONDS = 3;
// A cover that may miss a solution must be so many times quicker than one that cannot.
static const double RISK_FACTOR = 2, EXHAUSTIVE_RISK_FACTOR = 1e9;
// Entries beyond this many times the unknown bits for each group make no search quicker.
static const double AMPLE_SHARE = 16;

typedef struct {
  ur_cover cover;  // Its `seconds` leaves out the methods' own time.
  double handicap; // Multiplies its time, when covers are compared.
  double bound;
} proposal;

typedef struct {
  const ur_doubts *doubts;
  double unknown;
  UR_LIST(proposal) proposals;
} chooser;

// What all covers that start at one entry share.
typedef struct {
  ur_cover cover;
  double unknown;       // Bits, in a part's space.
  double fixed_seconds; // For the candidates that get through all entries from there on.
} opening;

static double ways_to_choose(size_t groups, size_t blanked) {
  double ways = 1;
  for (size_t k = 0; k < blanked && k < groups; k++)
    ways = ways * (double)(groups - k) / (double)(k + 1);
  return round(ways);
}

// Proposes ever more groups, up to one an entry: more parts, each of which keeps more.
static bool propose_groupings(chooser *c, const opening *o, size_t to, double lengths) {
  const ur_doubts *d = c->doubts;
  size_t telling = 0, errors = d->free_errors;
  double bits = 0;
  for (size_t i = o->cover.from; i < to; i++) {
    telling += d->bits[i] > 0;
    bits += d->bits[i];
  }
  if (telling <= errors && to > o->cover.from)
    return true;
  double replay = ur_doubts_replay_seconds(d, o->cover.rewinds ? o->cover.from : 0, to);
  size_t most = errors && telling ? telling : errors + 1;
  for (size_t groups = errors + 1;; groups += 1 + (groups - errors) / 4) {
    proposal p = {o->cover, 1, 0};
    p.cover.to = to;
    p.cover.groups = telling ? (groups < most ? groups : most) : 0;
    p.cover.parts = lengths * ways_to_choose(p.cover.groups, errors);
    double kept = telling ? bits * (1 - (double)errors / (double)p.cover.groups) : 0;
    p.cover.seconds = o->fixed_seconds + p.cover.parts * exp2(o->unknown - kept) * replay;
    if (p.cover.lead_in.miss_chance > 0)
      p.handicap =
          d->problem->effort == UR_EFFORT_EXHAUSTIVE ? EXHAUSTIVE_RISK_FACTOR : RISK_FACTOR;
    p.bound = (p.cover.seconds + p.cover.parts * LEAST_PART_SECONDS) * p.handicap;
    if (!UR_LIST_PUSH(&c->proposals, p))
      return false;
    if (groups >= most)
      return true;
  }
}

// A cover ends at a gap, at the last entry, or where it has ample bits.
static bool propose_ends(chooser *c, const opening *o) {
  const ur_doubts *d = c->doubts;
  const ur_entry *entries = d->problem->entries;
  double lengths = 1, bits = 0;
  double ample = AMPLE_SHARE * (o->unknown + 1) * (double)(d->free_errors + 1);
  size_t ends = 0, telling = 0;
  for (size_t to = o->cover.from; ends < MOST_ENDS; to++) {
    bool is_last = to == d->problem->entry_count || (bits > ample && telling > d->free_errors);
    if (is_last || ur_entry_is_gap(&entries[to])) {
      ends++;
      if (!propose_groupings(c, o, to, lengths))
        return false;
    }
    if (is_last)
      break;
    lengths *= ur_gap_choices(&entries[to]);
    bits += d->bits[to];
    telling += d->bits[to] > 0;
  }
  return true;
}

static double solutions_seconds(const chooser *c) {
  const ur_doubts *d = c->doubts;
  size_t count = d->problem->entry_count, last_gap = count;
  while (last_gap > 0 && d->bits[last_gap - 1] == 0)
    last_gap--;
  // Lengths of gaps at the very end multiply the solutions, but not the candidates to replay.
  double bits = fmax(d->bits_left, ur_doubts_net_bits(d, 0, last_gap));
  return (1 + exp2(c->unknown - fmax(bits, 0))) * ur_doubts_replay_seconds(d, 0, count);
}

static opening opening_at(const chooser *c, size_t from, ur_lead_in lead_in) {
  const ur_doubts *d = c->doubts;
  size_t count = d->problem->entry_count;
  double survivors = 1 + exp2(c->unknown - fmax(ur_doubts_net_bits(d, from, count), 0));
  double back = (lead_in.most - lead_in.least + 1) * ur_doubts_replay_seconds(d, 0, 0);
  return (opening){{.from = from, .rewinds = true, .lead_in = lead_in},
                   c->unknown,
                   survivors * back + ur_doubts_replay_seconds(d, from, count)};
}

static ur_status propose_later_starts(chooser *c, ur_diag *diag) {
  const ur_problem *problem = c->doubts->problem;
  ur_lead_in *lead_ins = calloc(problem->entry_count, sizeof *lead_ins);
  size_t known = 0, starts = 0;
  ur_status status =
      lead_ins ? ur_lead_ins_measure(lead_ins, &known, problem, diag) : ur_fail_memory(diag);
  for (size_t from = 1; status == UR_OK && from < known && starts < MOST_STARTS; from++) {
    if (!ur_entry_is_gap(&problem->entries[from - 1]))
      continue;
    opening o = opening_at(c, from, lead_ins[from]);
    starts++;
    status = propose_ends(c, &o) ? UR_OK : ur_fail_memory(diag);
  }
  free(lead_ins);
  return status;
}

static ur_status propose_covers(chooser *c, ur_diag *diag) {
  const ur_problem *problem = c->doubts->problem;
  opening first = {.unknown = c->unknown};
  opening advanced = {{.from = 1}, c->unknown + log2(ur_gap_choices(problem->entries)), 0};
  bool may_advance = ur_entry_is_gap(problem->entries) && !ur_space_advance(problem->space);
  // The cover with no entries replays every candidate, and so always applies.
  if (!propose_groupings(c, &first, 0, 1) || !propose_ends(c, &first) ||
      (may_advance && !propose_ends(c, &advanced)))
    return ur_fail_memory(diag);
  return c->doubts->gap_count ? propose_later_starts(c, diag) : UR_OK;
}

static ur_status plan_part(double *seconds, ur_cover *cover, const ur_part *part, ur_diag *diag) {
  ur_plans plans;
  ur_status status = ur_plans_make(&plans, &part->problem, diag);
  if (status == UR_OK) {
    *seconds = ur_plan_seconds(&plans.options[0].plan, 1, plans.threads);
    cover->method = plans.options[0].method;
    memcpy(cover->structure, plans.structure, sizeof cover->structure);
  }
  ur_plans_release(&plans);
  return status;
}

// Adds the methods' time, going by the first few parts; fewer, once it is over `enough`.
static ur_status cost(ur_cover *cover, const ur_doubts *doubts, double enough, ur_diag *diag) {
  ur_part part;
  ur_status status = ur_part_open(&part, doubts, cover, diag);
  double total = 0, planned = 0;
  for (bool more = true; status == UR_OK && more;) {
    double seconds = 0;
    status = plan_part(&seconds, cover, &part, diag);
    total += seconds + LEAST_PART_SECONDS;
    more = ++planned < SAMPLED_PARTS && total < enough && ur_part_next_blanks(&part);
  }
  cover->part_seconds = total / fmax(planned, 1);
  cover->seconds += cover->parts * cover->part_seconds;
  ur_part_release(&part);
  return status;
}

// Among equals, which infinite ones are, the earliest start comes first.
static int compare_bounds(const void *a, const void *b) {
  const proposal *x = a, *y = b;
  if (x->bound != y->bound)
    return x->bound < y->bound ? -1 : 1;
  return (x->cover.from > y->cover.from) - (x->cover.from < y->cover.from);
}

static ur_status pick(ur_cover *out, chooser *c, ur_diag *diag) {
  qsort(c->proposals.items, c->proposals.count, sizeof(proposal), compare_bounds);
  double best = INFINITY, started = ur_seconds();
  for (size_t i = 0; i < c->proposals.count && i < MOST_PLANNED; i++) {
    proposal *p = &c->proposals.items[i];
    if (i > 0 && (p->bound >= best ||
                  ur_seconds() - started > fmin(CHOOSING_SHARE * best, CHOOSING_SECONDS)))
      break;
    UR_TRY(ur_host_poll(c->doubts->problem->host, (ur_work){.task = "planning"}, diag));
    UR_TRY(cost(&p->cover, c->doubts, best, diag));
    if (i == 0 || p->cover.seconds * p->handicap < best) {
      best = p->cover.seconds * p->handicap;
      *out = p->cover;
    }
  }
  out->seconds += solutions_seconds(c);
  return UR_OK;
}

static void withdraw(chooser *c, const ur_cover *failed) {
  size_t kept = 0;
  for (size_t i = 0; i < c->proposals.count; i++) {
    const ur_cover *cover = &c->proposals.items[i].cover;
    if (cover->from != failed->from || cover->to != failed->to || cover->groups != failed->groups)
      c->proposals.items[kept++] = c->proposals.items[i];
  }
  c->proposals.count = kept;
}

ur_status ur_cover_choose(ur_cover *out, const ur_doubts *doubts, const ur_cover *failed,
                          size_t failed_count, ur_diag *diag) {
  chooser c = {.doubts = doubts, .unknown = ur_space_bits(doubts->problem->space)};
  ur_status status = propose_covers(&c, diag);
  for (size_t i = 0; i < failed_count; i++)
    withdraw(&c, &failed[i]);
  if (status == UR_OK)
    status = c.proposals.count ? pick(out, &c, diag) : UR_NO;
  UR_LIST_FREE(&c.proposals);
  return status;
}
