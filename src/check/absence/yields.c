// The kind `unreachable`, for a value that `yields` promises and some setting never gives.
#include "base/span.h"
#include "check/absence/scope.h"
#include "check/absence/wording.h"
#include "check/passes.h"
#include "check/terms.h"
#include "check/walk.h"
#include "observe/value_text.h"
#include "term/compute.h"

enum { MOST_CALLS = 256 };

// Whether a call can give each value within its bounds.
typedef struct {
  ur_checker *checker;
  ur_traced *traced;
  ur_terms terms;
  const ur_event *promise;
  ur_term value;      // A new input: the value that is sought.
  ur_term_list outer; // That input, and those that a setting consists of.
  ur_term wanted;     // The setting leads to the call, and the value is promised.
  ur_term reached;    // The call gives the value.
  ur_value *inputs;
} question;

static bool is_local(void *unused, const ur_expr *expr) {
  (void)unused;
  return expr->kind == UR_EXPR_VARIABLE && expr->variable->storage == UR_STORAGE_LOCAL;
}

// If not, the promise is for all calls together.
static bool binds_each_call(const ur_function *function) {
  return !function->argument_count || ur_walk_expr(function->yields.low, is_local, NULL) ||
         ur_walk_expr(function->yields.high, is_local, NULL);
}

static bool is_promise_of(const ur_event *event, const ur_function *function) {
  return event->kind == UR_EVENT_YIELDS && event->function == function;
}

// The parts of the call's guard that the setting alone decides.
static ur_term leads_to_call(question *q) {
  ur_term_list parts = {0};
  ur_term all = UR_TRUE;
  ur_add_conjuncts(&q->terms, &parts, ur_event_caller(q->traced, q->promise)->guard);
  for (size_t i = 0; i < parts.count; i++) {
    ur_term_list inputs = {0};
    ur_add_inputs(&q->terms, &inputs, parts.items[i], UR_NO_TERM);
    bool is_outer = true;
    for (size_t k = 0; k < inputs.count; k++)
      is_outer &= ur_list_has(&q->outer, inputs.items[k]);
    all = is_outer ? ur_term_and(q->terms.graph, all, parts.items[i]) : all;
    UR_LIST_FREE(&inputs);
  }
  UR_LIST_FREE(&parts);
  return all;
}

static ur_term gives_value(question *q, const ur_event *promise) {
  ur_term equal = ur_term_op(q->terms.graph, UR_OP_EQ, UR_BOOL_TYPE, promise->value, q->value);
  return ur_term_and(q->terms.graph, promise->guard, equal);
}

static void pose(question *q) {
  ur_graph *graph = q->terms.graph;
  const ur_event *promise = q->promise;
  ur_range range = {ur_node_of(graph, promise->a)->range.low,
                    ur_node_of(graph, promise->b)->range.high};
  range.high = range.high < range.low ? range.low : range.high;
  q->value = ur_term_input(graph, ur_node_of(graph, promise->value)->type, range);
  q->reached = gives_value(q, promise);
  for (size_t i = 0; !binds_each_call(promise->function) && i < q->traced->watch.events.count; i++)
    if (is_promise_of(&q->traced->watch.events.items[i], promise->function))
      q->reached = ur_term_or(graph, q->reached, gives_value(q, &q->traced->watch.events.items[i]));
  ur_list_add(&q->terms, &q->outer, q->value);
  ur_add_inputs(&q->terms, &q->outer, promise->a, UR_NO_TERM);
  ur_add_inputs(&q->terms, &q->outer, promise->b, UR_NO_TERM);
  ur_term_list read = {0};
  ur_add_inputs(&q->terms, &read, q->reached, UR_NO_TERM);
  for (size_t i = 0; i < q->traced->params.count; i++)
    if (ur_list_has(&read, q->traced->params.items[i]))
      ur_list_add(&q->terms, &q->outer, q->traced->params.items[i]);
  UR_LIST_FREE(&read);
  q->wanted = ur_term_and(graph, ur_term_op(graph, UR_OP_LE, UR_BOOL_TYPE, promise->a, q->value),
                          ur_term_op(graph, UR_OP_LE, UR_BOOL_TYPE, q->value, promise->b));
  q->wanted = ur_term_and(graph, q->wanted, leads_to_call(q));
}

static ur_status find_gap(ur_verdict *out, question *q, ur_term wanted, ur_term reached) {
  ur_graph *graph = q->terms.graph;
  UR_TRY(ur_graph_check(graph, q->checker->diag));
  free(q->inputs);
  q->inputs = calloc(graph->input_count + 1, sizeof *q->inputs);
  if (!q->inputs)
    return ur_fail_memory(q->checker->diag);
  return ur_prover_find_gap(out, q->inputs, q->traced->prover, q->outer.items, q->outer.count,
                            wanted, reached, q->checker->diag);
}

// The gap that is easiest to grasp: the top value, with the params as they are declared.
static ur_term plainest(question *q) {
  const ur_program *program = q->checker->program;
  ur_graph *graph = q->terms.graph;
  ur_term all = ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, q->value, q->promise->b);
  for (uint32_t cell = program->state_end; cell < program->param_end; cell++) {
    ur_u128 key = ur_key(program->cell_types[cell], q->checker->question->start->cells[cell]);
    if (ur_list_has(&q->outer, q->traced->cells[cell]))
      all = ur_term_and(graph, all,
                        ur_term_within(graph, q->traced->cells[cell], (ur_range){key, key}));
  }
  return ur_term_and(graph, q->wanted, all);
}

// A gap counts only where the call returns at all: a setting that always stops is another bug.
static ur_status find_real_gap(ur_verdict *out, question *q, ur_term wanted) {
  enum { MOST_SETTINGS = 16 };
  ur_graph *graph = q->terms.graph;
  for (int i = 0; i < MOST_SETTINGS; i++) {
    UR_TRY(find_gap(out, q, wanted, q->reached));
    if (*out != UR_FOUND_POSSIBLE)
      return UR_OK;
    ur_term setting = ur_inputs_equal(graph, q->outer.items + 1, q->outer.count - 1, q->inputs);
    ur_term returns =
        ur_term_and(graph, q->promise->guard, ur_term_not(graph, q->traced->watch.beyond));
    UR_TRY(ur_traced_find(out, NULL, q->traced, ur_term_and(graph, setting, returns),
                          q->checker->diag));
    if (*out != UR_PROVED_IMPOSSIBLE)
      return UR_OK;
    wanted = q->wanted = ur_term_and(graph, wanted, ur_term_not(graph, setting));
  }
  *out = UR_GAVE_UP;
  return UR_OK;
}

static ur_status decide(ur_verdict *out, question *q) {
  ur_graph *graph = q->terms.graph;
  ur_term wanted = q->wanted;
  UR_TRY(find_real_gap(out, q, plainest(q)));
  if (*out == UR_FOUND_POSSIBLE)
    return UR_OK;
  q->wanted = wanted;
  UR_TRY(find_real_gap(out, q, wanted));
  // Runs beyond a cut may not be real, so they prove nothing.
  ur_term real = ur_term_and(graph, q->reached, ur_term_not(graph, q->traced->watch.beyond));
  if (*out != UR_PROVED_IMPOSSIBLE || real == q->reached)
    return UR_OK;
  UR_TRY(find_gap(out, q, q->wanted, real));
  *out = *out == UR_PROVED_IMPOSSIBLE ? *out : UR_GAVE_UP;
  return UR_OK;
}

static ur_status report(question *q, ur_bug bug) {
  const ur_type *type = bug.function->type;
  ur_term roots[] = {q->value, q->promise->a, q->promise->b};
  ur_value values[3];
  if (ur_term_compute(values, q->terms.graph, roots, 3, q->inputs, 0) != UR_OK)
    return ur_fail_memory(q->checker->diag);
  ur_buf message = {0};
  ur_describe_setting(&message, q->checker, q->traced, &q->outer, q->inputs);
  ur_buf_printf(&message, "%s() promises ", bug.function->name);
  ur_value_print(&message, type, values[1], 10);
  ur_buf_puts(&message, "..");
  ur_value_print(&message, type, values[2], 10);
  ur_buf_puts(&message, " but can never give ");
  ur_value_print(&message, type, values[0], 10);
  ur_u128 above_low = ur_key(type->scalar, values[0]) - ur_key(type->scalar, values[1]);
  const ur_expr *cause =
      values[0] == values[2]
          ? ur_remainder_below(&message, q->traced, bug.function, (ur_i128)above_low, q->inputs)
          : NULL;
  if (cause) {
    ur_blame_remainder(&message, cause);
    bug.span = cause->span;
  }
  return ur_check_report_text(q->checker, bug, &message);
}

static ur_status judge(ur_verdict *out, ur_checker *checker, ur_traced *traced,
                       const ur_event *promise) {
  question q = {checker, traced, .terms.graph = &traced->graph, .promise = promise};
  pose(&q);
  ur_status status = decide(out, &q);
  ur_bug bug = {UR_BUG_UNREACHABLE, traced->subject, promise->function, promise->function->span,
                .message = "cannot tell whether every setting gives each value that it promises"};
  if (status == UR_OK && *out == UR_FOUND_POSSIBLE)
    status = report(&q, bug);
  else if (status == UR_OK && *out == UR_GAVE_UP)
    status = ur_check_leave_open(checker, bug);
  checker->result->proved += *out == UR_PROVED_IMPOSSIBLE;
  free(q.inputs);
  UR_LIST_FREE(&q.outer);
  ur_terms_release(&q.terms);
  return status;
}

static bool is_called(const ur_traced *traced, const ur_function *function) {
  for (size_t i = 0; i < traced->watch.events.count; i++)
    if (is_promise_of(&traced->watch.events.items[i], function))
      return true;
  return false;
}

static size_t subjects_that_call(const ur_checker *checker, const ur_function *function) {
  size_t count = 0;
  for (size_t i = 0; i < checker->traced_count; i++)
    count += is_called(&checker->traced[i], function);
  return count;
}

// Whether this subject's calls can show that the function breaks its promise.
static bool is_telling(const ur_checker *checker, const ur_subject *subject,
                       const ur_function *function) {
  if (ur_is_subject(checker, function))
    return ur_subject_is(subject, function);
  if (binds_each_call(function)) // Its caller may have set the globals to one case.
    return !(function->effects & UR_READS_GLOBALS) ||
           !(ur_expr_effects(subject->expr) & UR_WRITES_GLOBALS);
  return ur_is_covered(checker, function) && subjects_that_call(checker, function) == 1;
}

// Calls with the same bounds are asked about once.
static ur_status judge_calls(bool *is_broken, ur_checker *checker, ur_traced *traced,
                             const ur_function *function) {
  const ur_event *asked[MOST_CALLS];
  size_t count = 0;
  for (size_t i = 0; i < traced->watch.events.count && !*is_broken; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    bool is_new = is_promise_of(event, function);
    for (size_t k = 0; k < count && is_new; k++)
      is_new = asked[k]->a != event->a || asked[k]->b != event->b;
    if (!is_new)
      continue;
    if (count == MOST_CALLS)
      return ur_check_leave_open(
          checker, (ur_bug){UR_BUG_UNREACHABLE, traced->subject, function, function->span,
                            .message = "it is called with too many different bounds to try each"});
    asked[count++] = event;
    ur_verdict verdict = UR_GAVE_UP;
    UR_TRY(judge(&verdict, checker, traced, event));
    *is_broken = verdict == UR_FOUND_POSSIBLE;
  }
  return UR_OK;
}

static ur_status check_function(ur_loose *loose, const ur_function *function) {
  ur_checker *checker = loose->checker;
  bool is_broken = false;
  for (size_t i = 0; i < checker->traced_count && !is_broken; i++) {
    ur_traced *traced = &checker->traced[i];
    if (!is_called(traced, function) || !is_telling(checker, traced->subject, function))
      continue;
    UR_TRY(ur_loose_trace(&traced, loose, i));
    if (!traced->prover)
      UR_TRY(ur_check_leave_open(
          checker, (ur_bug){UR_BUG_UNREACHABLE, traced->subject, function, function->span,
                            .message = "too large to follow for all globals"}));
    UR_TRY(judge_calls(&is_broken, checker, traced, function));
  }
  return UR_OK;
}

ur_status ur_check_yields(ur_checker *checker) {
  ur_loose loose;
  ur_status status = ur_loose_init(&loose, checker, false);
  for (uint32_t i = 0; i < checker->program->function_count && status == UR_OK; i++) {
    const ur_function *function = checker->program->functions[i];
    if (function->yields.low && function->type->scalar.kind != UR_FLOAT)
      status = check_function(&loose, function);
  }
  ur_loose_release(&loose);
  return status;
}
