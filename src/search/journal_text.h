// A journal's text, as docs/journal.md describes it.
#ifndef UR_SEARCH_JOURNAL_TEXT_H
#define UR_SEARCH_JOURNAL_TEXT_H

#include <stdio.h>

#include "base/sha256.h"
#include "search/stretches.h"

enum { UR_JOURNAL_VERSION = 2, UR_JOURNAL_HEADER_LINE = 256 };

// Lines that describe the search, without their checks. It owns them.
typedef UR_LIST(char *) ur_journal_notes;

bool ur_journal_notes_have(const ur_journal_notes *notes, const char *text, size_t length);
// Copies in a note, unless it is there already. False when memory runs out.
bool ur_journal_notes_add(ur_journal_notes *notes, const char *text, size_t length);
void ur_journal_notes_release(ur_journal_notes *notes);

void ur_journal_write_header(ur_buf *out, const ur_digest *search, const char *title);
void ur_journal_write_note(ur_buf *out, const ur_digest *search, const char *note);
void ur_journal_write_records(ur_buf *out, const ur_digest *search, const ur_stretches *stretches);

typedef struct {
  int version;
  ur_digest search;
  char title[UR_JOURNAL_HEADER_LINE];
  ur_journal_notes notes;
  ur_stretches records; // In the file's order; they may overlap.
  size_t length;        // The bytes to keep: all but a torn last line, and 0 if the header is torn.
  bool open_line;       // What is kept lacks its last line end.
} ur_journal_content;

// UR_ERR_INPUT unless the file is a journal of this search, or the start of one; with `search`
// NULL, of any. Starts with *out zeroed; the caller releases it, even on failure.
ur_status ur_journal_read(ur_journal_content *out, FILE *file, const char *path,
                          const ur_digest *search, ur_diag *diag);
void ur_journal_content_release(ur_journal_content *content);

#endif
