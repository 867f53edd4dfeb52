#include "check/site.h"

#include "base/number.h"
#include "check/overflow.h"
#include "check/replay.h"

// Once the fault is seen, the run goes on only to complete its script.
enum { TURNS_AFTER_FAULT = 1 << 14 };

// Enough for a 16-bit counter to wrap. A loop that never ends would otherwise run the whole budget.
enum { MOST_TURNS = 70000 };

typedef struct {
  const ur_site *site;
  ur_replay *replay;
  bool is_seen;
  ur_sight sight;
  uint64_t turns_after;
} lookout;

static bool is_outside(const ur_sight *sight) {
  ur_range bounds = {ur_key(sight->type, sight->a), ur_key(sight->type, sight->b)};
  return !ur_range_has(bounds, ur_key(sight->type, sight->value));
}

// A scripted call skips the asserts that open it, but stops at the empty range that they guard.
static bool shows_assert(const ur_event *event, const ur_sight *sight) {
  if (sight->kind != UR_SEE_DRAW)
    return sight->kind == UR_SEE_BAD_ASSERT && sight->expr == event->expr;
  const ur_function *drawer = event->expr->kind == UR_EXPR_UNIFORM ? NULL : event->function;
  return sight->function == drawer && (drawer || event->kind == UR_EVENT_DRAW) &&
         ur_key(sight->type, sight->a) > ur_key(sight->type, sight->b);
}

static bool shows_fault(const ur_site *site, const ur_sight *sight) {
  const ur_event *event = site->event;
  bool is_here = sight->expr == event->expr;
  switch (site->kind) {
  case UR_BUG_WRAPAROUND: return is_here && ur_overflows(sight);
  case UR_BUG_DIVIDE: return is_here && sight->b == 0;
  case UR_BUG_SHIFT: return is_here && sight->b >= event->expr->type->scalar.bits;
  case UR_BUG_INDEX: return is_here;
  case UR_BUG_ASSERT: return shows_assert(event, sight);
  default:
    return sight->kind == (event->kind == UR_EVENT_YIELDS ? UR_SEE_YIELDS : UR_SEE_BOUNDS) &&
           sight->function == event->function && is_outside(sight);
  }
}

static bool see(void *context, const ur_sight *sight) {
  lookout *l = context;
  if (l->is_seen)
    return sight->kind != UR_SEE_TURN || l->turns_after++ < TURNS_AFTER_FAULT;
  l->is_seen = shows_fault(l->site, sight);
  l->sight = *sight;
  if (l->is_seen && l->replay->source == UR_DRAWS_THEN_HIGHEST)
    l->replay->source = UR_DRAWS_THEN_MIXED;
  return true;
}

static ur_number_text show(ur_scalar type, ur_value value) {
  return ur_number_format(type, value, 10);
}

static void describe_assert(ur_buf *text, const ur_site *site, const ur_sight *sight) {
  if (sight->kind == UR_SEE_DRAW) {
    ur_buf_printf(text, "%s has nothing to draw from: %s..%s is empty",
                  sight->function ? sight->function->name : "uniform",
                  show(sight->type, sight->a).text, show(sight->type, sight->b).text);
  } else if (site->function != site->event->function) {
    ur_buf_printf(text, "this call breaks a condition of %s: '%.*s' fails",
                  site->event->function->name, UR_QUOTED(sight->expr->span));
  } else {
    ur_buf_printf(text, "'%.*s' fails", UR_QUOTED(sight->expr->span));
  }
}

static void describe_shift(ur_buf *text, const ur_sight *sight) {
  ur_scalar type = sight->expr->type->scalar;
  // The count has been converted to the shifted type, which would hide its sign.
  const ur_expr *count = sight->expr->b;
  bool is_converted = count->is_implicit && count->kind == UR_EXPR_OP && count->op == UR_OP_CONVERT;
  ur_scalar written = {(is_converted ? count->a : count)->type->scalar.kind, type.bits};
  ur_buf_printf(text, "the count of this shift is %s, outside 0..%u, so x86 shifts by %u instead",
                show(written, sight->b).text, type.bits - 1U,
                (unsigned)sight->b & ur_shift_mask(type));
}

static void describe(ur_buf *text, ur_buf *detail, const ur_site *site, const ur_sight *sight) {
  const ur_expr *expr = sight->expr;
  switch (site->kind) {
  case UR_BUG_WRAPAROUND: ur_overflow_describe(text, detail, sight); break;
  case UR_BUG_SHIFT: describe_shift(text, sight); break;
  case UR_BUG_ASSERT: describe_assert(text, site, sight); break;
  case UR_BUG_DIVIDE:
    ur_buf_printf(text, "%s %s 0 divides by zero: '%.*s' is 0",
                  show(expr->type->scalar, sight->a).text, ur_op_symbol(expr->op),
                  UR_QUOTED(expr->b->span));
    break;
  case UR_BUG_INDEX:
    ur_buf_printf(text, "index %s is outside '%.*s', whose elements are 0..%u",
                  show(expr->b->type->scalar, sight->a).text, UR_QUOTED(expr->a->span),
                  (unsigned)sight->b - 1);
    break;
  default:
    ur_buf_printf(text, "%s returns %s, outside the %s..%s that it %s", sight->function->name,
                  show(sight->type, sight->value).text, show(sight->type, sight->a).text,
                  show(sight->type, sight->b).text,
                  sight->kind == UR_SEE_YIELDS ? "promises" : "claims to draw");
  }
}

static ur_status report(ur_checker *checker, const ur_traced *traced, const lookout *l,
                        const ur_replay *replay) {
  const ur_site *site = l->site;
  ur_bug bug = {site->kind, traced->subject, site->function, .span = site->span};
  UR_TRY(ur_replay_keep(&bug.witness, replay, checker, traced));
  ur_buf text = {0};
  ur_buf detail = {0};
  describe(&text, &detail, site, &l->sight);
  ur_replay_name_causes(&text, replay, traced, site->fails);
  bug.message = text.text;
  bug.detail = detail.text;
  ur_status status =
      text.failed || detail.failed ? ur_fail_memory(checker->diag) : ur_check_report(checker, bug);
  ur_buf_free(&text);
  ur_buf_free(&detail);
  return status;
}

ur_status ur_site_confirm(bool *is_confirmed, ur_checker *checker, const ur_traced *traced,
                          const ur_site *site, const ur_value *inputs) {
  lookout l = {.site = site};
  ur_draw_source last = traced->watch.opened ? UR_DRAWS_THEN_MIXED : UR_DRAWS_REAL;
  ur_status status = UR_OK;
  for (ur_draw_source source = 0; source <= last && status == UR_OK && !l.is_seen; source++) {
    ur_replay replay = {{see, &l}, .source = source, .most_turns = MOST_TURNS};
    l.replay = &replay;
    status = ur_replay_run(&replay, checker, traced, inputs);
    if (status == UR_OK && l.is_seen)
      status = report(checker, traced, &l, &replay);
    ur_replay_release(&replay);
  }
  *is_confirmed = l.is_seen;
  return status;
}
