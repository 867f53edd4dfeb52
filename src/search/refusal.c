#include "search/refusal.h"

#include <math.h>
#include <stdio.h>

#include "search/information.h"

// With this many bits beyond the unknown ones, a stray second solution is unlikely.
static const double MARGIN_BITS = 4;

enum { QUOTED_BYTES = 80 };

ur_status ur_refuse_too_few(const ur_problem *problem, double bits_observed, ur_diag *diag) {
  double unknown = ur_space_bits(problem->space);
  size_t seen = 0;
  for (size_t i = 0; i < problem->entry_count; i++)
    seen += problem->entries[i].kind == UR_ENTRY_SEEN;
  ur_diag_set(
      diag, UR_NOWHERE,
      "too few observations: they give %.1f bits of the %.0f that are unknown, so %.1f more "
      "bits are needed",
      bits_observed, unknown, unknown - bits_observed);
  if (bits_observed > 0)
    ur_diag_hint(diag, "about %.0f more observations like these would leave one answer",
                 ceil((unknown + MARGIN_BITS - bits_observed) * (double)seen / bits_observed));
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

static void format_duration(char *out, size_t size, double seconds) {
  static const struct {
    char name[8];
    double seconds;
  } units[] = {{"years", 365.25 * 86400}, {"days", 86400}, {"hours", 3600}, {"minutes", 60}};
  size_t unit = 0;
  while (unit + 1 < UR_COUNT_OF(units) && seconds < 2 * units[unit].seconds)
    unit++;
  double amount = seconds / units[unit].seconds;
  snprintf(out, size, amount < 1e6 ? "%.0f %s" : "%.0e %s", amount, units[unit].name);
}

static const char *remedy(const ur_space *space, bool has_structure) {
  if (ur_space_is_states(space))
    return has_structure ? "more observations, or ones that tell more each, would shorten it"
                         : "the step has no structure that a solver can use, unless its arithmetic "
                           "never overflows: bound the state with `in A..B`, or try --seeds";
  if (ur_space_advance(space))
    return space->axes.count == 1 ? "a narrower --within would shorten it"
                                  : "a narrower --within, or fewer unknowns, would shorten it";
  return space->axes.count && space->axes.items[0].kind == UR_AXIS_PARAM
             ? "a narrower range, as in --unknown NAME=A..B, would shorten it"
             : "a narrower --seeds would shorten it";
}

ur_status ur_refuse_too_long(const ur_problem *problem, double seconds, bool has_structure,
                             ur_diag *diag) {
  char duration[48] = "longer than can be reckoned";
  if (isfinite(seconds))
    format_duration(duration, sizeof duration, seconds);
  ur_diag_set(diag, UR_NOWHERE, "this search of %.0f unknown bits would take %s%s",
              ur_space_bits(problem->space), isfinite(seconds) ? "about " : "", duration);
  ur_diag_hint(diag, "%s; --force runs it anyway", remedy(problem->space, has_structure));
  return UR_ERR_LIMIT;
}

static ur_status admit_left_out(const ur_problem *problem, const ur_coverage *coverage,
                                ur_diag *diag) {
  ur_diag_hint(diag, "some cases were left out, with a chance of %.2g of holding the answer%s",
               coverage->miss_chance,
               problem->effort == UR_EFFORT_EXHAUSTIVE ? "" : "; --exhaustive goes on to them");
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
    return admit_left_out(problem, coverage, diag);
  ur_diag_hint(diag, "check it and the entries before it, %swhether the game drew in between",
               ur_space_is_states(problem->space) ? "and " : "the range searched, and ");
  return UR_NO;
}

ur_status ur_report_no_match(const ur_problem *problem, const ur_coverage *coverage,
                             ur_diag *diag) {
  ur_diag_set(diag, UR_NOWHERE, "the condition holds for no %s%s", ur_space_noun(problem->space),
              coverage->left_out ? " that was tried" : "");
  return coverage->left_out ? admit_left_out(problem, coverage, diag) : UR_NO;
}
