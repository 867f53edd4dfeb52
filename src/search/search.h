// Finds the unknowns that fit observations: costs each method, runs the cheapest, and confirms
// whatever it proposes on the interpreter.
#ifndef UR_SEARCH_SEARCH_H
#define UR_SEARCH_SEARCH_H

#include "eval/machine.h"
#include "observe/observations.h"
#include "search/shard.h"
#include "solve/space.h"

enum { UR_MAX_ERRORS = 64 };

typedef struct ur_solution ur_solution;

// All that a search found for the first `entry_count` entries. More entries can only remove some.
typedef struct {
  UR_LIST(ur_value) values; // Whole candidates, one after another.
  size_t count, entry_count;
  double bits_unknown; // Of the space that they were found in.
  bool complete;
  double miss_chance;
} ur_known;

typedef struct {
  const ur_machine *start; // Holds the params and the step budget.
  const ur_space *space;   // With all bits live. NULL for every state.
  const ur_expr *step;     // NULL when the model has none.
  const ur_observations *seen;
  size_t errors;          // How many entries may be wrong, up to UR_MAX_ERRORS.
  const ur_expr *predict; // A scalar, evaluated `next` times after the last observation; or NULL.
  size_t next;
  size_t limit;     // The most solutions to list.
  unsigned threads; // 0 for every core.
  bool exhaustive;  // Cover the unlikely cases too.
  bool force;       // Run a search that would take too long.
  bool explain;     // Measure all observations, not just enough of them.
  const ur_host *host;
  struct ur_offload *offload; // The device for kernels; NULL for the CPU.
  // For `find`, whose condition is the one entry: states never merge, any number of solutions is
  // fine, no entry is blamed, and unless there is a `best` the search ends at `limit` solutions.
  bool finds;
  const ur_expr *const *show; // Scalars, evaluated in turn after the last observation.
  size_t show_count;
  const ur_expr *best; // A scalar, evaluated at that point too, that ranks solutions; or NULL.
  ur_shard shard;      // Only its candidates count, and finding none of them is no failure.
  const char *journal; // A file that lets an interrupted search go on, or NULL.
  // Names the search in a journal, along with its space, params and entries: the text of the model,
  // of all that it uses, and of the expressions.
  const char *fingerprint;
  // May be NULL. Gets each listed solution in order, on the calling thread, as soon as it is final;
  // the result then lists none. Any status but UR_OK ends the search.
  ur_status (*report)(void *context, const ur_solution *solution);
  void *report_context;
  struct ur_cluster *cluster; // May be NULL. A long scan is spread over it.
  struct ur_member *member; // If not NULL, it only scans what rank 0 hands out, and has no result.
  const ur_known *known;    // If not NULL, only these candidates are tried.
  double patience;          // If not 0, a search of more seconds than this is put off.
} ur_search;

// A gap, and the length found for it.
typedef struct {
  size_t entry; // An index into the search's observations.
  ur_u128 length;
} ur_gap;

// A wrong entry, and the value that the game gave.
typedef struct {
  size_t entry;
  ur_value value;
} ur_correction;

// Gap lengths that end in different cells are different solutions. Of those that end alike, it has
// one choice with the fewest wrong entries.
struct ur_solution {
  const ur_value *candidate; // A value for each axis of the space.
  const ur_value *show;      // `show_count` values.
  ur_value best;
  const ur_value *state, *after; // The program's `state_end` cells each.
  const ur_value *next;
  size_t next_count; // Fewer than were asked for if the model stopped; the host is warned.
  const ur_gap *gaps;
  const ur_correction *wrong;
  size_t gap_count, wrong_count;
};

typedef struct {
  const char *name;
  double seconds; // Estimated, on one core.
} ur_method_cost;

// For `--explain`. Set as far as planning got, whatever the status.
typedef struct {
  const char *structure; // One line; NULL before planning.
  double bits_observed, bits_unknown;
  const ur_method_cost *costs; // Every method that applies, cheapest first.
  size_t cost_count;
  const char *detail;  // One line on how the chosen method went about it; may be NULL.
  uint64_t candidates; // Replayed on the interpreter.
  double seconds;      // Taken, on the clock.
} ur_explanation;

typedef struct {
  ur_arena arena;
  uint64_t count; // Found; `solutions` holds the first `listed` of them, sorted.
  const ur_solution *solutions;
  size_t listed;
  bool complete;        // No other solution can exist; for a shard, none among its candidates.
  ur_shard_place place; // Where a shard lies, once that is known.
  double miss_chance;   // The chance that the true answer lies in a case that was left out.
  const char *method;   // NULL if none ran.
  // When nothing fits: the first entry that makes it impossible, if that could be found.
  const ur_entry *culprit;
  bool too_few;           // It was refused for having too few observations.
  double put_off_seconds; // The estimate that was beyond its `patience`, or 0.
  ur_explanation explanation;
} ur_search_result;

// UR_OK: found some. UR_NO: there is none. UR_ERR_LIMIT: too few observations, too long a search,
// or nothing in an incomplete one. All but UR_OK set the diagnostic. The caller releases *out
// whatever the status.
ur_status ur_search_run(ur_search_result *out, const ur_search *search, ur_diag *diag);
void ur_search_result_release(ur_search_result *result);

#endif
