#include "solve/affine/stages.h"

#include <math.h>

#include "solve/ways.h"

// A clue that tells less is not worth carrying; the interpreter still checks it.
static const double LEAST_BITS = 0.01;

// Bounds on the searches for a stage or scene met before. Missing one only costs a trace.
enum { MOST_KNOWN_STAGES = 512, MOST_PLAIN_SCENES = 64 };

typedef struct known_stage {
  struct known_stage *older;
  const ur_entry *entry;
  ur_stage stage;
} known_stage;

struct ur_scene {
  known_stage *newest;
  ur_term cells[];
};

static const ur_program *program_of(const ur_stages *s) { return s->problem->start->program; }

static uint32_t address_of(const ur_stages *s) {
  return s->problem->space->axes.items[s->axis].address;
}

static size_t scene_bytes(const ur_stages *s) {
  return program_of(s)->global_end * sizeof(ur_term);
}

static ur_scene *new_scene(ur_stages *s, const ur_term *cells) {
  ur_scene *scene = ur_arena_alloc(&s->arena, sizeof *scene + scene_bytes(s));
  if (scene && cells)
    memcpy(scene->cells, cells, scene_bytes(s));
  return scene;
}

static bool globals_are_constant(const ur_stages *s, const ur_term *cells) {
  for (uint32_t i = program_of(s)->param_end; i < program_of(s)->global_end; i++)
    if (!ur_is_constant(&s->graph, cells[i]))
      return false;
  return true;
}

// The scene whose x is the state in `cells`. Globals that were drawn become mere unknowns.
static ur_scene *rebased_scene(ur_stages *s, const ur_term *cells) {
  const ur_program *program = program_of(s);
  if (!s->reads_globals)
    return s->first;
  ur_scene *scene = new_scene(s, s->first->cells);
  if (!scene)
    return NULL;
  for (uint32_t i = program->param_end; i < program->global_end; i++) {
    ur_node node = *ur_node_of(&s->graph, cells[i]);
    scene->cells[i] =
        node.kind == UR_TERM_CONSTANT ? cells[i] : ur_term_input(&s->graph, node.type, node.range);
  }
  for (size_t i = 0; i < s->plain_scenes.count; i++)
    if (memcmp(s->plain_scenes.items[i]->cells, scene->cells, scene_bytes(s)) == 0)
      return s->plain_scenes.items[i];
  bool keep = s->plain_scenes.count < MOST_PLAIN_SCENES && globals_are_constant(s, cells);
  return !keep || UR_LIST_PUSH(&s->plain_scenes, scene) ? scene : NULL;
}

// Whether x may stand for `state`: a trace from x holds for the declared range only.
static bool can_rebase(const ur_stages *s, ur_term state) {
  ur_range reach = ur_linear_range(s->linear, state);
  ur_range allowed = ur_node_of(&s->graph, s->x)->range;
  return ur_range_has(allowed, reach.low) && ur_range_has(allowed, reach.high);
}

static bool find_next_scene(ur_passage *passage, ur_stages *s, const ur_term *after) {
  ur_term state = after[address_of(s)];
  if (!ur_linear_form(&passage->advance, s->linear, state))
    return true;
  if (can_rebase(s, state) && (!s->reads_globals || globals_are_constant(s, after))) {
    passage->next = rebased_scene(s, after);
  } else {
    passage->advance = UR_AFFINE_IDENTITY;
    passage->next = new_scene(s, after);
  }
  return passage->next;
}

// Adds the fact's clue, if it has one worth carrying. False when memory runs out.
static bool read_clue(ur_clue *clues, size_t *count, bool *residue_lost, ur_stages *s,
                      const ur_fact *fact) {
  ur_clue *clue = &clues[*count];
  ur_clue_test test;
  if (!ur_clue_from_fact(&clue->map, &test, fact, &s->graph, s->linear, s->modulus)) {
    *residue_lost |= fact->modulus != 0;
    return true;
  }
  if (test.bits < LEAST_BITS)
    return true;
  ++*count;
  clue->test = ur_arena_copy(&s->arena, &test, sizeof test);
  return clue->test;
}

// Implied facts come from residues. If all of those become clues, they would be counted twice.
static bool read_clues(ur_passage *passage, ur_stages *s, const ur_fact *facts, size_t count) {
  ur_clue *clues = ur_arena_array(&s->arena, count, sizeof *clues);
  passage->clues = clues;
  bool residue_lost = false;
  for (size_t i = 0; clues && i < count; i++)
    if (!facts[i].implied && !read_clue(clues, &passage->clue_count, &residue_lost, s, &facts[i]))
      return false;
  for (size_t i = 0; clues && residue_lost && i < count; i++)
    if (facts[i].implied && !read_clue(clues, &passage->clue_count, &residue_lost, s, &facts[i]))
      return false;
  return clues;
}

// Facts stop at the generator's states: affine terms that span about one modulus.
static bool is_state(void *context, ur_term term) {
  ur_stages *s = context;
  ur_affine map;
  if (ur_node_of(&s->graph, term)->type.kind == UR_FLOAT || !ur_linear_form(&map, s->linear, term))
    return false;
  ur_range range = ur_linear_range(s->linear, term);
  ur_u128 half_span = (range.high - range.low) / 2;
  return half_span <= (s->modulus - 1) / 2 + 1 && half_span >= (s->modulus - 1) / 4;
}

static bool read_ways(ur_stage *stage, ur_stages *s, const ur_ways *ways) {
  stage->count = ways->list.count;
  stage->passages = ur_arena_array(&s->arena, stage->count, sizeof *stage->passages);
  double chance = 0;
  for (size_t i = 0; stage->passages && i < stage->count; i++) {
    const ur_way *way = &ways->list.items[i];
    ur_passage *passage = &stage->passages[i];
    passage->share = way->share;
    if (!read_clues(passage, s, way->facts.list.items, way->facts.list.count) ||
        (way->after && !find_next_scene(passage, s, way->after)))
      return false;
    chance += way->after ? ur_facts_chance(&s->graph, &way->facts) : 0;
  }
  stage->bits = chance > 0 && chance < 1 ? -log2(chance) : 0;
  return stage->passages;
}

static bool read_skip(ur_stage *stage, ur_stages *s, const ur_scene *scene, const ur_entry *entry) {
  ur_passage *passage = stage->passages = ur_arena_alloc(&s->arena, sizeof *passage);
  if (!passage)
    return false;
  stage->count = 1;
  passage->share = 1;
  if (!s->has_step || !ur_linear_form(&passage->advance, s->linear, scene->cells[address_of(s)]))
    return true;
  ur_affine steps = ur_affine_power(s->step, entry->least_steps, s->modulus);
  passage->advance = ur_affine_then(passage->advance, steps, s->modulus);
  passage->next = rebased_scene(s, scene->cells);
  return passage->next;
}

static ur_status read_stage(ur_stage *stage, ur_stages *s, const ur_scene *scene,
                            const ur_entry *entry, ur_diag *diag) {
  if (entry->kind == UR_ENTRY_SKIP)
    return read_skip(stage, s, scene, entry) ? UR_OK : ur_fail_memory(diag);
  ur_ways ways;
  ur_status status =
      ur_ways_find(&ways, &s->tracer, scene->cells, entry, (ur_stop){is_state, s}, diag);
  if (status == UR_OK && !read_ways(stage, s, &ways))
    status = ur_fail_memory(diag);
  ur_ways_release(&ways);
  return status;
}

ur_status ur_stage_of(const ur_stage **out, ur_stages *stages, ur_scene *scene,
                      const ur_entry *entry, ur_diag *diag) {
  const known_stage *known = scene->newest;
  for (int i = 0; known && i < MOST_KNOWN_STAGES; i++, known = known->older) {
    if (ur_entries_alike(known->entry, entry)) {
      *out = &known->stage;
      return UR_OK;
    }
  }
  known_stage *fresh = ur_arena_alloc(&stages->arena, sizeof *fresh);
  if (!fresh)
    return ur_fail_memory(diag);
  *fresh = (known_stage){scene->newest, entry, {0}};
  UR_TRY(read_stage(&fresh->stage, stages, scene, entry, diag));
  scene->newest = fresh;
  *out = &fresh->stage;
  return ur_graph_check(&stages->graph, diag);
}

static bool find_live_axis(ur_stages *s) {
  const ur_space *space = s->problem->space;
  size_t live = 0;
  for (size_t i = 0; i < space->axes.count; i++) {
    if (space->axes.items[i].live) {
      s->axis = i;
      live++;
    }
  }
  return live == 1 && ur_space_is_states(space) && space->axes.items[s->axis].type.kind != UR_FLOAT;
}

// The state after the likeliest run of `expr` from the first scene, and whether all runs give it.
static ur_status state_after(ur_term *state, bool *always, ur_stages *s, const ur_expr *expr,
                             ur_diag *diag) {
  ur_ways ways;
  ur_entry unseen = {UR_ENTRY_UNSEEN, expr, .span = expr->span};
  ur_status status = ur_ways_find(&ways, &s->tracer, s->first->cells, &unseen, (ur_stop){0}, diag);
  *state = s->x;
  for (size_t i = 0; status == UR_OK && i < ways.list.count && *state == s->x; i++)
    if (ways.list.items[i].after)
      *state = ways.list.items[i].after[address_of(s)];
  *always = ways.list.count == 1 && ways.list.items[0].after;
  ur_ways_release(&ways);
  return status;
}

// Bits above the highest live one play no part, so a power of two shrinks to leave them out.
static ur_u128 live_modulus(const ur_stages *s, ur_u128 modulus) {
  ur_u128 live = ur_mask(ur_bit_length(s->problem->space->axes.items[s->axis].live));
  return ur_is_power_of_two(modulus) ? ((modulus - 1) & live) + 1 : modulus;
}

// Folding tricks for 2^k - 1 may give m itself as well as 0, which ur_linear_modulus rules out.
static bool find_modulus(ur_stages *s, ur_term state) {
  if (ur_linear_modulus(&s->modulus, &s->graph, s->x, state))
    return true;
  ur_u128 moduli[UR_MAX_MODULI];
  size_t count = ur_linear_moduli(moduli, &s->graph, state);
  bool found = false;
  for (size_t i = 0; i < count && !found; i++) {
    s->modulus = moduli[i];
    found =
        ur_linear_new(&s->linear, &s->graph, s->x, s->modulus, NULL) == UR_OK && is_state(s, state);
    ur_linear_free(s->linear);
    s->linear = NULL;
  }
  return found;
}

// Reads the structure from the step, or else from the first observation that moves the state.
static ur_status read_structure(ur_stages *s, ur_diag *diag) {
  const ur_problem *problem = s->problem;
  ur_term state = s->x;
  bool always = false;
  if (problem->step)
    UR_TRY(state_after(&state, &always, s, problem->step, diag));
  bool is_step = always && state != s->x &&
                 !(ur_expr_effects(problem->step) & (UR_READS_GLOBALS | UR_WRITES_GLOBALS));
  for (size_t i = 0; i < problem->entry_count && state == s->x; i++)
    if (problem->entries[i].kind != UR_ENTRY_SKIP &&
        (ur_expr_effects(problem->entries[i].expr) & UR_WRITES_STATE))
      UR_TRY(state_after(&state, &always, s, problem->entries[i].expr, diag));
  if (!find_modulus(s, state))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "the step is not affine");
  s->modulus = live_modulus(s, s->modulus);
  UR_TRY(ur_linear_new(&s->linear, &s->graph, s->x, s->modulus, diag));
  s->has_step = is_step && can_rebase(s, state) && ur_linear_form(&s->step, s->linear, state);
  return UR_OK;
}

// A generator such as s * a % m, declared `in 1..m-1`, is traced from 0..m-1, which is all that
// ranges can show its step to stay within.
static ur_range traced_range(const ur_axis *axis) {
  ur_range range = axis->range;
  ur_u128 zero = ur_key(axis->type, 0);
  range.low = range.low > zero ? zero : range.low;
  return range;
}

static ur_status set_first_scene(ur_stages *s, ur_diag *diag) {
  const ur_axis *axis = &s->problem->space->axes.items[s->axis];
  s->x = ur_term_input(&s->graph, axis->type, traced_range(axis));
  s->first = new_scene(s, NULL);
  if (!s->first || !UR_LIST_PUSH(&s->plain_scenes, s->first))
    return ur_fail_memory(diag);
  for (uint32_t i = 0; i < program_of(s)->global_end; i++)
    s->first->cells[i] = i == axis->address ? s->x : ur_tracer_cell(&s->tracer, i);
  return ur_graph_check(&s->graph, diag);
}

ur_status ur_stages_init(ur_stages *s, const ur_problem *problem, ur_diag *diag) {
  *s = (ur_stages){.problem = problem};
  if (!find_live_axis(s))
    return UR_FAIL(diag, UR_ERR_LIMIT, UR_NOWHERE, "the state is not one integer");
  for (size_t i = 0; i < problem->entry_count && !s->reads_globals; i++)
    if (problem->entries[i].kind != UR_ENTRY_SKIP)
      s->reads_globals = ur_expr_effects(problem->entries[i].expr) & UR_READS_GLOBALS;
  UR_TRY(ur_graph_init(&s->graph, diag));
  UR_TRY(ur_tracer_init(&s->tracer, &s->graph, program_of(s), problem->start->cells, diag));
  s->tracer.host = problem->host;
  UR_TRY(set_first_scene(s, diag));
  UR_TRY(read_structure(s, diag));
  ur_fact declared = {s->x,
                      .set = {.count = 1, .pieces = {problem->space->axes.items[s->axis].range}}};
  return read_clues(&s->start, s, &declared, 1) ? UR_OK : ur_fail_memory(diag);
}

void ur_stages_release(ur_stages *stages) {
  ur_linear_free(stages->linear);
  ur_tracer_release(&stages->tracer);
  ur_graph_release(&stages->graph);
  UR_LIST_FREE(&stages->plain_scenes);
  ur_arena_release(&stages->arena);
}
