// A query from the inside: what a command reads its options from and writes its answer to.
#ifndef UR_API_QUERY_H
#define UR_API_QUERY_H

#include "api/commands.h"
#include "api/node.h"
#include "base/host.h"
#include "base/list.h"
#include "unroll/cluster.h"

typedef struct {
  const char *name, *value; // As they were given.
  const ur_option *option;  // Of the command being asked.
} ur_setting;

typedef struct {
  const char *path, *bytes;
  size_t length;
} ur_added_file;

struct ur_query {
  ur_arena given; // Holds the settings' and files' text.
  UR_LIST(ur_setting) settings;
  UR_LIST(ur_added_file) files;
  bool lost_input; // Memory ran out while one of those was being added.

  ur_warning_fn *on_warning;
  ur_progress_fn *on_progress;
  ur_result_fn *on_result;
  ur_file_fn *on_file;
  ur_line_fn *on_line;
  void *warning_context, *progress_context, *result_context, *file_context, *line_context;
  ur_host host;             // The callbacks, as the engine takes them.
  ur_cluster *cluster;      // Set on rank 0 of a cluster,
  struct ur_member *member; // and this for a query that works for it.

  // The rest belongs to the latest ur_query_ask.
  ur_arena work;              // Released when the command returns.
  struct ur_offload *offload; // What "device" names while the command runs, or NULL.
  ur_tree tree;
  ur_node *answer;
  ur_tree passing; // Holds results on their way to `on_result`.
  ur_node *results;
  ur_diag diag;
  ur_diagnostic error; // Its message is NULL when there is none.
};

// The content that was added for `path`, or NULL.
const ur_added_file *ur_query_file(const ur_query *query, const char *path);

// Adds "error" to an object, and gives it.
ur_node *ur_add_error(ur_node *parent, ur_status status, const ur_diag *diag);

// Starts the answer's main list. Add one item to query->results, then call ur_results_flush.
void ur_results_begin(ur_query *query, const char *key);
ur_status ur_results_flush(ur_query *query);

#endif
