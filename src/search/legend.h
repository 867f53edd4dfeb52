// What a search's candidate numbers stand for, in a form that needs no model.
#ifndef UR_SEARCH_LEGEND_H
#define UR_SEARCH_LEGEND_H

#include "search/journal.h"
#include "search/shard.h"

typedef struct {
  const char *name;    // "seed", "advance", "party[2].luck".
  const ur_type *type; // A scalar.
} ur_axis_label;

typedef struct {
  ur_arena arena;
  ur_space space;                // Just its axes.
  UR_LIST(ur_axis_label) labels; // One for each axis.
  ur_u128 last;                  // The last candidate's number.
  const ur_type *outcome;        // For odds, the type of what was counted; else NULL.
  ur_value *candidate;           // Room for one.
} ur_legend;

// For a space of at most 2^128, which like the program must outlive it. The caller releases *out,
// even on failure.
ur_status ur_legend_of(ur_legend *out, const ur_program *program, const ur_space *space,
                       ur_diag *diag);
void ur_legend_release(ur_legend *legend);

// Appends "bonus=2 seed=17", or for several candidates "seed=17 to seed=40".
void ur_legend_describe(ur_buf *out, const ur_legend *legend, ur_range numbers);

// UR_ERR_INPUT for a space of over 2^128.
ur_status ur_shard_locate(ur_shard_place *out, ur_shard shard, const ur_program *program,
                          const ur_space *space, ur_diag *diag);

// legend_notes.c

// Notes the legend and any shard in a journal. A space of over 2^128 has neither.
ur_status ur_journal_describe(ur_journal *journal, const ur_program *program, const ur_space *space,
                              const ur_type *outcome, ur_shard shard, ur_diag *diag);

// UR_NO if the note is no legend. Sets no diagnostic. The caller releases *out whatever the status.
ur_status ur_legend_read(ur_legend *out, const char *note);

// False if the note names no shard.
bool ur_shard_read(ur_shard *out, const char *note);

#endif
