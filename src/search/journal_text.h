// A journal's text, as docs/journal.md describes it.
#ifndef UR_SEARCH_JOURNAL_TEXT_H
#define UR_SEARCH_JOURNAL_TEXT_H

#include <stdio.h>

#include "base/sha256.h"
#include "search/stretches.h"

void ur_journal_write_header(ur_buf *out, const ur_digest *search, const char *title);
void ur_journal_write_records(ur_buf *out, const ur_digest *search, const ur_stretches *stretches);

typedef struct {
  ur_stretches stretches;
  size_t length;  // The bytes to keep: all but a torn last line, and 0 if the header is torn.
  bool open_line; // What is kept lacks its last line end.
} ur_journal_content;

// UR_ERR_INPUT unless the file is a journal of this search, or the start of one. Starts with *out
// zeroed; the caller releases its stretches, even on failure.
ur_status ur_journal_read(ur_journal_content *out, FILE *file, const char *path,
                          const ur_digest *search, ur_diag *diag);

#endif
