// Finds arithmetic bugs in a model, over all params in range and all draws or states.
#ifndef UR_CHECK_CHECK_H
#define UR_CHECK_CHECK_H

#include "base/arena.h"
#include "base/list.h"
#include "eval/machine.h"

// Columns: name, as it is printed.
#define UR_BUG_KINDS(X)                                                                            \
  X(UNREACHABLE, "unreachable")                                                                    \
  X(OUT_OF_RANGE, "out-of-range")                                                                  \
  X(WRAPAROUND, "wraparound")                                                                      \
  X(BIAS, "bias")                                                                                  \
  X(DIVIDE, "divide")                                                                              \
  X(INDEX, "index")                                                                                \
  X(SHIFT, "shift")                                                                                \
  X(ASSERT, "assert")                                                                              \
  X(ORDER, "order")                                                                                \
  X(ENDLESS, "endless")

#define UR_BUG_AS_ENUM(name, text) UR_BUG_##name,
typedef enum { UR_BUG_KINDS(UR_BUG_AS_ENUM) UR_BUG_KIND_COUNT } ur_bug_kind;

// What is checked: the user's expression, or a call of one function.
typedef struct {
  const ur_expr *expr;
  const char *text; // As `unroll run` takes it.
} ur_subject;

// A run of the subject: `unroll run MODEL TEXT --set ... --state ... --draws ...`.
typedef struct {
  const ur_value *cells; // The program's `param_end`: state, then params.
  bool uses_state;       // The state matters to it.
  const ur_i128 *draws;  // Scripted results, if any.
  size_t draw_count;
} ur_witness;

typedef struct {
  ur_bug_kind kind;
  const ur_subject *subject;
  const ur_function *function; // Where it lies; NULL for the subject's own text.
  ur_span span;
  // A finding gives the values and the cause in plain words; an open question, why it stayed open.
  const char *message;
  const char *detail;        // More lines for people, such as the bits of a wraparound; or NULL.
  const ur_witness *witness; // Confirmed by the interpreter. NULL for an absence.
} ur_bug;

typedef struct {
  const ur_machine *start; // Its step budget, and the values of the params that are fixed.
  const bool *is_fixed;    // By cell, below `param_end`: the user set it, so it is not explored.
  const ur_subject *subjects;
  size_t subject_count;
  double seconds; // For any one question to the solver.
  const ur_host *host;
} ur_check_question;

// Each place and kind appears once, however many subjects reach it. Sorted by file and place.
typedef struct {
  ur_arena arena;
  UR_LIST(ur_bug) findings;
  UR_LIST(ur_bug) undecided;
  size_t proved; // Possible bugs that were ruled out.
} ur_check_result;

// UR_OK whatever it finds. The caller releases *out, even on failure.
ur_status ur_check_run(ur_check_result *out, const ur_check_question *question, ur_diag *diag);
void ur_check_result_release(ur_check_result *result);

#endif
