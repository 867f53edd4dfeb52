// Describes a table of solutions before any is found, so that its rows can be printed as they come.
#ifndef UR_API_COLUMNS_H
#define UR_API_COLUMNS_H

#include "api/session.h"
#include "search/search.h"

// Adds "columns" to the answer. Each has the "key" of its value in a solution, a "heading", which
// for "params" and "state" is also the variable's name, and the most characters in a value:
// "width".
void ur_add_columns(ur_session *session, const ur_search *search);

#endif
