// Finds where each event could go wrong, and asks one question for each place and kind.
#include "check/intent.h"
#include "check/overflow.h"
#include "check/passes.h"
#include "check/site.h"

typedef struct {
  ur_checker *checker;
  ur_traced *traced;
  ur_intent *intent;
  UR_LIST(ur_site) sites;
} survey;

static bool is_root(const ur_function *function) { return !function || function->in_root; }

static void place_site(ur_site *site, const ur_traced *traced) {
  const ur_event *at = site->event;
  if (site->kind == UR_BUG_OUT_OF_RANGE) {
    site->function = at->function;
    site->span = at->kind == UR_EVENT_YIELDS ? at->function->span : at->function->draws.low->span;
    return;
  }
  const ur_event *call = ur_event_caller(traced, at);
  if (site->kind == UR_BUG_ASSERT && call && ur_is_ideal_call(&traced->watch, call->expr))
    at = call;
  while (site->kind == UR_BUG_ASSERT && !is_root(at->function))
    at = ur_event_caller(traced, at);
  site->function = at->function;
  site->span = at->expr->span;
}

static bool add_site(survey *s, ur_bug_kind kind, const ur_event *event, ur_term wrong) {
  ur_site site = {kind, event, .fails = ur_term_and(&s->traced->graph, event->guard, wrong)};
  place_site(&site, s->traced);
  return UR_LIST_PUSH(&s->sites, site);
}

static ur_term less(ur_graph *graph, ur_term a, ur_term b) {
  return ur_term_op(graph, UR_OP_LT, UR_BOOL_TYPE, a, b);
}

// Whether an integer is negative, or `limit` or more.
static ur_term is_past(ur_graph *graph, ur_term a, ur_term limit) {
  unsigned bits = ur_node_of(graph, a)->type.bits;
  ur_scalar wide = UR_UINT_TYPE(bits < 32 ? 32 : bits);
  a = ur_term_convert(graph, wide, a);
  return ur_term_not(graph, less(graph, a, ur_term_convert(graph, wide, limit)));
}

static bool add_operation(survey *s, const ur_event *event) {
  ur_graph *graph = &s->traced->graph;
  const ur_expr *expr = event->expr;
  ur_scalar type = expr->type->scalar;
  if (type.kind == UR_FLOAT)
    return true;
  if ((expr->op == UR_OP_DIV || expr->op == UR_OP_REM) &&
      !add_site(s, UR_BUG_DIVIDE, event, ur_term_with(graph, UR_OP_EQ, event->b, 0)))
    return false;
  if ((expr->op == UR_OP_SHL || expr->op == UR_OP_SHR) &&
      !add_site(s, UR_BUG_SHIFT, event,
                is_past(graph, event->b, ur_term_constant(graph, type, type.bits))))
    return false;
  if (!ur_can_overflow(expr, ur_user_of(s->intent, expr)))
    return true;
  ur_term wraps = ur_overflow_term(graph, event);
  if (wraps != UR_FALSE && ur_wrap_is_meant(s->intent, s->traced, event))
    return true;
  return add_site(s, UR_BUG_WRAPAROUND, event, wraps);
}

static bool add_event(survey *s, const ur_event *e) {
  ur_graph *graph = &s->traced->graph;
  switch (e->kind) {
  case UR_EVENT_OP: return add_operation(s, e);
  case UR_EVENT_INDEX: return add_site(s, UR_BUG_INDEX, e, is_past(graph, e->a, e->b));
  case UR_EVENT_ASSERT: return add_site(s, UR_BUG_ASSERT, e, ur_term_not(graph, e->a));
  case UR_EVENT_DRAW: return add_site(s, UR_BUG_ASSERT, e, less(graph, e->b, e->a));
  case UR_EVENT_YIELDS:
  case UR_EVENT_BOUNDS:
    // A library's generators are taken at their word, unless they are what is checked.
    if (e->kind == UR_EVENT_BOUNDS && !e->function->in_root)
      return true;
    return add_site(s, UR_BUG_OUT_OF_RANGE, e,
                    ur_term_or(graph, less(graph, e->value, e->a), less(graph, e->b, e->value)));
  default: return true;
  }
}

static int compare_sites(const ur_site *a, const ur_site *b) {
  bool is_promise = a->kind == UR_BUG_OUT_OF_RANGE;
  const uintptr_t keys[][2] = {
      {a->kind, b->kind},
      {(uintptr_t)a->span.source, (uintptr_t)b->span.source},
      {a->span.offset, b->span.offset},
      {a->span.length, b->span.length},
      {a->event->kind, b->event->kind},
      {is_promise ? 0 : (uintptr_t)a->event->expr, is_promise ? 0 : (uintptr_t)b->event->expr},
  };
  for (size_t i = 0; i < UR_COUNT_OF(keys); i++)
    if (keys[i][0] != keys[i][1])
      return keys[i][0] < keys[i][1] ? -1 : 1;
  return 0;
}

static int by_site_then_time(const void *left, const void *right) {
  const ur_site *a = left;
  const ur_site *b = right;
  int order = compare_sites(a, b);
  return order ? order : (a->event > b->event) - (a->event < b->event);
}

typedef enum { RULED_OUT, REPORTED, UNCONFIRMED, TOO_HARD } outcome;

static ur_status ask(outcome *out, survey *s, const ur_site *site, ur_term given) {
  ur_verdict verdict = UR_GAVE_UP;
  ur_value *inputs = NULL;
  ur_term holds = ur_term_and(&s->traced->graph, site->fails, given);
  UR_TRY(ur_traced_find(&verdict, &inputs, s->traced, holds, s->checker->diag));
  *out = verdict == UR_GAVE_UP ? TOO_HARD : RULED_OUT;
  if (verdict != UR_FOUND_POSSIBLE)
    return UR_OK;
  bool is_confirmed = false;
  ur_status status = ur_site_confirm(&is_confirmed, s->checker, s->traced, site, inputs);
  *out = is_confirmed ? REPORTED : UNCONFIRMED;
  free(inputs);
  return status;
}

static const char *why_open(outcome within, outcome beyond) {
  if (within == UNCONFIRMED)
    return "the solver found a way for this to go wrong, but no run was found that replays it";
  if (within == TOO_HARD || beyond == TOO_HARD)
    return "the solver gave up on whether this can go wrong";
  return "this cannot go wrong in the turns of a loop that were followed, but the loop can take "
         "more";
}

static ur_status decide(survey *s, const ur_site *site) {
  ur_checker *checker = s->checker;
  ur_traced *traced = s->traced;
  if (ur_check_has_found(checker, site->kind, site->span))
    return UR_OK;
  outcome within = RULED_OUT;
  outcome beyond = RULED_OUT;
  UR_TRY(ask(&within, s, site, ur_term_not(&traced->graph, traced->watch.beyond)));
  if (within != REPORTED && site->fails != UR_FALSE && traced->watch.beyond != UR_FALSE) {
    ur_term trends = UR_TRUE;
    UR_TRY(ur_traced_trends(&trends, traced, checker->diag));
    UR_TRY(ask(&beyond, s, site, ur_term_and(&traced->graph, traced->watch.beyond, trends)));
  }
  if (within == RULED_OUT && beyond == RULED_OUT) {
    checker->result->proved++;
    return UR_OK;
  }
  return ur_check_leave_open(checker, (ur_bug){site->kind, traced->subject, site->function,
                                               site->span, .message = why_open(within, beyond)});
}

static ur_status check_subject(survey *s) {
  s->sites.count = 0;
  for (size_t i = 0; i < s->traced->watch.events.count; i++)
    if (!add_event(s, &s->traced->watch.events.items[i]))
      return ur_fail_memory(s->checker->diag);
  if (s->sites.count)
    qsort(s->sites.items, s->sites.count, sizeof(ur_site), by_site_then_time);
  for (size_t i = 0; i < s->sites.count;) {
    ur_site site = s->sites.items[i];
    while (++i < s->sites.count && compare_sites(&site, &s->sites.items[i]) == 0)
      site.fails = ur_term_or(&s->traced->graph, site.fails, s->sites.items[i].fails);
    UR_TRY(decide(s, &site));
  }
  return UR_OK;
}

ur_status ur_check_faults(ur_checker *checker) {
  ur_intent intent;
  survey s = {checker, .intent = &intent};
  ur_status status = ur_intent_init(&intent, checker);
  for (size_t i = 0; i < checker->traced_count && status == UR_OK; i++) {
    s.traced = &checker->traced[i];
    status = check_subject(&s);
  }
  UR_LIST_FREE(&s.sites);
  ur_intent_release(&intent);
  return status;
}
