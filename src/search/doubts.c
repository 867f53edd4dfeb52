#include "search/doubts.h"

#include <math.h>

#include "search/information.h"
#include "search/search.h"

// Saving or restoring one cell.
static const double CELL_SECONDS = 1e-9;
// Fewer expected runs than this cost nothing worth adding up.
static const double NEGLIGIBLE = 1e-30;

// log2 of how many times more candidates fit when some entries may be wrong. Letting an entry of b
// bits be wrong adds 2^b - 1 for each that fits it; `sums[k]` adds up the products of k such terms.
static double error_bits(const ur_doubts *d, size_t from, size_t to) {
  long double sums[UR_MAX_ERRORS + 1] = {1}, total = 0;
  for (size_t i = from; i < to && d->free_errors; i++) {
    long double odds = exp2(fmin(d->bits[i], 128)) - 1;
    for (size_t k = d->free_errors; k > 0; k--)
      sums[k] += sums[k - 1] * odds;
  }
  for (size_t k = 0; k <= d->free_errors; k++)
    total += sums[k];
  return (double)log2l(total);
}

static double gain_of(const ur_doubts *d, size_t i) {
  return d->bits[i] - log2(ur_gap_choices(&d->problem->entries[i]));
}

double ur_doubts_net_bits(const ur_doubts *d, size_t from, size_t to) {
  double bits = -error_bits(d, from, to);
  for (size_t i = from; i < to; i++)
    bits += gain_of(d, i);
  return bits;
}

// log2 of the number of totals that these entries' gaps can have.
static double spread_bits(const ur_doubts *d, size_t from, size_t to) {
  double totals = 1;
  for (size_t i = from; i < to; i++)
    totals += ur_gap_choices(&d->problem->entries[i]) - 1;
  return log2(totals);
}

// Lengths with one total count once. So beside the most telling run of entries, gaps never cost
// more than their totals do.
static double bits_left(const ur_doubts *d) {
  size_t count = d->problem->entry_count, from = 0, best_from = 0, best_to = 0;
  double sum = 0, best = 0;
  for (size_t i = 0; i < count; i++) {
    sum += gain_of(d, i);
    if (sum <= 0) {
      sum = 0;
      from = i + 1;
    } else if (sum > best) {
      best = sum;
      best_from = from;
      best_to = i + 1;
    }
  }
  double by_run = ur_doubts_net_bits(d, best_from, best_to) - spread_bits(d, 0, best_from) -
                  spread_bits(d, best_to, count);
  return fmax(by_run, ur_doubts_net_bits(d, 0, count));
}

ur_status ur_doubts_measure(ur_doubts *d, const ur_problem *problem, size_t errors, ur_diag *diag) {
  *d = (ur_doubts){.problem = problem, .errors = errors, .free_errors = errors};
  d->bits = calloc(problem->entry_count, sizeof *d->bits);
  d->impossible = calloc(problem->entry_count, sizeof *d->impossible);
  if (!d->bits || !d->impossible)
    return ur_fail_memory(diag);
  UR_TRY(ur_information_each(d->bits, problem, diag));
  for (size_t i = 0; i < problem->entry_count; i++) {
    d->gap_count += ur_entry_is_gap(&problem->entries[i]);
    d->impossible[i] = isinf(d->bits[i]);
    if (!d->impossible[i]) {
      d->bits_seen += d->bits[i];
      continue;
    }
    d->bits[i] = 0;
    if (d->free_errors)
      d->free_errors--;
    else if (!d->excess)
      d->excess = &problem->entries[i];
  }
  d->bits_left = bits_left(d);
  return UR_OK;
}

void ur_doubts_release(ur_doubts *doubts) {
  for (size_t i = 0; i < doubts->landings.count; i++)
    free(doubts->landings.items[i].places);
  UR_LIST_FREE(&doubts->landings);
  free(doubts->bits);
  free(doubts->impossible);
}

double ur_doubts_replay_seconds(const ur_doubts *d, size_t from, size_t sure) {
  const ur_problem *problem = d->problem;
  double places = 1, totals = 1, runs = 0, copies = 1;
  size_t spare = d->free_errors;
  bool jumps = false; // Over the last gap, to just the places from which these entries hold.
  for (size_t i = from; i < problem->entry_count && places > NEGLIGIBLE; i++) {
    if (ur_entry_is_gap(&problem->entries[i])) {
      double choices = ur_gap_choices(&problem->entries[i]);
      jumps = ur_landings_of(d->landings.items, d->landings.count, &problem->entries[i]);
      runs += jumps ? places * UR_DISTANCE_SECONDS / UR_ENTRY_SECONDS : 0;
      totals += choices - 1;
      places = fmin(places, 1) * fmin(fmax(places, 1) * choices, totals);
      copies += jumps ? 0 : 2 * places;
      spare = d->free_errors;
    }
    runs += jumps ? 0 : places;
    if (spare && d->bits[i] > 0)
      spare--;
    else
      places *= exp2(-d->bits[i]);
    places = fmax(places, i < sure);
  }
  return runs * UR_ENTRY_SECONDS + copies * problem->start->program->global_end * CELL_SECONDS;
}
