#include "check/bias/settings.h"

#include <math.h>

#include "base/workers.h"
#include "check/prover/samples.h"
#include "term/range.h"

// With 100 values or more for each outcome, one value more is not over 1%. Rounding to a float may
// move both ends of an outcome's share.
enum { FAIR_SHARE = 101, FAIR_SCALED_SHARE = 404 };
enum { MOST_SETTINGS = 1 << 14, MOST_SAMPLES = 256, MULTIPLE_SAMPLES = 8, MOST_LATER_TESTS = 8 };

// One reduction under one setting.
typedef struct {
  ur_bias_search *search;
  const ur_reduction *reduction;
  ur_term given;
  ur_graph *graph;
  ur_swap *swaps; // The setting's inputs, then the draws.
  size_t swap_count;
  double count; // Of the spread's values.
} trial;

static ur_term settled(trial *t, ur_term term) {
  return ur_replace(&t->search->terms, term, t->swaps, t->swap_count);
}

// Gives each draw with varying bounds an input of its own. False if one has no values.
static bool settle_draws(trial *t) {
  t->swap_count = t->search->setting.count;
  for (size_t i = 0; i < t->reduction->draw_count; i++) {
    const ur_event *draw = t->reduction->draws[i];
    if (draw->value == draw->c)
      continue;
    ur_term low = settled(t, draw->a), high = settled(t, draw->b);
    ur_range range = {ur_node_of(t->graph, low)->range.low, ur_node_of(t->graph, high)->range.high};
    if (range.low > range.high)
      return false;
    ur_scalar type = ur_node_of(t->graph, draw->c)->type;
    t->swaps[t->swap_count++] = (ur_swap){draw->value, ur_term_input(t->graph, type, range)};
  }
  return true;
}

static bool is_evenly_divided(const trial *t, ur_term spread, ur_term divisor) {
  const ur_node *node = ur_node_of(t->graph, spread);
  if (!divisor || t->given != UR_TRUE || !ur_range_is_natural(node->type, node->range))
    return false;
  ur_range range = ur_node_of(t->graph, divisor)->range;
  if (!ur_range_is_natural(node->type, range))
    return false;
  double most = (double)(range.high - ur_key(node->type, 0));
  if (t->reduction->is_remainder && t->count >= most * FAIR_SHARE)
    return true;
  if (range.low != range.high || t->count != ur_range_size(t->graph, spread))
    return false;
  if (t->reduction->event->expr->op == UR_OP_SHR)
    most = ldexp(1, (int)fmin(most, 128));
  return t->reduction->is_remainder ? t->count <= most || fmod(t->count, most) == 0
                                    : fmod(t->count, most) == 0;
}

static bool starts_at_zero(const ur_graph *graph, ur_term term) {
  const ur_node *node = ur_node_of(graph, term);
  ur_value low = ur_from_key(node->type, node->range.low);
  return node->type.kind == UR_FLOAT ? ur_as_double(node->type, low) == 0 : low == 0;
}

static ur_status is_biased(bool *out, trial *t, ur_skew *skew, ur_term outcome, ur_term given) {
  UR_TRY(ur_skew_measure(skew, t->search->counter, t->graph, outcome, given,
                         t->search->checker->diag));
  *out = ur_skew_is_biased(skew);
  return UR_OK;
}

// Whether one side of `test` is fair, and keeps both extremes and most of the rarest's chance.
static ur_status evens_out(bool *out, trial *t, ur_term outcome, ur_term given, ur_term test) {
  ur_skew side;
  ur_skew_init(&side);
  mpq_t half;
  mpq_init(half);
  mpq_div_2exp(half, t->search->skew.least, 1);
  bool biased = true;
  ur_status status = UR_OK;
  for (int i = 0; i < 2 && status == UR_OK && !*out; i++) {
    test = ur_term_not(t->graph, test);
    status = is_biased(&biased, t, &side, outcome, ur_term_and(t->graph, given, test));
    *out = status == UR_OK && !biased && mpq_cmp(side.least, half) >= 0 &&
           ur_key(side.type, side.likeliest) <= ur_key(side.type, t->search->skew.likeliest) &&
           ur_key(side.type, side.rarest) >= ur_key(side.type, t->search->skew.rarest);
  }
  mpq_clear(half);
  ur_skew_release(&side);
  return status;
}

// Whether a later test of the draw itself parts off the surplus, as the retry of Java's nextInt
// does.
static ur_status is_mended_later(bool *out, trial *t, ur_term outcome, ur_term given) {
  ur_bias_search *s = t->search;
  const ur_event *event = t->reduction->event;
  const ur_event *end = s->traced->watch.events.items + s->traced->watch.events.count;
  ur_term all = UR_TRUE, any = UR_FALSE;
  size_t tests = 0;
  *out = false;
  for (const ur_event *later = event + 1; later < end && !*out && tests < MOST_LATER_TESTS;
       later++) {
    if (later->expr == event->expr)
      break;
    if (later->kind != UR_EVENT_BRANCH ||
        !ur_reads_any(&s->terms, later->a, &s->sources, event->value))
      continue;
    ur_term test = settled(t, later->a);
    UR_TRY(evens_out(out, t, outcome, given, test));
    all = ur_term_and(t->graph, all, test);
    any = ur_term_or(t->graph, any, test);
    if (tests++) {
      UR_TRY(evens_out(out, t, outcome, given, all));
      UR_TRY(evens_out(out, t, outcome, given, any));
    }
  }
  return UR_OK;
}

// Whether a real run gets to the reduction under this setting, and gives the likeliest outcome.
static ur_status find_run(ur_verdict *out, trial *t) {
  ur_bias_search *s = t->search;
  ur_graph *graph = t->graph;
  const ur_event *event = t->reduction->event;
  ur_term outcome = ur_term_convert(graph, s->skew.type, event->value);
  ur_term holds = ur_term_with(graph, UR_OP_EQ, outcome, s->skew.likeliest);
  holds = ur_term_and(graph, holds, event->guard);
  holds = ur_term_and(graph, holds, ur_term_not(graph, s->traced->watch.beyond));
  for (size_t i = 0; i < s->setting.count; i++) {
    ur_range key = ur_node_of(graph, t->swaps[i].to)->range;
    holds = ur_term_and(graph, holds, ur_term_within(graph, t->swaps[i].from, key));
  }
  UR_TRY(ur_traced_find(out, &s->run, s->traced, ur_term_and(graph, holds, s->traced->finishes),
                        s->checker->diag));
  if (*out == UR_FOUND_POSSIBLE)
    return UR_OK;
  return ur_traced_find(out, &s->run, s->traced, holds, s->checker->diag);
}

static ur_status try_setting(ur_verdict *out, trial *t) {
  const ur_reduction *r = t->reduction;
  *out = UR_PROVED_IMPOSSIBLE;
  if (!settle_draws(t))
    return UR_OK;
  ur_term spread = settled(t, r->spread);
  if ((!r->is_remainder && !starts_at_zero(t->graph, spread)) ||
      is_evenly_divided(t, spread, r->event->b ? settled(t, r->event->b) : UR_NO_TERM))
    return UR_OK;
  ur_term outcome = settled(t, r->outcome), given = settled(t, t->given);
  bool biased = false, is_mended = false;
  UR_TRY(is_biased(&biased, t, &t->search->skew, outcome, given));
  if (biased)
    UR_TRY(is_mended_later(&is_mended, t, outcome, given));
  t->search->was_excused |= biased && !is_mended;
  return biased && !is_mended ? find_run(out, t) : UR_OK;
}

// Round 0 is the params' own values. The others go through all settings, or sample them.
static void pick_setting(trial *t, size_t round, bool goes_through, uint64_t *seed) {
  const ur_bias_search *s = t->search;
  const ur_program *program = s->checker->program;
  size_t rest = round - 1;
  for (size_t i = 0; i < s->setting.count; i++) {
    ur_term input = s->setting.items[i];
    ur_node node = *ur_node_of(t->graph, input);
    ur_u128 key = ur_sample_key(seed, goes_through ? 0 : round, node.type, node.range);
    for (uint32_t cell = program->state_end; !round && cell < program->param_end; cell++)
      if (s->traced->cells[cell] == input)
        key = ur_key(node.type, s->checker->question->start->cells[cell]);
    if (round && goes_through) {
      size_t size = (size_t)ur_range_size(t->graph, input);
      key = node.range.high - rest % size;
      rest /= size;
    }
    t->swaps[i] =
        (ur_swap){input, ur_term_constant(t->graph, node.type, ur_from_key(node.type, key))};
  }
}

// Such a scaling is fair for every factor if it is for a few.
static bool is_wide_multiple(const trial *t) {
  const ur_reduction *r = t->reduction;
  double count = 1;
  for (size_t i = 0; i < r->draw_count; i++)
    count *= ur_range_size(t->graph, r->draws[i]->c);
  ur_term whole = ur_term_convert(t->graph, UR_INT_TYPE(64), r->outcome);
  return r->is_multiple && t->given == UR_TRUE &&
         count >= ur_range_size(t->graph, whole) * FAIR_SCALED_SHARE;
}

static ur_status try_settings(ur_verdict *out, trial *t) {
  const ur_checker *checker = t->search->checker;
  double settings = 1;
  for (size_t i = 0; i < t->search->setting.count; i++)
    settings *= ur_range_size(t->graph, t->search->setting.items[i]);
  bool few_suffice = settings > MULTIPLE_SAMPLES && is_wide_multiple(t);
  bool goes_through = settings <= MOST_SETTINGS && !few_suffice;
  size_t rounds = few_suffice ? MULTIPLE_SAMPLES : goes_through ? (size_t)settings : MOST_SAMPLES;
  bool is_complete = goes_through || few_suffice;
  double deadline = ur_seconds() + checker->question->seconds;
  uint64_t seed = 1;
  for (size_t round = 0; round <= (settings > 1 ? rounds : 0); round++) {
    UR_TRY(ur_host_poll(checker->question->host, (ur_work){.task = "checking"}, checker->diag));
    if (round && ur_seconds() > deadline)
      return UR_ERR_LIMIT;
    pick_setting(t, round, goes_through, &seed);
    UR_TRY(try_setting(out, t));
    if (*out == UR_FOUND_POSSIBLE)
      return UR_OK;
    is_complete &= *out == UR_PROVED_IMPOSSIBLE;
  }
  return is_complete ? UR_OK : UR_ERR_LIMIT;
}

ur_status ur_find_biased_setting(ur_verdict *out, ur_bias_search *search,
                                 const ur_reduction *reduction, ur_term given) {
  trial t = {search, reduction, given, &search->traced->graph, .count = reduction->count};
  *out = UR_PROVED_IMPOSSIBLE;
  if (is_evenly_divided(&t, reduction->spread, reduction->event->b))
    return UR_OK;
  t.swaps = calloc(search->setting.count + UR_MOST_PIECES, sizeof *t.swaps);
  if (!t.swaps)
    return ur_fail_memory(search->checker->diag);
  ur_status status = try_settings(out, &t);
  free(t.swaps);
  if (status == UR_ERR_LIMIT)
    *out = UR_GAVE_UP;
  return status == UR_ERR_LIMIT ? UR_OK : status;
}
