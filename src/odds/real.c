// The exact odds over a search space.
#include <math.h>
#include <unistd.h>

#include "odds/from_counts.h"
#include "odds/resume.h"
#include "odds/spread.h"
#include "odds/whole_space.h"
#include "search/legend.h"
#include "search/refusal.h"

enum { SMALL_SPACE_BITS = 10 };

// A closed form is tried first for a sweep that would take longer.
static const double SHORT_SWEEP_SECONDS = 3;

typedef struct {
  const ur_odds_question *question;
  ur_survey survey;
  ur_whole_space whole;
  bool is_traced;
  ur_space space; // Without what nothing reads.
  ur_exact *exact;
  ur_ledger ledger;
  double overrun; // How long a cluster would take, at a pace that was too slow.
} reckoning;

static ur_status narrow_space(reckoning *r, ur_diag *diag) {
  const ur_space *space = r->question->space;
  r->space = (ur_space){.has_seed = space->has_seed, .seed = space->seed, .state = space->state};
  for (size_t i = 0; i < space->axes.count; i++)
    if (!UR_LIST_PUSH(&r->space.axes, space->axes.items[i]))
      return ur_fail_memory(diag);
  if (ur_space_bits(space) <= SMALL_SPACE_BITS || ur_space_advance(space))
    return UR_OK;
  ur_exact_question over = ur_odds_over(r->question, space);
  UR_TRY(ur_survey_init(&r->survey, &over, diag));
  ur_status status = ur_whole_space_trace(&r->whole, &r->survey, diag);
  r->is_traced = status == UR_OK;
  if (r->is_traced)
    return ur_whole_space_narrow(&r->space, &r->whole, diag);
  return status == UR_ERR_LIMIT ? UR_OK : status;
}

// From the seconds that one machine would take.
static double on_cluster(const reckoning *r, double seconds) {
  return fmax(r->overrun, r->question->cluster ? seconds / r->question->cluster->power : seconds);
}

static double seconds_left(const reckoning *r) {
  return on_cluster(r, ur_exact_total(r->exact) ? ur_ledger_seconds(&r->ledger)
                                                : ur_exact_seconds(r->exact));
}

static bool is_too_long(const reckoning *r) {
  double patience = ur_odds_patience(r->question);
  return !ur_exact_total(r->exact) || (patience > 0 && seconds_left(r) > patience);
}

static ur_status refuse(const reckoning *r, ur_diag *diag) {
  double seconds = seconds_left(r);
  ur_diag_set(diag, r->question->expr->span, "counting this over %s2^%.3g %ss would take %s%s",
              r->question->shard.count ? "a shard of " : "", ur_space_bits(&r->space),
              ur_space_noun(&r->space), isfinite(seconds) ? "about " : "",
              isfinite(seconds) ? ur_duration_of(seconds).text : "longer than can be reckoned");
  ur_diag_hint(diag, "estimate it with --samples N, or count a smaller space, as in --seeds A..B%s",
               ur_exact_total(r->exact) ? "; --force runs it anyway" : "");
  if (r->question->shard.count)
    ur_diag_hint(diag, "use more shards, or none, since only the whole may have a closed form; "
                       "--samples N estimates the whole, and --force runs it anyway");
  return UR_ERR_LIMIT;
}

// That the condition never holds in one shard says nothing of the whole, and so is no failure.
static ur_status sum_up(ur_distribution *out, reckoning *r, ur_diag *diag) {
  const ur_counts *counts = &r->ledger.counts;
  if (r->question->shard.count && counts->excluded == r->ledger.counted) {
    mpq_set_ui(out->given, 0, 1);
    return UR_OK;
  }
  if (counts->stopped)
    UR_TRY(ur_exact_explain_stop(&out->first_error, r->exact, counts->first_stopped, diag));
  return ur_distribution_of_counts(out, counts, r->ledger.counted, r->question->given, diag);
}

static ur_status resume(reckoning *r, ur_diag *diag) {
  if (!r->question->journal || r->ledger.journal)
    return UR_OK;
  return ur_ledger_resume(&r->ledger, r->question, &r->space, diag);
}

static ur_status sweep(ur_distribution *out, reckoning *r, ur_diag *diag) {
  ur_range hole;
  bool runs = ur_ledger_hole(&hole, &r->ledger, 0) || r->ledger.counts.stopped;
  if (runs && !is_too_long(r))
    UR_TRY(ur_exact_load(r->exact, diag));
  if (is_too_long(r))
    return refuse(r, diag);
  UR_TRY(resume(r, diag));
  ur_status status = ur_ledger_lead(&r->overrun, &r->ledger, r->question, &r->space, diag);
  if (status == UR_ERR_CANCELLED && r->ledger.journal)
    ur_diag_hint(diag, "run the same command again to go on from the journal '%s'",
                 r->question->journal);
  if (status != UR_OK)
    return status == UR_ERR_LIMIT && is_too_long(r) ? refuse(r, diag) : status;
  return sum_up(out, r, diag);
}

// A closed form tells nothing of a part, so a shard is always swept.
static ur_status sweep_shard(ur_distribution *out, reckoning *r, ur_diag *diag) {
  const ur_odds_question *question = r->question;
  if (!ur_exact_total(r->exact))
    return UR_FAIL(diag, UR_ERR_INPUT, UR_NOWHERE,
                   "--shard cannot cut up a count of 2^64 candidates or more");
  UR_TRY(
      ur_shard_locate(question->place, question->shard, question->start->program, &r->space, diag));
  r->ledger.range = question->place->numbers;
  if (question->place->is_empty || (question->journal && access(question->journal, F_OK) == 0))
    UR_TRY(resume(r, diag));
  return question->place->is_empty ? sum_up(out, r, diag) : sweep(out, r, diag);
}

// A journal that exists is read first, since it may leave little to do.
static ur_status reckon_whole(ur_distribution *out, reckoning *r, ur_diag *diag) {
  if (r->question->journal && access(r->question->journal, F_OK) == 0)
    UR_TRY(resume(r, diag));
  if (r->is_traced && (is_too_long(r) || seconds_left(r) > SHORT_SWEEP_SECONDS)) {
    ur_status status = ur_whole_space_count(out, &r->whole, diag);
    if (status != UR_ERR_LIMIT)
      return status;
  }
  return sweep(out, r, diag);
}

static ur_status reckon(ur_distribution *out, reckoning *r, ur_diag *diag) {
  UR_TRY(narrow_space(r, diag));
  ur_exact_question over = ur_odds_over(r->question, &r->space);
  UR_TRY(ur_exact_new(&r->exact, &over, (ur_exact_options){0}, diag));
  r->ledger = (ur_ledger){.exact = r->exact,
                          .expr = r->question->expr,
                          .host = r->question->host,
                          .range = {0, ur_exact_total(r->exact) - 1},
                          .most_seconds = ur_odds_patience(r->question),
                          .counts.most_values = UR_MOST_OUTCOMES};
  return r->question->shard.count ? sweep_shard(out, r, diag) : reckon_whole(out, r, diag);
}

ur_status ur_odds_real(ur_distribution *out, const ur_odds_question *question, ur_diag *diag) {
  reckoning r = {.question = question};
  ur_status status = reckon(out, &r, diag);
  ur_status closed = ur_journal_close(r.ledger.journal, status == UR_OK ? diag : NULL);
  ur_ledger_release(&r.ledger);
  ur_exact_free(r.exact);
  ur_space_release(&r.space);
  ur_whole_space_release(&r.whole);
  ur_survey_release(&r.survey);
  return status == UR_OK ? closed : status;
}

// Rank 0 may count the whole space, or only what is read of it.
ur_status ur_odds_serve(const ur_odds_question *question, ur_diag *diag) {
  UR_TRY(ur_odds_serve_space(question, question->space, diag));
  reckoning r = {.question = question};
  ur_status status = narrow_space(&r, diag);
  if (status == UR_OK)
    status = ur_odds_serve_space(question, &r.space, diag);
  ur_space_release(&r.space);
  ur_whole_space_release(&r.whole);
  ur_survey_release(&r.survey);
  return status;
}
