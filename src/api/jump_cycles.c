#include "api/jump_cycles.h"

#include <stdio.h>

#include "api/start.h"
#include "api/values.h"
#include "search/states/states.h"

enum { DEFAULT_LIMIT = 100, MAX_LIMIT = 1 << 20, SMALL_GAP_BITS = 16 };

// People see "2^48", "2^19937 - 1" or "624 * (2^19937 - 1)" in place of the digits.
static void show_as_power(ur_node *node, const mpz_t number) {
  unsigned long gap = -mpz_get_ui(number) % (1ul << SMALL_GAP_BITS);
  char text[64] = "";
  mpz_t round;
  mpz_init(round);
  mpz_add_ui(round, number, gap);
  size_t exponent = mpz_scan1(round, 0), twos = gap ? ur_trailing_zeros(gap) : 0;
  mpz_fdiv_q_2exp(round, round, exponent);
  if (mpz_cmp_ui(round, 1) == 0 && gap)
    snprintf(text, sizeof text, "2^%zu - %lu", exponent, gap);
  else if (mpz_cmp_ui(round, 1) == 0)
    snprintf(text, sizeof text, "2^%zu", exponent);
  else if (mpz_cmp_ui(round, gap >> twos) == 0)
    snprintf(text, sizeof text, "%lu * (2^%zu - 1)", gap, exponent - twos);
  if (text[0])
    node->shown = ur_tree_string(node->tree, text);
  mpz_clear(round);
}

static void add_number(ur_node *parent, const char *key, const mpz_t number) {
  char *digits = malloc(mpz_sizeinbase(number, 10) + 2);
  if (parent && !digits)
    parent->tree->failure = UR_ERR_MEMORY;
  if (!digits)
    return;
  bool is_wide = mpz_sizeinbase(number, 2) > 32;
  ur_node *node = ur_add_text(parent, key, is_wide ? UR_NODE_STRING : UR_NODE_NUMBER,
                              mpz_get_str(digits, 10, number));
  if (node && is_wide)
    show_as_power(node, number);
  free(digits);
}

static void add_totals(ur_node *answer, const ur_cycles *cycles) {
  mpz_t count, off_cycle;
  mpz_init(count);
  mpz_init_set(off_cycle, cycles->states);
  ur_node *lengths = ur_add_node(answer, "lengths", UR_NODE_LIST);
  for (size_t i = 0; i < cycles->lengths.count; i++) {
    const ur_cycle_length *each = &cycles->lengths.items[i];
    ur_node *row = ur_add_node(lengths, NULL, UR_NODE_OBJECT);
    add_number(row, "length", each->length);
    add_number(row, "count", each->count);
    mpz_add(count, count, each->count);
    mpz_submul(off_cycle, each->length, each->count);
  }
  add_number(answer, "count", count);
  ur_add_count(answer, "listed", cycles->listed.count);
  add_number(answer, "state_count", cycles->states);
  add_number(answer, "off_cycle", off_cycle);
  mpz_clears(count, off_cycle, NULL);
}

static void warn_of_gaps(const ur_session *session, bool has_walked) {
  ur_diag warning;
  if (has_walked) {
    ur_diag_set(&warning, UR_NOWHERE,
                "some states step out of their declared range; cycles out there are not counted");
  } else {
    ur_diag_set(&warning, UR_NOWHERE,
                "the step's structure does not hold for all states; the others are not counted");
    ur_diag_hint(&warning, "bound the state with `in A..B`, or walk them all with --exhaustive");
  }
  ur_host_warn(&session->query->host, &warning);
}

static ur_status report(ur_session *session, const ur_cycle_answer *found) {
  ur_query *query = session->query;
  const ur_cycles *cycles = &found->cycles;
  ur_add_string(query->answer, "method", found->has_walked ? "walk" : "algebra");
  ur_add_bool(query->answer, "complete", found->has_cycles && !cycles->is_partial);
  if (mpz_sgn(found->period)) {
    add_number(query->answer, "period", found->period);
    ur_add_count(query->answer, "tail", found->tail);
  }
  if (!found->has_cycles)
    return UR_OK;
  if (cycles->is_partial)
    warn_of_gaps(session, found->has_walked);
  add_totals(query->answer, cycles);
  ur_results_begin(query, "cycles");
  for (size_t i = 0; i < cycles->listed.count; i++) {
    ur_node *row = ur_add_node(query->results, NULL, UR_NODE_OBJECT);
    add_number(row, "length", cycles->lengths.items[cycles->listed.items[i]].length);
    ur_add_state(row, "state", session, cycles->cells.items + i * session->program->state_end);
    UR_TRY(ur_results_flush(query));
  }
  return UR_OK;
}

ur_status ur_jump_cycles(ur_session *session) {
  ur_query *query = session->query;
  uint64_t limit = DEFAULT_LIMIT;
  ur_cycle_question question = {.machine = &session->machine,
                                .wants_period = ur_has(query, "seed") || ur_has(query, "state"),
                                .must_walk = ur_has(query, "exhaustive")};
  UR_TRY(ur_option_count(&limit, query, "limit", 1, MAX_LIMIT));
  UR_TRY(ur_start_threads(&question.threads, session));
  UR_TRY(ur_start_point(session, question.wants_period));
  UR_TRY(ur_session_stream(session));
  question.stream = session->stream;
  ur_cycle_answer found;
  ur_status status = ur_find_cycles(&found, &question, limit, session->diag);
  if (status == UR_OK)
    status = report(session, &found);
  ur_cycle_answer_release(&found);
  return status;
}
