// Traces the loop alone, from the machine's cells, and looks for a set of its states that holds the
// run and that no turn leaves.
#include "check/endless/trap.h"

#include "base/workers.h"
#include "check/endless/states.h"
#include "term/trace.h"

enum { TRAPS_A_QUESTION = 8 }; // A hunt may ask of several runs.

typedef struct scope {
  const ur_stmt *original, *copy;
  const struct scope *outer;
} scope;

// A break to somewhere outside the outermost scope leaves just that.
static const ur_stmt *copy_of_target(const scope *s, const ur_stmt *target) {
  while (s->original != target && s->outer)
    s = s->outer;
  return s->copy;
}

// Copies a list of statements, or only the first when there is no scope around it.
static bool copy_statements(const ur_stmt **out, ur_arena *arena, const ur_stmt *list,
                            const scope *outer) {
  for (; list; list = outer ? list->next : NULL) {
    ur_stmt *copy = ur_arena_copy(arena, list, sizeof *list);
    scope inner = {list, copy, outer};
    if (!copy || !copy_statements(&copy->body, arena, list->body, &inner) ||
        !copy_statements(&copy->otherwise, arena, list->otherwise, &inner))
      return false;
    if (list->kind == UR_STMT_BREAK)
      copy->target = copy_of_target(&inner, list->target);
    *out = copy;
    out = &copy->next;
  }
  *out = NULL;
  return true;
}

static ur_status trace_alone(ur_traced *traced, const ur_checker *checker,
                             const ur_machine *machine, const ur_stmt *loop, ur_diag *diag) {
  const ur_program *program = checker->program;
  const ur_check_question *question = checker->question;
  ur_tracer tracer;
  UR_TRY(ur_graph_init(&traced->graph, diag));
  UR_TRY(ur_tracer_init(&tracer, &traced->graph, program, NULL, diag));
  traced->watch = (ur_watch){.is_ideal = true, .beyond = UR_FALSE};
  tracer.host = question->host;
  tracer.watch = &traced->watch;
  for (uint32_t cell = 0; cell < program->cell_count; cell++)
    ur_tracer_set_cell(
        &tracer, cell,
        ur_term_constant(&traced->graph, program->cell_types[cell], machine->cells[cell]));
  ur_function alone = {.type = &(ur_type){.kind = UR_TYPE_VOID}, .body = loop};
  ur_status status = ur_trace_call(NULL, &tracer, &alone, NULL, diag);
  ur_tracer_release(&tracer);
  UR_TRY(status);
  return ur_prover_new(&traced->prover, &traced->graph, question->seconds, question->host, diag);
}

typedef struct {
  ur_cut loop;
  // The run goes round a loop within this one. Other values of that loop's cells stand for it.
  ur_term turns_within;
  double deadline;
  ur_diag *diag;
} proof;

// Whether every run on which `holds` does stays in the loop, as `stays` says.
static ur_status always(bool *out, const proof *p, ur_term holds, ur_term stays) {
  ur_graph *graph = &p->loop.traced->graph;
  ur_term leaves = ur_term_not(graph, ur_term_or(graph, stays, p->turns_within));
  ur_verdict verdict = UR_GAVE_UP;
  UR_TRY(
      ur_traced_find(&verdict, NULL, p->loop.traced, ur_term_and(graph, holds, leaves), p->diag));
  *out = verdict == UR_PROVED_IMPOSSIBLE;
  return UR_OK;
}

static ur_status prove(bool *out, const proof *p) {
  ur_traced *traced = p->loop.traced;
  const ur_event *cut = p->loop.cut;
  bool reaches_cut = false;
  UR_TRY(always(&reaches_cut, p, UR_TRUE, cut->guard));
  if (!reaches_cut)
    return UR_OK;
  ur_term states = UR_TRUE;
  UR_TRY(ur_traced_trends(&states, traced, p->diag));
  UR_TRY(always(out, p, ur_term_and(&traced->graph, states, ur_cut_ranges(&p->loop)), cut->a));
  if (*out)
    return UR_OK;
  UR_TRY(ur_cut_states(&states, &p->loop, p->deadline, p->diag));
  return always(out, p, states, cut->a);
}

static ur_status prove_at_cut(bool *out, ur_traced *traced, const ur_stmt *loop, double seconds,
                              ur_diag *diag) {
  proof p = {.turns_within = UR_FALSE, .deadline = ur_seconds() + seconds, .diag = diag};
  for (size_t i = 0; i < traced->watch.events.count; i++) {
    const ur_event *event = &traced->watch.events.items[i];
    if (event->kind == UR_EVENT_CUT && event->stmt != loop)
      p.turns_within = ur_term_or(&traced->graph, p.turns_within, event->a);
    if (event->kind != UR_EVENT_CUT || event->stmt != loop)
      continue;
    ur_status status = ur_cut_init(&p.loop, traced, event, diag);
    if (status == UR_OK)
      status = prove(out, &p);
    ur_cut_release(&p.loop);
    return status;
  }
  return UR_OK;
}

ur_status ur_is_trapped(bool *out, const ur_checker *checker, const ur_machine *machine,
                        const ur_stmt *loop) {
  *out = false;
  ur_arena arena = {0};
  ur_traced traced = {0};
  ur_diag why = {0};
  const ur_stmt *copy = NULL;
  ur_status status = copy_statements(&copy, &arena, loop, NULL)
                         ? trace_alone(&traced, checker, machine, copy, &why)
                         : ur_fail_memory(&why);
  if (status == UR_OK)
    status = prove_at_cut(out, &traced, copy, checker->question->seconds / TRAPS_A_QUESTION, &why);
  ur_traced_release(&traced);
  ur_arena_release(&arena);
  if (status == UR_OK || status == UR_ERR_LIMIT)
    return UR_OK;
  if (checker->diag)
    *checker->diag = why;
  return status;
}
