#include "odds/spread.h"

#include <math.h>

#include "base/workers.h"
#include "cluster/lead.h"
#include "odds/from_counts.h"
#include "search/identity.h"

// Until then some members may still be getting ready, and the pace says little.
static const double TRIAL_SECONDS = 15;

static void write_identity(ur_buf *out, const ur_odds_question *question, const ur_space *space) {
  ur_problem problem = {.start = question->start, .step = question->step, .space = space};
  ur_buf_puts(out, "odds\n");
  ur_identity_across_hosts(out, &problem);
}

static void write_counts(ur_buf *out, const ur_counts *counts) {
  ur_put_number(out, counts->excluded);
  ur_put_number(out, counts->stopped);
  ur_put_number(out, counts->first_stopped);
  for (size_t i = 0; i < counts->slot_count; i++) {
    if (counts->slots[i].count) {
      ur_put_wide(out, counts->slots[i].value);
      ur_put_number(out, counts->slots[i].count);
    }
  }
}

static uint64_t read_part(uint64_t *left, ur_reader *in) {
  uint64_t part = ur_get_up_to(in, *left);
  *left -= part;
  return part;
}

// UR_NO unless every candidate of the report is counted once.
static ur_status read_counts(ur_counts *out, ur_report report) {
  ur_reader *in = &report.findings;
  uint64_t left = (uint64_t)(report.last - report.first) + 1;
  out->excluded = read_part(&left, in);
  out->stopped = read_part(&left, in);
  out->first_stopped = ur_get_up_to(in, (uint64_t)report.last);
  in->is_bad |= out->stopped && out->first_stopped < report.first;
  UR_TRY(ur_counts_reserve(out, in->left / (sizeof(ur_value) + sizeof(uint64_t))));
  while (in->left && !in->is_bad) {
    ur_value value = ur_get_wide(in);
    UR_TRY(ur_counts_add(out, value, read_part(&left, in)));
  }
  return ur_read_exactly(in) && left == 0 ? UR_OK : UR_NO;
}

typedef struct {
  ur_ledger *ledger;
  double started, overrun;
} leader;

static ur_status record(void *context, ur_report report, ur_diag *diag) {
  ur_ledger *ledger = ((leader *)context)->ledger;
  ur_counts counts = {.most_values = ledger->counts.most_values};
  ur_status status = ur_counts_explain(&counts, read_counts(&counts, report), ledger->expr, diag);
  if (status == UR_OK)
    status = ur_ledger_accept(ledger, (ur_range){report.first, report.last}, &counts, diag);
  ur_counts_release(&counts);
  return status;
}

static ur_status watch(void *context, double done, double pace, ur_diag *diag) {
  (void)done;
  leader *l = context;
  const ur_ledger *ledger = l->ledger;
  double total = (double)(ledger->range.high - ledger->range.low) + 1;
  double spent = ur_seconds() - l->started, left = total - (double)ledger->counted;
  // One member's pace swings widely, so it takes a clear overrun.
  if (ledger->most_seconds > 0 && spent > TRIAL_SECONDS && pace > 0 &&
      left / pace > 2 * ledger->most_seconds && left / done * spent > ledger->most_seconds) {
    l->overrun = spent + left / pace;
    return UR_ERR_LIMIT;
  }
  return ur_host_poll(ledger->host, (ur_work){"counting", total - left, total, 0}, diag);
}

static ur_status list_holes(ur_backlog *out, const ur_ledger *ledger, ur_diag *diag) {
  ur_range hole;
  for (ur_u128 from = 0; ur_ledger_hole(&hole, ledger, from); from = hole.high + 1)
    if (!ur_backlog_add(out, hole.low, hole.high))
      return ur_fail_memory(diag);
  return UR_OK;
}

ur_status ur_ledger_lead(double *overrun, ur_ledger *ledger, const ur_odds_question *question,
                         const ur_space *space, ur_diag *diag) {
  if (!question->cluster || ur_ledger_seconds(ledger) < UR_WORTH_CLUSTER_SECONDS)
    return ur_ledger_fill(ledger, diag);
  leader l = {ledger, ur_seconds(), 0};
  ur_backlog backlog = {0};
  ur_buf identity = {0};
  write_identity(&identity, question, space);
  ur_job job = {identity.text, &backlog, record, NULL, watch, &l, ledger->host};
  ur_diag why = {0};
  ur_status status = identity.failed ? ur_fail_memory(&why) : list_holes(&backlog, ledger, &why);
  if (status == UR_OK)
    status = ur_lead(question->cluster, &job, &why);
  // A member gives no reason when one range alone would take too long.
  *overrun = status == UR_ERR_LIMIT && !why.message[0] && l.overrun == 0 ? INFINITY : l.overrun;
  if (status != UR_OK && diag)
    *diag = why;
  ur_buf_free(&identity);
  ur_backlog_release(&backlog);
  return status;
}

static ur_status count_range(void *context, ur_u128 first, uint64_t *count, ur_buf *findings,
                             ur_diag *diag) {
  const ur_ledger *ledger = context;
  if (first > ledger->range.high || *count - 1 > ledger->range.high - first)
    return UR_FAIL(diag, UR_ERR_SYSTEM, UR_NOWHERE, "it was handed candidates that do not exist");
  ur_counts counts = {.most_values = UR_MOST_OUTCOMES};
  *diag = (ur_diag){0};
  ur_status status = ur_ledger_count(&counts, ledger, (ur_range){first, first + *count - 1}, diag);
  if (status == UR_OK)
    write_counts(findings, &counts);
  else
    *count = 0;
  ur_counts_release(&counts);
  return status;
}

static ur_status serve(ur_exact *exact, const ur_odds_question *question, ur_diag *diag) {
  UR_TRY(ur_exact_load(exact, diag));
  uint64_t total = ur_exact_total(exact);
  ur_ledger ledger = {.exact = exact,
                      .expr = question->expr,
                      .host = question->host,
                      .range = {0, total - 1},
                      .most_seconds = ur_odds_patience(question)};
  ur_service service = {(double)total / ur_exact_seconds(exact), ur_exact_grain(exact), count_range,
                        &ledger};
  return ur_member_serve(question->member, &service, diag);
}

ur_status ur_odds_serve_space(const ur_odds_question *question, const ur_space *space,
                              ur_diag *diag) {
  ur_buf identity = {0};
  write_identity(&identity, question, space);
  bool has_memory = !identity.failed;
  bool is_asked = has_memory && ur_member_is_asked(question->member, identity.text);
  ur_buf_free(&identity);
  if (!is_asked)
    return has_memory ? UR_OK : ur_fail_memory(diag);
  ur_exact_question over = ur_odds_over(question, space);
  ur_exact *exact;
  UR_TRY(ur_exact_new(&exact, &over, (ur_exact_options){0}, diag));
  ur_status status = serve(exact, question, diag);
  ur_exact_free(exact);
  return status;
}
