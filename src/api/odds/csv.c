// The odds as a spreadsheet. A fraction takes two columns, since "1/6" would be read as a date.
#include <inttypes.h>

#include "api/odds/figures.h"
#include "api/odds/report.h"

enum { DECIMAL_DIGITS = 15 };

typedef struct {
  ur_buf *out;
  size_t cases;
} sheet;

// It starts with `name`, so that no spreadsheet takes it for a formula.
static void add_heading(ur_buf *out, const char *name, const char *title) {
  if (!title) {
    ur_buf_printf(out, ",%s", name);
    return;
  }
  ur_buf_printf(out, ",\"%s (", name);
  for (const char *at = title; *at; at++)
    ur_buf_add(out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
  ur_buf_puts(out, ")\"");
}

static void add_headings(const sheet *to, const ur_odds_report *report) {
  static const char *const exact[] = {"probability", "numerator", "denominator", NULL};
  static const char *const sampled[] = {"estimate", "count", "samples", "low", "high", NULL};
  ur_buf_puts(to->out, "value");
  for (size_t i = 0; i < to->cases; i++)
    for (const char *const *name = report->samples ? sampled : exact; *name; name++)
      add_heading(to->out, *name, to->cases > 1 ? report->cases[i].title : NULL);
  ur_buf_puts(to->out, "\n");
}

static void add_integer(ur_buf *out, const mpz_t number) {
  char *digits = malloc(mpz_sizeinbase(number, 10) + 2);
  if (digits)
    ur_buf_printf(out, ",%s", mpz_get_str(digits, 10, number));
  out->failed |= !digits;
  free(digits);
}

static void add_bound(ur_buf *out, double bound) {
  ur_scalar type = UR_FLOAT_TYPE(32);
  ur_buf_printf(out, ",%s", ur_number_format(type, ur_from_double(type, bound), 10).text);
}

static void add_chance(ur_buf *out, const ur_odds_case *of, mpq_srcptr chance) {
  mpz_srcptr top = mpq_numref(chance), bottom = mpq_denref(chance);
  ur_buf_printf(out, ",%s", ur_figure_of(top, bottom, DECIMAL_DIGITS).text);
  if (!of->odds.samples) {
    add_integer(out, top);
    add_integer(out, bottom);
    return;
  }
  uint64_t hits = ur_odds_hits(of, top, bottom);
  ur_confidence interval = ur_odds_interval(of, hits);
  ur_buf_printf(out, ",%" PRIu64 ",%" PRIu64, hits, of->odds.samples);
  add_bound(out, interval.low);
  add_bound(out, interval.high);
}

static ur_status add_row(void *context, const ur_odds_row *row) {
  const sheet *to = context;
  ur_odds_label label = ur_odds_row_label(row);
  bool looks_like_formula = *label.text == '-' && strpbrk(label.text, "inxob");
  ur_buf_printf(to->out, "%s%s", looks_like_formula ? "'" : "", label.text);
  mpq_t chance;
  mpq_init(chance);
  for (size_t i = 0; i < to->cases; i++) {
    mpq_set_num(chance, row->weight[i]);
    mpq_set_den(chance, row->report->cases[i].whole);
    mpq_canonicalize(chance);
    add_chance(to->out, &row->report->cases[i], chance);
  }
  mpq_clear(chance);
  ur_buf_puts(to->out, "\n");
  return UR_OK;
}

static mpq_srcptr missing_mass(const ur_odds_case *of, bool is_error) {
  return is_error ? of->odds.error_mass : of->odds.left_out;
}

// With these rows, each column of chances adds up to 1.
static void add_missing_mass(const sheet *to, const ur_odds_report *report, bool is_error) {
  bool is_needed = false;
  for (size_t i = 0; i < to->cases; i++)
    is_needed |= mpq_sgn(missing_mass(&report->cases[i], is_error)) != 0;
  if (!is_needed)
    return;
  ur_buf_puts(to->out, is_error ? "(error)" : "(left out)");
  for (size_t i = 0; i < to->cases; i++)
    add_chance(to->out, &report->cases[i], missing_mass(&report->cases[i], is_error));
  ur_buf_puts(to->out, "\n");
}

ur_status ur_odds_render_csv(ur_buf *out, const ur_odds_report *report, size_t cases) {
  sheet to = {out, cases};
  add_headings(&to, report);
  UR_TRY(ur_odds_rows(report, cases, false, add_row, &to));
  add_missing_mass(&to, report, true);
  add_missing_mass(&to, report, false);
  return out->failed ? ur_fail_memory(report->session->diag) : UR_OK;
}
