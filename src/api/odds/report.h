// What the command "odds" has worked out, and the forms that it is given in.
#ifndef UR_API_ODDS_REPORT_H
#define UR_API_ODDS_REPORT_H

#include "api/session.h"
#include "odds/intervals.h"

enum { UR_MOST_COMPARED = 8 };

// One of the distributions that stand side by side.
typedef struct {
  const char *title; // What tells it from the others: "plodds=4", "real".
  const char *over;  // "ideal draws", "all 2^32 states".
  bool is_real;
  ur_distribution odds;
  // Over `whole`, a common denominator, each chance is a whole number: its weight.
  mpz_t whole, weight; // `weight` is that of all the outcomes.
  bool has_mean;
  mpq_t mean, variance; // Among the runs that gave a value.
} ur_odds_case;

typedef struct {
  ur_session *session;
  const ur_expr *expr, *given;
  uint64_t samples, sample_seed;
  ur_odds_case cases[UR_MOST_COMPARED];
  size_t count;
  bool has_other; // There are two cases, and the second is the first on the other basis.
} ur_odds_report;

static inline bool ur_odds_is_exact(const ur_distribution *odds) {
  return !odds->samples && mpq_sgn(odds->left_out) == 0;
}

// moments.c

// Fills in what follows `odds`.
void ur_odds_summarise(ur_odds_case *of);

void ur_odds_weigh(mpz_t weight, const ur_odds_case *of, mpq_srcptr chance);

// How many of a sampled case's runs a share stands for, and how far off such a count may be.
uint64_t ur_odds_hits(const ur_odds_case *of, const mpz_t top, const mpz_t bottom);
ur_confidence ur_odds_interval(const ur_odds_case *of, uint64_t hits);

// Whether any chance differs by more than the masses left out can explain.
bool ur_odds_differ(const ur_odds_report *report);

// rows.c

// A run of outcomes, with each case's weight in it.
typedef struct {
  const ur_odds_report *report;
  ur_value first, last;
  size_t values; // How many different ones it holds.
  mpz_t weight[UR_MOST_COMPARED], below[UR_MOST_COMPARED];
} ur_odds_row;

typedef ur_status ur_odds_row_fn(void *context, const ur_odds_row *row);

// Visits, in order, the values that any of the first `cases` cases gives. With `may_fold`, when
// they are many, the far tails become a row each, and then what is left goes into bins of one
// width.
ur_status ur_odds_rows(const ur_odds_report *report, size_t cases, bool may_fold,
                       ur_odds_row_fn *visit, void *context);

typedef struct {
  char text[2 * sizeof(ur_number_text)];
} ur_odds_label;

// "7", "SWORD", "100..286".
ur_odds_label ur_odds_row_label(const ur_odds_row *row);

// json.c, table.c, csv.c and files.c

void ur_odds_add_cases(ur_node *answer, const ur_odds_report *report);
ur_status ur_odds_add_table(ur_node *answer, const ur_odds_report *report);

ur_status ur_odds_render_csv(ur_buf *out, const ur_odds_report *report, size_t cases);

// Writes the first `cases` cases there.
ur_status ur_odds_write_file(const ur_odds_report *report, size_t cases);

#endif
