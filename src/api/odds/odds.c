// The command "odds": which distributions to work out.
#include "odds/odds.h"

#include <math.h>
#include <strings.h>

#include "api/assign.h"
#include "api/odds/report.h"
#include "api/out_file.h"
#include "api/searching.h"
#include "api/sharing.h"
#include "api/start.h"
#include "api/unknowns.h"
#include "base/workers.h"

// What the other basis may take when nobody asked for it.
static const double SPARE_SECONDS = 0.025;
// Over a larger state, even finding out that the real odds are dear takes longer than that.
enum { MOST_SPARE_CELLS = 64 };
static const uint64_t MOST_SAMPLES = 1000000000000;

static ur_status check_start_point(ur_query *query) {
  if (ur_names_unknowns(query) || !(ur_has(query, "seed") || ur_has(query, "state")))
    return UR_OK;
  ur_diag *diag = &query->diag;
  ur_diag_set(diag, UR_NOWHERE, "--%s is a start point, and ideal draws have no use for one",
              ur_has(query, "seed") ? "seed" : "state");
  if (!ur_has(query, "samples")) {
    ur_diag_hint(diag, "add --within A..B for the odds over the steps that follow it");
    return UR_ERR_INPUT;
  }
  ur_diag_hint(diag, "--sample-seed N chooses the samples");
  ur_host_warn(&query->host, diag);
  return UR_OK;
}

// For "journal" and "shard", which go through the candidates of one count.
static ur_status check_one_count(ur_query *query, const char *name) {
  if (!ur_has(query, name))
    return UR_OK;
  UR_TRY(ur_option_excludes(query, name, "samples"));
  if (ur_option_excludes(query, name, "vs") != UR_OK) {
    ur_diag_hint(&query->diag, "count each variant by itself, with --set and a journal of its own");
    return UR_ERR_INPUT;
  }
  if (ur_names_unknowns(query))
    return UR_OK;
  ur_diag_set(&query->diag, UR_NOWHERE, "--%s needs a search space, and ideal draws have none",
              name);
  ur_diag_hint(&query->diag, "give --seeds A..B, --within A..B, --unknown NAME or --all-states");
  return UR_ERR_INPUT;
}

static ur_status check_options(ur_query *query) {
  UR_TRY(check_one_count(query, "shard"));
  UR_TRY(check_one_count(query, "journal"));
  UR_TRY(ur_option_excludes(query, "both", "shard"));
  UR_TRY(ur_option_needs(query, "sample-seed", "samples"));
  UR_TRY(ur_option_excludes(query, "both", "vs"));
  UR_TRY(ur_option_excludes(query, "both", "samples"));
  UR_TRY(ur_option_excludes(query, "both", "unknown"));
  UR_TRY(check_start_point(query));
  return ur_check_out_file(query);
}

static ur_status read_given(ur_odds_report *report) {
  ur_session *session = report->session;
  UR_TRY(ur_session_expression(&report->given, session, "given"));
  const ur_type *type = report->given ? report->given->type : NULL;
  if (!type || ur_is_bool(type))
    return UR_OK;
  ur_diag_set(session->diag, report->given->span,
              "a condition must be true or false, but this is %s", type->name);
  ur_diag_hint(session->diag, "compare it with what you want, using == or <");
  return UR_ERR_INPUT;
}

// NULL when there is no memory.
static const char *keep_text(ur_query *query, ur_buf *text) {
  const char *kept = text->failed ? NULL : ur_arena_string(&query->work, text->text, text->length);
  ur_buf_free(text);
  return kept;
}

static void describe_states(ur_buf *out, const ur_space *space) {
  ur_u128 last = 0;
  bool is_counted = ur_space_last(&last, space) && last + 1 != 0;
  if (is_counted && (last < 1 << 16 || (last & (last + 1))))
    ur_buf_printf(out, "all %s states",
                  ur_integer_format((ur_integer){.magnitude = last + 1}, 10).text);
  else if (is_counted)
    ur_buf_printf(out, "all 2^%u states", ur_bit_length(last));
  else
    ur_buf_puts(out, "all states");
}

static void describe_space(ur_buf *out, const ur_query *query, const ur_space *space) {
  static const char *const parts[][2] = {
      {"unknown", "each value of"}, {"seeds", "seeds"}, {"within", "advances"}};
  if (ur_space_is_states(space))
    describe_states(out, space);
  else if (ur_axis_of(space, UR_AXIS_STATE))
    ur_buf_puts(out, "all states");
  for (size_t i = 0; i < UR_COUNT_OF(parts); i++)
    for (const ur_setting *at = NULL; (at = ur_next_setting(query, parts[i][0], at));) {
      ur_buf_puts(out, out->length ? " and " : "");
      if (strcmp(parts[i][0], "seeds") == 0 && strcasecmp(at->value, "all") == 0)
        ur_buf_puts(out, "all seeds");
      else
        ur_buf_printf(out, "%s %s", parts[i][1], at->value);
    }
  if (ur_has(query, "seed"))
    ur_buf_printf(out, " from seed %s", ur_text_of(query, "seed"));
  else if (ur_has(query, "state"))
    ur_buf_puts(out, " from the given state");
  else if (!ur_axis_of(space, UR_AXIS_STATE) && !ur_axis_of(space, UR_AXIS_SEED))
    ur_buf_puts(out, " from the initial state");
}

static const char *describe_basis(ur_query *query, const ur_odds_question *question) {
  if (!question->space)
    return "ideal draws";
  ur_buf text = {0};
  describe_space(&text, query, question->space);
  if (question->shard.count)
    ur_buf_printf(&text, ", shard %u/%u only", question->shard.index, question->shard.count);
  return keep_text(query, &text);
}

static void release_case(ur_odds_case *of) {
  ur_distribution_release(&of->odds);
  mpz_clears(of->whole, of->weight, NULL);
  mpq_clears(of->mean, of->variance, NULL);
}

static ur_status work_out(ur_distribution *out, const ur_odds_report *report,
                          const ur_odds_question *question, ur_diag *diag) {
  if (report->samples)
    return ur_odds_sample(out, question, report->samples, report->sample_seed, diag);
  return question->space ? ur_odds_real(out, question, diag) : ur_odds_ideal(out, question, diag);
}

// The report gains a case only on success.
static ur_status add_case(ur_odds_report *report, const ur_odds_question *question,
                          const char *title, ur_diag *diag) {
  if (question->member)
    return question->space ? ur_odds_serve(question, diag) : UR_OK;
  ur_odds_case *added = &report->cases[report->count];
  *added = (ur_odds_case){.is_real = question->space != NULL};
  added->title = title ? title : added->is_real ? "real" : "ideal";
  added->over = describe_basis(report->session->query, question);
  if (!added->over)
    return ur_fail_memory(diag);
  ur_distribution_init(&added->odds, report->expr->type);
  mpz_inits(added->whole, added->weight, NULL);
  mpq_inits(added->mean, added->variance, NULL);
  ur_status status = work_out(&added->odds, report, question, diag);
  if (status != UR_OK) {
    release_case(added);
    return status;
  }
  ur_odds_summarise(added);
  report->count++;
  return UR_OK;
}

static ur_status vary_params(ur_machine *machine, ur_session *session, const ur_space *space,
                             const ur_setting *setting) {
  ur_span text;
  UR_TRY(ur_setting_span(&text, session->query, setting));
  ur_assignment params;
  UR_TRY(ur_assignment_init(&params, session, UR_STORAGE_PARAM, machine->cells));
  UR_TRY(ur_assign_text(&params, text));
  for (size_t i = 0; space && i < space->axes.count; i++)
    if (space->axes.items[i].kind == UR_AXIS_PARAM && params.is_set[space->axes.items[i].address])
      return UR_FAIL(session->diag, UR_ERR_INPUT, text, "--vs cannot set what --unknown names");
  return ur_machine_restart(machine, session->diag);
}

// With `only_check`, it reads the setting and works nothing out.
static ur_status add_variant(ur_odds_report *report, ur_odds_question question,
                             const ur_setting *setting, bool only_check) {
  ur_session *session = report->session;
  ur_machine machine;
  UR_TRY(ur_machine_clone(&machine, &session->machine, session->diag));
  machine.host = session->machine.host;
  question.start = &machine;
  ur_status status = vary_params(&machine, session, question.space, setting);
  if (status == UR_OK && !only_check)
    status = add_case(report, &question, setting->value, session->diag);
  ur_machine_release(&machine);
  if (status == UR_NO)
    ur_diag_hint(session->diag, "that is with --vs %s", setting->value);
  return status;
}

static ur_status add_variants(ur_odds_report *report, const ur_odds_question *question,
                              bool only_check) {
  ur_query *query = report->session->query;
  size_t count = 1;
  for (const ur_setting *at = NULL; (at = ur_next_setting(query, "vs", at));) {
    if (++count > UR_MOST_COMPARED)
      return UR_FAIL(&query->diag, UR_ERR_INPUT, UR_NOWHERE, "--vs may be given at most %d times",
                     UR_MOST_COMPARED - 1);
    UR_TRY(add_variant(report, *question, at, only_check));
  }
  return UR_OK;
}

static unsigned effects_of(const ur_odds_report *report) {
  return ur_expr_effects(report->expr) | (report->given ? ur_expr_effects(report->given) : 0);
}

static bool wants_other_basis(const ur_odds_report *report) {
  const ur_query *query = report->session->query;
  if (ur_has(query, "both"))
    return true;
  if (!report->cases[0].is_real && report->session->program->state_end > MOST_SPARE_CELLS)
    return false;
  unsigned effects = effects_of(report);
  return ur_has(query, "table") && !ur_has(query, "vs") && !ur_has(query, "unknown") &&
         !ur_has(query, "shard") && !report->samples && (effects & UR_DRAWS) &&
         (effects & UR_READS_STATE);
}

// Stands between the engine and the host, for work that may be given up.
typedef struct {
  const ur_host *host;
  double deadline;
  bool is_late;
} minder;

static bool mind(void *context, const ur_work *work) {
  minder *watch = context;
  watch->is_late = ur_seconds() > watch->deadline;
  return !watch->is_late && ur_host_poll(watch->host, *work, NULL) == UR_OK;
}

// The first answer stands whatever becomes of this one.
static ur_status add_other_basis(ur_odds_report *report, ur_odds_question question) {
  ur_session *session = report->session;
  bool is_asked = ur_has(session->query, "both");
  minder watch = {question.host, is_asked ? INFINITY : ur_seconds() + SPARE_SECONDS, false};
  ur_host quiet = {.context = &watch, .proceed = mind}; // Warnings have been given once.
  question.host = &quiet;
  question.most_seconds = is_asked ? 0 : SPARE_SECONDS;
  question.force &= is_asked;
  question.cluster = is_asked ? question.cluster : NULL;
  question.offload = is_asked ? question.offload : NULL;
  ur_diag why = {0};
  ur_space states = {0};
  ur_status status = UR_OK;
  if (!question.space && session->program->state_end == 0)
    status = UR_FAIL(&why, UR_ERR_INPUT, UR_NOWHERE, "%s has no state", session->program->name);
  else if (!question.space)
    status = ur_space_of_states(&states, session->program, &why);
  question.space = question.space ? NULL : &states;
  if (status == UR_OK)
    status = add_case(report, &question, NULL, &why);
  ur_space_release(&states);
  report->has_other = status == UR_OK;
  if ((status == UR_ERR_CANCELLED && !watch.is_late) || status == UR_ERR_MEMORY ||
      question.member) {
    *session->diag = why;
    return status;
  }
  if (status != UR_OK && (is_asked || status == UR_NO)) {
    ur_diag warning;
    ur_diag_set(&warning, UR_NOWHERE, "there are no odds over %s: %s",
                question.space ? "the real states" : "ideal draws", why.message);
    ur_host_warn(&session->query->host, &warning);
  }
  return UR_OK;
}

static void offer_samples(ur_diag *diag) {
  if (strstr(diag->hint, "--samples"))
    return;
  ur_diag before = *diag;
  ur_diag_hint(diag, "%s%s--samples 1e6 gives an estimate", before.hint, *before.hint ? "; " : "");
}

static ur_status add_base(ur_odds_report *report, ur_odds_question question) {
  ur_query *query = report->session->query;
  ur_shard_place place = {0};
  question.place = &place;
  question.journal = ur_text_of(query, "journal");
  UR_TRY(ur_option_shard(&question.shard, query));
  if (question.journal)
    UR_TRY(ur_journal_prepare(&question.fingerprint, report->session));
  ur_status status = add_case(report, &question, ur_has(query, "vs") ? "base" : NULL, &query->diag);
  if (question.shard.count) {
    ur_add_bool(query->answer, "complete", false);
    ur_add_shard(query, question.shard, &place, status == UR_OK);
  }
  return status;
}

static ur_status add_cases(ur_odds_report *report, const ur_space *space) {
  ur_session *session = report->session;
  ur_query *query = session->query;
  ur_odds_question question = {.start = &session->machine,
                               .given = report->given,
                               .expr = report->expr,
                               .space = space,
                               .step = session->step,
                               .force = ur_has(query, "force"),
                               .cluster = query->cluster,
                               .member = query->member,
                               .host = &query->host,
                               .offload = query->offload};
  UR_TRY(ur_start_threads(&question.threads, session));
  UR_TRY(add_variants(report, &question, true));
  UR_TRY(add_base(report, question));
  UR_TRY(add_variants(report, &question, false));
  return wants_other_basis(report) ? add_other_basis(report, question) : UR_OK;
}

static ur_status answer(ur_odds_report *report, const ur_space *space) {
  ur_query *query = report->session->query;
  ur_status status = add_cases(report, space);
  if (query->member) // It has no answer of its own.
    return status;
  if (status == UR_ERR_LIMIT && !report->samples)
    offer_samples(&query->diag);
  UR_TRY(status);
  ur_odds_add_cases(query->answer, report);
  if (ur_has(query, "table"))
    UR_TRY(ur_odds_add_table(query->answer, report));
  // A file must not depend on how fast the machine was.
  bool is_by_luck = report->has_other && !ur_has(query, "both");
  return ur_has(query, "o") ? ur_odds_write_file(report, is_by_luck ? 1 : report->count) : UR_OK;
}

static ur_status answer_over_space(ur_odds_report *report) {
  ur_session *session = report->session;
  if (ur_has(session->query, "all-states") && session->program->state_end == 0) {
    ur_diag_set(session->diag, UR_NOWHERE, "%s has no state", session->program->name);
    ur_diag_hint(session->diag, "drop --all-states for the odds over ideal draws");
    return UR_ERR_INPUT;
  }
  ur_space space;
  ur_status status = ur_unknowns_read(&space, session);
  bool has_start = space.has_seed || space.state || ur_axis_of(&space, UR_AXIS_SEED) ||
                   ur_axis_of(&space, UR_AXIS_STATE) || ur_space_advance(&space);
  if (status == UR_OK && !has_start) // For its warning.
    status = ur_start_point(session, effects_of(report) & UR_READS_STATE);
  if (status == UR_OK)
    status = answer(report, &space);
  ur_space_release(&space);
  return status;
}

static ur_status odds(ur_session *session) {
  ur_query *query = session->query;
  ur_odds_report report = {.session = session, .sample_seed = 1};
  UR_TRY(ur_option_count(&report.samples, query, "samples", 1, MOST_SAMPLES));
  UR_TRY(ur_option_count(&report.sample_seed, query, "sample-seed", 0, UINT64_MAX));
  UR_TRY(read_given(&report));
  UR_TRY(ur_session_expression(&report.expr, session, "expr"));
  UR_TRY(ur_needs_scalar(report.expr, "an outcome", session->diag));
  UR_TRY(ur_session_start(session));
  ur_status status = ur_names_unknowns(query) ? answer_over_space(&report) : answer(&report, NULL);
  for (size_t i = 0; i < report.count; i++)
    release_case(&report.cases[i]);
  return status;
}

ur_status ur_answer_odds(ur_query *query) {
  UR_TRY(check_options(query));
  return ur_with_session(query, odds);
}
