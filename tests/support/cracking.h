// Searches on models and observations from strings, and brute force to check them against.
#ifndef UR_TESTS_CRACKING_H
#define UR_TESTS_CRACKING_H

#include "search/search.h"
#include "support/models.h"

// `of` is NULL for one event a line. The caller releases the result.
ur_observations observe_text(test_model *model, const char *of, const char *text);

// Runs the integer or bool `of` on the model's machine `count` times, and appends the values.
void append_values(ur_buf *text, test_model *model, const char *of, size_t count);

// A search over all states that lists every solution, on two threads.
ur_search search_of(test_model *model, const ur_observations *seen);

// Whether a listed solution starts with these state cells.
bool has_state(const ur_search_result *result, const test_model *model, const ur_value *state);

// The number of entries that hold on the interpreter from this value of the only state cell.
size_t entries_that_fit(test_model *model, const ur_observations *seen, ur_value state);

#endif
