#include "solve/affine/clue.h"

#include <math.h>

#include "solve/affine/field.h"

// The shortest arc that holds the set is what its widest gap leaves.
static ur_residue shortest_arc(const ur_set *set, ur_u128 m) {
  ur_residue arc = {m, 0, m - 1};
  for (uint32_t i = 0; i < set->count; i++) {
    ur_u128 end = set->pieces[(i + set->count - 1) % set->count].high;
    ur_u128 slack = ur_mod_sub(end, set->pieces[i].low, m);
    if (slack < arc.slack)
      arc = (ur_residue){m, set->pieces[i].low, slack};
  }
  return arc;
}

// The arc of y modulo a factor of the divisor.
static ur_residue arc_modulo(const ur_clue_test *test, ur_u128 factor) {
  ur_u128 back = ur_mod_sub(0, test->residue_offset % factor, factor);
  ur_set residues = ur_set_rotate(&test->set, back, factor);
  return shortest_arc(&residues, factor);
}

static void find_hull(ur_clue_test *test, ur_u128 m) {
  ur_residue arc = {1, 0, 0};
  test->hull_factor = 1;
  if (test->divisor) {
    test->residue = arc_modulo(test, test->divisor);
    test->folds = ur_fold(test->residue, m, 0);
    ur_u128 shared = ur_gcd(ur_mod(test->divisor, m), m);
    if (shared > 1)
      arc = arc_modulo(test, shared);
    test->hull_factor = (m - arc.divisor) / arc.divisor + 1;
  } else {
    arc = shortest_arc(&test->set, m);
  }
  test->hull_low = arc.low * test->hull_factor;
  test->hull_slack = (arc.slack + 1) * test->hull_factor - 1;
  test->bits = log2(ur_modulus_size(test->divisor ? test->divisor : m) / ur_set_size(&test->set));
  test->hull_bits = log2(ur_modulus_size(m) / ((double)test->hull_slack + 1));
}

// key mod divisor lies in the set, so key * (m / divisor) mod m lies in the set scaled likewise.
static void scale_up(ur_affine *map, ur_set *set, ur_u128 divisor, ur_u128 m) {
  ur_u128 factor = (m - divisor) / divisor + 1;
  *map = ur_affine_then(*map, (ur_affine){ur_mod(factor, m), 0}, m);
  for (uint32_t i = 0; i < set->count; i++) {
    ur_range piece = set->pieces[i];
    set->pieces[i] = (ur_range){piece.low * factor, piece.high * factor + (factor - 1)};
  }
}

// Keys that span less than m are told apart by their residues, counted from the first.
static bool count_from(ur_affine *map, ur_range keys, ur_u128 m) {
  map->increment = ur_mod_sub(map->increment, ur_mod(keys.low, m), m);
  return keys.high - keys.low <= m - 1;
}

// A mask stops a residue on its way to the state, but the masked bits are the top of a multiple.
static bool clue_from_field(ur_affine *map, ur_clue_test *test, const ur_fact *fact,
                            const ur_graph *graph, ur_linear *linear, ur_u128 m) {
  unsigned shift = 0;
  if (ur_is_power_of_two(fact->modulus) ||
      !ur_field_of(map, &shift, graph, linear, fact->term, m) || fact->modulus > (m - 1) >> shift)
    return false;
  ur_u128 zero = ur_key(ur_node_of(graph, fact->term)->type, 0);
  *test = (ur_clue_test){.divisor = fact->modulus << shift,
                         .residue_offset = zero % fact->modulus << shift,
                         .set = ur_set_stretch(&fact->set, (ur_u128)1 << shift)};
  find_hull(test, m);
  return true;
}

bool ur_clue_from_fact(ur_affine *map, ur_clue_test *test, const ur_fact *fact,
                       const ur_graph *graph, ur_linear *linear, ur_u128 m) {
  const ur_node *node = ur_node_of(graph, fact->term);
  if (node->type.kind == UR_FLOAT || fact->set.count == 0)
    return false;
  if (!ur_linear_form(map, linear, fact->term))
    return clue_from_field(map, test, fact, graph, linear, m);
  map->increment = ur_mod_add(map->increment, ur_mod(ur_key(node->type, 0), m), m);
  *test = (ur_clue_test){.set = fact->set};
  ur_set *set = &test->set;
  ur_u128 divisor = fact->modulus;
  if (divisor == 0) {
    ur_range keys = {set->pieces[0].low, set->pieces[set->count - 1].high};
    if (!count_from(map, keys, m))
      return false;
    for (uint32_t i = 0; i < set->count; i++)
      set->pieces[i] = (ur_range){set->pieces[i].low - keys.low, set->pieces[i].high - keys.low};
  } else if (m ? m % divisor == 0 : ur_is_power_of_two(divisor)) {
    scale_up(map, set, divisor, m);
  } else {
    ur_range keys = ur_linear_range(linear, fact->term);
    if (!count_from(map, keys, m))
      return clue_from_field(map, test, fact, graph, linear, m);
    test->divisor = divisor;
    test->residue_offset = keys.low % divisor;
  }
  find_hull(test, m);
  return true;
}

bool ur_clue_holds(const ur_clue *clue, ur_u128 x, ur_u128 m) {
  const ur_clue_test *test = clue->test;
  ur_u128 y = ur_affine_apply(clue->map, x, m);
  if (test->divisor)
    y = ur_mod_add(y % test->divisor, test->residue_offset, test->divisor);
  return ur_set_has(&test->set, y);
}

ur_lattice_row ur_clue_row(const ur_clue *clue, ur_u128 m) {
  const ur_clue_test *test = clue->test;
  ur_affine to_hull = {ur_mod(test->hull_factor, m), ur_mod_sub(0, test->hull_low, m)};
  return (ur_lattice_row){ur_affine_then(clue->map, to_hull, m), test->hull_slack};
}
