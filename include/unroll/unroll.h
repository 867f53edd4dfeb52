// unroll's C API: set a query's options, ask a command, read the answer.
//
// Commands, options and the answer's keys are those of the command line, so new ones need no new
// functions. The library never prints or exits and keeps no global state. A query belongs to one
// thread at a time; separate queries may run side by side. A query, a command, a key or a path
// must not be NULL, except where that is said.
#ifndef UNROLL_UNROLL_H
#define UNROLL_UNROLL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "unroll/status.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default) // All else in the library is hidden.
#endif

typedef struct ur_query ur_query;
typedef struct ur_node ur_node;

// The library makes these two; later releases may add fields at their ends.
typedef struct ur_diagnostic {
  const char *message;
  const char *hint;      // What to do about it; may be empty.
  const char *file;      // A file, an option such as "--of", or empty when there is no place.
  uint32_t line, column; // From 1; the column counts characters.
  const char *excerpt;   // The line, or the part of it around the place.
  uint32_t caret, width; // The place within `excerpt`, in characters from 0.
} ur_diagnostic;

typedef struct ur_progress {
  const char *task;   // A few words: "lattice search".
  double done, total; // In the task's own units; `total` is 0 when unknown.
  uint64_t found;
} ur_progress;

// "MAJOR.MINOR.PATCH".
const char *ur_version(void);

// Queries

// NULL when there is no memory. Freeing NULL does nothing.
ur_query *ur_query_new(void);
void ur_query_free(ur_query *query);

// Adds an option. `name` is a flag without its dashes ("seed", "n"), an operand ("model", "expr"),
// or NULL for the command's next operand. `value` is NULL for a switch. Both are copied.
// ur_query_ask reports whatever is wrong with them, a lack of memory included.
void ur_query_set(ur_query *query, const char *name, const char *value);

// From now on the query finds a copy of `bytes` at `path`, in place of any real file. This is how
// to give a model or observations as text. Card data and journals must be real files. ur_query_ask
// reports a lack of memory.
void ur_query_add_file(ur_query *query, const char *path, const void *bytes, size_t length);

// Runs a command: "run", "crack", ... The command "help" describes them all. The options stay, and
// the last answer and error end. The deepest models need a few MiB of stack. Until it returns, the
// thread has the default floating-point environment and a decimal point, in callbacks too.
ur_status ur_query_ask(ur_query *query, const char *command);

// An object; after a failure it holds what was learnt, and "error". NULL before the first
// ur_query_ask, or if memory ran out. It lasts until the query is asked again or freed.
const ur_node *ur_query_answer(const ur_query *query);

// Why the last ur_query_ask did not give UR_OK, or NULL. It lasts as long as the answer.
const ur_diagnostic *ur_query_error(const ur_query *query);

// Callbacks
//
// They run inside ur_query_ask, on its thread, and must not ask, free or set options on the query.
// What they are passed lasts until they return. NULL removes one.

typedef void ur_warning_fn(void *context, const ur_diagnostic *warning);
void ur_query_on_warning(ur_query *query, ur_warning_fn *callback, void *context);

// Called during long work, as a rule every few milliseconds. False cancels it.
typedef bool ur_progress_fn(void *context, const ur_progress *progress);
void ur_query_on_progress(ur_query *query, ur_progress_fn *callback, void *context);

// Takes each item of the answer's main list ("values", "solutions", ...) as it comes; the list
// itself then stays empty. Meanwhile it is the last member of ur_query_answer, and the members
// before it are final. False cancels.
typedef bool ur_result_fn(void *context, const ur_node *item);
void ur_query_on_result(ur_query *query, ur_result_fn *callback, void *context);

// Called before a file that an option or a model names is read or written. False refuses it. The
// callback may supply an input itself, with ur_query_add_file, and return true. It is not asked
// about unroll's own cache, which holds kernels and the user's remembered cards.
typedef bool ur_file_fn(void *context, const char *path);
void ur_query_on_file(ur_query *query, ur_file_fn *callback, void *context);

// For "crack" with the option "live": gives the next line, which must last until the next call. It
// holds entries, or is "undo", "fix", "list", "go" or "quit". `record` tells what the last line
// did, or is NULL if it did nothing. NULL ends the input, and runs a search that was put off.
// Cancelling a search there ends that search alone.
typedef const char *ur_line_fn(void *context, const ur_node *record);
void ur_query_on_line(ur_query *query, ur_line_fn *callback, void *context);

// Answers
//
// A read-only tree with the shape of the command's JSON. Every function takes a NULL node as a
// null, so look-ups can be chained.

typedef enum ur_node_kind {
  UR_NODE_NULL = 0,
  UR_NODE_BOOL = 1,
  UR_NODE_NUMBER = 2,
  UR_NODE_STRING = 3, // Integers wider than 32 bits too.
  UR_NODE_LIST = 4,
  UR_NODE_OBJECT = 5,
} ur_node_kind;

ur_node_kind ur_node_kind_of(const ur_node *node);

// A scalar as people read it: "true", "42", "SWORD"; with the option "radix", "0x2a" in a state.
// Empty for a null, a list or an object.
const char *ur_node_text(const ur_node *node);

// The items of a list or the members of an object, in order. NULL past the end.
size_t ur_node_count(const ur_node *node);
const ur_node *ur_node_at(const ur_node *node, size_t index);

// An object's member, or NULL.
const ur_node *ur_node_get(const ur_node *node, const char *key);

// A member's key; NULL for any other node.
const char *ur_node_key(const ur_node *node);

// Passes the node's JSON, on one line, to `write` in pieces. False as soon as `write` gives false.
typedef bool ur_write_fn(void *context, const char *bytes, size_t length);
bool ur_node_write_json(const ur_node *node, ur_write_fn *write, void *context);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
