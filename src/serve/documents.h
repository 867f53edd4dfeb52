// The JSON that is the server's own, and no command's. NULL when memory runs out.
#ifndef UR_SERVE_DOCUMENTS_H
#define UR_SERVE_DOCUMENTS_H

#include <jansson.h>

#include "unroll/unroll.h"

// How a reply's last line starts.
#define SERVE_ANSWER_START "{\"answer\":"

json_t *serve_diagnostic_json(const ur_diagnostic *diagnostic);

// These two give one line, without its end, which the caller frees.

// The body of an HTTP error.
char *serve_refusal_text(const char *kind, const char *message);

// A reply's last line, when the command has given none.
char *serve_failure_text(const char *kind, const char *message, const char *hint);

#endif
