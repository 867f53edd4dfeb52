// A step that is affine over GF(2), once its positions have gone a whole lap.
//
// Each moving cell is one of three things. A position is a small cell that evolves by itself, such
// as an index into a buffer; with none, a lap is one step. A counter gains a constant and affects
// nothing. The rest are words, whose bits are XORed into one another.
#ifndef UR_STREAM_GF2_LAP_H
#define UR_STREAM_GF2_LAP_H

#include <pthread.h>

#include "stream/gf2/circuit.h"
#include "stream/gf2/polynomial.h"
#include "stream/structure.h"

enum { UR_MAX_POSITIONS = 4, UR_MAX_COUNTERS = 8 };

typedef struct {
  uint32_t address;
  ur_value mask; // The bits that it can hold.
} ur_lap_word;

typedef struct {
  uint32_t address;
  ur_value mask, increment;
} ur_lap_counter;

// One place on the lap.
typedef struct {
  ur_value positions[UR_MAX_POSITIONS];
  bool is_still; // The step from here changes no word.
} ur_lap_place;

// What jumps have learnt so far: a divisor of the lap's minimal polynomial.
typedef struct {
  pthread_mutex_t lock;
  uint64_t words[];
} ur_lap_memory;

typedef struct {
  const ur_step *step;
  UR_LIST(ur_lap_word) words;
  size_t bits; // In the words.
  uint32_t positions[UR_MAX_POSITIONS];
  ur_lap_counter counters[UR_MAX_COUNTERS];
  size_t position_count, counter_count;
  UR_LIST(ur_lap_place) places;
  ur_circuit circuit; // Takes the words from place 0 round to place 0.
  ur_value *offset;   // Where it takes words that are all 0.
  bool has_offset;
  ur_lap_memory *memory;
} ur_lap;

extern const ur_structure ur_gf2_structure;

// The parts of ur_gf2_structure.
ur_status ur_lap_read(void **shape, const ur_step *step, ur_diag *diag);
void ur_lap_free(void *shape);
ur_status ur_lap_advance(const void *shape, ur_value *cells, ur_u128 steps, ur_diag *diag);
ur_status ur_lap_rewind(ur_states *out, const void *shape, const ur_value *cells, ur_u128 steps,
                        ur_diag *diag);
ur_status ur_lap_distance(ur_u128 *out, const void *shape, const ur_value *cells,
                          const ur_value *target, const ur_host *host, ur_diag *diag);
ur_status ur_lap_period(mpz_t length, uint64_t *tail, const void *shape, const ur_value *cells,
                        const ur_host *host, ur_diag *diag);

// Once the roles and places are known: proves each step affine, narrowing the words' masks if that
// helps, and fills in the circuit and the still places. UR_NO when it cannot.
ur_status ur_lap_compile(ur_lap *lap, ur_diag *diag);

// Moves `cells` to the state on their cycle that `steps` steps turn into them, or into a state that
// merges with them. They merge within *tail laps of the next place 0.
ur_status ur_lap_back_on_cycle(size_t *tail, const ur_lap *lap, ur_value *cells, ur_u128 steps,
                               ur_diag *diag);

// The number of places when the cells' positions are not on the lap.
size_t ur_lap_place_of(const ur_lap *lap, const ur_value *cells);
// Whether the positions are on the lap and each word is within its mask.
bool ur_lap_covers(const void *shape, const ur_value *cells);
bool ur_lap_same_words(const ur_lap *lap, const ur_value *cells, const ur_value *other);

// Whether a jump, which runs about one lap for each bit, takes no more than a millisecond or so.
static inline bool ur_lap_is_quick(const ur_lap *lap) {
  return lap->bits * lap->circuit.register_count < 1 << 20;
}

// Steps from a place to the next place 0; none from place 0.
static inline size_t ur_lap_steps_left(const ur_lap *lap, size_t place) {
  return place ? lap->places.count - place : 0;
}

// The place that is `steps` before another.
static inline size_t ur_lap_place_before(const ur_lap *lap, size_t place, ur_u128 steps) {
  return (place + lap->places.count - (size_t)(steps % lap->places.count)) % lap->places.count;
}

// Sets the positions to a place's, and the counters to what those of `from` are after `steps`,
// which may have wrapped round from a negative number.
void ur_lap_set_clocks(const ur_lap *lap, ur_value *cells, size_t place, const ur_value *from,
                       ur_u128 steps);

// The bytes of a machine's cells that the functions here use.
static inline size_t ur_lap_cells_size(const ur_lap *lap) {
  return lap->step->program->global_end * sizeof(ur_value);
}

#endif
