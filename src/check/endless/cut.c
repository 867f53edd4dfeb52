#include "check/endless/cut.h"

#include "term/demand.h"

static bool find_deciding_cells(ur_cut *loop) {
  const ur_graph *graph = &loop->traced->graph;
  ur_term *roots = calloc(loop->carry_count + 1, sizeof *roots);
  loop->decides = calloc(graph->nodes.count, sizeof *loop->decides);
  bool fits = roots && loop->decides;
  for (size_t known = 0, count = 1; fits && count > known;) {
    known = count;
    roots[0] = loop->cut->a;
    memset(loop->decides, 0, graph->nodes.count * sizeof *loop->decides);
    ur_demand_terms(loop->decides, graph, roots, known);
    count = 1;
    for (size_t i = 0; i < loop->carry_count; i++)
      if (loop->decides[loop->carries[i].a])
        roots[count++] = loop->carries[i].b;
  }
  free(roots);
  return fits;
}

ur_status ur_cut_init(ur_cut *loop, ur_traced *traced, const ur_event *cut, ur_diag *diag) {
  const ur_event *end = traced->watch.events.items + traced->watch.events.count;
  *loop = (ur_cut){traced, cut, cut, .carries = cut + 1};
  while (loop->turn->kind != UR_EVENT_BEYOND || loop->turn->stmt != cut->stmt)
    loop->turn--;
  while (loop->carries + loop->carry_count < end &&
         loop->carries[loop->carry_count].kind == UR_EVENT_CARRY)
    loop->carry_count++;
  return find_deciding_cells(loop) ? UR_OK : ur_fail_memory(diag);
}

void ur_cut_release(ur_cut *loop) { free(loop->decides); }

bool ur_is_first_cut(const ur_traced *traced, const ur_event *cut) {
  for (const ur_event *event = traced->watch.events.items; event < cut; event++)
    if (event->kind == UR_EVENT_CUT && event->stmt == cut->stmt)
      return false;
  return true;
}

ur_term ur_same_bits(ur_graph *graph, ur_term a, ur_term b) {
  ur_scalar type = ur_node_of(graph, a)->type;
  if (type.kind == UR_FLOAT) {
    a = ur_term_op(graph, UR_OP_BITCAST, UR_UINT_TYPE(type.bits), a, UR_NO_TERM);
    b = ur_term_op(graph, UR_OP_BITCAST, UR_UINT_TYPE(type.bits), b, UR_NO_TERM);
  }
  return ur_term_op(graph, UR_OP_EQ, UR_BOOL_TYPE, a, b);
}

ur_term ur_cut_ranges(const ur_cut *loop) {
  ur_graph *graph = &loop->traced->graph;
  ur_term all = UR_TRUE;
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++) {
    if (!loop->decides[carry->a])
      continue;
    ur_term at_cut = ur_term_within(graph, carry->a, ur_node_of(graph, carry->value)->range);
    ur_term later = ur_term_within(graph, carry->a, ur_node_of(graph, carry->b)->range);
    all = ur_term_and(graph, all, ur_term_or(graph, at_cut, later));
  }
  return all;
}

ur_bug ur_cut_bug(const ur_cut *loop, const char *message) {
  return (ur_bug){UR_BUG_ENDLESS, loop->traced->subject, loop->cut->function, loop->cut->stmt->span,
                  .message = message};
}

ur_status ur_cut_report(ur_checker *checker, const ur_cut *loop, const ur_replay *replay,
                        const char *reason) {
  ur_bug bug = ur_cut_bug(loop, NULL);
  UR_TRY(ur_replay_keep(&bug.witness, replay, checker, loop->traced));
  ur_buf text = {0};
  ur_buf_printf(&text, "this loop never ends: %s", reason);
  ur_replay_name_causes(&text, replay, loop->traced,
                        ur_term_and(&loop->traced->graph, loop->cut->guard, loop->cut->a));
  return ur_check_report_text(checker, bug, &text);
}
