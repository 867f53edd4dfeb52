// Every earlier state, by solving the linear system of the whole move.
#include "stream/gf2/lap.h"
#include "stream/gf2/span.h"

enum { MAX_SOLVED_BITS = 1024 }; // A larger state is taken back along its cycle only.

typedef struct {
  const ur_lap *lap;
  const ur_value *target;
  ur_u128 steps;
  size_t place;     // Of the earlier states.
  ur_value *cells;  // A machine's.
  ur_value *origin; // Where the move takes words that are all 0.
  ur_value *row;    // A difference in the later words, labelled by one in the earlier words.
  ur_bit_span images;
  UR_LIST(ur_value) kernel; // Earlier differences that the move erases.
} rewinding;

static void put_words(ur_value *cells, const ur_lap *lap, const ur_value *words) {
  for (size_t i = 0; i < lap->words.count; i++)
    cells[lap->words.items[i].address] = words[i];
}

static void start_earlier(rewinding *it) {
  memcpy(it->cells, it->target, ur_lap_cells_size(it->lap));
  ur_lap_set_clocks(it->lap, it->cells, it->place, it->target, -it->steps);
}

static ur_status image_of(ur_value *out, rewinding *it, const ur_value *words, ur_u128 steps,
                          ur_diag *diag) {
  start_earlier(it);
  put_words(it->cells, it->lap, words);
  UR_TRY(ur_lap_advance(it->lap, it->cells, steps, diag));
  for (size_t i = 0; i < it->lap->words.count; i++)
    out[i] = it->cells[it->lap->words.items[i].address];
  return UR_OK;
}

static ur_status add_column(rewinding *it, size_t word, ur_value bit, ur_u128 steps,
                            ur_diag *diag) {
  size_t count = it->lap->words.count;
  ur_value *label = it->row + count;
  memset(label, 0, count * sizeof *label);
  label[word] = bit;
  UR_TRY(image_of(it->row, it, label, steps, diag));
  ur_values_xor(it->row, it->origin, count);
  if (!ur_bit_span_reduce(&it->images, it->row))
    return ur_bit_span_add(&it->images, it->row) ? UR_OK : ur_fail_memory(diag);
  for (size_t i = 0; i < count; i++)
    if (!UR_LIST_PUSH(&it->kernel, label[i]))
      return ur_fail_memory(diag);
  return UR_OK;
}

// Finds the images and the kernel of `steps` steps from the earlier place.
static ur_status eliminate(rewinding *it, ur_u128 steps, ur_diag *diag) {
  size_t count = it->lap->words.count;
  it->images.rows.count = it->kernel.count = 0;
  memset(it->origin, 0, count * sizeof *it->origin);
  UR_TRY(image_of(it->origin, it, it->origin, steps, diag));
  for (size_t i = 0; i < count; i++)
    for (ur_value rest = it->lap->words.items[i].mask; rest; rest &= rest - 1)
      UR_TRY(add_column(it, i, rest & -rest, steps, diag));
  return UR_OK;
}

static ur_status give_cells(ur_states *out, const rewinding *it, ur_diag *diag) {
  const ur_step *step = it->lap->step;
  return ur_step_is_declared(step, it->cells)
             ? ur_states_fill(out, step->program, it->cells, 1, diag)
             : UR_OK;
}

static int compare_states(const void *a, const void *b, void *context) {
  const ur_program *program = ((const rewinding *)context)->lap->step->program;
  for (uint32_t i = 0; i < program->state_end; i++) {
    ur_u128 left = ur_key(program->cell_types[i], ((const ur_value *)a)[i]);
    ur_u128 right = ur_key(program->cell_types[i], ((const ur_value *)b)[i]);
    if (left != right)
      return left < right ? -1 : 1;
  }
  return 0;
}

// One solution plus each sum of the kernel, in the order of a Gray code, and then sorted.
static ur_status give_all(ur_states *out, rewinding *it, ur_value *words, ur_diag *diag) {
  const ur_step *step = it->lap->step;
  size_t count = it->lap->words.count;
  size_t total = (size_t)1 << it->kernel.count / count;
  size_t size = step->program->state_end;
  start_earlier(it);
  UR_TRY(ur_states_fill(out, step->program, it->cells, total, diag));
  out->count = 0;
  for (size_t i = 0; i < total; i++) {
    if (i)
      ur_values_xor(words, it->kernel.items + ur_trailing_zeros(i) * count, count);
    put_words(out->cells + out->count * size, it->lap, words);
    out->count += ur_step_is_declared(step, out->cells + out->count * size);
  }
  qsort_r(out->cells, out->count, size * sizeof *out->cells, compare_states, it);
  return UR_OK;
}

// Dead bits are those that one lap erases.
static ur_status give_state_on_cycle(ur_states *out, rewinding *it, bool has_only_dead_bits,
                                     ur_diag *diag) {
  size_t tail = 0;
  memcpy(it->cells, it->target, ur_lap_cells_size(it->lap));
  if (has_only_dead_bits)
    UR_TRY(ur_lap_back_on_cycle(&tail, it->lap, it->cells, it->steps, diag));
  if (has_only_dead_bits && tail <= 1)
    return give_cells(out, it, diag);
  ur_diag_set(diag, UR_NOWHERE, "the step loses information, too much to list the earlier states");
  ur_diag_hint(diag, "go back fewer steps");
  return UR_ERR_LIMIT;
}

static ur_status solve(ur_states *out, rewinding *it, ur_diag *diag) {
  const ur_lap *lap = it->lap;
  size_t count = lap->words.count;
  UR_TRY(eliminate(it, it->steps, diag));
  for (size_t i = 0; i < count; i++) {
    it->row[i] = it->target[lap->words.items[i].address] ^ it->origin[i];
    it->row[count + i] = 0;
  }
  if (!ur_bit_span_reduce(&it->images, it->row))
    return UR_OK;
  size_t erased = it->kernel.count;
  if (erased / count <= ur_trailing_zeros(UR_MAX_PREIMAGES))
    return give_all(out, it, it->row + count, diag);
  UR_TRY(eliminate(it, lap->places.count, diag));
  return give_state_on_cycle(out, it, erased == it->kernel.count, diag);
}

static bool moves_no_word(const rewinding *it) {
  for (size_t i = 0; i < it->steps && i < it->lap->places.count; i++)
    if (!it->lap->places.items[(it->place + i) % it->lap->places.count].is_still)
      return false;
  return true;
}

static ur_status choose_way(ur_states *out, rewinding *it, ur_diag *diag) {
  if (moves_no_word(it)) {
    start_earlier(it);
    return give_cells(out, it, diag);
  }
  return it->lap->bits <= MAX_SOLVED_BITS ? solve(out, it, diag)
                                          : give_state_on_cycle(out, it, true, diag);
}

ur_status ur_lap_rewind(ur_states *out, const void *shape, const ur_value *cells, ur_u128 steps,
                        ur_diag *diag) {
  const ur_lap *lap = shape;
  size_t count = lap->words.count;
  ur_value *room = calloc(3 * count + lap->step->program->global_end, sizeof *room);
  if (!room)
    return ur_fail_memory(diag);
  rewinding it = {.lap = lap,
                  .target = cells,
                  .steps = steps,
                  .place = ur_lap_place_before(lap, ur_lap_place_of(lap, cells), steps),
                  .origin = room,
                  .row = room + count,
                  .cells = room + 3 * count,
                  .images = {.length = count, .size = 2 * count}};
  ur_status status = choose_way(out, &it, diag);
  free(room);
  UR_LIST_FREE(&it.images.rows);
  UR_LIST_FREE(&it.kernel);
  return status;
}
