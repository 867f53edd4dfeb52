// One record of a journal as words, without its check.
#ifndef UR_SEARCH_JOURNAL_RECORD_H
#define UR_SEARCH_JOURNAL_RECORD_H

#include "search/stretches.h"

// Each word is followed by a space.
void ur_record_write(ur_buf *out, const ur_stretch *stretch);

// Appends the record to a list. UR_NO unless the text is a sound one. Sets no diagnostic.
ur_status ur_record_read(ur_stretches *list, const char *text, size_t length);

typedef struct {
  const char *at, *end;
} ur_words;

// Each of these takes a word and the one space after it, or gives false.
bool ur_words_take(ur_words *word, ur_words *words);
bool ur_words_skip(ur_words *words, const char *expected); // On false it takes nothing.
bool ur_words_number(ur_u128 *out, ur_words *words);

void ur_words_add_number(ur_buf *out, ur_u128 number);

// The slots that are in use, by their values' keys in `type`. The caller frees them; NULL when
// memory runs out.
ur_count_slot *ur_counts_sorted(const ur_counts *counts, ur_scalar type);

#endif
