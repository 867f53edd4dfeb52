// Joins the journals of one search, such as those of its shards.
#ifndef UR_SEARCH_MERGE_H
#define UR_SEARCH_MERGE_H

#include "search/journal_text.h"
#include "search/legend.h"

// Zero-initialise it, add the journals, and finish it.
typedef struct {
  const char *first_path; // Of the first journal with a whole header, which gives the next two.
  ur_digest search;
  char title[UR_JOURNAL_HEADER_LINE];
  ur_journal_notes notes;
  ur_stretches records;
  UR_LIST(const char *) sources; // The path of each record.

  // These are set by ur_merge_finish.
  ur_legend legend;
  ur_stretches stretches;         // In order, with no overlap.
  UR_LIST(uint32_t) shard_counts; // Each N of an I/N that was noted.
} ur_merge;

// Reads a journal; `path` must outlive the merge. UR_NO, with no diagnostic, for a file that was
// cut short before it named its search.
ur_status ur_merge_add(ur_merge *merge, FILE *file, const char *path, ur_diag *diag);

// UR_ERR_INPUT if the journals disagree, or none describes the search.
ur_status ur_merge_finish(ur_merge *merge, ur_diag *diag);

// Writes the finished merge as one journal, whole or not at all.
ur_status ur_merge_save(const ur_merge *merge, const char *path, ur_diag *diag);

void ur_merge_release(ur_merge *merge);

#endif
