// Sorts the moving cells into words, positions and counters, and finds the lap.
#include "base/modular.h"
#include "stream/gf2/lap.h"
#include "term/range.h"

enum {
  MAX_PLACES = 1 << 12,
  MAX_BITS = 1 << 16,
  FEW_CELLS = 32, // With more, positions are tried first.
};

static const ur_term MIXED = UINT32_MAX;

static ur_term joined(ur_term a, ur_term b) { return !a || a == b ? b : b ? MIXED : a; }

// For each term, the one input that it depends on, UR_NO_TERM for none, or MIXED.
static void find_sources(ur_term *sources, const ur_graph *graph) {
  for (ur_term term = UR_FALSE; term < graph->nodes.count; term++) {
    const ur_node *node = ur_node_of(graph, term);
    ur_term source = joined(joined(sources[node->a], sources[node->b]), sources[node->c]);
    for (uint32_t i = 0; node->kind == UR_TERM_TABLE && i < node->count; i++)
      source = joined(source, sources[graph->elements.items[node->index + i]]);
    bool is_looped = node->kind == UR_TERM_CARRIED || node->kind == UR_TERM_RESULT;
    sources[term] = node->kind == UR_TERM_INPUT ? term : is_looped ? MIXED : source;
  }
}

static bool is_small(ur_range range) { return range.high - range.low < MAX_PLACES; }

// The step, traced with every moving cell unknown.
typedef struct {
  ur_step_terms terms;
  ur_term *sources;
  ur_term before[UR_MAX_POSITIONS], after[UR_MAX_POSITIONS];
} whole_step;

// The keys that a moving cell is declared to have or, if those are many, that a step leaves it
// with.
static ur_range keys_of(const ur_step *step, const whole_step *whole, uint32_t address,
                        ur_term after) {
  ur_range declared = ur_step_declared_range(step, address);
  return is_small(declared) ? declared : ur_node_of(&whole->terms.graph, after)->range;
}

static bool is_position(const ur_step *step, const whole_step *whole, size_t i) {
  ur_term after = whole->terms.after[i];
  return i < step->moving_state && whole->sources[after] == whole->terms.before[i] &&
         is_small(keys_of(step, whole, step->moving.items[i], after));
}

// The bits that the declared values need.
static ur_value declared_mask(const ur_step *step, uint32_t address) {
  ur_scalar type = step->program->cell_types[address];
  ur_range range = ur_step_declared_range(step, address);
  return ur_mask(ur_range_is_natural(type, range) ? ur_bit_length(ur_from_key(type, range.high))
                                                  : type.bits);
}

static ur_status assign_roles(ur_lap *lap, whole_step *whole, bool has_positions, ur_diag *diag) {
  const ur_step *step = lap->step;
  const ur_graph *graph = &whole->terms.graph;
  lap->words.count = lap->position_count = lap->counter_count = 0;
  for (size_t i = 0; i < step->moving.count; i++) {
    uint32_t address = step->moving.items[i];
    ur_scalar type = step->program->cell_types[address];
    ur_term after = whole->terms.after[i];
    const ur_node *node = ur_node_of(graph, after);
    if (type.kind == UR_FLOAT)
      return UR_NO;
    if (has_positions && lap->position_count < UR_MAX_POSITIONS && is_position(step, whole, i)) {
      whole->before[lap->position_count] = whole->terms.before[i];
      whole->after[lap->position_count] = after;
      lap->positions[lap->position_count++] = address;
    } else if (lap->counter_count < UR_MAX_COUNTERS && ur_is_op(graph, after, UR_OP_ADD) &&
               node->a == whole->terms.before[i] && ur_is_constant(graph, node->b)) {
      lap->counters[lap->counter_count++] =
          (ur_lap_counter){address, ur_mask(type.bits), ur_constant_of(graph, node->b)};
    } else if (i >= step->moving_state) {
      return UR_NO;
    } else if (!UR_LIST_PUSH(&lap->words, (ur_lap_word){address, declared_mask(step, address)})) {
      return ur_fail_memory(diag);
    }
  }
  return lap->words.count && has_positions == (lap->position_count > 0) ? UR_OK : UR_NO;
}

// Lists the cycle that the positions in `registers` fall into.
static ur_status follow_positions(ur_lap *lap, const ur_circuit *circuit, ur_value *registers,
                                  ur_diag *diag) {
  size_t size = lap->position_count * sizeof *registers;
  for (size_t limit = 1; limit <= MAX_PLACES; limit *= 2) { // Brent's method.
    for (lap->places.count = 0; lap->places.count < limit;) {
      ur_lap_place place = {0};
      memcpy(place.positions, registers, size);
      if (!UR_LIST_PUSH(&lap->places, place))
        return ur_fail_memory(diag);
      ur_circuit_run(circuit, registers);
      if (!memcmp(lap->places.items[0].positions, registers, size))
        return UR_OK;
    }
  }
  return UR_NO;
}

static ur_status find_places(ur_lap *lap, const whole_step *whole, ur_diag *diag) {
  const ur_step *step = lap->step;
  ur_circuit circuit;
  ur_status status = ur_circuit_compile(&circuit, &whole->terms.graph, whole->before, whole->after,
                                        lap->position_count, diag);
  for (size_t i = 0; status == UR_OK && i < lap->position_count; i++) {
    ur_scalar type = step->program->cell_types[lap->positions[i]];
    ur_range range = ur_step_declared_range(step, lap->positions[i]);
    ur_value now = step->cells[lap->positions[i]];
    circuit.initial[i] =
        ur_range_has(range, ur_key(type, now)) ? now : ur_from_key(type, range.low);
  }
  if (status == UR_OK)
    status = follow_positions(lap, &circuit, circuit.initial, diag);
  ur_circuit_release(&circuit);
  return status;
}

// A position must take all its values on the lap, but for one that it may start with. Gives the
// first that does not, or their count.
static size_t find_false_position(const ur_lap *lap, const whole_step *whole) {
  size_t i = 0;
  for (; i < lap->position_count; i++) {
    ur_range keys = keys_of(lap->step, whole, lap->positions[i], whole->after[i]);
    bool is_taken[MAX_PLACES] = {0};
    size_t taken = 0;
    for (size_t place = 0; place < lap->places.count; place++) {
      ur_u128 key = ur_key(lap->step->program->cell_types[lap->positions[i]],
                           lap->places.items[place].positions[i]);
      if (ur_range_has(keys, key) && !is_taken[key - keys.low])
        taken += is_taken[key - keys.low] = true;
    }
    if (taken < 2 || taken < keys.high - keys.low)
      break;
  }
  return i;
}

static ur_status try_roles(ur_lap *lap, whole_step *whole, bool has_positions, ur_diag *diag) {
  for (;;) {
    UR_TRY(assign_roles(lap, whole, has_positions, diag));
    UR_TRY(find_places(lap, whole, diag));
    size_t wrong = find_false_position(lap, whole);
    if (wrong == lap->position_count)
      return ur_lap_compile(lap, diag);
    whole->sources[whole->after[wrong]] = MIXED;
  }
}

static ur_status prepare_jumps(ur_lap *lap, ur_diag *diag) {
  for (size_t i = 0; i < lap->words.count; i++)
    lap->bits += ur_popcount(lap->words.items[i].mask);
  if (lap->bits > MAX_BITS)
    return UR_NO;
  size_t size = lap->circuit.register_count * sizeof *lap->offset;
  lap->offset = malloc(size);
  if (!lap->offset)
    return ur_fail_memory(diag);
  memcpy(lap->offset, lap->circuit.initial, size);
  ur_circuit_run(&lap->circuit, lap->offset);
  for (size_t i = 0; i < lap->words.count; i++)
    lap->has_offset |= lap->offset[i] != 0;
  lap->memory =
      calloc(1, sizeof *lap->memory + ur_polynomial_size(lap->bits + 1) * sizeof(uint64_t));
  if (!lap->memory)
    return ur_fail_memory(diag);
  pthread_mutex_init(&lap->memory->lock, NULL);
  lap->memory->words[0] = 1;
  return UR_OK;
}

static ur_status read_lap(ur_lap *lap, whole_step *whole, ur_diag *diag) {
  UR_TRY(ur_step_trace(&whole->terms, lap->step, NULL, diag));
  whole->sources = calloc(whole->terms.graph.nodes.count, sizeof *whole->sources);
  if (!whole->sources)
    return ur_fail_memory(diag);
  find_sources(whole->sources, &whole->terms.graph);
  bool positions_first = lap->step->moving.count > FEW_CELLS;
  ur_status status = try_roles(lap, whole, positions_first, diag);
  if (status == UR_NO)
    status = try_roles(lap, whole, !positions_first, diag);
  return status == UR_OK ? prepare_jumps(lap, diag) : status;
}

ur_status ur_lap_read(void **shape, const ur_step *step, ur_diag *diag) {
  if (!step->is_traced)
    return UR_NO;
  ur_lap *lap = calloc(1, sizeof *lap);
  if (!lap)
    return ur_fail_memory(diag);
  lap->step = step;
  whole_step whole = {0};
  ur_status status = read_lap(lap, &whole, diag);
  ur_step_terms_release(&whole.terms);
  free(whole.sources);
  if (status == UR_OK)
    *shape = lap;
  else
    ur_lap_free(lap);
  return status;
}

void ur_lap_free(void *shape) {
  ur_lap *lap = shape;
  UR_LIST_FREE(&lap->words);
  UR_LIST_FREE(&lap->places);
  ur_circuit_release(&lap->circuit);
  free(lap->offset);
  if (lap->memory)
    pthread_mutex_destroy(&lap->memory->lock);
  free(lap->memory);
  free(lap);
}
