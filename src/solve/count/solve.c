// Tries the ways of counting, cheapest first, and remembers the chances of conditions.
#include "solve/count/counter.h"

// Up to these many points, enumeration beats a closed form, and then a diagram.
enum { FEW_POINTS = 64, SOME_POINTS = 1 << 13 };
enum { MOST_DEPTH = 1000 };

static void try_ways(ur_counter *c, ur_count_slice *s) {
  bool solved = ur_count_by_enumeration(c, s, FEW_POINTS) || ur_count_by_independence(c, s) ||
                ur_count_by_uniform_term(c, s) || ur_count_by_line(c, s) ||
                ur_count_by_facts(c, s) || ur_count_by_restarting(c, s) ||
                ur_count_by_period(c, s) || ur_count_by_quotient(c, s) || ur_count_by_steps(c, s) ||
                ur_count_by_enumeration(c, s, SOME_POINTS) || ur_count_without_floats(c, s) ||
                ur_count_by_diagram(c, s) || ur_count_by_enumeration(c, s, c->most_points) ||
                ur_count_by_splitting(c, s);
  if (!solved)
    ur_count_fail(c, UR_ERR_LIMIT);
}

static void work_out(ur_counter *c, ur_count_problem problem) {
  size_t first = c->tally.count;
  ur_count_slice s = {0};
  if (++c->depth > MOST_DEPTH)
    ur_count_fail(c, UR_ERR_LIMIT);
  else if (ur_count_slice_make(&s, c, &c->graph, problem))
    try_ways(c, &s);
  c->depth--;
  ur_count_slice_release(&s);
  ur_tally_join(c, first);
}

static void remember(ur_counter *c, ur_term holds, const mpq_t chance) {
  if (!ur_count_spend(c, 0) ||
      !ur_count_allocated(c, UR_LIST_RESERVE(&c->answer_of, (size_t)holds + 1) &&
                                 UR_LIST_RESERVE(&c->answers, c->answers.count + 1)))
    return;
  while (c->answer_of.count <= holds)
    c->answer_of.items[c->answer_of.count++] = 0;
  mpq_init(c->answers.items[c->answers.count]);
  mpq_set(c->answers.items[c->answers.count], chance);
  c->answer_of.items[holds] = (uint32_t)++c->answers.count;
}

void ur_count_condition(mpq_t out, ur_counter *c, ur_term holds) {
  mpq_set_ui(out, holds == UR_TRUE, 1);
  if (!ur_count_spend(c, 0) || ur_is_constant(&c->graph, holds))
    return;
  if (holds < c->answer_of.count && c->answer_of.items[holds]) {
    mpq_set(out, c->answers.items[c->answer_of.items[holds] - 1]);
  } else if (ur_is_op(&c->graph, holds, UR_OP_NOT)) {
    ur_count_condition(out, c, ur_node_of(&c->graph, holds)->a);
    mpz_sub(mpq_numref(out), mpq_denref(out), mpq_numref(out));
  } else {
    size_t first = c->tally.count;
    work_out(c, (ur_count_problem){UR_TRUE, holds});
    if (c->tally.count > first)
      mpq_swap(out, c->tally.items[first].chance);
    c->tally.count = first;
    remember(c, holds, out);
  }
}

void ur_count_solve(ur_counter *c, ur_count_problem problem) {
  if (!ur_count_spend(c, 0) || problem.given == UR_FALSE)
    return;
  if (!ur_is_constant(&c->graph, problem.term)) {
    work_out(c, problem);
    return;
  }
  mpq_t chance;
  mpq_init(chance);
  ur_count_condition(chance, c, problem.given);
  mpq_ptr entry =
      mpq_sgn(chance) ? ur_tally_slot(c, ur_constant_of(&c->graph, problem.term)) : NULL;
  if (entry)
    mpq_swap(entry, chance);
  mpq_clear(chance);
}

void ur_count_case(ur_counter *c, ur_count_problem problem, ur_u128 part, ur_u128 whole) {
  size_t first = c->tally.count;
  ur_count_solve(c, problem);
  if (c->tally.count == first || part == whole)
    return;
  mpq_t share;
  mpq_init(share);
  ur_mpz_set_size(mpq_numref(share), part);
  ur_mpz_set_size(mpq_denref(share), whole);
  mpq_canonicalize(share);
  ur_tally_scale(c, first, share);
  mpq_clear(share);
}

void ur_count_within(ur_counter *c, ur_count_slice *s, uint32_t place, ur_range range) {
  const ur_count_item *input = &s->items[place];
  ur_term part = ur_count_input(c, input->term, input->node.type, range);
  ur_count_case(c, ur_count_slice_replace(c, s, place, part), ur_range_span(range),
                ur_range_span(input->node.range));
}
