#include "search/refusal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "search/information.h"

// With this many bits beyond the unknown ones, a stray second solution is unlikely.
static const double MARGIN_BITS = 4;

enum { QUOTED_BYTES = 80 };

static double count_seen(const ur_problem *problem) {
  size_t seen = 0;
  for (size_t i = 0; i < problem->entry_count; i++)
    seen += problem->entries[i].kind == UR_ENTRY_SEEN;
  return (double)seen;
}

ur_status ur_refuse_too_few(const ur_problem *problem, double bits_observed, ur_diag *diag) {
  double unknown = ur_space_bits(problem->space);
  ur_diag_set(
      diag, UR_NOWHERE,
      "too few observations: they give %.1f bits of the %.0f that are unknown, so %.1f more "
      "bits are needed",
      bits_observed, unknown, unknown - bits_observed);
  if (bits_observed > 0)
    ur_diag_hint(
        diag, "about %.0f more observations like these would leave one answer",
        ceil((unknown + MARGIN_BITS - bits_observed) * count_seen(problem) / bits_observed));
  else
    ur_diag_hint(diag, "these hold whatever the %s is; note something that varies",
                 ur_space_noun(problem->space));
  return UR_ERR_LIMIT;
}

ur_status ur_refuse_too_wide(const ur_problem *problem, ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE,
              "%.0f bits are unknown, but no observations can give more than %.0f, so over a "
              "million %ss would fit alike",
              ur_space_bits(problem->space), ur_state_bits(problem), ur_space_noun(problem->space));
  ur_diag_hint(diag, "narrow the range, or look for the state with --all-states");
  return UR_ERR_LIMIT;
}

ur_duration ur_duration_of(double seconds) {
  static const struct {
    char name[8];
    double seconds;
  } units[] = {
      {"years", 365.25 * 86400}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};
  size_t unit = 0;
  while (unit + 1 < UR_COUNT_OF(units) && seconds < 2 * units[unit].seconds)
    unit++;
  double amount = seconds / units[unit].seconds;
  ur_duration out;
  snprintf(out.text, sizeof out.text, amount < 1e6 ? "%.0f %s" : "%.0e %s", amount,
           units[unit].name);
  return out;
}

static const char *remedy(const ur_space *space, bool has_structure) {
  if (ur_space_is_states(space))
    return has_structure ? "more observations, or ones that tell more each, would shorten it"
                         : "no solver can use this step with these observations; if its arithmetic "
                           "never overflows, bound the state with `in A..B`, or try --seeds";
  if (ur_space_advance(space))
    return space->axes.count == 1 ? "a narrower --within would shorten it"
                                  : "a narrower --within, or fewer unknowns, would shorten it";
  return space->axes.count && space->axes.items[0].kind == UR_AXIS_PARAM
             ? "a narrower range, as in --unknown NAME=A..B, would shorten it"
             : "a narrower --seeds would shorten it";
}

// A lone integer beside `buffer` that may be far larger than an index into it, or NULL.
static const ur_variable *unbounded_index(const ur_problem *problem, const ur_variable *buffer) {
  const ur_program *program = problem->start->program;
  for (uint32_t i = 0; i < program->variable_count; i++) {
    const ur_variable *variable = program->variables[i];
    if (variable->storage != UR_STORAGE_STATE || variable->type->cells != 1)
      continue;
    const ur_axis *axis = &problem->space->axes.items[variable->address];
    if (axis->type.kind != UR_FLOAT && ur_axis_last(axis) / 2 > buffer->type->cells)
      return variable;
  }
  return NULL;
}

ur_status ur_refuse_too_long(const ur_problem *problem, double seconds, bool has_structure,
                             ur_diag *diag) {
  char duration[48] = "longer than can be reckoned";
  if (isfinite(seconds))
    snprintf(duration, sizeof duration, "%s", ur_duration_of(seconds).text);
  ur_diag_set(diag, UR_NOWHERE, "this search of %.0f unknown bits would take %s%s",
              ur_space_bits(problem->space), isfinite(seconds) ? "about " : "", duration);
  ur_diag_hint(diag, "%s; --force runs it anyway", remedy(problem->space, has_structure));
  const ur_variable *buffer = ur_longest_state_array(problem->start->program), *index;
  if (!has_structure && ur_space_is_states(problem->space) && buffer &&
      (index = unbounded_index(problem, buffer)))
    ur_diag_hint(diag,
                 "if `%s` is a position in `%s`, declare its range, as in `%s in 0..%u`; otherwise "
                 "try --seeds; --force runs it anyway",
                 index->name, buffer->name, index->name, buffer->type->cells);
  return UR_ERR_LIMIT;
}

ur_status ur_refuse_too_rare(const ur_problem *problem, uint64_t found, double seconds,
                             ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE,
              "matches are rarer than expected, with %" PRIu64 " so far: the rest of this search "
              "of %.0f unknown bits would take about %s%s",
              found, ur_space_bits(problem->space), ur_duration_of(seconds).text,
              found ? "" : ", or far longer");
  ur_diag_hint(diag,
               "a lower --limit or a looser condition would shorten it; --force runs it anyway");
  return UR_ERR_LIMIT;
}

static ur_status admit_left_out(const ur_problem *problem, const ur_coverage *coverage,
                                const char *advice, ur_diag *diag) {
  ur_diag_hint(diag, "some cases were left out, with a chance of %.2g of holding the answer%s%s%s",
               coverage->miss_chance,
               problem->effort == UR_EFFORT_EXHAUSTIVE ? "" : "; --exhaustive goes on to them",
               *advice ? "; " : "", advice);
  return UR_ERR_LIMIT;
}

ur_status ur_report_no_fit(const ur_problem *problem, size_t fit, size_t unfit,
                           const ur_coverage *coverage, ur_diag *diag) {
  ur_span at = problem->entries[unfit - 1].span;
  int length = at.length < QUOTED_BYTES ? (int)at.length : QUOTED_BYTES;
  const char *text = at.source ? at.source->text + at.offset : "";
  char verdict[48];
  snprintf(verdict, sizeof verdict, coverage->left_out ? "found no %s that fits" : "no %s fits",
           ur_space_noun(problem->space));
  if (fit + 1 == unfit)
    ur_diag_set(diag, at, "%s: entry %zu, `%.*s`, is the first that makes it impossible", verdict,
                unfit, length, text);
  else
    ur_diag_set(diag, at,
                "%s: one of entries %zu to %zu, which end with `%.*s`, makes it impossible",
                verdict, fit + 1, unfit, length, text);
  if (coverage->left_out)
    return admit_left_out(problem, coverage, "--errors 1 allows one wrong entry", diag);
  ur_diag_hint(diag,
               "check it and the entries before it%s; --errors 1 allows one wrong entry, and a "
               "line `skip A..B` allows for unseen draws",
               ur_space_is_states(problem->space) ? "" : ", and the range searched");
  return UR_NO;
}

static const char *doubts_noun(const ur_doubts *d) {
  return !d->free_errors ? "gaps" : d->gap_count ? "gaps and errors" : "errors";
}

ur_status ur_refuse_doubts_too_few(const ur_doubts *d, ur_diag *diag) {
  double unknown = ur_space_bits(d->problem->space), left = fmax(d->bits_left, 0);
  if (d->bits_seen == 0 || (!d->gap_count && !d->free_errors))
    return ur_refuse_too_few(d->problem, d->bits_seen, diag);
  ur_diag_set(diag, UR_NOWHERE,
              "too few observations: they give %.1f bits, less %.1f for the %s, of the %.0f that "
              "are unknown, so %.1f more bits are needed",
              d->bits_seen, d->bits_seen - left, doubts_noun(d), unknown, unknown - left);
  ur_diag_hint(diag, "about %.0f more observations like these%s would leave one answer",
               ceil((unknown + MARGIN_BITS - d->bits_left) * count_seen(d->problem) / d->bits_seen),
               d->gap_count ? ", with no gap between them," : "");
  return UR_ERR_LIMIT;
}

ur_status ur_refuse_doubts_too_long(const ur_doubts *d, double seconds, ur_diag *diag) {
  ur_refuse_too_long(d->problem, seconds, true, diag);
  ur_diag_hint(diag,
               "that counts the %s; %s%smore observations in a row may shorten it, and "
               "--force runs it anyway",
               doubts_noun(d), d->gap_count ? "narrower gaps or " : "",
               d->free_errors ? "a lower --errors or " : "");
  return UR_ERR_LIMIT;
}

ur_status ur_refuse_doubts_too_thin(const ur_doubts *d, ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE,
              "too few observations: what the %s leave of them does not fix the %s", doubts_noun(d),
              ur_space_noun(d->problem->space));
  ur_diag_hint(diag, "add more in a row");
  return UR_ERR_LIMIT;
}

ur_status ur_report_doubts_no_fit(const ur_doubts *d, size_t fitted, const ur_coverage *coverage,
                                  ur_diag *diag) {
  const ur_problem *problem = d->problem;
  char verdict[48], allowed[64] = "", advice[128];
  snprintf(verdict, sizeof verdict, coverage->left_out ? "found no %s that fits" : "no %s fits",
           ur_space_noun(problem->space));
  if (d->errors)
    snprintf(allowed, sizeof allowed, " with at most %zu wrong %s", d->errors,
             d->errors == 1 ? "entry" : "entries");
  if (d->excess)
    ur_diag_set(diag, d->excess->span, "%s%s: entry %zu can never hold%s", verdict, allowed,
                (size_t)(d->excess - problem->entries) + 1, d->errors ? " either" : "");
  else if (fitted && !d->errors)
    ur_diag_set(diag, problem->entries[fitted].span,
                "%s, whatever the gaps' lengths: the best try fell at entry %zu", verdict,
                fitted + 1);
  else
    ur_diag_set(diag, UR_NOWHERE, "%s%s%s", verdict, allowed,
                d->gap_count ? ", whatever the gaps' lengths" : "");
  snprintf(advice, sizeof advice, "--errors %zu allows %s wrong entry, and %s", d->errors + 1,
           d->errors ? "one more" : "one",
           d->gap_count ? "a gap may be longer than you allowed"
                        : "a line `skip A..B` allows for unseen draws");
  if (coverage->left_out)
    return admit_left_out(problem, coverage, advice, diag);
  ur_diag_hint(diag, "%s", advice);
  return UR_NO;
}

ur_status ur_report_no_match(const ur_problem *problem, const ur_coverage *coverage,
                             ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "the condition holds for no %s%s", ur_space_noun(problem->space),
              coverage->left_out ? " that was tried" : "");
  return coverage->left_out ? admit_left_out(problem, coverage, "", diag) : UR_NO;
}
