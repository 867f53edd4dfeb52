// The kind `bias`: a range reduction that makes one outcome over 1% likelier than another.
#include "check/bias/settings.h"
#include "check/overflow.h"
#include "check/passes.h"
#include "term/range.h"

typedef struct {
  ur_bias_search search;
  ur_origin *origins;
  UR_LIST(uint64_t) fair; // Shapes with no guard that were found fair.
} pass;

// The parts of the reduction's guard that say something of its sources.
static ur_term read_guard(ur_bias_search *s, const ur_reduction *r) {
  ur_term_list parts = {0};
  ur_term given = r->kept;
  if (ur_reads_any(&s->terms, r->event->guard, &s->sources, UR_NO_TERM))
    ur_add_conjuncts(&s->terms, &parts, r->event->guard);
  for (size_t i = 0; i < parts.count; i++) {
    ur_term_list inputs = {0};
    ur_add_inputs(&s->terms, &inputs, parts.items[i], UR_NO_TERM);
    bool reads_source = false, reads_later = false;
    for (size_t k = 0; k < inputs.count; k++) {
      reads_source |= ur_list_has(&s->sources, inputs.items[k]);
      reads_later |= inputs.items[k] > s->sources.items[s->sources.count - 1];
    }
    // Later tries play no part where the first is kept.
    if (reads_source && !(reads_later && r->kept != UR_TRUE))
      given = ur_term_and(s->terms.graph, given, parts.items[i]);
    UR_LIST_FREE(&inputs);
  }
  UR_LIST_FREE(&parts);
  return given;
}

static ur_term read_inputs(ur_bias_search *s, const ur_reduction *r) {
  s->sources.count = s->setting.count = 0;
  for (size_t i = 0; i < r->draw_count; i++)
    ur_list_add(&s->terms, &s->sources, r->draws[i]->c);
  if (r->state)
    ur_list_add(&s->terms, &s->sources, r->state);
  ur_term given = read_guard(s, r);
  ur_term_list all = {0};
  ur_add_inputs(&s->terms, &all, r->outcome, UR_NO_TERM);
  ur_add_inputs(&s->terms, &all, given, UR_NO_TERM);
  for (size_t i = 0; i < all.count; i++)
    if (!ur_list_has(&s->sources, all.items[i]))
      ur_list_add(&s->terms, &s->setting, all.items[i]);
  UR_LIST_FREE(&all);
  return given;
}

// A generator's own arithmetic divides and reduces its state too, but keeps most of it.
static bool is_generator_work(const ur_graph *graph, const ur_reduction *r) {
  const ur_node *spread = ur_node_of(graph, r->spread);
  bool is_float = spread->type.kind == UR_FLOAT;
  return r->state && (!(r->is_remainder || is_float) ||
                      (!is_float && !ur_range_is_natural(spread->type, spread->range)) ||
                      ur_range_size(graph, r->outcome) * 4 > ur_range_size(graph, r->state));
}

static ur_status report(ur_bias_search *s, const ur_reduction *r, ur_bug bug) {
  UR_TRY(ur_check_witness(&bug.witness, NULL, s->checker, s->traced, s->run));
  ur_buf message = {0};
  ur_describe_setting(&message, s->checker, s->traced, &s->setting, s->run);
  ur_skew_describe(&message, &s->skew);
  ur_buf_puts(&message, r->kept != UR_TRUE
                            ? ": the values that the retry keeps do not divide evenly"
                            : ": the draw's values do not divide evenly among the outcomes");
  bug.detail = bug.witness ? "The replay gives the likelier outcome here." : NULL;
  return ur_check_report_text(s->checker, bug, &message);
}

static bool is_known_fair(const pass *p, uint64_t shape) {
  for (size_t i = 0; i < p->fair.count; i++)
    if (p->fair.items[i] == shape)
      return true;
  return false;
}

static ur_status judge(pass *p, const ur_reduction *r) {
  ur_bias_search *s = &p->search;
  ur_term given = read_inputs(s, r);
  if (given == UR_TRUE && is_known_fair(p, r->shape))
    return UR_OK;
  ur_verdict verdict = UR_GAVE_UP;
  s->was_excused = false;
  UR_TRY(ur_find_biased_setting(&verdict, s, r, given));
  ur_bug bug = {UR_BUG_BIAS, s->traced->subject, r->event->function, r->event->expr->span,
                .message = "cannot count the outcomes of this reduction for every setting"};
  ur_status status = UR_OK;
  if (verdict == UR_FOUND_POSSIBLE)
    status = report(s, r, bug);
  else if (given == UR_TRUE && !s->was_excused && !UR_LIST_PUSH(&p->fair, r->shape))
    status = ur_fail_memory(s->checker->diag);
  else if (verdict == UR_GAVE_UP)
    status = ur_check_leave_open(s->checker, bug);
  s->checker->result->proved += verdict == UR_PROVED_IMPOSSIBLE;
  free(s->run);
  s->run = NULL;
  return status;
}

// Floats that do not fit all give one integer, and the fault to mend is that they do not fit.
static bool is_reported(const ur_checker *checker, const ur_expr *expr) {
  return ur_check_has_found(checker, UR_BUG_BIAS, expr->span) ||
         (ur_is_truncation(expr) && ur_check_has_found(checker, UR_BUG_WRAPAROUND, expr->span));
}

static ur_status judge_events(pass *p) {
  ur_bias_search *s = &p->search;
  for (size_t i = 0; i < s->traced->watch.events.count; i++) {
    const ur_event *event = &s->traced->watch.events.items[i];
    ur_reduction r;
    if (!ur_find_reduction(&r, &s->terms, p->origins, event) ||
        is_generator_work(s->terms.graph, &r))
      continue;
    if (!is_reported(s->checker, event->expr))
      UR_TRY(judge(p, &r));
    // What is made of a biased value is not reported again.
    p->origins[event->value].is_biased |=
        event->value > event->a && is_reported(s->checker, event->expr);
  }
  return ur_graph_check(s->terms.graph, s->checker->diag);
}

static ur_status check_subject(ur_checker *checker, ur_traced *traced) {
  pass p = {.search = {checker, traced, .terms.graph = &traced->graph}};
  ur_bias_search *s = &p.search;
  UR_TRY(ur_counter_new(&s->counter, &traced->graph, checker->question->host, checker->diag));
  ur_skew_init(&s->skew);
  p.origins = ur_find_origins(traced, checker->program);
  ur_status status = p.origins ? judge_events(&p) : ur_fail_memory(checker->diag);
  free(p.origins);
  UR_LIST_FREE(&p.fair);
  UR_LIST_FREE(&s->sources);
  UR_LIST_FREE(&s->setting);
  ur_skew_release(&s->skew);
  ur_terms_release(&s->terms);
  ur_counter_free(s->counter);
  return status;
}

ur_status ur_check_bias(ur_checker *checker) {
  for (size_t i = 0; i < checker->traced_count; i++)
    if (checker->traced[i].prover)
      UR_TRY(check_subject(checker, &checker->traced[i]));
  return UR_OK;
}
