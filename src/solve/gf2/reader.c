#include "solve/gf2/reader.h"

#include "solve/gf2/hull.h"
#include "term/demand.h"
#include "term/range.h"

enum { TERM_LIMIT = 1 << 20, MOST_TRACED_STEPS = 1 << 16 };

// Bounds the matrices, which M4RI cannot fail to allocate.
enum { MOST_UNKNOWNS = 50000 };

static ur_u128 varying_bits(const ur_axis *axis) {
  if (!ur_range_is_natural(axis->type, axis->range))
    return axis->live;
  return axis->live & ur_mask(ur_bit_length(ur_from_key(axis->type, axis->range.high)));
}

static ur_status make_unknowns(size_t *count, ur_gf2_reader *r, ur_diag *diag) {
  const ur_space *space = r->problem->space;
  for (uint32_t address = 0; address < space->axes.count; address++) {
    const ur_axis *axis = &space->axes.items[address];
    if (ur_positions_has(&r->positions, address))
      continue;
    r->words[address] = (ur_unknown_word){ur_term_input(&r->graph, axis->type, axis->range),
                                          varying_bits(axis), (uint32_t)*count};
    *count += ur_popcount(r->words[address].unknown);
    if (axis->type.kind == UR_FLOAT || *count > MOST_UNKNOWNS)
      return UR_ERR_LIMIT;
    if (!UR_LIST_PUSH(&r->address_of_input, address))
      return ur_fail_memory(diag);
  }
  return ur_graph_check(&r->graph, diag);
}

ur_status ur_gf2_reader_init(ur_gf2_reader *r, const ur_problem *problem, ur_diag *diag) {
  *r = (ur_gf2_reader){.problem = problem, .parities.graph = &r->graph};
  UR_TRY(ur_positions_find(&r->positions, problem, diag));
  UR_TRY(ur_graph_init(&r->graph, diag));
  r->graph.limit = TERM_LIMIT;
  UR_TRY(
      ur_tracer_init(&r->tracer, &r->graph, problem->start->program, problem->start->cells, diag));
  r->tracer.host = problem->host;
  r->words = calloc(problem->space->axes.count, sizeof *r->words);
  if (!r->words)
    return ur_fail_memory(diag);
  size_t count = 0;
  UR_TRY(make_unknowns(&count, r, diag));
  return ur_equations_init(&r->equations, count, diag);
}

void ur_gf2_reader_release(ur_gf2_reader *r) {
  ur_equations_release(&r->equations);
  ur_parities_release(&r->parities);
  ur_tracer_release(&r->tracer);
  ur_graph_release(&r->graph);
  ur_positions_release(&r->positions);
  UR_LIST_FREE(&r->address_of_input);
  UR_LIST_FREE(&r->columns);
  free(r->words);
}

void ur_gf2_start(ur_term *cells, ur_gf2_reader *r, const ur_value *state) {
  const ur_machine *start = r->problem->start;
  for (uint32_t i = 0; i < start->program->global_end; i++) {
    bool is_state = i < start->program->state_end;
    cells[i] = is_state && r->words[i].input
                   ? r->words[i].input
                   : ur_term_constant(&r->graph, start->program->cell_types[i],
                                      is_state ? state[i] : start->cells[i]);
  }
}

bool ur_gf2_stays_linear(ur_gf2_reader *r, const ur_term *cells) {
  for (uint32_t i = 0; i < r->tracer.program->state_end; i++)
    if (!ur_is_constant(&r->graph, cells[i]) && ur_is_linear(&r->parities, cells[i]))
      return true;
  return false;
}

ur_status ur_gf2_skip(ur_term *cells, ur_gf2_reader *r, const ur_entry *skip, ur_diag *diag) {
  uint32_t count = r->tracer.program->global_end;
  if (skip->least_steps != skip->most_steps || skip->least_steps > MOST_TRACED_STEPS)
    return UR_ERR_LIMIT;
  for (uint32_t i = 0; i < count; i++)
    ur_tracer_set_cell(&r->tracer, i, cells[i]);
  r->tracer.stopped = UR_FALSE;
  for (ur_u128 i = 0; i < skip->least_steps; i++)
    UR_TRY(ur_trace(NULL, &r->tracer, r->problem->step, diag));
  for (uint32_t i = 0; i < count; i++)
    cells[i] = ur_tracer_cell(&r->tracer, i);
  return UR_OK;
}

static bool is_linear_integer(void *context, ur_term term) {
  ur_gf2_reader *r = context;
  return ur_node_of(&r->graph, term)->type.kind != UR_FLOAT && ur_is_linear(&r->parities, term);
}

ur_status ur_gf2_ways(ur_ways *out, ur_gf2_reader *r, const ur_term *cells, const ur_entry *entry,
                      ur_diag *diag) {
  return ur_ways_find(out, &r->tracer, cells, entry, (ur_stop){is_linear_integer, r}, diag);
}

static ur_status add_columns(ur_gf2_reader *r, bool constant, ur_diag *diag) {
  if (constant && !UR_LIST_PUSH(&r->columns, (uint32_t)r->equations.unknowns))
    return ur_fail_memory(diag);
  ur_status status = r->columns.count
                         ? ur_equations_add(&r->equations, r->columns.items, r->columns.count)
                         : UR_OK;
  r->columns.count = 0;
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}

static bool list_columns(ur_gf2_reader *r, const ur_unknown_word *word, ur_u128 mask) {
  bool is_whole = !(word->unknown & (word->unknown + 1));
  for (mask &= word->unknown; mask; mask &= mask - 1) {
    unsigned offset =
        is_whole ? ur_trailing_zeros(mask) : ur_popcount(word->unknown & ((mask & -mask) - 1));
    if (!UR_LIST_PUSH(&r->columns, word->first_column + offset))
      return false;
  }
  return true;
}

static ur_status require_parity(ur_gf2_reader *r, ur_parity parity, bool value, ur_diag *diag) {
  const ur_parity_sum *sum = ur_parity_expand(&r->parities, parity);
  if (r->parities.out_of_memory)
    return ur_fail_memory(diag);
  for (size_t i = 0; i < sum->parts.count; i++) {
    uint32_t input = ur_node_of(&r->graph, sum->parts.items[i].term)->index;
    if (!list_columns(r, &r->words[r->address_of_input.items[input]], sum->parts.items[i].mask))
      return ur_fail_memory(diag);
  }
  return add_columns(r, value != sum->constant, diag);
}

ur_status ur_gf2_require(ur_gf2_reader *r, const ur_facts *facts, ur_diag *diag) {
  for (size_t i = 0; i < facts->list.count; i++) {
    const ur_fact *fact = &facts->list.items[i];
    ur_hull hull;
    ur_hull_of(&hull, &r->graph, fact, ur_linear_bits(&r->parities, fact->term));
    for (unsigned j = 0; j < hull.count; j++)
      UR_TRY(require_parity(r, (ur_parity){fact->term, hull.masks[j]},
                            ur_popcount(hull.sample & hull.masks[j]) & 1, diag));
  }
  return UR_OK;
}

static ur_status zero_bits(ur_gf2_reader *r, const ur_u128 *demanded, ur_diag *diag) {
  for (uint32_t i = 0; i < r->tracer.program->state_end; i++) {
    const ur_unknown_word *word = &r->words[i];
    for (ur_u128 idle = word->unknown & ~demanded[word->input]; idle; idle &= idle - 1)
      UR_TRY(list_columns(r, word, idle & -idle) ? add_columns(r, false, diag)
                                                 : ur_fail_memory(diag));
  }
  return UR_OK;
}

ur_status ur_gf2_zero_idle_bits(ur_gf2_reader *r, const ur_term *cells, ur_diag *diag) {
  ur_u128 *demanded = calloc(r->graph.nodes.count, sizeof *demanded);
  if (!demanded)
    return ur_fail_memory(diag);
  for (ur_term term = 0; term < r->graph.nodes.count; term++)
    demanded[term] = ur_node_of(&r->graph, term)->type.kind == UR_BOOL;
  for (uint32_t i = 0; i < r->tracer.program->global_end; i++)
    demanded[cells[i]] = ur_mask(ur_node_of(&r->graph, cells[i])->type.bits);
  ur_demand_bits(demanded, &r->graph);
  ur_status status = zero_bits(r, demanded, diag);
  free(demanded);
  return status;
}

void ur_gf2_state_of(ur_value *state, const ur_gf2_reader *r, const uint64_t *vector) {
  for (uint32_t i = 0; i < r->tracer.program->state_end; i++) {
    const ur_unknown_word *word = &r->words[i];
    size_t column = word->first_column;
    state[i] &= ~word->unknown;
    for (ur_u128 rest = word->unknown; rest; rest &= rest - 1)
      state[i] |= ur_bit_at(vector, column++) ? rest & -rest : 0;
  }
}
