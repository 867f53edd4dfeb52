// What the readers of events, lists and spreadsheets share.
#ifndef UR_OBSERVE_READER_H
#define UR_OBSERVE_READER_H

#include "base/span.h"
#include "observe/observations.h"

typedef struct {
  ur_observations *out;
  const ur_expr *of; // NULL for events.
  const ur_host *host;
  ur_diag *diag;
} ur_entry_reader;

// Each reads all of the source.
ur_status ur_read_events(const ur_entry_reader *reader, ur_program *program);
ur_status ur_read_list(const ur_entry_reader *reader);
ur_status ur_read_column(const ur_entry_reader *reader, const char *heading);

// The line, trimmed, without a `#` or `//` comment. A spreadsheet's #N/A is no comment.
ur_span ur_without_comment(ur_span line);

// Whether the line only decorates a table: |---|---|, ===== or Markdown's fence.
bool ur_is_ruled_line(ur_span line);

// Takes `12 x` off the front of *text, and gives the count's text; empty when there is none.
ur_span ur_take_repeat(ur_span *text);

// Takes the word `skip` off the front of *text, unless it is a name: `skip(3)`, `skip == 1`, or the
// enumerator of the values being read.
bool ur_take_skip(const ur_entry_reader *reader, ur_span *text);

// Makes the entry for a skip of `steps`, which is N or A..B; `whole` includes the word.
ur_status ur_skip_entry(ur_entry *out, ur_span whole, ur_span steps, ur_diag *diag);

// Makes the entry for one value of `of`: 4, ?, 3..5, !7, 0.731. The value stands alone, so a comma
// or a space in it is no separator. `point` is the decimal mark to expect where either could be
// meant.
ur_status ur_value_entry(ur_entry *out, const ur_expr *of, ur_span text, char point, ur_diag *diag);

// Appends `entry` as often as `repeat`, from ur_take_repeat, says.
ur_status ur_add_entries(const ur_entry_reader *reader, const ur_entry *entry, ur_span repeat);

// Tells the user how a doubtful piece of text was taken.
void ur_warn_reading(const ur_entry_reader *reader, ur_span at, const char *message,
                     const char *hint);

#endif
