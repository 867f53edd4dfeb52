// Counts a range of candidates, on all threads.
#include "base/share_out.h"
#include "sweep/exact/blocks.h"
#include "sweep/exact/engine.h"
#include "sweep/walk/pacing.h"

typedef struct {
  ur_exact *exact;
  uint64_t first; // The candidate that the job's numbers start from.
  ur_shared_job job;
} counting;

// One worker's stretch.
typedef struct {
  counting *whole;
  ur_counts *counts;
  ur_status refusal; // What `counts` last gave.
} share;

static ur_status count_block(void *context, const ur_code_block *block) {
  share *s = context;
  return s->refusal = ur_block_count(s->counts, block);
}

// Runs that use up the step budget can make one stretch take minutes.
static ur_status count_one(void *context, uint64_t number, ur_ending ending) {
  share *s = context;
  UR_TRY(s->refusal = ur_counts_add_ending(s->counts, ending, number, 1));
  return ending.fate == UR_FATE_STOPPED || number % 64 == 0 ? ur_check_pace(&s->whole->job) : UR_OK;
}

static ur_status count_stretch(void *context, unsigned worker, uint64_t first, uint64_t count,
                               ur_diag *diag) {
  counting *c = context;
  ur_crew_member *member = &c->exact->crew[worker];
  share s = {c, &member->counts, UR_OK};
  ur_ending_sink sink = {count_block, count_one, &s, &c->job.ended};
  ur_status status = ur_exact_pass(&member->worker, c->first + first, count, sink, diag);
  UR_TRY(ur_counts_explain(s.counts, s.refusal, c->exact->survey.expr, diag));
  if (s.counts->stopped)
    ur_exact_note_stop(&member->worker, s.counts->first_stopped);
  // The stretches before it are all taken, and will be finished.
  if (c->exact->first_stop < c->first + c->job.total)
    c->job.taken = c->job.total;
  return status;
}

static uint64_t unit_of_work(const ur_coder *coder) {
  if (!coder->kernel)
    return 1;
  return ur_layout_stretch(&coder->layout, ur_kernel_lanes(coder->kernel),
                           ur_kernel_seconds_each(coder->kernel));
}

uint64_t ur_exact_grain(const ur_exact *exact) { return unit_of_work(&exact->coder); }

static ur_status count_shares(counting *c, size_t most_values, ur_diag *diag) {
  ur_exact *exact = c->exact;
  for (unsigned i = 0; i < exact->crew_size; i++) {
    ur_counts_release(&exact->crew[i].counts);
    exact->crew[i].counts.most_values = most_values;
  }
  ur_status status = ur_share_out(&c->job, diag);
  exact->overrun = c->job.overrun * ((double)exact->total / (double)c->job.total);
  return status;
}

ur_status ur_exact_count_range(ur_counts *out, ur_exact *exact, uint64_t first, uint64_t count,
                               double most_seconds, const ur_host *host, ur_diag *diag) {
  counting c = {exact,
                first,
                {"counting", count, unit_of_work(&exact->coder), exact->crew_size, count_stretch,
                 &c, host, .most_seconds = most_seconds}};
  ur_diag why = {0};
  ur_status status = count_shares(&c, out->most_values, &why);
  if (status == UR_ERR_SYSTEM && exact->coder.kernel) {
    UR_TRY(ur_exact_drop_kernel(exact, &why, diag));
    return ur_exact_count_range(out, exact, first, count, most_seconds, host, diag);
  }
  if (status != UR_OK && diag)
    *diag = why;
  for (unsigned i = 0; i < exact->crew_size && status == UR_OK; i++)
    status = ur_counts_explain(out, ur_counts_merge(out, &exact->crew[i].counts),
                               exact->survey.expr, diag);
  return status;
}

ur_status ur_exact_count(ur_counts *out, ur_exact *exact, double most_seconds, ur_diag *diag) {
  return ur_exact_count_range(out, exact, 0, exact->total, most_seconds, exact->survey.problem.host,
                              diag);
}
