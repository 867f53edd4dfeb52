// Each place's step is proved affine by itself, from any words, since a move may start or end at
// any place. The steps are then traced one after another, to give the lap.
#include "stream/gf2/lap.h"
#include "term/parity.h"
#include "term/trace.h"

enum { MAX_TERMS = 1 << 17, MAX_NARROWINGS = 2 };

typedef struct {
  ur_lap *lap;
  ur_graph graph;
  ur_tracer tracer;
  ur_parities parities;
  ur_term *before, *after; // For each word.
  ur_value *masks;         // To try next, should these fail.
} compiler;

static void set_inputs(compiler *it) {
  const ur_lap *lap = it->lap;
  const ur_scalar *types = lap->step->program->cell_types;
  for (size_t i = 0; i < lap->words.count; i++) {
    ur_lap_word word = lap->words.items[i];
    ur_scalar type = types[word.address];
    ur_range range = word.mask == ur_mask(type.bits)
                         ? ur_full_range(type)
                         : (ur_range){ur_key(type, 0), ur_key(type, word.mask)};
    it->before[i] = it->after[i] = ur_term_input(&it->graph, type, range);
    ur_tracer_set_cell(&it->tracer, word.address, it->before[i]);
  }
  for (size_t i = 0; i < lap->counter_count; i++) {
    ur_scalar type = types[lap->counters[i].address];
    ur_tracer_set_cell(&it->tracer, lap->counters[i].address,
                       ur_term_input(&it->graph, type, ur_full_range(type)));
  }
}

// UR_NO unless the step always ends.
static ur_status trace_place(compiler *it, size_t place) {
  const ur_lap *lap = it->lap;
  for (size_t i = 0; i < lap->position_count; i++)
    ur_tracer_set_cell(&it->tracer, lap->positions[i],
                       ur_term_constant(&it->graph,
                                        lap->step->program->cell_types[lap->positions[i]],
                                        lap->places.items[place].positions[i]));
  size_t loops = it->graph.loops.count;
  ur_term result;
  UR_TRY(ur_graph_check(&it->graph, NULL));
  UR_TRY(ur_trace(&result, &it->tracer, lap->step->expr, NULL));
  UR_TRY(ur_graph_check(&it->graph, NULL));
  return it->tracer.stopped == UR_FALSE && it->graph.loops.count == loops ? UR_OK : UR_NO;
}

// Moves the words' terms to `after`, and puts the inputs back. False, leaving `after`, if none has
// changed.
static bool take_words(compiler *it) {
  const ur_lap_word *words = it->lap->words.items;
  size_t count = it->lap->words.count;
  size_t same = 0;
  while (same < count && ur_tracer_cell(&it->tracer, words[same].address) == it->before[same])
    same++;
  for (size_t i = 0; same < count && i < count; i++) {
    it->after[i] = ur_tracer_cell(&it->tracer, words[i].address);
    ur_tracer_set_cell(&it->tracer, words[i].address, it->before[i]);
  }
  return same < count;
}

// Whether a word's term is linear and within its mask. A short register in a wide variable is not,
// where it ORs its feedback into what is really its top bit; that suggests a narrower mask.
static bool stays_linear(compiler *it, size_t word) {
  ur_term term = it->after[word];
  ur_value all = ur_mask(ur_node_of(&it->graph, term)->type.bits);
  ur_value others = all & ~ur_linear_bits(&it->parities, term);
  if (others) {
    it->masks[word] &= ur_mask(ur_bit_length(others));
    return false;
  }
  for (ur_value rest = all & ~it->lap->words.items[word].mask; rest; rest &= rest - 1) {
    const ur_parity_sum *sum = ur_parity_expand(&it->parities, (ur_parity){term, rest & -rest});
    if (sum->parts.count || sum->constant)
      return false;
  }
  return true;
}

// UR_NO when a word depends on a counter.
static ur_status compile_words(compiler *it) {
  ur_circuit_release(&it->lap->circuit);
  return ur_circuit_compile(&it->lap->circuit, &it->graph, it->before, it->after,
                            it->lap->words.count, NULL);
}

static ur_status check_words(compiler *it) {
  bool holds = true;
  for (size_t i = 0; i < it->lap->words.count; i++)
    holds &= it->after[i] == it->before[i] || stays_linear(it, i);
  if (it->parities.out_of_memory)
    return UR_ERR_MEMORY;
  return !holds ? UR_NO : it->lap->counter_count ? compile_words(it) : UR_OK;
}

static ur_status trace_lap(compiler *it) {
  ur_lap *lap = it->lap;
  set_inputs(it);
  size_t busy = 0;
  for (size_t place = 0; place < lap->places.count; place++) {
    UR_TRY(trace_place(it, place));
    lap->places.items[place].is_still = !take_words(it);
    if (!lap->places.items[place].is_still) {
      UR_TRY(check_words(it));
      busy++;
    }
  }
  if (busy > 1) { // A single one has left the whole lap in `after`.
    for (size_t place = 0; place < lap->places.count; place++)
      if (!lap->places.items[place].is_still)
        UR_TRY(trace_place(it, place));
    memcpy(it->after, it->before, lap->words.count * sizeof *it->after);
    take_words(it);
  }
  return compile_words(it);
}

static ur_status try_masks(compiler *it) {
  const ur_step *step = it->lap->step;
  UR_TRY(ur_graph_init(&it->graph, NULL));
  it->graph.limit = MAX_TERMS;
  it->parities = (ur_parities){.graph = &it->graph};
  ur_status status = ur_tracer_init(&it->tracer, &it->graph, step->program, step->cells, NULL);
  if (status == UR_OK) {
    status = trace_lap(it);
    ur_tracer_release(&it->tracer);
  }
  ur_parities_release(&it->parities);
  ur_graph_release(&it->graph);
  return status == UR_OK || status == UR_ERR_MEMORY ? status : UR_NO;
}

ur_status ur_lap_compile(ur_lap *lap, ur_diag *diag) {
  size_t count = lap->words.count;
  compiler it = {.lap = lap,
                 .before = calloc(count, sizeof(ur_term)),
                 .after = calloc(count, sizeof(ur_term)),
                 .masks = calloc(count, sizeof(ur_value))};
  ur_status status = it.before && it.after && it.masks ? UR_NO : UR_ERR_MEMORY;
  bool is_new = true;
  for (int round = 0; status == UR_NO && is_new && round <= MAX_NARROWINGS; round++) {
    for (size_t i = 0; i < count; i++)
      it.masks[i] = lap->words.items[i].mask;
    status = try_masks(&it);
    is_new = false;
    for (size_t i = 0; i < count; i++) {
      is_new |= it.masks[i] != lap->words.items[i].mask;
      lap->words.items[i].mask = it.masks[i];
    }
  }
  free(it.before);
  free(it.after);
  free(it.masks);
  return status == UR_ERR_MEMORY ? ur_fail_memory(diag) : status;
}
