// What a search method is given, and what it gives back.
#ifndef UR_SOLVE_METHOD_H
#define UR_SOLVE_METHOD_H

#include "observe/observations.h"
#include "solve/space.h"
#include "stream/stream.h"

typedef enum {
  UR_EFFORT_LIKELY,     // Only the cases that are not rare.
  UR_EFFORT_NORMAL,     // Rare cases too, for a while, if the others hold nothing.
  UR_EFFORT_EXHAUSTIVE, // Every case.
} ur_effort;

typedef struct {
  const ur_machine *start; // Freshly restarted, with the params and the step budget.
  const ur_expr *step;     // NULL when the model has none.
  const ur_stream *stream; // NULL unless there is a skip or an advance axis.
  const ur_space *space;
  const ur_entry *entries;
  size_t entry_count;
  ur_effort effort;
  bool explain;    // Worth measuring all observations, not just enough of them.
  bool is_literal; // No state may stand for another, even one that gives the same values.
  unsigned threads;
  const ur_host *host;
  struct ur_offload *offload; // The device for kernels; NULL for the CPU.
} ur_problem;

// The candidates base ^ (any XOR of the `count` directions), which are independent. Each of these
// is a value for each axis. What a method leaves undecided, such as the high bits of a seed, is
// one.
typedef struct {
  const ur_value *base, *directions;
  unsigned count; // At most 62.
} ur_coset;

// Where a method sends candidates to be replayed. It may send wrong ones, and one many times.
typedef struct {
  // Callable from any thread; calls with one `worker` number must not overlap. Any status but UR_OK
  // ends the method, which returns it and leaves the diagnostic alone.
  ur_status (*propose)(void *context, unsigned worker, const ur_value *candidate);
  // How many have been confirmed, repeats included.
  uint64_t (*confirmed)(void *context);
  void *context;
  // NULL, or a quicker way than ur_sink_propose_coset's own. Call it through that.
  ur_status (*propose_coset)(void *context, const ur_coset *coset);
} ur_sink;

// Proposes those candidates of the coset that lie in the problem's space. Only for the thread that
// runs the method, while no other is proposing.
ur_status ur_sink_propose_coset(const ur_sink *sink, const ur_problem *problem,
                                const ur_coset *coset);

// The same, but never through the sink's `propose_coset`.
ur_status ur_sink_propose_each(const ur_sink *sink, const ur_problem *problem,
                               const ur_coset *coset);

// Progress through a coset. A small one is mostly one of many, so its size says nothing.
ur_work ur_coset_progress(const ur_coset *coset, double done);

// For estimates: getting a kernel ready for cosets, and running it on one candidate.
#define UR_COSET_SETUP_SECONDS 0.12
#define UR_COSET_KERNEL_SECONDS 1e-9

// An estimate for `cosets` of them with the same `count` directions, on one core. It takes it that
// there is a compiler.
double ur_coset_seconds(double cosets, unsigned count);

typedef struct {
  void *work;           // The method's own; NULL when it does not apply.
  double seconds;       // Estimated, on one core.
  double bits_observed; // At least this many; 0 if the method cannot tell.
  // For a method that has `scan`: the part of `seconds` that goes on getting ready; the number of
  // candidates that stretches are best a multiple of (0 for any); and whether they must be scanned
  // one after another by one worker, because the generator cannot jump.
  double setup_seconds;
  uint64_t stretch;
  bool in_sequence;
  bool on_device;
  char structure[160]; // What it read from the code; may be empty.
} ur_plan;

typedef struct {
  bool left_out;      // Some cases were not searched,
  double miss_chance; // and this is the chance that the answer is in them.
  char detail[200];   // For `--explain`.
} ur_coverage;

typedef struct {
  const char *name;
  // Starts with *plan zeroed. The problem outlives the plan. UR_ERR_LIMIT and UR_ERR_BUDGET mean
  // only that the method does not apply. Whatever the status, `release` frees a non-NULL `work`.
  ur_status (*plan)(ur_plan *plan, const ur_problem *problem, ur_diag *diag);
  // Proposes every candidate that may fit. For a method that has `scan`, it only gets ready, and
  // UR_ERR_SYSTEM means that the next cheapest method should be used.
  ur_status (*run)(ur_coverage *coverage, void *work, const ur_sink *sink, ur_diag *diag);
  void (*release)(void *work);
  // NULL, or for a method that goes through candidates by number: proposes, in any order and once
  // each, those from `first` to first + count - 1 that may fit. The search hands out such stretches
  // to its workers, in order, and keeps the progress and the journal. Callable as `propose` is.
  ur_status (*scan)(void *work, unsigned worker, ur_u128 first, uint64_t count,
                    const ur_sink *sink);
} ur_method;

// The time to replay a candidate that is wrong, for estimates.
#define UR_REPLAY_SECONDS 5e-7

// Tries every candidate on the interpreter.
extern const ur_method ur_method_interpret;
// Lattice reduction, for a state that is affine modulo m.
extern const ur_method ur_method_lattice;
// Elimination, for a state that is linear over GF(2).
extern const ur_method ur_method_gf2;

#endif
