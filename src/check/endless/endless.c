// Goes through the loops that the tracer had to cut, and picks the way to judge each.
#include "base/workers.h"
#include "check/endless/loops.h"
#include "check/passes.h"

// Whether what a turn draws has a say in whether the loop goes on.
static bool is_retry(const ur_checker *checker, const ur_cut *loop) {
  for (const ur_event *event = loop->turn; event < loop->cut; event++)
    if (event->kind == UR_EVENT_DRAW && loop->decides[event->c])
      return true;
  for (const ur_event *carry = loop->carries; carry < loop->carries + loop->carry_count; carry++)
    if (loop->decides[carry->a] && ur_carry_address(loop, carry) < checker->program->state_end)
      return true;
  return false;
}

static ur_status check_cut(bool *gives_up, ur_checker *checker, ur_traced *traced,
                           const ur_event *cut, double deadline) {
  ur_cut loop;
  ur_status status = ur_cut_init(&loop, traced, cut, checker->diag);
  bool draws_for_ever = cut->value == UR_TRUE && cut->b == UR_FALSE;
  if (status == UR_OK)
    status = is_retry(checker, &loop) || draws_for_ever
                 ? ur_check_retry(gives_up, checker, &loop, deadline)
                 : ur_check_plain_loop(checker, &loop);
  ur_cut_release(&loop);
  return status;
}

// A loop is cut each time that it runs, and each cut must be shown to end. Once a retry is open,
// its later cuts are passed over: they are harder still, and the hunt for a trap covered them.
static ur_status check_cuts(ur_checker *checker, ur_traced *traced, const ur_event *first) {
  const ur_event *end = traced->watch.events.items + traced->watch.events.count;
  double deadline = ur_seconds() + checker->question->seconds;
  bool gives_up = false;
  for (const ur_event *event = first; event < end && !gives_up; event++)
    if (event->kind == UR_EVENT_CUT && event->stmt == first->stmt &&
        !ur_check_has_found(checker, UR_BUG_ENDLESS, event->stmt->span))
      UR_TRY(check_cut(&gives_up, checker, traced, event, deadline));
  return UR_OK;
}

ur_status ur_check_loops(ur_checker *checker) {
  for (ur_traced *t = checker->traced; t < checker->traced + checker->traced_count; t++)
    for (size_t i = 0; i < t->watch.events.count; i++) {
      const ur_event *event = &t->watch.events.items[i];
      if (event->kind == UR_EVENT_CUT && ur_is_first_cut(t, event))
        UR_TRY(check_cuts(checker, t, event));
    }
  return UR_OK;
}
