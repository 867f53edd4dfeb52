// Observations of an affine generator, each as the clues and the steps of each way it can go.
//
// An observation is traced once, from an unknown state x, however often it recurs; composing affine
// maps then places it anywhere in the sequence.
#ifndef UR_SOLVE_AFFINE_STAGES_H
#define UR_SOLVE_AFFINE_STAGES_H

#include "solve/affine/clue.h"
#include "solve/method.h"
#include "term/trace.h"

// The cells as an observation begins. While globals hold values that were drawn, x stays the state
// from before those draws, and the state's cell holds a term of x.
typedef struct ur_scene ur_scene;

typedef enum { UR_UNTESTED, UR_POSSIBLE, UR_IMPOSSIBLE } ur_possibility;

typedef struct {
  const ur_clue *clues;
  size_t clue_count;
  double share;
  ur_scene *next;             // NULL when what follows is not known.
  ur_affine advance;          // From this scene's x to the next one's.
  ur_possibility possibility; // For the caller's notes on whether any x fits these clues.
} ur_passage;

typedef struct {
  ur_passage *passages; // Likeliest first. None if the observation cannot be.
  size_t count;
  double bits; // What the observation tells, usable as clues or not.
} ur_stage;

typedef struct {
  const ur_problem *problem;
  size_t axis; // The one live axis.
  ur_u128 modulus;
  ur_affine step; // Set if `has_step`.
  bool has_step;
  ur_scene *first;
  ur_passage start; // What the declared range says of the first x.
  ur_arena arena;
  ur_graph graph;
  ur_tracer tracer;
  ur_term x;
  ur_linear *linear;
  bool reads_globals;
  UR_LIST(ur_scene *) plain_scenes; // Those whose globals are all constant.
} ur_stages;

// UR_ERR_LIMIT when the generator is not of this kind. The caller releases it, even on failure.
ur_status ur_stages_init(ur_stages *stages, const ur_problem *problem, ur_diag *diag);
void ur_stages_release(ur_stages *stages);

// The stage lasts as long as `stages`.
ur_status ur_stage_of(const ur_stage **out, ur_stages *stages, ur_scene *scene,
                      const ur_entry *entry, ur_diag *diag);

#endif
