// What a player saw, in order.
#ifndef UR_OBSERVE_OBSERVATIONS_H
#define UR_OBSERVE_OBSERVATIONS_H

#include "base/arena.h"
#include "base/list.h"
#include "lang/program.h"

enum { UR_MAX_ENTRIES = 4000000 };

typedef enum {
  UR_ENTRY_SEEN,   // `expr` ran and gave a value that the entry accepts.
  UR_ENTRY_UNSEEN, // `expr` ran.
  UR_ENTRY_SKIP,   // From `least_steps` to `most_steps` steps were taken.
} ur_entry_kind;

// `12 x ...` makes twelve entries. Entries whose expressions have the same text share one `expr`.
typedef struct {
  ur_entry_kind kind;
  const ur_expr *expr; // Of scalar type when SEEN.
  ur_range keys;       // Accepted keys, or with `excluded` the only ones refused.
  bool excluded;       // A value that the type cannot hold excludes the full range.
  ur_u128 least_steps, most_steps;
  ur_span span; // The line, or the one value, that it came from.
} ur_entry;

typedef struct {
  UR_LIST(ur_entry) entries;
  const ur_source *source;
} ur_observations;

static inline bool ur_entry_accepts(const ur_entry *entry, ur_value value) {
  return entry->kind != UR_ENTRY_SEEN ||
         ur_range_has(entry->keys, ur_key(entry->expr->type->scalar, value)) != entry->excluded;
}

// A skip of unknown length.
static inline bool ur_entry_is_gap(const ur_entry *entry) {
  return entry->kind == UR_ENTRY_SKIP && entry->least_steps != entry->most_steps;
}

// The index of the first gap at or after `from`, or `count`.
static inline size_t ur_next_gap(const ur_entry *entries, size_t from, size_t count) {
  while (from < count && !ur_entry_is_gap(&entries[from]))
    from++;
  return from;
}

// Whether two entries say the same, wherever they stand.
static inline bool ur_entries_alike(const ur_entry *a, const ur_entry *b) {
  return a->kind == b->kind && a->expr == b->expr && a->keys.low == b->keys.low &&
         a->keys.high == b->keys.high && a->excluded == b->excluded &&
         a->least_steps == b->least_steps && a->most_steps == b->most_steps;
}

typedef struct {
  const ur_expr *of;  // When not NULL, the text holds values of this; else one event a line.
  const char *column; // With `of`: the heading or number of the column to take, or NULL.
} ur_observation_format;

// `source` must outlive the program and the result. Text with no entry is an error.
// The caller releases *out, even on failure.
ur_status ur_observations_read(ur_observations *out, ur_program *program, const ur_source *source,
                               ur_observation_format format, const ur_host *host, ur_diag *diag);
void ur_observations_release(ur_observations *observations);

#endif
