#include "check/bias/skew.h"

#include <math.h>

#include "base/number.h"

enum { MOST_LISTED = 1024, NEIGHBOURS = 2 };

void ur_skew_init(ur_skew *skew) { mpq_inits(skew->most, skew->least, NULL); }
void ur_skew_release(ur_skew *skew) { mpq_clears(skew->most, skew->least, NULL); }

// Of equals, the lowest stands for the likeliest and the highest for the rarest.
static ur_status weigh(void *context, ur_value value, const mpq_t chance) {
  ur_skew *skew = context;
  if (mpq_sgn(chance) == 0)
    return UR_OK;
  ur_u128 key = ur_key(skew->type, value);
  int above = mpq_cmp(chance, skew->most);
  int below = mpq_sgn(skew->least) ? mpq_cmp(skew->least, chance) : 1;
  if (above > 0 || (above == 0 && key < ur_key(skew->type, skew->likeliest))) {
    skew->likeliest = value;
    mpq_set(skew->most, chance);
  }
  if (below > 0 || (below == 0 && key > ur_key(skew->type, skew->rarest))) {
    skew->rarest = value;
    mpq_set(skew->least, chance);
  }
  return UR_OK;
}

static ur_status weigh_around(ur_skew *skew, ur_counter *counter, ur_graph *graph, ur_term outcome,
                              ur_term given, ur_u128 centre, ur_diag *diag) {
  ur_range range = ur_node_of(graph, outcome)->range;
  mpq_t chance;
  mpq_init(chance);
  ur_status status = UR_OK;
  for (unsigned i = 0; i <= 2 * NEIGHBOURS && status == UR_OK; i++) {
    ur_u128 key = centre + i - NEIGHBOURS;
    if (!ur_range_has(range, key))
      continue;
    ur_value value = ur_from_key(skew->type, key);
    ur_term holds = ur_term_and(graph, given, ur_term_with(graph, UR_OP_EQ, outcome, value));
    status = ur_count_chance(chance, counter, holds, diag);
    if (status == UR_OK)
      status = weigh(skew, value, chance);
  }
  mpq_clear(chance);
  return status;
}

ur_status ur_skew_measure(ur_skew *skew, ur_counter *counter, ur_graph *graph, ur_term outcome,
                          ur_term given, ur_diag *diag) {
  if (ur_node_of(graph, outcome)->type.kind == UR_FLOAT) // It holds a whole number.
    outcome = ur_term_convert(graph, UR_INT_TYPE(64), outcome);
  UR_TRY(ur_graph_check(graph, diag));
  ur_range range = ur_node_of(graph, outcome)->range;
  skew->type = ur_node_of(graph, outcome)->type;
  mpq_set_ui(skew->most, 0, 1);
  mpq_set_ui(skew->least, 0, 1);
  if (range.high - range.low < MOST_LISTED)
    return ur_count_values(counter, outcome, given, MOST_LISTED, weigh, skew, diag);
  ur_u128 centres[] = {range.low, range.high, ur_key(skew->type, 0)};
  for (size_t i = 0; i < UR_COUNT_OF(centres); i++)
    UR_TRY(weigh_around(skew, counter, graph, outcome, given, centres[i], diag));
  return UR_OK;
}

bool ur_skew_is_biased(const ur_skew *skew) {
  if (mpq_sgn(skew->least) == 0)
    return false;
  mpq_t ratio;
  mpq_init(ratio);
  mpq_div(ratio, skew->most, skew->least);
  bool is_biased = mpq_cmp_ui(ratio, 101, 100) > 0;
  mpq_clear(ratio);
  return is_biased;
}

void ur_skew_describe(ur_buf *out, const ur_skew *skew) {
  mpq_t ratio;
  mpq_init(ratio);
  mpq_div(ratio, skew->most, skew->least);
  char exact[256];
  gmp_snprintf(exact, sizeof exact, "%Zd/%Zd", mpq_numref(ratio), mpq_denref(ratio));
  double times = mpq_get_d(ratio);
  mpq_clear(ratio);
  ur_buf_printf(out, "%s is ", ur_number_format(skew->type, skew->likeliest, 10).text);
  if (times < 10) {
    long tenths = lround((times - 1) * 1000); // "%.1f" would follow the host's locale.
    ur_buf_printf(out, tenths % 10 ? "%ld.%ld%% likelier than" : "%ld%% likelier than", tenths / 10,
                  tenths % 10);
  } else {
    ur_buf_printf(out, "%.0f times as likely as", times);
  }
  ur_buf_printf(out, " %s (a ratio of exactly %s)",
                ur_number_format(skew->type, skew->rarest, 10).text, exact);
}
